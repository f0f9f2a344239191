#include "output/series.h"

#include "output/paths.h"
#include "output/recorder.h"

#include <stdlib.h>
#include <string.h>

static wr_status (*const kinds[])(wr_recorder *) = {
    wr_record_series,   wr_record_turbines, wr_record_points,  wr_record_hub_planes,
    wr_record_x_planes, wr_record_y_planes, wr_record_z_planes};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds };
enum { HELD_VALUES = 1 << 16 }; /* records wait in memory for a report step, or until this many */

typedef struct series {
    wr_recorder recorder;
    wr_nc_file file; /* with this series' variables alone */
    char path[WR_PATH_SIZE];
    double *records;
    size_t record_size, held, capacity;
    bool requested;
} series;

struct wr_series_set {
    const wr_scene *scene;
    series series[KIND_COUNT];
    int count;
    wr_clock clock; /* of the latest step that was offered */
};

static wr_status add_series(wr_series_set *set, wr_status (*describe)(wr_recorder *))
{
    static const wr_nc_variable clock[] = {
        {"time", {"time"}, "s", .long_name = "simulated time"},
        {"step", {"time"}, "1", "step number", .integer = true},
    };
    const wr_scene *scene = set->scene;
    series *s = &set->series[set->count];
    s->recorder = (wr_recorder){.scene = scene};
    wr_recorder_add(&s->recorder, clock, 2);
    WR_TRY(describe(&s->recorder));
    if (!s->recorder.name)
        return WR_OK;
    set->count++;
    s->file = (wr_nc_file){s->path, s->recorder.title, s->recorder.variables.list,
                           s->recorder.variables.count, scene->log};
    s->record_size = wr_netcdf_record_size(&s->file);
    s->capacity = 1 + HELD_VALUES / s->record_size;
    s->records = malloc(s->capacity * s->record_size * sizeof *s->records);
    return s->records ? wr_output_path(scene, s->path, "%s", s->recorder.name)
                      : wr_out_of_memory(scene->log);
}

wr_status wr_series_create(const wr_scene *scene, wr_series_set **out)
{
    wr_series_set *set = *out = calloc(1, sizeof *set);
    if (!set)
        return wr_out_of_memory(scene->log);
    set->scene = scene;
    for (int n = 0; n < KIND_COUNT; n++)
        WR_TRY(add_series(set, kinds[n]));
    return WR_OK;
}

void wr_series_destroy(wr_series_set *set)
{
    if (!set)
        return;
    for (series *s = set->series; s < set->series + KIND_COUNT; s++) {
        if (s->recorder.release)
            s->recorder.release(&s->recorder);
        free(s->recorder.constants);
        free((void *)s->recorder.labels);
        free(s->recorder.state);
        free(s->records);
    }
    free(set);
}

static bool is_due(const series *s, const wr_clock *clock)
{
    return wr_is_due(&s->recorder.schedules[0], clock) ||
           wr_is_due(&s->recorder.schedules[1], clock);
}

/* The file of `s`, with the variables of every series that shares it. */
static wr_nc_file whole_file(const wr_series_set *set, const series *s, wr_variables *variables)
{
    variables->count = 0;
    for (const series *other = set->series; other < set->series + set->count; other++)
        if (strcmp(other->path, s->path) == 0)
            wr_variables_add(variables, other->file.variables, other->file.count);
    return (wr_nc_file){s->path, s->file.title, variables->list, variables->count, s->file.log};
}

static wr_status open_file(const wr_series_set *set, const series *s)
{
    const bool resumed = set->scene->clock->step > 0;
    wr_variables variables;
    const wr_nc_file whole = whole_file(set, s, &variables);
    if (resumed && wr_netcdf_matches(&whole))
        return WR_OK;
    WR_TRY(wr_set_aside(s->path,
                        resumed ? "is damaged, or is of another grid or farm, or of other places"
                                : "is from an earlier run",
                        whole.log));
    return wr_netcdf_create(&whole);
}

/* The record that closed the run before goes too, so that a break leaves no trace. */
static wr_status cut_back(const series *s, const wr_clock *clock)
{
    const bool extra = s->recorder.closes && !is_due(s, clock);
    return wr_netcdf_cut(&s->file, s->file.variables[1].name, (double)(clock->step - extra));
}

wr_status wr_series_open(wr_series_set *set)
{
    for (series *s = set->series; s < set->series + set->count; s++) {
        if (s == set->series || strcmp(s[-1].path, s->path) != 0)
            WR_TRY(open_file(set, s));
        WR_TRY(cut_back(s, set->scene->clock));
        if (s->recorder.open)
            WR_TRY(s->recorder.open(&s->recorder));
    }
    return WR_OK;
}

/* A file that was removed during the run is begun again, rather than ending the run. */
static wr_status write_held(const wr_series_set *set, series *s)
{
    const size_t count = s->held;
    s->held = 0;
    if (!wr_scene_writes(set->scene))
        return WR_OK;
    if (!wr_path_exists(s->path)) {
        wr_variables variables;
        const wr_nc_file whole = whole_file(set, s, &variables);
        WR_TRY(wr_make_output_folder(set->scene));
        WR_TRY(wr_netcdf_create(&whole));
    }
    return count ? wr_netcdf_append(&s->file, s->records, count) : WR_OK;
}

static wr_status record(series *s, const wr_clock *clock)
{
    double *values = s->records + s->held * s->record_size;
    values[0] = clock->seconds;
    values[1] = (double)clock->step;
    WR_TRY(s->recorder.sample(&s->recorder, clock, values + 2));
    s->held++;
    return WR_OK;
}

static wr_status offer_step(wr_series_set *set, bool closing)
{
    set->clock = *set->scene->clock;
    for (series *s = set->series; s < set->series + set->count; s++) {
        const bool due = is_due(s, &set->clock);
        if (closing ? due || !s->recorder.closes : !due)
            continue;
        s->requested = s->recorder.request != NULL;
        WR_TRY(s->requested ? s->recorder.request(&s->recorder) : record(s, &set->clock));
    }
    return WR_OK;
}

wr_status wr_series_after_step(wr_series_set *set)
{
    return offer_step(set, false);
}

wr_status wr_series_conclude(wr_series_set *set)
{
    return offer_step(set, true);
}

wr_status wr_series_catch_up(wr_series_set *set)
{
    const bool report = set->clock.step % set->scene->config->output.wbase == 0;
    for (series *s = set->series; s < set->series + set->count; s++) {
        if (s->requested) {
            s->requested = false;
            WR_TRY(record(s, &set->clock));
        }
        if (s->held == s->capacity || (report && s->held > 0))
            WR_TRY(write_held(set, s));
    }
    return WR_OK;
}

wr_status wr_series_flush(wr_series_set *set)
{
    for (series *s = set->series; s < set->series + set->count; s++) {
        WR_TRY(write_held(set, s));
        WR_TRY(wr_path_sync(s->path, s->file.log));
    }
    return WR_OK;
}
