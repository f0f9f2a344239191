/* The pressure solve as two sweeps, a mode to each item. */
#pragma once

#include "flow/pressure_formulas.h"

typedef wr_projection wr_pressure_pivots_args;

/* A zero pivot gives a zero potential: on every level of a Nyquist mode, and on the top level of
 * the mean mode, whose constant is free. */
WR_INLINE void wr_pressure_pivots_at(const wr_projection *a, int i, int j, int unused)
{
    (void)unused;
    const wr_mode mode = wr_mode_at(a->layout, i, j);
    const double k2 = (double)mode.kx * mode.kx + (double)mode.ky * mode.ky;
    double fill_in = 0;
    for (int k = 0; k < a->column.cells; k++) {
        const double lower = wr_lower_coupling(a->column, k),
                     upper = wr_upper_coupling(a->column, k);
        const bool free_level = mode.nyquist || (mode.index == 0 && k == a->column.cells - 1);
        const double pivot = free_level ? 0 : -1 / (k2 + lower + upper + lower * fill_in);
        *wr_value(a->pivots, k, mode.index) = WR_REAL(pivot);
        fill_in = pivot * upper;
    }
}

/* The rows first_row .. of the mode box, with scratch for d and then phi, as [level][j][i]. */
typedef struct wr_pressure_eliminate_args {
    wr_projection projection;
    wr_spectrum sweep;
    int first_row;
} wr_pressure_eliminate_args, wr_pressure_project_args;

WR_INLINE wr_complex *wr_swept(const wr_pressure_eliminate_args *args, int i, int j, int k)
{
    return wr_coefficient(args->sweep, k, j * (args->projection.layout.na / 2 + 1) + i);
}

WR_INLINE void wr_pressure_eliminate_at(const wr_pressure_eliminate_args *args, int i, int j, int k)
{
    const wr_projection *a = &args->projection;
    const wr_mode mode = wr_mode_at(a->layout, i, args->first_row + j);
    const wr_real pivot = *wr_value(a->pivots, k, mode.index);
    const wr_complex below = k > 0 ? *wr_swept(args, i, j, k - 1) : wr_complex_of(0, 0);
    *wr_swept(args, i, j, k) =
        wr_sweep(wr_scale(pivot, wr_divergence_of(a->velocity, a->column, mode, k)),
                 wr_upward_slope(a->column, k, pivot), below);
}

WR_INLINE void wr_pressure_project_at(const wr_pressure_project_args *args, int i, int j,
                                      int from_top)
{
    const wr_projection *a = &args->projection;
    const int k = a->column.cells - 1 - from_top;
    const wr_mode mode = wr_mode_at(a->layout, i, args->first_row + j);
    const wr_complex above = from_top > 0 ? *wr_swept(args, i, j, k + 1) : wr_complex_of(0, 0);
    const wr_real slope = wr_downward_slope(a->column, k, *wr_value(a->pivots, k, mode.index));
    const wr_complex phi = wr_sweep(*wr_swept(args, i, j, k), slope, above);
    wr_complex old[4];
    wr_load_unprojected(a, mode, k, old);
    *wr_swept(args, i, j, k) = phi;
    wr_store_projected(a, mode, k, old, phi, above);
}
