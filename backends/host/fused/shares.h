/* Deals a march's levels out to its threads. Each begins with an equal share. Cores run at unequal
 * speeds, so one that finishes early takes over the top of the share that has most left. */
#pragma once

#include "spectral/slab.h"

#include <pthread.h>

typedef struct wr_share {
    wr_levels own;
    bool begun;
    int reached; /* the first tick that its thread has not taken up */
} wr_share;

typedef struct wr_shares {
    pthread_mutex_t lock;
    int count, room;
    wr_share *list;
} wr_shares;

enum { WR_NO_SHARE = -1 };

/* Shares 0 .. parts - 1 divide `all`. The caller's `list` has `room` for these and later ones. */
void wr_shares_open(wr_shares *shares, wr_levels all, int parts, wr_share *list, int room);
void wr_shares_close(wr_shares *shares);

/* A share's thread calls this before it takes up the ticks below `reached`, and gets the levels
 * that are still its own. They shrink only from the top, and only to above `reached`. */
wr_levels wr_share_proceed(wr_shares *shares, int share, int reached);

/* Splits off a new share for the caller, or gives WR_NO_SHARE if that would not pay. */
int wr_share_take_over(wr_shares *shares);
