/* The floor and the top: the stress and the velocity gradient that each supplies. */
#pragma once

#include "case/config.h"
#include "flow/strain_formulas.h"
#include "spectral/spectral.h"

typedef struct wr_walls {
    wr_boundary side[2];      /* indexed by WR_FLOOR and WR_TOP */
    wr_planes wind;           /* scratch: the velocity next to each wall, plain and filtered */
    const wr_real *test_gain; /* the filter of twice the grid width, by mode index */
    double *sums;             /* device scratch */
} wr_walls;

struct wr_flow;

wr_status wr_walls_create(struct wr_flow *flow);

/* Finds the wall stress and gradients from the velocity as it is. It needs no time step. */
wr_status wr_walls_update(struct wr_flow *flow);

/* The plane mean of (tau13, tau23) on each side, as the latest update left it. It waits. */
wr_status wr_walls_mean_stress(struct wr_flow *flow, double stress[2][2]);
