/* Loops round the functions of each term (spectral/term.h). */
#pragma once

#include "device/kernel_list.h"
#include "lanes.h"
#include "plan.h"
#include "spectral/pass.h"

/* One row of a block. */
typedef struct wr_block_row {
    wr_complex_lanes *fields;
    wr_mode start; /* in column 0 */
} wr_block_row;

/* One tick of a job on up to WR_LANES neighbouring columns. The Nyquist column comes alone. */
typedef struct wr_column_block {
    wr_layout layout;
    int tick, first, count;
    int band;               /* of the rows */
    const wr_real *kx, *ky; /* of the first row, by column */
    const wr_line *line;
    wr_complex_lanes *fields; /* the modes of a line each, `stride` apart */
    wr_index stride;
    wr_mode *starts; /* of each row, in column 0 */
} wr_column_block;

/* A block's rows of one sign of wavenumber: from `first`, those that go lane by lane; from `whole`
 * up to `end`, those that fill a vector and have no Nyquist mode. */
typedef struct wr_block_rows {
    int first, whole, end;
    wr_complex_lanes *fields; /* where row 0 would be */
} wr_block_rows;

/* The signed wavenumbers of a block's rows run from this up to wr_highest_wave. */
WR_INLINE int wr_lowest_wave(const wr_column_block *block)
{
    return 1 - block->band;
}

WR_INLINE int wr_highest_wave(const wr_column_block *block)
{
    return wr_min_int(block->band, block->layout.nb / 2) - 1;
}

WR_INLINE wr_block_rows wr_rows_of(const wr_column_block *block, bool negative)
{
    const int nb = block->layout.nb, first = negative ? nb + wr_lowest_wave(block) : 0;
    const int end = negative ? nb : wr_highest_wave(block) + 1;
    return (wr_block_rows){first, block->count < WR_LANES ? end : first + (first == nb / 2), end,
                           block->fields + (negative ? block->line->length - nb : 0)};
}

/* Its addresses are computed, and not looked up: without speculative store bypass, which virtual
 * machines may lack, a store to a looked-up address holds up every later load. */
WR_INLINE wr_block_row wr_row_of(const wr_column_block *block, wr_block_rows rows, int b)
{
    wr_block_row row = {rows.fields + b, block->starts[b]};
    row.start.index = b * wr_block_width(block->layout);
    return row;
}

/* In a whole row it makes no choice, which would keep the compiler from using vectors. */
WR_INLINE wr_mode wr_lane_mode(const wr_column_block *block, wr_block_row row, bool whole, int lane)
{
    const int a = block->first + lane;
    const bool nyquist_column = !whole && a == block->layout.na / 2;
    return (wr_mode){row.start.index + a,
                     row.start.kx + block->kx[a],
                     row.start.ky + block->ky[a],
                     !whole && (row.start.nyquist || nyquist_column),
                     a == 0 || nyquist_column ? 1 : 2,
                     a,
                     row.start.b};
}

/* A term that has its stored planes streamed to it, but for a few, takes its points as the
 * transforms leave them, with a row in each lane. Any other gets its rows one after the other. */
WR_INLINE bool wr_keeps_lanes(wr_term_shape shape)
{
    return shape.padded || shape.reach > 0;
}

/* Where a stream goes among the fields of a group, if it has to be turned into the lanes. */
WR_INLINE int wr_stream_field(wr_term_shape shape, int stream)
{
    return wr_max_int(wr_term_width(shape), shape.outputs) + stream;
}

/* One tick of a job on points that follow one another. The outputs replace the inputs. */
typedef struct wr_point_run {
    int tick, first, count;
    int last_row, na;        /* with rows in the lanes; those beyond the last repeat it */
    wr_real *fields, *carry; /* each field `stride` after the last */
    wr_index stride;
    wr_real *peaks;
    const wr_real *streams[WR_MAX_STREAMS]; /* from the first point on, and never null */
} wr_point_run;

typedef struct wr_term_loops {
    /* Gives the inputs, and then the slopes of the first few along the slow axis. */
    void (*inputs)(const void *args, const wr_column_block *block);
    void (*points[2])(const void *args, const wr_point_run *run); /* inner ticks, and edges */
    void (*outputs)(const void *args, const wr_column_block *block);
    const wr_real *(*stream)(const void *args, int field, int tick);
} wr_term_loops;

#define wr_term_loops_of WR_VARIANT(wr_term_loops_of)
const wr_term_loops *wr_term_loops_of(wr_kernel_id first_kernel);
