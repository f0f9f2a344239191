/* A simulation: the flow and the models of a case, on one device. */
#pragma once

#include "output/output.h"
#include "restart/checkpoint.h"
#include "restart/origin.h"
#include "restart/saved_settings.h"
#include "sim/folder.h"
#include "sim/health.h"
#include "sim/models.h"
#include "sim/study_run.h"
#include "spectral/fused.h"

/* What a set-up came to, in a dry run or a real one. */
typedef struct wr_setup_summary {
    char backend[sizeof((wr_device *)0)->backend_name];
    wr_backend_info device;
    size_t bytes;        /* the most that any rank needs */
    wr_memory_room room; /* the least that any rank has */
    bool fused;
    bool compiles;                /* its kernels, at run time */
    wr_fused_axis precursor_axis; /* of one that compiles them too */
    wr_exchange exchange;
    wr_description models; /* what they have to say; the rest is zeros */
} wr_setup_summary;

struct wr_sim {
    wr_log log;
    wr_ranks ranks;
    wr_config config;
    wr_folder folder; /* once it is claimed, config.folder is its `path` */
    wr_grid grid;
    wr_setup_summary summary;
    int slab_halvings;
    double *extra_work; /* by which the levels are dealt to the ranks, or null */
    wr_origin origin;
    wr_checkpoint_faults checkpoint_faults;
    wr_start_keys start_keys;
    wr_health health;
    wr_study_run study;

    /* Set-up runs twice, first as a dry run, and its notices are passed on only once. */
    wr_options options;
    char *notices_given;

    wr_compilation *compilation; /* of its kernels, ahead of its start; or null */
    bool compiles_ahead;         /* on every rank, even one whose compilation could not start */
    wr_device *device;
    wr_spectral *spectral;
    wr_flow *flow;
    wr_model models[WR_MOST_MODELS];
    wr_output *output; /* null while nothing may be written */
    double *plane;     /* on the host: room for one level of points or of modes */

    /* A concurrent precursor is a simulation of its own, on the device of the domain that it feeds,
     * which owns it. */
    wr_sim *precursor, *fed;

    wr_clock clock;
    bool opened;
    bool may_start;       /* opened, and not yet started */
    bool running;         /* started, and nothing has failed since */
    bool rate_requested;  /* for the velocity as it is now */
    bool has_saved;       /* this run has written a checkpoint */
    long long saved_step; /* of a checkpoint that lacks no later command, or -1 */
    double saved_at;      /* by wr_wall_seconds: the latest checkpoint, or else the start */
    bool finished;        /* the run has taken all the steps that it was to take */
    bool ends_unsaved;    /* a finished run needs no checkpoint */
    bool loses_state;     /* the checkpoint that it started from holds more than it carries on */
    char write_fault[WR_MESSAGE_SIZE]; /* of a file of its own, until the step is done */
    double next_dt;                    /* the longest that this domain allows */

    double landing; /* s: the time that a step is to end on, or 0 */

    wr_snapshot *snapshots, *snapshot_in_hand; /* a list, and the one being saved or loaded */

    /* Null unless the steps are being compared with another run's. */
    wr_status (*after_stage)(void *context, wr_sim *domain, const char *stage);
    void *stage_context;

    /* What the public API hands out. */
    wr_coupling_result coupling[WR_COUPLING_COUNT];
    wr_stage_result stages[WR_MAX_STAGES];
    wr_stage_time stage_times[WR_MAX_STAGES]; /* holds the names of `stages` */
    wr_tuned_kernel tuned[WR_MAX_FUSED_KERNELS];
    wr_rank_result *rank_results;
    char *scaled_settings;
    wr_turbine_state *turbine_states;
};

/* wr_sim_open for settings that have been read, which the simulation then owns. */
wr_status wr_sim_open_config(wr_config config, const wr_options *options, wr_sim **out);

/* Has the kernels of a simulation that has not started compiled in the background, if its route
 * compiles any. Its start and its closing wait for them. All ranks call it. */
wr_status wr_sim_compile_ahead(wr_sim *sim);

/* Takes a study's settings again, once its spin-up has put results in place of estimates. */
wr_status wr_sim_renew_settings(wr_sim *sim);

/* WR_BAD_INPUT unless the simulation has opened, or is running. It may be null. */
wr_status wr_sim_require_open(wr_sim *sim);
wr_status wr_sim_require_running(wr_sim *sim);

/* WR_BAD_INPUT unless the caller has `given` the pointers that `names` lists. */
static inline wr_status wr_sim_require_pointer(wr_sim *sim, bool given, const char *names)
{
    return given ? WR_OK : wr_fail(&sim->log, WR_BAD_INPUT, "%s must not be null", names);
}

/* Does `work` on the precursor, if there is one, and then on `sim`, whose log gets any failure. */
wr_status wr_sim_each_domain(wr_sim *sim, wr_status (*work)(wr_sim *domain));

/* What output and statistics may see of it. */
wr_sim_view wr_view_of(wr_sim *sim);

/* One time step, without output. It leaves the ghost levels on their way, for the next one. */
wr_status wr_sim_advance(wr_sim *sim);
wr_status wr_sim_await_ghosts(wr_sim *sim);

/* Walks the state of the flow and of every model. It fills in the spectral grid and the plane. */
wr_status wr_sim_state(wr_sim *sim, wr_state_io io);
