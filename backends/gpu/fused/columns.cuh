// The passes along the slow axis. A block takes LANES columns of one field at one tick.
#pragma once

#include "fused/grid.cuh"

namespace fused
{

// Blocks run through the fields, then through BUNDLE chunks of columns, then through the ticks, and
// only then on to other columns: what neighbouring fields and ticks share is still in cache.
//
// The parts of a line are transformed apart. So those of a padded line that is too long for shared
// memory go through it in TURNS turns, while the others wait in registers.
template <class G, class R, int LANES, int BUNDLE, int TURNS> struct Columns {
    template <bool PADDED> using LineOf = typename R::template LineOf<PADDED, LANES>;
    template <class L>
    using TurnOf =
        typename R::template LineOf<(L::PARTS > L::KEPT), LANES, (L::PARTS > L::KEPT ? TURNS : 1)>;
    static constexpr int SHARED_VALUES = LineOf<TURNS == 1>::SIZE;
    static constexpr int KEPT = LineOf<false>::KEPT, REST = LineOf<false>::REST;
    static constexpr int THREADS = LANES * REST;

    unsigned field, step; // step counts the ticks or levels of the launch
    int first_column;
    unsigned j;
    int a; // a lane beyond the last column repeats that one, and is not `active`
    bool active;

    WR_METHOD Columns(unsigned fields, unsigned steps, int columns)
    {
        const unsigned chunk = wr_block() / fields, run = chunk / BUNDLE;
        field = wr_block() % fields;
        step = run % steps;
        first_column = (run / steps * BUNDLE + chunk % BUNDLE) * LANES;
        j = wr_thread() / LANES;
        a = wr_min_int(first_column + wr_thread() % LANES, columns - 1);
        active = first_column + wr_thread() % LANES < columns;
    }

    WR_INLINE wr_complex *line()
    {
        return shared_values() + wr_thread() % LANES;
    }

    WR_METHOD int wave(int r) const
    {
        return LineOf<false>::wave(j, r);
    }

    WR_METHOD wr_mode mode(const wr_layout &layout, int r) const
    {
        const int index = wr_mode_index(layout, a, j) + r * REST * G::GROUP;
        return wr_mode_placed(layout, a, wave(r), index);
    }

    template <class L, class Plane> WR_METHOD unsigned offset(unsigned t) const
    {
        static_assert(L::POINT_STRIDE % G::TILE == 0, "a thread's rows must lie whole tiles apart");
        return Plane::row_offset(t) + Plane::column_offset(a);
    }

    // The first row of a turn's item in the last stage.
    template <class L> WR_INLINE unsigned first_row(unsigned item, int turn)
    {
        constexpr unsigned SHARE = TurnOf<L>::PARTS;
        return SHARE == L::PARTS ? item : item / SHARE * L::PARTS + turn * SHARE + item % SHARE;
    }

    // Whether point r of that item lies in one of the stripes.
    template <class L> WR_INLINE bool is_among(wr_stripes stripes, unsigned t, int r)
    {
        return wr_row_among(stripes, L::LENGTH, t + r * L::POINT_STRIDE);
    }

    // Neighbouring parts become neighbouring rows, so the rows are paired after the first stage.
    template <class L, class Plane, bool STREAMS>
    WR_METHOD void to_mixed(const wr_complex *modes, const wr_complex *roots, wr_complex *plane,
                            wr_stripes idle) const
    {
        wr_complex parts[L::PARTS];
        L::from_modes(modes, roots[j], parts);
        WR_UNROLL
        for (int part = 0; part < L::PARTS; part += 2) {
            const wr_complex p = parts[part], iq = quarter_turn<1>(parts[part + 1]);
            parts[part] = p + iq, parts[part + 1] = p - iq;
        }
        using Turn = TurnOf<L>;
        WR_UNROLL
        for (int turn = 0; turn < L::PARTS / Turn::PARTS; turn++) {
            if (turn > 0)
                wr_barrier();
            Turn::store_parts(parts + turn * Turn::PARTS, line(), j);
            Turn::template middle<1, 1, THREADS>(roots);
            WR_NO_UNROLL
            for (unsigned item = j; item < Turn::POINT_STRIDE && active; item += REST) {
                const unsigned t = first_row<L>(item, turn);
                wr_complex points[L::LAST], *to = plane + offset<L, Plane>(t);
                Turn::to_points(line(), item, points);
                WR_UNROLL
                for (int r = 0; r < L::LAST; r++)
                    if (STREAMS)
                        wr_write_through(to + r * L::POINT_STRIDE * Plane::WIDTH, points[r]);
                    else if (!is_among<L>(idle, t, r))
                        to[r * L::POINT_STRIDE * Plane::WIDTH] = points[r];
            }
        }
    }

    // Where a block's share of a tile is shorter than a run, the next block has the rest.
    template <bool FLEETING = false> WR_INLINE wr_complex read(const wr_complex *address)
    {
        constexpr bool SHORT = G::TILE * G::GROUP * sizeof *address < WR_RUN_BYTES;
        return wr_read_once<(SHORT ? WR_RUN_BYTES : 0), FLEETING>(address);
    }

    // value(offset, row) gives a value of the plane. A forward transform starts here.
    template <class L, class Plane, class Value>
    WR_METHOD void begin_from_mixed(Value value, int turn = 0, wr_stripes idle = 0) const
    {
        WR_NO_UNROLL
        for (unsigned item = j; item < TurnOf<L>::POINT_STRIDE; item += REST) {
            const unsigned t = first_row<L>(item, turn);
            wr_complex points[L::LAST];
            const wr_index first = offset<L, Plane>(t);
            WR_UNROLL
            for (int r = 0; r < L::LAST; r++)
                points[r] = is_among<L>(idle, t, r)
                                ? wr_complex{0, 0}
                                : value(first + r * L::POINT_STRIDE * Plane::WIDTH, t);
            TurnOf<L>::from_points(points, line(), item);
        }
    }

    template <class L> WR_METHOD void end_turn(const wr_complex *roots, wr_complex *parts) const
    {
        TurnOf<L>::template middle<-1, 1, THREADS>(roots);
        TurnOf<L>::load_parts(line(), j, parts);
    }

    // The modes come out unnormalised, and twice too large.
    template <class L>
    WR_METHOD void join_parts(wr_complex *parts, const wr_complex *roots, wr_complex *modes) const
    {
        WR_UNROLL
        for (int part = 0; part < L::PARTS; part += 2) {
            const wr_complex plus = parts[part], minus = parts[part + 1];
            parts[part] = plus + minus, parts[part + 1] = quarter_turn<-1>(plus - minus);
        }
        L::to_modes(parts, roots[j], modes);
    }

    // For a plain line, which takes one turn.
    template <class L>
    WR_METHOD void end_from_mixed(const wr_complex *roots, wr_complex *modes) const
    {
        wr_complex parts[L::PARTS];
        end_turn<L>(roots, parts);
        join_parts<L>(parts, roots, modes);
    }

    template <class L, class Plane>
    WR_METHOD void from_plane(const wr_complex *plane, const wr_complex *roots, wr_complex *modes,
                              wr_stripes idle = 0) const
    {
        // A source is read once, and should leave the cache to the fluxes, which blocks share.
        const auto value = [&](wr_index at, unsigned) {
            return read<L::PARTS != KEPT>(plane + at);
        };
        wr_complex parts[L::PARTS];
        WR_UNROLL
        for (int turn = 0; turn < L::PARTS / TurnOf<L>::PARTS; turn++) {
            if (turn > 0)
                wr_barrier();
            begin_from_mixed<L, Plane>(value, turn, idle);
            end_turn<L>(roots, parts + turn * TurnOf<L>::PARTS);
        }
        join_parts<L>(parts, roots, modes);
    }
};

template <class G, class C, class Job>
WR_INLINE void inverse_field(const wr_fused_call &call, int job, const C &column, unsigned field)
{
    constexpr wr_term_shape SHAPE = Job::shape();
    using L = typename C::template LineOf<SHAPE.padded>;
    using Plane = MixedPlane<G, Job::ROWS, Job::IN_A>;
    const wr_pass &pass = call.passes[job];
    const wr_layout layout = G::layout(pass.layout);
    const int tick = pass.first_tick + column.step;
    wr_complex modes[C::KEPT] = {};
    for_constant<wr_mixed_inputs(SHAPE)>([&](auto number) {
        constexpr int FIELD = decltype(number)::value, INPUTS = Job::shape().inputs;
        if (field != FIELD)
            return;
        WR_UNROLL
        for (int r = 0; r < C::KEPT; r++) {
            if (!L::reaches_band(r, Job::IN_B))
                continue;
            // A mode beyond the band is read as another and dropped, which takes no branch.
            const bool inside = L::in_band(column.j, r, Job::IN_B);
            wr_mode mode = column.mode(layout, r);
            mode.index = inside ? mode.index : 0;
            modes[r] =
                Job::input(args_of<typename Job::Args>(call, job), FIELD % INPUTS, mode, tick);
            if (!L::within_band(r, Job::IN_B))
                modes[r] = WR_REAL(inside) * modes[r];
            if (FIELD >= INPUTS)
                modes[r] = wr_derivative(G::SWAPPED ? mode.kx : mode.ky, modes[r]);
        }
    });
    // The many fields of a time advance would push the wind out of the cache between its uses.
    constexpr bool STREAMS =
        SHAPE.reach > 0 && G::TILE * G::GROUP * sizeof(wr_complex) >= WR_RUN_BYTES;
    column.template to_mixed<L, Plane, STREAMS>(
        modes, call.roots[WR_SLOW_AXIS][SHAPE.padded],
        Plane::plane(pass.in, column.step * wr_mixed_inputs(SHAPE) + field), Job::idle(pass));
}

// Two jobs share a launch so that the velocity is read from memory once. They have the same band.
template <class G, class C, class First, class Second, int JOBS>
WR_INLINE void inverse(const wr_fused_call &call)
{
    constexpr int FIELDS = wr_mixed_inputs(First::shape());
    constexpr int MORE = JOBS == 2 ? wr_mixed_inputs(Second::shape()) : 0;
    static_assert(First::IN_A == Second::IN_A, "the jobs must have the same columns");
    C column(FIELDS + MORE, call.passes[0].ticks, First::IN_A);
    if (column.first_column >= First::IN_A)
        return;
    // The wind's own fields go a tick ahead. They have the fewest loads to wait for, and the others
    // then find theirs in cache.
    if (JOBS == 2 && column.field < 3)
        column.step = column.step + 1 < call.passes[0].ticks ? column.step + 1 : 0;
    if (JOBS == 1 || column.field < FIELDS)
        inverse_field<G, C, First>(call, 0, column, column.field);
    else
        inverse_field<G, C, Second>(call, 1, column, column.field - FIELDS);
}

template <class G, class C, class Job> WR_INLINE void forward(const wr_fused_call &call)
{
    constexpr wr_term_shape SHAPE = Job::shape();
    static_assert(!SHAPE.padded, "only a time advance takes the outputs of a padded term");
    using L = typename C::template LineOf<false>;
    using Plane = MixedPlane<G, Job::ROWS, Job::OUT_A>;
    const wr_pass &pass = call.passes[0];
    const C column(SHAPE.outputs, pass.ticks, Job::OUT_A);
    if (column.first_column >= Job::OUT_A)
        return;
    const int tick = pass.first_tick + column.step;
    wr_complex modes[C::KEPT];
    column.template from_plane<L, Plane>(
        Plane::plane(pass.out, wr_slot(&pass, tick) * SHAPE.outputs + column.field),
        call.roots[WR_SLOW_AXIS][0], modes, Job::idle(pass));
    constexpr wr_real SCALE = 0.5 / G::NA / G::NB;
    WR_UNROLL
    for (int r = 0; r < C::KEPT; r++)
        if (column.active && L::in_band(column.j, r, Job::OUT_B))
            Job::output(args_of<typename Job::Args>(call, 0), (int)column.field,
                        column.mode(G::layout(pass.layout), r), tick, SCALE * modes[r]);
}

} // namespace fused
