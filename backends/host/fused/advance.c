#include "advance.h"

/* One component on one row of a block. */
typedef struct row {
    const wr_complex_lanes *source, *flux[3];
    wr_kept_rows kept;
} row;

/* One component on one level. It is a copy, which tells the compiler that no store changes it. */
typedef struct state {
    wr_frame frame;
    wr_history_weights weights;
    const wr_complex *value;
    wr_complex *history, *to;
    wr_real rdz;
} state;

/* Constants in the code that runs. */
typedef struct variant {
    bool in_frame, on_faces;
    bool completes; /* the level below the tick */
} variant;

WR_INLINE wr_complex rise(const row *r, const state *s, int lane)
{
    return wr_difference(wr_lane(r->kept.vertical_flux, lane), wr_lane(r->flux[2], lane), s->rdz);
}

WR_INLINE void take_lane(variant v, const row *r, const state *s, wr_mode mode, int lane)
{
    const wr_complex source = wr_lane(r->source, lane);
    const wr_complex here = wr_level_tendency(v.in_frame, mode, source, wr_lane(r->flux[0], lane),
                                              wr_lane(r->flux[1], lane));
    if (v.completes) {
        const wr_complex tendency =
            wr_sub(v.on_faces ? wr_lane(r->kept.level_tendency, lane) : here, rise(r, s, lane));
        wr_complex history = s->history[mode.index];
        s->to[mode.index] = wr_advanced(
            v.in_frame, &s->frame, &s->weights, mode, s->value[mode.index],
            v.on_faces && v.in_frame ? wr_lane(r->kept.source, lane) : source, tendency, &history);
        s->history[mode.index] = history;
    }
    wr_set_lane(r->kept.vertical_flux, lane, wr_lane(r->flux[2], lane));
    if (v.on_faces)
        wr_set_lane(r->kept.level_tendency, lane, here);
    if (v.on_faces && v.in_frame)
        wr_set_lane(r->kept.source, lane, source);
}

/* One component on a block's rows of one sign. */
typedef struct block {
    wr_column_block fluxes;
    wr_block_rows rows;
    row zeroth;
} block;

WR_INLINE row row_at(const block *b, wr_index n)
{
    const row *r = &b->zeroth;
    return (row){r->source + n,
                 {r->flux[0] + n, r->flux[1] + n, r->flux[2] + n},
                 {r->kept.vertical_flux + n, r->kept.level_tendency + n, r->kept.source + n}};
}

WR_INLINE void take_whole_rows(variant v, block b, state s)
{
    for (int n = b.rows.whole; n < b.rows.end; n++) {
        const wr_block_row modes = wr_row_of(&b.fluxes, b.rows, n);
        const row r = row_at(&b, n);
        WR_IN_LANES
        for (int lane = 0; lane < WR_LANES; lane++)
            take_lane(v, &r, &s, wr_lane_mode(&b.fluxes, modes, true, lane), lane);
    }
}

WR_INLINE void take_rows(bool in_frame, bool on_faces, const block *b, const state *s)
{
    for (int n = b->rows.first; n < b->rows.whole; n++) {
        const wr_block_row modes = wr_row_of(&b->fluxes, b->rows, n);
        const row r = row_at(b, n);
        for (int lane = 0; lane < b->fluxes.count; lane++)
            take_lane((variant){in_frame, on_faces, s->to}, &r, s,
                      wr_lane_mode(&b->fluxes, modes, false, lane), lane);
    }
    if (s->to)
        take_whole_rows((variant){in_frame, on_faces, true}, *b, *s);
    else
        take_whole_rows((variant){in_frame, on_faces, false}, *b, *s);
}

void wr_advance_block(const wr_advance_args *args, int c, const wr_column_block *sources,
                      const wr_column_block *fluxes, wr_kept_rows kept, wr_complex *to)
{
    const int level = fluxes->tick - 1, *flux = args->flux[c];
    state s = {.to = to};
    if (to)
        s = (state){args->frame,
                    args->weights[c],
                    wr_coefficient(args->value[c], level, 0),
                    wr_coefficient(args->history[c], level, 0),
                    to,
                    wr_flux_rdz(args, c, level)};
    const bool in_frame = args->frame.columns, on_faces = args->on_faces[c];
    for (int negative = 0; negative < 2; negative++) {
        const wr_block_rows rows = wr_rows_of(fluxes, negative);
        const wr_index stride = fluxes->stride;
        const block b = {*fluxes,
                         rows,
                         {wr_rows_of(sources, negative).fields + c * sources->stride,
                          {rows.fields + flux[0] * stride, rows.fields + flux[1] * stride,
                           rows.fields + flux[2] * stride},
                          kept}};
        if (to && fluxes->first == 0 && !negative)
            args->mean_flux_rise[level * args->components + c] = rise(&b.zeroth, &s, 0).re;
        if (in_frame && on_faces)
            take_rows(true, true, &b, &s);
        else if (in_frame)
            take_rows(true, false, &b, &s);
        else if (on_faces)
            take_rows(false, true, &b, &s);
        else
            take_rows(false, false, &b, &s);
    }
}
