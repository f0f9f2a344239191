// The last pass of a time advance: three transforms along the slow axis give one component's
// tendency on one level, which goes straight into its step. The frame scheme renews the history
// as soon as it has the source, so that one set of registers serves it too.
#pragma once

#include "fused/columns.cuh"

namespace fused
{

// PADDED_NA and PADDED_NB are the size of the sources' grid. TRACELESS is that of the fluxes'
// shape.
template <class G, class C, int PADDED_NA, int PADDED_NB, bool IN_FRAME, bool TRACELESS>
struct Advance {
    using Plain = typename C::template LineOf<false>;
    using Padded = typename C::template LineOf<true>;
    using SourcePlane = MixedPlane<G, PADDED_NB, G::NA / 2>;
    using FluxPlane = MixedPlane<G, G::NB, G::NA / 2 + 1>;
    static constexpr int KEPT = C::KEPT, LANES = C::THREADS / C::REST, STRIDE = C::REST * G::GROUP;
    static constexpr int GATHERERS = wr_min_int(C::REST, 16);
    static constexpr wr_real SCALE = 0.5 / G::NA / G::NB;

    const wr_fused_call &call;
    const wr_advance_pass &pass;
    C column;
    int component, level;
    wr_complex tendency[KEPT]; // in the frame scheme, times dt; see also holds_value

    WR_METHOD explicit Advance(const wr_fused_call &given)
        : call(given), pass(*args_of<wr_advance_pass>(given, 0)),
          column(pass.args.components, pass.levels, G::NA / 2 + 1), component(column.field),
          level(pass.first_level + column.step)
    {
    }

    // A value for each thread, after the line.
    WR_INLINE wr_complex *partial_sums()
    {
        return shared_values() + C::SHARED_VALUES + wr_thread();
    }

    WR_METHOD const wr_complex *flux_output(int output, int tick) const
    {
        const int first = wr_slot(&pass.fluxes, tick) * pass.fluxes.outputs;
        return FluxPlane::plane(pass.fluxes.out, first + output);
    }

    WR_METHOD const wr_complex *flux(int axis, int tick) const
    {
        return flux_output(pass.args.flux[component][axis], tick);
    }

    WR_METHOD int tick() const
    {
        return wr_tick_of(&pass.args, component, level);
    }

    WR_METHOD bool nyquist_column() const
    {
        return column.a == G::NA / 2;
    }

    WR_METHOD wr_real flux_scale() const
    {
        return IN_FRAME ? SCALE * WR_REAL(pass.args.frame.dt) : SCALE;
    }

    // With what is known of it here made constant.
    WR_METHOD wr_mode mode(int r) const
    {
        wr_mode mode = column.mode(G::layout(pass.fluxes.layout), r);
        mode.index = r == 0 ? mode.index : 1; // only to tell the mean from the rest
        mode.nyquist = nyquist_column() || (r == KEPT / 2 && column.j == 0);
        mode.b = column.j + r * C::REST;
        return mode;
    }

    WR_METHOD void take_source()
    {
        constexpr wr_real PADDED_SCALE = 0.5 / PADDED_NA / PADDED_NB;
        const int first = wr_slot(&pass.sources, tick()) * pass.sources.outputs;
        C inside = column;
        inside.a = wr_min_int(column.a, G::NA / 2 - 1);
        inside.template from_plane<Padded, SourcePlane>(
            SourcePlane::plane(pass.sources.out, first + component), call.roots[WR_SLOW_AXIS][1],
            tendency);
        WR_UNROLL
        for (int r = 0; r < KEPT; r++)
            tendency[r] = (nyquist_column() ? 0 : PADDED_SCALE) * tendency[r];
    }

    // The derivatives along the fast axis and z are taken before the transform. Only the second
    // has a Nyquist row, so that is summed on the side: it is the alternating sum of the rows.
    WR_METHOD void subtract_fast_and_vertical_flux()
    {
        const wr_complex *along = flux(G::SWAPPED, tick());
        const wr_complex *below = flux(2, level), *above = flux(2, level + 1);
        const wr_real rdz = wr_flux_rdz(&pass.args, component, level);
        const wr_real ka = nyquist_column() ? 0 : WR_REAL(pass.fluxes.layout.dka) * column.a;
        wr_complex sum = {0, 0}, signed_sum = {0, 0}, modes[KEPT];
        column.template begin_from_mixed<Plain, FluxPlane>([&](wr_index at, unsigned row) {
            const wr_complex rise = wr_difference(C::read(below + at), C::read(above + at), rdz);
            sum = sum + rise;
            if (C::REST % 2) // else all of a thread's rows have the parity of its first
                signed_sum = row % 2 ? signed_sum - rise : signed_sum + rise;
            return rise + wr_derivative(ka, C::read(along + at));
        });
        if (C::REST % 2 == 0)
            signed_sum = WR_REAL(column.j % 2 ? -1 : 1) * sum;
        *partial_sums() = sum + quarter_turn<1>(signed_sum);
        column.template end_from_mixed<Plain>(call.roots[WR_SLOW_AXIS][0], modes);
        WR_UNROLL
        for (int r = 0; r < KEPT; r++)
            tendency[r] = tendency[r] - flux_scale() * modes[r];
        if (column.a == 0 && column.j == 0 && column.active)
            pass.args.mean_flux_rise[level * pass.args.components + component] =
                SCALE * modes[0].re;
        if (column.j < GATHERERS)
            *partial_sums() = gather<GATHERERS>(C::REST - column.j);
    }

    template <int EVERY> WR_METHOD wr_complex gather(int end) const
    {
        wr_complex total = {0, 0};
        for (int j = 0; j < end; j += EVERY)
            total = total + partial_sums()[j * LANES];
        return total;
    }

    WR_METHOD bool slow_flux_is_left_out() const
    {
        return TRACELESS && pass.args.flux[component][!G::SWAPPED] == G::LEFT_OUT &&
               !wr_is_edge(tick(), pass.fluxes.cells);
    }

    WR_METHOD void subtract_slow_flux()
    {
        if (slow_flux_is_left_out()) {
            const wr_complex *across = flux_output(1 - G::LEFT_OUT, tick());
            const wr_complex *upright = flux_output(pass.fluxes.outputs - 1, tick());
            column.template begin_from_mixed<Plain, FluxPlane>([&](wr_index at, unsigned) {
                return -1 * C::read(across + at) - C::read(upright + at);
            });
        } else {
            const wr_complex *plane = flux(!G::SWAPPED, tick());
            column.template begin_from_mixed<Plain, FluxPlane>(
                [&](wr_index at, unsigned) { return C::read(plane + at); });
        }
        wr_complex modes[KEPT];
        column.template end_from_mixed<Plain>(call.roots[WR_SLOW_AXIS][0], modes);
        const wr_real step = nyquist_column() ? 0 : flux_scale() * WR_REAL(pass.fluxes.layout.dkb);
        WR_UNROLL
        for (int r = 0; r < KEPT; r++)
            tendency[r] = tendency[r] - wr_derivative(step * column.wave(r), modes[r]);
    }

    WR_METHOD wr_complex *state(const wr_spectrum *fields) const
    {
        const int index = wr_mode_index(G::layout(pass.fluxes.layout), column.a, column.j);
        return wr_coefficient(fields[component], level, index);
    }

    // Whether the tendency takes in the old value, which spares a second read of it. A plane's
    // mean needs the two apart.
    WR_INLINE bool holds_value(int r)
    {
        return IN_FRAME && r > 0;
    }

    WR_METHOD void renew_history()
    {
        const wr_complex *value = state(pass.args.value);
        wr_complex *history = state(pass.args.history), next[KEPT];
        WR_UNROLL
        for (int r = 0; r < KEPT; r++) {
            next[r] = history[r * STRIDE];
            tendency[r] = wr_frame_sources(&pass.args.frame, &pass.args.weights[component], mode(r),
                                           value[r * STRIDE], tendency[r], &next[r]);
            if (holds_value(r))
                tendency[r] = tendency[r] + wr_unless_nyquist(mode(r), value[r * STRIDE]);
        }
        WR_UNROLL
        for (int r = 0; r < KEPT; r++)
            history[r * STRIDE] = next[r];
    }

    WR_METHOD void step()
    {
        wr_complex *value = state(pass.args.value), *history = state(pass.args.history);
        wr_complex next[KEPT], before[KEPT];
        WR_UNROLL
        for (int r = 0; r < KEPT; r++) {
            if (!holds_value(r))
                next[r] = wr_read_once<0, true>(value + r * STRIDE);
            if (!IN_FRAME)
                before[r] = wr_read_once<0, true>(history + r * STRIDE);
        }
        WR_UNROLL
        for (int r = 0; r < KEPT; r++)
            next[r] = holds_value(r) ? wr_drifted(&pass.args.frame, mode(r), tendency[r])
                      : IN_FRAME ? wr_frame_value(&pass.args.frame, mode(r), next[r], tendency[r])
                                 : wr_ab2_value(&pass.args.weights[component], mode(r), next[r],
                                                tendency[r], before[r]);
        WR_UNROLL
        for (int r = 0; r < KEPT; r++) {
            wr_write_through(value + r * STRIDE, next[r]);
            if (!IN_FRAME)
                wr_write_through(history + r * STRIDE, tendency[r]);
        }
    }

    WR_METHOD void run()
    {
        if (column.first_column > G::NA / 2 || (pass.args.on_faces[component] && level == 0))
            return;
        const bool only_nyquist = column.first_column == G::NA / 2;
        WR_UNROLL
        for (int r = 0; r < KEPT; r++)
            tendency[r] = {0, 0};
        if (!only_nyquist)
            take_source();
        if (IN_FRAME && column.active)
            renew_history();
        wr_barrier();
        subtract_fast_and_vertical_flux();
        wr_barrier();
        if (!only_nyquist)
            subtract_slow_flux();
        if (column.j == 0)
            tendency[KEPT / 2] = -flux_scale() * gather<1>(GATHERERS);
        if (column.active)
            step();
    }
};

} // namespace fused
