/* The work on groups of rows: from the mixed planes to the points, and back. */
#include "lines.h"
#include "task.h"

#include <string.h>

/* One tick of one group. */
typedef struct turn {
    int group, slot, tick;
} turn;

static turn turn_of(const wr_worker *w, wr_turn given)
{
    return (turn){given.place, given.number % w->crew.slots, w->ticks.first + given.number};
}

static int rows_in(const wr_task *t, int group)
{
    return wr_min_int(WR_LANES, t->nb - group * WR_LANES);
}

static void rows_to_points(wr_worker *w, const wr_task *t, turn now, int field)
{
    const wr_term_shape shape = t->job->shape;
    const int slope = field - shape.inputs;
    const bool along_rows = slope >= 0 && (slope >= shape.slopes) == t->block.layout.swapped;
    const int from = slope < 0 ? field : slope % shape.slopes + (along_rows ? 0 : shape.inputs);
    wr_lanes *to = w->fields + field * t->stride;
    const bool in_lanes = wr_keeps_lanes(shape);
    wr_real_line_to_points(t->row_line, wr_mixed_row(t, now.group, now.slot, from),
                           t->job->band_in.a, along_rows ? w->wavenumbers : NULL,
                           in_lanes ? to : w->line, w->values, &w->ahead);
    const wr_lanes *line = w->line;
    const wr_index pitch = t->pitch;
    for (wr_index n = 0; n < pitch && !in_lanes; n++)
        wr_transpose_tile(line + n * WR_LANES, 1, WR_LANES, to + n, pitch, WR_LANES);
}

static void rows_to_modes(wr_worker *w, const wr_task *t, turn now, int field)
{
    const bool in_lanes = wr_keeps_lanes(t->job->shape);
    wr_lanes *from = w->fields + field * t->stride, *line = w->line;
    const wr_index pitch = t->pitch;
    const int rows = rows_in(t, now.group);
    for (wr_index n = 0; n < pitch && !in_lanes; n++)
        wr_transpose_tile(from + n, pitch, rows, line + n * WR_LANES, 1, WR_LANES);
    wr_real_line_to_modes(t->row_line, in_lanes ? from : line, 1 / WR_REAL(t->na * t->nb),
                          wr_mixed_row(t, now.group, now.slot, field), t->job->band_out.a,
                          w->values, &w->ahead);
}

static wr_lanes *carry_of(const wr_task *t, int group)
{
    return t->carry + group * t->stride * wr_kept_carry(t->job->shape);
}

/* From `rows` rows of a stored plane, which need not be aligned. */
static void turn_into_lanes(const wr_real *from, int rows, wr_index na, wr_lanes *to)
{
    wr_index a = 0;
    for (; a + WR_LANES <= na; a += WR_LANES) {
        wr_lanes tile[WR_LANES];
        WR_UNROLL
        for (int row = 0; row < WR_LANES; row++)
            memcpy(&tile[row], from + wr_min_int(row, rows - 1) * na + a, sizeof *tile);
        wr_transpose_tile(tile, 1, WR_LANES, to + a, 1, WR_LANES);
    }
    for (; a < na; a++)
        for (int row = 0; row < WR_LANES; row++)
            to[a][row] = from[wr_min_int(row, rows - 1) * na + a];
}

static const wr_real *stream_for(const wr_worker *w, const wr_task *t, const wr_point_run *run,
                                 int stream)
{
    const wr_real *plane = t->loops->stream(t->job->args, stream, run->tick);
    if (!plane || !wr_keeps_lanes(t->job->shape))
        return plane ? plane + run->first : (const wr_real *)w->ones;
    wr_lanes *lanes = w->fields + wr_stream_field(t->job->shape, stream) * t->stride;
    turn_into_lanes(plane + run->first, run->last_row + 1, t->na, lanes);
    return (const wr_real *)lanes;
}

static void work_at_points(const wr_worker *w, const wr_task *t, turn now)
{
    const wr_term_shape shape = t->job->shape;
    const int rows = rows_in(t, now.group);
    const int together = wr_keeps_lanes(shape) ? WR_LANES : t->na % WR_LANES == 0 ? rows : 1;
    for (int row = 0; row < rows; row += together) {
        wr_point_run run = {now.tick,
                            (now.group * WR_LANES + row) * t->na,
                            together * t->na,
                            rows - 1,
                            t->na,
                            (wr_real *)(w->fields + row * t->pitch),
                            (wr_real *)(carry_of(t, now.group) + row * t->pitch),
                            t->stride * WR_LANES,
                            shape.peaks ? (wr_real *)(t->peaks + row * t->pitch) : NULL,
                            {NULL}};
        for (int stream = 0; stream < shape.streams; stream++)
            run.streams[stream] = stream_for(w, t, &run, stream);
        t->loops->points[wr_edge_tick(shape, now.tick, w->part->march->cells)](t->job->args, &run);
    }
}

/* This group's share of the levels that the columns will want next: one task takes the values, and
 * the other the histories. Only small planes stay in cache until then. */
static void want_state(wr_worker *w, const wr_task *t, turn now)
{
    const wr_advance_args *args = w->part->march->advance;
    const int level = t == w->tasks ? now.tick + 1 : now.tick - 1;
    for (int c = 0; c < args->components && wr_among(w->own, level); c++) {
        const wr_spectrum field = t == w->tasks ? args->value[c] : args->history[c];
        const int share = field.modes / wr_groups_of(t->nb);
        wr_want(&w->ahead, wr_coefficient(field, level, now.group * share),
                (ptrdiff_t)sizeof *field.data * share, 0, 1);
    }
}

void wr_want_group(wr_worker *w, wr_turn coming, wr_turn now)
{
    const wr_task *t = &w->tasks[coming.list - WR_GROUPS];
    const turn next = turn_of(w, coming);
    const int fields = wr_max_int(t->job->shape.inputs + t->job->shape.slopes,
                                  wr_transformed_outputs(w, t, next.tick));
    if (w->part->pace.spills)
        wr_want(&w->ahead, wr_mixed_row(t, next.group, next.slot, 0),
                (ptrdiff_t)sizeof *t->mixed * fields * t->width, 0, 1);
    if (w->part->pace.spills && (coming.list != now.list || coming.place != now.place))
        wr_want(&w->ahead, carry_of(t, next.group),
                (ptrdiff_t)sizeof *t->carry * (carry_of(t, 1) - t->carry), 0, 1);
    for (int field = 0; field < t->job->shape.streams; field++) {
        const wr_real *plane = t->loops->stream(t->job->args, field, next.tick);
        if (plane)
            wr_want(&w->ahead, plane + (wr_index)next.group * WR_LANES * t->na,
                    (ptrdiff_t)sizeof *plane * rows_in(t, next.group) * t->na, 0, 1);
    }
}

static bool is_idle(const wr_task *t, int group)
{
    const int first = group * WR_LANES;
    return wr_row_among(t->job->idle, t->nb, first) &&
           wr_row_among(t->job->idle, t->nb, first + rows_in(t, group) - 1);
}

void wr_work_on_group(wr_worker *w, wr_turn given, wr_turn next)
{
    const wr_task *t = &w->tasks[given.list - WR_GROUPS];
    const turn now = turn_of(w, given);
    const int inputs = wr_term_width(t->job->shape);
    const int outputs = wr_transformed_outputs(w, t, now.tick);
    if (is_idle(t, now.group)) {
        memset(wr_mixed_row(t, now.group, now.slot, 0), 0, sizeof *t->mixed * outputs * t->width);
        return;
    }
    wr_foresight_clear(&w->ahead);
    wr_want_turn(w, next, given);
    if (w->part->march->advance && !w->part->pace.spills)
        want_state(w, t, now);
    wr_spread_fetches(&w->ahead, (inputs + outputs) * wr_line_work(t->row_line));
    if (given.number == 0)
        memset(carry_of(t, now.group), 0, (carry_of(t, 1) - t->carry) * sizeof *t->carry);
    for (int field = 0; field < inputs; field++)
        rows_to_points(w, t, now, field);
    work_at_points(w, t, now);
    for (int field = 0; field < outputs; field++)
        rows_to_modes(w, t, now, field);
}
