/* Linear interpolation to points, lines and horizontal planes. */
#pragma once

#include "base/interpolation.h"
#include "spectral/layout.h"

/* w is linear between faces, and WR_PROBED_W_CENTRE, which is LESGO's, between centres. */
enum { WR_PROBED_U, WR_PROBED_V, WR_PROBED_W, WR_PROBED_THETA, WR_PROBED_W_CENTRE, WR_PROBED };

/* The first point of a patch, whose others follow at the grid's spacing. Each pair is the grid
 * point below and the share of the next. */
typedef struct wr_patch {
    int i, j, centre, face;
    double ti, tj, t_centre, t_face;
} wr_patch;

typedef struct wr_probe_args {
    wr_layout layout;
    int cells;
    wr_planes state[WR_PROBED_THETA + 1];
    const wr_patch *patches;
    int columns, rows;   /* of a patch, along x and y */
    int slot[WR_PROBED]; /* where each component goes, or -1 */
    int slots;
    double *values; /* [patch][slot][row][column] */
} wr_probe_args;

/* Between `level` and the next. */
WR_INLINE wr_real wr_probe_value(const wr_probe_args *a, const wr_patch *patch, int i, int j,
                                 int field, int level, double t)
{
    const int nx = wr_layout_nx(a->layout), ny = wr_layout_ny(a->layout);
    const int top = a->cells - (field != WR_PROBED_W);
    wr_real corners[WR_CORNERS];
    for (int n = 0; n < WR_CORNERS; n++)
        corners[n] = *wr_value(a->state[field], wr_min_int(level + wr_corner_side(n, 2), top),
                               wr_point_index(a->layout, (patch->i + i + wr_corner_side(n, 0)) % nx,
                                              (patch->j + j + wr_corner_side(n, 1)) % ny));
    return wr_trilinear(corners, WR_REAL(patch->ti), WR_REAL(patch->tj), WR_REAL(t));
}

/* Item (column, row, patch). */
WR_INLINE void wr_probe_at(const wr_probe_args *a, int i, int j, int number)
{
    const wr_patch *p = &a->patches[number];
    const int n = j * a->columns + i;
    for (int c = 0; c < WR_PROBED; c++) {
        if (a->slot[c] < 0)
            continue;
        double value;
        if (c == WR_PROBED_W_CENTRE)
            value = (wr_probe_value(a, p, i, j, WR_PROBED_W, p->centre, p->t_centre) +
                     wr_probe_value(a, p, i, j, WR_PROBED_W, p->centre + 1, p->t_centre)) /
                    2;
        else if (c == WR_PROBED_W)
            value = wr_probe_value(a, p, i, j, c, p->face, p->t_face);
        else
            value = wr_probe_value(a, p, i, j, c, p->centre, p->t_centre);
        a->values[((wr_index)number * a->slots + a->slot[c]) * a->rows * a->columns + n] = value;
    }
}
