/* What the hosts of a run's ranks do together. On one rank every call returns at once.
 *
 * All ranks make these calls in the same order. A rank may fail at any point and simply return its
 * status: the public API passes that to wr_ranks_fail, and whichever call the others are waiting in
 * then returns the same status and message. Only the root, rank 0, writes files and gives notices.
 */
#pragma once

#include "device/backend.h"

typedef struct wr_ranks {
    wr_world *world;
    wr_log *log;
    int rank, count;
} wr_ranks;

/* A null `world` gives one rank. */
wr_ranks wr_ranks_of(wr_world *world, wr_log *log);

static inline bool wr_is_root(wr_ranks ranks)
{
    return ranks.rank == 0;
}

/* This rank among those of its node. It is not collective. */
wr_place wr_ranks_place(wr_ranks ranks);

/* In place. Every rank gets the same bits, on every run; a maximum keeps a NaN. */
wr_status wr_ranks_sum(wr_ranks ranks, double *values, size_t count);
wr_status wr_ranks_max(wr_ranks ranks, double *values, size_t count);

/* How many ranks of this node, this one included, give the same `key`. */
wr_status wr_ranks_count_alike(wr_ranks ranks, int key, int *count);

/* From the root to all. */
wr_status wr_ranks_broadcast(wr_ranks ranks, void *data, size_t bytes);
/* From rank `from` to the root. The others have no part in it. */
wr_status wr_ranks_to_root(wr_ranks ranks, int from, void *data, size_t bytes);
wr_status wr_ranks_barrier(wr_ranks ranks);

/* Passes on a success without a word to the others. A failure ends the work of all ranks, and
 * becomes that of the lowest one that failed. */
wr_status wr_ranks_fail(wr_ranks ranks, wr_status status);
/* The same, but a success waits to see whether all ranks had one. */
wr_status wr_ranks_agree(wr_ranks ranks, wr_status status);
