/* What joins the ranks' pressure solves into one; interface_kernels.h gives the method. On one rank
 * these calls do nothing. */
#pragma once

#include "flow/interface_kernels.h"
#include "spectral/spectral.h"

typedef struct wr_interfaces {
    wr_spectral *spectral;
    wr_slab_ends_args slab;
    wr_interface_solve_args share;
} wr_interfaces;

wr_status wr_interfaces_create(wr_spectral *spectral, wr_projection projection, wr_interfaces *out);

/* Finds what enters this rank's slab, from the unprojected velocity. */
wr_status wr_interfaces_solve(wr_interfaces *interfaces);

/* Call these before and after each pair of sweeps, over `rows` rows. */
wr_status wr_interfaces_enter(const wr_interfaces *interfaces,
                              const wr_pressure_eliminate_args *sweeps, int rows);
wr_status wr_interfaces_leave(const wr_interfaces *interfaces,
                              const wr_pressure_eliminate_args *sweeps, int rows);
