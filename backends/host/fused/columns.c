/* The work on blocks of columns: from the inputs to the mixed planes, and from those to the outputs
 * or the time advance. */
#include "advance.h"
#include "lines.h"
#include "task.h"

/* Half of a block's turn: one tick on the way to the points, or back. */
typedef struct leg {
    int block, slot, tick;
    bool to_points;
} leg;

static leg leg_of(const wr_worker *w, wr_turn turn, bool to_points)
{
    const int slots = w->crew.slots;
    return (leg){turn.place, turn.number % slots,
                 w->ticks.first + turn.number - (to_points ? 0 : slots), to_points};
}

static int first_column(const wr_task *t, int block)
{
    return wr_min_int(block * WR_LANES, t->block.layout.na / 2);
}

/* The columns of a block that lie among the first `band`; it may have none. */
static int block_width(const wr_task *t, int block, int band)
{
    const int nyquist = t->block.layout.na / 2, first = first_column(t, block);
    const int end = first == nyquist ? first + 1 : wr_min_int(first + WR_LANES, nyquist);
    return wr_max_int(wr_min_int(end, band) - first, 0);
}

static wr_band band_of(const wr_task *t, leg now)
{
    return now.to_points ? t->job->band_in : t->job->band_out;
}

/* The lines that a task transforms in a leg. */
static int fields_of(const wr_worker *w, const wr_task *t, leg now)
{
    const wr_term_shape shape = t->job->shape;
    if (!wr_among(w->ticks, now.tick) || block_width(t, now.block, band_of(t, now).a) == 0)
        return 0;
    return now.to_points ? shape.inputs + shape.slopes : wr_transformed_outputs(w, t, now.tick);
}

/* The values that a leg's butterflies take. */
static int work_of(const wr_worker *w, leg now)
{
    int values = 0;
    for (const wr_task *t = w->tasks; t < w->tasks + w->part->march->job_count; t++)
        values += fields_of(w, t, now) * wr_line_work(t->column_line);
    return values;
}

bool wr_block_has_work(const wr_worker *w, wr_turn turn)
{
    return work_of(w, leg_of(w, turn, false)) > 0 || work_of(w, leg_of(w, turn, true)) > 0;
}

static void aim_block(wr_task *t, leg now)
{
    t->block.tick = now.tick;
    t->block.band = band_of(t, now).b;
    t->block.first = first_column(t, now.block);
    t->block.count = block_width(t, now.block, band_of(t, now).a);
}

WR_INLINE void transpose_complex(const wr_complex_lanes *from, int given, wr_complex_lanes *to,
                                 int wanted)
{
    wr_transpose_tile(&from->re, 2, given, &to->re, 2, wanted);
    wr_transpose_tile(&from->im, 2, given, &to->im, 2, wanted);
}

/* Takes `count` squares, a step apart on each side. */
static void transpose_squares(const wr_complex_lanes *from, wr_index from_step, int given,
                              wr_complex_lanes *to, wr_index to_step, int wanted, int count)
{
    if (given == WR_LANES && wanted == WR_LANES)
        for (int n = 0; n < count; n++)
            transpose_complex(from + n * from_step, WR_LANES, to + n * to_step, WR_LANES);
    else
        for (int n = 0; n < count; n++)
            transpose_complex(from + n * from_step, given, to + n * to_step, wanted);
}

/* Between one line of the task's block and its place in the mixed planes. */
static void move_line(const wr_task *t, leg now, int field, wr_complex_lanes *points)
{
    const int columns = t->block.count, whole = t->nb / WR_LANES;
    const wr_index step = wr_mixed_row(t, 1, 0, 0) - t->mixed;
    const int counts[2] = {whole, t->nb % WR_LANES > 0}, rows[2] = {WR_LANES, t->nb % WR_LANES};
    for (int rest = 0; rest < 2; rest++) {
        wr_complex_lanes *line = points + (wr_index)rest * whole * WR_LANES;
        wr_complex_lanes *mixed = wr_mixed_row(t, rest * whole, now.slot, field) + t->block.first;
        if (now.to_points)
            transpose_squares(line, WR_LANES, rows[rest], mixed, step, columns, counts[rest]);
        else
            transpose_squares(mixed, step, columns, line, WR_LANES, rows[rest], counts[rest]);
    }
}

/* Zeros wherever the inputs will not be stored. */
static void clear_block(const wr_column_block *block, int fields)
{
    const bool whole = block->count == WR_LANES;
    const int length = block->line->length;
    const int first = whole ? wr_highest_wave(block) + 1 : 0;
    const int end = whole ? length + wr_lowest_wave(block) : length;
    for (wr_complex_lanes *line = block->fields; fields-- > 0; line += block->stride)
        for (int mode = first; mode < end; mode++)
            line[mode] = (wr_complex_lanes){0};
}

static void block_to_points(wr_worker *w, wr_task *t, leg now)
{
    const wr_column_block *block = &t->block;
    const int fields = fields_of(w, t, now);
    if (fields == 0)
        return;
    aim_block(t, now);
    clear_block(block, fields);
    t->loops->inputs(t->job->args, block);
    for (int field = 0; field < fields; field++) {
        wr_line_to_points(t->column_line, block->fields + field * block->stride, w->values,
                          &w->ahead);
        move_line(t, now, field, w->values);
    }
}

/* Leaves the outputs' modes in the task's block. */
static void block_to_modes(wr_worker *w, wr_task *t, leg now)
{
    const wr_column_block *block = &t->block;
    const int fields = fields_of(w, t, now);
    aim_block(t, now);
    for (int field = 0; field < fields; field++) {
        move_line(t, now, field, w->values);
        wr_line_to_modes(t->column_line, w->values, block->fields + field * block->stride,
                         &w->ahead);
    }
    if (fields == 0 || !wr_is_traceless(w, t, now.tick))
        return;
    const wr_lanes *first = &block->fields->re, *second = &block->fields[block->stride].re;
    wr_lanes *last = &block->fields[fields * block->stride].re;
    for (int n = 0, count = 2 * t->nb; n < count; n++)
        last[n] = -first[n] - second[n];
}

static wr_kept_rows kept_rows(const wr_worker *w, int block, int component)
{
    const wr_whole_march *march = w->part->march;
    const wr_index rows = march->layout.nb;
    wr_complex_lanes *kept =
        w->kept + WR_KEPT_ROWS * rows * (block * march->advance->components + component);
    return (wr_kept_rows){kept, kept + rows, kept + 2 * rows};
}

static void take_leg(wr_worker *w, leg now)
{
    const wr_whole_march *march = w->part->march;
    for (wr_task *t = w->tasks; t < w->tasks + march->job_count; t++)
        (now.to_points ? block_to_points : block_to_modes)(w, t, now);
    if (now.to_points)
        return;
    if (!march->advance)
        w->tasks->loops->outputs(march->jobs->args, &w->tasks->block);
    for (int c = 0; march->advance && c < march->advance->components; c++)
        wr_advance_block(march->advance, c, &w->tasks[0].block, &w->tasks[1].block,
                         kept_rows(w, now.block, c), wr_destination(w, c, now.tick - 1));
}

static void want_modes(wr_worker *w, const wr_complex *plane, int block)
{
    const wr_layout layout = w->part->march->layout;
    wr_want(&w->ahead, plane + first_column(w->tasks, block), sizeof(wr_complex_lanes),
            wr_block_width(layout) * (ptrdiff_t)sizeof *plane, layout.nb);
}

/* What the advance reads once the leg's transforms are done. */
static void want_level_below(wr_worker *w, leg now)
{
    const wr_advance_args *args = w->part->march->advance;
    const ptrdiff_t row_bytes = w->part->march->layout.nb * (ptrdiff_t)sizeof(wr_complex_lanes);
    for (int c = 0; c < args->components; c++) {
        if (now.slot == 0 && w->part->pace.spills_far)
            wr_want(&w->ahead, kept_rows(w, now.block, c).vertical_flux,
                    (1 + args->on_faces[c]) * row_bytes, 0, 1);
        if (!wr_among(w->own, now.tick - 1))
            continue;
        want_modes(w, wr_coefficient(args->history[c], now.tick - 1, 0), now.block);
        want_modes(w, wr_coefficient(args->value[c], now.tick - 1, 0), now.block);
    }
}

/* What a leg reads first, but for the mixed fields that the leg `before` it brings in. */
static void want_start_of(wr_worker *w, leg next, const leg *before)
{
    const wr_whole_march *march = w->part->march;
    const wr_advance_args *args = march->advance;
    for (int c = 0; args && next.to_points && c < args->components; c++) {
        /* It also reads the centres below, which only the turn just before leaves in cache. */
        const int lowest = next.tick - (next.slot == 0 && !args->on_faces[c]);
        for (int level = lowest; level <= next.tick; level++)
            if (wr_among(w->own, level))
                want_modes(w, wr_coefficient(args->value[c], level, 0), next.block);
    }
    if (!w->part->pace.spills_far)
        return;
    for (const wr_task *t = w->tasks; t < w->tasks + march->job_count; t++) {
        const ptrdiff_t each = sizeof *t->mixed;
        const int fields = fields_of(w, t, next);
        for (int field = before ? fields_of(w, t, *before) : 0; field < fields; field++)
            wr_want(&w->ahead, wr_mixed_row(t, 0, next.slot, field) + first_column(t, next.block),
                    block_width(t, next.block, t->width) * each,
                    (wr_mixed_row(t, 1, 0, 0) - t->mixed) * each, wr_groups_of(t->nb));
    }
}

void wr_want_block(wr_worker *w, wr_turn next)
{
    const leg back = leg_of(w, next, false);
    if (w->part->pace.spills)
        want_start_of(w, work_of(w, back) > 0 ? back : leg_of(w, next, true), NULL);
}

void wr_work_on_block(wr_worker *w, wr_turn now, wr_turn next)
{
    const leg legs[2] = {leg_of(w, now, false), leg_of(w, now, true)};
    const int work[2] = {work_of(w, legs[0]), work_of(w, legs[1])};
    for (int n = 0; n < 2; n++) {
        if (work[n] == 0)
            continue;
        wr_foresight_clear(&w->ahead);
        if (n == 0 && w->part->march->advance && w->part->pace.spills)
            want_level_below(w, legs[0]);
        if (n == 1 || work[1] == 0)
            wr_want_turn(w, next, now);
        else if (w->part->pace.spills)
            want_start_of(w, legs[1], &legs[0]);
        wr_spread_fetches(&w->ahead, work[n]);
        take_leg(w, legs[n]);
    }
}
