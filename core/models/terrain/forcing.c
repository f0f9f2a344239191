/* Holds the solid at rest, and logs the force that this takes. */
#include "io/text_series.h"
#include "models/terrain/mode_kernels.h"
#include "models/terrain/solid.h"
#include "spectral/scratch.h"

/* The share of the last pressure gradient that is counted on. With all of it, the pressure inside
 * the solid would have nothing to damp it. */
static const double foreseen = 0.9;

static wr_levels forced_levels(const wr_solid *solid)
{
    return wr_own_below(solid, false, solid->levels);
}

static wr_status make_forcing(const wr_solid *solid, bool moves, wr_solid_forcing_args *args)
{
    const wr_flow *flow = solid->flow;
    wr_spectral *spectral = flow->spectral;
    *args = (wr_solid_forcing_args){
        .velocity = {flow->velocity[0], flow->velocity[1], flow->velocity[2]},
        .pressure = flow->pressure,
        .column = spectral->column,
        .marks = flow->slots.solid.marks};
    for (int axis = 0; axis < 3 && moves; axis++)
        WR_TRY(wr_planes_alloc(spectral, forced_levels(solid), &args->target[axis]));
    return wr_alloc(spectral->device, 3 * sizeof(double) * spectral->grid.nz, &args->gained);
}

wr_status wr_forcing_create(wr_solid *solid)
{
    wr_spectral *spectral = solid->flow->spectral;
    const bool profiled = solid->flow->config->level_set.vel_bc;
    WR_TRY(make_forcing(solid, profiled || solid->ground, &solid->forcing));
    if (solid->ground)
        WR_TRY(make_forcing(solid, true, &solid->continuing));
    if (profiled)
        WR_TRY(wr_transforms_reserve(
            spectral, 3 * wr_borrowed_spectrum_bytes(spectral, spectral->slab_depth)));
    return wr_march_prepare(spectral, WR_JOB(solid_forcing, NULL), spectral->slab_depth, 0);
}

/* The air that rises from a cut cell would bring that cell's slow mean wind with it. So the march
 * and the subgrid model get a wind that goes on into the ground, until the forcing takes it back.
 */
wr_status wr_continue_wind(wr_solid *solid)
{
    WR_TRY(
        wr_apply_wall_law(solid, WR_KERNEL_solid_wind, solid->profiled, solid->forcing.target, 3));
    WR_TRY(wr_apply_wall_law(solid, WR_KERNEL_solid_wind, solid->continued,
                             solid->continuing.target, 3));
    WR_TRY(wr_march(solid->flow->spectral, WR_JOB(solid_forcing, &solid->continuing),
                    forced_levels(solid)));
    return wr_flow_share_low_velocity(solid->flow, solid->levels);
}

/* It adds what the projection will take away, if the pressure stays as it was. */
wr_status wr_force_ahead(wr_solid *solid, double dt)
{
    wr_spectral *spectral = solid->flow->spectral;
    WR_TRY(wr_flow_share_low_pressure(solid->flow, solid->levels));
    solid->forcing.ahead = foreseen * dt;
    return wr_march(spectral, WR_JOB(solid_forcing, &solid->forcing), forced_levels(solid));
}

/* LESGO's velocity before the projection, whose history holds the pressure of the step before. */
static wr_status take_unprojected_wind(void *context, wr_levels slab)
{
    wr_solid *solid = context;
    wr_spectral *spectral = solid->flow->spectral;
    wr_solid_unproject_args args = {.layout = spectral->layout, .forcing = solid->forcing};
    args.forcing.ahead = -solid->flow->weights.pressure;
    wr_source sources[3];
    for (int axis = 0; axis < 3; axis++) {
        args.to[axis] = wr_borrow_spectrum(spectral, slab);
        sources[axis] = wr_source_whole(args.to[axis]);
    }
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_solid_unproject, wr_mode_box(spectral, slab, 14),
                     &args));
    return wr_synthesize(spectral, sources, solid->wind, 3, slab);
}

wr_status wr_force_after(wr_solid *solid)
{
    wr_spectral *spectral = solid->flow->spectral;
    if (solid->flow->config->level_set.vel_bc) {
        WR_TRY(wr_flow_share_pressure(solid->flow));
        WR_TRY(wr_for_each_slab(spectral, wr_own_below(solid, false, solid->sampled_levels),
                                spectral->slab_depth, take_unprojected_wind, solid));
        WR_TRY(wr_share_wind(solid));
        WR_TRY(wr_apply_wall_law(solid, WR_KERNEL_solid_wind, solid->profiled,
                                 solid->forcing.target, 3));
    }
    return wr_march(spectral, WR_JOB(solid_forcing, &solid->forcing), forced_levels(solid));
}

/* Adds this rank's part of the momentum that a forcing has taken, over dt. It leaves out the share
 * `driven` of the mean pressure force on the solid's own volume. */
static wr_status sum_force(const wr_solid *solid, const wr_solid_forcing_args *forcing, double dt,
                           double driven, double force[3])
{
    const wr_flow *flow = solid->flow;
    const wr_grid grid = flow->spectral->grid;
    const wr_levels own = forced_levels(solid);
    const double driving[3] = {flow->config->flow_cond.mean_p_force_x,
                               flow->config->flow_cond.mean_p_force_y, 0};
    WR_TRY(wr_download(flow->spectral->device, WR_AT_diagnostics, flow->host_sums, forcing->gained,
                       3 * sizeof(double) * grid.nz));
    for (int k = own.first; k < wr_levels_end(own); k++)
        for (int axis = 0; axis < 3; axis++)
            force[axis] -=
                (flow->host_sums[3 * k + axis] / dt + driven * solid->shares[k] * driving[axis]) *
                grid.lx * grid.ly * (axis == WR_Z ? wr_face_dz(grid, k) : wr_cell_dz(grid, k));
    return WR_OK;
}

static wr_status sum_inlet_wind(const wr_flow *flow, double *wind)
{
    wr_spectral *spectral = flow->spectral;
    const wr_levels own = wr_centres(spectral);
    const wr_inlet_wind_args args = {spectral->layout, flow->velocity[WR_X]};
    WR_TRY(wr_reduce(spectral->device, WR_REDUCTION_inlet_wind, wr_mode_box(spectral, own, 2),
                     &args, flow->level_sums));
    WR_TRY(wr_download(spectral->device, WR_AT_diagnostics, flow->host_sums, flow->level_sums,
                       own.count * sizeof(double)));
    for (int n = 0; n < own.count; n++)
        *wind +=
            flow->host_sums[n] * wr_cell_weight(spectral->grid, own.first + n) / spectral->grid.nz;
    return WR_OK;
}

wr_status wr_log_force(wr_solid *solid, const wr_clock *clock)
{
    const wr_config *config = solid->flow->config;
    const wr_ranks ranks = solid->flow->spectral->ranks;
    if (!config->level_set.global_ca_calc || !config->windrow.output)
        return WR_OK;
    char folder[WR_PATH_SIZE], path[WR_PATH_SIZE];
    WR_TRY(wr_path_join(folder, ranks.log, config->folder, "output"));
    WR_TRY(wr_path_join(path, ranks.log, folder, "global_CA.dat"));
    const bool goes_on = solid->last_step > 0 && clock->step == solid->last_step + 1;
    solid->last_step = clock->step;
    if (!goes_on && wr_is_root(ranks)) {
        WR_TRY(wr_path_make_folder(folder, ranks.log));
        WR_TRY(wr_text_series_resume(path, clock->step - 1, clock->time - clock->dt / 2,
                                     "is from an earlier run", ranks.log));
    }
    if (clock->step % config->level_set.global_ca_nskip != 0)
        return WR_OK;

    double sums[4] = {0};
    WR_TRY(sum_force(solid, &solid->forcing, clock->dt, 0, sums));
    if (solid->ground)
        WR_TRY(sum_force(solid, &solid->continuing, clock->dt, 1, sums));
    WR_TRY(sum_inlet_wind(solid->flow, &sums[3]));
    WR_TRY(wr_ranks_sum(ranks, sums, 4));
    const double q = sums[3] * sums[3] / 2;
    const double row[] = {clock->time, sums[0] / q, sums[0], sums[1] / q,
                          sums[1],     sums[2] / q, sums[2], sums[3]};
    return wr_is_root(ranks)
               ? wr_text_series_append(
                     path, " \"t\", \"CxA\", \"fx\", \"CyA\", \"fy\", \"CzA\", \"fz\", \"Uinf\"",
                     (wr_rows){row, 1, sizeof row / sizeof *row}, ranks.log)
               : WR_OK;
}
