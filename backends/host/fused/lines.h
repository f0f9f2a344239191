/* Unnormalised transforms of WR_LANES lines at once. */
#pragma once

#include "foresight.h"
#include "lanes.h"
#include "plan.h"

#define wr_line_to_points WR_VARIANT(wr_line_to_points)
#define wr_line_to_modes WR_VARIANT(wr_line_to_modes)
#define wr_real_line_to_points WR_VARIANT(wr_real_line_to_points)
#define wr_real_line_to_modes WR_VARIANT(wr_real_line_to_modes)

/* The values that a transform's butterflies take, over all its passes. */
static inline int wr_line_work(const wr_line *line)
{
    return line->length * line->pass_count;
}

/* Complex lines, both in natural order. The second overwrites the points. The two may be one
 * line, and then mode k lies at line->place[k]. */
void wr_line_to_points(const wr_line *line, wr_complex_lanes *modes, wr_complex_lanes *points,
                       wr_foresight *ahead);
void wr_line_to_modes(const wr_line *line, wr_complex_lanes *points, wr_complex_lanes *modes,
                      wr_foresight *ahead);

/* Real lines of twice line->length points, from and to their first `band` modes in natural order.
 * With `wavenumbers`, the first gives the derivative. The second overwrites the points. `spare`
 * is room for one complex line. */
void wr_real_line_to_points(const wr_line *line, const wr_complex_lanes *modes, int band,
                            const wr_real *wavenumbers, wr_lanes *points, wr_complex_lanes *spare,
                            wr_foresight *ahead);
void wr_real_line_to_modes(const wr_line *line, wr_lanes *points, wr_real scale,
                           wr_complex_lanes *modes, int band, wr_complex_lanes *spare,
                           wr_foresight *ahead);
