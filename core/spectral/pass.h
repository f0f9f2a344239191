/* What the kernels of either route are told about one slab of a march. */
#pragma once

#include "spectral/scheme_formulas.h"
#include "spectral/stripes.h"
#include "spectral/term.h"

enum { WR_MAX_ARGS_BYTES = 1024 }; /* of a term */

/* The modes with a < band.a and |wave of b| < band.b. The Nyquist modes lie in the widest. */
typedef struct wr_band {
    int a, b;
} wr_band;

/* One term on one slab. Only the route knows the order of things in its scratch. */
typedef struct wr_pass {
    wr_layout layout;
    int na, nb; /* the size of the term's grid on the library route */
    wr_band band_in, band_out;
    int cells;
    int first_tick, ticks;
    int first_slot, slots;      /* outputs lie in a ring of slots, one tick to each */
    int outputs;                /* fields in a slot */
    wr_complex *in, *out;       /* scratch */
    wr_real *carry, *carry_out; /* from the slab below and for the next; null if there is none */
    wr_real *peaks;             /* the library route's running maxima, by point; may be null */
    double *peak;               /* the job's own, which the fused route raises */
    wr_stripes idle;            /* the job's */
} wr_pass;

/* The time advance that ends a march of two terms: a padded one whose output c is a source for
 * component c, and an unpadded one that gives fluxes. Tick k gives face k and centre k - 1.
 *     tendency = source - d flux[x] / dx - d flux[y] / dy - d flux[z] / dz */
typedef struct wr_advance_args {
    int components;
    wr_spectrum value[WR_MAX_COMPONENTS], history[WR_MAX_COMPONENTS];
    bool on_faces[WR_MAX_COMPONENTS];
    int flux[WR_MAX_COMPONENTS][3]; /* numbers of the flux term's outputs */
    wr_column column;
    wr_history_weights weights[WR_MAX_COMPONENTS];
    wr_frame frame;
    double *mean_flux_rise; /* gets the plane mean of d flux[z] / dz, as [level][component] */
} wr_advance_args;

/* The same with its scratch, for `levels` levels from `first_level`. */
typedef struct wr_advance_pass {
    wr_pass sources, fluxes;
    wr_advance_args args;
    int first_level, levels;
} wr_advance_pass;

WR_CONSTEXPR bool wr_in_band(wr_band band, int a, int wave_b)
{
    return a < band.a && wave_b < band.b && -wave_b < band.b;
}

/* Also for the tick before the slab's first. */
WR_INLINE int wr_slot(const wr_pass *pass, int tick)
{
    const int slot = pass->first_slot + tick - pass->first_tick;
    return slot < 0 ? slot + pass->slots : slot < pass->slots ? slot : slot - pass->slots;
}

/* The tick that gave a component's source and horizontal fluxes on `level`. */
WR_INLINE int wr_tick_of(const wr_advance_args *a, int component, int level)
{
    return a->on_faces[component] ? level : level + 1;
}

/* Its vertical flux is differenced between ticks `level` and `level` + 1, over 1 / this. */
WR_INLINE wr_real wr_flux_rdz(const wr_advance_args *a, int component, int level)
{
    return a->on_faces[component] ? wr_face_rdz(a->column, level) : wr_cell_rdz(a->column, level);
}

/* The tendency without the vertical flux, which is all that a Nyquist mode has. The frame
 * scheme keeps the source apart. */
WR_INLINE wr_complex wr_level_tendency(bool in_frame, wr_mode mode, wr_complex given_source,
                                       wr_complex flux_x, wr_complex flux_y)
{
    const wr_complex source = in_frame ? wr_complex_of(0, 0) : given_source;
    const wr_complex tendency =
        wr_sub(source, wr_add(wr_derivative(mode.kx, flux_x), wr_derivative(mode.ky, flux_y)));
    return wr_complex_of(mode.nyquist ? 0 : tendency.re, mode.nyquist ? 0 : tendency.im);
}

/* One mode's new value and history. `tendency` is wr_level_tendency with the vertical flux. */
WR_INLINE wr_complex wr_advanced(bool in_frame, const wr_frame *frame, const wr_history_weights *w,
                                 wr_mode mode, wr_complex value, wr_complex source,
                                 wr_complex tendency, wr_complex *history)
{
    if (in_frame)
        return wr_frame_step(frame, w, mode, value, source, tendency, history);
    const wr_complex next = wr_ab2_value(w, mode, value, tendency, *history);
    *history = tendency;
    return next;
}
