/* NVRTC compiles a run's fused kernels from the embedded headers alone. This needs no GPU.
 * With the arguments NX NY NZ MODEL it prints their sources instead, which shows the plan. */
#include "compiler.h"
#include "spectral/route.h"
#include "support/fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool printing;
static int loaded;

static wr_status print_source(const wr_runtime *runtime, const char *source, wr_log *log,
                              wr_image *out)
{
    (void)runtime, (void)log;
    *out = (wr_image){calloc(1, 1), 1};
    return puts(source) < 0 ? WR_NO_RESOURCE : WR_OK;
}

static wr_status load(wr_backend *be, wr_image image, wr_launch_shape shape, void **kernel,
                      int *resident)
{
    (void)be, (void)shape;
    *kernel = NULL;
    *resident = 1;
    loaded += image.size > 4 && memcmp(image.bytes, "\177ELF", 4) == 0;
    return WR_OK;
}

static wr_precision precision;

static wr_status create(wr_backend *be, wr_grid grid, wr_fused_axis axis, wr_fused **out,
                        wr_layout *layout)
{
    wr_runtime h100 = {be,
                       wr_host_backend(),
                       test_log(),
                       precision,
                       {132, 32, 1024, 65536, 227 * 1024, 228 * 1024},
                       .compile = printing ? print_source : wr_gpu_compile,
                       .load = load};
    wr_gpu_name_target("sm_90", &h100);
    return wr_fused_route_create(&h100, grid, axis, out, layout);
}

/* Sets a run up without its fields, and returns the number of kernels that compiled. */
static int compile_run(int nx, int ny, int nz, int model)
{
    static const wr_fused_ops fused = WR_FUSED_ROUTE_OPS(create);
    wr_backend_ops ops = *wr_host_backend();
    ops.fused = &fused;
    wr_device *device;
    assert_ok(wr_device_open("host", precision, test_log(), &device));
    device->ops = &ops;
    device->rehearsal = true;

    test_flow t;
    test_flow_configure(&t, nx, ny, nz);
    t.config.model.sgs_model = model;
    assert_ok(wr_spectral_create(device, wr_grid_make(nx, ny, nz, nx, ny, 1),
                                 (wr_spectral_options){WR_TRANSFORMS_FUSED, WR_FUSE_AUTO, 0},
                                 &t.spectral));
    assert_ok(wr_flow_create(t.spectral, &t.config, &t.flow));
    assert_ok(wr_sgs_create(t.flow, &t.sgs));
    loaded = 0;
    assert_ok(fused.compile(t.spectral->route->fused));
    test_flow_close(&t);
    return loaded;
}

static void compiles_the_lagrangian_model(void **state)
{
    (void)state;
    precision = WR_DOUBLE;
    assert_int_equal(compile_run(48, 20, 9, 5), 13 + 14);
}

static void compiles_in_single_precision(void **state)
{
    (void)state;
    precision = WR_SINGLE;
    assert_int_equal(compile_run(16, 16, 9, 1), 13);
}

int main(int argc, char **argv)
{
    setenv("WINDROW_CACHE", "/dev/null", 1); /* nothing can be kept there */
    printing = argc == 5;
    if (printing) {
        int numbers[4];
        for (int n = 0; n < 4; n++)
            numbers[n] = (int)strtol(argv[n + 1], NULL, 10);
        return compile_run(numbers[0], numbers[1], numbers[2], numbers[3]);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(compiles_the_lagrangian_model),
                                       cmocka_unit_test(compiles_in_single_precision)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
