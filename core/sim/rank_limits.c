#include "sim/rank_limits.h"

#include "spectral/slab.h"

wr_status wr_check_rank_limits(const wr_config *config, wr_ranks ranks)
{
    if (ranks.count == 1)
        return WR_OK;
    if (config->domain.nz < WR_GHOSTS * ranks.count)
        return wr_config_fail(
            config, ranks.log, "DOMAIN", "Nz",
            "gives %d levels, and each of the %d ranks needs %d; start at most %d",
            config->domain.nz, ranks.count, WR_GHOSTS,
            wr_max_int(config->domain.nz / WR_GHOSTS, 1));
    return WR_OK;
}
