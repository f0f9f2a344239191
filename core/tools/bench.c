/* Times the step and profiles it, or tunes its kernels. */
#include "models/sgs/sgs.h"
#include "sim/meter.h"
#include "sim/sim.h"

#define TIMED_SECONDS 2.0
#define PROFILED_SECONDS 0.5

/* Any run of this many steps holds one update of the subgrid coefficient. */
static long long cycle_of(const wr_sim *sim)
{
    return wr_subgrid_model(&sim->config) > 1 ? sim->config.model.cs_count : 1;
}

/* The steps, in whole cycles, that take at least `seconds`. */
static long long steps_for(const wr_sim *sim, double seconds, const wr_results *sample)
{
    const double cycle = (double)cycle_of(sim);
    const double each = fmax(sample->seconds / (double)sample->steps, 1e-6);
    return (long long)(cycle * ceil(seconds / (each * cycle)));
}

static wr_status advance(wr_sim *sim, long long steps)
{
    for (long long n = 0; n < steps; n++)
        WR_TRY(wr_sim_advance(sim));
    return WR_OK;
}

static wr_status measure(wr_sim *sim, long long steps, wr_results *results)
{
    wr_meter meter;
    WR_TRY(wr_meter_start(sim, &meter));
    WR_TRY(advance(sim, steps));
    return wr_meter_read(sim, &meter, results);
}

/* The first step, and the first update, take paths that no later one does. The start would also
 * keep AB2's pressure stored for some thirty steps, which changes nothing in the flow. */
static wr_status warm_up(wr_sim *sim, wr_results *sample)
{
    WR_TRY(advance(sim, 2));
    sim->flow->pressure_transient = 0;
    while (wr_sgs_awaits_update(wr_sim_model(sim, &wr_sgs_model)))
        WR_TRY(wr_sim_advance(sim));
    return measure(sim, cycle_of(sim), sample);
}

static wr_status profile(wr_sim *sim, long long steps, wr_results *results)
{
    wr_stage_time *stages = sim->stage_times;
    wr_meter meter;
    WR_TRY(wr_profile_start(sim->device));
    WR_TRY(wr_meter_start(sim, &meter));
    WR_TRY(advance(sim, steps));
    WR_TRY(wr_wait(sim->device));
    const double seconds = wr_meter_seconds(&meter), count = (double)steps;
    WR_TRY(wr_profile_stop(sim->device, stages, &results->stage_count));
    results->stages = sim->stages;
    for (int i = 0; i < results->stage_count; i++) {
        sim->stages[i] = (wr_stage_result){stages[i].name, (double)stages[i].calls / count,
                                           stages[i].seconds / count, stages[i].bytes / count};
        results->busy += stages[i].seconds / seconds;
    }
    return wr_meter_read_ranks(sim, steps, results);
}

static wr_status time_baseline(wr_sim *sim, wr_results *results)
{
    const wr_device *device = sim->device;
    const wr_grid grid = sim->spectral->grid;
    wr_baseline baseline = {0};
    if (device->ops->time_baseline)
        WR_TRY(device->ops->time_baseline(device->backend, grid.nx, grid.ny, &baseline));
    results->baseline_ns = 1e9 * baseline.seconds / grid.nx / grid.ny;
    results->multiply_add_speed_up = baseline.multiply_add_speed_up;
    return WR_OK;
}

static wr_status bench(wr_sim *sim, long long steps, wr_results *results)
{
    const long long first_step = sim->clock.step;
    wr_results sample;
    WR_TRY(warm_up(sim, &sample));
    const long long warm_up_steps = sim->clock.step - first_step;
    WR_TRY(measure(sim, steps > 0 ? steps : steps_for(sim, TIMED_SECONDS, &sample), results));
    results->warm_up_steps = warm_up_steps;
    const double seconds = fmin(PROFILED_SECONDS, 0.5 * results->seconds);
    WR_TRY(profile(sim, steps_for(sim, fmax(seconds, 1e-9), results), results));
    return time_baseline(sim, results);
}

static wr_status require_trial_run(wr_sim *sim)
{
    WR_TRY(wr_sim_require_running(sim));
    if (sim->output)
        return wr_config_fail(&sim->config, &sim->log, "WINDROW", "output",
                              "must be false for a benchmark");
    return WR_OK;
}

wr_status wr_sim_bench(wr_sim *sim, long long steps, wr_results *results)
{
    if (results)
        *results = (wr_results){0};
    WR_TRY(require_trial_run(sim));
    WR_TRY(wr_sim_require_pointer(sim, results, "the results"));
    if (steps == 0)
        return wr_fail(&sim->log, WR_BAD_INPUT, "a benchmark needs at least one step");
    if (steps > 0 && steps % cycle_of(sim) != 0)
        wr_notice(&sim->log,
                  "%lld steps are no multiple of MODEL cs_count = %lld, so the subgrid updates get "
                  "more or less than their share of the time",
                  steps, cycle_of(sim));
    const wr_status status = wr_ranks_agree(sim->ranks, bench(sim, steps, results));
    sim->running = status == WR_OK;
    return status;
}

wr_status wr_sim_tune(wr_sim *sim, const wr_tuned_kernel **kernels, int *count)
{
    WR_TRY(wr_sim_require_open(sim));
    WR_TRY(wr_sim_require_pointer(sim, kernels && count, "the kernels and the count"));
    *kernels = sim->tuned;
    *count = 0;
    WR_TRY(require_trial_run(sim));
    const bool tunable = sim->spectral->fused && sim->device->ops->fused->tune;
    if (!tunable || sim->ranks.count > 1)
        return wr_fail(&sim->log, WR_BAD_INPUT, "tuning needs %s",
                       tunable ? "one rank; start it without mpirun or srun"
                               : "the fused transforms of the cuda or hip backend");
    sim->running = false;
    wr_results sample;
    WR_TRY(warm_up(sim, &sample));
    wr_fused_watch(sim->spectral);
    WR_TRY(advance(sim, cycle_of(sim)));
    WR_TRY(wr_fused_tune(sim->spectral, sim->tuned, count));
    for (int n = 0; n < *count; n++) {
        sim->tuned[n].untuned_seconds /= (double)cycle_of(sim);
        sim->tuned[n].seconds /= (double)cycle_of(sim);
    }
    return WR_OK;
}
