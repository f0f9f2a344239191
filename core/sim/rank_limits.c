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
    const struct {
        bool on;
        const char *block, *key, *module;
    } whole_column[] = {
        {config->windrow.scalars, "WINDROW", "with", "temperature"},
        {config->windrow.precursor[0], "WINDROW", "precursor", "a precursor"},
        {config->flow_cond.inflow_type != 0, "FLOW_COND", "inflow_type", "an inflow"},
        {config->flow_cond.lbc_mom > WR_MOM_LOG_LAW, "FLOW_COND", "lbc_mom",
         "the integral wall model"},
    };
    for (size_t n = 0; n < sizeof whole_column / sizeof *whole_column; n++)
        if (whole_column[n].on)
            return wr_config_fail(config, ranks.log, whole_column[n].block, whole_column[n].key,
                                  "asks for %s, which runs on one rank only; start without mpirun",
                                  whole_column[n].module);
    return WR_OK;
}
