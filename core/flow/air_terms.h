/* Convection with the atmosphere's share of the work at its points: rotation, damping
 * and the advection of temperature. They are variants of their own, so that a plain run pays for
 * none of it. Tick k takes level k, and gives the temperature's source at centre k - 1. */
#pragma once

#include "flow/convection_terms.h"

/* The rates of damping on one level. */
typedef struct wr_damping {
    double centre, face;
} wr_damping;

typedef struct wr_air_args {
    wr_convection_args convection; /* its force includes the geostrophic pressure gradient */
    double rotation;               /* the vorticity of the frame */
    const wr_damping *damping;     /* levels 0 .. cells */
    wr_spectrum theta;
    double gravity;          /* on theta; 0 with AB2, whose buoyancy comes after the march */
    wr_spectrum floor_shear; /* "level" 0 is du/dz and 1 is dv/dz; see wr_air_mode */
} wr_air_args;

enum { WR_THETA = 3 }; /* its number among the components of a time advance */
enum { WR_BELOW_THETA = WR_CONVECTION_CARRIED, WR_PENDING_THETA };

/* The inputs are w, theta if `heated`, u, v, omega_z, and the floor's shear if `sheared`. */
WR_CONSTEXPR wr_term_shape wr_air_shape_for(bool heated, bool sheared)
{
    wr_term_shape shape = wr_convection_shape();
    shape.inputs += heated + 2 * sheared;
    shape.slopes += heated;
    shape.carried += 2 * heated;
    shape.outputs += heated;
    return shape;
}

/* The force of rotation is u x rotation, so that joins the mean of omega_z.
 *
 * Without a subgrid model the lowest cell takes the floor's own gradients. Where these are not
 * linear in the wind, a `sheared` term brings them in on tick 1. */
WR_INLINE wr_complex wr_air_mode(const wr_air_args *a, bool heated, int field, wr_mode mode,
                                 int tick)
{
    if (heated && field == 1)
        return *wr_coefficient(a->theta, wr_min_int(tick, a->convection.flow.column.cells - 1),
                               mode.index);
    const int plain = field == 0 ? 0 : field - heated;
    if (plain > WR_IN_OMEGA_Z)
        return wr_scale(tick == 1 ? 1 : 0,
                        *wr_coefficient(a->floor_shear, plain - WR_IN_OMEGA_Z - 1, mode.index));
    const wr_complex value = wr_convection_input(&a->convection, plain, mode, tick);
    return plain == WR_IN_OMEGA_Z ? wr_plus_uniform(value, mode, a->rotation) : value;
}

/* A level's mean is still that of the start of the step, as long as a tick may read it. */
WR_INLINE wr_real wr_plane_mean(wr_spectrum field, wr_column column, int level)
{
    return wr_coefficient(field, wr_min_int(wr_max_int(level, 0), column.cells - 1), 0)->re;
}

/* Of a component of the wind in the frame, from its plane's mean. */
WR_INLINE wr_real wr_departure(const wr_convection_args *a, int axis, int level, wr_real value)
{
    const wr_real frame = axis < 2 ? WR_REAL(a->frame[axis]) : 0;
    return value - (wr_plane_mean(a->flow.velocity[axis], a->flow.column, level) - frame);
}

WR_INLINE void wr_damp(const wr_air_args *a, int level, const wr_real *in, wr_real *below,
                       wr_real *out)
{
    const wr_real centre = WR_REAL(a->damping[level].centre),
                  face = WR_REAL(a->damping[level].face);
    below[WR_PENDING_X] -= centre * wr_departure(&a->convection, 0, level, in[WR_IN_U]);
    below[WR_PENDING_Y] -= centre * wr_departure(&a->convection, 1, level, in[WR_IN_V]);
    out[2] -= face * wr_departure(&a->convection, 2, level, in[WR_IN_W]);
}

/* On the tick's face. The pressure holds the plane's mean. */
WR_INLINE wr_real wr_buoyancy_of(const wr_air_args *a, int face, wr_real below, wr_real above)
{
    const wr_column column = a->convection.flow.column;
    return WR_REAL(a->gravity / 2) * ((below - wr_plane_mean(a->theta, column, face - 1)) +
                                      (above - wr_plane_mean(a->theta, column, face)));
}

WR_INLINE void wr_air_at(const wr_air_args *a, bool heated, bool sheared, wr_site site,
                         const wr_real *in, wr_real *below, wr_real *out)
{
    const wr_term_shape shape = wr_air_shape_for(heated, sheared);
    const wr_real *rest = in + shape.slopes, *d_dx = in + shape.inputs, *d_dy = d_dx + shape.slopes;
    const wr_real plain[] = {in[0], rest[0], rest[1], rest[2], d_dx[0], d_dy[0]};
    const wr_face_wind w = wr_weighted_w(a->convection.flow.column, site.tick, in[0]);
    wr_convection_point(&a->convection, site, plain, below, out);
    wr_damp(a, site.tick, plain, below, out);
    if (sheared) {
        out[0] -= w.below * rest[3];
        out[1] -= w.below * rest[4];
    }
    if (heated) {
        const wr_real rdz = wr_face_rdz(a->convection.flow.column, site.tick);
        const wr_real step = in[1] - below[WR_BELOW_THETA];
        out[2] += wr_buoyancy_of(a, site.tick, below[WR_BELOW_THETA], in[1]);
        out[WR_THETA + 1] = out[WR_THETA]; /* the peak comes last */
        out[WR_THETA] = below[WR_PENDING_THETA] - w.below * rdz * step;
        below[WR_BELOW_THETA] = in[1];
        below[WR_PENDING_THETA] =
            -(plain[WR_IN_U] * d_dx[1] + plain[WR_IN_V] * d_dy[1] + w.above * rdz * step);
    }
}

#define WR_AIR_TERM(name, heated, sheared)                                                         \
    typedef wr_air_args wr_##name##_args;                                                          \
    WR_CONSTEXPR wr_term_shape wr_##name##_shape(void)                                             \
    {                                                                                              \
        return wr_air_shape_for(heated, sheared);                                                  \
    }                                                                                              \
    WR_INLINE wr_complex wr_##name##_input(const wr_air_args *a, int field, wr_mode mode,          \
                                           int tick)                                               \
    {                                                                                              \
        return wr_air_mode(a, heated, field, mode, tick);                                          \
    }                                                                                              \
    WR_INLINE void wr_##name##_point(const wr_air_args *a, wr_site site, const wr_real *in,        \
                                     wr_real *carry, wr_real *out)                                 \
    {                                                                                              \
        wr_air_at(a, heated, sheared, site, in, carry, out);                                       \
    }                                                                                              \
    WR_NO_OUTPUT(name)                                                                             \
    WR_NO_STREAM(name)

WR_AIR_TERM(neutral_air, false, false)
WR_AIR_TERM(heated_air, true, false)
WR_AIR_TERM(sheared_neutral_air, false, true)
WR_AIR_TERM(sheared_heated_air, true, true)
