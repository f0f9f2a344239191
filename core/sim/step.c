/* The time step. On one rank it only queues work, but for the one number that a CFL step waits for.
 */
#include "sim/health.h"
#include "sim/sim.h"

wr_status wr_sim_advance(wr_sim *sim)
{
    wr_flow *flow = sim->flow;
    wr_clock *clock = &sim->clock;
    const bool cfl_step = sim->config.time.use_cfl_dt;

    /* What needs no dt goes first, and keeps the device busy while the host waits for the rate. */
    WR_TRY(wr_walls_update(flow));
    WR_TRY(wr_turbines_request_wind(sim->turbines, clock->step + 1));
    double rate = 0;
    if (cfl_step)
        WR_TRY(wr_health_rate_for_step(sim, &rate));
    const wr_weights weights = wr_clock_tick(clock, &sim->config, rate);

    WR_TRY(wr_turbines_sample(sim->turbines, clock));
    WR_TRY(wr_sgs_update(sim->sgs, clock));
    WR_TRY(wr_flow_advance(flow, wr_sgs_eddies(sim->sgs), weights));
    WR_TRY(wr_turbines_add_force(sim->turbines, clock, weights));
    WR_TRY(wr_flow_project(flow, weights));

    sim->rate_requested = cfl_step;
    if (cfl_step)
        WR_TRY(wr_flow_request_rate(flow));
    WR_TRY(wr_flow_await_ghosts(flow));
    return cfl_step ? WR_OK : wr_health_watch(sim);
}
