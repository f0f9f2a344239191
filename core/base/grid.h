/* The size of the domain and of its cells. */
#pragma once

#include "base/real.h"

#include <stddef.h>

/* Centres k = 0 .. nz - 1 carry u, v and p; faces k = 0 .. nz carry w. Lengths are in z_i. */
typedef struct wr_grid {
    int nx, ny, nz;
    double lx, ly, lz;
    double dx, dy, dz;
} wr_grid;

wr_grid wr_grid_make(int nx, int ny, int nz, double lx, double ly, double lz);

/* Above the floor, in the units of `dz`. */
WR_INLINE double wr_level_height(bool on_faces, int level, double dz)
{
    return (level + (on_faces ? 0 : 0.5)) * dz;
}

WR_INLINE double wr_centre_height(int level, double dz)
{
    return wr_level_height(false, level, dz);
}

/* A position along x or y, brought into the domain. */
double wr_within_period(double position, double length);

/* Whether a field of one grid is, as it stands, a field of the other. */
bool wr_same_grid(wr_grid a, wr_grid b);

/* The doubles in one level on the host: of values at the points, and of Fourier coefficients. */
size_t wr_level_points(wr_grid grid);
size_t wr_level_coefficients(wr_grid grid);
