#include "sim/health.h"

#include "sim/sim.h"
#include "spectral/exchange.h"

#include <stdio.h>

/* The pressure solve and the next step's products carry a NaN into every plane mean, so a look at
 * one of them this often sees it within ten steps. */
enum { WATCH_INTERVAL = 8 };

/* Adams-Bashforth diffusion is stable while this is below 1. */
static double viscous_number(const wr_sim *sim)
{
    const wr_config *config = &sim->config;
    const wr_grid grid = sim->grid;
    if (!config->model.molec)
        return 0;
    const double nu = wr_molecular_viscosity(config);
    const double kx = WR_PI / grid.dx, ky = WR_PI / grid.dy, kz = 2 / grid.dz;
    const double dt = config->time.use_cfl_dt ? sim->clock.dt : config->time.dt;
    return nu * dt * (kx * kx + ky * ky + kz * kz);
}

static wr_status blew_up(wr_sim *sim)
{
    const wr_time_config *time = &sim->config.time;
    char cause[256];
    if (viscous_number(sim) > 1)
        (void)snprintf(cause, sizeof cause,
                       "the time step is %.3g times what the viscosity allows; lower TIME %s",
                       viscous_number(sim), time->use_cfl_dt ? "cfl" : "dt");
    else if (time->use_cfl_dt)
        (void)snprintf(cause, sizeof cause, "TIME cfl = %g is too high; 0.0625 is usual",
                       time->cfl);
    else
        (void)snprintf(cause, sizeof cause,
                       "TIME dt = %g is too long (the CFL number was %.3g at step %lld, and 0.0625 "
                       "is usual); lower it, or set use_cfl_dt",
                       time->dt, sim->clock.cfl, sim->cfl_step);
    return wr_fail(&sim->log, WR_BLEW_UP, "the flow blew up by step %lld. Likely cause: %s",
                   sim->clock.step, cause);
}

wr_status wr_health_require_finite(wr_sim *sim, double value)
{
    return isfinite(value) ? WR_OK : blew_up(sim);
}

static wr_status finite_rate(wr_sim *sim, double *rate)
{
    if (!sim->rate_requested)
        WR_TRY(wr_flow_request_rate(sim->flow));
    sim->rate_requested = true;
    WR_TRY(wr_flow_rate(sim->flow, rate));
    return wr_health_require_finite(sim, *rate);
}

wr_status wr_health_rate_for_step(wr_sim *sim, double *rate)
{
    WR_TRY(finite_rate(sim, rate));
    const double dt = sim->config.time.cfl / *rate;
    if (!isfinite(dt))
        return wr_config_fail(&sim->config, &sim->log, "TIME", "use_cfl_dt",
                              "cannot choose a step for a fluid at rest; turn it off and set dt");
    /* A CFL step can outrun a blow-up by shrinking until the time stands still. */
    return sim->clock.time + dt > sim->clock.time ? WR_OK : blew_up(sim);
}

wr_status wr_health_watch(wr_sim *sim)
{
    if (sim->clock.step % WATCH_INTERVAL != 0)
        return WR_OK;
    const wr_levels lowest = {0, 1};
    double mean;
    WR_TRY(wr_get_plane_means(sim->spectral, sim->flow->velocity[WR_X], lowest, &mean));
    return wr_health_require_finite(sim, mean);
}

wr_status wr_health_cfl(wr_sim *sim, double *cfl)
{
    const wr_time_config *time = &sim->config.time;
    double rate;
    WR_TRY(finite_rate(sim, &rate));
    *cfl = rate * (time->use_cfl_dt ? sim->clock.dt : time->dt);
    if (!time->use_cfl_dt) {
        sim->clock.cfl = *cfl;
        sim->cfl_step = sim->clock.step;
    }
    return WR_OK;
}

wr_status wr_health_energy(wr_sim *sim, double *energy)
{
    WR_TRY(wr_flow_energy(sim->flow, energy));
    return wr_health_require_finite(sim, *energy);
}
