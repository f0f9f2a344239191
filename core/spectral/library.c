/* The library route: each stage from the backend's batched FFT and plain kernels. */
#include "spectral/library_kernels.h"
#include "spectral/route.h"

#include <stdlib.h>
#include <string.h>

/* The order of WR_LIBRARY_KERNELS. */
typedef enum term_kernel { SPREAD, INNER, EDGE, GATHER } term_kernel;

struct wr_fft_entry {
    wr_fft_shape shape;
    wr_fft *plan;
    wr_fft_entry *next;
};

int wr_library_size(const wr_job *job, int n)
{
    return job->shape.padded ? n / 2 * 3 : n;
}

wr_scratch_needs wr_library_needs(const wr_spectral *spectral, const wr_job *job)
{
    const size_t na = wr_library_size(job, spectral->layout.na);
    const size_t nb = wr_library_size(job, spectral->layout.nb);
    const size_t real = spectral->device->real_bytes, plane = (na / 2 + 1) * nb * 2 * real;
    return (wr_scratch_needs){wr_term_width(job->shape) * plane, job->shape.outputs * plane,
                              wr_kept_carry(job->shape) * na * nb * real,
                              job->shape.peaks ? na * nb * real : 0};
}

static wr_fft_shape fft_shape(const wr_spectral *spectral, const wr_job *job, bool inverse,
                              int ticks)
{
    return (wr_fft_shape){wr_library_size(job, spectral->layout.na),
                          wr_library_size(job, spectral->layout.nb),
                          ticks * (inverse ? wr_term_width(job->shape) : job->shape.outputs),
                          inverse ? job->band_in.a : job->band_out.a, inverse};
}

static bool same_shape(wr_fft_shape a, wr_fft_shape b)
{
    return a.columns == b.columns && a.rows == b.rows && a.planes == b.planes && a.band == b.band &&
           a.inverse == b.inverse;
}

/* Set-up plans the full slabs. A shorter one is planned when it first runs. */
static wr_status find_plan(wr_spectral *spectral, wr_fft_shape shape, wr_fft **out)
{
    wr_device *device = spectral->device;
    wr_route *route = spectral->route;
    for (wr_fft_entry *entry = route->plans; entry; entry = entry->next)
        if (same_shape(entry->shape, shape)) {
            *out = entry->plan;
            return WR_OK;
        }
    size_t work_bytes;
    WR_TRY(device->ops->fft_plan(device->backend, shape, out, &work_bytes));
    wr_fft_entry *entry = malloc(sizeof *entry);
    if (!entry) {
        device->ops->fft_destroy(device->backend, *out);
        return wr_out_of_memory(device->log);
    }
    *entry = (wr_fft_entry){shape, *out, route->plans};
    route->plans = entry;
    if (work_bytes <= route->fft_work_bytes)
        return WR_OK;
    route->fft_work_bytes = work_bytes;
    return route->scratch ? wr_alloc(device, work_bytes, &route->fft_work) : WR_OK;
}

wr_status wr_library_request(wr_spectral *spectral, const wr_stage *stage, int ticks)
{
    wr_fft *plan;
    for (int n = 0; n < stage->job_count && stage->kind != WR_POINTS; n++)
        WR_TRY(find_plan(spectral,
                         fft_shape(spectral, &stage->jobs[n], stage->kind == WR_INVERSE, ticks),
                         &plan));
    return WR_OK;
}

void wr_library_destroy(wr_spectral *spectral)
{
    for (wr_fft_entry *entry = spectral->route->plans, *next; entry; entry = next) {
        next = entry->next;
        spectral->device->ops->fft_destroy(spectral->device->backend, entry->plan);
        free(entry);
    }
}

static wr_status transform(wr_spectral *spectral, const wr_job *job, const wr_pass *pass,
                           bool inverse)
{
    wr_device *device = spectral->device;
    const wr_scratch_needs needs = wr_library_needs(spectral, job);
    void *planes = inverse ? (char *)pass->in : (char *)pass->out + pass->first_slot * needs.out;
    wr_fft *plan;
    WR_TRY(find_plan(spectral, fft_shape(spectral, job, inverse, pass->ticks), &plan));
    WR_TRY(wr_stage_begin(device, inverse ? "inverse FFT" : "forward FFT",
                          2.0 * pass->ticks * (double)(inverse ? needs.in : needs.out)));
    WR_TRY(device->ops->fft_run(device->backend, plan, planes, spectral->route->fft_work));
    return wr_stage_end(device);
}

static wr_status launch(wr_spectral *spectral, const wr_job *job, const wr_pass *pass,
                        term_kernel kernel, wr_box box)
{
    struct {
        wr_pass pass;
        char term[WR_MAX_ARGS_BYTES];
    } args;
    args.pass = *pass;
    memcpy(args.term, job->args, job->args_bytes);
    return wr_launch(spectral->device, (wr_kernel_id)(job->first_kernel + kernel), box, &args);
}

static wr_status run_inverse(wr_spectral *spectral, const wr_job *job, const wr_pass *pass)
{
    const wr_box box = {pass->na / 2 + 1, pass->nb, pass->ticks, pass->first_tick,
                        .reals_moved = 2 * wr_term_width(job->shape)};
    WR_TRY(launch(spectral, job, pass, SPREAD, box));
    return transform(spectral, job, pass, true);
}

/* Runs of edge ticks and of inner ticks take turns. */
static wr_status run_points(wr_spectral *spectral, const wr_job *job, const wr_pass *pass)
{
    const int end = pass->first_tick + pass->ticks;
    for (int first = pass->first_tick, next = first; first < end; first = next) {
        const bool edge = wr_edge_tick(job->shape, first, pass->cells);
        while (next < end && wr_edge_tick(job->shape, next, pass->cells) == edge)
            next++;
        const wr_box box = {pass->na, pass->nb, next - first, first,
                            .reals_moved = wr_term_width(job->shape) + job->shape.outputs};
        WR_TRY(launch(spectral, job, pass, edge ? EDGE : INNER, box));
    }
    /* Here and not in WR_ADVANCE, which a slab that completes no level leaves out. */
    return job->shape.outputs > 0 ? transform(spectral, job, pass, false) : WR_OK;
}

wr_status wr_library_run(wr_spectral *spectral, const wr_stage *stage)
{
    const wr_job *job = stage->jobs;
    const wr_pass *pass = stage->passes;
    if (stage->kind == WR_INVERSE) {
        for (int n = 0; n < stage->job_count; n++)
            WR_TRY(run_inverse(spectral, &job[n], &pass[n]));
        return WR_OK;
    }
    if (stage->kind == WR_POINTS)
        return run_points(spectral, job, pass);
    if (stage->kind == WR_FORWARD)
        return launch(spectral, job, pass, GATHER,
                      (wr_box){pass->band_out.a, pass->layout.nb, pass->ticks, pass->first_tick,
                               .reals_moved = 4 * pass->outputs});
    const wr_advance_pass *advance = stage->args;
    const int fields = pass[0].outputs + pass[1].outputs + 4 * advance->args.components;
    return wr_launch(
        spectral->device, WR_KERNEL_library_advance,
        wr_mode_box(spectral, (wr_levels){advance->first_level, advance->levels}, 2 * fields),
        advance);
}
