/* Where modes and points lie in device memory, and the accessors through which kernels reach them.
 *
 * Memory has a fast axis `a`, whose negative wavenumbers are left out, and a slow axis `b`. They
 * are x and y, or y and x. Physics sees neither: it gets a wr_mode or a wr_point, in x and y. */
#pragma once

#include "base/real.h"

typedef struct wr_layout {
    int na, nb;
    int swapped;     /* a is y */
    int block_shift; /* spectral planes are [a >> shift][b][a & mask], for a <= na / 2 */
    double dka, dkb; /* wavenumber steps */
    int spare;       /* columns that end each plain row, so that the next starts a cache line */
} wr_layout;

enum { WR_UNBLOCKED = 30 }; /* a block_shift that gives plain rows */

typedef struct wr_mode {
    int index; /* within a plane */
    wr_real kx, ky;
    bool nyquist; /* |mx| = nx / 2 or |my| = ny / 2: derivatives and products ignore it */
    int copies;   /* 2 if it also stands for its conjugate, else 1 */
    int a, b;     /* its item in wr_mode_box */
} wr_mode;

typedef struct wr_point {
    int index; /* within a plane */
    int i, j;  /* x = i dx, y = j dy */
} wr_point;

/* Levels of Fourier coefficients, scaled so that mode 0 (index 0) is the plane's mean. */
typedef struct wr_spectrum {
    wr_complex *data;
    int modes, first_level;
} wr_spectrum;

/* Levels of values at the grid points. */
typedef struct wr_planes {
    wr_real *data;
    int points, first_level;
} wr_planes;

/* Level k has cell (centre) k, which lies between faces k and k + 1. */
typedef struct wr_spacing {
    double cell_rdz; /* 1 / thickness of cell k */
    double face_rdz; /* 1 / distance between centres k - 1 and k; 0 on the floor and the top */
    /* The weights of face k in cells k - 1 and k, for a product that vertical advection takes from
     * the faces to the centres. They make that the adjoint of a mean of two centres. */
    double to_cell_below, to_cell_above;
    double cell_dz, face_dz; /* wr_cell_dz and wr_face_dz */
    double centre_z, face_z; /* heights */
    double highest_kz2;      /* 4 / face_dz^2, of the shortest wave under a second difference */
} wr_spacing;

typedef struct wr_column {
    const wr_spacing *spacing; /* levels 0 .. cells */
    int cells;
} wr_column;

WR_CONSTEXPR int wr_layout_nx(wr_layout layout)
{
    return layout.swapped ? layout.nb : layout.na;
}

WR_CONSTEXPR int wr_layout_ny(wr_layout layout)
{
    return layout.swapped ? layout.na : layout.nb;
}

/* 0 for x and 1 for y. A launch over a part of a plane should run along it first. */
WR_CONSTEXPR int wr_fast_axis(wr_layout layout)
{
    return layout.swapped ? 1 : 0;
}

WR_CONSTEXPR int wr_block_width(wr_layout layout)
{
    return layout.block_shift == WR_UNBLOCKED ? layout.na / 2 + 1 + layout.spare
                                              : 1 << layout.block_shift;
}

/* The length of a spectral plane. Its last block may have columns to spare. */
WR_CONSTEXPR int wr_mode_count(wr_layout layout)
{
    return wr_ceil_div(layout.na / 2 + 1, wr_block_width(layout)) * wr_block_width(layout) *
           layout.nb;
}

WR_CONSTEXPR int wr_point_count(wr_layout layout)
{
    return layout.na * layout.nb;
}

/* The signed wavenumber of entry `b` of a transform of length `n`. */
WR_CONSTEXPR int wr_signed_wave(int b, int n)
{
    return 2 * b < n ? b : b - n;
}

WR_CONSTEXPR int wr_mode_index(wr_layout layout, int a, int b)
{
#ifdef WR_KERNELS_IN_VECTORS /* the same, in a form whose steps a compiler can see to be equal */
    if (layout.block_shift == WR_UNBLOCKED)
        return b * wr_block_width(layout) + a;
#endif
    const int first = a >> layout.block_shift << layout.block_shift;
    return first * layout.nb + b * wr_block_width(layout) + (a - first);
}

/* The mode of column a and signed wavenumber `wave`, when its place in the plane is known. */
WR_INLINE wr_mode wr_mode_placed(wr_layout layout, int a, int wave, int index)
{
    const wr_real ka = WR_REAL(layout.dka) * WR_REAL(a), kb = WR_REAL(layout.dkb) * WR_REAL(wave);
    const wr_mode mode = {index,
                          layout.swapped ? kb : ka,
                          layout.swapped ? ka : kb,
                          (bool)((a == layout.na / 2) | (wave == -(layout.nb / 2))),
                          a == 0 || a == layout.na / 2 ? 1 : 2,
                          a,
                          wave < 0 ? wave + layout.nb : wave};
    return mode;
}

/* The mode of item (i, j) of wr_mode_box. */
WR_INLINE wr_mode wr_mode_at(wr_layout layout, int i, int j)
{
    return wr_mode_placed(layout, i, wr_signed_wave(j, layout.nb), wr_mode_index(layout, i, j));
}

/* The point of item (i, j) of wr_point_box. */
WR_INLINE wr_point wr_point_at(wr_layout layout, int i, int j)
{
    const wr_point point = {j * layout.na + i, layout.swapped ? j : i, layout.swapped ? i : j};
    return point;
}

/* The index of grid point (i, j), with 0 <= i < nx and 0 <= j < ny. */
WR_INLINE int wr_point_index(wr_layout layout, int i, int j)
{
    return layout.swapped ? i * layout.na + j : j * layout.na + i;
}

/* The same for any periodic image of a grid point. */
WR_INLINE int wr_periodic_point(wr_layout layout, int i, int j)
{
    return wr_point_index(layout, wr_wrap(i, wr_layout_nx(layout)),
                          wr_wrap(j, wr_layout_ny(layout)));
}

/* Columns (first + m) mod nx for 0 <= m < count, with 0 <= first < nx. */
typedef struct wr_columns {
    int first, count;
} wr_columns;

/* The m of column i; it is `count` or more outside. */
WR_INLINE int wr_column_number(wr_columns columns, int i, int nx)
{
    return i < columns.first ? i - columns.first + nx : i - columns.first;
}

/* A number for each point of the domain that does not depend on the layout. */
WR_INLINE wr_index wr_cell_number(wr_layout layout, wr_point point, int level)
{
    return ((wr_index)level * wr_layout_ny(layout) + point.j) * wr_layout_nx(layout) + point.i;
}

WR_INLINE wr_complex *wr_coefficient(wr_spectrum field, int level, int index)
{
    return WR_ALIGNED(wr_complex,
                      field.data + (wr_index)(level - field.first_level) * field.modes + index);
}

WR_INLINE wr_real *wr_value(wr_planes field, int level, int index)
{
    return field.data + (wr_index)(level - field.first_level) * field.points + index;
}

/* Component `axis` of the wind at a centre; for w that is the mean of the two faces. */
WR_INLINE wr_real wr_centre_wind(const wr_planes wind[3], int axis, int level, int point)
{
    const wr_real here = *wr_value(wind[axis], level, point);
    return axis < 2 ? here : WR_REAL(0.5) * (here + *wr_value(wind[axis], level + 1, point));
}

/* In single precision, a step's change of a plane's mean can be smaller than the mean's last bit.
 * So what rounding cuts off is kept in the imaginary part, for which a mean has no other use. */
WR_INLINE bool wr_keeps_remainder(bool mean)
{
    return (sizeof(wr_real) < sizeof(double)) & mean;
}

/* The first column and the Nyquist column hold conjugate modes, in rows b and nb - b. This gives
 * the second of such a pair from the first; a mode that is its own twin is real. */
WR_INLINE int wr_twin_row(wr_layout layout, int b)
{
    return b == 0 ? 0 : layout.nb - b;
}

WR_INLINE wr_complex wr_twin_value(wr_layout layout, int a, int b, wr_complex value)
{
    const wr_real own = wr_keeps_remainder(a == 0 && b == 0) ? value.im : 0;
    return wr_complex_of(value.re, wr_twin_row(layout, b) == b ? own : -value.im);
}

/* A mode of a field to which `uniform` is added everywhere. A test of mode.index would keep a CPU
 * from using vectors. */
WR_INLINE wr_complex wr_plus_uniform(wr_complex value, wr_mode mode, double uniform)
{
    const wr_real added = WR_REAL(uniform);
    const bool mean = (mode.kx == 0) & (mode.ky == 0);
    return wr_complex_of(value.re + (mean ? added : 0), value.im);
}

/* From a table by mode index; null stands for all ones. */
WR_INLINE wr_real wr_filter_gain(const wr_real *table, wr_mode mode)
{
    return table ? table[mode.index] : 1;
}

WR_INLINE wr_real wr_cell_rdz(wr_column column, int level)
{
    return WR_REAL(column.spacing[level].cell_rdz);
}

WR_INLINE wr_real wr_face_rdz(wr_column column, int level)
{
    return WR_REAL(column.spacing[level].face_rdz);
}

WR_INLINE double wr_column_z(wr_column column, bool on_faces, int level)
{
    return on_faces ? column.spacing[level].face_z : column.spacing[level].centre_z;
}
