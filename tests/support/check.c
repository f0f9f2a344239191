#include "support/check.h"

wr_log *test_log(void)
{
    static wr_log log;
    return &log;
}

double test_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-52 - 1;
}

void test_check_ok(wr_status status, const char *call, const char *file, int line)
{
    if (status == WR_OK)
        return;
    print_error("%s gave status %d: %s\n", call, (int)status, test_log()->error);
    _fail(file, line);
}

void test_check_near(double got, double want, double tolerance, const char *what, const char *file,
                     int line)
{
    if (fabs(got - want) <= tolerance)
        return;
    print_error("%s is %.17g, not within %.3g of %.17g\n", what, got, tolerance, want);
    _fail(file, line);
}
