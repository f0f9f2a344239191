#include "case/checker.h"

#include <limits.h>

double wr_checked_number(const wr_checker *c, const char *key)
{
    return wr_key_number(c->config, c->block, key);
}

wr_status wr_check_within(const wr_checker *c, const char *key, double low, double high)
{
    const double value = wr_checked_number(c, key);
    if (value >= low && value <= high)
        return WR_OK;
    if (high == INT_MAX)
        return wr_refuse(c, key, "is %.10g; it must be at least %g", value, low);
    return wr_refuse(c, key, "is %.10g; it must be from %g to %g", value, low, high);
}

wr_status wr_check_positive(const wr_checker *c, const char *key)
{
    if (wr_checked_number(c, key) <= 0)
        return wr_refuse(c, key, "is %.10g; it must be positive", wr_checked_number(c, key));
    return wr_check_within(c, key, WR_SMALLEST_SCALE, WR_LARGEST_SCALE);
}

wr_status wr_check_bounded(const wr_checker *c, const char *key)
{
    return wr_check_within(c, key, -WR_LARGEST_SCALE, WR_LARGEST_SCALE);
}
