#include "output/output.h"

#include "output/lesgo_parts.h"
#include "output/lesgo_series.h"
#include "output/lesgo_tavg.h"
#include "output/mean_files.h"
#include "output/paths.h"
#include "output/profiles.h"
#include "output/series.h"
#include "output/snapshots.h"
#include "output/spectra.h"

#include <stdlib.h>

struct wr_output {
    wr_scene scene;
    bool opened;
    wr_series_set *series;
    wr_profiles *profiles;
    wr_spectra spectra;
    wr_means means;
    long long samples_written; /* to means.nc by this run, or -1 */
    double *room;              /* see wr_volume; null in a case without whole fields */
};

/* That of the profiles and the spectra. */
static wr_schedule profile_schedule(const wr_config *config)
{
    const wr_windrow_config *windrow = &config->windrow;
    wr_schedule schedule =
        wr_schedule_every(config, windrow->profile_interval, windrow->profile_seconds);
    schedule.first = schedule.interval > 0 ? 0 : windrow->profile_start;
    return schedule;
}

wr_status wr_output_create(wr_scene given, wr_output **out)
{
    wr_output *output = *out = calloc(1, sizeof *output);
    if (!output)
        return wr_out_of_memory(given.log);
    output->scene = given;
    output->samples_written = -1;
    const wr_scene *scene = &output->scene;
    const wr_config *config = scene->config;
    if (config->output.tavg_calc || config->output.domain_calc) {
        output->room = calloc(WR_VOLUME_ROOM * wr_scene_points(scene), sizeof *output->room);
        if (!output->room)
            return wr_out_of_memory(scene->log);
    }
    WR_TRY(wr_series_create(scene, &output->series));
    WR_TRY(wr_profiles_create(scene, profile_schedule(config), &output->profiles));
    WR_TRY(wr_spectra_create(scene, profile_schedule(config), &output->spectra));
    WR_TRY(wr_means_create(scene, &output->means));
    return wr_snapshots_reserve(scene);
}

void wr_output_destroy(wr_output *output)
{
    if (!output)
        return;
    wr_series_destroy(output->series);
    wr_profiles_destroy(output->profiles);
    wr_spectra_destroy(&output->spectra);
    free(output->room);
    free(output);
}

bool wr_output_is_open(const wr_output *output)
{
    return output->opened;
}

wr_status wr_output_open(wr_output *output)
{
    const wr_scene *scene = &output->scene;
    const bool for_lesgo = scene->config->windrow.lesgo_files;
    if (wr_scene_writes(scene)) {
        WR_TRY(wr_make_output_folder(scene));
        WR_TRY(wr_series_open(output->series));
        WR_TRY(wr_snapshots_open(scene));
        WR_TRY(wr_profiles_open(output->profiles));
        WR_TRY(wr_spectra_open(&output->spectra));
        WR_TRY(wr_mean_files_open(&output->means));
        wr_tavg_mention_unused(&output->means);
    }
    if (for_lesgo)
        WR_TRY(wr_lesgo_series_open(scene));
    output->opened = true;
    return for_lesgo && wr_scene_writes(scene) ? wr_lesgo_write_parameters(scene) : WR_OK;
}

wr_status wr_output_before_march(wr_output *output)
{
    WR_TRY(wr_means_before_march(&output->means));
    return wr_snapshots_before_march(&output->scene, output->room);
}

wr_status wr_output_catch_up(wr_output *output)
{
    return wr_series_catch_up(output->series);
}

wr_status wr_output_after_step(wr_output *output)
{
    const wr_scene *scene = &output->scene;
    WR_TRY(wr_series_after_step(output->series));
    WR_TRY(wr_profiles_after_step(output->profiles));
    if (scene->config->windrow.lesgo_files)
        WR_TRY(wr_lesgo_series_write(scene));
    WR_TRY(wr_snapshots_after_step(scene, output->room));
    WR_TRY(wr_means_after_step(&output->means));
    return wr_spectra_after_step(&output->spectra);
}

wr_status wr_output_conclude(wr_output *output)
{
    WR_TRY(wr_series_catch_up(output->series));
    WR_TRY(wr_series_conclude(output->series));
    return wr_output_flush(output);
}

static wr_status flush_root(wr_output *output)
{
    if (!wr_scene_writes(&output->scene))
        return WR_OK;
    WR_TRY(wr_series_flush(output->series));
    return wr_profiles_write(output->profiles);
}

wr_status wr_output_flush(wr_output *output)
{
    if (!output->opened)
        return WR_OK;
    WR_TRY(wr_series_catch_up(output->series));
    WR_TRY(flush_root(output));
    WR_TRY(wr_spectra_write(&output->spectra));
    if (output->samples_written != output->means.span.samples)
        WR_TRY(wr_mean_files_write(&output->means, output->room));
    output->samples_written = output->means.span.samples;
    return WR_OK;
}

wr_status wr_output_salvage(wr_output *output)
{
    if (!output->opened)
        return WR_OK;
    if (output->scene.spectral->ranks.count == 1)
        (void)wr_series_catch_up(output->series);
    return flush_root(output);
}

wr_status wr_output_save(wr_output *output, wr_archive *archive)
{
    WR_TRY(wr_profiles_save(output->profiles, archive));
    WR_TRY(wr_spectra_save(&output->spectra, archive));
    return wr_means_save(&output->means, archive, output->room);
}

wr_status wr_output_load(wr_output *output, wr_archive *archive)
{
    if (!output->scene.config->time.cumulative_time)
        return WR_OK;
    WR_TRY(wr_profiles_load(output->profiles, archive));
    WR_TRY(wr_spectra_load(&output->spectra, archive));
    return wr_means_load(&output->means, archive, output->room);
}

wr_status wr_output_save_for_lesgo(wr_output *output)
{
    WR_TRY(wr_mean_files_write_for_lesgo(&output->means, output->room));
    if (!output->opened && wr_means_sampled(&output->means) && wr_scene_writes(&output->scene))
        WR_TRY(wr_lesgo_write_parameters(&output->scene)); /* a run that only converts */
    return wr_tavg_save(&output->means, output->room);
}

wr_status wr_output_load_from_lesgo(wr_output *output, const wr_lesgo_set *set, bool same_grid)
{
    return wr_tavg_load(&output->means, set, same_grid, output->room);
}
