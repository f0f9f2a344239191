#include "atmosphere/atmosphere.h"

#include "atmosphere/random_force.h"
#include "atmosphere/sponge.h"

#include <stdlib.h>

/* See wr_air_mode. */
static bool is_sheared(const wr_config *config)
{
    return !config->model.sgs &&
           (wr_has_surface_layer(config) || config->flow_cond.lbc_mom == WR_MOM_INTEGRAL);
}

static bool is_plain(const wr_config *config)
{
    return !config->windrow.scalars && config->coriolis.coriolis_forcing == WR_CORIOLIS_OFF &&
           !config->flow_cond.use_sponge && !is_sheared(config);
}

static wr_job air_job(const wr_config *config, const wr_air_args *args)
{
    if (config->windrow.scalars)
        return is_sheared(config) ? WR_JOB(sheared_heated_air, args) : WR_JOB(heated_air, args);
    return is_sheared(config) ? WR_JOB(sheared_neutral_air, args) : WR_JOB(neutral_air, args);
}

/* Without a temperature, only `stress` of the arguments counts. */
static wr_job flux_job(const wr_config *config, bool solenoidal, const wr_heat_args *args)
{
    if (!config->windrow.scalars)
        return wr_stress_job(solenoidal, &args->stress);
    return solenoidal ? WR_JOB(solenoidal_heated_stress, args) : WR_JOB(heated_stress, args);
}

static wr_status prepare_terms(wr_atmosphere *atmosphere)
{
    wr_spectral *spectral = atmosphere->flow->spectral;
    const wr_config *config = atmosphere->flow->config;
    if (is_sheared(config))
        WR_TRY(wr_spectrum_alloc(spectral, (wr_levels){0, 2}, &atmosphere->floor_shear));
    for (int solenoidal = 0; solenoidal < 2; solenoidal++)
        WR_TRY(wr_advance_prepare(spectral, air_job(config, NULL),
                                  flux_job(config, solenoidal, &(wr_heat_args){0})));
    return wr_sponge_create(atmosphere->flow, &atmosphere->sponge);
}

wr_status wr_atmosphere_create(wr_flow *flow, wr_atmosphere **out)
{
    wr_spectral *spectral = flow->spectral;
    const wr_config *config = flow->config;
    wr_atmosphere *atmosphere = *out = calloc(1, sizeof *atmosphere);
    if (!atmosphere)
        return wr_out_of_memory(spectral->device->log);
    atmosphere->flow = flow;
    WR_TRY(wr_coriolis_create(flow, &atmosphere->coriolis));
    if (config->windrow.scalars) {
        atmosphere->temperature = malloc(sizeof *atmosphere->temperature);
        WR_TRY(atmosphere->temperature ? wr_temperature_create(flow, atmosphere->temperature)
                                       : wr_out_of_memory(spectral->device->log));
    }
    if (config->flow_cond.lbc_mom == WR_MOM_INTEGRAL) {
        atmosphere->integral_wall = malloc(sizeof *atmosphere->integral_wall);
        WR_TRY(atmosphere->integral_wall ? wr_integral_wall_create(flow, atmosphere->integral_wall)
                                         : wr_out_of_memory(spectral->device->log));
    }
    WR_TRY(wr_random_force_prepare(flow));
    return is_plain(config) ? WR_OK : prepare_terms(atmosphere);
}

void wr_atmosphere_destroy(wr_atmosphere *atmosphere)
{
    if (!atmosphere)
        return;
    if (atmosphere->temperature)
        wr_temperature_destroy(atmosphere->temperature);
    wr_coriolis_destroy(&atmosphere->coriolis);
    free(atmosphere->temperature);
    free(atmosphere->integral_wall);
    free(atmosphere);
}

wr_status wr_atmosphere_request_wind(wr_atmosphere *atmosphere, long long step)
{
    return wr_coriolis_request_wind(&atmosphere->coriolis, step);
}

static double table_time(const wr_config *config, const wr_clock *clock)
{
    return fmod(clock->seconds, config->coriolis.repeat_interval);
}

wr_status wr_atmosphere_update_floor(wr_atmosphere *atmosphere, const wr_clock *clock)
{
    const wr_flow *flow = atmosphere->flow;
    if (atmosphere->integral_wall)
        WR_TRY(wr_integral_wall_step(atmosphere->integral_wall, clock->dt));
    if (wr_has_surface_layer(flow->config))
        WR_TRY(wr_temperature_update_surface(atmosphere->temperature,
                                             table_time(flow->config, clock)));
    if (!is_sheared(flow->config) || !wr_wall_is_here(flow, WR_FLOOR))
        return WR_OK;
    const wr_planes gradients =
        wr_plane_view(flow->spectral, flow->walls.law[WR_FLOOR].side.planes, WR_WALL_DU_DZ, 0);
    const wr_sink sink = wr_sink_into(atmosphere->floor_shear);
    return wr_analyze(flow->spectral, &gradients, &sink, 1, (wr_levels){0, 2});
}

static wr_status march(wr_atmosphere *atmosphere, wr_eddy_model eddies, wr_weights weights)
{
    wr_flow *flow = atmosphere->flow;
    wr_temperature *temperature = atmosphere->temperature;
    wr_flow_terms terms = wr_flow_terms_for(flow, eddies, weights);
    wr_air_args air = {.convection = terms.convection,
                       .sponge = atmosphere->sponge,
                       .floor_shear = atmosphere->floor_shear};
    air.spin = wr_coriolis_force(&atmosphere->coriolis, air.convection.force);
    if (is_sheared(flow->config))
        air.convection.flow.side[WR_FLOOR].shear = 0;
    wr_heat_args heat = {.stress = terms.stress};
    if (temperature) {
        air.theta = temperature->theta;
        heat = wr_temperature_join(temperature, &terms, weights);
    }
    WR_TRY(wr_flow_march(flow, air_job(flow->config, &air),
                         flux_job(flow->config, flow->solenoidal, &heat), &terms.advance));
    if (!temperature)
        return WR_OK;
    WR_TRY(wr_temperature_settle(temperature));
    return wr_temperature_add_buoyancy(temperature, weights);
}

wr_status wr_atmosphere_advance(wr_atmosphere *atmosphere, wr_eddy_model eddies,
                                const wr_clock *clock, wr_weights weights)
{
    wr_flow *flow = atmosphere->flow;
    const wr_config *config = flow->config;
    WR_TRY(wr_coriolis_update(&atmosphere->coriolis, clock, table_time(config, clock)));
    WR_TRY(is_plain(config) ? wr_flow_advance(flow, eddies, weights)
                            : march(atmosphere, eddies, weights));
    return wr_random_force_add(flow, clock->step, weights);
}
