/* Where a height lies between the levels of a grid. */
#pragma once

#include "base/interpolation.h"
#include "spectral/spectral.h"

/* The levels of component `axis` round the height `z`; beyond the end levels, that level alone. */
wr_bracket wr_levels_around(wr_grid grid, int axis, double z);
