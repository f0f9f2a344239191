/* A thread's scratch, and what its work on columns and on rows have in common.
 *
 * A tick's inputs are transformed along the slow axis, a block of columns at a time, into mixed
 * planes: modes along one axis, and points along the other. A group of rows of those then goes to
 * the points and back. Last, the columns are transformed again. The mixed planes have a slot for
 * each tick of a round. */
#pragma once

#include "foresight.h"
#include "loops.h"
#include "worker.h"

typedef struct wr_task {
    const wr_job *job;
    const wr_term_loops *loops;
    const wr_line *row_line, *column_line;
    int na, nb;                     /* the size of the term's grid */
    int slots, mixed_fields, width; /* of the mixed planes */
    wr_index pitch, stride;         /* in vectors: of a row of points, and of a field of a group */
    wr_complex_lanes *mixed;        /* [group][slot][field][column], with a row in each lane */
    wr_lanes *carry;                /* [group][field] */
    wr_lanes *peaks;                /* of one group of rows, over all groups */
    wr_column_block block;
} wr_task;

typedef struct wr_worker {
    const wr_march_part *part;
    wr_levels own;   /* ticks, or the levels of a time advance; as of this round */
    wr_levels ticks; /* that those need */
    wr_task tasks[2];
    wr_real *wavenumbers, *zeros;   /* by column */
    wr_lanes *fields, *line, *ones; /* of one group of rows */
    wr_complex_lanes *values;       /* of the line in hand, which stays in the first-level cache */
    wr_complex_lanes *kept;         /* [block][component][kind][row]; see wr_kept_rows */
    int line_vectors;
    wr_foresight ahead;
    wr_crew_shape crew;
    wr_crew_progress *progress;
    wr_part_bytes bytes;
} wr_worker;

#define wr_block_has_work WR_VARIANT(wr_block_has_work)
#define wr_work_on_block WR_VARIANT(wr_work_on_block)
#define wr_work_on_group WR_VARIANT(wr_work_on_group)
#define wr_want_block WR_VARIANT(wr_want_block)
#define wr_want_group WR_VARIANT(wr_want_group)

/* A block's turn ends the tick that has its slot and begins the next there, so that the mixed
 * planes are fetched once for both. Each kind of turn fetches ahead for the `next`, if any. */
bool wr_block_has_work(const wr_worker *w, wr_turn turn);
void wr_work_on_block(wr_worker *w, wr_turn now, wr_turn next);
void wr_work_on_group(wr_worker *w, wr_turn given, wr_turn next);

/* These queue what the turn reads first. */
void wr_want_block(wr_worker *w, wr_turn next);
void wr_want_group(wr_worker *w, wr_turn coming, wr_turn now);

static inline void wr_want_turn(wr_worker *w, wr_turn next, wr_turn now)
{
    if (next.place >= 0 && next.list == WR_BLOCKS)
        wr_want_block(w, next);
    else if (next.place >= 0)
        wr_want_group(w, next, now);
}

/* A tick below the part's own only warms the carry up. */
static inline bool wr_gives_outputs(const wr_worker *w, int tick)
{
    return tick >= w->own.first;
}

/* Then the last output follows from the first two, in modes as at the points. */
static inline bool wr_is_traceless(const wr_worker *w, const wr_task *t, int tick)
{
    return t->job->shape.traceless && !wr_is_edge(tick, w->part->march->cells);
}

static inline int wr_transformed_outputs(const wr_worker *w, const wr_task *t, int tick)
{
    return wr_gives_outputs(w, tick) ? t->job->shape.outputs - wr_is_traceless(w, t, tick) : 0;
}

static inline int wr_groups_of(int count)
{
    return wr_ceil_div(count, WR_LANES);
}

/* The Nyquist column is a block of its own, the last. */
static inline int wr_block_count(wr_layout layout)
{
    return wr_groups_of(layout.na / 2) + 1;
}

static inline wr_complex_lanes *wr_mixed_row(const wr_task *t, int group, int slot, int field)
{
    return t->mixed + (((wr_index)group * t->slots + slot) * t->mixed_fields + field) * t->width;
}

/* Where a level's new values go for now; null if it has none. */
static inline wr_complex *wr_destination(const wr_worker *w, int component, int level)
{
    const wr_whole_march *march = w->part->march;
    const wr_advance_args *args = march->advance;
    const int above_first = level - w->own.first;
    const int below_last = wr_levels_end(w->own) - 1 - level;
    if (above_first < 0 || (args->on_faces[component] && level == 0))
        return NULL;
    const bool shares_bottom = w->own.first > march->own.first;
    const bool shares_top = wr_levels_end(w->own) < wr_levels_end(march->own);
    const int slot = shares_bottom && above_first < WR_GHOSTS ? above_first
                     : shares_top && below_last < WR_GHOSTS   ? WR_GHOSTS + below_last
                                                              : -1;
    wr_complex *waiting = w->part->waiting; /* [slot][component][mode] */
    const wr_spectrum value = args->value[component];
    return slot < 0 ? wr_coefficient(value, level, 0)
                    : waiting + (wr_index)(slot * args->components + component) * value.modes;
}
