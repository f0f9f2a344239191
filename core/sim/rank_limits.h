/* How many ranks a case can take. */
#pragma once

#include "case/config.h"
#include "parallel/ranks.h"

/* Refuses slabs that are too thin. */
wr_status wr_check_rank_limits(const wr_config *config, wr_ranks ranks);
