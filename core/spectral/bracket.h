/* Where a position lies between the points of a grid. */
#pragma once

#include "spectral/spectral.h"

/* Two neighbouring points, and the share of the second. */
typedef struct wr_neighbours {
    int low, high;
    double t;
} wr_neighbours;

/* Along x or y. `at` is in cells, and is wrapped. */
wr_neighbours wr_points_around(double at, int points);

/* The height of level 0 of a vector's component `axis`, in cells. */
double wr_lowest_height(int axis);

/* The levels of component `axis` round the height `z`; beyond the end levels, that level alone. */
wr_neighbours wr_levels_around(wr_grid grid, int axis, double z);
