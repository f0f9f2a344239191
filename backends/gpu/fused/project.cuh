// The pressure solve in one pass over memory. A thread holds LEVELS levels of one mode in
// registers. Each sweep through them is an affine map of what comes in, so the threads of a mode
// first chain their maps in shared memory, and then all sweep at once.
#pragma once

#include "fused/grid.cuh"

#include "flow/pressure_formulas.h"

namespace fused
{

// A block takes MODES modes that are neighbours in memory. With many levels they are less than a
// run, whose rest it brings into the cache for the next ones.
template <class G, int CELLS, int LEVELS, int MODES> struct Project {
    static constexpr int THREADS = MODES * wr_ceil_div(CELLS, LEVELS);
    static constexpr int COLUMNS = G::NA / 2 + 1, SPARE = COLUMNS % G::GROUP;

    // The nth mode in memory, not counting the unused columns of the last block.
    WR_INLINE wr_mode nth_mode(const wr_layout &layout, unsigned n)
    {
        constexpr unsigned WHOLE = (COLUMNS - SPARE) * G::NB, NARROW = wr_max_int(SPARE, 1);
        if (n < WHOLE)
            return wr_mode_at(layout, n / (G::GROUP * G::NB) * G::GROUP + n % G::GROUP,
                              n / G::GROUP % G::NB);
        return wr_mode_at(layout, COLUMNS - SPARE + (n - WHOLE) % NARROW, (n - WHOLE) / NARROW);
    }

    // Sweeps `values` in place, upwards or downwards. Returns what came in from the next thread.
    template <bool UP, class Slope> WR_INLINE wr_complex sweep(wr_complex *values, Slope slope_at)
    {
        wr_complex *offsets = shared_values() + UP * THREADS;
        wr_real *slopes = reinterpret_cast<wr_real *>(shared_values() + 2 * THREADS) + UP * THREADS;
        wr_complex value = {0, 0};
        wr_real slope = 1;
        WR_UNROLL
        for (int n = 0; n < LEVELS; n++) {
            const int l = UP ? n : LEVELS - 1 - n;
            value = wr_sweep(values[l], slope_at(l), value);
            slope *= slope_at(l);
        }
        const int me = wr_thread();
        offsets[me] = value, slopes[me] = slope;
        wr_barrier();

        wr_complex incoming = {0, 0};
        for (int other = me % MODES + (UP ? 0 : THREADS - MODES); UP ? other < me : other > me;
             other += UP ? MODES : -MODES)
            incoming = wr_sweep(offsets[other], slopes[other], incoming);
        value = incoming;
        WR_UNROLL
        for (int n = 0; n < LEVELS; n++) {
            const int l = UP ? n : LEVELS - 1 - n;
            values[l] = value = wr_sweep(values[l], slope_at(l), value);
        }
        return incoming;
    }

    WR_INLINE void run(const wr_fused_call &call)
    {
        const wr_projection *a = args_of<wr_projection>(call, 0);
        const int n = wr_block() * MODES + wr_thread() % MODES,
                  first = wr_thread() / MODES * LEVELS;
        const wr_mode mode = nth_mode(G::layout(a->layout), wr_min_int(n, COLUMNS * G::NB - 1));
        // Levels above the top repeat it with a zero pivot, which makes their potential zero.
        const auto exists = [&](int l) { return CELLS % LEVELS == 0 || first + l < CELLS; };
        const auto level = [&](int l) { return exists(l) ? first + l : CELLS - 1; };

        // Only the first pivot is read, and the top's, which would lose its digits in single
        // precision.
        const auto stored_pivot = [&](int l) { return *wr_value(a->pivots, level(l), mode.index); };
        wr_real pivot[LEVELS];
        pivot[0] = stored_pivot(0);
        pivot[LEVELS - 1] = first + LEVELS >= CELLS ? stored_pivot(LEVELS - 1) : 0;
        wr_complex old[LEVELS][3], phi[LEVELS];
        const wr_complex lowest_w = *wr_coefficient(a->velocity[2], first, mode.index);
        WR_UNROLL
        for (int l = 0; l < LEVELS; l++) {
            WR_UNROLL
            for (int axis = 0; axis < 3; axis++)
                old[l][axis] = wr_read_with_run(wr_projected_value(a, axis, level(l), mode.index));
            if (a->per_last_pressure != 0)
                wr_prefetch(wr_coefficient(a->pressure, level(l), mode.index));
        }
        double latest = pivot[0];
        WR_UNROLL
        for (int l = 1; l < LEVELS; l++) {
            latest = wr_next_pivot(a->column, mode, level(l), latest);
            pivot[l] = first + l < CELLS - 1 ? WR_REAL(latest) : exists(l) ? pivot[LEVELS - 1] : 0;
        }
        WR_UNROLL
        for (int l = 0; l < LEVELS; l++)
            phi[l] = pivot[l] * wr_divergence(mode, old[l][0], old[l][1],
                                              l ? old[wr_max_int(l - 1, 0)][2] : lowest_w,
                                              old[l][2], wr_cell_rdz(a->column, level(l)));
        sweep<true>(phi, [&](int l) { return wr_upward_slope(a->column, level(l), pivot[l]); });
        const wr_complex above = sweep<false>(
            phi, [&](int l) { return wr_downward_slope(a->column, level(l), pivot[l]); });
        const auto finish = [&](auto store) {
            WR_UNROLL
            for (int l = 0; l < LEVELS; l++)
                wr_project_values(a, mode, level(l), phi[l],
                                  l + 1 < LEVELS ? phi[wr_min_int(l + 1, LEVELS - 1)] : above,
                                  old[l]);
            if (a->stores_velocity) {
                WR_UNROLL
                for (int value = 0; value < 3 * LEVELS; value++)
                    if (exists(value / 3))
                        store(wr_projected_value(a, value % 3, first + value / 3, mode.index),
                              old[value / 3][value % 3]);
            }
            if (!a->stores_pressure)
                return;
            WR_UNROLL
            for (int l = 0; l < LEVELS; l++)
                phi[l] = wr_new_pressure(a, level(l), mode.index, phi[l]);
            WR_UNROLL
            for (int l = 0; l < LEVELS; l++)
                if (exists(l))
                    store(wr_coefficient(a->pressure, first + l, mode.index), phi[l]);
        };
        if (n >= COLUMNS * G::NB)
            return;
        // The first of two twins stores both.
        const wr_layout layout = G::layout(a->layout);
        const int rows_to_twin = wr_twin_row(layout, mode.b) - mode.b;
        if (mode.copies == 2)
            finish([](wr_complex *to, wr_complex z) { wr_write_through(to, z); });
        else if (rows_to_twin >= 0)
            finish([&](wr_complex *to, wr_complex z) {
                *to = z;
                to[rows_to_twin * G::GROUP] = wr_twin_value(layout, mode.a, mode.b, z);
            });
    }
};

} // namespace fused
