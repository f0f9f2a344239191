/* The stress with the subgrid heat flux, q = -(nu_t / Pr) grad theta, after its six outputs. Tick k
 * gives q_z on face k, and q_x and q_y at centre k - 1. */
#pragma once

#include "base/interpolation.h"
#include "flow/stress_terms.h"

typedef struct wr_heat_args {
    wr_stress_args stress;
    wr_spectrum theta;
    wr_planes floor_flux; /* one plane */
    double per_prandtl;
    double lapse_rate; /* d theta / dz at the top */
} wr_heat_args;

enum { WR_HEAT_X = WR_ZZ + 1, WR_HEAT_Y, WR_HEAT_Z };
/* Among the term's outputs these two change places, since a traceless shape ends with zz. */
enum { WR_HEATED_ZZ = WR_HEAT_Z, WR_HEATED_Q_Z = WR_ZZ };

WR_CONSTEXPR wr_term_shape wr_heat_shape_for(bool solenoidal)
{
    wr_term_shape shape = wr_stress_shape_for(solenoidal);
    shape.inputs += 3;
    shape.outputs += 3;
    shape.traceless = solenoidal;
    return shape;
}

WR_INLINE wr_complex wr_theta_slope(const wr_heat_args *a, int axis, wr_mode mode, int tick)
{
    const wr_column column = a->stress.strain.column;
    const wr_complex below = *wr_coefficient(a->theta, wr_max_int(tick - 1, 0), mode.index);
    if (axis < 2)
        return wr_derivative(axis ? mode.ky : mode.kx, below);
    return wr_difference(below,
                         *wr_coefficient(a->theta, wr_min_int(tick, column.cells - 1), mode.index),
                         wr_face_rdz(column, tick));
}

/* As in LESGO, the top takes the diffusivity of the face below it, and so does the cell under a
 * wall there. `nu` is that of the stress, and the molecular part is taken out again. */
WR_INLINE void wr_heat_flux_at(const wr_heat_args *a, wr_site site, const wr_real *slope,
                               wr_real nu_below, wr_real nu, wr_real *out)
{
    const wr_real molecular = WR_REAL(a->stress.viscosity), per_prandtl = WR_REAL(a->per_prandtl);
    const wr_real lower = per_prandtl * (nu_below - molecular),
                  upper = per_prandtl * (nu - molecular);
    const bool top = site.edge && site.tick == a->stress.strain.column.cells;
    const wr_real share = top && a->stress.strain.side[WR_TOP].wall ? 0
                          : site.edge ? wr_upper_share(&a->stress, site.tick)
                                      : WR_REAL(0.5);
    const wr_real centre = wr_blend(lower, upper, share);
    out[WR_HEAT_X] = -centre * slope[0];
    out[WR_HEAT_Y] = -centre * slope[1];
    out[WR_HEAT_Z] = top ? -lower * WR_REAL(a->lapse_rate) : -upper * slope[2];
    if (site.edge && site.tick == 0)
        out[WR_HEAT_Z] = *wr_value(a->floor_flux, 0, site.point);
}

#define WR_HEAT_TERM(name, solenoidal)                                                             \
    typedef wr_heat_args wr_##name##_args;                                                         \
    WR_CONSTEXPR wr_term_shape wr_##name##_shape(void)                                             \
    {                                                                                              \
        return wr_heat_shape_for(solenoidal);                                                      \
    }                                                                                              \
    WR_INLINE wr_complex wr_##name##_input(const wr_heat_args *a, int field, wr_mode mode,         \
                                           int tick)                                               \
    {                                                                                              \
        const int axis = field - wr_tensor_components(solenoidal);                                 \
        return axis < 0 ? wr_stress_input(&a->stress, field, mode, tick)                           \
                        : wr_theta_slope(a, axis, mode, tick);                                     \
    }                                                                                              \
    WR_INLINE void wr_##name##_point(const wr_heat_args *a, wr_site site, const wr_real *in,       \
                                     wr_real *carry, wr_real *out)                                 \
    {                                                                                              \
        const wr_real nu_below = carry[WR_BELOW_NU];                                               \
        wr_stress_at(&a->stress, solenoidal, site, in, carry, out);                                \
        wr_heat_flux_at(a, site, in + wr_tensor_components(solenoidal), nu_below,                  \
                        carry[WR_BELOW_NU], out);                                                  \
        const wr_real zz = out[WR_ZZ];                                                             \
        out[WR_HEATED_Q_Z] = out[WR_HEAT_Z];                                                       \
        out[WR_HEATED_ZZ] = zz;                                                                    \
        out[wr_heat_shape_for(solenoidal).outputs] =                                               \
            wr_viscous_rate(&a->stress, site.tick, carry);                                         \
    }                                                                                              \
    WR_INLINE const wr_real *wr_##name##_stream(const wr_heat_args *a, int field, int tick)        \
    {                                                                                              \
        return wr_stress_stream(&a->stress, field, tick);                                          \
    }                                                                                              \
    WR_NO_OUTPUT(name)

WR_HEAT_TERM(heated_stress, false)
WR_HEAT_TERM(solenoidal_heated_stress, true)
