#include "models/turbines/rotor_layer.h"

#include "spectral/balance.h"
#include "spectral/scratch.h"

#include <assert.h>
#include <stdlib.h>

wr_rotor_box wr_rotor_box_around(const wr_spectral *spectral, const double centre[3],
                                 const double reach[3])
{
    const wr_grid *grid = &spectral->grid;
    const double spacing[2] = {grid->dx, grid->dy};
    const int points[2] = {grid->nx, grid->ny};
    wr_rotor_box box;
    for (int axis = 0; axis < 2; axis++) {
        const double first = floor((centre[axis] - reach[axis]) / spacing[axis]);
        const double count = ceil((centre[axis] + reach[axis]) / spacing[axis]) - first + 1;
        const bool fits = count <= points[axis];
        box.first[axis] =
            (int)(fits ? first : ceil(centre[axis] / spacing[axis] - 0.5 * points[axis]));
        box.count[axis] = fits ? (int)count : points[axis];
    }
    box.first[2] = wr_cell_at(*grid, centre[2] - reach[2]);
    box.count[2] = wr_cell_at(*grid, centre[2] + reach[2]) - box.first[2] + 1;
    return box;
}

static bool share_a_node(const wr_grid *grid, const wr_rotor_box *a, const wr_rotor_box *b)
{
    const int period[2] = {grid->nx, grid->ny};
    for (int axis = 0; axis < 2; axis++) {
        const int ahead = wr_wrap(b->first[axis] - a->first[axis], period[axis]);
        if (ahead >= a->count[axis] && ahead + b->count[axis] <= period[axis])
            return false;
    }
    return a->first[2] < b->first[2] + b->count[2] && b->first[2] < a->first[2] + a->count[2];
}

/* Moves to the front of `rotors`, greedily, boxes that share no node. Returns how many. */
static int gather_colour(const wr_grid *grid, const wr_rotor_box *boxes, int *rotors, int count)
{
    int gathered = 0;
    for (int n = 0; n < count; n++) {
        const int rotor = rotors[n];
        bool apart = true;
        for (int other = gathered - 1; other >= 0 && apart; other--)
            apart = !share_a_node(grid, &boxes[rotor], &boxes[rotors[other]]);
        if (apart) {
            rotors[n] = rotors[gathered];
            rotors[gathered++] = rotor;
        }
    }
    return gathered;
}

wr_rotor_launch wr_rotor_launch_on(wr_rotor_launch launch, wr_levels levels)
{
    launch.batch.first_level = levels.first;
    launch.batch.end_level = wr_levels_end(levels);
    launch.items.nj = launch.batch.rows * wr_min_int(launch.height, levels.count);
    return launch;
}

/* Sized for the largest of the boxes rotors[first .. first + count - 1]. */
static wr_rotor_launch launch_over(wr_rotor_batch batch, const wr_rotor_box *boxes,
                                   const int *rotors, int first, int count)
{
    int largest[3] = {0, 0, 0};
    for (int n = first; n < first + count; n++)
        for (int axis = 0; axis < 3; axis++)
            largest[axis] = wr_max_int(largest[axis], boxes[rotors[n]].count[axis]);
    const int contiguous = wr_fast_axis(batch.layout);
    batch.rows = largest[1 - contiguous];
    return (wr_rotor_launch){
        batch, {.ni = largest[contiguous], .nk = count, .k_first = first}, largest[2]};
}

/* `rotors` and `offsets` are scratch for `count` entries. */
static wr_status plan_launches(wr_rotor_layer *layer, const wr_rotor_box *boxes, int count,
                               int *rotors, wr_index *offsets)
{
    const wr_spectral *spectral = layer->flow->spectral;
    wr_device *device = spectral->device;
    for (int n = 0; n < count; n++) {
        rotors[n] = n;
        offsets[n] = (wr_index)layer->nodes;
        layer->nodes += (size_t)boxes[n].count[0] * boxes[n].count[1] * boxes[n].count[2];
    }
    wr_rotor_batch batch = {.layout = spectral->layout};
    WR_TRY(wr_alloc_reals(device, 4 * layer->nodes, &batch.wind));
    WR_TRY(wr_alloc(device, layer->nodes * sizeof *batch.force, &batch.force));
    WR_TRY(wr_alloc_table(device, boxes, count * sizeof *boxes, &batch.boxes));
    WR_TRY(wr_alloc_table(device, offsets, count * sizeof *offsets, &batch.offsets));
    layer->all = wr_rotor_launch_on(launch_over(batch, boxes, rotors, 0, count), layer->levels);

    for (int first = 0, size; first < count; first += size) {
        size = gather_colour(&spectral->grid, boxes, rotors + first, count - first);
        layer->colours[layer->colour_count++] = launch_over(batch, boxes, rotors, first, size);
    }
    WR_TRY(wr_alloc_table(device, rotors, count * sizeof *rotors, &batch.rotors));
    for (int colour = 0; colour < layer->colour_count; colour++)
        layer->colours[colour].batch.rotors = batch.rotors;
    return WR_OK;
}

static wr_levels levels_spanned(const wr_grid *grid, const wr_rotor_box *boxes, int count)
{
    int first = grid->nz, end = 0;
    for (const wr_rotor_box *box = boxes; box < boxes + count; box++) {
        assert(box->count[0] <= grid->nx && box->count[1] <= grid->ny && box->count[2] > 0);
        first = wr_min_int(first, box->first[2]);
        end = wr_max_int(end, box->first[2] + box->count[2]);
    }
    assert(first >= 0 && end <= grid->nz);
    return (wr_levels){first, end - first};
}

static wr_stripes stripes_beside(wr_layout layout, const wr_rotor_box *boxes, int count)
{
    const int axis = 1 - wr_fast_axis(layout);
    wr_stripes beside = ~0ULL;
    for (const wr_rotor_box *box = boxes; box < boxes + count; box++)
        beside &= wr_stripes_beside(layout, axis, box->first[axis], box->count[axis]);
    return beside;
}

wr_status wr_rotor_layer_create(wr_flow *flow, const wr_rotor_box *boxes, int count,
                                wr_rotor_layer *layer)
{
    wr_spectral *spectral = flow->spectral;
    layer->flow = flow;
    const wr_levels spanned = levels_spanned(&spectral->grid, boxes, count);
    wr_note_extra_work(spectral, spanned, WR_WORK_OF_A_FORCE);
    layer->levels = wr_common_levels(spanned, wr_centres(spectral));
    layer->depth = wr_min_int(layer->levels.count, spectral->slab_depth);
    layer->idle = stripes_beside(spectral->layout, boxes, count);
    WR_TRY(
        wr_transforms_reserve(spectral, wr_borrowed_planes_bytes(spectral, 3 * layer->depth + 1)));
    layer->colours = calloc(count, sizeof *layer->colours);
    int *rotors = calloc(count, sizeof *rotors);
    wr_index *offsets = calloc(count, sizeof *offsets);
    const wr_status status = layer->colours && rotors && offsets
                                 ? plan_launches(layer, boxes, count, rotors, offsets)
                                 : wr_out_of_memory(spectral->device->log);
    free(rotors);
    free(offsets);
    return status;
}

void wr_rotor_layer_destroy(wr_rotor_layer *layer)
{
    free(layer->colours);
}

/* Work on the layer, with room for three fields on a slab and one more level of the last. */
typedef struct slab_work {
    const wr_rotor_layer *layer;
    wr_planes room;
    enum { PUSH, SHARE, UNSHARE } purpose; /* of force_slab */
    int axes;
    wr_force_way way;
} slab_work;

static wr_status in_slabs(slab_work work, wr_status (*task)(void *work, wr_levels slab))
{
    const wr_rotor_layer *layer = work.layer;
    wr_spectral *spectral = layer->flow->spectral;
    const size_t left = wr_scratch_left(spectral);
    work.room = wr_borrow_planes(spectral, (wr_levels){0, 3 * layer->depth + 1});
    const wr_status status = wr_for_each_slab(spectral, layer->levels, layer->depth, task, &work);
    wr_scratch_restore(spectral, left);
    return status;
}

static wr_planes room_for(const slab_work *work, int axis, wr_levels slab)
{
    return wr_plane_view(work->layer->flow->spectral, work->room, axis * work->layer->depth,
                         slab.first);
}

static wr_status gather_slab(void *context, wr_levels slab)
{
    const wr_rotor_layer *layer = ((const slab_work *)context)->layer;
    wr_spectral *spectral = layer->flow->spectral;
    const wr_levels with_level_below = {slab.first - 1, slab.count + 1};
    const wr_rotor_launch nodes =
        wr_rotor_launch_on(layer->all, wr_common_levels(with_level_below, layer->levels));
    wr_gather_rotor_wind_args args = {.batch = nodes.batch, .end_face = wr_levels_end(slab)};
    /* w goes first, so that the batch can end with the face above the layer. */
    wr_source sources[3];
    wr_planes planes[3];
    for (int axis = 0; axis < 3; axis++) {
        sources[WR_Z - axis] = wr_source_resolved(layer->flow->velocity[axis]);
        planes[WR_Z - axis] = args.wind[axis] = room_for(context, axis, slab);
    }
    if (!wr_owns(spectral, args.end_face))
        WR_TRY(wr_flow_await_ghosts(layer->flow));
    const bool last = args.end_face == wr_levels_end(layer->levels);
    wr_batch batch = wr_batch_of(3, slab);
    batch.planes += last;
    args.end_face += last;
    WR_TRY(wr_synthesize_part(spectral, sources, planes, batch, layer->idle));
    return wr_launch(spectral->device, WR_KERNEL_gather_rotor_wind, nodes.items, &args);
}

wr_status wr_rotor_layer_request_wind(wr_rotor_layer *layer)
{
    return in_slabs((slab_work){.layer = layer}, gather_slab);
}

/* Colour by colour, so that overlapping rotors add up in a fixed order. */
static wr_status deposit(const wr_rotor_layer *layer, wr_levels levels, const wr_planes force[3],
                         wr_deposit task)
{
    wr_device *device = layer->flow->spectral->device;
    for (int colour = 0; colour < layer->colour_count; colour++) {
        const wr_rotor_launch nodes = wr_rotor_launch_on(layer->colours[colour], levels);
        const wr_deposit_rotor_force_args args = {
            nodes.batch, {force[0], force[1], force[2]}, task};
        WR_TRY(wr_launch(device, WR_KERNEL_deposit_rotor_force, nodes.items, &args));
    }
    return WR_OK;
}

wr_status wr_rotor_layer_add_to(const wr_rotor_layer *layer, int axis, wr_levels levels,
                                wr_planes to)
{
    wr_planes force[3] = {{0}};
    force[axis] = to;
    return deposit(layer, wr_common_levels(levels, layer->levels), force, WR_ADD_TO_PLANE);
}

/* The planes are zeroed once. Each slab then clears its nodes for the next. */
static wr_status force_slab(void *context, wr_levels slab)
{
    const slab_work *work = context;
    const wr_rotor_layer *layer = work->layer;
    wr_spectral *spectral = layer->flow->spectral;
    wr_planes force[3] = {{0}};
    for (int axis = 0; axis < work->axes; axis++)
        force[axis] = room_for(work, axis, slab);
    if (slab.first == layer->levels.first)
        WR_TRY(wr_clear_for_analysis(spectral, work->room,
                                     (wr_levels){0, work->axes * layer->depth}, layer->idle));
    WR_TRY(
        deposit(layer, slab, force, work->purpose == UNSHARE ? WR_CLAIM_POINT : WR_ADD_TO_PLANE));
    if (work->purpose == PUSH)
        WR_TRY(
            wr_flow_push_part(layer->flow, force, WR_X, work->axes, slab, work->way, layer->idle));
    if (work->purpose == SHARE)
        WR_TRY(deposit(layer, slab, force, WR_TAKE_FROM_PLANE));
    const bool last = wr_levels_end(slab) == wr_levels_end(layer->levels);
    return last ? WR_OK : deposit(layer, slab, force, WR_CLEAR_PLANE);
}

wr_status wr_rotor_layer_apply(wr_rotor_layer *layer, int axes, wr_force_way way)
{
    return in_slabs((slab_work){layer, .purpose = PUSH, .axes = axes, .way = way}, force_slab);
}

wr_status wr_rotor_layer_share_force(wr_rotor_layer *layer)
{
    return in_slabs((slab_work){layer, .purpose = SHARE, .axes = 3}, force_slab);
}

wr_status wr_rotor_layer_unshare_force(wr_rotor_layer *layer)
{
    return in_slabs((slab_work){layer, .purpose = UNSHARE, .axes = 3}, force_slab);
}
