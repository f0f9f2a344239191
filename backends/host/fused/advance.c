#include "advance.h"

/* One component on one row of a block. */
typedef struct row {
    const wr_complex_lanes *source, *flux[3];
    wr_complex_lanes *flux_below, *level_tendency;
} row;

typedef struct state {
    const wr_complex *value;
    wr_complex *tendency, *to;
    wr_real rdz;
} state;

WR_INLINE wr_complex rise(const row *r, const state *s, int lane)
{
    return wr_difference(wr_lane(r->flux_below, lane), wr_lane(r->flux[2], lane), s->rdz);
}

WR_INLINE void take_lane(const wr_advance_args *weights, bool on_faces, bool completes,
                         const row *r, const state *s, wr_mode mode, int lane)
{
    const wr_complex here = wr_level_tendency(mode, wr_lane(r->source, lane),
                                              wr_lane(r->flux[0], lane), wr_lane(r->flux[1], lane));
    if (completes) {
        const wr_complex tendency =
            wr_sub(on_faces ? wr_lane(r->level_tendency, lane) : here, rise(r, s, lane));
        s->to[mode.index] = wr_advanced(weights, 0, mode.nyquist, mode.index == 0,
                                        s->value[mode.index], tendency, s->tendency[mode.index]);
        s->tendency[mode.index] = tendency;
    }
    wr_set_lane(r->flux_below, lane, wr_lane(r->flux[2], lane));
    if (on_faces)
        wr_set_lane(r->level_tendency, lane, here);
}

WR_INLINE void take_whole_row(const wr_advance_args *weights, bool on_faces, bool completes,
                              const row *r, const state *s, const wr_column_block *block,
                              wr_block_row modes)
{
    WR_IN_LANES
    for (int lane = 0; lane < WR_LANES; lane++)
        take_lane(weights, on_faces, completes, r, s, wr_lane_mode(block, modes, true, lane), lane);
}

WR_INLINE void advance_rows(const wr_advance_args *given, int c, bool on_faces,
                            wr_column_block sources, wr_column_block fluxes, wr_kept_rows kept,
                            wr_complex *to)
{
    /* The weights alone, as component 0 of a copy that no store can change. */
    const wr_advance_args args = {.now = {given->now[c]}, .before = {given->before[c]}};
    const int level = fluxes.tick - 1, *flux = given->flux[c];
    state s = {.to = to};
    if (to)
        s = (state){wr_coefficient(given->value[c], level, 0),
                    wr_coefficient(given->tendency[c], level, 0), to, wr_flux_rdz(given, c, level)};
    for (int wave = wr_lowest_wave(&fluxes), n = 0; wave <= wr_highest_wave(&fluxes); wave++, n++) {
        const wr_block_row modes = wr_row_of(&fluxes, wave);
        const row r = {wr_row_of(&sources, wave).fields + c * sources.stride,
                       {modes.fields + flux[0] * fluxes.stride,
                        modes.fields + flux[1] * fluxes.stride,
                        modes.fields + flux[2] * fluxes.stride},
                       kept.vertical_flux + n,
                       kept.level_tendency + n};
        if (to && wave == 0 && fluxes.first == 0)
            given->mean_flux_rise[level * given->components + c] = rise(&r, &s, 0).re;
        if (!modes.whole)
            for (int lane = 0; lane < fluxes.count; lane++)
                take_lane(&args, on_faces, to, &r, &s, wr_lane_mode(&fluxes, modes, false, lane),
                          lane);
        else if (to)
            take_whole_row(&args, on_faces, true, &r, &s, &fluxes, modes);
        else
            take_whole_row(&args, on_faces, false, &r, &s, &fluxes, modes);
    }
}

void wr_advance_block(const wr_advance_args *args, int component, const wr_column_block *sources,
                      const wr_column_block *fluxes, wr_kept_rows kept, wr_complex *to)
{
    if (args->on_faces[component])
        advance_rows(args, component, true, *sources, *fluxes, kept, to);
    else
        advance_rows(args, component, false, *sources, *fluxes, kept, to);
}
