#include "case/window.h"

#include <math.h>

/* The products often fall on whole numbers, so the order of operations is LESGO's. */
static wr_window window_ending_at(const wr_config *config, double end)
{
    const double length = config->flow_cond.fringe_region_len, nx = config->domain.nx;
    return (wr_window){(int)floor((end - length) * nx + 1), (int)floor((end - length / 4) * nx + 1),
                       (int)floor(end * nx + 1)};
}

wr_window wr_fringe_window(const wr_config *config)
{
    return window_ending_at(config, config->flow_cond.fringe_region_end);
}

wr_window wr_sampling_window(const wr_config *config)
{
    return window_ending_at(config, config->flow_cond.sampling_region_end);
}
