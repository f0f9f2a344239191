/* The terms behind transform.h. Their ticks count planes, a few to a tick, and not levels. */
#pragma once

#include "spectral/scheme_formulas.h"
#include "spectral/term.h"

enum { WR_MAX_TRANSFORMED = 8, WR_PLANES_A_TICK = 3 };

typedef enum wr_axis { WR_X, WR_Y, WR_Z } wr_axis;

/* scale * gain * field[level + shift]; see wr_source_whole. */
typedef struct wr_source {
    wr_spectrum field;
    double scale;
    int shift;
    bool nyquist;        /* keep the Nyquist modes */
    bool per_face_dz;    /* only in wr_find_peak: divide by the thickness of each inner face */
    const wr_real *gain; /* by mode index, or null */
} wr_source;

/* It overwrites `field`, unless it has a history: then it takes a force on that field. */
typedef struct wr_sink {
    wr_spectrum field, history;
} wr_sink;

/* Plane n of a batch is field n % fields on level first_level + n / fields. */
typedef struct wr_batch {
    int fields, first_level, planes;
} wr_batch;

typedef struct wr_batch_item {
    bool exists; /* the last tick may have room to spare */
    int field, level;
} wr_batch_item;

WR_INLINE wr_batch_item wr_batch_item_at(wr_batch batch, int tick, int slot)
{
    const int n = tick * WR_PLANES_A_TICK + slot, kept = wr_min_int(n, batch.planes - 1);
    const wr_batch_item item = {n < batch.planes, kept % batch.fields,
                                batch.first_level + kept / batch.fields};
    return item;
}

WR_INLINE wr_real wr_source_scale(const wr_source *source, wr_mode mode)
{
    const wr_real scale = WR_REAL(source->scale), nyquist_scale = WR_REAL(source->nyquist) * scale;
    return mode.nyquist ? nyquist_scale : scale;
}

typedef struct wr_synthesis_args {
    wr_batch batch;
    wr_source source[WR_MAX_TRANSFORMED];
    wr_planes to[WR_MAX_TRANSFORMED];
} wr_synthesis_args;

WR_CONSTEXPR wr_term_shape wr_synthesis_shape(void)
{
    const wr_term_shape shape = {.nyquist_in = true, .inputs = WR_PLANES_A_TICK, .local = true};
    return shape;
}

WR_INLINE wr_complex wr_synthesis_input(const wr_synthesis_args *a, int field, wr_mode mode,
                                        int tick)
{
    const wr_batch_item item = wr_batch_item_at(a->batch, tick, field);
    const wr_source *source = &a->source[item.field];
    return wr_scale(wr_source_scale(source, mode) * wr_filter_gain(source->gain, mode),
                    *wr_coefficient(source->field, item.level + source->shift, mode.index));
}

/* Puts a tick's values at one point of their planes. */
WR_INLINE void wr_store_tick(wr_batch batch, int tick, const wr_real *values, const wr_planes *to,
                             int point)
{
    WR_UNROLL
    for (int slot = 0; slot < WR_PLANES_A_TICK; slot++) {
        const wr_batch_item item = wr_batch_item_at(batch, tick, slot);
        if (item.exists)
            *wr_value(to[item.field], item.level, point) = values[slot];
    }
}

WR_INLINE void wr_synthesis_point(const wr_synthesis_args *a, wr_site site, const wr_real *in,
                                  wr_real *carry, wr_real *out)
{
    (void)carry, (void)out;
    wr_store_tick(a->batch, site.tick, in, a->to, site.point);
}

WR_NO_OUTPUT(synthesis)
WR_NO_STREAM(synthesis)

/* Like a synthesis whose result is not stored. It runs on every level in every CFL step, so it
 * reads only a source's field, scale and flags. */
typedef struct wr_peak_args {
    wr_batch batch;
    wr_source source[WR_MAX_TRANSFORMED];
    wr_column column;
} wr_peak_args;

WR_CONSTEXPR wr_term_shape wr_peak_shape(void)
{
    const wr_term_shape shape = {.nyquist_in = true, .inputs = WR_PLANES_A_TICK, .peaks = true};
    return shape;
}

WR_INLINE wr_complex wr_peak_input(const wr_peak_args *a, int field, wr_mode mode, int tick)
{
    const wr_batch_item item = wr_batch_item_at(a->batch, tick, field);
    const wr_source *source = &a->source[item.field];
    const wr_real rdz = wr_face_rdz(a->column, item.level);
    return wr_scale(wr_source_scale(source, mode) * (source->per_face_dz ? rdz : 1),
                    *wr_coefficient(source->field, item.level, mode.index));
}

WR_INLINE void wr_peak_point(const wr_peak_args *a, wr_site site, const wr_real *in, wr_real *carry,
                             wr_real *out)
{
    (void)a, (void)site, (void)carry;
    out[0] = wr_max(wr_max(wr_abs(in[0]), wr_abs(in[1])), wr_abs(in[2]));
}

WR_NO_OUTPUT(peak)
WR_NO_STREAM(peak)

typedef struct wr_analysis_args {
    wr_batch batch;
    wr_planes from[WR_MAX_TRANSFORMED];
    wr_sink sink[WR_MAX_TRANSFORMED];
    wr_forcing forcing;
} wr_analysis_args;

WR_CONSTEXPR wr_term_shape wr_analysis_shape(void)
{
    const wr_term_shape shape = {.nyquist_out = true,
                                 .outputs = WR_PLANES_A_TICK,
                                 .streams = WR_PLANES_A_TICK,
                                 .local = true};
    return shape;
}

WR_NO_INPUT(analysis)

WR_INLINE const wr_real *wr_analysis_stream(const wr_analysis_args *a, int field, int tick)
{
    const wr_batch_item item = wr_batch_item_at(a->batch, tick, field);
    return wr_value(a->from[item.field], item.level, 0);
}

WR_INLINE void wr_analysis_point(const wr_analysis_args *a, wr_site site, const wr_real *in,
                                 wr_real *carry, wr_real *out)
{
    (void)a, (void)in, (void)carry;
    WR_UNROLL
    for (int slot = 0; slot < WR_PLANES_A_TICK; slot++)
        out[slot] = site.streamed[slot];
}

WR_INLINE void wr_analysis_output(const wr_analysis_args *a, int field, wr_mode mode, int tick,
                                  wr_complex value)
{
    const wr_batch_item item = wr_batch_item_at(a->batch, tick, field);
    if (!item.exists)
        return;
    const wr_sink *sink = &a->sink[item.field];
    wr_complex *target = wr_coefficient(sink->field, item.level, mode.index);
    if (sink->history.data)
        wr_add_late_force(&a->forcing, mode, value, target,
                          wr_coefficient(sink->history, item.level, mode.index));
    else
        *target = value;
}
