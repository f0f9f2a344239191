#include "loops.h"

#include "terms.h"

WR_INLINE void store_inputs(wr_term_shape shape, const wr_column_block *block, wr_block_row row,
                            int lane, const wr_complex *values)
{
    WR_UNROLL
    for (int f = 0; f < shape.inputs; f++)
        wr_set_lane(row.fields + f * block->stride, lane, values[f]);
    WR_UNROLL
    for (int f = 0; f < shape.slopes; f++)
        wr_set_lane(row.fields + (shape.inputs + f) * block->stride, lane,
                    wr_derivative(row.start.kx + row.start.ky, values[f]));
}

WR_INLINE void load_point(wr_term_shape shape, const wr_point_run *run, int i, wr_real *in,
                          wr_real *carry, wr_real *streamed)
{
    WR_UNROLL
    for (int f = 0; f < shape.streams; f++)
        streamed[f] = run->streams[f][i];
    WR_UNROLL
    for (int f = 0; f < wr_term_width(shape); f++)
        in[f] = run->fields[f * run->stride + i];
    WR_UNROLL
    for (int f = 0; f < wr_kept_carry(shape); f++)
        carry[f] = run->carry[f * run->stride + i];
}

WR_INLINE void store_point(wr_term_shape shape, const wr_point_run *run, int i, const wr_real *out,
                           const wr_real *carry)
{
    WR_UNROLL
    for (int f = 0; f < shape.outputs; f++)
        run->fields[f * run->stride + i] = out[f];
    WR_UNROLL
    for (int f = 0; f < wr_kept_carry(shape); f++)
        run->carry[f * run->stride + i] = carry[f];
    if (shape.peaks && run->peaks)
        run->peaks[i] = wr_max(run->peaks[i], out[shape.outputs]);
}

/* The index in a stored plane. */
WR_INLINE int point_of(wr_term_shape shape, const wr_point_run *run, int i)
{
    const int row = wr_min_int(i & (WR_LANES - 1), run->last_row);
    return run->first + (wr_keeps_lanes(shape) ? row * run->na + i / WR_LANES : i);
}

/* Each loop copies its arguments, which tells the compiler that no store can change them. */
#define DEFINE_MODE_LOOP(name, function, present, at_lane)                                         \
    __attribute__((noinline, cold)) static void name##_##function##_by_lane(                       \
        const void *args, const wr_column_block *block, wr_block_row row)                          \
    {                                                                                              \
        for (int lane = 0; lane < block->count; lane++)                                            \
            at_lane(args, block, row, false, lane);                                                \
    }                                                                                              \
    static void name##_##function(const void *given, const wr_column_block *given_block)           \
    {                                                                                              \
        if (!(present))                                                                            \
            return;                                                                                \
        const wr_##name##_args args = *(const wr_##name##_args *)given;                            \
        const wr_column_block block = *given_block;                                                \
        for (int negative = 0; negative < 2; negative++) {                                         \
            const wr_block_rows rows = wr_rows_of(&block, negative);                               \
            for (int b = rows.first; b < rows.whole; b++)                                          \
                name##_##function##_by_lane(given, given_block, wr_row_of(&block, rows, b));       \
            for (int b = rows.whole; b < rows.end; b++) {                                          \
                const wr_block_row row = wr_row_of(&block, rows, b);                               \
                WR_IN_LANES                                                                        \
                for (int lane = 0; lane < WR_LANES; lane++)                                        \
                    at_lane(&args, &block, row, true, lane);                                       \
            }                                                                                      \
        }                                                                                          \
    }

#define DEFINE_POINT_LOOP(name, function, at_edge)                                                 \
    static void name##_##function(const void *given, const wr_point_run *given_run)                \
    {                                                                                              \
        if ((at_edge) && !wr_##name##_shape().has_edges)                                           \
            return;                                                                                \
        const wr_##name##_args args = *(const wr_##name##_args *)given;                            \
        const wr_point_run run = *given_run;                                                       \
        WR_IN_LANES                                                                                \
        for (int i = 0; i < run.count; i++)                                                        \
            name##_at_point(&args, &run, at_edge, i);                                              \
    }

#define DEFINE_LOOPS(unused, name)                                                                 \
    WR_INLINE void name##_input_lane(const wr_##name##_args *args, const wr_column_block *block,   \
                                     wr_block_row row, bool whole, int lane)                       \
    {                                                                                              \
        const wr_term_shape shape = wr_##name##_shape();                                           \
        wr_complex values[WR_MAX_INPUTS];                                                          \
        WR_UNROLL                                                                                  \
        for (int f = 0; f < shape.inputs; f++)                                                     \
            values[f] =                                                                            \
                wr_##name##_input(args, f, wr_lane_mode(block, row, whole, lane), block->tick);    \
        store_inputs(shape, block, row, lane, values);                                             \
    }                                                                                              \
    WR_INLINE void name##_output_lane(const wr_##name##_args *args, const wr_column_block *block,  \
                                      wr_block_row row, bool whole, int lane)                      \
    {                                                                                              \
        const wr_term_shape shape = wr_##name##_shape();                                           \
        WR_UNROLL                                                                                  \
        for (int f = 0; f < shape.outputs; f++)                                                    \
            wr_##name##_output(args, f, wr_lane_mode(block, row, whole, lane), block->tick,        \
                               wr_lane(row.fields + f * block->stride, lane));                     \
    }                                                                                              \
    WR_INLINE void name##_at_point(const wr_##name##_args *args, const wr_point_run *run,          \
                                   bool edge, int i)                                               \
    {                                                                                              \
        wr_real in[WR_MAX_INPUTS], carry[WR_MAX_CARRIED], out[WR_MAX_OUTPUTS];                     \
        wr_real streamed[WR_MAX_STREAMS];                                                          \
        load_point(wr_##name##_shape(), run, i, in, carry, streamed);                              \
        const int point = point_of(wr_##name##_shape(), run, i);                                   \
        wr_##name##_whole_point(args, (wr_site){run->tick, point, 0, edge, streamed}, in, carry,   \
                                out);                                                              \
        store_point(wr_##name##_shape(), run, i, out, carry);                                      \
    }                                                                                              \
    static const wr_real *name##_stream(const void *args, int field, int tick)                     \
    {                                                                                              \
        return wr_##name##_stream(args, field, tick);                                              \
    }                                                                                              \
    DEFINE_MODE_LOOP(name, inputs, wr_##name##_shape().inputs > 0, name##_input_lane)              \
    DEFINE_MODE_LOOP(name, outputs, wr_##name##_shape().outputs > 0, name##_output_lane)           \
    DEFINE_POINT_LOOP(name, inner, false)                                                          \
    DEFINE_POINT_LOOP(name, edge, true)

WR_TERMS(WR_DEFINE_WHOLE_POINT, unused)
WR_TERMS(DEFINE_LOOPS, unused)

const wr_term_loops *wr_term_loops_of(wr_kernel_id first_kernel)
{
#define ENTRY(unused, name)                                                                        \
    [WR_KERNEL_##name##                                                                            \
        _spread] = {name##_inputs, {name##_inner, name##_edge}, name##_outputs, name##_stream},
    static const wr_term_loops loops[] = {WR_TERMS(ENTRY, unused)};
    return &loops[first_kernel];
}
