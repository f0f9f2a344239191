#include "host.h"

#include "device/combine.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ALIGNMENT = 64,
    THREADED_ITEMS = 4096, /* fewer do not pay for waking the threads */
    CELLS_A_THREAD = 4096, /* in a slab, whose scratch then stays in the second-level cache */
    REDUCTION_PARTS = 64   /* fixed, so that the bits do not depend on the number of threads */
};

struct wr_event {
    double time;
};

/* The rest of the first line of `path` that starts with `key`, after its colon. */
static bool read_setting(const char *path, const char *key, char *value, size_t size)
{
    FILE *file = fopen(path, "r");
    char line[256];
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0 && strchr(line, ':');
    if (file)
        (void)fclose(file);
    if (found) {
        const char *start = strchr(line, ':') + 1;
        start += strspn(start, " \t");
        (void)snprintf(value, size, "%.*s", (int)strcspn(start, "\n"), start);
    }
    return found;
}

static void describe(wr_backend_info *info)
{
    char text[96] = "CPU";
    const int threads = omp_get_max_threads();
    read_setting("/proc/cpuinfo", "model name", text, sizeof text);
    (void)snprintf(info->device, sizeof info->device, "%s, %d thread%s", text, threads,
                   threads == 1 ? "" : "s");
    info->free_bytes = read_setting("/proc/meminfo", "MemAvailable", text, sizeof text)
                           ? 1024 * strtoull(text, NULL, 10)
                           : (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    info->cache_cells = (size_t)CELLS_A_THREAD * threads;
}

static wr_status host_open(wr_precision precision, wr_log *log, wr_backend **out,
                           wr_backend_info *info)
{
    *out = malloc(sizeof **out);
    if (!*out)
        return wr_out_of_memory(log);
    **out =
        (wr_backend){log, precision,
                     precision == WR_SINGLE ? wr_host_kernels_single() : wr_host_kernels_double()};
    describe(info);
    return WR_OK;
}

/* Ranks that are not bound to cores of their own would otherwise each start a thread on all. */
static void host_take_place(wr_place place)
{
    const int share = wr_max_int((int)sysconf(_SC_NPROCESSORS_ONLN) / place.count, 1);
    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(wr_min_int(omp_get_max_threads(), share));
}

static void host_close(wr_backend *be)
{
    free(be);
}

static wr_status host_alloc(wr_backend *be, wr_memory kind, size_t bytes, void **out)
{
    (void)kind;
    if (posix_memalign(out, ALIGNMENT, bytes) != 0)
        return wr_fail(be->log, WR_NO_RESOURCE, "out of memory for %zu more bytes", bytes);
    return WR_OK;
}

static void host_release(wr_backend *be, wr_memory kind, void *memory)
{
    (void)be, (void)kind;
    free(memory);
}

static wr_status host_zero(wr_backend *be, void *memory, size_t bytes)
{
    (void)be;
    memset(memory, 0, bytes);
    return WR_OK;
}

static wr_status host_copy(wr_backend *be, wr_direction direction, wr_slice slice)
{
    (void)be, (void)direction;
    for (size_t row = 0; row < slice.rows; row++)
        memcpy((char *)slice.to + row * slice.to_pitch,
               (const char *)slice.from + row * slice.from_pitch, slice.row_bytes);
    return WR_OK;
}

static bool worth_threads(wr_box box)
{
    return (double)box.ni * box.nj * box.nk >= THREADED_ITEMS;
}

static wr_status host_launch(wr_backend *be, wr_kernel_id id, wr_box box, const void *args)
{
    void (*row)(const void *, int, int, int) = be->kernels->kernels[id].row;
    if (be->kernels->kernels[id].order == WR_IN_ORDER) {
#pragma omp parallel for schedule(static) if (worth_threads(box))
        for (int j = 0; j < box.nj; j++)
            for (int k = 0; k < box.nk; k++)
                row(args, box.ni, j, box.k_first + k);
    } else {
#pragma omp parallel for collapse(2) schedule(static) if (worth_threads(box))
        for (int k = 0; k < box.nk; k++)
            for (int j = 0; j < box.nj; j++)
                row(args, box.ni, j, box.k_first + k);
    }
    return WR_OK;
}

static wr_status host_reduce(wr_backend *be, wr_reduction_id id, wr_box box, const void *args,
                             double *out)
{
    const int values = be->kernels->reductions[id].values;
    const int combine = be->kernels->reductions[id].combine;
    const int parts = wr_min_int(box.nj, REDUCTION_PARTS);
    const bool many = box.nk >= omp_get_max_threads();
#pragma omp parallel for schedule(static) if (many && worth_threads(box))
    for (int k = 0; k < box.nk; k++) {
        double partial[REDUCTION_PARTS][WR_MAX_REDUCED];
#pragma omp parallel for schedule(static) if (!many && worth_threads(box))
        for (int part = 0; part < parts; part++) {
            for (int v = 0; v < values; v++)
                partial[part][v] = wr_combine_start(combine);
            for (int j = part; j < box.nj; j += parts)
                be->kernels->reductions[id].row(args, box.ni, j, box.k_first + k, partial[part]);
        }
        for (int v = 0; v < values; v++) {
            double total = wr_combine_start(combine);
            for (int part = 0; part < parts; part++)
                total = wr_combine(combine, total, partial[part][v]);
            out[(size_t)k * values + v] = total;
        }
    }
    return WR_OK;
}

static wr_status host_event_create(wr_backend *be, wr_event **out)
{
    *out = calloc(1, sizeof **out);
    return *out ? WR_OK : wr_out_of_memory(be->log);
}

static wr_status host_event_record(wr_backend *be, wr_event *event)
{
    (void)be;
    event->time = omp_get_wtime();
    return WR_OK;
}

static wr_status host_event_wait(wr_backend *be, wr_event *event)
{
    (void)be, (void)event;
    return WR_OK;
}

static wr_status host_event_seconds(wr_backend *be, wr_event *from, wr_event *to, double *seconds)
{
    (void)be;
    *seconds = to->time - from->time;
    return WR_OK;
}

static void host_event_destroy(wr_backend *be, wr_event *event)
{
    (void)be;
    free(event);
}

static wr_status host_wait(wr_backend *be)
{
    (void)be;
    return WR_OK;
}

const wr_backend_ops *wr_host_backend(void)
{
    static const wr_backend_ops ops = {
        .kernel_names = WR_KERNEL_NAMES,
        .open = host_open,
        .close = host_close,
        .alloc = host_alloc,
        .release = host_release,
        .zero = host_zero,
        .copy = host_copy,
        .fft_plan = wr_host_fft_plan,
        .fft_run = wr_host_fft_run,
        .fft_destroy = wr_host_fft_destroy,
        .launch = host_launch,
        .reduce = host_reduce,
        .event_create = host_event_create,
        .event_record = host_event_record,
        .event_wait = host_event_wait,
        .event_seconds = host_event_seconds,
        .event_destroy = host_event_destroy,
        .wait = host_wait,
        .take_place = host_take_place,
    };
    return &ops;
}
