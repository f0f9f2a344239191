// The run's grid and a job's term as types, and the layout of the scratch between the two axes.
//
// A "mixed" plane is spectral along the fast axis and physical along the slow one. Two neighbouring
// rows p and q travel as one complex line p + i q: row 2n of the plane holds its wavenumbers +a,
// and row 2n + 1 holds p - i q, which is the conjugate of its wavenumbers -a. So the row kernels do
// plain complex transforms.
#pragma once

#include "fused/line.cuh"

namespace fused
{

// A mixed plane is cut into tiles of TILE rows by GROUP columns. Tall tiles give the column kernels
// long runs, and flat ones the row kernels.
template <int NA_, int NB_, bool SWAPPED_, int GROUP_SHIFT, int TILE_> struct Grid {
    static constexpr int NA = NA_, NB = NB_, GROUP = 1 << GROUP_SHIFT, TILE = TILE_;
    static constexpr bool SWAPPED = SWAPPED_;

    // Of a traceless term's outputs, that which is left out: the flux along the slow axis of the
    // wind along it. Its transform has the fewest loads to add the other two to.
    static constexpr int LEFT_OUT = SWAPPED ? 0 : 1;

    // The run's layout, with all that is known here made constant.
    WR_INLINE wr_layout layout(const wr_layout &given)
    {
        return {NA, NB, SWAPPED, GROUP_SHIFT, given.dka, given.dkb};
    }
};

template <class G, int ROWS, int COLUMNS> struct MixedPlane {
    static constexpr int TILE = G::TILE;
    static constexpr int WIDTH = wr_round_up(COLUMNS, G::GROUP), SIZE = ROWS * WIDTH;

    WR_INLINE unsigned row_offset(unsigned row)
    {
        return row / TILE * (TILE * WIDTH) + row % TILE * G::GROUP;
    }

    WR_INLINE unsigned column_offset(unsigned a)
    {
        return a / G::GROUP * (TILE * G::GROUP) + a % G::GROUP;
    }

    template <class Value> WR_INLINE Value *plane(Value *scratch, int number)
    {
        return scratch + (wr_index)number * SIZE;
    }
};

template <class T> WR_INLINE const T *args_of(const wr_fused_call &call, int job)
{
    return reinterpret_cast<const T *>(call.args[job]);
}

} // namespace fused

// ROWS is the size of the term's grid along the slow axis; the rest are its two bands.
#define WR_FUSED_JOB(Job, name, rows, in_a, in_b, out_a, out_b)                                    \
    struct Job {                                                                                   \
        using Args = wr_##name##_args;                                                             \
        static constexpr int ROWS = rows, IN_A = in_a, IN_B = in_b, OUT_A = out_a, OUT_B = out_b;  \
        WR_CONSTEXPR wr_term_shape shape()                                                         \
        {                                                                                          \
            return wr_##name##_shape();                                                            \
        }                                                                                          \
        WR_INLINE wr_stripes idle(const wr_pass &pass)                                             \
        {                                                                                          \
            return shape().local ? pass.idle : 0;                                                  \
        }                                                                                          \
        template <class... A> WR_INLINE wr_complex input(A... a)                                   \
        {                                                                                          \
            return wr_##name##_input(a...);                                                        \
        }                                                                                          \
        template <class... A> WR_INLINE void point(A... a)                                         \
        {                                                                                          \
            wr_##name##_point(a...);                                                               \
        }                                                                                          \
        template <class... A> WR_INLINE void output(A... a)                                        \
        {                                                                                          \
            wr_##name##_output(a...);                                                              \
        }                                                                                          \
        template <class... A> WR_INLINE const wr_real *stream(A... a)                              \
        {                                                                                          \
            return wr_##name##_stream(a...);                                                       \
        }                                                                                          \
    }
