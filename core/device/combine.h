/* How every backend combines the values of a reduction. */
#pragma once

#include "base/real.h"
#include "device/kernel_list.h"

WR_INLINE double wr_combine_start(int combine)
{
    return combine == WR_SUM ? 0 : -HUGE_VAL;
}

/* A maximum keeps a NaN, as wr_max does. */
WR_INLINE double wr_combine(int combine, double a, double b)
{
    if (combine == WR_SUM)
        return a + b;
    return b > a || b != b ? b : a;
}
