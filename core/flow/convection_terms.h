/* Convection in rotational form, u x omega, dealiased, with the uniform force added. Tick k takes
 * level k, and gives x and y at centre k - 1 and z on face k. The wind is taken in the
 * moving frame, and the peak is the fastest rate at which it turns a wave. */
#pragma once

#include "flow/strain_formulas.h"
#include "spectral/term.h"

typedef struct wr_convection_args {
    wr_strain_source flow;
    double force[2];
    double frame[2], highest_wave[2]; /* its wind, and the largest kx and ky */
    bool floor_vorticity;             /* LESGO without a subgrid model: see wr_convection_point */
} wr_convection_args;

enum { WR_IN_W, WR_IN_U, WR_IN_V, WR_IN_OMEGA_Z, WR_IN_DW_DX, WR_IN_DW_DY };
/* The centre below: its velocity, and its convection without the part from the face above it. */
enum { WR_BELOW_U, WR_BELOW_V, WR_PENDING_X, WR_PENDING_Y, WR_CONVECTION_CARRIED };

WR_CONSTEXPR wr_term_shape wr_convection_shape(void)
{
    const wr_term_shape shape = {.padded = true,
                                 .has_edges = true,
                                 .inputs = 4,
                                 .slopes = 1,
                                 .carried = WR_CONVECTION_CARRIED,
                                 .reach = 2,
                                 .outputs = 3,
                                 .peaks = true};
    return shape;
}

WR_INLINE wr_complex wr_convection_input(const wr_convection_args *a, int field, wr_mode mode,
                                         int tick)
{
    if (field == WR_IN_W)
        return *wr_coefficient(a->flow.velocity[2], tick, mode.index);
    if (field != WR_IN_OMEGA_Z) {
        const int axis = field == WR_IN_V;
        return wr_plus_uniform(wr_centre_above(&a->flow, axis, mode, tick), mode, -a->frame[axis]);
    }
    return wr_centre_vorticity(&a->flow, mode, tick);
}

/* w on the tick's face, times that face's weight in the cell below it and in the cell above. */
typedef struct wr_face_wind {
    wr_real below, above;
} wr_face_wind;

WR_INLINE wr_face_wind wr_weighted_w(wr_column column, int face, wr_real w)
{
    const wr_face_wind weighted = {WR_REAL(column.spacing[face].to_cell_below) * w,
                                   WR_REAL(column.spacing[face].to_cell_above) * w};
    return weighted;
}

WR_INLINE void wr_convection_point(const wr_convection_args *a, wr_site site, const wr_real *in,
                                   wr_real *below, wr_real *out)
{
    const wr_real u = in[WR_IN_U], v = in[WR_IN_V];
    const wr_face_wind w = wr_weighted_w(a->flow.column, site.tick, in[WR_IN_W]);
    const wr_real rdz = wr_face_rdz(a->flow.column, site.tick);
    const wr_real omega_x = in[WR_IN_DW_DY] - rdz * (v - below[WR_BELOW_V]);
    const wr_real omega_y = rdz * (u - below[WR_BELOW_U]) - in[WR_IN_DW_DX];

    wr_real lower_x = omega_x, lower_y = omega_y;
    if (site.edge && site.tick == 1 && a->floor_vorticity) {
        /* The lowest cell pairs w on face 1 with the vorticity of strain level 0. */
        const wr_boundary *ground = &a->flow.side[WR_FLOOR];
        const wr_real shear = WR_REAL(ground->shear), share = wr_end_w_share(&a->flow, 0);
        lower_x = share * in[WR_IN_DW_DY] -
                  wr_wall_gradient(shear, below[WR_BELOW_V], -WR_REAL(a->frame[1]));
        lower_y = wr_wall_gradient(shear, below[WR_BELOW_U], WR_REAL(ground->speed - a->frame[0])) -
                  share * in[WR_IN_DW_DX];
    }
    out[0] = below[WR_PENDING_X] - w.below * lower_y;
    out[1] = below[WR_PENDING_Y] + w.below * lower_x;
    out[2] = ((u + below[WR_BELOW_U]) * omega_y - (v + below[WR_BELOW_V]) * omega_x) / 2;
    out[3] = wr_abs(u) * WR_REAL(a->highest_wave[0]) + wr_abs(v) * WR_REAL(a->highest_wave[1]) +
             wr_abs(in[WR_IN_W]) * rdz;

    below[WR_BELOW_U] = u;
    below[WR_BELOW_V] = v;
    below[WR_PENDING_X] = WR_REAL(a->force[0]) + v * in[WR_IN_OMEGA_Z] - w.above * omega_y;
    below[WR_PENDING_Y] = WR_REAL(a->force[1]) - u * in[WR_IN_OMEGA_Z] + w.above * omega_x;
}

WR_NO_OUTPUT(convection)
WR_NO_STREAM(convection)
