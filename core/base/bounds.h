/* Values and places held between two bounds, for host and device alike. */
#pragma once

#include "base/interpolation.h"

WR_INLINE double wr_clamp(double value, double least, double most)
{
    return fmin(fmax(value, least), most);
}

/* The points round `place` on an axis that has `points` of them, a step apart from 0 on. Beyond an
 * end it is that point alone. */
WR_INLINE wr_bracket wr_clamped_bracket(double place, int points)
{
    const double within = wr_clamp(place, 0, points - 1);
    const int low = (int)within;
    const wr_bracket bracket = {low, wr_min_int(low + 1, points - 1), WR_REAL(within - low)};
    return bracket;
}

/* Rises from 0 to 1 as `t` does, and is level at both ends. */
WR_INLINE double wr_cosine_ramp(double t)
{
    return (1 - cos(WR_PI * t)) / 2;
}
