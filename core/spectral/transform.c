#include "spectral/transform.h"

#include "spectral/fused.h"
#include "spectral/plane_kernels.h"

#include <string.h>

_Static_assert(sizeof(wr_synthesis_args) <= WR_MAX_ARGS_BYTES, "the largest arguments must fit");

wr_batch wr_batch_of(int fields, wr_levels levels)
{
    return (wr_batch){fields, levels.first, fields * levels.count};
}

wr_levels wr_batch_ticks(wr_batch batch)
{
    return (wr_levels){0, wr_ceil_div(batch.planes, WR_PLANES_A_TICK)};
}

wr_status wr_transforms_reserve(wr_spectral *spectral, size_t borrowed)
{
    const int ticks = spectral->slab_depth;
    WR_TRY(wr_march_prepare(spectral, WR_JOB(synthesis, NULL), ticks, borrowed));
    WR_TRY(wr_march_prepare(spectral, WR_JOB(peak, NULL), ticks, borrowed));
    return wr_march_prepare(spectral, WR_JOB(analysis, NULL), ticks, borrowed);
}

wr_status wr_synthesize_part(wr_spectral *spectral, const wr_source *sources, const wr_planes *to,
                             wr_batch batch, wr_stripes idle)
{
    wr_synthesis_args args = {.batch = batch};
    memcpy(args.source, sources, batch.fields * sizeof *sources);
    memcpy(args.to, to, batch.fields * sizeof *to);
    wr_job job = WR_JOB(synthesis, &args);
    job.idle = idle;
    return wr_march(spectral, job, wr_batch_ticks(batch));
}

wr_status wr_synthesize(wr_spectral *spectral, const wr_source *sources, const wr_planes *to,
                        int count, wr_levels levels)
{
    return wr_synthesize_part(spectral, sources, to, wr_batch_of(count, levels), 0);
}

wr_status wr_find_peak(wr_spectral *spectral, const wr_source *sources, int count, wr_levels levels,
                       double *out)
{
    wr_peak_args args = {.batch = wr_batch_of(count, levels), .column = spectral->column};
    memcpy(args.source, sources, count * sizeof *sources);
    wr_job job = WR_JOB(peak, &args);
    job.peak = out;
    WR_TRY(wr_zero(spectral->device, out, sizeof *out));
    return wr_march(spectral, job, wr_batch_ticks(args.batch));
}

wr_status wr_analyze_force(wr_spectral *spectral, const wr_planes *from, const wr_sink *sinks,
                           int count, wr_levels levels, wr_forcing forcing, wr_stripes idle)
{
    wr_analysis_args args = {.batch = wr_batch_of(count, levels), .forcing = forcing};
    memcpy(args.from, from, count * sizeof *from);
    memcpy(args.sink, sinks, count * sizeof *sinks);
    wr_job job = WR_JOB(analysis, &args);
    job.idle = idle;
    return wr_march(spectral, job, wr_batch_ticks(args.batch));
}

wr_status wr_analyze(wr_spectral *spectral, const wr_planes *from, const wr_sink *sinks, int count,
                     wr_levels levels)
{
    return wr_analyze_force(spectral, from, sinks, count, levels, (wr_forcing){0}, 0);
}

static wr_status reduce_planes(wr_spectral *spectral, wr_reduction_id id, wr_planes field,
                               wr_levels levels, double *out)
{
    const wr_plane_sum_args args = {field, spectral->layout.na};
    return wr_reduce(spectral->device, id, wr_point_box(spectral, levels, 1), &args, out);
}

wr_status wr_sum_planes(wr_spectral *spectral, wr_planes field, wr_levels levels, double *out)
{
    return reduce_planes(spectral, WR_REDUCTION_plane_sum, field, levels, out);
}

wr_status wr_sum_plane_sizes(wr_spectral *spectral, wr_planes field, wr_levels levels, double *out)
{
    return reduce_planes(spectral, WR_REDUCTION_plane_size, field, levels, out);
}

wr_status wr_plane_maxima(wr_spectral *spectral, wr_planes field, wr_levels levels, double *out)
{
    return reduce_planes(spectral, WR_REDUCTION_plane_maximum, field, levels, out);
}

wr_status wr_fill_planes(wr_spectral *spectral, wr_planes field, wr_levels levels, double value)
{
    const wr_fill_planes_args args = {spectral->layout, field, value};
    return wr_launch(spectral->device, WR_KERNEL_fill_planes, wr_point_box(spectral, levels, 1),
                     &args);
}

wr_status wr_clear_for_analysis(wr_spectral *spectral, wr_planes field, wr_levels levels,
                                wr_stripes idle)
{
    const wr_layout layout = spectral->layout;
    const int first = wr_busy_row(idle, layout.nb, 0);
    const int rows = wr_busy_row(idle, layout.nb, wr_busy_rows(idle, layout.nb) - 1) + 1 - first;
    field = wr_plane_view(spectral, field, levels.first, levels.first);
    /* Only a GPU's fused route is sure to pass over every idle row. */
    if (!wr_fused_compiles(spectral) || 2 * rows > layout.nb)
        return wr_zero(spectral->device, field.data, wr_planes_bytes(spectral, levels.count));
    field.data = wr_skip_reals(spectral->device, field.data, (size_t)first * layout.na);
    wr_box box = wr_point_box(spectral, levels, 1);
    box.nj = rows;
    return wr_launch(spectral->device, WR_KERNEL_fill_planes, box,
                     &(wr_fill_planes_args){layout, field, 0});
}

wr_status wr_mirror_modes(wr_spectral *spectral, const wr_spectrum *fields, int count,
                          wr_levels levels)
{
    wr_mirror_modes_args args = {.layout = spectral->layout};
    memcpy(args.field, fields, count * sizeof *fields);
    const wr_box box = {spectral->layout.nb / 2 + 1, 2 * count, levels.count, levels.first,
                        .reals_moved = 4};
    return wr_launch(spectral->device, WR_KERNEL_mirror_modes, box, &args);
}

wr_source wr_source_whole(wr_spectrum field)
{
    return (wr_source){.field = field, .scale = 1, .nyquist = true};
}

wr_source wr_source_resolved(wr_spectrum field)
{
    return (wr_source){.field = field, .scale = 1};
}

wr_sink wr_sink_into(wr_spectrum field)
{
    return (wr_sink){.field = field};
}
