/* The atmosphere's and the inflow's part of a checkpoint. */
#pragma once

#include "io/archive.h"

#define WR_THETA_ITEM "temperature/theta"

wr_status wr_air_save(wr_sim *sim, wr_archive *archive);

/* What the archive lacks starts afresh. From another grid no field is loaded, and a temperature
 * that the archive holds is left for the caller to interpolate. */
wr_status wr_air_load(wr_sim *sim, wr_archive *archive, bool same_grid);
