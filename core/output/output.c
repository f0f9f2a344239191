#include "output/output.h"

#include "io/replace.h"
#include "output/lesgo_series.h"
#include "output/profiles.h"
#include "output/recorder.h"
#include "sim/sim.h"

#include <stdlib.h>
#include <string.h>

enum { SERIES_COUNT = 3 };
enum { HELD_VALUES = 1 << 16 }; /* records wait in memory for a report step, or until this many */

typedef struct series {
    wr_recorder recorder;
    wr_nc_file file;
    char path[WR_PATH_SIZE];
    double *records;
    size_t record_size, held, capacity;
    bool written; /* by this rank; all of them sample it */
} series;

struct wr_output {
    wr_sim *sim;
    char folder[WR_PATH_SIZE];
    bool opened; /* the files have been cut back to the clock */
    series series[SERIES_COUNT];
    int series_count;
    wr_profiles *profiles;
};

static wr_status add_series(wr_output *output, wr_status (*describe)(wr_sim *, wr_recorder *))
{
    static const wr_nc_variable clock[] = {
        {"time", {"time"}, "s", .long_name = "simulated time"},
        {"step", {"time"}, "1", "step number", .integer = true},
    };
    wr_log *log = &output->sim->log;
    series *s = &output->series[output->series_count];
    s->recorder = (wr_recorder){0};
    wr_recorder_add(&s->recorder, clock, 2);
    WR_TRY(describe(output->sim, &s->recorder));
    if (!s->recorder.name)
        return WR_OK;
    output->series_count++;
    s->file = (wr_nc_file){s->path, s->recorder.title, s->recorder.variables,
                           s->recorder.variable_count, log};
    s->written = wr_is_root(output->sim->ranks);
    s->record_size = wr_netcdf_record_size(&s->file);
    s->capacity = 1 + HELD_VALUES / s->record_size;
    s->records = malloc(s->capacity * s->record_size * sizeof *s->records);
    return s->records ? wr_path_join(s->path, log, output->folder, "%s", s->recorder.name)
                      : wr_out_of_memory(log);
}

wr_status wr_output_create(wr_sim *sim, wr_output **out)
{
    wr_output *output = *out = calloc(1, sizeof *output);
    if (!output)
        return wr_out_of_memory(&sim->log);
    output->sim = sim;
    WR_TRY(wr_path_join(output->folder, &sim->log, sim->config.folder, "output"));
    WR_TRY(add_series(output, wr_record_series));
    WR_TRY(add_series(output, wr_record_turbines));
    WR_TRY(add_series(output, wr_record_planes));
    return wr_profiles_create(sim, &output->profiles);
}

void wr_output_destroy(wr_output *output)
{
    if (!output)
        return;
    for (series *s = output->series; s < output->series + SERIES_COUNT; s++) {
        free(s->recorder.constants);
        free((void *)s->recorder.labels);
        free(s->records);
    }
    wr_profiles_destroy(output->profiles);
    free(output);
}

static bool is_due(const series *s, long long step)
{
    const int *interval = s->recorder.intervals;
    return (interval[0] && step % interval[0] == 0) || (interval[1] && step % interval[1] == 0);
}

/* The record that closed the run before goes too, so that a break leaves no trace. */
static wr_status open_series(const series *s, long long step)
{
    if (step > 0 && wr_netcdf_matches(&s->file))
        return wr_netcdf_cut(&s->file, "step", (double)(is_due(s, step) ? step : step - 1));
    WR_TRY(wr_set_aside(
        s->path, step > 0 ? "is damaged, or is of another grid or farm" : "is from an earlier run",
        s->file.log));
    return wr_netcdf_create(&s->file);
}

static wr_status open_files(wr_output *output)
{
    wr_sim *sim = output->sim;
    if (wr_is_root(sim->ranks)) {
        WR_TRY(wr_path_make_folder(output->folder, &sim->log));
        for (int i = 0; i < output->series_count; i++)
            WR_TRY(open_series(&output->series[i], sim->clock.step));
        WR_TRY(wr_profiles_open(output->profiles, output->folder));
    }
    if (sim->config.windrow.lesgo_files)
        WR_TRY(wr_lesgo_series_open(sim, output->folder));
    output->opened = true;
    return WR_OK;
}

wr_status wr_output_before_step(wr_output *output)
{
    return output->opened ? WR_OK : open_files(output);
}

/* A file that was removed during the run is begun again, rather than ending the run. */
static wr_status write_held(series *s)
{
    const size_t count = s->held;
    s->held = 0;
    if (!s->written)
        return WR_OK;
    if (!wr_path_exists(s->path)) {
        char folder[WR_PATH_SIZE];
        wr_path_parent(folder, s->path);
        WR_TRY(wr_path_make_folder(folder, s->file.log));
        WR_TRY(wr_netcdf_create(&s->file));
    }
    return count ? wr_netcdf_append(&s->file, s->records, count) : WR_OK;
}

static wr_status record(wr_sim *sim, series *s)
{
    double *values =
        memset(s->records + s->held * s->record_size, 0, s->record_size * sizeof *values);
    values[0] = sim->clock.seconds;
    values[1] = (double)sim->clock.step;
    WR_TRY(s->recorder.sample(sim, &s->recorder, values + 2));
    return ++s->held == s->capacity ? write_held(s) : WR_OK;
}

wr_status wr_output_after_step(wr_output *output)
{
    wr_sim *sim = output->sim;
    for (series *s = output->series; s < output->series + output->series_count; s++) {
        if (is_due(s, sim->clock.step))
            WR_TRY(record(sim, s));
        if (sim->clock.step % sim->config.output.wbase == 0)
            WR_TRY(write_held(s));
    }
    WR_TRY(wr_profiles_after_step(output->profiles));
    return sim->config.windrow.lesgo_files ? wr_lesgo_series_write(sim, output->folder) : WR_OK;
}

wr_status wr_output_flush(wr_output *output)
{
    if (!output->opened || !wr_is_root(output->sim->ranks))
        return WR_OK;
    for (series *s = output->series; s < output->series + output->series_count; s++) {
        WR_TRY(write_held(s));
        WR_TRY(wr_path_sync(s->path, s->file.log));
    }
    return wr_profiles_write(output->profiles);
}

wr_status wr_output_conclude(wr_output *output)
{
    for (series *s = output->series; s < output->series + output->series_count; s++) {
        if (!is_due(s, output->sim->clock.step))
            WR_TRY(record(output->sim, s));
        WR_TRY(write_held(s));
    }
    return WR_OK;
}

wr_status wr_output_save(wr_output *output, wr_archive *archive)
{
    return wr_profiles_save(output->profiles, archive);
}

wr_status wr_output_load(wr_output *output, wr_archive *archive)
{
    return wr_profiles_load(output->profiles, archive);
}
