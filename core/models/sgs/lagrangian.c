#include "models/sgs/lagrangian.h"

#include "case/window.h"
#include "flow/stress_edits.h"
#include "models/sgs/lagrangian_cpu_kernels.h"
#include "models/sgs/near_solid.h"
#include "spectral/scratch.h"

#include <stdlib.h>

/* Levels below itself that a point reads when it departs by less than a level, as with AB2; and by
 * less than three, as in the frame scheme. */
enum { USUAL_REACH = 2, FRAME_REACH = 4 };

/* Bytes between large slots, whose planes would otherwise share one set of a CPU's cache. */
enum { SLOT_SKEW = 768, LARGE_SLOT = 65536 };

static const double cs2_in_solid = 100 * 0x1p-52; /* LESGO's */

typedef struct update {
    wr_lagrangian *lagrangian;
    wr_lagrangian_relax_args args;
    double elapsed;
    int reach; /* 0 until the first slab has been queued */
} update;

static wr_spectral *spectral_of(const wr_lagrangian *lagrangian)
{
    return lagrangian->dynamic->flow->spectral;
}

static wr_levels held_levels(const wr_lagrangian *lagrangian, int ghosts)
{
    const wr_spectral *spectral = spectral_of(lagrangian);
    return wr_with_ghosts(spectral, wr_faces(spectral), ghosts);
}

static int gap_of(const wr_lagrangian *lagrangian)
{
    return lagrangian->ring.count - held_levels(lagrangian, lagrangian->ghosts).count;
}

static size_t slot_bytes(const wr_lagrangian *lagrangian)
{
    return wr_planes_bytes(spectral_of(lagrangian),
                           lagrangian->dynamic->scales * WR_GERMANO_PLANES);
}

static wr_real *slot_of(const wr_lagrangian *lagrangian, int level)
{
    return lagrangian->slots[wr_ring_slot(lagrangian->ring, level)];
}

/* Widens the gap and the ghost levels to these sizes. No level moves: only the table changes, to
 * start at the lowest level. */
static wr_status grow_ring(wr_lagrangian *lagrangian, int gap, int ghosts)
{
    wr_device *device = spectral_of(lagrangian)->device;
    const wr_average_ring old = lagrangian->ring;
    const wr_levels held = held_levels(lagrangian, ghosts);
    const int count = held.count + gap;
    const size_t skew = slot_bytes(lagrangian) >= LARGE_SLOT ? SLOT_SKEW : 0;
    const size_t reals = (slot_bytes(lagrangian) + skew) / device->real_bytes;
    wr_real *added;
    WR_TRY(wr_alloc_reals(device, (count - old.count) * reals, &added));
    wr_real **slots = malloc(count * sizeof *slots);
    if (!slots)
        return wr_out_of_memory(device->log);
    for (int n = 0, fresh = 0; n < count; n++)
        slots[n] = wr_among((wr_levels){old.first_level, old.count}, held.first + n)
                       ? slot_of(lagrangian, held.first + n)
                       : wr_skip_reals(device, added, fresh++ * reals);
    free(lagrangian->slots);
    lagrangian->slots = slots;
    lagrangian->ghosts = ghosts;
    lagrangian->ring = (wr_average_ring){NULL, count, held.first, 0};
    return wr_alloc_table(device, slots, count * sizeof *slots, (void *)&lagrangian->ring.slots);
}

/* Starts to fetch the level that lies `distance` beyond each end of every slab, from whichever rank
 * owns it. */
static wr_status send_ghosts(wr_lagrangian *lagrangian, int distance)
{
    wr_spectral *spectral = spectral_of(lagrangian);
    for (int rank = 0; rank < spectral->ranks.count; rank++) {
        const wr_levels slab = wr_faces_of_rank(spectral, rank);
        const int wanted[] = {slab.first - distance, wr_levels_end(slab) - 1 + distance};
        for (int side = 0; side < 2; side++)
            if (wr_owns(spectral, wanted[side]))
                wr_links_send(spectral->links, rank, slot_of(lagrangian, wanted[side]),
                              slot_bytes(lagrangian));
            else if (rank == spectral->ranks.rank && wr_among(wr_all_faces(spectral), wanted[side]))
                wr_links_receive(spectral->links, wr_level_owner(spectral, wanted[side]),
                                 slot_of(lagrangian, wanted[side]), slot_bytes(lagrangian));
    }
    return wr_links_start(spectral->links, WR_AT_halo);
}

/* Of send_ghosts: each way, a level for every end of a slab that a rank's own can span. */
static int most_levels_sent(const wr_spectral *spectral)
{
    int thinnest = spectral->grid.nz, thickest = 0;
    for (int rank = 0; rank < spectral->ranks.count; rank++) {
        const int levels = wr_faces_of_rank(spectral, rank).count;
        thinnest = wr_min_int(thinnest, levels);
        thickest = wr_max_int(thickest, levels);
    }
    return 2 * wr_ceil_div(thickest, thinnest);
}

wr_status wr_lagrangian_create(wr_dynamic *dynamic, wr_lagrangian *out)
{
    wr_spectral *spectral = dynamic->flow->spectral;
    *out = (wr_lagrangian){.dynamic = dynamic};
    if (dynamic->flow->slots.solid.smooth_flow)
        WR_TRY(wr_smoothed_terms_create(dynamic));
    WR_TRY(wr_mailbox_create(spectral->device, WR_AT_departure, sizeof(double), &out->peak_w));
    /* A launch over this many levels is long enough; a wider gap would only take memory. */
    const int window =
        wr_min_int(dynamic->depth, wr_ceil_div(1 << 22, wr_point_count(spectral->layout)));
    wr_links_reserve(spectral->links, most_levels_sent(spectral) * slot_bytes(out));
    const int reach = wr_in_frame(dynamic->flow->config) ? FRAME_REACH : USUAL_REACH;
    return grow_ring(out, window + reach, reach);
}

void wr_lagrangian_destroy(wr_lagrangian *lagrangian)
{
    free(lagrangian->slots);
}

wr_planes wr_lagrangian_average(const wr_lagrangian *lagrangian, int average, int level)
{
    const wr_spectral *spectral = spectral_of(lagrangian);
    const wr_planes slot = {slot_of(lagrangian, level), wr_point_count(spectral->layout), 0};
    return wr_plane_view(spectral, slot, average, level);
}

/* How many levels away a point may read, if none departs by more than `departure` times the
 * thickness of its face. An end level may lie half a cell inside, and takes w from the next. */
static int reach_of(wr_grid grid, double departure)
{
    int reach = 1;
    for (int k = 0; k <= grid.nz; k++) {
        const double z = wr_face_z(grid, k);
        const double length =
            departure * wr_face_dz(grid, wr_min_int(wr_max_int(k, 1), grid.nz - 1)) +
            wr_face_dz(grid, k) / 2;
        reach = wr_max_int(reach, wr_max_int(k - wr_cell_at(grid, z - length),
                                             wr_cell_at(grid, z + length) + 1 - k));
    }
    return reach;
}

/* Waits for the largest departure on any rank, widens the ring if it has to, and fills the ghost
 * levels that far. */
static wr_status size_window(update *u)
{
    wr_lagrangian *lagrangian = u->lagrangian;
    wr_spectral *spectral = spectral_of(lagrangian);
    wr_device *device = spectral->device;
    WR_TRY(wr_links_finish(spectral->links));
    WR_TRY(wr_mailbox_wait(device, &lagrangian->peak_w));
    double departure = *(const double *)lagrangian->peak_w.host * u->elapsed;
    WR_TRY(wr_ranks_max(spectral->ranks, &departure, 1));
    if (!isfinite(departure))
        return wr_fail(device->log, WR_BLEW_UP, "the vertical velocity is no longer finite");
    u->reach = reach_of(spectral->grid, departure);
    if (gap_of(lagrangian) <= u->reach) {
        wr_notice(device->log,
                  "fluid moves %.3g levels between updates of the subgrid model, so its window of "
                  "levels grows; a smaller time step or cs_count would be more accurate",
                  departure);
        WR_TRY(grow_ring(lagrangian, 2 * u->reach, lagrangian->ghosts));
    }
    if (spectral->ranks.count > 1 && lagrangian->ghosts < u->reach)
        WR_TRY(grow_ring(lagrangian, gap_of(lagrangian), u->reach));
    for (int distance = 2; distance <= u->reach; distance++) {
        WR_TRY(send_ghosts(lagrangian, distance));
        WR_TRY(wr_links_finish(spectral->links));
    }
    u->args.old_averages = u->args.new_averages = lagrangian->ring;
    u->args.new_averages.origin =
        wr_wrap(lagrangian->ring.origin - gap_of(lagrangian), lagrangian->ring.count);
    return WR_OK;
}

/* See wr_lagrangian_relax_at. */
static wr_box bricks_of(wr_box points)
{
    const int bricks =
        wr_ceil_div(points.ni, WR_BRICK_WIDTH) * wr_ceil_div(points.nj, WR_BRICK_ROWS);
    const int layers = wr_ceil_div(points.nk, WR_BRICK_LEVELS);
    return (wr_box){WR_BRICK_WIDTH, bricks * WR_BRICK_ROWS, layers, 0,
                    .reals_moved = points.reals_moved * points.nk / layers};
}

static wr_status relax_levels(void *context, wr_levels levels)
{
    update *u = context;
    wr_spectral *spectral = spectral_of(u->lagrangian);
    u->args.first_level = levels.first;
    u->args.end_level = wr_levels_end(levels);
    u->args.window_floor = wr_max_int(levels.first - u->reach, 0);
    wr_device *device = spectral->device;
    const wr_box box = wr_point_box(spectral, levels, 4 + 6 * u->args.scales);
    if (!spectral->fused || !device->info.cpu_threads)
        return wr_launch(device, WR_KERNEL_lagrangian_relax, bricks_of(box), &u->args);
    wr_box runs = box;
    runs.ni = wr_ceil_div(box.ni, WR_FETCHED_TOGETHER);
    runs.reals_moved = box.reals_moved * box.ni / runs.ni;
    WR_TRY(wr_launch(device, WR_KERNEL_lagrangian_fetch, runs, &u->args));
    return wr_launch(device, WR_KERNEL_lagrangian_settle, box, &u->args);
}

static wr_status update_slab(void *context, wr_levels levels)
{
    update *u = context;
    wr_dynamic_slab slab;
    wr_dynamic *dynamic = u->lagrangian->dynamic;
    WR_TRY((dynamic->beta.points ? wr_smoothed_terms : wr_dynamic_terms)(dynamic, levels, &slab));
    if (u->reach == 0)
        WR_TRY(size_window(u));
    for (int axis = 0; axis < 3; axis++)
        u->args.wind[axis] = slab.wind[axis];
    u->args.strain_size = slab.strain_size;
    for (int scale = 0; scale < 2; scale++)
        for (int plane = 0; plane < WR_GERMANO_PLANES; plane++)
            u->args.terms[scale][plane] = slab.terms[scale % u->args.scales][plane];
    /* One launch must not overwrite a level that it reads. */
    const int launches = wr_ceil_div(levels.count, gap_of(u->lagrangian) - u->reach);
    return wr_for_each_slab(spectral_of(u->lagrangian), levels, wr_ceil_div(levels.count, launches),
                            relax_levels, u);
}

/* As in LESGO, model 4 also takes the column upstream. LESGO's model 5 takes none if they wrap. */
static wr_columns forgetful_columns(const wr_config *config, bool similar)
{
    if (config->flow_cond.inflow_type == WR_INFLOW_NONE)
        return (wr_columns){0, 0};
    const wr_window window = wr_fringe_window(config);
    const int nx = config->domain.nx, upstream = wr_wrap(window.start - 1, nx);
    if (similar)
        return (wr_columns){upstream, window.end - window.start + 1};
    const bool wraps = wr_wrap(window.end - 1, nx) < upstream;
    return (wr_columns){(upstream + 1) % nx,
                        wraps && config->windrow.lesgo_quirks ? 0 : window.end - window.start};
}

static wr_lagrangian_relax_args settings_for(const wr_dynamic *dynamic, double elapsed, bool seed)
{
    const wr_spectral *spectral = dynamic->flow->spectral;
    const wr_grid grid = spectral->grid;
    const bool similar = dynamic->model == WR_LAGRANGIAN_SIMILAR;
    wr_lagrangian_relax_args args = {
        .layout = spectral->layout,
        .column = spectral->column,
        .stretched = grid.faces,
        .smooths = wr_in_frame(dynamic->flow->config),
        .widths = dynamic->widths,
        .scales = dynamic->scales,
        .travel = {elapsed / grid.dx, elapsed / grid.dy, elapsed / wr_cell_dz(grid, 0)},
        .memory = elapsed / (1.5 * wr_grid_width(grid, 0)),
        .tiny = similar ? 1e-32 : 1e-24,
        .seed_cs2 = !seed     ? 0
                    : similar ? 0.025
                              : 0.03,
        .fringe = forgetful_columns(dynamic->flow->config, similar)};
    for (int side = WR_FLOOR; side <= WR_TOP; side++) {
        args.free_slip[side] = !dynamic->flow->walls.law[side].side.wall;
        args.inset[side] = similar || args.free_slip[side] ? 0 : 0.5;
    }
    return args;
}

static wr_planes find_average(void *lagrangian, int average, int level)
{
    return wr_lagrangian_average(lagrangian, average, level);
}

wr_status wr_lagrangian_update(wr_lagrangian *lagrangian, double elapsed, bool seed, wr_planes cs2)
{
    wr_spectral *spectral = spectral_of(lagrangian);
    wr_flow *flow = lagrangian->dynamic->flow;
    const wr_solid_slot *solid = &flow->slots.solid;
    if (solid->smooth_flow) {
        WR_TRY(solid->continue_averages(solid->self, find_average, lagrangian));
        WR_TRY(solid->smooth_flow(solid->self));
    }
    wr_source w = wr_source_resolved(flow->velocity[WR_Z]);
    w.nyquist = solid->smooth_flow;
    w.per_face_dz = true;
    WR_TRY(wr_find_peak(spectral, &w, 1, wr_centres(spectral), lagrangian->peak_w.device));
    WR_TRY(wr_mailbox_post(spectral->device, &lagrangian->peak_w, WR_TO_HOST));
    WR_TRY(send_ghosts(lagrangian, 1));

    update u = {lagrangian, settings_for(lagrangian->dynamic, elapsed, seed), elapsed, 0};
    u.args.cs2 = cs2;
    WR_TRY(wr_for_each_slab(spectral, wr_faces(spectral), lagrangian->dynamic->depth, update_slab,
                            &u));
    lagrangian->ring = u.args.new_averages;
    return wr_flow_fill_marked(flow, cs2, wr_faces(spectral), WR_NO_EDDIES, cs2_in_solid);
}
