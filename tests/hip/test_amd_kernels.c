/* The fused kernels compile for AMD's GPUs, as planned for their limits. This needs no GPU. */
#include "compiler.h"
#include "cuda/compile_run.h"
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const wr_gpu_limits mi250x = {110, 64, 1024, 65536, 64 * 1024, 64 * 1024};

static void hiprtc_compiles_for_gfx90a(void **state)
{
    (void)state;
    wr_runtime gpu = {.precision = WR_DOUBLE, .limits = mi250x, .compile = wr_gpu_compile};
    wr_gpu_name_target("gfx90a:sramecc+:xnack-", &gpu);
    assert_true(test_compile_run(gpu, 48, 20, 9, 5) > 20);
}

/* What hipRTC does, by a clang that knows later chips than Debian's hipRTC. */
static wr_status compile_with_clang(const wr_runtime *runtime, const char *source, wr_log *log,
                                    wr_image *out)
{
    const int file = memfd_create("kernel", MFD_CLOEXEC);
    char command[2048];
    (void)snprintf(command, sizeof command,
                   HIP_COMMAND " --offload-arch=%s --offload-device-only -O3 -w -DWR_WAVEFRONT=%d "
                               "-include hip/hip_runtime.h -I'" WR_SOURCE_DIR
                               "/core' -I'" WR_SOURCE_DIR
                               "/backends/gpu' -c - -o - >/proc/%d/fd/%d",
                   runtime->target, runtime->limits.warp, (int)getpid(), file);
    FILE *compiler = popen(command, "we"); /* NOLINT(cert-env33-c): all of it is the build's own */
    bool built = compiler && fputs(source, compiler) >= 0;
    if (compiler && pclose(compiler) == 0 && built) {
        out->size = lseek(file, 0, SEEK_END);
        out->bytes = malloc(out->size);
    }
    built = out->bytes && pread(file, out->bytes, out->size, 0) == (ssize_t)out->size;
    close(file);
    return built ? WR_OK : wr_fail(log, WR_NO_RESOURCE, "clang cannot compile:\n%s", source);
}

static void clang_compiles_for_gfx942(void **state)
{
    (void)state;
    const wr_runtime gpu = {.precision = WR_SINGLE,
                            .limits = mi250x,
                            .target = "gfx942",
                            .compile = compile_with_clang};
    assert_true(test_compile_run(gpu, 256, 256, 256, 1) > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(hiprtc_compiles_for_gfx90a),
                                       cmocka_unit_test(clang_compiles_for_gfx942)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
