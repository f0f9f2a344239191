/* One mode's step in time, by either scheme. flow/clock.c chooses the weights.
 *
 * A field f has sources C, fluxes whose divergence gives V, and a history M.
 *     AB2:    f* = f + now (C + V) + before M             M = C + V
 *     frame:  f* = E (f + now C + before M + dt V)        M = E (kept_now C + kept_before M)
 * In the second, C lacks the advection by the frame's wind, and the phase E does that exactly. */
#pragma once

#include "spectral/layout.h"

typedef struct wr_history_weights {
    double now, before; /* times */
    double kept_now, kept_before;
} wr_history_weights;

/* The moving frame of one step. With AB2 it is all zeros. */
typedef struct wr_frame {
    /* The phase of half the step is the product of an entry of each, by a mode's a and b. */
    const wr_complex *columns, *rows;
    double dt;
    double wind[2], change[2]; /* the second since the step before */
} wr_frame;

/* value + change for a mode of the state; for its mean, by Kahan's summation. */
WR_INLINE wr_complex wr_incremented(bool mean, wr_complex value, wr_complex change)
{
    const bool kept = wr_keeps_remainder(mean);
    const wr_real due = kept ? change.re + value.im : change.re, sum = value.re + due;
    return wr_complex_of(sum, kept ? due - (sum - value.re) : value.im + change.im);
}

WR_INLINE wr_complex wr_weighted_sum(double weight, wr_complex z, double other_weight,
                                     wr_complex other)
{
    return wr_add(wr_scale(WR_REAL(weight), z), wr_scale(WR_REAL(other_weight), other));
}

/* In either scheme a Nyquist mode starts each step from zero. */
WR_INLINE wr_complex wr_unless_nyquist(wr_mode mode, wr_complex z)
{
    return wr_scale(mode.nyquist ? 0 : 1, z);
}

/* The new value by AB2, from C + V. */
WR_INLINE wr_complex wr_ab2_value(const wr_history_weights *w, wr_mode mode, wr_complex value,
                                  wr_complex tendency, wr_complex history)
{
    return wr_incremented(mode.index == 0, wr_unless_nyquist(mode, value),
                          wr_weighted_sum(w->now, tendency, w->before, history));
}

/* The square root of E. A Nyquist mode has no direction, and stays where it is. */
WR_INLINE wr_complex wr_half_phase(const wr_frame *frame, wr_mode mode)
{
    const wr_complex column = frame->columns[mode.a], row = frame->rows[mode.b];
    const wr_complex phase = wr_multiply(column, row);
    return wr_complex_of(mode.nyquist ? 1 : phase.re, mode.nyquist ? 0 : phase.im);
}

WR_INLINE wr_complex wr_drifted(const wr_frame *frame, wr_mode mode, wr_complex z)
{
    const wr_complex half = wr_half_phase(frame, mode);
    return wr_multiply(wr_multiply(half, half), z);
}

WR_INLINE wr_real wr_frequency(wr_mode mode, const double wind[2])
{
    return mode.kx * WR_REAL(wind[0]) + mode.ky * WR_REAL(wind[1]);
}

/* The first half of a step in the frame: it renews the history, and gives now C + before M. The
 * history is first brought into this step's frame. */
WR_INLINE wr_complex wr_frame_sources(const wr_frame *frame, const wr_history_weights *w,
                                      wr_mode mode, wr_complex value, wr_complex source,
                                      wr_complex *history)
{
    /* A route need not compute a Nyquist mode's source, so it may be anything. */
    const wr_complex c = wr_complex_of(mode.nyquist ? 0 : source.re, mode.nyquist ? 0 : source.im);
    const wr_complex m = wr_unless_nyquist(
        mode, wr_add(*history, wr_derivative(wr_frequency(mode, frame->change), value)));
    *history = wr_drifted(frame, mode, wr_weighted_sum(w->kept_now, c, w->kept_before, m));
    return wr_weighted_sum(w->now, c, w->before, m);
}

/* The second half: the new value, from that and dt V. */
WR_INLINE wr_complex wr_frame_value(const wr_frame *frame, wr_mode mode, wr_complex value,
                                    wr_complex change)
{
    return wr_drifted(frame, mode,
                      wr_incremented(mode.index == 0, wr_unless_nyquist(mode, value), change));
}

/* Both halves, for a route that has C and V at once. */
WR_INLINE wr_complex wr_frame_step(const wr_frame *frame, const wr_history_weights *w, wr_mode mode,
                                   wr_complex value, wr_complex source, wr_complex of_fluxes,
                                   wr_complex *history)
{
    const wr_complex change = wr_frame_sources(frame, w, mode, value, source, history);
    return wr_frame_value(frame, mode, value,
                          wr_add(change, wr_scale(WR_REAL(frame->dt), of_fluxes)));
}

/* How a force joins a step that was taken without it. */
typedef struct wr_forcing {
    wr_frame frame;
    double now, kept_now;
    bool direct; /* past the history of the frame scheme; AB2 has no such way */
} wr_forcing;

/* The mean of the phase over the step, by which a force that stands on the ground acts exactly. */
WR_INLINE wr_complex wr_mean_phase(const wr_frame *frame, wr_mode mode)
{
    const wr_complex half = wr_half_phase(frame, mode);
    const wr_real a = mode.nyquist ? 0 : WR_REAL(frame->dt / 2) * wr_frequency(mode, frame->wind);
    const wr_real a2 = a * a; /* sin a / a from the phase would lose its digits near 0 */
    const wr_real series =
        1 - a2 * (WR_REAL(1.0 / 6) - a2 * (WR_REAL(1.0 / 120) - a2 * WR_REAL(1.0 / 5040)));
    const bool small = a2 < WR_REAL(0.0025);
    const wr_real quotient = -half.im / (small ? 1 : a);
    return wr_scale(small ? series : quotient, half);
}

WR_INLINE void wr_add_late_force(const wr_forcing *how, wr_mode mode, wr_complex force,
                                 wr_complex *value, wr_complex *history)
{
    if (how->direct) {
        const wr_complex push = wr_multiply(wr_mean_phase(&how->frame, mode), force);
        *value = wr_incremented(mode.index == 0, *value, wr_scale(WR_REAL(how->frame.dt), push));
        return;
    }
    const wr_complex push = how->frame.columns ? wr_drifted(&how->frame, mode, force) : force;
    const wr_complex sum = wr_add(*history, wr_scale(WR_REAL(how->kept_now), push));
    *value = wr_incremented(mode.index == 0, *value, wr_scale(WR_REAL(how->now), push));
    *history = sum;
}
