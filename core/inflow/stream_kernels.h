/* The fringe's target for a uniform stream, with or without turbulence from a box. */
#pragma once

#include "base/bounds.h"
#include "base/grid.h"
#include "inflow/fringe_terms.h"

typedef struct wr_turbulence_box {
    const double *values[3]; /* u, v and w as [x][y][z]; null without a box */
    int points[3];
    double size[3];
} wr_turbulence_box;

/* Trilinear. A place outside is moved to the nearest edge. */
WR_INLINE wr_real wr_box_value(const wr_turbulence_box *box, int component, const double *place)
{
    wr_bracket around[3];
    WR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int points = box->points[axis];
        around[axis] = wr_clamped_bracket(place[axis] / box->size[axis] * (points - 1), points);
    }
    wr_real corners[WR_CORNERS];
    WR_UNROLL
    for (int n = 0; n < WR_CORNERS; n++) {
        wr_index index = 0;
        WR_UNROLL
        for (int axis = 0; axis < 3; axis++)
            index = index * box->points[axis] + wr_corner_index(around[axis], n, axis);
        corners[n] = WR_REAL(box->values[component][index]);
    }
    return wr_trilinear(corners, around[0].t, around[1].t, around[2].t);
}

typedef struct wr_inflow_stream_args {
    wr_strip strip;
    wr_turbulence_box box;
    double speed, intensity;
    double position; /* of the plane in the box */
    double dy, dz;
} wr_inflow_stream_args;

WR_INLINE void wr_inflow_stream_at(const wr_inflow_stream_args *a, int j, int axis, int level)
{
    const double place[] = {a->position, j * a->dy, wr_level_height(axis == WR_Z, level, a->dz)};
    const bool still = !a->box.values[0] || (axis == WR_Z && level == 0);
    const double gust = still ? 0 : a->intensity * wr_box_value(&a->box, axis, place);
    *wr_strip_value(&a->strip, axis, level, 0, j) = WR_REAL(a->speed * ((axis == WR_X) + gust));
}
