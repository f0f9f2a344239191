/* series.nc: a few numbers for the whole domain. */
#include "output/recorder.h"
#include "sim/health.h"
#include "sim/sim.h"

static const wr_nc_variable variables[] = {
    {"dt", {"time"}, "s", .long_name = "time step"},
    {"cfl", {"time"}, "1", .long_name = "CFL number of that step with the new velocity"},
    {"kinetic_energy", {"time"}, "m2 s-2", .long_name = "mean resolved kinetic energy per mass"},
    {"divergence", {"time"}, "s-1", .long_name = "mean magnitude of the velocity's divergence"},
    {"wall_stress_bottom", {"time"}, "m2 s-2", .long_name = "mean kinematic stress on the floor"},
    {"wall_stress_top", {"time"}, "m2 s-2", .long_name = "mean kinematic stress on the top"},
};

static wr_status sample(wr_sim *sim, const wr_recorder *self, double *values)
{
    (void)self;
    const double speed = sim->config.model.u_star, length = sim->config.domain.z_i;
    double cfl, energy, divergence, stress[2][2];
    WR_TRY(wr_health_cfl(sim, &cfl));
    WR_TRY(wr_health_energy(sim, &energy));
    WR_TRY(wr_flow_divergence(sim->flow, &divergence));
    WR_TRY(wr_walls_mean_stress(sim->flow, stress));
    *values++ = wr_sim_progress(sim).dt;
    *values++ = cfl;
    *values++ = energy * speed * speed;
    *values++ = divergence * speed / length;
    *values++ = hypot(stress[WR_FLOOR][0], stress[WR_FLOOR][1]) * speed * speed;
    *values = hypot(stress[WR_TOP][0], stress[WR_TOP][1]) * speed * speed;
    return WR_OK;
}

wr_status wr_record_series(wr_sim *sim, wr_recorder *recorder)
{
    recorder->name = "series.nc";
    recorder->title = "Means over the domain";
    recorder->intervals[0] = sim->config.output.wbase;
    recorder->intervals[1] = sim->config.output.nenergy;
    recorder->sample = sample;
    wr_recorder_add(recorder, variables, sizeof variables / sizeof *variables);
    return WR_OK;
}
