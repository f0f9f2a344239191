#include "base/grid.h"

#include <math.h>

wr_grid wr_grid_make(int nx, int ny, int nz, double lx, double ly, double lz)
{
    return (wr_grid){nx, ny, nz, lx, ly, lz, lx / nx, ly / ny, lz / nz};
}

static bool same_length(double a, double b)
{
    return fabs(a - b) <= 1e-14 * a; /* uniform_spacing may round otherwise elsewhere */
}

bool wr_same_grid(wr_grid a, wr_grid b)
{
    return a.nx == b.nx && a.ny == b.ny && a.nz == b.nz && same_length(a.lx, b.lx) &&
           same_length(a.ly, b.ly) && same_length(a.lz, b.lz);
}

size_t wr_level_points(wr_grid grid)
{
    return (size_t)grid.nx * grid.ny;
}

size_t wr_level_coefficients(wr_grid grid)
{
    return (grid.nx + (size_t)2) * grid.ny;
}

double wr_within_period(double position, double length)
{
    const double rest = fmod(position, length);
    return fmod(rest < 0 ? rest + length : rest, length) + 0.0; /* never -0, nor `length` */
}
