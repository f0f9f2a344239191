// The pass along the fast axis: inverse transforms, a term's work at the points, and forward
// transforms, without a trip through memory. A block takes a pair of rows and marches up in z.
#pragma once

#include "fused/grid.cuh"

namespace fused
{

// The next tick's inputs are asked for early: by a hint to the cache if PREFETCH, and for a
// thread's first FETCH items by loads into registers.
//
// Rows that are too long for shared memory take SPLIT turns. Each turn has every SPLITth point, and
// adds its share to the outputs. For MIRROR, see Place.
template <class G, class R, class Job, int THREADS, bool PREFETCH, int FETCH, int SPLIT,
          bool MIRROR, bool PEAKS>
struct Rows {
    static constexpr bool PADDED = Job::shape().padded;
    static constexpr int INPUTS = Job::shape().inputs, SLOPES = Job::shape().slopes;
    static constexpr int LATE = Job::shape().late_inputs,
                         EARLY = wr_term_width(Job::shape()) - LATE;
    static constexpr int CARRIED = Job::shape().carried, OUTPUTS = Job::shape().outputs;
    static constexpr int REACH = Job::shape().reach, STREAMS = Job::shape().streams;
    static constexpr int INNER_OUTPUTS = OUTPUTS - Job::shape().traceless;
    static constexpr int MIXED = wr_mixed_inputs(Job::shape());
    using L = typename R::template LineOf<PADDED, 1, SPLIT>;
    using InPlane = MixedPlane<G, Job::ROWS, Job::IN_A>;
    using OutPlane = MixedPlane<G, Job::ROWS, Job::OUT_A>;
    static constexpr int KEPT = L::KEPT, REST = L::REST, LAST = L::LAST, LENGTH = SPLIT * L::LENGTH;
    // A padded term's carry fills the registers in double precision, and its tick is so long that
    // the cache would drop what was asked for at the start.
    static constexpr bool SCARCE = PADDED && sizeof(wr_real) == 8, HINTS_LATE = PADDED && !FETCH;

    const wr_pass &pass;
    const typename Job::Args *args;
    const wr_complex *roots;
    unsigned pair = 0, turn = 0;
    wr_real carry[LAST][2][CARRIED + 1];
    wr_real streamed[LAST][2][STREAMS + 1];
    wr_complex fetched[FETCH + 1][KEPT];
    wr_real peak = 0;

    WR_METHOD explicit Rows(const wr_fused_call &call)
        : pass(call.passes[0]), args(args_of<typename Job::Args>(call, 0)),
          roots(call.roots[WR_FAST_AXIS][PADDED])
    {
    }

    WR_INLINE bool holds_points()
    {
        return THREADS == L::POINT_STRIDE || wr_thread() < L::POINT_STRIDE;
    }

    WR_METHOD int point_index(int r, int half) const
    {
        return (2 * pair + half) * LENGTH + (r * L::POINT_STRIDE + wr_thread()) * SPLIT + turn;
    }

    // The modes that an item takes, at the spectral end of its line. Wavenumbers +a and -a lie side
    // by side in memory, so with MIRROR neighbouring threads take them, which doubles their runs. A
    // mirrored item has the negatives of place j's wavenumbers, and works on their conjugates.
    struct Place {
        unsigned j;
        bool mirrored;

        WR_METHOD explicit Place(unsigned item)
            : j(MIRROR ? (item % REST + 1) / 2 : item % REST), mirrored(MIRROR && item % REST % 2)
        {
        }

        WR_METHOD unsigned in_line() const
        {
            return mirrored ? REST - j : j;
        }

        // Of mode r, from the start of the pair's first row. A constant that is added in 64 bits
        // costs no instruction.
        template <class Plane> WR_METHOD wr_index offset(int r) const
        {
            const bool negative = r >= KEPT / 2;
            const unsigned near = negative ? REST - j : j,
                           row = negative != mirrored ? G::GROUP : 0;
            const unsigned far = (negative ? KEPT - 1 - r : r) * REST, odd = far % G::GROUP;
            return wr_index{row + Plane::column_offset(near + odd)} + (far - odd) * G::TILE;
        }

        WR_METHOD void reflect(wr_complex *parts) const
        {
            WR_UNROLL
            for (int n = 0; n < (MIRROR ? L::PARTS : 0); n++)
                parts[n].im *= mirrored ? -1 : 1;
        }
    };

    // Turns mode r of an item into its value in a mixed plane, and back.
    WR_INLINE wr_complex folded(int r, wr_complex value)
    {
        return r < KEPT / 2 ? value : wr_conj(value);
    }

    // The output that a line holds. One that may be left out takes the last.
    WR_INLINE int output_of(int line)
    {
        constexpr int LAST_LINE = OUTPUTS - 1,
                      SPARE = Job::shape().traceless ? G::LEFT_OUT : LAST_LINE;
        return line == SPARE ? LAST_LINE : line == LAST_LINE ? SPARE : line;
    }

    // Moves the origin of a line to the first point of this turn, or back.
    template <int SIGN> WR_METHOD void shift_origin(unsigned j, wr_complex *modes) const
    {
        if (SPLIT == 1 || turn == 0)
            return;
        WR_UNROLL
        for (int r = 0; r < KEPT; r++) {
            const bool negative = r >= KEPT / 2;
            const unsigned steps = turn * (negative ? -L::wave(j, r) : L::wave(j, r));
            const wr_complex root = roots[SPLIT > 2 ? steps % LENGTH : steps];
            modes[r] = modes[r] * (negative == (SIGN > 0) ? wr_conj(root) : root);
        }
    }

    WR_METHOD const wr_complex *input_plane(int tick, int field) const
    {
        return InPlane::plane(pass.in, (tick - pass.first_tick) * MIXED + field);
    }

    // Whether input n of `point` is a slope along the fast axis, and the mixed field that gives it.
    WR_INLINE bool is_derived(int n)
    {
        return SLOPES > 0 && n >= INPUTS && (n >= INPUTS + SLOPES) == G::SWAPPED;
    }

    WR_INLINE int mixed_field(int n)
    {
        if (SLOPES == 0 || n < INPUTS)
            return n;
        return (n - INPUTS) % wr_max_int(SLOPES, 1) + (is_derived(n) ? 0 : INPUTS);
    }

    // An item is one place j of one line. Line n takes input FIRST + n.
    template <int FIRST> WR_METHOD void fetch_item(int tick, unsigned item, wr_complex *modes) const
    {
        const Place at(item);
        const wr_complex *from =
            input_plane(tick, mixed_field(FIRST + item / REST)) + InPlane::row_offset(2 * pair);
        WR_UNROLL
        for (int r = 0; r < KEPT; r++)
            modes[r] = L::in_band(at.j, r, Job::IN_A)
                           ? wr_read_once<(G::TILE > 2 ? 2 * WR_RUN_BYTES : 0)>(
                                 from + at.template offset<InPlane>(r))
                           : wr_complex{0, 0};
    }

    template <int FIRST> WR_METHOD void begin_item(unsigned item, wr_complex *modes) const
    {
        const unsigned n = item / REST;
        const Place at(item);
        WR_UNROLL
        for (int r = 0; r < KEPT; r++)
            modes[r] = folded(r, modes[r]);
        if (is_derived(FIRST + n)) {
            WR_UNROLL
            for (int r = 0; r < KEPT; r++)
                modes[r] = wr_derivative(WR_REAL(pass.layout.dka) * L::wave(at.j, r), modes[r]);
        }
        shift_origin<1>(at.j, modes);
        wr_complex parts[L::PARTS];
        L::from_modes(modes, roots[SPLIT * at.j], parts);
        at.reflect(parts);
        L::store_parts(parts, shared_values() + n * L::SIZE, at.in_line());
    }

    template <int FIRST, int COUNT> WR_METHOD void fetch_ahead(int tick)
    {
        WR_UNROLL
        for (int round = 0; round < wr_min_int(FETCH, wr_ceil_div(COUNT * REST, THREADS)); round++)
            fetch_item<FIRST>(tick, wr_min_int(round * THREADS + wr_thread(), COUNT * REST - 1),
                              fetched[round]);
    }

    template <int FIRST, int COUNT> WR_METHOD void load_lines(int tick)
    {
        constexpr int AHEAD = wr_min_int(FETCH, wr_ceil_div(COUNT * REST, THREADS));
        WR_UNROLL
        for (int round = 0; round < AHEAD; round++)
            if (round * THREADS + wr_thread() < COUNT * REST)
                begin_item<FIRST>(round * THREADS + wr_thread(), fetched[round]);
        WR_NO_UNROLL
        for (unsigned item = AHEAD * THREADS + wr_thread(); item < COUNT * REST; item += THREADS) {
            wr_complex modes[KEPT];
            fetch_item<FIRST>(tick, item, modes);
            begin_item<FIRST>(item, modes);
        }
    }

    WR_METHOD void load_streams(int tick)
    {
        WR_UNROLL
        for (int field = 0; field < STREAMS; field++) {
            const wr_real *plane = holds_points() ? Job::stream(args, field, tick) : nullptr;
            WR_UNROLL
            for (int point = 0; point < 2 * LAST; point++)
                streamed[point / 2][point % 2][field] =
                    wr_streamed(plane, point_index(point / 2, point % 2));
        }
    }

    // The blocks of a tile each ask for one whole run of it, whichever of them will read that.
    template <class Plane, int COUNT> WR_METHOD void prefetch_rows(const wr_complex *planes) const
    {
        constexpr unsigned STEP = WR_RUN_BYTES / sizeof(wr_complex);
        constexpr unsigned HINTS = wr_ceil_div(2 * Plane::WIDTH, STEP);
        WR_NO_UNROLL
        for (unsigned item = wr_thread(); item < COUNT * HINTS; item += THREADS)
            wr_prefetch(Plane::plane(planes, item / HINTS) + pair * (2 * Plane::WIDTH) +
                        item % HINTS * STEP);
    }

    template <int FIRST, int COUNT> WR_METHOD void prefetch_lines(int tick) const
    {
        if (PREFETCH)
            prefetch_rows<InPlane, COUNT>(input_plane(tick, FIRST));
    }

    WR_METHOD wr_complex *output_planes(int tick) const
    {
        return OutPlane::plane(pass.out, wr_slot(&pass, tick) * OUTPUTS);
    }

    WR_METHOD void prefetch_tick(int tick) const
    {
        prefetch_lines<0, MIXED - LATE>(tick);
        constexpr unsigned STEP = 64 / sizeof(wr_real);
        WR_UNROLL
        for (int field = 0; field < (PREFETCH ? STREAMS : 0); field++) {
            const wr_real *plane = Job::stream(args, field, tick);
            for (unsigned i = wr_thread() * STEP; plane && i < 2 * LENGTH; i += THREADS * STEP)
                wr_prefetch(plane + 2 * pair * LENGTH + i);
        }
    }

    // Memory would have to read a sector in order to write a part of it.
    WR_INLINE void fill_nyquist_sectors(wr_complex *rows, Place at)
    {
        constexpr unsigned SECTOR = 32 / sizeof *rows;
        if (G::NA / 2 % SECTOR == 0 && SECTOR <= G::GROUP && at.j < 2 * SECTOR && at.j % SECTOR > 0)
            rows[OutPlane::column_offset(G::NA / 2 + at.j % SECTOR) + at.j / SECTOR * G::GROUP] = {
                0, 0};
    }

    WR_METHOD void store_lines(int tick, unsigned lines) const
    {
        wr_complex *slot = output_planes(tick) + OutPlane::row_offset(2 * pair);
        WR_NO_UNROLL
        for (unsigned item = wr_thread(); item < lines * REST; item += THREADS) {
            const unsigned n = item / REST;
            const Place at(item);
            wr_complex modes[KEPT], parts[L::PARTS], earlier[KEPT];
            wr_complex *to = OutPlane::plane(slot, output_of(n));
            WR_UNROLL
            for (int r = 0; r < (SPLIT > 1 ? KEPT : 0); r++)
                earlier[r] = turn > 0 && L::in_band(at.j, r, Job::OUT_A)
                                 ? wr_read_once<0>(to + at.template offset<OutPlane>(r))
                                 : wr_complex{0, 0};
            L::load_parts(shared_values() + n * L::SIZE, at.in_line(), parts);
            at.reflect(parts);
            L::to_modes(parts, roots[SPLIT * at.j], modes);
            shift_origin<-1>(at.j, modes);
            WR_UNROLL
            for (int r = 0; r < KEPT; r++) {
                modes[r] = SPLIT > 1 ? folded(r, modes[r]) + earlier[r] : folded(r, modes[r]);
                if (L::in_band(at.j, r, Job::OUT_A))
                    to[at.template offset<OutPlane>(r)] = modes[r];
            }
            // The mean and the Nyquist mode are their own negatives.
            if (at.j == 0)
                to[G::GROUP] = wr_conj(modes[0]);
            if (at.j == 0 && Job::OUT_A > G::NA / 2)
                to[OutPlane::column_offset(G::NA / 2)] = wr_conj(modes[KEPT / 2]);
            if (Job::OUT_A > G::NA / 2)
                fill_nyquist_sectors(to, at);
        }
    }

    template <int COUNT, int PHASE, bool EDGE> WR_METHOD void work_at_points(int tick)
    {
        constexpr int RESULTS = PHASE == 0 && LATE > 0 ? 0 : EDGE ? OUTPUTS : INNER_OUTPUTS;
        wr_complex lines[wr_max_int(COUNT, RESULTS)][LAST];
        WR_UNROLL
        for (int n = 0; n < COUNT; n++)
            L::to_points(shared_values() + n * L::SIZE, wr_thread(), lines[n]);
        WR_UNROLL
        for (int point = 0; point < 2 * LAST; point++) {
            const int r = point / 2, half = point % 2;
            wr_real in[COUNT + 1], out[OUTPUTS + 1];
            WR_UNROLL
            for (int n = 0; n < COUNT; n++)
                in[n] = half ? lines[n][r].im : lines[n][r].re;
            Job::point(args, wr_site{tick, point_index(r, half), PHASE, EDGE, streamed[r][half]},
                       in, carry[r][half], out);
            WR_UNROLL
            for (int n = 0; n < RESULTS; n++)
                (half ? lines[n][r].im : lines[n][r].re) = out[output_of(n)];
            if constexpr (PEAKS)
                peak = wr_max(peak, out[OUTPUTS]);
        }
        WR_UNROLL
        for (int n = 0; n < RESULTS; n++)
            L::from_points(lines[n], shared_values() + n * L::SIZE, wr_thread());
    }

    template <int COUNT, int PHASE> WR_METHOD void finish_phase(int tick)
    {
        if constexpr (COUNT > 0)
            L::template middle<1, COUNT, THREADS, SCARCE>(roots);
        else
            wr_barrier();
        if (holds_points() && wr_edge_tick(Job::shape(), tick, pass.cells))
            work_at_points<COUNT, PHASE, Job::shape().has_edges>(tick);
        else if (holds_points())
            work_at_points<COUNT, PHASE, false>(tick);
    }

    // A tick that only warms the carry up is not `wanted`.
    WR_METHOD void run_tick(int tick, bool wanted, bool more)
    {
        load_lines<0, EARLY>(tick);
        load_streams(tick);
        if constexpr (LATE > 0) {
            fetch_ahead<EARLY, LATE>(tick);
            prefetch_lines<EARLY, LATE>(tick);
            finish_phase<EARLY, 0>(tick);
            wr_barrier();
            load_lines<EARLY, LATE>(tick);
        }
        if constexpr (SPLIT > 1 && REACH > 0 && OUTPUTS > 0)
            if (turn > 0 && wanted)
                prefetch_rows<OutPlane, OUTPUTS>(output_planes(tick));
        const int next = more ? tick + 1 : tick;
        if (more && !HINTS_LATE)
            prefetch_tick(next);
        if constexpr (OUTPUTS == 0)
            fetch_ahead<0, EARLY>(next);
        finish_phase<(LATE > 0 ? LATE : EARLY), (LATE > 0)>(tick);
        if (more && HINTS_LATE)
            prefetch_tick(next);
        if constexpr (OUTPUTS > 0)
            fetch_ahead<0, EARLY>(next);
        if constexpr (OUTPUTS > 0) {
            if (wanted) {
                const bool all = INNER_OUTPUTS == OUTPUTS || wr_is_edge(tick, pass.cells);
                if (all)
                    L::template middle<-1, OUTPUTS, THREADS, SCARCE>(roots);
                else
                    L::template middle<-1, INNER_OUTPUTS, THREADS, SCARCE>(roots);
                // No barrier: a thread's next load_lines overwrites only what it has read here.
                store_lines(tick, all ? OUTPUTS : INNER_OUTPUTS);
                return;
            }
        }
        wr_barrier();
    }

    template <class Visit> WR_METHOD void visit_carry(Visit visit)
    {
        constexpr wr_index PLANE = Job::ROWS * LENGTH;
        WR_UNROLL
        for (int point = 0; point < 2 * LAST; point++) {
            WR_UNROLL
            for (int n = 0; n < (REACH > 0 ? CARRIED : 0); n++)
                visit(carry[point / 2][point % 2][n],
                      n * PLANE + point_index(point / 2, point % 2));
        }
    }

    WR_METHOD void march(int first, int end)
    {
        const int start = wr_max_int(first - REACH, pass.first_tick);
        const bool resumes = start == pass.first_tick && pass.carry && holds_points();
        visit_carry([&](wr_real &value, wr_index at) { value = resumes ? pass.carry[at] : 0; });
        fetch_ahead<0, EARLY>(start);
        WR_NO_UNROLL
        for (int tick = start; tick < end; tick++)
            run_tick(tick, tick >= first, tick + 1 < end);
        if (end == pass.first_tick + pass.ticks && pass.carry_out && holds_points())
            visit_carry([&](wr_real &value, wr_index at) { pass.carry_out[at] = value; });
    }

    // The block's threads halve their peaks down to one, in the shared memory of the lines.
    WR_METHOD void raise_peak() const
    {
        wr_real *peaks = reinterpret_cast<wr_real *>(shared_values());
        const int me = wr_thread();
        wr_barrier();
        if (holds_points())
            peaks[me] = peak;
        for (int count = L::POINT_STRIDE; count > 1; count = (count + 1) / 2) {
            wr_barrier();
            if (me < count / 2)
                peaks[me] = wr_max(peaks[me], peaks[me + (count + 1) / 2]);
        }
        if (me == 0)
            wr_raise(pass.peak, peaks[0]);
    }

    // The (tile, tick) items are dealt out in equal runs, so that one wave of blocks fills the
    // device. The blocks of a tile's row pairs go through the same run side by side.
    WR_METHOD void run()
    {
        constexpr unsigned TILE = G::TILE, TEAM = TILE / 2;
        static_assert(wr_stripe_width(Job::ROWS) % TILE == 0, "a stripe must hold whole tiles");
        const wr_stripes idle = Job::idle(pass);
        const int rows = idle ? wr_busy_rows(idle, Job::ROWS) : Job::ROWS;
        const wr_index items = (wr_index)(rows / TILE) * pass.ticks;
        const unsigned team = wr_block() / TEAM, teams = wr_blocks() / TEAM;
        const int end = items * (team + 1) / teams;
        for (int item = items * team / teams; item < end;) {
            // Without a carry, a tick's turns follow one another, and find its rows in the cache.
            const int step = item % pass.ticks;
            const int count =
                SPLIT > 1 && REACH == 0 ? 1 : wr_min_int(pass.ticks - step, end - item);
            pair = wr_busy_row(idle, Job::ROWS, item / pass.ticks * TILE) / 2 + wr_block() % TEAM;
            WR_NO_UNROLL
            for (turn = 0; turn < SPLIT; turn++)
                march(pass.first_tick + step, pass.first_tick + step + count);
            item += count;
        }
        if constexpr (PEAKS)
            raise_peak();
    }
};

} // namespace fused
