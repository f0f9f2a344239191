/* Plane means and second moments of the velocity, by Parseval's theorem. */
#pragma once

#include "spectral/layout.h"

/* Those of level k: first at centre k, and from WR_MOMENT_WW on at face k. The second moments are
 * about the plane's mean. */
enum {
    WR_MOMENT_U,
    WR_MOMENT_V,
    WR_MOMENT_UU,
    WR_MOMENT_VV,
    WR_MOMENT_UV,
    WR_MOMENT_WW,
    WR_MOMENT_UW,
    WR_MOMENT_VW,
    WR_MOMENT_COUNT
};

typedef struct wr_velocity_moments_args {
    wr_layout layout;
    wr_spectrum u, v, w;
} wr_velocity_moments_args;

/* The real part of a conj(b). */
WR_INLINE double wr_covariance(wr_complex a, wr_complex b)
{
    return (double)a.re * (double)b.re + (double)a.im * (double)b.im;
}

/* The mean and the variance of theta at centre k, and its covariance with w on face k. */
enum { WR_MOMENT_THETA, WR_MOMENT_THETA2, WR_MOMENT_W_THETA, WR_HEAT_MOMENT_COUNT };

typedef struct wr_heat_moments_args {
    wr_layout layout;
    wr_spectrum theta, w;
} wr_heat_moments_args;

WR_INLINE void wr_heat_moments_at(const wr_heat_moments_args *a, int i, int j, int k, double *out)
{
    const wr_mode mode = wr_mode_at(a->layout, i, j);
    const wr_complex theta = *wr_coefficient(a->theta, k, mode.index);
    const wr_complex face =
        wr_midpoint(*wr_coefficient(a->theta, wr_max_int(k - 1, 0), mode.index), theta);
    const double copies = mode.index == 0 ? 0 : mode.copies;
    out[WR_MOMENT_THETA] = mode.index == 0 ? theta.re : 0;
    out[WR_MOMENT_THETA2] = copies * wr_covariance(theta, theta);
    out[WR_MOMENT_W_THETA] = copies * wr_covariance(face, *wr_coefficient(a->w, k, mode.index));
}

WR_INLINE void wr_velocity_moments_at(const wr_velocity_moments_args *a, int i, int j, int k,
                                      double *out)
{
    const wr_mode mode = wr_mode_at(a->layout, i, j);
    const int below = wr_max_int(k - 1, 0); /* w is zero on the floor */
    const wr_complex u = *wr_coefficient(a->u, k, mode.index);
    const wr_complex v = *wr_coefficient(a->v, k, mode.index);
    const wr_complex w = *wr_coefficient(a->w, k, mode.index);
    const wr_complex u_face = wr_midpoint(*wr_coefficient(a->u, below, mode.index), u);
    const wr_complex v_face = wr_midpoint(*wr_coefficient(a->v, below, mode.index), v);
    const double copies = mode.index == 0 ? 0 : mode.copies;
    out[WR_MOMENT_U] = mode.index == 0 ? u.re : 0;
    out[WR_MOMENT_V] = mode.index == 0 ? v.re : 0;
    out[WR_MOMENT_UU] = copies * wr_covariance(u, u);
    out[WR_MOMENT_VV] = copies * wr_covariance(v, v);
    out[WR_MOMENT_UV] = copies * wr_covariance(u, v);
    out[WR_MOMENT_WW] = copies * wr_covariance(w, w);
    out[WR_MOMENT_UW] = copies * wr_covariance(u_face, w);
    out[WR_MOMENT_VW] = copies * wr_covariance(v_face, w);
}
