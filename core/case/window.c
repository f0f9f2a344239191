#include "case/window.h"

#include <math.h>

/* The products often fall on whole numbers, so the order of operations is LESGO's. */
static wr_window window_ending_at(const wr_config *config, double end)
{
    const double length = config->flow_cond.fringe_region_len, nx = config->domain.nx;
    const int columns = config->windrow.fringe_columns, last = (int)floor(end * nx + 1);
    if (columns > 0)
        return (wr_window){last - columns, last - columns / 4, last};
    return (wr_window){(int)floor((end - length) * nx + 1), (int)floor((end - length / 4) * nx + 1),
                       last};
}

wr_window wr_fringe_window(const wr_config *config)
{
    return window_ending_at(config, config->flow_cond.fringe_region_end);
}

wr_window wr_sampling_window(const wr_config *config)
{
    return window_ending_at(config, config->flow_cond.sampling_region_end);
}

bool wr_fringe_relaxes(const wr_config *config)
{
    return config->flow_cond.inflow_type != WR_INFLOW_NONE &&
           !wr_config_is_set(config, "FLOW_COND", "fringe_region_end") &&
           !wr_config_is_set(config, "FLOW_COND", "fringe_region_len");
}

bool wr_fringe_blends(const wr_config *config)
{
    return config->flow_cond.inflow_type != WR_INFLOW_NONE && !wr_fringe_relaxes(config);
}
