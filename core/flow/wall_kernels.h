/* The stress and the gradient at a no-slip or a log-law wall. */
#pragma once

#include "flow/strain_formulas.h"

/* The planes of one wall's wind, at the nearest centre. */
enum { WR_WIND_U, WR_WIND_V, WR_WIND_FILTERED_U, WR_WIND_FILTERED_V, WR_WIND_PLANES };

typedef struct wr_wall_law_args {
    wr_layout layout;
    wr_boundary side;
    wr_planes wind;
    bool log_law;
    double drag;      /* log law: (kappa / ln(h / zo))^2, negative at the top */
    double viscosity; /* no slip */
} wr_wall_law_args;

WR_INLINE void wr_wall_law_at(const wr_wall_law_args *a, int i, int j, int k)
{
    (void)k;
    const int point = wr_point_at(a->layout, i, j).index;
    const wr_real shear = WR_REAL(a->side.shear);
    const wr_real du_dz =
        wr_wall_gradient(shear, *wr_value(a->wind, WR_WIND_U, point), WR_REAL(a->side.speed));
    const wr_real dv_dz = wr_wall_gradient(shear, *wr_value(a->wind, WR_WIND_V, point), 0);
    wr_real tau_xz = -WR_REAL(a->viscosity) * du_dz, tau_yz = -WR_REAL(a->viscosity) * dv_dz;
    if (a->log_law) {
        const wr_real u = *wr_value(a->wind, WR_WIND_FILTERED_U, point);
        const wr_real v = *wr_value(a->wind, WR_WIND_FILTERED_V, point);
        const wr_real friction = WR_REAL(a->drag) * wr_sqrt(u * u + v * v);
        tau_xz = -friction * u;
        tau_yz = -friction * v;
    }
    *wr_value(a->side.planes, WR_WALL_TAU_XZ, point) = tau_xz;
    *wr_value(a->side.planes, WR_WALL_TAU_YZ, point) = tau_yz;
    *wr_value(a->side.planes, WR_WALL_DU_DZ, point) = du_dz;
    *wr_value(a->side.planes, WR_WALL_DV_DZ, point) = dv_dz;
}
