#include "spectral/bracket.h"

#include "base/bounds.h"
#include "spectral/transform_terms.h"

wr_bracket wr_levels_around(wr_grid grid, int axis, double z)
{
    const bool on_faces = axis == WR_Z;
    return wr_clamped_bracket(z / grid.dz - wr_level_height(on_faces, 0, 1), grid.nz + on_faces);
}
