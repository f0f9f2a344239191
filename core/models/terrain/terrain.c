#include "models/terrain/terrain.h"

#include "base/digest.h"
#include "io/ground.h"
#include "models/terrain/solid.h"
#include "spectral/balance.h"

#include <stdlib.h>

static bool wanted(const wr_config *config)
{
    return config->windrow.level_set;
}

static wr_status make_shape(wr_solid *solid)
{
    const wr_config *config = solid->flow->config;
    const wr_spectral *spectral = solid->flow->spectral;
    wr_log *log = spectral->device->log;
    if (!*config->level_set.height_map)
        return (config->level_set.use_trees ? wr_shape_of_trees : wr_shape_of_files)(config, log,
                                                                                     &solid->shape);
    WR_TRY(wr_ground_make(config, log, &solid->ground));
    return wr_shape_of_ground(spectral->grid, solid->ground, log, &solid->shape);
}

static wr_status find_distance(void *self, int centre, double *phi)
{
    const wr_solid *solid = self;
    return solid->shape.level(solid->shape.self, centre, phi);
}

static wr_status keep_marks(wr_solid *solid, const wr_level_set *set, const unsigned char *marks)
{
    wr_marks *kept = &solid->flow->slots.solid.marks;
    *kept = (wr_marks){NULL, wr_point_count(set->spectral->layout), set->own.first};
    return set->own.count > 0
               ? wr_alloc_table(set->spectral->device, marks, (size_t)set->own.count * kept->points,
                                (void *)&kept->data)
               : WR_OK;
}

static wr_status find_shares(wr_solid *solid, const wr_level_set *set, const unsigned char *marks)
{
    wr_spectral *spectral = set->spectral;
    const size_t levels = wr_all_faces(spectral).count;
    solid->shares = calloc(2 * levels, sizeof *solid->shares);
    if (!solid->shares)
        return wr_out_of_memory(spectral->device->log);
    for (int on_face = 0; on_face < 2; on_face++) {
        solid->flow->slots.solid.share[on_face] = solid->shares + on_face * levels;
        WR_EACH_NODE (node, set, on_face)
            solid->shares[on_face * levels + node.level] +=
                (marks[wr_node_number(set, node)] & wr_solid_mark(on_face)) != 0;
    }
    for (size_t n = 0; n < 2 * levels; n++)
        solid->shares[n] /= wr_point_count(spectral->layout);
    return wr_ranks_sum(spectral->ranks, solid->shares, 2 * levels);
}

/* Of a map's heights in mm, which round-off leaves alone, or else of the nodes in the solid, as a
 * sum that is the same on any number of ranks. */
static wr_status digest_shape(wr_solid *solid, const wr_level_set *set, const unsigned char *marks)
{
    const wr_grid grid = set->spectral->grid;
    if (solid->ground) {
        for (size_t n = 0; n < wr_level_points(grid); n++) {
            const double mm = round(1000 * solid->flow->config->domain.z_i * solid->ground[n]);
            solid->digest = wr_digest_bytes(solid->digest, &mm, sizeof mm);
        }
        return WR_OK;
    }
    double sum = 0;
    WR_EACH_NODE (node, set, false) {
        const size_t place =
            node.level * wr_level_points(grid) + wr_column_at(&grid, node.i, node.j);
        if (marks[wr_node_number(set, node)] & wr_solid_mark(false))
            sum += (uint16_t)wr_digest_bytes(0, &place, sizeof place);
    }
    WR_TRY(wr_ranks_sum(set->spectral->ranks, &sum, 1));
    solid->digest = (uint64_t)sum;
    return WR_OK;
}

static wr_status list_nodes(wr_solid *solid, const wr_level_set *set)
{
    wr_spectral *spectral = set->spectral;
    solid->levels = solid->flow->slots.solid.levels = set->levels;
    unsigned char *marks = calloc(set->own.count + 1, wr_level_points(spectral->grid));
    if (!marks)
        return wr_out_of_memory(spectral->device->log);
    wr_status status =
        (solid->ground ? wr_list_ground_nodes : wr_list_lesgo_nodes)(solid, set, marks);
    if (status == WR_OK)
        status = keep_marks(solid, set, marks);
    if (status == WR_OK)
        status = find_shares(solid, set, marks);
    if (status == WR_OK)
        status = digest_shape(solid, set, marks);
    free(marks);
    return status;
}

static wr_status create(wr_flow *flow, void *self)
{
    const double lesgo_start_share = 0.357;
    /* A fifth of the levels adds a quarter to a step of model 1, whose levels are the cheapest. */
    const double extra_work = wr_subgrid_model(flow->config) > 1 ? 0.8 : 1.1;
    wr_solid *solid = self;
    wr_spectral *spectral = flow->spectral;
    solid->flow = flow;
    WR_TRY(make_shape(solid));
    flow->slots.needs_pressure = true;
    flow->slots.constrained |= !solid->ground;
    flow->slots.solid = (wr_solid_slot){
        .self = solid,
        .distance = find_distance,
        .ground = solid->ground,
        .start_share = solid->ground || flow->config->windrow.disks ? 1 : lesgo_start_share};

    const double cut_cell =
        wr_thickest_cell(spectral->grid, 0, fmin(solid->shape.top, spectral->grid.lz));
    wr_level_set set;
    wr_status status = wr_level_set_make(spectral, &solid->shape,
                                         solid->ground ? (solid->shape.top > 0) * cut_cell / 2
                                                       : wr_band_width(spectral->grid),
                                         &set);
    if (status == WR_OK)
        status = list_nodes(solid, &set);
    free(set.phi);
    WR_TRY(status);
    wr_note_extra_work(spectral, (wr_levels){0, solid->levels}, extra_work);

    const wr_levels held =
        wr_low_levels_held(spectral, solid->levels + WR_SAMPLE_REACH, WR_SAMPLE_REACH);
    for (int axis = 0; axis < 3; axis++)
        WR_TRY(wr_planes_alloc(spectral, held, &solid->wind[axis]));
    return wr_forcing_create(solid);
}

static void destroy(void *self)
{
    wr_solid *solid = self;
    if (solid->shape.destroy)
        solid->shape.destroy(solid->shape.self);
    free(solid->ground);
    free(solid->shares);
}

static wr_model_input input(const void *self)
{
    const wr_solid *solid = self;
    return (wr_model_input){solid->ground ? "the terrain" : "the solid", solid->digest};
}

static wr_passed_fields stress_fields(const wr_planes *stress)
{
    wr_passed_fields fields = {0};
    for (int c = 0; c < 6; c++)
        fields.field[wr_stress_on_faces(c)][fields.count[wr_stress_on_faces(c)]++] = stress[c];
    return fields;
}

static wr_status impose_wall_stress(wr_solid *solid)
{
    const int first = solid->smoothing.acted ? solid->levels : 0; /* those below are smoothed */
    WR_TRY(
        WR_BESIDE_EXCHANGE(solid->flow->spectral->device,
                           wr_take_wind(solid, (wr_levels){first, solid->sampled_levels - first})));
    WR_TRY(wr_share_wind(solid));
    return wr_apply_wall_law(solid, WR_KERNEL_solid_stress, solid->stressed,
                             solid->flow->slots.edits.planes, 6);
}

static wr_status edit_as_lesgo(wr_solid *solid)
{
    wr_flow *flow = solid->flow;
    const wr_stress_edits *edits = &flow->slots.edits;
    const wr_passed_fields fields = stress_fields(edits->planes);
    if (!solid->smoothing.acted)
        WR_TRY(wr_flow_store_strain(flow));
    WR_TRY(wr_flow_strain_to_stress(flow));
    if (!flow->config->level_set.use_log_profile) {
        WR_TRY(impose_wall_stress(solid));
        WR_TRY(
            wr_share_low_levels(flow->spectral, edits->planes, 6, edits->levels, WR_SAMPLE_REACH));
        WR_TRY(wr_carry_run(flow->spectral, &solid->carry, &fields));
    }
    return wr_smooth(flow->spectral, solid->smoother, &fields);
}

static wr_status prepare(void *self, const wr_clock *clock)
{
    (void)clock;
    wr_solid *solid = self;
    if (!solid->ground)
        return WR_OK;
    WR_TRY(impose_wall_stress(solid));
    return wr_continue_wind(solid);
}

static wr_status edit_stress(void *self, const wr_clock *clock)
{
    (void)clock;
    wr_solid *solid = self;
    if (!solid->ground)
        WR_TRY(edit_as_lesgo(solid));
    return wr_flow_accept_edits(solid->flow);
}

static wr_status add_force(void *self, const wr_clock *clock)
{
    wr_solid *solid = self;
    return solid->ground ? wr_force_ahead(solid, clock->dt) : wr_smoothing_finish_step(solid);
}

static wr_status constrain(void *self, const wr_clock *clock)
{
    (void)clock;
    wr_solid *solid = self;
    return solid->ground ? WR_OK : wr_force_after(solid);
}

static wr_status record(void *self, const wr_clock *clock)
{
    return wr_log_force(self, clock);
}

const wr_model_kind wr_terrain_model = {.size = sizeof(wr_solid),
                                        .wanted = wanted,
                                        .create = create,
                                        .destroy = destroy,
                                        .input = input,
                                        .prepare = prepare,
                                        .edit_stress = edit_stress,
                                        .add_force = add_force,
                                        .constrain = constrain,
                                        .record = record};
