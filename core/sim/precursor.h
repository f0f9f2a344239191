/* What joins a concurrent precursor to the domain `sim` that it feeds. Without a precursor, the
 * calls that take a `sim` do nothing. */
#pragma once

#include "case/config.h"

/* A precursor and inflow_type 4 come together or not at all. */
wr_status wr_precursor_check_request(const wr_config *config, wr_log *log);

/* Reads the precursor's case, with the settings that it inherits, and refuses one that does not
 * match. Free `out` after a failure too. */
wr_status wr_precursor_read_config(wr_sim *sim, wr_config *out);

/* After both have chosen their origins. */
wr_status wr_precursor_check_clock(wr_sim *sim);

/* Raises each domain's `rate` so that both take the shorter of their CFL steps. */
void wr_precursor_share_rate(wr_sim *sim);
/* With a fixed step, gives both clocks the larger CFL number. */
void wr_precursor_share_cfl(wr_sim *sim);

/* After both have projected. */
wr_status wr_precursor_hand_over(wr_sim *sim);
