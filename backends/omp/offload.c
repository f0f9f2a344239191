#include "offload.h"

#include "base/real.h"

#include <stdlib.h>

enum {
    REDUCTION_THREADS = 1 << 16, /* fixed, so that the bits do not depend on the device */
    PART_ITEMS = 8,              /* a part of a reduction has at least this many */
    FOLDED_PARTS = 64            /* into one, in a round */
};

static wr_status finish_card(wr_backend *be)
{
    const bool busy = be->card_busy;
    be->card_busy = false;
    return busy ? be->card_ops.wait(be->card) : WR_OK;
}

static void offload_close(wr_backend *be)
{
    if (be->card) {
        (void)finish_card(be);
        if (be->room)
            wr_openmp_free(be->room);
        if (be->partial)
            wr_openmp_free(be->partial);
        be->card_ops.close(be->card);
    }
    free(be);
}

static wr_status offload_alloc(wr_backend *be, wr_memory kind, size_t bytes, void **out)
{
    if (kind == WR_PINNED_MEMORY || be->managed)
        return be->card_ops.alloc(be->card, kind, bytes, out);
    *out = wr_openmp_alloc(bytes);
    return *out ? WR_OK
                : wr_fail(be->log, WR_NO_RESOURCE, "OpenMP cannot allocate %zu bytes on the device",
                          bytes);
}

static void offload_release(wr_backend *be, wr_memory kind, void *memory)
{
    (void)finish_card(be);
    if (kind == WR_PINNED_MEMORY || be->managed)
        be->card_ops.release(be->card, kind, memory);
    else
        wr_openmp_free(memory);
}

static wr_status start(wr_backend *be, wr_precision precision, wr_backend_info *info)
{
    WR_TRY(be->card_ops.open(precision, be->log, &be->card, info));
    if (!wr_openmp_start(wr_card_number()))
        return wr_fail(be->log, WR_NO_RESOURCE,
                       "OpenMP finds no device that it has kernels for; was the architecture of %s "
                       "in the build's list?",
                       info->device);
    wr_card_adapt(info);
    WR_TRY(offload_alloc(be, WR_DEVICE_MEMORY, WR_ARGS_ROOM, &be->room));
    return offload_alloc(be, WR_DEVICE_MEMORY, sizeof(double) * REDUCTION_THREADS * WR_MAX_REDUCED,
                         (void **)&be->partial);
}

static wr_status offload_open(wr_precision precision, wr_log *log, wr_backend **out,
                              wr_backend_info *info)
{
    wr_backend *be = malloc(sizeof *be);
    if (!be)
        return wr_out_of_memory(log);
    *be = (wr_backend){.log = log,
                       .card_ops = wr_card_ops(),
                       .openmp = precision == WR_SINGLE ? wr_openmp_kernels_single()
                                                        : wr_openmp_kernels_double()};
    const wr_status status = start(be, precision, info);
    if (status == WR_OK)
        *out = be;
    else
        offload_close(be);
    return status;
}

static wr_status offload_zero(wr_backend *be, void *memory, size_t bytes)
{
    WR_TRY(finish_card(be));
    wr_openmp_zero(memory, bytes);
    return WR_OK;
}

static wr_status offload_copy(wr_backend *be, wr_direction direction, wr_slice slice)
{
    WR_TRY(finish_card(be));
    return wr_openmp_copy(direction, slice)
               ? WR_OK
               : wr_fail(be->log, WR_NO_RESOURCE, "OpenMP failed while copying");
}

static wr_status offload_fft_plan(wr_backend *be, wr_fft_shape shape, wr_fft **out,
                                  size_t *work_bytes)
{
    return be->card_ops.fft_plan(be->card, shape, out, work_bytes);
}

static wr_status offload_fft_run(wr_backend *be, wr_fft *plan, void *planes, void *work)
{
    be->card_busy = true;
    return be->card_ops.fft_run(be->card, plan, planes, work);
}

static void offload_fft_destroy(wr_backend *be, wr_fft *plan)
{
    be->card_ops.fft_destroy(be->card, plan);
}

/* The runtime of entry `index` of on_openacc, ready to run it after all earlier work. */
static wr_status take_turn(wr_backend *be, int index, const wr_directive_kernels **out)
{
    *out = be->on_openacc[index] ? be->openacc : be->openmp;
    if (!be->on_openacc[index])
        return finish_card(be);
    be->card_busy = true;
    return WR_OK;
}

static wr_status offload_launch(wr_backend *be, wr_kernel_id id, wr_box box, const void *args)
{
    const wr_directive_kernels *runtime;
    WR_TRY(take_turn(be, (int)id, &runtime));
    runtime->launch[id](box, args, be->room);
    return WR_OK;
}

static wr_status offload_reduce(wr_backend *be, wr_reduction_id id, wr_box box, const void *args,
                                double *out)
{
#define FOLD_OF(name, count, how) {.values = (count), .combine = (how)},
    static const wr_fold folds[] = {WR_REDUCTIONS(FOLD_OF)};
    const wr_directive_kernels *runtime;
    WR_TRY(take_turn(be, WR_KERNEL_COUNT + (int)id, &runtime));
    const int parts = wr_min_int(wr_ceil_div(box.ni * box.nj, PART_ITEMS),
                                 wr_max_int(REDUCTION_THREADS / box.nk, 1));
    runtime->reduce[id](box, args, be->room, parts, parts > 1 ? be->partial : out);
    wr_fold fold = folds[id];
    fold.nk = box.nk;
    fold.from = be->partial;
    fold.from_pitch = parts;
    for (fold.parts = parts; fold.parts > 1; fold.parts = fold.groups) {
        fold.groups = wr_ceil_div(fold.parts, FOLDED_PARTS);
        fold.to = fold.groups > 1 ? be->partial : out;
        fold.to_pitch = fold.groups > 1 ? parts : 1;
        runtime->fold(fold);
    }
    return WR_OK;
}

static wr_status offload_event_create(wr_backend *be, wr_event **out)
{
    return be->card_ops.event_create(be->card, out);
}

static wr_status offload_event_record(wr_backend *be, wr_event *event)
{
    return be->card_ops.event_record(be->card, event);
}

static wr_status offload_event_wait(wr_backend *be, wr_event *event)
{
    return be->card_ops.event_wait(be->card, event);
}

static wr_status offload_event_seconds(wr_backend *be, wr_event *from, wr_event *to,
                                       double *seconds)
{
    return be->card_ops.event_seconds(be->card, from, to, seconds);
}

static void offload_event_destroy(wr_backend *be, wr_event *event)
{
    be->card_ops.event_destroy(be->card, event);
}

wr_backend_ops wr_offload_ops(void)
{
    return (wr_backend_ops){
        .kernel_names = WR_KERNEL_NAMES,
        .open = offload_open,
        .close = offload_close,
        .alloc = offload_alloc,
        .release = offload_release,
        .zero = offload_zero,
        .copy = offload_copy,
        .fft_plan = offload_fft_plan,
        .fft_run = offload_fft_run,
        .fft_destroy = offload_fft_destroy,
        .launch = offload_launch,
        .reduce = offload_reduce,
        .event_create = offload_event_create,
        .event_record = offload_event_record,
        .event_wait = offload_event_wait,
        .event_seconds = offload_event_seconds,
        .event_destroy = offload_event_destroy,
        .wait = finish_card,
        .take_place = wr_card_ops().take_place,
    };
}
