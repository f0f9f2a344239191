#include "spectral/bracket.h"

#include "spectral/transform_terms.h"

double wr_lowest_height(int axis)
{
    return axis == WR_Z ? 0 : 0.5;
}

wr_bracket wr_levels_around(wr_grid grid, int axis, double z)
{
    const int top = axis == WR_Z ? grid.nz : grid.nz - 1;
    const double within = fmin(fmax(z / grid.dz - wr_lowest_height(axis), 0), top);
    const int low = (int)within;
    return (wr_bracket){low, wr_min_int(low + 1, top), within - low};
}
