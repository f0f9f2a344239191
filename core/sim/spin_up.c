/* Runs the legs of a study's spin-up, each as a simulation of its own. */
#include "base/c_locale.h"
#include "base/wall_clock.h"
#include "io/replace.h"
#include "sim/sim.h"

#include <stdlib.h>
#include <string.h>

typedef struct watch {
    wr_sim *farm;
    wr_observer observer;
    void *context;
    long long steps, most_steps;
    double began;    /* by wr_wall_seconds */
    wr_results last; /* of the latest leg */
    bool stopped;    /* by the observer */
} watch;

static bool observe_leg(void *context, const wr_progress *progress)
{
    watch *w = context;
    w->farm->study.leg_seconds = progress->time;
    w->stopped |= w->observer && !w->observer(w->context, progress);
    return ++w->steps != w->most_steps && !w->stopped;
}

/* What is left of TIME runtime, which the spin-up and the farm share. */
static int runtime_left(const watch *w, int runtime)
{
    return runtime > 0 ? wr_max_int(1, runtime - (int)(wr_wall_seconds() - w->began)) : runtime;
}

/* The legs need files, even if the case is to get none. */
static wr_status move_to_scratch(wr_sim *sim)
{
    wr_spin_up *spin_up = &sim->study.plan->spin_up;
    if (wr_is_root(sim->ranks)) {
        WR_TRY(wr_path_make_temporary(sim->study.scratch, &sim->log));
        memcpy(spin_up->folder, sim->study.scratch, WR_PATH_SIZE);
    }
    spin_up->count = 0;
    spin_up->stale = false;
    return wr_ranks_broadcast(sim->ranks, spin_up->folder, sizeof spin_up->folder);
}

static wr_status save_record(wr_sim *sim)
{
    wr_spin_up *spin_up = &sim->study.plan->spin_up;
    return wr_ranks_agree(sim->ranks,
                          wr_is_root(sim->ranks) ? wr_spin_up_save(spin_up, &sim->log) : WR_OK);
}

static wr_status run_and_measure(wr_sim *leg, watch *w, wr_leg *measured)
{
    wr_inlet_wind wind;
    WR_TRY(wr_sim_start(leg));
    const wr_status status = wr_sim_compile_ahead(w->farm); /* once the leg has its own kernels */
    if (status != WR_OK)
        return wr_fail(&leg->log, status, "%s", wr_sim_error(w->farm));
    WR_TRY(wr_sim_run(leg, WR_DEFAULT_STEPS, observe_leg, w, &w->last));
    WR_TRY(wr_inlet_read(leg->study.inlet, &wind));
    measured->speed = wind.speed;
    measured->intensity = wind.intensity;
    measured->upper_speed = wind.upper_speed;
    const double steps = (double)leg->clock.step, few = 200; /* the first steps are short ones */
    measured->step =
        steps > few ? leg->clock.seconds / steps : wr_seconds(&leg->config, leg->clock.dt);
    return WR_OK;
}

static wr_status run_leg(wr_sim *sim, watch *w)
{
    wr_study *study = sim->study.plan;
    const wr_role role = wr_next_leg_role(study);
    wr_leg measured = wr_next_leg(&study->spin_up, study->goal);
    wr_config config;
    WR_TRY(wr_study_settings(study, role, &sim->log, &config));
    config.time.runtime = runtime_left(w, sim->config.time.runtime);
    if (sim->summary.precursor_axis != WR_FUSE_AUTO) /* the two then share their kernels */
        config.windrow.fused_axis = (int)sim->summary.precursor_axis;
    wr_sim *leg;
    wr_status status = wr_sim_open_config(config, &(wr_options){.world = sim->options.world}, &leg);
    if (status == WR_OK) {
        leg->study = (wr_study_run){.plan = study, .role = role};
        status = run_and_measure(leg, w, &measured);
    }
    if (status != WR_OK)
        wr_record_error(&sim->log, "in leg %d of the spin-up: %s", study->spin_up.count + 1,
                        wr_sim_error(leg));
    wr_sim_close(leg);
    WR_TRY(status);
    sim->study.leg_seconds = 0;
    wr_add_leg(&study->spin_up, study->goal, measured);
    return save_record(sim);
}

static wr_status spin_up(wr_sim *sim, watch *w)
{
    const wr_study *study = sim->study.plan;
    WR_TRY(wr_sim_fits(sim));
    if (!sim->config.windrow.output && !*sim->study.scratch)
        WR_TRY(move_to_scratch(sim));
    WR_TRY(save_record(sim));
    while (!study->spin_up.finished && w->steps != w->most_steps) {
        const wr_status status = run_leg(sim, w);
        if (status != WR_STOPPED || w->steps != w->most_steps || w->stopped)
            WR_TRY(status);
    }
    if (!study->spin_up.finished)
        return WR_OK;
    WR_TRY(wr_sim_renew_settings(sim));
    sim->config.time.runtime = runtime_left(w, sim->config.time.runtime);
    return wr_study_require_wind(study, &sim->config, &sim->log);
}

wr_status wr_sim_spin_up(wr_sim *sim, long long steps, wr_observer observer, void *context,
                         wr_results *results)
{
    WR_USE_C_LOCALE();
    if (results)
        *results = (wr_results){0};
    WR_TRY(wr_sim_require_open(sim));
    const wr_study *study = sim->study.plan;
    if (!study || sim->study.role != WR_FARM || !study->spins_up || study->spin_up.finished ||
        steps == 0)
        return WR_OK;
    watch w = {sim, observer, context, .most_steps = steps, .began = wr_wall_seconds()};
    const wr_status status = spin_up(sim, &w);
    if (results)
        *results = (wr_results){w.steps,
                                wr_wall_seconds() - w.began,
                                w.last.ns_per_cell_step,
                                w.last.kinetic_energy,
                                w.last.divergence,
                                .coupling = sim->coupling};
    sim->may_start &= status == WR_OK || status == WR_STOPPED;
    return status == WR_STOPPED ? status : wr_ranks_agree(sim->ranks, status);
}

void wr_sim_skip_spin_up(wr_sim *sim)
{
    if (sim && sim->study.plan && !sim->study.plan->spin_up.finished)
        sim->study.plan->spins_up = false;
}
