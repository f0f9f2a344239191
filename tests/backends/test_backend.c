/* Each operation of a backend against a plain reference. */
#include "spectral/plane_kernels.h"
#include "stats/profile_kernels.h"
#include "support/fields.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

static double *to_device(wr_device *device, const double *host, size_t count)
{
    double *memory;
    assert_ok(wr_alloc_table(device, host, count * sizeof *host, &memory));
    return memory;
}

static void from_device(wr_device *device, double *host, const double *memory, size_t count)
{
    assert_ok(wr_download(device, WR_AT_state, host, memory, count * sizeof *host));
}

static void new_memory_is_zero_and_counted(void **state)
{
    (void)state;
    wr_device *device = test_device(WR_DOUBLE);
    double *memory, host[37];
    assert_ok(wr_alloc_reals(device, 37, &memory));
    memset(host, 0xff, sizeof host);
    from_device(device, host, memory, 37);
    for (int n = 0; n < 37; n++)
        assert_near(host[n], 0, 0);
    assert_int_equal(device->bytes, sizeof host);
    wr_device_close(device);
}

static void strided_slices_move_only_their_runs(void **state)
{
    (void)state;
    enum { ROWS = 5, RUN = 3, HOST_PITCH = 7, DEVICE_PITCH = 11, SIZE = ROWS * DEVICE_PITCH };
    const size_t real = sizeof(double);
    wr_device *device = test_device(WR_DOUBLE);
    double *host = test_random_values(SIZE, 1), *memory, whole[SIZE], packed[ROWS * RUN];
    assert_ok(wr_alloc_reals(device, SIZE, &memory));
    assert_ok(wr_transfer(
        device, WR_AT_output_planes, WR_TO_DEVICE,
        (wr_slice){memory + 2, host, RUN * real, ROWS, DEVICE_PITCH * real, HOST_PITCH * real}));
    assert_ok(wr_transfer(
        device, WR_AT_output_planes, WR_TO_HOST,
        (wr_slice){packed, memory + 2, RUN * real, ROWS, RUN * real, DEVICE_PITCH * real}));
    from_device(device, whole, memory, SIZE);
    for (int n = 0; n < SIZE; n++) {
        const int row = n / DEVICE_PITCH, place = n % DEVICE_PITCH - 2;
        const bool inside = place >= 0 && place < RUN;
        assert_near(whole[n], inside ? host[row * HOST_PITCH + place] : 0, 0);
        if (inside)
            assert_near(packed[row * RUN + place], whole[n], 0);
    }
    const wr_traffic traffic = device->ledger[WR_AT_output_planes];
    assert_int_equal(traffic.calls, 2);
    assert_int_equal(traffic.bytes_to_device, sizeof packed);
    assert_int_equal(traffic.bytes_to_host, sizeof packed);
    free(host);
    wr_device_close(device);
}

static void a_mailbox_goes_both_ways(void **state)
{
    (void)state;
    wr_device *device = test_device(WR_DOUBLE);
    wr_mailbox out, back;
    assert_ok(wr_mailbox_create(device, WR_AT_blade_loads, 2 * sizeof(double), &out));
    assert_ok(wr_mailbox_create(device, WR_AT_blade_points, 2 * sizeof(double), &back));
    memcpy(out.host, (double[]){2.5, -7}, out.bytes);
    assert_ok(wr_mailbox_post(device, &out, WR_TO_DEVICE));
    assert_ok(wr_copy_within(device, back.device, out.device, out.bytes));
    assert_ok(wr_mailbox_post(device, &back, WR_TO_HOST));
    assert_ok(wr_mailbox_wait(device, &back));
    assert_memory_equal(back.host, out.host, out.bytes);
    wr_device_close(device);
}

static void transform(wr_device *device, wr_fft_shape shape, double *planes)
{
    wr_fft *plan;
    size_t work_bytes;
    void *work;
    assert_ok(device->ops->fft_plan(device->backend, shape, &plan, &work_bytes));
    assert_ok(wr_alloc(device, work_bytes, &work));
    assert_ok(device->ops->fft_run(device->backend, plan, planes, work));
    assert_ok(wr_wait(device));
    device->ops->fft_destroy(device->backend, plan);
}

static double complex plain_dft(const double *plane, wr_fft_shape shape, int a, int b)
{
    double complex sum = 0;
    for (int j = 0; j < shape.rows; j++)
        for (int i = 0; i < shape.columns; i++)
            sum +=
                plane[j * 2 * (shape.columns / 2 + 1) + i] *
                cexp(-2 * WR_PI * I * ((double)a * i / shape.columns + (double)b * j / shape.rows));
    return sum;
}

static void check_transforms(int columns, int rows, int planes, int band)
{
    wr_device *device = test_device(WR_DOUBLE);
    const int width = columns / 2 + 1, plane = 2 * width * rows, count = plane * planes;
    double *values = test_random_values(count, 2), *got = test_random_values(count, 3);
    double *memory = to_device(device, values, count);
    wr_fft_shape shape = {columns, rows, planes, band, false};
    transform(device, shape, memory);
    from_device(device, got, memory, count);
    for (int n = 0; n < count; n += 2) {
        const int a = n / 2 % width, b = n % plane / (2 * width);
        if (a < band)
            assert_near(
                cabs(got[n] + I * got[n + 1] - plain_dft(values + n - n % plane, shape, a, b)), 0,
                1e-12);
    }
    if (band == width) {
        shape.inverse = true;
        transform(device, shape, memory);
        from_device(device, got, memory, count);
        for (int n = 0; n < count; n++)
            if (n % (2 * width) < columns)
                assert_near(got[n] / (columns * rows), values[n], 1e-14);
    }
    free(values);
    free(got);
    wr_device_close(device);
}

static void transforms_match_the_plain_sums(void **state)
{
    (void)state;
    check_transforms(16, 12, 2, 9);
    check_transforms(15, 21, 3, 8);
    check_transforms(22, 9, 1, 12);
    check_transforms(24, 10, 5, 9);
}

static void a_launch_covers_its_box_and_no_more(void **state)
{
    (void)state;
    enum { NA = 13, NB = 7, LEVELS = 5, SIZE = NA * NB * LEVELS };
    wr_device *device = test_device(WR_DOUBLE);
    wr_fill_planes_args args = {{.na = NA, .nb = NB}, {NULL, NA * NB, 10}, 4.5};
    assert_ok(wr_alloc_reals(device, SIZE, &args.field.data));
    assert_ok(
        wr_launch(device, WR_KERNEL_fill_planes, (wr_box){11, 5, 3, 11, .reals_moved = 0}, &args));
    double got[SIZE];
    from_device(device, got, args.field.data, SIZE);
    for (int n = 0; n < SIZE; n++) {
        const int level = n / (NA * NB);
        assert_near(got[n], n % NA < 11 && n / NA % NB < 5 && level >= 1 && level <= 3 ? 4.5 : 0,
                    0);
    }
    wr_device_close(device);
}

static void check_reductions(int ni, int nj, int nk)
{
    wr_device *device = test_device(WR_DOUBLE);
    const size_t plane = (size_t)ni * nj;
    double *values = test_random_values(plane * nk, 4), *got = malloc(sizeof(double) * 4 * nk),
           *out;
    const wr_plane_sum_args args = {{to_device(device, values, plane * nk), (int)plane, 3}, ni};
    const wr_reduction_id ids[] = {WR_REDUCTION_plane_sum, WR_REDUCTION_plane_size,
                                   WR_REDUCTION_plane_maximum, WR_REDUCTION_plane_sum};
    assert_ok(wr_alloc(device, sizeof(double) * 4 * nk, &out));
    for (size_t n = 0; n < 4; n++)
        assert_ok(wr_reduce(device, ids[n], (wr_box){ni, nj, nk, 3, .reals_moved = 1}, &args,
                            out + n * nk));
    from_device(device, got, out, (size_t)4 * nk);
    for (int k = 0; k < nk; k++) {
        long double sum = 0, size = 0, most = -1;
        for (size_t n = k * plane; n < (k + 1) * plane; n++) {
            sum += values[n];
            size += fabs(values[n]);
            most = fmaxl(most, values[n]);
        }
        assert_near(got[k], (double)sum, 1e-14 * (double)size);
        assert_near(got[nk + k], (double)size, 1e-14 * (double)size);
        assert_near(got[2 * nk + k], (double)most, 0);
        assert_near(got[3 * nk + k], got[k], 0); /* the same bits each time */
    }
    free(values);
    free(got);
    wr_device_close(device);
}

static void reductions_into_one_few_and_many_outputs(void **state)
{
    (void)state;
    check_reductions(1, 1, 1);
    check_reductions(701, 303, 1);
    check_reductions(97, 61, 5);
    check_reductions(5, 3, 70001);
    check_reductions(37, 11, 2051);
    check_reductions(1, 3001, 2);
    check_reductions(70001, 1, 1);
}

/* Eight values an item, from three arrays on two levels. The host calls the same formula. */
static void check_expression(int na, int nb, int nk)
{
    wr_device *device = test_device(WR_DOUBLE);
    const int width = na / 2 + 1, modes = width * nb;
    const size_t count = (size_t)2 * modes * nk, results = (size_t)nk * WR_MOMENT_COUNT;
    double *values = test_random_values(3 * count, 6), *got = test_random_values(results, 7), *out;
    double *sides[] = {values, to_device(device, values, 3 * count)};
    wr_velocity_moments_args args[2];
    for (int n = 0; n < 2; n++)
        args[n] = (wr_velocity_moments_args){{na, nb, 0, WR_UNBLOCKED, 1, 1, 0},
                                             {(wr_complex *)sides[n], modes, 0},
                                             {(wr_complex *)(sides[n] + count), modes, 0},
                                             {(wr_complex *)(sides[n] + 2 * count), modes, 0}};
    assert_ok(wr_alloc_reals(device, results, &out));
    assert_ok(wr_reduce(device, WR_REDUCTION_velocity_moments,
                        (wr_box){width, nb, nk, 0, .reals_moved = 6}, &args[1], out));
    from_device(device, got, out, results);
    for (int k = 0; k < nk; k++) {
        long double sums[WR_MOMENT_COUNT] = {0};
        for (int n = 0; n < modes; n++) {
            double item[WR_MOMENT_COUNT];
            wr_velocity_moments_at(&args[0], n % width, n / width, k, item);
            for (int v = 0; v < WR_MOMENT_COUNT; v++)
                sums[v] += item[v];
        }
        for (int v = 0; v < WR_MOMENT_COUNT; v++) /* an item is of order 1 */
            assert_near(got[k * WR_MOMENT_COUNT + v], (double)sums[v], 1e-14 * modes);
    }
    free(values);
    free(got);
    wr_device_close(device);
}

static void expressions_into_one_few_and_many_outputs(void **state)
{
    (void)state;
    check_expression(402, 310, 1);
    check_expression(66, 46, 5);
    check_expression(6, 4, 9001);
}

static void single_precision_has_its_own_kernels(void **state)
{
    (void)state;
    enum { NA = 33, NB = 9 };
    wr_device *device = test_device(WR_SINGLE);
    wr_fill_planes_args fill = {{.na = NA, .nb = NB}, {NULL, NA * NB, 0}, 0.1};
    const wr_box box = {NA, NB, 1, 0, .reals_moved = 1};
    double *out, got;
    assert_ok(wr_alloc_reals(device, (size_t)NA * NB, &fill.field.data));
    assert_ok(wr_alloc(device, sizeof got, &out));
    assert_ok(wr_launch(device, WR_KERNEL_fill_planes, box, &fill));
    assert_ok(
        wr_reduce(device, WR_REDUCTION_plane_sum, box, &(wr_plane_sum_args){fill.field, NA}, out));
    from_device(device, &got, out, 1);
    assert_near(got, NA * NB * (double)0.1F, 0); /* the sums are in double, and so exact */
    wr_device_close(device);
}

static void clearing_takes_any_run_of_bytes(void **state)
{
    (void)state;
    wr_device *device = test_device(WR_DOUBLE);
    char host[] = "abcdefghijklmnopqrstuvwxyz", *memory;
    assert_ok(wr_alloc_table(device, host, sizeof host, &memory));
    assert_ok(wr_zero(device, memory + 1, 3));
    assert_ok(wr_zero(device, memory + 8, 16));
    assert_ok(wr_download(device, WR_AT_state, host, memory, sizeof host));
    assert_memory_equal(host, "a\0\0\0efgh\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0yz", sizeof host);
    wr_device_close(device);
}

static void a_maximum_keeps_a_nan(void **state)
{
    (void)state;
    wr_device *device = test_device(WR_DOUBLE);
    double *values = test_random_values(5000, 5), *out, got;
    values[1234] = NAN;
    const wr_plane_maximum_args args = {{to_device(device, values, 5000), 5000, 0}, 100};
    assert_ok(wr_alloc(device, sizeof got, &out));
    assert_ok(wr_reduce(device, WR_REDUCTION_plane_maximum,
                        (wr_box){100, 50, 1, 0, .reals_moved = 1}, &args, out));
    from_device(device, &got, out, 1);
    assert_true(isnan(got));
    free(values);
    wr_device_close(device);
}

static void an_unknown_backend_is_bad_input(void **state)
{
    (void)state;
    wr_device *device;
    assert_int_equal(wr_device_open("abacus", WR_DOUBLE, test_log(), &device), WR_BAD_INPUT);
    assert_non_null(strstr(test_log()->error, "abacus"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_memory_is_zero_and_counted),
        cmocka_unit_test(strided_slices_move_only_their_runs),
        cmocka_unit_test(a_mailbox_goes_both_ways),
        cmocka_unit_test(transforms_match_the_plain_sums),
        cmocka_unit_test(a_launch_covers_its_box_and_no_more),
        cmocka_unit_test(reductions_into_one_few_and_many_outputs),
        cmocka_unit_test(expressions_into_one_few_and_many_outputs),
        cmocka_unit_test(single_precision_has_its_own_kernels),
        cmocka_unit_test(clearing_takes_any_run_of_bytes),
        cmocka_unit_test(a_maximum_keeps_a_nan),
        cmocka_unit_test(an_unknown_backend_is_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
