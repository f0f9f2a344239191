/* Turns one level into the host's order and precision, or back. */
#pragma once

#include "spectral/layout.h"
#include "spectral/store.h"

typedef struct wr_exchange_plane_args {
    wr_layout layout;
    wr_store field;
    double *staging; /* [ny][nx] */
    bool to_host;
} wr_exchange_plane_args;

WR_INLINE void wr_exchange_plane_at(const wr_exchange_plane_args *a, int i, int j, int level)
{
    const wr_point point = wr_point_at(a->layout, i, j);
    double *staged = a->staging + wr_cell_number(a->layout, point, 0);
    if (a->to_host)
        *staged = wr_stored(a->field, level, point.index);
    else
        wr_keep(a->field, level, point.index, *staged);
}

typedef struct wr_exchange_modes_args {
    wr_layout layout;
    wr_spectrum field;
    double *staging; /* [ny][nx / 2 + 1][2] */
    bool to_host;
} wr_exchange_modes_args;

/* An item is a mode of the side that is written, with i along its halved axis. Where the other side
 * halves the other axis, it holds either this mode or its conjugate. */
WR_INLINE void wr_exchange_modes_at(const wr_exchange_modes_args *a, int i, int j, int level)
{
    const wr_layout layout = a->layout;
    const int nx = wr_layout_nx(layout);
    const int ni = a->to_host ? nx : layout.na, nj = layout.na + layout.nb - ni;
    const bool conjugate = layout.swapped && j > nj / 2;
    const int from_i = !layout.swapped ? i : conjugate ? nj - j : j;
    const int from_j = !layout.swapped ? j : conjugate ? (ni - i) % ni : i;
    if (a->to_host) {
        const wr_complex value =
            *wr_coefficient(a->field, level, wr_mode_index(layout, from_i, from_j));
        double *staged = a->staging + 2 * ((wr_index)j * (nx / 2 + 1) + i);
        staged[0] = value.re;
        staged[1] = (conjugate ? -value.im : value.im) + 0; /* no -0, on any layout */
    } else {
        const double *staged = a->staging + 2 * ((wr_index)from_j * (nx / 2 + 1) + from_i);
        const wr_real re = WR_REAL(staged[0]);
        const double im =
            wr_keeps_remainder(i == 0 && j == 0) ? staged[1] + (staged[0] - re) : staged[1];
        *wr_coefficient(a->field, level, wr_mode_index(layout, i, j)) =
            wr_complex_of(re, WR_REAL(conjugate ? -im : im));
    }
}
