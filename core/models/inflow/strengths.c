#include "models/inflow/strengths.h"

#include "base/bounds.h"
#include "case/window.h"

#include <stdlib.h>

static double blend_weight(wr_window window, int m)
{
    const int ramp = window.plateau - window.start;
    return m <= ramp ? wr_cosine_ramp((double)m / ramp) : 1;
}

/* The rate in column m of 1 .. count, times the time in which the wind crosses a column.
 *
 * A spectral derivative reaches across a band that is held fast, and so carries a wake that runs
 * into one to its far side. So the first columns absorb the wake gently, and only the last two hold
 * the target. With few columns each rate counts. Those rows minimise the leak in the linearised
 * equations, over wakes of 10 to 25 cells' wavelength that move at 55 to 100% of the wind. */
static double relaxation(int count, int m)
{
    enum { TABULATED = 7, STIFF = 100 };
    static const double rows[TABULATED][TABULATED] = {{2},
                                                      {1.3, 3.2},
                                                      {0.68, 2.9, 14},
                                                      {0.54, 1.6, 8.2, 26},
                                                      {0.31, 0.96, 2.2, 17, 92},
                                                      {0.38, 1.1, 2.3, 4.8, 53, 53},
                                                      {0.31, 0.89, 1.7, 2.9, 6.2, STIFF, STIFF}};
    if (count <= TABULATED)
        return rows[count - 1][m - 1];
    return m < count ? fmin(m / (count - 0.8 - m), STIFF) : STIFF;
}

static void remark_if_short(const wr_config *config, wr_log *log, int count)
{
    enum { FEWEST_RELAXED = 4, FEWEST_BLENDED = 16 };
    const double length = config->flow_cond.fringe_region_len;
    if (wr_fringe_relaxes(config) && count < FEWEST_RELAXED)
        wr_config_notice(config, log, "DOMAIN", "Nx",
                         "is %d, which leaves the fringe too few columns to absorb all of a wake; "
                         "it needs an Nx of %.0f",
                         config->domain.nx, FEWEST_RELAXED / length);
    if (!wr_fringe_relaxes(config) && count < FEWEST_BLENDED)
        wr_config_notice(
            config, log, "FLOW_COND", "fringe_region_len",
            "is %g, which is %d columns. With fewer than %d, LESGO's fringe lets wakes "
            "back in; leave out this key and fringe_region_end for one that does not",
            length, count, FEWEST_BLENDED);
}

wr_status wr_fringe_strengths(const wr_config *config, wr_device *device, const double **out)
{
    const wr_window window = wr_fringe_window(config);
    const int count = window.end - window.start;
    remark_if_short(config, device->log, count);
    double *strength = malloc(count * sizeof *strength);
    if (!strength)
        return wr_out_of_memory(device->log);
    const bool relaxes = wr_fringe_relaxes(config);
    const double dx = wr_config_grid(config).dx;
    for (int m = 1; m <= count; m++)
        strength[m - 1] = relaxes ? relaxation(count, m) / dx : blend_weight(window, m);
    const wr_status status =
        wr_alloc_table(device, strength, count * sizeof *strength, (void *)out);
    free(strength);
    return status;
}
