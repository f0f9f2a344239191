#include "sim/precursor.h"

#include "sim/sim.h"

/* The device reports to the log of the domain that is fed, and all else to the precursor's own. */
wr_status wr_sim_each_domain(wr_sim *sim, wr_status (*work)(wr_sim *domain))
{
    wr_sim *precursor = sim->precursor;
    if (!precursor)
        return work(sim);
    *precursor->log.error = '\0';
    const wr_status status = work(precursor);
    if (status != WR_OK && *precursor->log.error)
        wr_record_error(&sim->log, "in the precursor: %s", precursor->log.error);
    return status == WR_OK ? work(sim) : status;
}

void wr_precursor_share_rate(wr_sim *sim)
{
    wr_sim *precursor = sim->precursor;
    if (!precursor || !sim->config.time.use_cfl_dt)
        return;
    const double ratio = sim->config.time.cfl / precursor->config.time.cfl;
    sim->rate = fmax(sim->rate, ratio * precursor->rate);
    precursor->rate = sim->rate / ratio;
}

void wr_precursor_share_cfl(wr_sim *sim)
{
    if (sim->precursor && !sim->config.time.use_cfl_dt)
        sim->clock.cfl = sim->precursor->clock.cfl =
            fmax(sim->clock.cfl, sim->precursor->clock.cfl);
}

wr_status wr_precursor_hand_over(wr_sim *sim)
{
    const wr_sim *precursor = sim->precursor;
    if (!precursor)
        return WR_OK;
    sim->atmosphere->coriolis.speed = precursor->atmosphere->coriolis.speed;
    sim->atmosphere->coriolis.angle = precursor->atmosphere->coriolis.angle;
    return wr_inflow_hand_over(&precursor->inflow, &sim->inflow);
}
