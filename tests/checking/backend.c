/* The backend `checking`: the host's, but as strict as a GPU.
 *
 * - Device memory faults when host code touches it, and so does the page after each block.
 * - New memory, and what an FFT need not compute, is NaN.
 * - A copy must keep inside one block on its device side, and outside all on its host side.
 * - A copy to the host arrives only when it is waited for, and until then reads as NaN. */
#include "host/host.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POISON = 0xff, ALIGNMENT = 64 }; /* bytes of POISON are a NaN in either precision */

typedef struct block {
    char *pages, *start;
    size_t mapped, bytes; /* `mapped` is without the guard page */
    struct block *next;
} block;

typedef struct delivery {
    wr_slice slice;
    long long number;
    struct delivery *next;
    char rows[];
} delivery;

typedef struct checking {
    wr_backend host;      /* first, so that the host's operations take a `checking` as it is */
    wr_backend *original; /* of `host`, whose threads it owns */
    block *blocks;
    delivery *pending; /* the oldest first */
    long long posted;
} checking;

typedef struct checked_event {
    wr_event *timer;
    long long posted; /* the deliveries that precede it */
} checked_event;

typedef struct checked_fft {
    wr_fft *plan;
    wr_fft_shape shape;
} checked_fft;

#define HOST wr_host_backend()

static checking *self(wr_backend *be)
{
    return (checking *)be;
}

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void protect(wr_backend *be, int access)
{
    for (const block *b = self(be)->blocks; b; b = b->next)
        if (mprotect(b->pages, b->mapped, access) != 0)
            abort();
}

static void unlock(wr_backend *be)
{
    protect(be, PROT_READ | PROT_WRITE);
}

static wr_status lock(wr_backend *be, wr_status status)
{
    protect(be, PROT_NONE);
    return status;
}

static wr_status check_side(wr_backend *be, const void *memory, size_t bytes, bool on_device)
{
    const uintptr_t first = (uintptr_t)memory;
    const block *b = self(be)->blocks;
    while (b && (first < (uintptr_t)b->start || first >= (uintptr_t)b->start + b->bytes))
        b = b->next;
    if (on_device ? b && first + bytes <= (uintptr_t)b->start + b->bytes : !b)
        return WR_OK;
    return wr_fail(be->log, WR_NO_RESOURCE, "checking: %zu bytes at %p are not %s memory", bytes,
                   memory, on_device ? "one block of device" : "host");
}

static wr_status deliver(wr_backend *be, long long posted)
{
    for (delivery *d; (d = self(be)->pending) && d->number < posted; free(d)) {
        self(be)->pending = d->next;
        (void)HOST->copy(be, WR_TO_HOST, d->slice);
    }
    return WR_OK;
}

static wr_status checking_wait(wr_backend *be)
{
    return deliver(be, self(be)->posted);
}

static wr_status checking_open(wr_precision precision, wr_log *log, wr_backend **out,
                               wr_backend_info *info)
{
    wr_backend *host;
    WR_TRY(HOST->open(precision, log, &host, info));
    checking *be = calloc(1, sizeof *be);
    if (be)
        *be = (checking){.host = *host, .original = host};
    else
        HOST->close(host);
    info->poisons = true;
    *out = (wr_backend *)be;
    return be ? WR_OK : wr_out_of_memory(log);
}

static wr_status checking_alloc(wr_backend *be, wr_memory kind, size_t bytes, void **out)
{
    if (kind == WR_PINNED_MEMORY) {
        WR_TRY(HOST->alloc(be, kind, bytes, out));
        memset(*out, POISON, bytes);
        return WR_OK;
    }
    const size_t mapped = (bytes / page_bytes() + 1) * page_bytes();
    block *b = malloc(sizeof *b);
    char *pages =
        b ? mmap(NULL, mapped + page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
          : MAP_FAILED;
    if (pages == MAP_FAILED) {
        free(b);
        return wr_out_of_memory(be->log);
    }
    *b = (block){pages, pages + (mapped - bytes) / ALIGNMENT * ALIGNMENT, mapped, bytes,
                 self(be)->blocks};
    self(be)->blocks = b;
    *out = b->start;
    unlock(be);
    memset(pages, POISON, mapped);
    return lock(be, WR_OK);
}

static void checking_release(wr_backend *be, wr_memory kind, void *memory)
{
    (void)checking_wait(be);
    if (kind == WR_PINNED_MEMORY) {
        HOST->release(be, kind, memory);
        return;
    }
    block **link = &self(be)->blocks;
    while ((*link)->start != memory)
        link = &(*link)->next;
    block *b = *link;
    *link = b->next;
    (void)munmap(b->pages, b->mapped + page_bytes());
    free(b);
}

static wr_status checking_zero(wr_backend *be, void *memory, size_t bytes)
{
    WR_TRY(check_side(be, memory, bytes, true));
    unlock(be);
    return lock(be, HOST->zero(be, memory, bytes));
}

static wr_status post(wr_backend *be, wr_slice slice)
{
    delivery *d = malloc(sizeof *d + slice.rows * slice.row_bytes), **last = &self(be)->pending;
    if (!d)
        return wr_out_of_memory(be->log);
    *d = (delivery){
        {slice.to, d->rows, slice.row_bytes, slice.rows, slice.to_pitch, slice.row_bytes},
        self(be)->posted++,
        NULL};
    for (size_t row = 0; row < slice.rows; row++) {
        memcpy(d->rows + row * slice.row_bytes, (const char *)slice.from + row * slice.from_pitch,
               slice.row_bytes);
        memset((char *)slice.to + row * slice.to_pitch, POISON, slice.row_bytes);
    }
    while (*last)
        last = &(*last)->next;
    *last = d;
    return WR_OK;
}

static wr_status checking_copy(wr_backend *be, wr_direction direction, wr_slice slice)
{
    WR_TRY(check_side(be, slice.to, (slice.rows - 1) * slice.to_pitch + slice.row_bytes,
                      direction != WR_TO_HOST));
    WR_TRY(check_side(be, slice.from, (slice.rows - 1) * slice.from_pitch + slice.row_bytes,
                      direction != WR_TO_DEVICE));
    unlock(be);
    return lock(be, direction == WR_TO_HOST ? post(be, slice) : HOST->copy(be, direction, slice));
}

static wr_status checking_fft_plan(wr_backend *be, wr_fft_shape shape, wr_fft **out,
                                   size_t *work_bytes)
{
    wr_fft *plan;
    WR_TRY(HOST->fft_plan(be, shape, &plan, work_bytes));
    checked_fft *checked = malloc(sizeof *checked);
    if (!checked) {
        HOST->fft_destroy(be, plan);
        return wr_out_of_memory(be->log);
    }
    *checked = (checked_fft){plan, shape};
    *out = (wr_fft *)checked;
    return WR_OK;
}

static wr_status checking_fft_run(wr_backend *be, wr_fft *plan, void *planes, void *work)
{
    const checked_fft *checked = (checked_fft *)plan;
    const wr_fft_shape shape = checked->shape;
    const size_t mode = 2 * (be->precision == WR_SINGLE ? sizeof(float) : sizeof(double));
    const size_t width = shape.columns / 2 + 1, rows = (size_t)shape.rows * shape.planes;
    WR_TRY(check_side(be, planes, rows * width * mode, true));
    unlock(be);
    const wr_status status = HOST->fft_run(be, checked->plan, planes, work);
    for (size_t row = 0; row < rows && !shape.inverse; row++)
        memset((char *)planes + (row * width + shape.band) * mode, POISON,
               (width - shape.band) * mode);
    return lock(be, status);
}

static void checking_fft_destroy(wr_backend *be, wr_fft *plan)
{
    HOST->fft_destroy(be, ((checked_fft *)plan)->plan);
    free(plan);
}

static wr_status checking_launch(wr_backend *be, wr_kernel_id id, wr_box box, const void *args)
{
    unlock(be);
    return lock(be, HOST->launch(be, id, box, args));
}

static wr_status checking_reduce(wr_backend *be, wr_reduction_id id, wr_box box, const void *args,
                                 double *out)
{
    WR_TRY(check_side(be, out, sizeof *out * box.nk * be->kernels->reductions[id].values, true));
    unlock(be);
    return lock(be, HOST->reduce(be, id, box, args, out));
}

static checked_event *event_of(wr_event *event)
{
    return (checked_event *)event;
}

static wr_status checking_event_create(wr_backend *be, wr_event **out)
{
    checked_event *event = calloc(1, sizeof *event);
    const wr_status status =
        event ? HOST->event_create(be, &event->timer) : wr_out_of_memory(be->log);
    if (status == WR_OK)
        *out = (wr_event *)event;
    else
        free(event);
    return status;
}

static wr_status checking_event_record(wr_backend *be, wr_event *event)
{
    event_of(event)->posted = self(be)->posted;
    return HOST->event_record(be, event_of(event)->timer);
}

static wr_status checking_event_wait(wr_backend *be, wr_event *event)
{
    return deliver(be, event_of(event)->posted);
}

static wr_status checking_event_seconds(wr_backend *be, wr_event *from, wr_event *to,
                                        double *seconds)
{
    return HOST->event_seconds(be, event_of(from)->timer, event_of(to)->timer, seconds);
}

static void checking_event_destroy(wr_backend *be, wr_event *event)
{
    HOST->event_destroy(be, event_of(event)->timer);
    free(event);
}

static void checking_close(wr_backend *be)
{
    (void)checking_wait(be);
    HOST->close(self(be)->original);
    free(be);
}

const wr_backend_ops *wr_plugin_backend(void)
{
    static const wr_backend_ops ops = {
        .kernel_names = WR_KERNEL_NAMES,
        .open = checking_open,
        .close = checking_close,
        .alloc = checking_alloc,
        .release = checking_release,
        .zero = checking_zero,
        .copy = checking_copy,
        .fft_plan = checking_fft_plan,
        .fft_run = checking_fft_run,
        .fft_destroy = checking_fft_destroy,
        .launch = checking_launch,
        .reduce = checking_reduce,
        .event_create = checking_event_create,
        .event_record = checking_event_record,
        .event_wait = checking_event_wait,
        .event_seconds = checking_event_seconds,
        .event_destroy = checking_event_destroy,
        .wait = checking_wait,
    };
    return &ops;
}
