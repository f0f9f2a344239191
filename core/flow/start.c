/* LESGO's start recipes. All three components take their level's numbers from its centre. */
#include "flow/start.h"

#include "case/air_tables.h"
#include "flow/flow.h"
#include "flow/start_kernels.h"
#include "flow/start_modes.h"
#include "spectral/exchange.h"
#include "spectral/scratch.h"

#include <stdlib.h>

static void laminar_level(const wr_config *config, double z, wr_start_recipe_args *level)
{
    const double ubot = config->flow_cond.ubot, utop = config->flow_cond.utop;
    level->noise = 0.2 / config->model.u_star;
    if (ubot != 0 || utop != 0)
        level->mean[0] =
            (utop - ubot) / 2 * pow(2 * z / config->domain.lz - 1, 5) + (utop + ubot) / 2;
    else
        level->mean[0] = z * (1 - z / 2) / wr_molecular_viscosity(config);
}

static void log_law_level(const wr_flow *flow, double z, wr_start_recipe_args *level)
{
    const wr_config *config = flow->config;
    const wr_flow_cond_config *conditions = &config->flow_cond;
    double distance = z;
    if (conditions->ubc_mom != WR_MOM_FREE_SLIP)
        distance = conditions->lbc_mom != WR_MOM_FREE_SLIP ? fmin(z, config->domain.lz - z)
                                                           : config->domain.lz - z;
    const double share = flow->slots.solid.self ? flow->slots.solid.start_share : 1;
    const double speed = share * log(distance / flow->start_roughness) / config->model.vonk;
    const double force = hypot(conditions->mean_p_force_x, conditions->mean_p_force_y);
    level->mean[0] = force > 0 ? speed * conditions->mean_p_force_x / force : speed;
    level->mean[1] = force > 0 ? speed * conditions->mean_p_force_y / force : 0;
    wr_cap_at_geostrophic_wind(config, speed, level->mean);
    /* Under a domain of many z_i, that length is only a unit, and no boundary layer's depth. */
    const double depth = config->domain.lz > 10 ? config->domain.lz : 1;
    level->noise = 3 * (distance <= depth ? 1 - distance / depth : 0.01);
}

/* Makes a log law one in the height above the ground, and leaves the solid at rest. */
static wr_status follow_ground(wr_flow *flow, wr_planes field, int level, double *plane)
{
    const double z = wr_centre_z(flow->spectral->grid, level), z0 = flow->start_roughness;
    const bool uniform = flow->config->flow_cond.inflow_type == WR_INFLOW_UNIFORM;
    WR_TRY(wr_get_plane(flow->spectral, WR_AT_state, field, level, plane));
    for (size_t n = 0; n < wr_level_points(flow->spectral->grid); n++) {
        const double height = fmax(z - flow->slots.solid.ground[n], 0);
        plane[n] *= uniform ? height > 0 : log1p(height / z0) / log1p(z / z0);
    }
    return wr_put_plane(flow->spectral, WR_AT_state, field, level, plane);
}

static wr_status stand_on_ground(wr_flow *flow, const wr_planes velocity[3], int level)
{
    if (!flow->slots.solid.ground)
        return WR_OK;
    double *plane = malloc(wr_level_points(flow->spectral->grid) * sizeof *plane);
    wr_status status = plane ? WR_OK : wr_out_of_memory(flow->spectral->device->log);
    for (int axis = 0; axis < 3 && status == WR_OK; axis++)
        status = follow_ground(flow, velocity[axis], level, plane);
    free(plane);
    return status;
}

static wr_status start_level(void *context, wr_levels level)
{
    wr_flow *flow = context;
    wr_spectral *spectral = flow->spectral;
    const wr_config *config = flow->config;
    wr_start_recipe_args args = {.layout = spectral->layout,
                                 .seed = (unsigned long long)config->windrow.seed};
    const double z = wr_centre_z(spectral->grid, level.first);
    if (config->flow_cond.inflow_type == WR_INFLOW_UNIFORM)
        args.mean[0] = config->flow_cond.inflow_velocity;
    else if (config->flow_cond.lbc_mom == WR_MOM_NO_SLIP)
        laminar_level(config, z, &args);
    else
        log_law_level(flow, z, &args);
    if (config->windrow.scalars && wr_config_is_set(config, "SCALARS", "ic_no_vel_noise_z") &&
        z * config->domain.z_i > config->scalars.ic_no_vel_noise_z)
        args.noise = 0;

    wr_sink sinks[3];
    for (int axis = 0; axis < 3; axis++) {
        args.velocity[axis] = wr_borrow_planes(spectral, level);
        sinks[axis] = wr_sink_into(flow->velocity[axis]);
    }
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_start_recipe, wr_point_box(spectral, level, 3),
                     &args));
    WR_TRY(stand_on_ground(flow, args.velocity, level.first));
    return wr_analyze(spectral, args.velocity, sinks, 3, level);
}

static wr_status remove_mean_w(wr_flow *flow)
{
    const wr_levels inner = {1, flow->spectral->grid.nz - 1};
    WR_TRY(wr_get_plane_means(flow->spectral, flow->velocity[WR_Z], inner, flow->host_sums));
    wr_shift_mean_args args = {flow->velocity[WR_Z], 0};
    for (int k = 0; k < inner.count; k++)
        args.shift -= flow->host_sums[k] / inner.count;
    const wr_levels own = wr_inner_faces(flow->spectral);
    return wr_launch(flow->spectral->device, WR_KERNEL_shift_mean,
                     (wr_box){1, 1, own.count, own.first, .reals_moved = 2}, &args);
}

wr_status wr_flow_start(wr_flow *flow)
{
    if (flow->config->windrow.new_field != WR_STANDARD_FIELD)
        return wr_start_from_modes(flow);
    WR_TRY(wr_for_each_slab(flow->spectral, wr_centres(flow->spectral), 1, start_level, flow));
    if (flow->config->flow_cond.lbc_mom == WR_MOM_NO_SLIP)
        WR_TRY(remove_mean_w(flow));
    return wr_flow_accept_import(flow);
}

/* The eddies grow or shrink with the longest wave of each axis that is tiled. Unlike noise, which
 * the subgrid model would soon remove, that reaches the large ones, and leaves calm air calm. */
void wr_vary_tiles(wr_grid old, wr_grid grid, double *plane)
{
    const double depth = 0.2;
    const double along_x = grid.lx > old.lx + grid.dx / 2 ? depth : 0;
    const double along_y = grid.ly > old.ly + grid.dy / 2 ? depth : 0;
    if (along_x == 0 && along_y == 0)
        return;
    const size_t points = wr_level_points(grid);
    double mean = 0;
    for (size_t n = 0; n < points; n++)
        mean += plane[n] / (double)points;
    enum { RUN = 256 }; /* columns whose sines are kept */
    for (int first = 0; first < grid.nx; first += RUN) {
        const int count = wr_min_int(RUN, grid.nx - first);
        double by_x[RUN];
        for (int i = 0; i < count; i++)
            by_x[i] = along_x * sin(2 * WR_PI * (first + i) / grid.nx);
        for (int j = 0; j < grid.ny; j++) {
            const double by_y = along_y * sin(2 * WR_PI * j / grid.ny);
            double *row = plane + (size_t)j * grid.nx + first;
            for (int i = 0; i < count; i++)
                row[i] += (row[i] - mean) * (by_x[i] + by_y);
        }
    }
}
