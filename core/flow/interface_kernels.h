/* The pressure solve across slabs. The two sweeps of a slab with centres s .. t - 1 are affine in
 * what enters it, d[s - 1] from below and phi[t] from above:
 *     d[t - 1] = D + up d[s - 1]
 *     phi[s]   = F + back d[s - 1] + down phi[t]
 * D and F come from one upward pass over the slab, and the three gains are constants of the grid.
 * Each rank solves these for all slabs, on its share of the rows of the mode box. */
#pragma once

#include "flow/pressure_kernels.h"

/* A slab's ends are first D and F, and after the solve d[s - 1] and phi[t]. */
enum { WR_UPWARD_END, WR_DOWNWARD_END, WR_ENDS };
enum { WR_GAIN_UP, WR_GAIN_BACK, WR_GAIN_DOWN, WR_GAINS };

/* Ends lie as [row][end][i], and gains likewise. */
WR_INLINE wr_index wr_in_rows(wr_layout layout, int row, int parts, int part, int i)
{
    return ((wr_index)row * parts + part) * (layout.na / 2 + 1) + i;
}

/* A gain decays from level to level, and would be slow as a subnormal number. */
WR_INLINE wr_real wr_unless_negligible(wr_real gain)
{
    return wr_abs(gain) < WR_REAL(1e-25) ? 0 : gain;
}

typedef struct wr_slab_ends_args {
    wr_projection projection;
    wr_complex *ends;
    wr_real *down; /* [row][i]: the downward gain of the levels passed so far */
    int first_level, first_row;
} wr_slab_ends_args;

WR_INLINE void wr_slab_ends_at(const wr_slab_ends_args *args, int i, int row, int k)
{
    const wr_projection *a = &args->projection;
    const int j = args->first_row + row;
    const wr_mode mode = wr_mode_at(a->layout, i, j);
    const wr_real pivot = *wr_value(a->pivots, k, mode.index);
    wr_complex *d = args->ends + wr_in_rows(a->layout, j, WR_ENDS, WR_UPWARD_END, i);
    wr_complex *f = args->ends + wr_in_rows(a->layout, j, WR_ENDS, WR_DOWNWARD_END, i);
    wr_real *down = args->down + wr_in_rows(a->layout, j, 1, 0, i);
    const wr_real gain = k == args->first_level ? 1 : *down;
    const wr_complex swept = wr_eliminated(a, mode, k, pivot, *d);
    *d = swept;
    *f = wr_sweep(*f, gain, swept);
    *down = wr_unless_negligible(gain * wr_downward_slope(a->column, k, pivot));
}

/* One rank's share: `rows` rows from `first_row`, of each slab in turn. */
typedef struct wr_interface_args {
    wr_layout layout;
    wr_column column;
    int slabs, first_row, rows;
    const int *slab_starts;
    wr_complex *ends;
    wr_real *gains;
} wr_interface_gains_args, wr_interface_solve_args;

WR_INLINE wr_real *wr_gain(const wr_interface_gains_args *a, int slab, int which, int i, int j)
{
    return a->gains + wr_in_rows(a->layout, slab * a->rows + j, WR_GAINS, which, i);
}

WR_INLINE wr_complex *wr_slab_end(const wr_interface_solve_args *a, int slab, int end, int i, int j)
{
    return a->ends + wr_in_rows(a->layout, slab * a->rows + j, WR_ENDS, end, i);
}

WR_INLINE void wr_interface_gains_at(const wr_interface_gains_args *a, int i, int j, int unused)
{
    (void)unused;
    const wr_mode mode = wr_mode_at(a->layout, i, a->first_row + j);
    double exact_pivot = 0;
    for (int slab = 0, k = 0; slab < a->slabs; slab++) {
        wr_real up = 1, back = 0, down = 1;
        for (; k < a->slab_starts[slab + 1]; k++) {
            exact_pivot = wr_next_pivot(a->column, mode, k, exact_pivot);
            const wr_real pivot = WR_REAL(exact_pivot);
            up = wr_unless_negligible(up * wr_upward_slope(a->column, k, pivot));
            back += down * up;
            down = wr_unless_negligible(down * wr_downward_slope(a->column, k, pivot));
        }
        *wr_gain(a, slab, WR_GAIN_UP, i, j) = up;
        *wr_gain(a, slab, WR_GAIN_BACK, i, j) = back;
        *wr_gain(a, slab, WR_GAIN_DOWN, i, j) = down;
    }
}

WR_INLINE void wr_interface_solve_at(const wr_interface_solve_args *a, int i, int j, int unused)
{
    (void)unused;
    wr_complex below = wr_complex_of(0, 0), above = wr_complex_of(0, 0);
    for (int slab = 0; slab < a->slabs; slab++) {
        wr_complex *end = wr_slab_end(a, slab, WR_UPWARD_END, i, j);
        const wr_complex next = wr_sweep(*end, *wr_gain(a, slab, WR_GAIN_UP, i, j), below);
        *end = below;
        below = next;
    }
    for (int slab = a->slabs - 1; slab >= 0; slab--) {
        wr_complex *end = wr_slab_end(a, slab, WR_DOWNWARD_END, i, j);
        const wr_complex own = wr_sweep(*end, *wr_gain(a, slab, WR_GAIN_BACK, i, j),
                                        *wr_slab_end(a, slab, WR_UPWARD_END, i, j));
        *end = above;
        above = wr_sweep(own, *wr_gain(a, slab, WR_GAIN_DOWN, i, j), above);
    }
}

/* For the rows of one pair of sweeps, on a slab with centres first_level .. end_level - 1. */
typedef struct wr_slab_sweeps_args {
    wr_pressure_eliminate_args sweeps;
    const wr_complex *ends;
    int first_level, end_level;
} wr_slab_enter_args, wr_slab_floor_args;

/* Puts what enters the slab where the sweeps look for the levels beyond it. */
WR_INLINE void wr_slab_enter_at(const wr_slab_enter_args *a, int i, int j, int unused)
{
    (void)unused;
    const wr_layout layout = a->sweeps.projection.layout;
    const int row = a->sweeps.first_row + j;
    if (a->first_level > 0)
        *wr_swept(&a->sweeps, i, j, a->first_level - 1) =
            a->ends[wr_in_rows(layout, row, WR_ENDS, WR_UPWARD_END, i)];
    if (a->end_level < a->sweeps.projection.column.cells)
        *wr_swept(&a->sweeps, i, j, a->end_level) =
            a->ends[wr_in_rows(layout, row, WR_ENDS, WR_DOWNWARD_END, i)];
}

/* The sweeps project the face above each centre; this is the one below a slab's lowest, k. */
WR_INLINE void wr_slab_floor_at(const wr_slab_floor_args *args, int i, int j, int k)
{
    const wr_projection *a = &args->sweeps.projection;
    const wr_mode mode = wr_mode_at(a->layout, i, args->sweeps.first_row + j);
    const wr_complex phi = *wr_swept(&args->sweeps, i, j, k);
    const wr_complex below = wr_substituted(&args->sweeps, mode, i, j, k - 1, phi);
    wr_complex *w = wr_coefficient(a->velocity[2], k, mode.index);
    *w = wr_sub(*w, wr_difference(below, phi, wr_face_rdz(a->column, k)));
}
