#include "sim/checkpoint.h"

#include "io/archive.h"
#include "io/replace.h"
#include "sim/air_checkpoint.h"
#include "sim/passage.h"
#include "sim/regrid.h"
#include "sim/saved_settings.h"
#include "sim/sim.h"
#include "spectral/exchange.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, STATE_FIELDS = 7 };

static const char *const state_names[STATE_FIELDS] = {
    "flow/u",          "flow/v",          "flow/w",       "flow/tendency_x",
    "flow/tendency_y", "flow/tendency_z", "flow/pressure"};

static const char *const subgrid_names[WR_SGS_FIELD_COUNT] = {
    "subgrid/cs2", "subgrid/f_lm", "subgrid/f_mm", "subgrid/f_qn", "subgrid/f_nn"};

const char *wr_checkpoint_name(bool previous)
{
    return previous ? "checkpoint.previous.h5" : "checkpoint.h5";
}

static wr_status path_of(wr_sim *sim, bool previous, char path[WR_PATH_SIZE])
{
    return wr_path_join(path, &sim->log, sim->config.folder, "%s", wr_checkpoint_name(previous));
}

static wr_status draft_of(wr_sim *sim, wr_replacement *file)
{
    char path[WR_PATH_SIZE];
    WR_TRY(path_of(sim, false, path));
    return wr_replacement_name(path, &sim->log, file);
}

static wr_status pass_header(wr_passage p, wr_grid *grid, wr_clock *clock)
{
    WR_TRY(wr_pass_int(p, "grid/nx", &grid->nx));
    WR_TRY(wr_pass_int(p, "grid/ny", &grid->ny));
    WR_TRY(wr_pass_int(p, "grid/nz", &grid->nz));
    WR_TRY(wr_pass_number(p, "grid/lx", &grid->lx));
    WR_TRY(wr_pass_number(p, "grid/ly", &grid->ly));
    WR_TRY(wr_pass_number(p, "grid/lz", &grid->lz));
    WR_TRY(wr_pass_count(p, "clock/step", &clock->step));
    WR_TRY(wr_pass_number(p, "clock/time", &clock->time));
    WR_TRY(wr_pass_number(p, "clock/seconds", &clock->seconds));
    WR_TRY(wr_pass_number(p, "clock/dt", &clock->dt));
    WR_TRY(wr_pass_number(p, "clock/cfl", &clock->cfl));
    return wr_pass_flag(p, "clock/has_history", &clock->has_history);
}

static wr_status pass_spectrum(wr_sim *sim, wr_passage p, int field)
{
    const wr_flow *flow = sim->flow;
    const wr_spectrum data = field < 3   ? flow->velocity[field]
                             : field < 6 ? flow->tendency[field - 3]
                                         : flow->pressure;
    const wr_coupling point = field < 6 ? WR_AT_state : WR_AT_pressure;
    return wr_pass_modes(sim, p, state_names[field], point, data, field % 3);
}

static wr_status pass_subgrid_field(wr_sim *sim, wr_passage p, wr_sgs_field field)
{
    const wr_levels levels =
        p.saving ? wr_all_faces(sim->spectral) : wr_sgs_levels(sim->sgs, field);
    const wr_field_shape shape = {sim->grid.nz + 1, sim->grid.ny, sim->grid.nx};
    for (int k = levels.first; k < wr_levels_end(levels); k++) {
        if (p.saving && wr_owns(sim->spectral, k))
            WR_TRY(wr_sgs_get(sim->sgs, field, k, sim->plane));
        WR_TRY(wr_pass_level(sim, p, subgrid_names[field], shape, k));
        if (!p.saving)
            WR_TRY(wr_sgs_put(sim->sgs, field, k, sim->plane));
    }
    return WR_OK;
}

static wr_status pass_subgrid(wr_sim *sim, wr_passage p)
{
    const int model = wr_subgrid_model(&sim->config);
    int saved_model = model;
    WR_TRY(wr_pass_int(p, "subgrid/model", &saved_model));
    if (saved_model != model) {
        wr_notice(&sim->log, "the subgrid model was %d in %s and is now %d%s", saved_model,
                  wr_archive_path(p.archive), model,
                  wr_sim_is_dynamic(sim) ? ", which starts afresh after MODEL dyn_init steps" : "");
        return WR_OK;
    }
    wr_sgs_schedule *schedule = wr_sgs_schedule_of(sim->sgs);
    WR_TRY(wr_pass_flag(p, "subgrid/cold", &schedule->cold));
    WR_TRY(wr_pass_count(p, "subgrid/cold_steps", &schedule->cold_steps));
    WR_TRY(wr_pass_number(p, "subgrid/elapsed", &schedule->elapsed));
    for (wr_sgs_field field = 0; field < WR_SGS_FIELD_COUNT; field++)
        if (wr_sgs_carries(sim->sgs, field))
            WR_TRY(pass_subgrid_field(sim, p, field));
    return WR_OK;
}

static wr_status pass_fields(wr_sim *sim, wr_passage p)
{
    for (int field = 0; field < STATE_FIELDS; field++)
        WR_TRY(pass_spectrum(sim, p, field));
    WR_TRY(wr_pass_flag(p, "flow/solenoidal", &sim->flow->solenoidal));
    return pass_subgrid(sim, p);
}

static wr_status read_header(wr_archive *archive, wr_log *log, wr_grid *grid, wr_clock *clock)
{
    wr_grid g = {0};
    *clock = (wr_clock){0};
    WR_TRY(pass_header((wr_passage){archive, false}, &g, clock));
    if (g.nx < 2 || g.ny < 2 || g.nz < 1 || g.nx % 2 || g.ny % 2 || !(g.lx > 0) || !(g.ly > 0) ||
        !(g.lz > 0) || clock->step < 0 ||
        wr_archive_count(archive, state_names[0]) / g.nz != wr_level_coefficients(g))
        return wr_fail(log, WR_BAD_INPUT, "%s: its grid or its clock makes no sense",
                       wr_archive_path(archive));
    *grid = wr_grid_make(g.nx, g.ny, g.nz, g.lx, g.ly, g.lz);
    return WR_OK;
}

/* `version` tells a checkpoint of a later release, which is whole, from a damaged one. */
static wr_status examine(wr_sim *sim, bool previous, long long *version,
                         wr_checkpoint_header *header)
{
    char path[WR_PATH_SIZE];
    wr_archive *archive;
    *header = (wr_checkpoint_header){.previous = previous};
    WR_TRY(path_of(sim, previous, path));
    if (!wr_path_exists(path))
        return wr_fail(&sim->log, WR_BAD_INPUT, "%s is missing", path);
    if (sim->checkpoint_faults.damaged[previous])
        return wr_fail(&sim->log, WR_BAD_INPUT, "%s is damaged: a field fails its checksum", path);
    if (sim->checkpoint_faults.unpaired && !previous)
        return wr_fail(&sim->log, WR_BAD_INPUT, "%s is ahead of the other domain", path);
    WR_TRY(wr_archive_open(path, &sim->log, &archive));
    wr_status status = wr_archive_get_integer(archive, "format_version", version);
    if (status == WR_OK && *version > FORMAT_VERSION)
        status = wr_fail(&sim->log, WR_BAD_INPUT,
                         "%s has format version %lld, and this Windrow reads up to %d; use a newer "
                         "release",
                         path, *version, FORMAT_VERSION);
    if (status == WR_OK)
        status = read_header(archive, &sim->log, &header->grid, &header->clock);
    if (status == WR_OK)
        status = wr_archive_verify(archive);
    header->found = status == WR_OK;
    return wr_archive_close(archive, status);
}

static wr_status find(wr_sim *sim, wr_checkpoint_header *header)
{
    char newest[WR_PATH_SIZE], previous[WR_PATH_SIZE], fault[WR_MESSAGE_SIZE];
    long long version = 0;
    *header = (wr_checkpoint_header){0};
    WR_TRY(path_of(sim, false, newest));
    WR_TRY(path_of(sim, true, previous));
    if (!wr_path_exists(newest) && !wr_path_exists(previous))
        return WR_OK;
    const wr_status status = examine(sim, false, &version, header);
    if (status != WR_BAD_INPUT || version > FORMAT_VERSION)
        return status;
    memcpy(fault, sim->log.error, sizeof fault);
    if (examine(sim, true, &version, header) != WR_OK)
        return wr_fail(&sim->log, WR_BAD_INPUT,
                       "%s, and there is no sound %s; move what is damaged out of the folder to "
                       "start without it",
                       fault, wr_checkpoint_name(true));
    wr_notice(&sim->log, "%s; %s, of step %lld, stands in for it", fault, wr_checkpoint_name(true),
              header->clock.step);
    return WR_OK;
}

wr_status wr_checkpoint_find(wr_sim *sim, wr_checkpoint_header *header)
{
    wr_replacement next;
    if (wr_is_root(sim->ranks)) {
        WR_TRY(find(sim, header));
        WR_TRY(draft_of(sim, &next));
        header->drafted = wr_path_exists(next.aside);
    }
    return wr_ranks_broadcast(sim->ranks, header, sizeof *header);
}

wr_status wr_checkpoint_find_previous(wr_sim *sim, wr_checkpoint_header *header)
{
    long long version;
    if (wr_is_root(sim->ranks))
        (void)examine(sim, true, &version, header);
    return wr_ranks_broadcast(sim->ranks, header, sizeof *header);
}

/* Turns a checkpoint's modes into values at its own grid's points, on the host. */
typedef struct old_modes {
    wr_archive *archive;
    wr_grid grid;
    wr_device *host;
    wr_spectral *spectral;
    wr_spectrum level;
    double *modes;
    const char *const *names; /* by axis */
} old_modes;

static wr_status read_old_velocity(void *context, int axis, int level, double *plane)
{
    old_modes *old = context;
    WR_TRY(wr_archive_get_level(old->archive, old->names[axis], wr_modes_shape(old->grid, axis),
                                level, old->modes));
    WR_TRY(wr_put_modes(old->spectral, WR_AT_state, old->level, 0, old->modes));
    return wr_get_synthesized(old->spectral, WR_AT_state, wr_source_whole(old->level), 0, plane);
}

static wr_status prepare_old_modes(old_modes *old, wr_log *log)
{
    const wr_spectral_options options = {
        .transforms = WR_TRANSFORMS_LIBRARY, .fused_axis = WR_FUSE_X, .slab_depth = 1};
    old->modes = malloc(wr_level_coefficients(old->grid) * sizeof *old->modes);
    if (!old->modes)
        return wr_out_of_memory(log);
    WR_TRY(wr_device_open("host", WR_DOUBLE, log, &old->host));
    WR_TRY(wr_spectral_create(old->host, old->grid, options, &old->spectral));
    WR_TRY(wr_spectrum_alloc(old->spectral, (wr_levels){0, 1}, &old->level));
    return wr_spectral_commit(old->spectral);
}

static wr_status load_interpolated(wr_sim *sim, wr_archive *archive, wr_grid grid)
{
    old_modes old = {.archive = archive, .grid = grid, .names = state_names};
    const wr_old_velocity source = {grid, read_old_velocity, &old};
    wr_status status = prepare_old_modes(&old, &sim->log);
    if (status == WR_OK)
        status = wr_regrid(sim, &source);
    old.names = (const char *[]){WR_THETA_ITEM};
    if (status == WR_OK && sim->atmosphere->temperature && wr_archive_has(archive, WR_THETA_ITEM))
        status = wr_regrid_field(sim, &source, WR_X, sim->atmosphere->temperature->theta);
    wr_spectral_destroy(old.spectral);
    wr_device_close(old.host);
    free(old.modes);
    return status;
}

static wr_status load(wr_sim *sim, wr_archive *archive)
{
    wr_grid grid;
    wr_clock clock;
    WR_TRY(read_header(archive, &sim->log, &grid, &clock));
    WR_TRY(wr_saved_settings_compare(sim, archive));
    WR_TRY(wr_turbines_load(sim->turbines, archive));
    WR_TRY(wr_air_load(sim, archive, wr_same_grid(grid, sim->grid) && !sim->device->rehearsal));
    if (sim->device->rehearsal)
        return WR_OK;
    if (!wr_same_grid(grid, sim->grid))
        return load_interpolated(sim, archive, grid);
    WR_TRY(pass_fields(sim, (wr_passage){archive, false}));
    WR_TRY(wr_flow_share_velocity(sim->flow));
    return sim->output ? wr_output_load(sim->output, archive) : WR_OK;
}

wr_status wr_checkpoint_load(wr_sim *sim, bool previous)
{
    char path[WR_PATH_SIZE];
    wr_archive *archive;
    bool *damaged = &sim->checkpoint_faults.damaged[previous];
    WR_TRY(path_of(sim, previous, path));
    WR_TRY(wr_archive_open(path, &sim->log, &archive));
    wr_archive_read_past_damage(archive, damaged);
    WR_TRY(wr_archive_close(archive, load(sim, archive)));
    double anywhere = *damaged;
    WR_TRY(wr_ranks_max(sim->ranks, &anywhere, 1));
    *damaged = anywhere > 0;
    return WR_OK;
}

wr_status wr_checkpoint_put_fields(wr_sim *sim, wr_archive *archive)
{
    WR_TRY(pass_fields(sim, (wr_passage){archive, true}));
    return wr_air_save(sim, archive);
}

wr_status wr_checkpoint_put_state(wr_sim *sim, wr_archive *archive)
{
    WR_TRY(pass_header((wr_passage){archive, true}, &sim->grid, &sim->clock));
    WR_TRY(wr_checkpoint_put_fields(sim, archive));
    return wr_turbines_save(sim->turbines, archive);
}

static wr_status save(wr_sim *sim, wr_archive *archive)
{
    WR_TRY(wr_archive_put_integer(archive, "format_version", FORMAT_VERSION));
    WR_TRY(wr_archive_put_text(archive, "windrow_version", wr_version()));
    WR_TRY(wr_saved_settings_put(sim, archive));
    WR_TRY(wr_checkpoint_put_state(sim, archive));
    return wr_output_save(sim->output, archive);
}

static wr_status write_draft(wr_sim *sim)
{
    wr_replacement file;
    wr_archive *archive;
    if (!wr_is_root(sim->ranks))
        return save(sim, NULL);
    WR_TRY(draft_of(sim, &file));
    WR_TRY(wr_archive_create(file.aside, &sim->log, &archive));
    WR_TRY(wr_archive_close(archive, save(sim, archive)));
    return wr_replacement_sync(&file);
}

/* A newest checkpoint that was passed over must not take the place of the one that the run came
 * from. */
static wr_status keep_as_previous(wr_sim *sim, const char *newest)
{
    char previous[WR_PATH_SIZE];
    if (sim->origin.previous && sim->saved_step < 0)
        return sim->checkpoint_faults.unpaired ? wr_set_aside(newest, "was passed over", &sim->log)
                                               : WR_OK;
    WR_TRY(path_of(sim, true, previous));
    return rename(newest, previous) == 0 || errno == ENOENT ? WR_OK
                                                            : wr_write_failed(previous, &sim->log);
}

static wr_status commit_draft(wr_sim *sim)
{
    wr_replacement file;
    if (wr_is_root(sim->ranks)) {
        WR_TRY(draft_of(sim, &file));
        WR_TRY(wr_replacement_finish(&file, keep_as_previous(sim, file.path)));
    }
    sim->saved_step = sim->clock.step;
    return WR_OK;
}

wr_status wr_checkpoint_save(wr_sim *sim)
{
    const wr_status status = wr_sim_each_domain(sim, write_draft);
    if (status == WR_OK)
        return wr_sim_each_domain(sim, commit_draft);
    wr_replacement file;
    for (wr_sim *domain = sim; domain && wr_is_root(sim->ranks); domain = domain->precursor)
        if (draft_of(domain, &file) == WR_OK)
            (void)unlink(file.aside);
    return status;
}
