/* The pressure solve as two sweeps, a mode to each item. */
#pragma once

#include "flow/pressure_formulas.h"

typedef wr_projection wr_pressure_pivots_args;

/* Stores the pivots from their first level to `last`. */
WR_INLINE void wr_pressure_pivots_at(const wr_projection *a, int i, int j, int last)
{
    const wr_mode mode = wr_mode_at(a->layout, i, j);
    double pivot = 0;
    for (int k = 0; k <= last; k++) {
        pivot = wr_next_pivot(a->column, mode, k, pivot);
        if (k >= a->pivots.first_level)
            *wr_value(a->pivots, k, mode.index) = WR_REAL(pivot);
    }
}

/* The rows first_row .. of the mode box, with scratch for d and then phi, as [level][j][i]. */
typedef struct wr_pressure_eliminate_args {
    wr_projection projection;
    wr_spectrum sweep;
    int first_row;
} wr_pressure_eliminate_args, wr_pressure_project_args, wr_pressure_correct_args,
    wr_pressure_recover_args;

WR_INLINE wr_complex *wr_swept(const wr_pressure_eliminate_args *args, int i, int j, int k)
{
    return wr_coefficient(args->sweep, k, j * (args->projection.layout.na / 2 + 1) + i);
}

/* d[k] from d[k - 1]. */
WR_INLINE wr_complex wr_eliminated(const wr_projection *a, wr_mode mode, int k, wr_real pivot,
                                   wr_complex below)
{
    return wr_sweep(wr_scale(pivot, wr_divergence_of(a->velocity, a->column, mode, k)),
                    wr_upward_slope(a->column, k, pivot), below);
}

/* phi[k] from phi[k + 1]. */
WR_INLINE wr_complex wr_substituted(const wr_pressure_eliminate_args *args, wr_mode mode, int i,
                                    int j, int k, wr_complex above)
{
    const wr_projection *a = &args->projection;
    const wr_real slope = wr_downward_slope(a->column, k, *wr_value(a->pivots, k, mode.index));
    return wr_sweep(*wr_swept(args, i, j, k), slope, above);
}

WR_INLINE void wr_pressure_eliminate_at(const wr_pressure_eliminate_args *args, int i, int j, int k)
{
    const wr_projection *a = &args->projection;
    const wr_mode mode = wr_mode_at(a->layout, i, args->first_row + j);
    const wr_real pivot = *wr_value(a->pivots, k, mode.index);
    const wr_complex below = k > 0 ? *wr_swept(args, i, j, k - 1) : wr_complex_of(0, 0);
    *wr_swept(args, i, j, k) = wr_eliminated(a, mode, k, pivot, below);
}

WR_INLINE void wr_sweep_down(const wr_pressure_project_args *args, bool stores_velocity,
                             bool stores_pressure, int i, int j, int from_top)
{
    const wr_projection *a = &args->projection;
    const int k = a->column.cells - 1 - from_top;
    const wr_mode mode = wr_mode_at(a->layout, i, args->first_row + j);
    const wr_complex above = from_top > 0 ? *wr_swept(args, i, j, k + 1) : wr_complex_of(0, 0);
    const wr_complex phi = wr_substituted(args, mode, i, j, k, above);
    const wr_complex pressure = wr_new_pressure(a, k, mode.index, phi);
    wr_complex values[3];
    WR_UNROLL
    for (int axis = 0; axis < 3; axis++)
        values[axis] = *wr_projected_value(a, axis, k, mode.index);
    wr_project_values(a, mode, k, phi, above, values);
    *wr_swept(args, i, j, k) = phi;
    WR_UNROLL
    for (int axis = 0; axis < 3 * stores_velocity; axis++)
        *wr_projected_value(a, axis, k, mode.index) = values[axis];
    if (stores_pressure)
        *wr_coefficient(a->pressure, k, mode.index) = pressure;
}

/* For the velocity and the pressure, the velocity alone, and the pressure alone. A choice within
 * one kernel would keep a CPU from using its vectors well. */
WR_INLINE void wr_pressure_project_at(const wr_pressure_project_args *args, int i, int j, int k)
{
    wr_sweep_down(args, true, true, i, j, k);
}

WR_INLINE void wr_pressure_correct_at(const wr_pressure_correct_args *args, int i, int j, int k)
{
    wr_sweep_down(args, true, false, i, j, k);
}

WR_INLINE void wr_pressure_recover_at(const wr_pressure_recover_args *args, int i, int j, int k)
{
    wr_sweep_down(args, false, true, i, j, k);
}

typedef struct wr_history_args {
    wr_projection projection;
    wr_spectrum tendency, history;
    int axis;
    double frame[2]; /* its wind U. LESGO's pressure holds U . u more than the frame's */
} wr_history_args;

WR_INLINE void wr_history_at(const wr_history_args *args, int i, int j, int k)
{
    const wr_projection *a = &args->projection;
    const wr_mode mode = wr_mode_at(a->layout, i, j);
    wr_complex slope = wr_pressure_slope(a->pressure, a->column, args->axis, mode, k);
    for (int axis = 0; axis < 2; axis++) {
        const wr_complex wind =
            wr_pressure_slope(a->velocity[axis], a->column, args->axis, mode, k);
        slope = wr_add(slope, wr_scale(WR_REAL(args->frame[axis]), wind));
    }
    *wr_coefficient(args->history, k, mode.index) =
        wr_sub(*wr_coefficient(args->tendency, k, mode.index), slope);
}
