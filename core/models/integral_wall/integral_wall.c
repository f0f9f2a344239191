#include "models/integral_wall/integral_wall.h"

#include "io/text_series.h"

static const wr_levels one_plane = {0, 1};

/* A log law along x, with a friction velocity of 1. */
static wr_status start_cold(const wr_integral_wall *wall)
{
    const wr_integral_wall_args *a = &wall->args;
    const double h = a->height, wind = a->logarithm / a->kappa;
    const double values[WR_IWM_PLANES] = {[WR_IWM_S] = 1,
                                          [WR_IWM_STRESS] = 1,
                                          [WR_IWM_WIND] = wind,
                                          [WR_IWM_M] = wind * h,
                                          [WR_IWM_M + 1] = wind * wind * h,
                                          [WR_IWM_TOP_SHEAR] = 1 / (a->kappa * h),
                                          [WR_IWM_FLOOR_SHEAR] = 1 / (a->kappa * a->zo),
                                          [WR_IWM_FRICTION] = 1,
                                          [WR_IWM_WEIGHT] = wall->flow->config->time.cfl *
                                                            a->spacing[0] * a->kappa / (wind * h),
                                          [WR_IWM_HEIGHT] = h,
                                          [WR_IWM_ROUGHNESS] = a->zo};
    for (int plane = 0; plane < WR_IWM_PLANES; plane++)
        WR_TRY(
            wr_fill_planes(wall->flow->spectral, a->state, (wr_levels){plane, 1}, values[plane]));
    return WR_OK;
}

static bool wanted(const wr_config *config)
{
    return config->flow_cond.lbc_mom == WR_MOM_INTEGRAL;
}

static wr_status create(wr_flow *flow, void *self)
{
    wr_integral_wall *out = self;
    wr_spectral *spectral = flow->spectral;
    const wr_flow_cond_config *conditions = &flow->config->flow_cond;
    *out = (wr_integral_wall){
        .flow = flow,
        .track_bytes = -1,
        .args = {.layout = spectral->layout,
                 .wind = flow->walls.law[WR_FLOOR].wind,
                 .wall = flow->walls.law[WR_FLOOR].side.planes,
                 .height = flow->walls.height,
                 .zo = conditions->zo,
                 .kappa = flow->config->model.vonk,
                 .logarithm = flow->walls.logarithm,
                 .drag = flow->walls.law[WR_FLOOR].drag,
                 .spacing = {spectral->grid.dx, spectral->grid.dy},
                 .force = {conditions->mean_p_force_x, conditions->mean_p_force_y}}};
    WR_TRY(wr_planes_alloc(spectral, (wr_levels){0, WR_IWM_PLANES}, &out->args.state));
    WR_TRY(wr_planes_alloc(spectral, (wr_levels){0, 2}, &out->args.work));
    WR_TRY(wr_spectrum_alloc(spectral, one_plane, &out->args.pressure));
    flow->slots.curved_floor = flow->slots.needs_pressure = true;
    return start_cold(out);
}

static wr_status launch(const wr_integral_wall *wall, wr_kernel_id kernel, wr_levels planes)
{
    wr_spectral *spectral = wall->flow->spectral;
    return wr_launch(spectral->device, kernel, wr_point_box(spectral, planes, 0), &wall->args);
}

/* Leaves the test-filtered static pressure of the lowest centre in the first plane of `work`. */
static wr_status find_pressure(const wr_integral_wall *wall)
{
    const wr_flow *flow = wall->flow;
    wr_spectral *spectral = flow->spectral;
    const wr_planes work[] = {wall->args.work, wr_plane_view(spectral, wall->args.work, 1, 0)};
    wr_source sources[] = {wr_source_resolved(flow->pressure),
                           wr_source_resolved(flow->velocity[WR_Z])};
    sources[1].shift = 1;
    WR_TRY(wr_synthesize(spectral, sources, work, 2, one_plane));
    WR_TRY(launch(wall, WR_KERNEL_integral_wall_pressure, one_plane));
    const wr_sink sink = wr_sink_into(wall->args.pressure);
    WR_TRY(wr_analyze(spectral, work, &sink, 1, one_plane));
    wr_source filtered = wr_source_resolved(wall->args.pressure);
    filtered.gain = flow->walls.filter.gain;
    return wr_synthesize(spectral, &filtered, work, 1, one_plane);
}

/* Replaces the log-law floor that wr_walls_update left. */
static wr_status prepare(void *self, const wr_clock *clock)
{
    wr_integral_wall *wall = self;
    for (int axis = 0; axis < 2; axis++)
        wall->args.frame[axis] = wall->flow->frame.step.wind[axis];
    wall->args.elapsed = (wall->steps % WR_IWM_CYCLE == 0 ? 0 : wall->args.elapsed) + clock->dt;
    wall->steps++;
    if (!wr_wall_is_here(wall->flow, WR_FLOOR))
        return WR_OK;
    if (wall->steps % WR_IWM_CYCLE == 0) {
        WR_TRY(find_pressure(wall));
        WR_TRY(launch(wall, WR_KERNEL_integral_wall_filter, one_plane));
        WR_TRY(launch(wall, WR_KERNEL_integral_wall_budget, one_plane));
        WR_TRY(launch(wall, WR_KERNEL_integral_wall_fit, one_plane));
    }
    return launch(wall, WR_KERNEL_integral_wall_supply, (wr_levels){0, 2});
}

static wr_status pass_track_length(wr_integral_wall *wall, wr_archive_io items)
{
    char path[WR_PATH_SIZE];
    WR_TRY(wr_path_join(path, wall->flow->spectral->device->log, wall->flow->config->folder,
                        WR_IWM_TRACK_FILE));
    long long measured = wr_text_series_length(path);
    return wr_pass_count(items, "integral_wall/track_bytes",
                         items.saving && wall->track_bytes < 0 ? &measured : &wall->track_bytes);
}

static wr_status state(void *self, wr_state_io *io)
{
    wr_integral_wall *wall = self;
    if (!io->exact || !wr_state_has(io, "integral_wall"))
        return WR_OK;
    WR_TRY(wr_pass_count(io->items, "integral_wall/steps", &wall->steps));
    WR_TRY(wr_pass_number(io->items, "integral_wall/elapsed", &wall->args.elapsed));
    if (!io->in_memory)
        WR_TRY(pass_track_length(wall, io->items));
    return wr_pass_floor_planes(io, "integral_wall/planes", wall->args.state, WR_IWM_PLANES);
}

const wr_model_kind wr_integral_wall_model = {.size = sizeof(wr_integral_wall),
                                              .wanted = wanted,
                                              .create = create,
                                              .prepare = prepare,
                                              .needs_no_ghosts = true,
                                              .state = state};
