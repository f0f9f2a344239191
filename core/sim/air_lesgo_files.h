/* LESGO's files for the atmosphere and the inflow: scal.out, coriolis_pid.out, restartHIT.dat,
 * iwm_checkPoint.dat and iwm_track.dat. */
#pragma once

#include "windrow.h"

/* For every start but that from a checkpoint. What has no file starts afresh, and so does the
 * integral wall model, as in LESGO. In a rehearsal it only checks. */
wr_status wr_air_read_lesgo_restart(wr_sim *sim);
wr_status wr_air_write_lesgo_restart(wr_sim *sim);

/* iwm_track.dat has no time column, so a checkpoint keeps the length that is measured here, and
 * opening cuts the file back to it. Until then, rows that a killed run left do not count. */
wr_status wr_air_measure_lesgo_series(wr_sim *sim, long long *bytes);
wr_status wr_air_open_lesgo_series(wr_sim *sim);
wr_status wr_air_write_lesgo_series(wr_sim *sim);
