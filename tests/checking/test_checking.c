/* The checking backend catches each mistake that it is there for. */
#include "device/device.h"
#include "spectral/plane_kernels.h"
#include "support/check.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 64 };

static wr_device *device;
static double *memory;

static int open_device(void **state)
{
    (void)state;
    return wr_device_open("checking", WR_DOUBLE, test_log(), &device) != WR_OK ||
           wr_alloc_reals(device, COUNT, &memory) != WR_OK;
}

static int close_device(void **state)
{
    (void)state;
    wr_device_close(device);
    return 0;
}

static bool faults(void (*mistake)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGSEGV, SIG_DFL);
        (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        mistake();
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV;
}

static void read_on_the_host(void)
{
    (void)*(volatile double *)memory;
}

static void fill(int count)
{
    const wr_fill_planes_args args = {{.na = count, .nb = 1}, {memory, count, 0}, 1};
    (void)wr_launch(device, WR_KERNEL_fill_planes, (wr_box){count, 1, 1, 0, .reals_moved = 0},
                    &args);
}

static void fill_all(void)
{
    fill(COUNT);
}

static void fill_one_too_many(void)
{
    fill(COUNT + 1);
}

static void stray_accesses_fault(void **state)
{
    (void)state;
    assert_false(faults(fill_all));
    assert_true(faults(read_on_the_host));
    assert_true(faults(fill_one_too_many));
}

static void scratch_starts_as_nan(void **state)
{
    (void)state;
    double *scratch, value = 0;
    assert_ok(wr_alloc_scratch(device, sizeof value, &scratch));
    assert_ok(wr_download(device, WR_AT_state, &value, scratch, sizeof value));
    assert_true(isnan(value));
}

static void a_copy_with_a_wrong_side_or_length_fails(void **state)
{
    (void)state;
    double host[COUNT + 1] = {0};
    assert_int_equal(wr_upload(device, WR_AT_state, host, memory, sizeof *host), WR_NO_RESOURCE);
    assert_int_equal(wr_download(device, WR_AT_state, memory, memory + 1, sizeof *host),
                     WR_NO_RESOURCE);
    assert_int_equal(wr_upload(device, WR_AT_state, memory, host, sizeof host), WR_NO_RESOURCE);
}

static void a_mailbox_is_nan_until_it_is_waited_for(void **state)
{
    (void)state;
    wr_mailbox box;
    assert_ok(wr_mailbox_create(device, WR_AT_cfl, sizeof(double), &box));
    assert_ok(wr_mailbox_post(device, &box, WR_TO_HOST));
    assert_true(isnan(*(double *)box.host));
    assert_ok(wr_mailbox_wait(device, &box));
    assert_near(*(double *)box.host, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stray_accesses_fault),
        cmocka_unit_test(scratch_starts_as_nan),
        cmocka_unit_test(a_copy_with_a_wrong_side_or_length_fails),
        cmocka_unit_test(a_mailbox_is_nan_until_it_is_waited_for),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
