/* The host backend's threads.
 *
 * OpenMP's settings give their number and their places, but its barriers wait for every thread, and
 * spin while they do: on a busy machine two threads are then far slower than one. Here a part that
 * its own thread has not begun is taken by whichever is free, and idle threads soon sleep. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct wr_team wr_team;

/* Null without memory. Threads start when they are first needed. */
wr_team *wr_team_create(bool flush_subnormals);
void wr_team_destroy(wr_team *team);

/* The calling thread counts. */
int wr_team_size(const wr_team *team);

/* The parts into which `amount` of work is best cut: one a thread, and none below `least`. */
int wr_team_parts(const wr_team *team, double amount, double least);

/* Does parts 0 .. parts - 1, at most one for each thread, and returns when all are done. They may
 * run in any order and on one thread, so none may wait for another. */
typedef void wr_team_work(const void *context, int part, int parts);
void wr_team_run(wr_team *team, int parts, wr_team_work *work, const void *context);

/* The first of `count` items that belongs to `part`; the next part's first ends its run. */
static inline size_t wr_part_start(size_t count, int part, int parts)
{
    return count * (size_t)part / (size_t)parts;
}
