/* Times reductions of each shape over 256^3 values, as a share of a copy's bandwidth.
 * Usage: bench_reductions [BACKEND] */
#include "device/device.h"
#include "flow/diagnostic_kernels.h"
#include "spectral/plane_kernels.h"
#include "stats/profile_kernels.h"

#include <stdio.h>

enum { N = 256, ROWS = N * N, WIDTH = N / 2 + 1, REPEATS = 20 };

typedef struct bench {
    wr_device *device;
    wr_complex *fields[3];
    double *out;
    wr_event *begin, *end;
    double copy_rate;
} bench;

typedef struct job {
    wr_reduction_id id;
    wr_box box;
    const void *args; /* null for the copy */
    double bytes;
} job;

static wr_status measure(const bench *b, job work, double *rate)
{
    wr_device *device = b->device;
    for (int n = -2; n < REPEATS; n++) {
        if (n == 0)
            WR_TRY(device->ops->event_record(device->backend, b->begin));
        WR_TRY(work.args
                   ? wr_reduce(device, work.id, work.box, work.args, b->out)
                   : wr_copy_within(device, b->fields[1], b->fields[0], (size_t)work.bytes / 2));
    }
    double seconds;
    WR_TRY(device->ops->event_record(device->backend, b->end));
    WR_TRY(device->ops->event_wait(device->backend, b->end));
    WR_TRY(device->ops->event_seconds(device->backend, b->begin, b->end, &seconds));
    *rate = REPEATS * work.bytes / seconds;
    return WR_OK;
}

static wr_status report(const bench *b, const char *name, job work)
{
    double rate;
    WR_TRY(measure(b, work, &rate));
    printf("%-28s %8d %8.0f %7.0f%%\n", name, work.box.nk, 1e-9 * rate, 100 * rate / b->copy_rate);
    return WR_OK;
}

/* The same memory, seen as `outputs` levels. Bytes count each value once. */
static wr_status report_shape(const bench *b, int outputs)
{
    const int rows = ROWS / outputs;
    const wr_plane_sum_args array = {{(double *)b->fields[0], N * rows, 0}, N};
    job work = {
        WR_REDUCTION_plane_sum, {N, rows, outputs, 0, .reals_moved = 1}, &array, 8.0 * N * ROWS};
    WR_TRY(report(b, "array: sum", work));
    work.id = WR_REDUCTION_plane_maximum;
    WR_TRY(report(b, "array: maximum", work));

    const wr_layout layout = {.na = N, .nb = rows, .block_shift = WR_UNBLOCKED};
    wr_kinetic_energy_args energy = {.layout = layout};
    for (int axis = 0; axis < 3; axis++)
        energy.velocity[axis] = (wr_spectrum){b->fields[axis], WIDTH * rows, 0};
    const wr_velocity_moments_args moments = {layout, energy.velocity[0], energy.velocity[1],
                                              energy.velocity[2]};
    const double level = 16.0 * WIDTH * rows;
    work = (job){WR_REDUCTION_kinetic_energy,
                 {WIDTH, rows, outputs, 0, .reals_moved = 6},
                 &energy,
                 level * (3 * outputs + 1)};
    WR_TRY(report(b, "expression: kinetic energy", work));
    work = (job){WR_REDUCTION_velocity_moments, work.box, &moments, level * 3 * outputs};
    return report(b, "expression: eight moments", work);
}

static wr_status run(bench *b)
{
    wr_device *device = b->device;
    const size_t reals = (size_t)2 * 2 * WIDTH * ROWS; /* two levels of the widest shape */
    for (int axis = 0; axis < 3; axis++) {
        WR_TRY(wr_alloc_reals(device, reals, &b->fields[axis]));
        const wr_fill_planes_args fill = {
            {.na = (int)reals, .nb = 1}, {(double *)b->fields[axis], (int)reals, 0}, 0.3 + axis};
        WR_TRY(wr_launch(device, WR_KERNEL_fill_planes,
                         (wr_box){(int)reals, 1, 1, 0, .reals_moved = 1}, &fill));
    }
    WR_TRY(wr_alloc_reals(device, (size_t)ROWS * WR_MAX_REDUCED, &b->out));
    WR_TRY(wr_event_create(device, &b->begin));
    WR_TRY(wr_event_create(device, &b->end));
    WR_TRY(measure(b, (job){.bytes = 2 * 8.0 * N * ROWS}, &b->copy_rate));
    printf("%s on %s; a copy moves %.0f GB/s\n\n%-28s %8s %8s %8s\n", device->backend_name,
           device->info.device, 1e-9 * b->copy_rate, "reduction", "outputs", "GB/s", "of copy");
    const int shapes[] = {1, 8, N, ROWS};
    for (size_t n = 0; n < sizeof shapes / sizeof *shapes; n++)
        WR_TRY(report_shape(b, shapes[n]));
    return WR_OK;
}

int main(int count, char **words)
{
    wr_log log = {0};
    bench b = {0};
    wr_status status = wr_device_open(count > 1 ? words[1] : "auto", WR_DOUBLE, &log, &b.device);
    if (status == WR_OK)
        status = run(&b);
    if (status != WR_OK)
        (void)fprintf(stderr, "%s\n", log.error);
    wr_device_close(b.device);
    return (int)status;
}
