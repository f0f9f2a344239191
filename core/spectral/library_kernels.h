/* The library route's kernels, made from a term's description. Its scratch is [tick or slot][field]
 * [plane], and each plane is transformed in place as wr_fft_shape says. */
#pragma once

#include "spectral/pass.h"

WR_INLINE wr_complex *wr_library_mode(const wr_pass *pass, wr_complex *scratch, int plane, int a,
                                      int b)
{
    return WR_ALIGNED(wr_complex,
                      scratch + ((wr_index)plane * pass->nb + b) * (pass->na / 2 + 1) + a);
}

WR_INLINE wr_real *wr_library_value(const wr_pass *pass, wr_complex *scratch, int plane, int a,
                                    int b)
{
    return (wr_real *)wr_library_mode(pass, scratch, plane, 0, b) + a;
}

WR_INLINE wr_real *wr_library_carry(const wr_pass *pass, int field, int point)
{
    return pass->carry + (wr_index)field * pass->na * pass->nb + point;
}

/* Mode (a, b) of the flow's grid in one of a tick's forward transforms. */
WR_INLINE wr_complex wr_library_output(const wr_pass *pass, int tick, int field, int a, int b)
{
    const int row = b < pass->layout.nb / 2 ? b : b + pass->nb - pass->layout.nb;
    return wr_scale(
        1 / WR_REAL(pass->na * pass->nb),
        *wr_library_mode(pass, pass->out, wr_slot(pass, tick) * pass->outputs + field, a, row));
}

/* Stores the transform inputs of one mode: `value`s, then the slopes of the first few. */
WR_INLINE void wr_library_spread(const wr_pass *pass, wr_term_shape shape, const wr_complex *value,
                                 wr_mode mode, int a, int b, int tick)
{
    const int first = (tick - pass->first_tick) * wr_term_width(shape);
    WR_UNROLL
    for (int f = 0; f < shape.inputs; f++)
        *wr_library_mode(pass, pass->in, first + f, a, b) = value[f];
    WR_UNROLL
    for (int f = 0; f < 2 * shape.slopes; f++)
        *wr_library_mode(pass, pass->in, first + shape.inputs + f, a, b) =
            f < shape.slopes ? wr_derivative(mode.kx, value[f])
                             : wr_derivative(mode.ky, value[f - shape.slopes]);
}

WR_INLINE void wr_library_load(const wr_pass *pass, wr_term_shape shape, wr_site site, int a, int b,
                               wr_real *in, wr_real *carry)
{
    const int width = wr_term_width(shape);
    WR_UNROLL
    for (int f = 0; f < width; f++)
        in[f] = *wr_library_value(pass, pass->in, (site.tick - pass->first_tick) * width + f, a, b);
    WR_UNROLL
    for (int f = 0; f < wr_kept_carry(shape); f++)
        carry[f] = *wr_library_carry(pass, f, site.point);
}

WR_INLINE void wr_library_store(const wr_pass *pass, wr_term_shape shape, wr_site site, int a,
                                int b, const wr_real *out, const wr_real *carry)
{
    const int first = (pass->first_slot + site.tick - pass->first_tick) * shape.outputs;
    WR_UNROLL
    for (int f = 0; f < shape.outputs; f++)
        *wr_library_value(pass, pass->out, first + f, a, b) = out[f];
    WR_UNROLL
    for (int f = 0; f < wr_kept_carry(shape); f++)
        *wr_library_carry(pass, f, site.point) = carry[f];
    if (shape.peaks && pass->peaks)
        pass->peaks[site.point] = wr_max(pass->peaks[site.point], out[shape.outputs]);
}

#define WR_DEFINE_LIBRARY_POINTS(name, kernel, at_edge)                                            \
    WR_INLINE void wr_##name##_##kernel##_at(const wr_##name##_spread_args *args, int a, int b,    \
                                             int tick)                                             \
    {                                                                                              \
        const wr_term_shape shape = wr_##name##_shape();                                           \
        wr_real streamed[WR_MAX_STREAMS];                                                          \
        const wr_site site = {tick, b * args->pass.na + a, 0, at_edge, streamed};                  \
        WR_UNROLL                                                                                  \
        for (int f = 0; f < shape.streams; f++)                                                    \
            streamed[f] = wr_streamed(wr_##name##_stream(&args->term, f, tick), site.point);       \
        wr_real in[WR_MAX_INPUTS], carry[WR_MAX_CARRIED], out[WR_MAX_OUTPUTS];                     \
        wr_library_load(&args->pass, shape, site, a, b, in, carry);                                \
        wr_##name##_whole_point(&args->term, site, in, carry, out);                                \
        wr_library_store(&args->pass, shape, site, a, b, out, carry);                              \
    }

#define WR_DEFINE_LIBRARY_KERNELS(unused, name)                                                    \
    typedef struct {                                                                               \
        wr_pass pass;                                                                              \
        wr_##name##_args term;                                                                     \
    } wr_##name##_spread_args, wr_##name##_inner_args, wr_##name##_edge_args,                      \
        wr_##name##_gather_args;                                                                   \
                                                                                                   \
    WR_INLINE void wr_##name##_spread_at(const wr_##name##_spread_args *args, int a, int b,        \
                                         int tick)                                                 \
    {                                                                                              \
        const wr_term_shape shape = wr_##name##_shape();                                           \
        const wr_pass *pass = &args->pass;                                                         \
        const int wave = wr_signed_wave(b, pass->nb);                                              \
        const bool kept = wr_in_band(pass->band_in, a, wave);                                      \
        const wr_mode mode =                                                                       \
            wr_mode_at(pass->layout, a, wave < 0 ? wave + pass->layout.nb : wave);                 \
        wr_complex value[WR_MAX_INPUTS];                                                           \
        WR_UNROLL                                                                                  \
        for (int f = 0; f < shape.inputs; f++)                                                     \
            value[f] = kept ? wr_##name##_input(&args->term, f, mode, tick) : wr_complex_of(0, 0); \
        wr_library_spread(pass, shape, value, mode, a, b, tick);                                   \
    }                                                                                              \
                                                                                                   \
    WR_DEFINE_WHOLE_POINT(unused, name)                                                            \
    WR_DEFINE_LIBRARY_POINTS(name, inner, false)                                                   \
    WR_DEFINE_LIBRARY_POINTS(name, edge, true)                                                     \
                                                                                                   \
    WR_INLINE void wr_##name##_gather_at(const wr_##name##_gather_args *args, int a, int b,        \
                                         int tick)                                                 \
    {                                                                                              \
        const wr_term_shape shape = wr_##name##_shape();                                           \
        const wr_pass *pass = &args->pass;                                                         \
        if (!wr_in_band(pass->band_out, a, wr_signed_wave(b, pass->layout.nb)))                    \
            return;                                                                                \
        WR_UNROLL                                                                                  \
        for (int f = 0; f < shape.outputs; f++)                                                    \
            wr_##name##_output(&args->term, f, wr_mode_at(pass->layout, a, b), tick,               \
                               wr_library_output(pass, tick, f, a, b));                            \
    }

typedef wr_advance_pass wr_library_advance_args;

WR_INLINE void wr_library_advance_at(const wr_advance_pass *pass, int a, int b, int level)
{
    const wr_advance_args *args = &pass->args;
    const wr_pass *fluxes = &pass->fluxes;
    const wr_mode mode = wr_mode_at(fluxes->layout, a, b);
    WR_UNROLL
    for (int c = 0; c < WR_MAX_COMPONENTS; c++) {
        if (c >= args->components || (args->on_faces[c] && level == 0))
            continue;
        const int *flux = args->flux[c], tick = wr_tick_of(args, c, level);
        const wr_complex rise = wr_difference(wr_library_output(fluxes, level, flux[2], a, b),
                                              wr_library_output(fluxes, level + 1, flux[2], a, b),
                                              wr_flux_rdz(args, c, level));
        const bool in_frame = args->frame.columns;
        const wr_complex source = wr_library_output(&pass->sources, tick, c, a, b);
        const wr_complex tendency =
            wr_sub(wr_level_tendency(in_frame, mode, source,
                                     wr_library_output(fluxes, tick, flux[0], a, b),
                                     wr_library_output(fluxes, tick, flux[1], a, b)),
                   rise);
        if (mode.index == 0)
            args->mean_flux_rise[level * args->components + c] = rise.re;
        wr_complex *value = wr_coefficient(args->value[c], level, mode.index);
        wr_complex *kept = wr_coefficient(args->history[c], level, mode.index), history = *kept;
        *value = wr_advanced(in_frame, &args->frame, &args->weights[c], mode, *value, source,
                             tendency, &history);
        /* Last, since a GPU's loads all queue behind a store to what it is still loading. */
        *kept = history;
    }
}
