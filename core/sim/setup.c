/* Opening, starting and closing a simulation. */
#include "base/c_locale.h"
#include "base/wall_clock.h"
#include "case/window.h"
#include "restart/saved_modules.h"
#include "sim/health.h"
#include "sim/notices.h"
#include "sim/precursor_input.h"
#include "sim/same_case.h"
#include "sim/sim.h"
#include "spectral/balance.h"

#include <stdlib.h>
#include <string.h>

static wr_status configure_device(wr_sim *sim)
{
    const wr_windrow_config *windrow = &sim->config.windrow;
    const bool assigned = strcmp(windrow->openacc_kernels, "auto") != 0;
    if (assigned && strcmp(sim->device->backend_name, "interop") != 0)
        wr_notice(&sim->log, "WINDROW openacc_kernels has no effect on the %s backend",
                  sim->device->backend_name);
    return wr_device_configure(
        sim->device,
        (wr_backend_options){windrow->managed, assigned ? windrow->openacc_kernels : NULL});
}

static wr_status create_modules(wr_sim *sim)
{
    const wr_windrow_config *windrow = &sim->config.windrow;
    const wr_sim *owner = sim->fed ? sim->fed : sim; /* a strip is handed over within each rank */
    const wr_spectral_options options = {.transforms = windrow->transforms,
                                         .fused_axis = (wr_fused_axis)windrow->fused_axis,
                                         .slab_depth = windrow->slab_depth,
                                         .world = sim->ranks.world,
                                         .exchange = windrow->exchange,
                                         .has_fringe = wr_fringe_relaxes(&owner->config),
                                         .slab_halvings = owner->slab_halvings,
                                         .extra_work = owner->extra_work};
    if (sim->fed)
        sim->device = sim->fed->device;
    WR_TRY(wr_spectral_create(sim->device, sim->grid, options, &sim->spectral));
    WR_TRY(wr_flow_create(sim->spectral, &sim->config, &sim->flow));
    sim->flow->feeds = sim->fed;
    WR_TRY(wr_models_create(sim));
    if (sim->study.plan)
        WR_TRY(
            wr_inlet_create(wr_view_of(sim), sim->study.plan, sim->study.role, &sim->study.inlet));
    if (windrow->output)
        WR_TRY(wr_output_create(wr_view_of(sim), &sim->output));
    return wr_spectral_commit(sim->spectral);
}

static wr_status assemble(wr_sim *sim, const char *backend, bool dry_run)
{
    WR_TRY(wr_device_open_at(backend, sim->config.windrow.precision, wr_ranks_place(sim->ranks),
                             &sim->log, &sim->device));
    sim->device->dry_run = dry_run;
    WR_TRY(configure_device(sim));
    return wr_sim_each_domain(sim, create_modules);
}

static wr_status dismantle(wr_sim *sim)
{
    wr_output_destroy(sim->output);
    wr_inlet_destroy(sim->study.inlet);
    sim->study.inlet = NULL;
    wr_models_destroy(sim);
    wr_flow_destroy(sim->flow);
    wr_spectral_destroy(sim->spectral);
    if (!sim->fed)
        wr_device_close(sim->device);
    sim->output = NULL;
    sim->flow = NULL;
    sim->spectral = NULL;
    sim->device = NULL;
    return WR_OK;
}

/* This rank's part of the memory, and the limit that sets it. */
static wr_memory_room room_of_rank(const wr_backend_info *device, int sharers)
{
    const bool own_limit = *device->own.limit;
    wr_memory_room share = device->shared;
    share.bytes = (own_limit ? share.bytes : device->free_bytes) / sharers;
    return own_limit && device->own.bytes < share.bytes ? device->own : share;
}

/* Keeps what wr_sim_describe needs of the modules, which a dry run does not keep. */
static wr_status summarize_setup(wr_sim *sim)
{
    wr_setup_summary *summary = &sim->summary;
    *summary = (wr_setup_summary){.device = sim->device->info,
                                  .bytes = sim->device->bytes,
                                  .fused = sim->spectral->fused,
                                  .compiles = wr_fused_compiles(sim->spectral),
                                  .exchange = wr_links_way(sim->spectral->links)};
    if (sim->precursor && wr_fused_compiles(sim->precursor->spectral))
        summary->precursor_axis = sim->precursor->spectral->layout.swapped ? WR_FUSE_Y : WR_FUSE_X;
    memcpy(summary->backend, sim->device->backend_name, sizeof summary->backend);
    for (const wr_model *model = sim->models; model->kind; model++)
        if (model->kind->describe)
            model->kind->describe(model->self, &summary->models);
    int sharers; /* a launcher may show each rank only its own GPU, so their places do not tell */
    WR_TRY(wr_ranks_count_alike(sim->ranks, summary->device.bus_address, &sharers));
    summary->room = room_of_rank(&summary->device, sharers);
    double worst[] = {(double)summary->bytes, -(double)summary->room.bytes};
    WR_TRY(wr_ranks_max(sim->ranks, worst, 2));
    summary->bytes = (size_t)worst[0];
    summary->room.bytes = (size_t)-worst[1];
    return WR_OK;
}

static bool has_room(const wr_setup_summary *summary)
{
    const double usable = 0.99; /* the rest is for kernels that are loaded later */
    return (double)summary->bytes <= usable * (double)summary->room.bytes;
}

/* Shallower slabs take less scratch and a little more time, and give the same bits. */
static wr_status dry_run_to_fit(wr_sim *sim)
{
    enum { MOST_HALVINGS = 2 };
    for (sim->slab_halvings = 0;; sim->slab_halvings++) {
        WR_TRY(wr_sim_each_domain(sim, dismantle));
        WR_TRY(assemble(sim, sim->config.windrow.backend, true));
        WR_TRY(summarize_setup(sim));
        if (has_room(&sim->summary) || sim->slab_halvings == MOST_HALVINGS)
            return WR_OK;
    }
}

/* The first dry run, on equal slabs, shows where the work lies. Equal ones take the least memory.
 */
static wr_status dry_run_to_balance(wr_sim *sim)
{
    WR_TRY(dry_run_to_fit(sim));
    if (sim->ranks.count == 1 || !has_room(&sim->summary) || !wr_has_extra_work(sim->spectral))
        return WR_OK;
    sim->extra_work = sim->spectral->extra_work;
    sim->spectral->extra_work = NULL;
    WR_TRY(dry_run_to_fit(sim));
    if (has_room(&sim->summary))
        return WR_OK;
    wr_notice(&sim->log,
              "slabs of equal work do not fit in memory, so the ranks take equal numbers "
              "of levels; results then differ at round-off");
    free(sim->extra_work);
    sim->extra_work = NULL;
    return dry_run_to_fit(sim);
}

static wr_status dry_run(wr_sim *sim)
{
    WR_TRY(dry_run_to_balance(sim));
    if (sim->study.plan)
        wr_study_suit_device(sim->study.plan, strcmp(sim->summary.backend, "host") == 0);
    wr_study_check_origin(sim);
    WR_TRY(wr_origin_choose(sim));
    return wr_sim_each_domain(sim, wr_origin_load);
}

static wr_status begin_to_compile(wr_sim *sim)
{
    if (wr_fused_compiles(sim->spectral))
        sim->compilation = wr_fused_compile_ahead(sim->spectral);
    return WR_OK;
}

wr_status wr_sim_compile_ahead(wr_sim *sim)
{
    if (!sim->summary.compiles || sim->compiles_ahead)
        return WR_OK;
    sim->compiles_ahead = true;
    const wr_status status = assemble(sim, sim->summary.backend, true);
    if (status == WR_OK)
        (void)wr_sim_each_domain(sim, begin_to_compile);
    (void)wr_sim_each_domain(sim, dismantle);
    return wr_ranks_agree(sim->ranks, status);
}

static wr_status await_kernels(wr_sim *sim)
{
    if (sim->compilation)
        sim->compilation->finish(sim->compilation);
    sim->compilation = NULL;
    sim->compiles_ahead = false;
    return WR_OK;
}

static wr_sim *new_sim(void)
{
    wr_sim *sim = calloc(1, sizeof *sim);
    if (sim)
        sim->saved_step = -1;
    return sim;
}

static wr_status open_precursor(wr_sim *sim)
{
    const bool made = sim->study.plan && sim->study.plan->has_precursor;
    if (!made)
        WR_TRY(wr_precursor_check_request(&sim->config, &sim->log));
    if (!made && !*sim->config.windrow.precursor)
        return WR_OK;
    wr_sim *precursor = sim->precursor = new_sim();
    if (!precursor)
        return wr_out_of_memory(&sim->log);
    precursor->fed = sim;
    precursor->log = sim->log;
    precursor->ranks = sim->ranks;
    return made ? wr_study_settings(sim->study.plan, WR_PRECURSOR, &sim->log, &precursor->config)
                : wr_precursor_read_config(sim, &precursor->config);
}

static wr_status take_settings(wr_sim *sim)
{
    memcpy(sim->folder.name, sim->config.folder, sizeof sim->folder.name);
    sim->grid = wr_config_grid(&sim->config);
    return WR_OK;
}

wr_status wr_sim_renew_settings(wr_sim *sim)
{
    for (wr_sim *domain = sim; domain; domain = domain->precursor) {
        wr_config config;
        WR_TRY(wr_study_settings(sim->study.plan, domain->fed ? WR_PRECURSOR : WR_FARM, &sim->log,
                                 &config));
        wr_config_free(&domain->config);
        domain->config = config;
        WR_TRY(take_settings(domain));
    }
    wr_study_check_origin(sim);
    return WR_OK;
}

static wr_status check_rank_count(wr_sim *sim)
{
    const int levels = sim->grid.nz, ranks = sim->ranks.count;
    if (ranks == 1 || levels >= WR_GHOSTS * ranks)
        return WR_OK;
    return wr_config_fail(&sim->config, &sim->log, "DOMAIN", "Nz",
                          "gives %d levels, and each of the %d ranks needs %d; start at most %d",
                          levels, ranks, WR_GHOSTS, wr_max_int(levels / WR_GHOSTS, 1));
}

static wr_status check_arguments(wr_sim *sim, const char *path)
{
    const wr_options *options = &sim->options;
    WR_TRY(wr_sim_require_pointer(sim, path, "the path"));
    if (options->setting_count < 0)
        return wr_fail(&sim->log, WR_BAD_INPUT, "setting_count must not be negative");
    for (int n = 0; n < options->setting_count; n++)
        WR_TRY(wr_sim_require_pointer(sim, options->settings && options->settings[n], "a setting"));
    return WR_OK;
}

static wr_status read_and_dry_run(wr_sim *sim, const char *path, const wr_config *given)
{
    wr_config config;
    if (!given) {
        WR_TRY(check_arguments(sim, path));
        WR_TRY(wr_study_open(path, &sim->options, &sim->log, &sim->study.plan));
        WR_TRY(sim->study.plan ? wr_study_settings(sim->study.plan, WR_FARM, &sim->log, &config)
                               : wr_config_read_resuming(path, &sim->options, &sim->log, &config));
    }
    sim->config = given ? *given : config;
    WR_TRY(wr_require_same_case(sim));
    WR_TRY(open_precursor(sim));
    WR_TRY(wr_sim_each_domain(sim, take_settings));
    WR_TRY(check_rank_count(sim));
    return dry_run(sim);
}

static wr_status open_case(const char *path, const wr_config *given, const wr_options *options,
                           wr_sim **out)
{
    WR_USE_C_LOCALE();
    if (!out)
        return WR_BAD_INPUT;
    wr_sim *sim = *out = new_sim();
    if (!sim)
        return WR_NO_RESOURCE;
    if (options)
        sim->options = *options;
    sim->ranks = wr_ranks_of(sim->options.world, &sim->log);
    sim->log.notice = sim->options.notice && wr_is_root(sim->ranks) ? wr_pass_notice_on : NULL;
    sim->log.context = sim;
    const wr_status status = wr_ranks_agree(sim->ranks, read_and_dry_run(sim, path, given));
    (void)wr_sim_each_domain(sim, dismantle);
    sim->opened = sim->may_start = status == WR_OK;
    return status;
}

wr_status wr_sim_open(const char *path, const wr_options *options, wr_sim **out)
{
    return open_case(path, NULL, options, out);
}

wr_status wr_sim_open_config(wr_config config, const wr_options *options, wr_sim **out)
{
    return open_case(NULL, &config, options, out);
}

static wr_status claim_folder(wr_sim *sim)
{
    sim->checkpoint_faults = (wr_checkpoint_faults){0};
    if (!sim->config.windrow.output || !wr_is_root(sim->ranks))
        return WR_OK;
    if (strcmp(sim->folder.name, sim->config.inputs) != 0)
        WR_TRY(wr_path_make_folders(sim->folder.name, &sim->log));
    WR_TRY(wr_folder_claim(&sim->folder, &sim->log));
    memcpy(sim->config.folder, sim->folder.path, sizeof sim->folder.path);
    if (sim->fed) /* whose messages speak of both folders */
        sim->fed->log.aliases = sim->log.aliases;
    return WR_OK;
}

static wr_status load(wr_sim *sim)
{
    if (!sim->plane) /* or it is there from an attempt with a damaged checkpoint */
        sim->plane = malloc(wr_level_coefficients(sim->grid) * sizeof *sim->plane);
    if (!sim->plane)
        return wr_out_of_memory(&sim->log);
    WR_TRY(wr_origin_load(sim));
    return wr_wait(sim->device);
}

static wr_status settle(wr_sim *sim)
{
    WR_TRY(wr_flow_settle_scalar(sim->flow));
    for (const wr_model *model = sim->models; model->kind; model++)
        if (model->kind->start)
            WR_TRY(model->kind->start(model->self));
    if (!wr_clock_continues(&sim->clock))
        WR_TRY(wr_frame_start(sim->flow));
    return wr_health_start(sim);
}

/* The origin is chosen again, now that no other run can change the files. */
static wr_status start(wr_sim *sim)
{
    WR_TRY(wr_sim_fits(sim));
    WR_TRY(wr_sim_each_domain(sim, await_kernels));
    WR_TRY(wr_sim_each_domain(sim, claim_folder));
    WR_TRY(wr_study_clear_origin(sim));
    do {
        WR_TRY(wr_sim_each_domain(sim, dismantle));
        WR_TRY(wr_origin_choose(sim));
        WR_TRY(assemble(sim, sim->summary.backend, false));
        WR_TRY(wr_sim_each_domain(sim, load));
    } while (wr_origin_is_damaged(sim));
    WR_TRY(wr_sim_each_domain(sim, settle));
    return summarize_setup(sim);
}

wr_status wr_sim_start(wr_sim *sim)
{
    WR_USE_C_LOCALE();
    WR_TRY(wr_sim_require_open(sim));
    if (!sim->may_start)
        return wr_fail(&sim->log, WR_BAD_INPUT, "a simulation starts only once");
    WR_TRY(wr_sim_spin_up(sim, WR_DEFAULT_STEPS, NULL, NULL, NULL));
    sim->may_start = false;
    WR_TRY(wr_ranks_agree(sim->ranks, start(sim)));
    for (wr_sim *domain = sim; domain; domain = domain->precursor)
        domain->running = true;
    sim->saved_at = wr_wall_seconds();
    return WR_OK;
}

wr_status wr_sim_require_open(wr_sim *sim)
{
    return sim && sim->opened ? WR_OK : WR_BAD_INPUT; /* the failed open has left its message */
}

wr_status wr_sim_require_running(wr_sim *sim)
{
    WR_TRY(wr_sim_require_open(sim));
    return sim->running ? WR_OK
                        : wr_fail(&sim->log, WR_BAD_INPUT,
                                  "the simulation has not started, or has failed since");
}

static void release(wr_sim *sim)
{
    wr_folder_release(&sim->folder);
    wr_study_release(sim);
    wr_config_free(&sim->config);
    free(sim->notices_given);
    free(sim->scaled_settings);
    free(sim->plane);
    free(sim->turbine_states);
    free(sim->rank_results);
    free(sim->extra_work);
    free(sim);
}

/* A caller may take steps and close without a checkpoint. */
static wr_status write_last_records(wr_sim *sim)
{
    WR_USE_C_LOCALE();
    if (sim->running && sim->output && sim->saved_step != sim->clock.step)
        (void)wr_output_salvage(sim->output);
    return WR_OK;
}

void wr_sim_close(wr_sim *sim)
{
    if (!sim)
        return;
    (void)wr_sim_each_domain(sim, write_last_records);
    (void)wr_sim_each_domain(sim, await_kernels);
    while (sim->snapshots)
        wr_sim_free_snapshot(sim, sim->snapshots);
    if (sim->device)
        (void)wr_wait(sim->device); /* queued copies may still point into the modules */
    (void)wr_sim_each_domain(sim, dismantle);
    if (sim->precursor)
        release(sim->precursor);
    release(sim);
}
