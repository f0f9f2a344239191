#include "output/lesgo_series.h"

#include "io/replace.h"
#include "io/text_series.h"
#include "sim/air_lesgo_files.h"
#include "sim/health.h"
#include "sim/sim.h"

static const char *const energy_file = "check_ke.dat";
static const char *const stress_files[] = {
    [WR_FLOOR] = "tau_wall_bot.dat", [WR_TOP] = "tau_wall_top.dat"};
static const char *const stress_header =
    " jt_total, total_time, total_time_dim, turnovers, dt, dt_dim, 1.0, tau_wall";

/* `last` is the clock's value for the first column. */
static wr_status cut_back(wr_sim *sim, const char *folder, const char *name, double last)
{
    char path[WR_PATH_SIZE];
    if (!wr_is_root(sim->ranks))
        return WR_OK;
    WR_TRY(wr_path_join(path, &sim->log, folder, "%s", name));
    return sim->clock.step == 0 ? wr_set_aside(path, "is from an earlier run", &sim->log)
                                : wr_text_series_cut(path, 0, last, &sim->log);
}

wr_status wr_lesgo_series_open(wr_sim *sim, const char *folder)
{
    WR_TRY(cut_back(sim, folder, energy_file, sim->clock.time));
    for (int side = 0; side < 2; side++)
        WR_TRY(cut_back(sim, folder, stress_files[side], (double)sim->clock.step));
    WR_TRY(wr_air_open_lesgo_series(sim));
    return wr_turbines_open_lesgo_series(sim->turbines, &sim->clock);
}

static wr_status write_energy(wr_sim *sim, const char *folder)
{
    char path[WR_PATH_SIZE];
    double row[2] = {sim->clock.time};
    WR_TRY(wr_health_energy(sim, &row[1]));
    if (!wr_is_root(sim->ranks))
        return WR_OK;
    WR_TRY(wr_path_join(path, &sim->log, folder, "%s", energy_file));
    return wr_text_series_append(path, NULL, (wr_rows){row, 1, 2}, &sim->log);
}

static wr_status write_wall_stress(wr_sim *sim, const char *folder)
{
    const wr_clock *clock = &sim->clock;
    const wr_config *config = &sim->config;
    const double turnovers =
        clock->seconds * config->model.u_star / (sim->grid.lx * config->domain.z_i);
    const char *header = clock->step == config->output.wbase ? stress_header : NULL;
    double stress[2][2];
    WR_TRY(wr_walls_mean_stress(sim->flow, stress));
    for (int side = 0; side < 2 && wr_is_root(sim->ranks); side++) {
        char path[WR_PATH_SIZE];
        const double size = hypot(stress[side][0], stress[side][1]), dt = wr_sim_progress(sim).dt;
        const double row[] = {
            (double)clock->step, clock->time, clock->seconds, turnovers, clock->dt, dt, 1, size};
        WR_TRY(wr_path_join(path, &sim->log, folder, "%s", stress_files[side]));
        WR_TRY(wr_text_series_append(path, header, (wr_rows){row, 1, sizeof row / sizeof *row},
                                     &sim->log));
    }
    return WR_OK;
}

wr_status wr_lesgo_series_write(wr_sim *sim, const char *folder)
{
    if (sim->clock.step % sim->config.output.nenergy == 0)
        WR_TRY(write_energy(sim, folder));
    if (sim->clock.step % sim->config.output.wbase == 0)
        WR_TRY(write_wall_stress(sim, folder));
    WR_TRY(wr_air_write_lesgo_series(sim));
    return wr_turbines_write_lesgo_series(sim->turbines, &sim->clock);
}
