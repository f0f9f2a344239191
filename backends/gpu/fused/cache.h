/* Compiled kernels on disk, in $WINDROW_CACHE, $XDG_CACHE_HOME/windrow or ~/.cache/windrow. */
#pragma once

#include "fused/runtime.h"

/* Reads the image of `source`, or compiles and stores it. A cache that is missing, read-only or
 * damaged only costs time. Threads and processes may call this side by side. */
wr_status wr_cached_compile(const wr_runtime *runtime, const char *source, wr_log *log,
                            wr_image *out);
