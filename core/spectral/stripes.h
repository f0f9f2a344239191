/* The rows on which a local piece of work, such as a rotor or a fringe, has nothing to do. A row
 * runs along the fast axis, and a plane's rows are dealt into up to 64 stripes of equal width. */
#pragma once

#include "spectral/layout.h"

typedef unsigned long long wr_stripes; /* bit n stands for stripe n */

/* Of a plane of `rows` rows. It is a multiple of what any route takes together in memory. */
WR_CONSTEXPR int wr_stripe_width(int rows)
{
    return 8 * wr_ceil_div(rows, 8 * 64);
}

WR_INLINE bool wr_row_among(wr_stripes stripes, int rows, unsigned row)
{
    return stripes >> row / wr_stripe_width(rows) & 1;
}

/* The stripes with no point whose index along `axis` is one of `count` from `first`, which may
 * lie outside the grid. There are none if that is the fast axis. */
WR_INLINE wr_stripes wr_stripes_beside(wr_layout layout, int axis, int first, int count)
{
    wr_stripes beside = axis == wr_fast_axis(layout) ? 0 : ~0ULL;
    for (int row = first; row < first + count && beside; row++)
        beside &= ~(1ULL << wr_wrap(row, layout.nb) / wr_stripe_width(layout.nb));
    return beside;
}

/* How many rows are not in the `idle` stripes, and which is the nth of them. */
WR_INLINE int wr_busy_rows(wr_stripes idle, int rows)
{
    int busy = 0;
    for (int first = 0; first < rows; first += wr_stripe_width(rows), idle >>= 1)
        busy += idle & 1 ? 0 : wr_min_int(wr_stripe_width(rows), rows - first);
    return busy;
}

WR_INLINE int wr_busy_row(wr_stripes idle, int rows, int n)
{
    for (int first = 0; first <= n && idle; first += wr_stripe_width(rows), idle >>= 1)
        n += idle & 1 ? wr_stripe_width(rows) : 0;
    return n;
}
