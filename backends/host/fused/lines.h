/* Unnormalised transforms of WR_LANES lines at once. */
#pragma once

#include "lanes.h"
#include "plan.h"

#define wr_line_to_points WR_VARIANT(wr_line_to_points)
#define wr_line_to_modes WR_VARIANT(wr_line_to_modes)
#define wr_real_line_to_points WR_VARIANT(wr_real_line_to_points)
#define wr_real_line_to_modes WR_VARIANT(wr_real_line_to_modes)

enum { WR_CACHE_LINE = 64 };

/* Memory that is wanted next, as runs of WR_LANES complex vectors. A transform works within the
 * first-level cache, so it has the time to fetch a run with each butterfly. */
typedef struct wr_wanted {
    const wr_complex_lanes *next;
    wr_index stride, runs;
} wr_wanted;

/* Complex lines, in place. Mode k lies at line->place[k]. */
void wr_line_to_points(const wr_line *line, wr_complex_lanes *values, wr_wanted *wanted);
void wr_line_to_modes(const wr_line *line, wr_complex_lanes *values, wr_wanted *wanted);

/* Real lines of twice line->length points, from and to their first `band` modes in natural order.
 * With `wavenumbers`, the first gives the derivative. The second overwrites the points. */
void wr_real_line_to_points(const wr_line *line, const wr_complex_lanes *modes, int band,
                            const wr_real *wavenumbers, wr_lanes *points, wr_wanted *wanted);
void wr_real_line_to_modes(const wr_line *line, wr_lanes *points, wr_real scale,
                           wr_complex_lanes *modes, int band, wr_wanted *wanted);
