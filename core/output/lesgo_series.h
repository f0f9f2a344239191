/* LESGO's text series: check_ke.dat and tau_wall_*.dat in `folder`, and those of the turbines. */
#pragma once

#include "windrow.h"

/* Cuts them back to the clock, before the first step. */
wr_status wr_lesgo_series_open(wr_sim *sim, const char *folder);

/* Adds the rows that are due after a step. */
wr_status wr_lesgo_series_write(wr_sim *sim, const char *folder);
