/* The netCDF files that grow along a time axis, and when their records are taken and written. */
#pragma once

#include "stats/scene.h"

typedef struct wr_series_set wr_series_set;

/* Destroy `*out` after a failure too. */
wr_status wr_series_create(const wr_scene *scene, wr_series_set **out);
void wr_series_destroy(wr_series_set *set);

/* On the root, before the first step: makes the files, or cuts them back to the clock. */
wr_status wr_series_open(wr_series_set *set);

/* Takes or queues the records that are due. It writes nothing. */
wr_status wr_series_after_step(wr_series_set *set);
/* The same for the series that end with a run's last step, if that was not due. */
wr_status wr_series_conclude(wr_series_set *set);

/* Fetches what was queued, and writes the records that should wait no longer. It must come between
 * any two of the calls above, and is best called while the device has a step to work on. */
wr_status wr_series_catch_up(wr_series_set *set);

/* On the root: puts all records that have been fetched on the disk. */
wr_status wr_series_flush(wr_series_set *set);
