/* The limit on managed memory. Every request here stays just within what the card has free, inside
 * the margin that the backend keeps, so that even a broken limit cannot make the card page. Run it
 * with the card to itself. */
#include "support/fixture.h"

#include <string.h>

enum { INSIDE_MARGIN = 64 << 20, GIGABYTE = 1 << 30 };

static int open_managed(void **state)
{
    wr_device *device = test_device(WR_DOUBLE);
    if (device->info.can_manage)
        assert_ok(wr_device_configure(device, (wr_backend_options){.managed = true}));
    *state = device;
    return 0;
}

static int close_device(void **state)
{
    wr_device_close(*state);
    return 0;
}

static void skip_without_a_card(const wr_device *device)
{
    if (device->info.can_manage && !device->info.cpu_threads)
        return;
    print_message("$WINDROW_TEST_BACKEND names no GPU with managed memory\n");
    skip();
}

/* Not wr_alloc, which would touch the pages. */
static wr_status request(wr_device *device, size_t bytes, void **memory)
{
    return device->ops->alloc(device->backend, WR_DEVICE_MEMORY, bytes, memory);
}

static void the_last_of_the_free_memory_is_refused(void **state)
{
    wr_device *device = *state;
    skip_without_a_card(device);
    void *memory = NULL;
    assert_int_equal(request(device, device->info.free_bytes - INSIDE_MARGIN, &memory),
                     WR_NO_RESOURCE);
    assert_non_null(strstr(test_log()->error, "managed memory are refused"));
    assert_null(memory);
}

static void untouched_pages_count_as_used(void **state)
{
    wr_device *device = *state;
    skip_without_a_card(device);
    void *first = NULL, *rest = NULL;
    assert_ok(request(device, GIGABYTE, &first));
    assert_int_equal(request(device, device->info.free_bytes - GIGABYTE - INSIDE_MARGIN, &rest),
                     WR_NO_RESOURCE);
    device->ops->release(device->backend, WR_DEVICE_MEMORY, first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_last_of_the_free_memory_is_refused, open_managed,
                                        close_device),
        cmocka_unit_test_setup_teardown(untouched_pages_count_as_used, open_managed, close_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
