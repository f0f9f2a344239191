/* Lays out a thread's scratch, and takes its turns. */
#include "../team.h"
#include "advance.h"
#include "device/combine.h"
#include "task.h"

#include <string.h>

static void *claim_from(char *scratch, size_t *used, size_t bytes)
{
    char *start = scratch ? scratch + *used : NULL;
    *used += (bytes + WR_CACHE_LINE - 1) / WR_CACHE_LINE * WR_CACHE_LINE;
    return start;
}

static void *claim(wr_worker *w, size_t count, size_t each)
{
    return claim_from(w->part->own_scratch, &w->bytes.own, count * each);
}

static void *claim_for_crew(wr_worker *w, size_t count, size_t each)
{
    return claim_from(w->part->crew_scratch, &w->bytes.crew, count * each);
}

static wr_task task_for(wr_worker *w, const wr_job *job)
{
    const wr_term_shape shape = job->shape;
    const wr_grid_lines *lines = w->part->lines;
    const bool swapped = w->part->march->layout.swapped;
    wr_task t = {
        .job = job,
        .loops = wr_term_loops_of(job->first_kernel),
        .row_line = &lines->rows[shape.padded],
        .column_line = &lines->columns[shape.padded],
        .slots = w->part->pace.round,
        .width = wr_max_int(shape.inputs ? job->band_in.a : 0, shape.outputs ? job->band_out.a : 0),
        .mixed_fields = wr_max_int(shape.inputs + shape.slopes, shape.outputs)};
    t.na = 2 * t.row_line->length;
    t.nb = t.column_line->length;
    t.pitch = wr_groups_of(t.na);
    /* The odd ends keep the fields out of each other's sets in the cache. */
    t.stride = t.pitch * WR_LANES + 3 * WR_CACHE_LINE / WR_VECTOR_BYTES;
    const size_t groups = wr_groups_of(t.nb);
    t.mixed = claim_for_crew(w, groups * t.slots * t.mixed_fields * t.width, sizeof *t.mixed);
    t.carry = claim_for_crew(w, groups * wr_kept_carry(shape) * t.stride, sizeof *t.carry);
    t.peaks = claim(w, t.stride, sizeof *t.peaks);
    t.block = (wr_column_block){.layout = w->part->march->layout,
                                .kx = swapped ? w->zeros : w->wavenumbers,
                                .ky = swapped ? w->wavenumbers : w->zeros,
                                .line = t.column_line,
                                .stride = t.nb + 3};
    t.block.fields = claim(w, t.mixed_fields * t.block.stride, sizeof *t.block.fields);
    t.block.starts = claim(w, t.block.layout.nb, sizeof *t.block.starts);
    return t;
}

static wr_worker worker_for(const wr_march_part *part)
{
    const wr_whole_march *march = part->march;
    wr_worker w = {.part = part,
                   .crew = {part->pace.crew, part->pace.round, 0, {wr_block_count(march->layout)}}};
    for (int n = 0; n < march->job_count; n++)
        w.crew.places[WR_GROUPS + n] =
            wr_groups_of(part->lines->columns[march->jobs[n].shape.padded].length);
    w.bytes.progress = wr_crew_progress_bytes(&w.crew);
    w.progress = claim_for_crew(&w, 1, w.bytes.progress);
    w.wavenumbers = claim(&w, march->layout.na / 2 + 1, sizeof *w.wavenumbers);
    w.zeros = claim(&w, march->layout.na / 2 + 1, sizeof *w.zeros);
    int fields = 0, longest = 0, values = 0;
    for (int n = 0; n < march->job_count; n++) {
        const wr_term_shape shape = march->jobs[n].shape;
        const wr_task t = task_for(&w, &march->jobs[n]);
        fields = wr_max_int(fields, wr_stream_field(shape, shape.streams));
        longest = wr_max_int(longest, t.stride);
        values = wr_max_int(values, wr_max_int(t.na / 2, t.nb));
        w.tasks[n] = t;
    }
    w.line_vectors = longest;
    w.fields = claim(&w, (size_t)fields * w.line_vectors, sizeof *w.fields);
    w.line = claim(&w, w.line_vectors, sizeof *w.line);
    w.values = claim(&w, values, sizeof *w.values);
    w.ones = claim(&w, w.line_vectors, sizeof *w.ones);
    if (march->job_count == 1)
        return w;
    const size_t components = march->jobs[0].shape.outputs;
    const size_t blocks = wr_block_count(march->layout);
    w.kept =
        claim_for_crew(&w, blocks * components * WR_KEPT_ROWS * march->layout.nb, sizeof *w.kept);
    w.bytes.waiting =
        components * 2 * WR_GHOSTS * wr_mode_count(march->layout) * sizeof(wr_complex);
    return w;
}

static void raise_peak(const wr_task *t, double *peak)
{
    for (wr_index n = 0; n < t->stride * WR_LANES; n++)
        *peak = wr_combine(WR_MAXIMUM, *peak, ((const wr_real *)t->peaks)[n]);
}

/* Level k of a time advance needs the face of tick k, which reaches back one tick, and the centre
 * of tick k + 1. A round writes levels up to 2 below its first tick, so a later cut above its ticks
 * still finds the WR_GHOSTS levels beneath it unchanged. */
static void proceed_to(wr_worker *w, int tick)
{
    const wr_whole_march *march = w->part->march;
    const int reach = march->advance ? 1 : march->jobs->shape.reach;
    w->own = wr_share_proceed(w->part->shares, w->part->share, tick);
    w->ticks.first = wr_max_int(w->own.first - reach, march->ticks.first);
    w->ticks.count = wr_levels_end(w->own) + (march->advance ? 1 : 0) - w->ticks.first;
}

static void take_turn(wr_worker *w, wr_turn now, wr_turn next)
{
    (now.list == WR_BLOCKS ? wr_work_on_block : wr_work_on_group)(w, now, next);
}

static bool has_work(const wr_worker *w, wr_turn turn)
{
    return turn.list == WR_BLOCKS ? wr_block_has_work(w, turn) : turn.number < w->ticks.count;
}

/* Alone, each place takes all the ticks of a round in turn, so that what they hand on is fetched
 * once for all. */
static wr_turn turn_after(const wr_worker *w, wr_turn turn)
{
    const int slots = w->crew.slots, lists = WR_GROUPS + w->part->march->job_count;
    do {
        if (++turn.number % slots != 0)
            continue;
        if (++turn.place == w->crew.places[turn.list]) {
            turn.place = 0;
            turn.list = (turn.list + 1) % lists;
        }
        if (turn.place > 0 || turn.list != WR_BLOCKS)
            turn.number -= slots;
        else if (turn.number >= w->ticks.count + slots)
            return (wr_turn){.place = -1};
    } while (!has_work(w, turn));
    return turn;
}

static void march_alone(wr_worker *w)
{
    const int slots = w->crew.slots;
    int rounds = 0;
    for (wr_turn now = {WR_BLOCKS, 0, 0}, next; now.place >= 0; now = next) {
        if (now.number >= rounds * slots)
            proceed_to(w, w->ticks.first + ++rounds * slots);
        next = turn_after(w, now);
        if (has_work(w, now))
            take_turn(w, now, next);
    }
}

static void march_in_crew(wr_worker *w)
{
    w->crew.ticks = w->ticks.count;
    for (wr_turn now, next; wr_crew_begin_turn(&w->crew, w->progress, w->part->member, &now, &next);
         wr_crew_end_turn(&w->crew, w->progress, now))
        take_turn(w, now, next);
}

static void run(const wr_march_part *part, double peaks[2])
{
    const wr_whole_march *march = part->march;
    wr_worker w = worker_for(part);
    proceed_to(&w, march->own.first);
    for (int a = 0; a <= march->layout.na / 2; a++) {
        w.wavenumbers[a] = WR_REAL(march->layout.dka) * WR_REAL(a);
        w.zeros[a] = 0;
    }
    for (const wr_task *t = w.tasks; t < w.tasks + march->job_count; t++) {
        for (int b = 0; b < march->layout.nb; b++)
            t->block.starts[b] = wr_mode_at(march->layout, 0, b);
        memset(t->peaks, 0, t->stride * sizeof *t->peaks);
    }
    for (wr_index n = 0; n < w.line_vectors; n++)
        w.ones[n] = (wr_lanes){0} + 1;
    (part->pace.crew > 1 ? march_in_crew : march_alone)(&w);
    for (int n = 0; n < march->job_count && march->jobs[n].shape.peaks; n++)
        raise_peak(&w.tasks[n], &peaks[n]);
}

/* Each member of the crew takes a part of every plane. */
static void store_shared_levels(const wr_march_part *part)
{
    const wr_advance_args *args = part->march->advance;
    const wr_worker w = {.part = part, .own = part->shares->list[part->share].own};
    const size_t first = wr_part_start(args->value->modes, part->member, part->pace.crew);
    const size_t end = wr_part_start(args->value->modes, part->member + 1, part->pace.crew);
    for (int level = w.own.first; level < wr_levels_end(w.own); level++)
        for (int c = 0; c < args->components; c++) {
            const wr_complex *from = wr_destination(&w, c, level);
            wr_complex *to = wr_coefficient(args->value[c], level, 0);
            if (from && from != to)
                memcpy(to + first, from + first, (end - first) * sizeof *to);
        }
}

static wr_part_bytes scratch_bytes(const wr_march_part *part)
{
    return worker_for(part).bytes;
}

static void multiply_add(long turns)
{
    enum { CHAINS = 12 }; /* enough to hide their latency, and few enough for the registers */
    volatile wr_lanes opaque = {0};
    wr_lanes chains[CHAINS];
    WR_UNROLL
    for (int n = 0; n < CHAINS; n++)
        chains[n] = opaque;
    for (long turn = 0; turn < turns; turn++) {
        WR_UNROLL
        for (int n = 0; n < CHAINS; n++)
            chains[n] = WR_REAL(0.75) * chains[n] + 1;
    }
    WR_UNROLL
    for (int n = 0; n < CHAINS; n++)
        opaque = chains[n];
}

const wr_worker_ops WR_VARIANT(wr_worker) = {WR_LANES, scratch_bytes, run, store_shared_levels,
                                             multiply_add};
