#include "spectral/spectral.h"

#include "spectral/balance.h"
#include "spectral/route.h"
#include "spectral/slab.h"
#include "spectral/transform.h"

#include <stdlib.h>
#include <string.h>

/* The cells in a slab of the fused route. The least fills a large GPU between two launches. A grid
 * that needs several slabs has this many if it can, so that scratch is a small part of its memory.
 */
enum { LEAST_SLAB_CELLS = 7 << 21, MOST_SLAB_CELLS = 1 << 25, SLABS_WANTED = 18 };
enum { SHORTEST_ROW = 64 }; /* that keeps threads and vectors busy */

/* With rows along y, a fringe takes only a few of them. That outweighs somewhat longer rows. */
static bool prefers_y(wr_grid grid, wr_spectral_options options)
{
    return options.fused_axis == WR_FUSE_AUTO && options.has_fringe && grid.ny >= SHORTEST_ROW &&
           2 * grid.ny <= 3 * grid.nx;
}

static wr_status create_fused(wr_spectral *spectral, wr_fused_axis axis)
{
    const wr_device *device = spectral->device;
    return device->ops->fused->create(device->backend, spectral->grid, axis,
                                      &spectral->route->fused, &spectral->layout);
}

static wr_status try_fused_route(wr_spectral *spectral, wr_spectral_options options)
{
    wr_device *device = spectral->device;
    if (!device->ops->fused)
        return options.transforms == WR_TRANSFORMS_AUTO
                   ? WR_OK
                   : wr_fail(device->log, WR_BAD_INPUT,
                             "the %s backend has no fused transforms; use --transforms library",
                             device->backend_name);
    wr_status status =
        prefers_y(spectral->grid, options) ? create_fused(spectral, WR_FUSE_Y) : WR_BAD_INPUT;
    if (status == WR_BAD_INPUT)
        status = create_fused(spectral, options.fused_axis);
    spectral->fused = status == WR_OK;
    spectral->route->whole = spectral->fused ? device->ops->fused->whole : NULL;
    if (status != WR_BAD_INPUT || options.transforms == WR_TRANSFORMS_FUSED)
        return status;
    wr_notice(device->log, "taking the slower library transforms: %s", device->log->error);
    return WR_OK;
}

static int best_slab_depth(const wr_spectral *spectral)
{
    const wr_route *route = spectral->route;
    if (route->whole)
        return route->whole->slab_depth(route->fused, wr_centres(spectral).count);
    const int points = wr_point_count(spectral->layout), levels = wr_centres(spectral).count;
    if (!spectral->fused)
        return (int)(spectral->device->info.cache_cells / points);
    const int most = MOST_SLAB_CELLS / points;
    return levels <= most
               ? most
               : wr_min_int(wr_max_int(levels / SLABS_WANTED, LEAST_SLAB_CELLS / points), most);
}

static wr_status choose_route(wr_spectral *spectral, wr_spectral_options options)
{
    const wr_grid grid = spectral->grid;
    wr_layout *layout = &spectral->layout;
    layout->swapped = options.fused_axis == WR_FUSE_Y;
    layout->block_shift = WR_UNBLOCKED;
    if (options.transforms != WR_TRANSFORMS_LIBRARY)
        WR_TRY(try_fused_route(spectral, options));
    layout->na = layout->swapped ? grid.ny : grid.nx;
    layout->nb = layout->swapped ? grid.nx : grid.ny;
    layout->dka = 2 * WR_PI / (layout->swapped ? grid.ly : grid.lx);
    layout->dkb = 2 * WR_PI / (layout->swapped ? grid.lx : grid.ly);

    const int levels = wr_with_ghosts(spectral, wr_faces(spectral), 1).count;
    const int depth = options.slab_depth ? options.slab_depth
                                         : best_slab_depth(spectral) >> options.slab_halvings;
    spectral->slab_depth = wr_min_int(wr_max_int(depth, 1), levels);
    return WR_OK;
}

static wr_spacing spacing_at(wr_grid grid, int k)
{
    const double cell = wr_cell_dz(grid, k), face = wr_face_dz(grid, k);
    return (wr_spacing){.cell_rdz = 1 / cell,
                        .face_rdz = k == 0 || k == grid.nz ? 0 : 1 / face,
                        .to_cell_below = face / (2 * wr_cell_dz(grid, k - 1)),
                        .to_cell_above = face / (2 * cell),
                        .cell_dz = cell,
                        .face_dz = face,
                        .centre_z = wr_centre_z(grid, k),
                        .face_z = wr_face_z(grid, k),
                        .highest_kz2 = 4 / (face * face)};
}

static wr_status make_column(wr_spectral *spectral)
{
    const int cells = spectral->grid.nz;
    wr_spacing *spacing = calloc((size_t)cells + 1, sizeof *spacing);
    if (!spacing)
        return wr_out_of_memory(spectral->device->log);
    for (int k = 0; k <= cells; k++)
        spacing[k] = spacing_at(spectral->grid, k);
    spectral->column.cells = cells;
    const wr_status status = wr_alloc_table(
        spectral->device, spacing, (cells + 1) * sizeof *spacing, &spectral->column.spacing);
    free(spacing);
    return status;
}

/* Levels travel as they lie in memory. */
static wr_status require_one_layout(const wr_spectral *spectral)
{
    const wr_layout layout = spectral->layout;
    const int own[] = {layout.swapped, layout.block_shift, (int)spectral->device->real_bytes,
                       (int)wr_links_way(spectral->links)};
    int roots[sizeof own / sizeof *own];
    memcpy(roots, own, sizeof own);
    WR_TRY(wr_ranks_broadcast(spectral->ranks, roots, sizeof roots));
    if (memcmp(roots, own, sizeof own) == 0)
        return WR_OK;
    return wr_fail(spectral->device->log, WR_NO_RESOURCE,
                   "the %s backend on %s cannot work with that of rank 0; give all ranks the same "
                   "kind of device, and name it with --backend",
                   spectral->device->backend_name, spectral->device->info.device);
}

static wr_status set_up(wr_spectral *spectral, wr_spectral_options options)
{
    WR_TRY(wr_deal_levels(spectral, options.extra_work));
    WR_TRY(wr_links_create(spectral->device, spectral->ranks, options.exchange, &spectral->links));
    WR_TRY(choose_route(spectral, options));
    WR_TRY(require_one_layout(spectral));
    WR_TRY(make_column(spectral));
    WR_TRY(wr_planes_alloc(spectral, (wr_levels){0, 1}, &spectral->route->plane));
    WR_TRY(wr_alloc(spectral->device, wr_level_coefficients(spectral->grid) * sizeof(double),
                    &spectral->route->staging));
    return wr_transforms_reserve(spectral, 0);
}

wr_status wr_spectral_create(wr_device *device, wr_grid grid, wr_spectral_options options,
                             wr_spectral **out)
{
    wr_spectral *spectral = calloc(1, sizeof *spectral);
    wr_route *route = calloc(1, sizeof *route);
    if (!spectral || !route) {
        free(spectral);
        free(route);
        return wr_out_of_memory(device->log);
    }
    *spectral = (wr_spectral){.device = device,
                              .ranks = wr_ranks_of(options.world, device->log),
                              .grid = grid,
                              .route = route};
    const wr_status status = set_up(spectral, options);
    if (status == WR_OK)
        *out = spectral;
    else
        wr_spectral_destroy(spectral);
    return status;
}

wr_status wr_spectral_commit(wr_spectral *spectral)
{
    wr_device *device = spectral->device;
    wr_route *route = spectral->route;
    WR_TRY(wr_alloc_scratch(device, route->scratch_bytes, &route->scratch));
    WR_TRY(wr_alloc(device, route->fft_work_bytes, &route->fft_work));
    if (wr_fused_compiles(spectral) && !device->dry_run)
        WR_TRY(device->ops->fused->compile(route->fused));
    return wr_links_commit(spectral->links);
}

void wr_spectral_destroy(wr_spectral *spectral)
{
    if (!spectral)
        return;
    if (spectral->fused)
        spectral->device->ops->fused->destroy(spectral->route->fused);
    wr_library_destroy(spectral);
    wr_links_destroy(spectral->links);
    free(spectral->slab_starts);
    free(spectral->extra_work);
    free(spectral->route);
    free(spectral);
}

size_t wr_spectrum_bytes(const wr_spectral *spectral, int levels)
{
    return (size_t)levels * wr_mode_count(spectral->layout) * 2 * spectral->device->real_bytes;
}

size_t wr_planes_bytes(const wr_spectral *spectral, int levels)
{
    return (size_t)levels * wr_point_count(spectral->layout) * spectral->device->real_bytes;
}

wr_status wr_spectrum_alloc(wr_spectral *spectral, wr_levels levels, wr_spectrum *out)
{
    *out = (wr_spectrum){NULL, wr_mode_count(spectral->layout), levels.first};
    return wr_alloc(spectral->device, wr_spectrum_bytes(spectral, levels.count), &out->data);
}

wr_status wr_planes_alloc(wr_spectral *spectral, wr_levels levels, wr_planes *out)
{
    *out = (wr_planes){NULL, wr_point_count(spectral->layout), levels.first};
    return wr_alloc(spectral->device, wr_planes_bytes(spectral, levels.count), &out->data);
}

wr_spectrum wr_spectrum_view(const wr_spectral *spectral, wr_spectrum field, int level,
                             int as_level)
{
    const size_t before = (size_t)(level - field.first_level) * field.modes * 2;
    return (wr_spectrum){wr_skip_reals(spectral->device, field.data, before), field.modes,
                         as_level};
}

wr_planes wr_plane_view(const wr_spectral *spectral, wr_planes field, int level, int as_level)
{
    const size_t before = (size_t)(level - field.first_level) * field.points;
    return (wr_planes){wr_skip_reals(spectral->device, field.data, before), field.points, as_level};
}

wr_box wr_mode_box(const wr_spectral *spectral, wr_levels levels, int reals_moved)
{
    return (wr_box){spectral->layout.na / 2 + 1,
                    spectral->layout.nb,
                    levels.count,
                    levels.first,
                    reals_moved,
                    .of_modes = true};
}

wr_box wr_point_box(const wr_spectral *spectral, wr_levels levels, int reals_moved)
{
    return (wr_box){spectral->layout.na, spectral->layout.nb, levels.count, levels.first,
                    .reals_moved = reals_moved};
}
