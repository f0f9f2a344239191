#include "models/temperature/temperature.h"

#include "case/air_tables.h"
#include "case/units.h"
#include "flow/start_kernels.h"
#include "models/temperature/buoyancy_kernels.h"

#include <stdio.h>

static double gravity_of(const wr_config *config)
{
    return config->scalars.g / wr_unit_size(config, &wr_force_unit);
}

static double theta_of(const wr_config *config, double kelvin)
{
    return (kelvin - config->scalars.t_scale) / config->scalars.t_scale;
}

static bool wanted(const wr_config *config)
{
    return config->windrow.scalars;
}

static wr_status create(wr_flow *flow, void *self)
{
    wr_temperature *out = self;
    wr_spectral *spectral = flow->spectral;
    const wr_config *config = flow->config;
    const wr_scalars_config *scalars = &config->scalars;
    if (scalars->cooling_rate != 0 && (scalars->lbc_scal || scalars->read_lbc_scal))
        return wr_config_fail(config, spectral->device->log, "SCALARS", "cooling_rate",
                              "needs a ground that has a temperature, lbc_scal = 0, and no table");
    *out = (wr_temperature){.flow = flow,
                            .theta = &flow->slots.scalar,
                            .surface_value =
                                scalars->lbc_scal ? scalars->flux_bot : scalars->scal_bot};
    (void)snprintf(
        out->likely_cause, sizeof out->likely_cause,
        "heat diffuses too fast for the time step; raise SCALARS Pr_sgs, which is %g, or lower %s",
        scalars->pr_sgs, wr_step_key(config));
    WR_TRY(wr_planes_alloc(spectral, (wr_levels){0, WR_SURFACE_PLANES}, &out->surface));
    *out->theta = (wr_scalar_slot){
        .on = true,
        .floor_flux = wr_plane_view(spectral, out->surface, WR_SURFACE_FLUX, 0),
        .per_prandtl = 1 / scalars->pr_sgs,
        .top_slope = scalars->lapse_rate * config->domain.z_i / scalars->t_scale,
        .gravity = scalars->passive_scalar
                       ? 0
                       : gravity_of(config) * (scalars->t_scale / scalars->t_reference)};
    flow->slots.curved_floor |= wr_has_surface_layer(config);
    WR_TRY(wr_spectrum_alloc(spectral, wr_with_ghosts(spectral, wr_centres(spectral), WR_GHOSTS),
                             &out->theta->value));
    WR_TRY(wr_spectrum_alloc(spectral, wr_centres(spectral), &out->theta->history));
    return wr_floor_table_read(config, spectral->device->log, &out->table);
}

static void destroy(void *self)
{
    wr_table_free(&((wr_temperature *)self)->table);
}

static wr_model_input input(const void *self)
{
    const wr_table *table = &((const wr_temperature *)self)->table;
    return (wr_model_input){table->rows > 0 ? "lbc_scal.dat" : NULL, wr_table_digest(table)};
}

static wr_status require_profile(const wr_config *config, wr_log *log)
{
    if (config->scalars.ic_z.count > 0)
        return WR_OK;
    return wr_config_fail(config, log, "SCALARS", "ic_z",
                          "is missing, and no restart file holds a temperature; give the heights "
                          "(m) of its profile, and their temperatures (K) in ic_theta");
}

wr_status wr_temperature_from_profile(wr_temperature *temperature)
{
    wr_spectral *spectral = temperature->flow->spectral;
    const wr_config *config = temperature->flow->config;
    const wr_levels centres = wr_centres(spectral);
    WR_TRY(require_profile(config, spectral->device->log));
    for (int k = centres.first; k < wr_levels_end(centres); k++) {
        const double z = wr_centre_z(spectral->grid, k) * config->domain.z_i;
        const wr_shift_mean_args args = {
            temperature->theta->value, theta_of(config, wr_start_temperature(&config->scalars, z))};
        WR_TRY(wr_launch(spectral->device, WR_KERNEL_shift_mean,
                         (wr_box){1, 1, 1, k, .reals_moved = 2}, &args));
    }
    return WR_OK;
}

static double scaled_surface_value(const wr_temperature *temperature)
{
    const wr_config *config = temperature->flow->config;
    return config->scalars.lbc_scal
               ? temperature->surface_value / wr_unit_size(config, &wr_heat_flux_unit)
               : theta_of(config, temperature->surface_value);
}

static void cool_ground(wr_temperature *temperature, double seconds)
{
    const wr_scalars_config *scalars = &temperature->flow->config->scalars;
    if (scalars->cooling_rate != 0)
        temperature->surface_value = scalars->scal_bot - scalars->cooling_rate * seconds / 3600;
}

/* Finds the floor's heat flux. A surface layer also replaces the neutral stress that
 * wr_walls_update left. */
static wr_status prepare(void *self, const wr_clock *clock)
{
    wr_temperature *temperature = self;
    const wr_flow *flow = temperature->flow;
    wr_spectral *spectral = flow->spectral;
    const wr_config *config = flow->config;
    cool_ground(temperature, clock->seconds - wr_seconds(config, clock->dt));
    const double old_value = scaled_surface_value(temperature), height = flow->walls.height;
    cool_ground(temperature, clock->seconds);
    if (temperature->table.rows > 0)
        temperature->surface_value =
            wr_table_lookup(&temperature->table, 1, wr_time_in_tables(config, clock->seconds));
    if (!wr_floor_passes_heat(config) || !wr_owns(spectral, 0))
        return WR_OK;

    const bool stratified = wr_has_surface_layer(config);
    if (stratified || !config->scalars.lbc_scal) {
        wr_source lowest = wr_source_resolved(temperature->theta->value);
        lowest.gain = flow->walls.filter.gain;
        const wr_planes filtered =
            wr_plane_view(spectral, temperature->surface, WR_SURFACE_THETA, 0);
        WR_TRY(wr_synthesize(spectral, &lowest, &filtered, 1, (wr_levels){0, 1}));
    }
    const wr_surface_layer_args args = {.layout = spectral->layout,
                                        .wind = flow->walls.law[WR_FLOOR].wind,
                                        .wall = flow->walls.law[WR_FLOOR].side.planes,
                                        .surface = temperature->surface,
                                        .stratified = stratified,
                                        .fixed_flux = config->scalars.lbc_scal == 1,
                                        .old_value = old_value,
                                        .value = scaled_surface_value(temperature),
                                        .height = height,
                                        .zo = config->flow_cond.zo,
                                        .zo_heat = config->scalars.zo_s,
                                        .log_momentum = flow->walls.logarithm,
                                        .log_heat = log(height / config->scalars.zo_s),
                                        .kappa = config->model.vonk,
                                        .gravity = gravity_of(config)};
    return wr_launch(spectral->device, WR_KERNEL_surface_layer,
                     wr_point_box(spectral, (wr_levels){0, 1}, 14), &args);
}

/* The frame scheme has its buoyancy in the march. */
static wr_status add_force(void *self, const wr_clock *clock)
{
    (void)clock;
    const wr_flow *flow = ((const wr_temperature *)self)->flow;
    wr_spectral *spectral = flow->spectral;
    if (flow->config->scalars.passive_scalar || wr_in_frame(flow->config))
        return WR_OK;
    const wr_buoyancy_args args = {spectral->layout,           flow->slots.scalar.value,
                                   flow->velocity[WR_Z],       flow->tendency[WR_Z],
                                   flow->slots.scalar.gravity, flow->weights.now};
    return wr_launch(spectral->device, WR_KERNEL_buoyancy,
                     wr_mode_box(spectral, wr_inner_faces(spectral), 10), &args);
}

static wr_status pass_scale(const wr_config *config, wr_log *log, wr_archive_io items)
{
    double scale = config->scalars.t_scale;
    WR_TRY(wr_pass_number(items, "temperature/T_scale", &scale));
    if (scale == config->scalars.t_scale)
        return WR_OK;
    return wr_config_fail(config, log, "SCALARS", "T_scale",
                          "is %.10g, but %s holds the temperature in units of %.10g K; set it back",
                          config->scalars.t_scale, wr_archive_path(items.archive), scale);
}

/* Without a table the ground follows its key, which the user may have changed. */
static wr_status pass_surface_layer(wr_temperature *temperature, wr_state_io *io)
{
    const char *item = temperature->flow->config->scalars.lbc_scal
                           ? "temperature/surface_flux"
                           : "temperature/surface_temperature";
    if (wr_state_has(io, item) && (io->items.saving || temperature->table.rows > 0))
        WR_TRY(wr_pass_number(io->items, item, &temperature->surface_value));
    return wr_state_has(io, "temperature/psi")
               ? wr_pass_floor_planes(io, "temperature/psi", temperature->surface, WR_PSI_H + 1)
               : WR_OK;
}

static wr_status state(void *self, wr_state_io *io)
{
    wr_temperature *temperature = self;
    wr_scalar_slot *theta = temperature->theta;
    const wr_config *config = temperature->flow->config;
    wr_log *log = io->spectral->device->log;
    if (!wr_state_has(io, "temperature")) {
        WR_TRY(wr_temperature_from_profile(temperature));
        wr_notice(log, "%s has no temperature, so it starts from SCALARS ic_theta",
                  wr_archive_path(io->items.archive));
        return WR_OK;
    }
    WR_TRY(pass_scale(config, log, io->items));
    WR_TRY(wr_pass_field(io, (wr_state_field){.name = "temperature/theta",
                                              .modes = theta->value,
                                              .carried = true,
                                              .top_slope = theta->top_slope,
                                              .quantity = "temperature",
                                              .likely_cause = temperature->likely_cause}));
    WR_TRY(wr_pass_field(
        io, (wr_state_field){.name = "temperature/tendency", .modes = theta->history}));
    if (!io->exact)
        return WR_OK;
    WR_TRY(wr_pass_flag(io->items, "temperature/has_history", &theta->has_history));
    return wr_has_surface_layer(config) ? pass_surface_layer(temperature, io) : WR_OK;
}

const wr_model_kind wr_temperature_model = {.size = sizeof(wr_temperature),
                                            .wanted = wanted,
                                            .create = create,
                                            .destroy = destroy,
                                            .input = input,
                                            .prepare = prepare,
                                            .needs_no_ghosts = true,
                                            .add_force = add_force,
                                            .state = state};
