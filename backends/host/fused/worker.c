/* A tick has three stages. The first makes the inputs of a block of columns and transforms them
 * along the slow axis, into mixed planes: modes along one axis, and points along the other. The
 * second takes a group of rows of those to the points and back. The third undoes the first. */
#include "worker.h"

#include "advance.h"
#include "device/combine.h"
#include "lines.h"

#include <string.h>

typedef struct task {
    const wr_job *job;
    const wr_term_loops *loops;
    const wr_line *row_line, *column_line;
    int na, nb;              /* the size of the term's grid */
    int width, mixed_fields; /* of the mixed planes */
    wr_index pitch, stride;  /* in vectors: of a row of points, and of a field of a group */
    wr_complex_lanes *mixed; /* [group][field][column], with a row in each lane */
    wr_lanes *carry;         /* [group][field] */
    wr_column_block block;
} task;

/* Levels of the state that the next stages will want, fetched bit by bit behind the transforms. */
typedef struct foresight {
    const char *planes[2 * WR_MAX_COMPONENTS];
    int count;
    size_t done, bytes, bytes_a_turn; /* of each plane */
} foresight;

typedef struct worker {
    const wr_march_part *part;
    task tasks[2];
    wr_real *wavenumbers, *zeros;           /* by column */
    wr_lanes *fields, *line, *peaks, *ones; /* of one group of rows */
    wr_complex_lanes *kept;                 /* [block][component][2][row]; see wr_kept_rows */
    wr_complex *waiting;                    /* [level][component][mode]; see wr_march_part */
    int line_vectors;
    foresight ahead;
    size_t bytes;
} worker;

static void *claim(worker *w, size_t count, size_t each)
{
    char *start = w->part->scratch ? w->part->scratch + w->bytes : NULL;
    w->bytes += (count * each + WR_CACHE_LINE - 1) / WR_CACHE_LINE * WR_CACHE_LINE;
    return start;
}

static int groups_of(int count)
{
    return wr_ceil_div(count, WR_LANES);
}

static size_t carry_vectors(const task *t)
{
    return (size_t)groups_of(t->nb) * wr_kept_carry(t->job->shape) * t->stride;
}

static task task_for(worker *w, const wr_job *job)
{
    const wr_term_shape shape = job->shape;
    const wr_grid_lines *lines = w->part->lines;
    const bool swapped = w->part->march->layout.swapped;
    task t = {
        .job = job,
        .loops = wr_term_loops_of(job->first_kernel),
        .row_line = &lines->rows[shape.padded],
        .column_line = &lines->columns[shape.padded],
        .width = wr_max_int(shape.inputs ? job->band_in.a : 0, shape.outputs ? job->band_out.a : 0),
        .mixed_fields = wr_max_int(shape.inputs + shape.slopes, shape.outputs)};
    t.na = 2 * t.row_line->length;
    t.nb = t.column_line->length;
    t.pitch = groups_of(t.na);
    /* The odd ends keep the fields out of each other's sets in the cache. */
    t.stride = t.pitch * WR_LANES + 3 * WR_CACHE_LINE / WR_VECTOR_BYTES;
    t.mixed = claim(w, (size_t)groups_of(t.nb) * t.mixed_fields * t.width, sizeof *t.mixed);
    t.carry = claim(w, carry_vectors(&t), sizeof *t.carry);
    t.block = (wr_column_block){.layout = w->part->march->layout,
                                .kx = swapped ? w->zeros : w->wavenumbers,
                                .ky = swapped ? w->wavenumbers : w->zeros,
                                .line = t.column_line,
                                .stride = t.nb + 3};
    t.block.fields = claim(w, t.mixed_fields * t.block.stride, sizeof *t.block.fields);
    return t;
}

static worker worker_for(const wr_march_part *part)
{
    const wr_whole_march *march = part->march;
    worker w = {.part = part};
    w.wavenumbers = claim(&w, march->layout.na / 2 + 1, sizeof *w.wavenumbers);
    w.zeros = claim(&w, march->layout.na / 2 + 1, sizeof *w.zeros);
    int fields = 0, longest = 0;
    for (int n = 0; n < march->job_count; n++) {
        const wr_term_shape shape = march->jobs[n].shape;
        const task t = task_for(&w, &march->jobs[n]);
        fields = wr_max_int(fields, wr_max_int(wr_term_width(shape), shape.outputs));
        longest = wr_max_int(longest, t.stride);
        w.tasks[n] = t;
    }
    w.line_vectors = longest;
    w.fields = claim(&w, (size_t)fields * w.line_vectors, sizeof *w.fields);
    w.line = claim(&w, w.line_vectors, sizeof *w.line);
    w.peaks = claim(&w, w.line_vectors, sizeof *w.peaks);
    w.ones = claim(&w, w.line_vectors, sizeof *w.ones);
    if (march->job_count == 1)
        return w;
    const size_t components = march->jobs[0].shape.outputs;
    const size_t blocks = groups_of(march->layout.na / 2) + 1;
    w.kept = claim(&w, blocks * components * 2 * march->layout.nb, sizeof *w.kept);
    if (part->shares_bottom || part->shares_top)
        w.waiting =
            claim(&w, components * 2 * WR_GHOSTS * wr_mode_count(march->layout), sizeof *w.waiting);
    return w;
}

/* The block that starts at `first`, of the first `band` columns. */
static int block_width(const task *t, int first, int band)
{
    const int nyquist = t->block.layout.na / 2;
    return first == nyquist ? 1 : wr_min_int(WR_LANES, wr_min_int(band, nyquist) - first);
}

static wr_complex_lanes *mixed_row(const task *t, int group, int field)
{
    return t->mixed + ((wr_index)group * t->mixed_fields + field) * t->width;
}

/* Where a field's block of columns lies in the mixed planes. */
static wr_wanted mixed_block(const task *t, int field, int first)
{
    return (wr_wanted){mixed_row(t, 0, field) + first, (wr_index)t->mixed_fields * t->width,
                       first + WR_LANES <= t->width ? groups_of(t->nb) : 0};
}

/* A whole square needs no tests. */
WR_INLINE void transpose(const wr_lanes *from, wr_index from_stride, int given, wr_lanes *to,
                         wr_index to_stride, int wanted)
{
    if (given >= WR_LANES && wanted >= WR_LANES)
        wr_transpose(from, from_stride, WR_LANES, to, to_stride, WR_LANES);
    else
        wr_transpose(from, from_stride, given, to, to_stride, wanted);
}

static void transpose_complex(const wr_complex_lanes *from, int given, wr_complex_lanes *to,
                              int wanted)
{
    for (int part = 0; part < 2; part++)
        transpose((const wr_lanes *)from + part, 2, given, (wr_lanes *)to + part, 2, wanted);
}

/* Zeros wherever the inputs will not be stored. */
static void clear_block(const wr_column_block *block, int fields)
{
    const bool whole = block->count == WR_LANES;
    const int *place = block->line->place, length = block->line->length;
    const int first = whole ? wr_highest_wave(block) + 1 : 0;
    const int end = whole ? length + wr_lowest_wave(block) : length;
    for (wr_complex_lanes *line = block->fields; fields-- > 0; line += block->stride)
        for (int mode = first; mode < end; mode++)
            line[place[mode]] = (wr_complex_lanes){0};
}

static void columns_to_points(task *t, int tick)
{
    const wr_job *job = t->job;
    const int fields = job->shape.inputs + job->shape.slopes;
    wr_column_block *block = &t->block;
    block->tick = tick;
    block->band = job->band_in.b;
    for (block->first = 0; block->first < job->band_in.a; block->first += block->count) {
        block->count = block_width(t, block->first, job->band_in.a);
        clear_block(block, fields);
        t->loops->inputs(job->args, block);
        for (int field = 0; field < fields; field++) {
            wr_complex_lanes *line = block->fields + field * block->stride;
            wr_wanted target = mixed_block(t, field, block->first);
            wr_line_to_points(t->column_line, line, &target);
            for (int b = 0; b < t->nb; b += WR_LANES)
                transpose_complex(line + b, t->nb - b,
                                  mixed_row(t, b / WR_LANES, field) + block->first, block->count);
        }
    }
}

/* Leaves the outputs' modes in the task's block. */
static void block_to_modes(task *t, int tick, int first, int count)
{
    wr_column_block *block = &t->block;
    block->tick = tick;
    block->band = t->job->band_out.b;
    block->first = first;
    block->count = count;
    for (int field = 0; field < t->job->shape.outputs && first < t->job->band_out.a; field++) {
        wr_complex_lanes *line = block->fields + field * block->stride;
        for (int b = 0; b < t->nb; b += WR_LANES)
            transpose_complex(mixed_row(t, b / WR_LANES, field) + first, count, line + b,
                              t->nb - b);
        const bool last = field + 1 == t->job->shape.outputs;
        wr_wanted next = last ? mixed_block(t, 0, first + count) : mixed_block(t, field + 1, first);
        wr_line_to_modes(t->column_line, line, &next);
    }
}

/* A padded term takes its points in any order, so its rows stay in the lanes. Any other term meets
 * stored planes, and gets its rows one after the other. */
static void rows_to_points(const worker *w, const task *t, int group, int field)
{
    const wr_term_shape shape = t->job->shape;
    const int slope = field - shape.inputs;
    const bool along_rows = slope >= 0 && (slope >= shape.slopes) == t->block.layout.swapped;
    const int from = slope < 0 ? field : slope % shape.slopes + (along_rows ? 0 : shape.inputs);
    wr_lanes *to = w->fields + field * t->stride;
    wr_wanted next = {mixed_row(t, group, from) + t->width, WR_LANES, t->width / WR_LANES};
    wr_real_line_to_points(t->row_line, mixed_row(t, group, from), t->job->band_in.a,
                           along_rows ? w->wavenumbers : NULL, shape.padded ? to : w->line, &next);
    for (int a = 0; a < t->na && !shape.padded; a += WR_LANES)
        transpose(w->line + a, 1, t->na - a, to + a / WR_LANES, t->pitch, WR_LANES);
}

static void rows_to_modes(const worker *w, const task *t, int group, int field, wr_wanted *next)
{
    const bool padded = t->job->shape.padded;
    wr_lanes *from = w->fields + field * t->stride;
    for (int a = 0; a < t->na && !padded; a += WR_LANES)
        transpose(from + a / WR_LANES, t->pitch, t->nb - group * WR_LANES, w->line + a, 1,
                  WR_LANES);
    wr_real_line_to_modes(t->row_line, padded ? from : w->line, 1 / WR_REAL(t->na * t->nb),
                          mixed_row(t, group, field), t->job->band_out.a, next);
}

static void work_at_points(const worker *w, const task *t, int group, int tick)
{
    const wr_term_shape shape = t->job->shape;
    const int rows = shape.padded ? WR_LANES : wr_min_int(WR_LANES, t->nb - group * WR_LANES);
    const int together = shape.padded || t->na % WR_LANES == 0 ? rows : 1;
    wr_lanes *carry = t->carry + group * t->stride * wr_kept_carry(shape);
    for (int row = 0; row < rows; row += together) {
        wr_point_run run = {tick,
                            (group * WR_LANES + row) * t->na,
                            together * t->na,
                            (wr_real *)(w->fields + row * t->pitch),
                            (wr_real *)(carry + row * t->pitch),
                            t->stride * WR_LANES,
                            (wr_real *)(w->peaks + row * t->pitch),
                            {NULL}};
        for (int field = 0; field < shape.streams; field++) {
            const wr_real *plane = t->loops->stream(t->job->args, field, tick);
            run.streams[field] = plane ? plane + run.first : (const wr_real *)w->ones;
        }
        t->loops->points[wr_edge_tick(shape, tick, w->part->march->cells)](t->job->args, &run);
    }
}

/* This tick's advance reads the last tendency below it, and the next tick the values above it. */
static void look_ahead(worker *w, int tick)
{
    const wr_advance_args *args = w->part->march->advance;
    foresight *ahead = &w->ahead;
    *ahead = (foresight){.bytes = args->value->modes * sizeof(wr_complex)};
    for (int c = 0; c < args->components; c++) {
        if (wr_among(w->part->own, tick - 1))
            ahead->planes[ahead->count++] =
                (const char *)wr_coefficient(args->tendency[c], tick - 1, 0);
        if (wr_among(w->part->own, tick + 1))
            ahead->planes[ahead->count++] =
                (const char *)wr_coefficient(args->value[c], tick + 1, 0);
    }
    size_t turns = 0;
    for (const task *t = w->tasks; t < w->tasks + 2; t++)
        turns += (size_t)groups_of(t->nb) * (wr_term_width(t->job->shape) + t->job->shape.outputs);
    ahead->bytes_a_turn = (ahead->bytes / turns / WR_CACHE_LINE + 1) * WR_CACHE_LINE;
}

static void fetch_some(foresight *ahead)
{
    for (const size_t end = ahead->done + ahead->bytes_a_turn;
         ahead->done < end && ahead->done < ahead->bytes; ahead->done += WR_CACHE_LINE)
        for (int n = 0; n < ahead->count; n++)
            __builtin_prefetch(ahead->planes[n] + ahead->done, 0, 2);
}

/* The first two stages. A tick that only warms the carry up is not `wanted`. */
static void run_tick(worker *w, task *t, int tick, bool wanted)
{
    const wr_term_shape shape = t->job->shape;
    if (shape.inputs > 0)
        columns_to_points(t, tick);
    for (int group = 0; group < groups_of(t->nb); group++) {
        for (int field = 0; field < wr_term_width(shape); field++) {
            fetch_some(&w->ahead);
            rows_to_points(w, t, group, field);
        }
        work_at_points(w, t, group, tick);
        const wr_index carried = t->stride * wr_kept_carry(shape);
        wr_wanted next_carry = {(const wr_complex_lanes *)(t->carry + (group + 1) * carried),
                                WR_LANES, carried / 2 / WR_LANES};
        for (int field = 0; field < shape.outputs && wanted; field++) {
            fetch_some(&w->ahead);
            rows_to_modes(w, t, group, field, &next_carry);
        }
    }
}

static void give_outputs(task *t, int tick)
{
    const int band = t->job->shape.outputs > 0 ? t->job->band_out.a : 0;
    for (int first = 0; first < band; first += t->block.count) {
        block_to_modes(t, tick, first, block_width(t, first, band));
        t->loops->outputs(t->job->args, &t->block);
    }
}

/* Where a level's new values go for now; null if it has none. */
static wr_complex *destination(const worker *w, int component, int level)
{
    const wr_march_part *part = w->part;
    const wr_advance_args *args = part->march->advance;
    const int above_first = level - part->own.first;
    const int below_last = wr_levels_end(part->own) - 1 - level;
    if (above_first < 0 || (args->on_faces[component] && level == 0))
        return NULL;
    const int slot = part->shares_bottom && above_first < WR_GHOSTS ? above_first
                     : part->shares_top && below_last < WR_GHOSTS   ? WR_GHOSTS + below_last
                                                                    : -1;
    const wr_spectrum value = args->value[component];
    return slot < 0 ? wr_coefficient(value, level, 0)
                    : w->waiting + (wr_index)(slot * args->components + component) * value.modes;
}

static void advance_level_below(worker *w, int tick)
{
    const wr_advance_args *args = w->part->march->advance;
    const wr_index rows = w->part->march->layout.nb;
    task *sources = &w->tasks[0], *fluxes = &w->tasks[1];
    const int band = fluxes->job->band_out.a;
    wr_complex_lanes *kept = w->kept;
    for (int first = 0; first < band; first += fluxes->block.count) {
        block_to_modes(sources, tick, first, block_width(fluxes, first, band));
        block_to_modes(fluxes, tick, first, block_width(fluxes, first, band));
        for (int c = 0; c < args->components; c++, kept += 2 * rows)
            wr_advance_block(args, c, &sources->block, &fluxes->block,
                             (wr_kept_rows){kept, kept + rows}, destination(w, c, tick - 1));
    }
}

static double largest_peak(const worker *w)
{
    double peak = 0;
    for (wr_index n = 0; n < (wr_index)w->line_vectors * WR_LANES; n++)
        peak = wr_combine(WR_MAXIMUM, peak, ((const wr_real *)w->peaks)[n]);
    return peak;
}

static double run(const wr_march_part *part)
{
    const wr_whole_march *march = part->march;
    worker w = worker_for(part);
    for (int a = 0; a <= march->layout.na / 2; a++) {
        w.wavenumbers[a] = WR_REAL(march->layout.dka) * WR_REAL(a);
        w.zeros[a] = 0;
    }
    for (int n = 0; n < march->job_count; n++)
        memset(w.tasks[n].carry, 0, carry_vectors(&w.tasks[n]) * sizeof(wr_lanes));
    for (wr_index n = 0; n < w.line_vectors; n++) {
        w.peaks[n] = (wr_lanes){0};
        w.ones[n] = w.peaks[n] + 1;
    }

    /* Level k of a time advance needs the face of tick k, which reaches back one tick, and the
     * centre of tick k + 1. */
    const int reach = march->advance ? 1 : march->jobs->shape.reach;
    const int end = wr_levels_end(part->own) + (march->advance ? 1 : 0);
    for (int tick = wr_max_int(part->own.first - reach, march->ticks.first); tick < end; tick++) {
        const bool wanted = tick >= part->own.first;
        if (march->advance)
            look_ahead(&w, tick);
        for (int n = 0; n < march->job_count; n++)
            run_tick(&w, &w.tasks[n], tick, wanted);
        if (wanted && march->advance)
            advance_level_below(&w, tick);
        else if (wanted)
            give_outputs(w.tasks, tick);
    }
    return march->jobs->shape.peaks ? largest_peak(&w) : 0;
}

static void store_shared_levels(const wr_march_part *part)
{
    const wr_advance_args *args = part->march->advance;
    const worker w = worker_for(part);
    for (int level = part->own.first; level < wr_levels_end(part->own); level++)
        for (int c = 0; c < args->components; c++) {
            const wr_complex *from = destination(&w, c, level);
            wr_complex *to = wr_coefficient(args->value[c], level, 0);
            if (from && from != to)
                memcpy(to, from, args->value[c].modes * sizeof *to);
        }
}

static size_t scratch_bytes(const wr_march_part *part)
{
    return worker_for(part).bytes;
}

const wr_worker_ops WR_VARIANT(wr_worker) = {scratch_bytes, run, store_shared_levels};
