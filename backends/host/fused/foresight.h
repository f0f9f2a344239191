/* A queue of memory that is wanted soon. A transform works within the first-level cache, so it has
 * the time to fetch a little of it with each butterfly. A core has only so many loads in flight:
 * fetching in bursts would stall it as surely as not fetching at all. */
#pragma once

#include "spectral/term.h"

#include <stddef.h>

enum {
    WR_CACHE_LINE = 64,
    WR_FETCH_BYTES = 2 * WR_CACHE_LINE,
    WR_PACE_VALUES = 256,
    WR_MAX_STRIPS = 2 * WR_MAX_INPUTS + 3 * WR_MAX_COMPONENTS
};

/* Runs of bytes, a stride apart. */
typedef struct wr_strip_of_runs {
    const char *start;
    ptrdiff_t run_bytes, stride, runs;
} wr_strip_of_runs;

typedef struct wr_foresight {
    const char *next, *end; /* what is left of the run in hand */
    int current, count;
    ptrdiff_t fetches; /* that the strips take in all */
    int pace;          /* fetches for WR_PACE_VALUES of the values that butterflies take */
    wr_strip_of_runs strips[WR_MAX_STRIPS];
} wr_foresight;

/* Drops whatever is left. */
static inline void wr_foresight_clear(wr_foresight *ahead)
{
    ahead->next = ahead->end = NULL;
    ahead->current = ahead->count = 0;
    ahead->fetches = 0;
    ahead->pace = 0;
}

static inline void wr_want(wr_foresight *ahead, const void *start, ptrdiff_t run_bytes,
                           ptrdiff_t stride, ptrdiff_t runs)
{
    if (run_bytes <= 0 || runs <= 0 || ahead->count == WR_MAX_STRIPS)
        return;
    ahead->strips[ahead->count++] = (wr_strip_of_runs){start, run_bytes, stride, runs};
    ahead->fetches += (run_bytes + WR_FETCH_BYTES - 1) / WR_FETCH_BYTES * runs;
}

/* Spreads the queue over butterflies that take this many values in all. */
static inline void wr_spread_fetches(wr_foresight *ahead, int values)
{
    ahead->pace = values > 0 ? (int)((ahead->fetches * WR_PACE_VALUES + values - 1) / values) : 0;
}

/* With each butterfly of a pass. */
WR_INLINE int wr_fetches_for(const wr_foresight *ahead, int radix)
{
    return wr_ceil_div(ahead->pace * radix, WR_PACE_VALUES);
}

/* False if the queue is empty. */
WR_INLINE bool wr_take_run(wr_foresight *ahead)
{
    if (ahead->current == ahead->count) {
        ahead->pace = 0;
        return false;
    }
    wr_strip_of_runs *strip = &ahead->strips[ahead->current];
    ahead->next = strip->start;
    ahead->end = strip->start + strip->run_bytes;
    strip->start += strip->stride;
    ahead->current += --strip->runs == 0;
    return true;
}

WR_INLINE void wr_fetch(wr_foresight *ahead, int fetches)
{
    for (; fetches > 0; fetches--, ahead->next += WR_FETCH_BYTES) {
        if (ahead->next >= ahead->end && !wr_take_run(ahead))
            return;
        /* The last byte of each line's worth: a run that starts within a line follows another. */
        __builtin_prefetch(ahead->next + WR_CACHE_LINE - 1, 0, 2);
        __builtin_prefetch(ahead->next + WR_FETCH_BYTES - 1, 0, 2);
    }
}
