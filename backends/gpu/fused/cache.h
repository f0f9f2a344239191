/* Compiled kernels on disk, in $WINDROW_CACHE, $XDG_CACHE_HOME/windrow or ~/.cache/windrow. */
#pragma once

#include "fused/overrides.h"

/* Reads the image of `source`, or compiles and stores it. A cache that is missing, read-only or
 * damaged only costs time. Threads and processes may call this side by side. */
wr_status wr_cached_compile(const wr_runtime *runtime, const char *source, wr_log *log,
                            wr_image *out);

/* The plan that tuning found on this model of card, for the kernel whose untuned source is given.
 */
bool wr_recall_plan(const wr_runtime *runtime, const char *source, char plan[WR_PLAN_TEXT_SIZE]);
wr_status wr_remember_plan(const wr_runtime *runtime, const char *source, const char *plan);
