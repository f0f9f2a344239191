/* Linear interpolation in one and in three dimensions, for host and device alike. */
#pragma once

#include "base/real.h"

/* Two neighbours along an axis, and the weight of the second. */
typedef struct wr_bracket {
    int low, high;
    wr_real t;
} wr_bracket;

/* The points round `index` + `shift` on an axis that repeats after `period` points. */
WR_INLINE wr_bracket wr_periodic_bracket(int index, wr_real shift, int period)
{
    const wr_real whole = wr_floor(shift);
    int low = index + (int)whole;
#ifdef WR_KERNELS_IN_VECTORS /* the same, with no branch and no division of integers */
    low -= period * (int)floor((double)low / period);
#else
    if (low < 0 || low >= period)
        low = wr_wrap(low, period);
#endif
    const wr_bracket bracket = {low, low + 1 < period ? low + 1 : 0, shift - whole};
    return bracket;
}

/* For fields. Exact at t = 0 and t = 1, however much the two ends differ. */
WR_INLINE wr_real wr_blend(wr_real low, wr_real high, wr_real t)
{
    return (1 - t) * low + t * high;
}

/* For tables and time filters, in which a steady value must stay as it is: exact where the two ends
 * are equal. It is in double precision in any run. */
WR_INLINE double wr_between(double low, double high, double t)
{
    return low + t * (high - low);
}

/* The corners of a cell are numbered with x running fastest, and z slowest. */
enum { WR_CORNERS = 8 };

/* 1 if a corner lies at the high end of `axis`, else 0. */
WR_CONSTEXPR int wr_corner_side(int corner, int axis)
{
    return corner >> axis & 1;
}

WR_INLINE int wr_corner_index(wr_bracket bracket, int corner, int axis)
{
    return wr_corner_side(corner, axis) ? bracket.high : bracket.low;
}

WR_INLINE wr_real wr_bilinear(const wr_real *corners, wr_real tx, wr_real ty)
{
    return wr_blend(wr_blend(corners[0], corners[1], tx), wr_blend(corners[2], corners[3], tx), ty);
}

/* As a weighted sum, so that several fields at one place share the weights. */
WR_INLINE wr_real wr_trilinear(const wr_real corners[WR_CORNERS], wr_real tx, wr_real ty,
                               wr_real tz)
{
    wr_real sum = 0;
    for (int n = 0; n < WR_CORNERS; n++)
        sum += (wr_corner_side(n, 0) ? tx : 1 - tx) * (wr_corner_side(n, 1) ? ty : 1 - ty) *
               (wr_corner_side(n, 2) ? tz : 1 - tz) * corners[n];
    return sum;
}
