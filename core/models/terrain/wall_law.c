/* The log law over a solid's surface. */
#include "models/terrain/solid.h"

wr_wall_node wr_stressed_node(const wr_solid *solid, const wr_level_set *set, wr_node node,
                              double distance)
{
    const wr_config *config = solid->flow->config;
    const wr_vector n = wr_normal(set, node);
    const double root = config->model.vonk / log(1 + distance / config->level_set.zo_level_set);
    return (wr_wall_node){.level = node.level,
                          .point = wr_node_point(set, node),
                          .on_face = node.on_face,
                          .normal = {n.at[0], n.at[1], n.at[2]},
                          .along = root * root,
                          .place =
                              wr_place_near(set, node, wr_times(distance - wr_phi(set, node), n))};
}

wr_status wr_keep_wall_nodes(wr_solid *solid, wr_node_list *list, wr_wall_nodes *out)
{
    wr_spectral *spectral = solid->flow->spectral;
    const wr_wall_node *nodes = list->items;
    double levels = solid->sampled_levels;
    for (int n = 0; n < list->count; n++)
        levels = fmax(levels, 1 + wr_max_int(nodes[n].place.high[0], nodes[n].place.high[1]));
    out->count = list->count;
    WR_TRY(wr_list_to_device(list, spectral->device, (void *)&out->nodes));
    WR_TRY(wr_ranks_max(spectral->ranks, &levels, 1));
    solid->sampled_levels = (int)levels;
    return WR_OK;
}

wr_status wr_take_wind(wr_solid *solid, wr_levels levels)
{
    wr_spectral *spectral = solid->flow->spectral;
    wr_source sources[3];
    for (int axis = 0; axis < 3; axis++)
        sources[axis] = wr_source_resolved(solid->flow->velocity[axis]);
    return wr_synthesize(spectral, sources, solid->wind, 3,
                         wr_common_levels(levels, wr_centres(spectral)));
}

wr_status wr_share_wind(wr_solid *solid)
{
    return wr_share_low_levels(solid->flow->spectral, solid->wind, 3, solid->sampled_levels,
                               WR_SAMPLE_REACH);
}

wr_status wr_apply_wall_law(wr_solid *solid, wr_kernel_id kernel, wr_wall_nodes nodes,
                            const wr_planes *to, int count)
{
    wr_spectral *spectral = solid->flow->spectral;
    wr_solid_stress_args args = {.nodes = nodes.nodes,
                                 .wind = {solid->wind[0], solid->wind[1], solid->wind[2]}};
    for (int n = 0; n < count; n++)
        args.to[n] = to[n];
    return wr_launch(spectral->device, kernel, (wr_box){nodes.count, 1, 1, 0, .reals_moved = 0},
                     &args);
}
