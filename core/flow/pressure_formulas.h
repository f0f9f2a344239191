/* The projection of one mode. A potential phi solves div grad phi = div u*, a tridiagonal system
 * in z, and u = u* - grad phi. With the pivots e known, it takes two sweeps:
 *     d[k]   = e[k] (div[k] - lower[k] d[k - 1])        upwards
 *     phi[k] = d[k] - e[k] upper[k] phi[k + 1]          downwards */
#pragma once

#include "spectral/layout.h"

typedef struct wr_projection {
    wr_layout layout;
    wr_column column;
    wr_spectrum velocity[3], pressure;
    wr_planes pivots;                        /* by mode index */
    double per_potential, per_last_pressure; /* see wr_new_pressure */
    bool stores_velocity, stores_pressure;
} wr_projection;

/* With convection in rotational form, the pressure that is solved for includes this, of the wind
 * in the frame of that step. */
WR_INLINE wr_real wr_kinetic_energy(wr_real u, wr_real v, wr_real w)
{
    return (u * u + v * v + w * w) / 2;
}

/* The couplings of cell k to the cells below and above; zero through the floor and the top. */
WR_INLINE double wr_lower_coupling(wr_column column, int k)
{
    return column.spacing[k].cell_rdz * column.spacing[k].face_rdz;
}

WR_INLINE double wr_upper_coupling(wr_column column, int k)
{
    return column.spacing[k].cell_rdz * column.spacing[k + 1].face_rdz;
}

WR_INLINE double wr_wavenumber2(wr_mode mode)
{
    return (double)mode.kx * mode.kx + (double)mode.ky * mode.ky;
}

/* The pivot of level k, from that of the level below or 0. A zero pivot gives a zero potential: on
 * every level of a Nyquist mode, and on the top level of the mean mode, whose constant is free. */
WR_INLINE double wr_next_pivot(wr_column column, wr_mode mode, int k, double below)
{
    const double lower = wr_lower_coupling(column, k), upper = wr_upper_coupling(column, k);
    const double fill_in = below * wr_upper_coupling(column, wr_max_int(k - 1, 0));
    const bool free_level = mode.nyquist || (mode.index == 0 && k == column.cells - 1);
    return free_level ? 0 : -wr_reciprocal(wr_wavenumber2(mode) + lower + upper + lower * fill_in);
}

/* At a centre; w is on the faces below and above it. */
WR_INLINE wr_complex wr_divergence(wr_mode mode, wr_complex u, wr_complex v, wr_complex w_below,
                                   wr_complex w_above, wr_real rdz)
{
    return wr_add(wr_add(wr_derivative(mode.kx, u), wr_derivative(mode.ky, v)),
                  wr_difference(w_below, w_above, rdz));
}

WR_INLINE wr_complex wr_divergence_of(const wr_spectrum *velocity, wr_column column, wr_mode mode,
                                      int k)
{
    return wr_divergence(mode, *wr_coefficient(velocity[0], k, mode.index),
                         *wr_coefficient(velocity[1], k, mode.index),
                         *wr_coefficient(velocity[2], k, mode.index),
                         *wr_coefficient(velocity[2], k + 1, mode.index), wr_cell_rdz(column, k));
}

/* The gradient along x or y at centre k, or along z on face k.
 */
WR_INLINE wr_complex wr_pressure_slope(wr_spectrum pressure, wr_column column, int axis,
                                       wr_mode mode, int k)
{
    const wr_complex here = *wr_coefficient(pressure, wr_min_int(k, column.cells - 1), mode.index);
    return axis == 2 ? wr_difference(*wr_coefficient(pressure, wr_max_int(k - 1, 0), mode.index),
                                     here, wr_face_rdz(column, k))
                     : wr_derivative(axis == 0 ? mode.kx : mode.ky, here);
}

/* Each sweep is a chain of steps x[k] = offset + slope x[previous k]. */
WR_INLINE wr_real wr_upward_slope(wr_column column, int k, wr_real pivot)
{
    return -pivot * WR_REAL(wr_lower_coupling(column, k));
}

WR_INLINE wr_real wr_downward_slope(wr_column column, int k, wr_real pivot)
{
    return -pivot * WR_REAL(wr_upper_coupling(column, k));
}

WR_INLINE wr_complex wr_sweep(wr_complex offset, wr_real slope, wr_complex previous)
{
    return wr_add(offset, wr_scale(slope, previous));
}

/* A projection replaces three values of a mode at once: u and v at centre k, and w on face k + 1.
 */
WR_INLINE wr_complex *wr_projected_value(const wr_projection *a, int axis, int k, int index)
{
    return wr_coefficient(a->velocity[axis], k + (axis == 2), index);
}

WR_INLINE void wr_project_values(const wr_projection *a, wr_mode mode, int k, wr_complex phi,
                                 wr_complex phi_above, wr_complex *values)
{
    values[0] = wr_sub(values[0], wr_derivative(mode.kx, phi));
    values[1] = wr_sub(values[1], wr_derivative(mode.ky, phi));
    values[2] = wr_sub(values[2], wr_difference(phi, phi_above, wr_face_rdz(a->column, k + 1)));
}

/* The stored tendency lacks the last pressure gradient, which would only be projected out again.
 * So phi also holds that pressure, times the weight of the last tendency. */
WR_INLINE wr_complex wr_new_pressure(const wr_projection *a, int k, int index, wr_complex phi)
{
    const wr_complex last =
        a->per_last_pressure != 0 ? *wr_coefficient(a->pressure, k, index) : wr_complex_of(0, 0);
    return wr_add(wr_scale(WR_REAL(a->per_potential), phi),
                  wr_scale(WR_REAL(a->per_last_pressure), last));
}
