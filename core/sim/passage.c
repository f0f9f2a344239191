#include "sim/passage.h"

#include "sim/sim.h"
#include "spectral/exchange.h"

wr_status wr_pass_level(wr_sim *sim, wr_passage p, const char *name, wr_field_shape shape,
                        int level)
{
    if (!p.saving)
        return wr_archive_get_level(p.archive, name, shape, level, sim->plane);
    WR_TRY(wr_collect_level(sim->spectral, level, sim->plane, (size_t)shape.rows * shape.columns));
    return wr_archive_put_level(p.archive, name, shape, level, sim->plane);
}

wr_field_shape wr_modes_shape(wr_grid grid, int axis)
{
    return (wr_field_shape){grid.nz + (axis == WR_Z), grid.ny, grid.nx + 2};
}

wr_status wr_pass_modes(wr_sim *sim, wr_passage p, const char *name, wr_coupling point,
                        wr_spectrum field, int axis)
{
    const wr_field_shape shape = wr_modes_shape(sim->grid, axis);
    const wr_levels levels = p.saving ? (wr_levels){0, shape.levels} : wr_sim_levels(sim, axis);
    for (int k = levels.first; k < wr_levels_end(levels); k++) {
        if (p.saving && wr_owns(sim->spectral, k))
            WR_TRY(wr_get_modes(sim->spectral, point, field, k, sim->plane));
        WR_TRY(wr_pass_level(sim, p, name, shape, k));
        if (!p.saving)
            WR_TRY(wr_put_modes(sim->spectral, point, field, k, sim->plane));
    }
    return WR_OK;
}

wr_status wr_pass_floor_planes(wr_sim *sim, wr_passage p, const char *name, wr_planes field,
                               int count)
{
    const wr_field_shape shape = {count, sim->grid.ny, sim->grid.nx};
    for (int n = 0; n < count && wr_is_root(sim->ranks); n++)
        if (p.saving) {
            WR_TRY(wr_get_plane(sim->spectral, WR_AT_state, field, n, sim->plane));
            WR_TRY(wr_archive_put_level(p.archive, name, shape, n, sim->plane));
        } else {
            WR_TRY(wr_archive_get_level(p.archive, name, shape, n, sim->plane));
            WR_TRY(wr_put_plane(sim->spectral, WR_AT_state, field, n, sim->plane));
        }
    return WR_OK;
}
