/* One point of a Lagrangian update (Meneveau, Lund and Cabot, 1996; Bou-Zeid, Meneveau and
 * Parlange, 2005): fetch the averages from upstream, relax them, and find the coefficient. */
#pragma once

#include "base/interpolation.h"
#include "models/sgs/dynamic_terms.h"

/* The levels of the averages lie in a ring, with a gap of spare ones. Each update stores a level
 * one gap further back, over an old level that no point still needs. */
typedef struct wr_average_ring {
    wr_real *const *slots; /* each holds a level as [scale][lm, mm][point] */
    int count;
    int first_level; /* the lowest that it holds, which may be a ghost */
    int origin;      /* the slot of that level */
} wr_average_ring;

typedef struct wr_lagrangian_relax_args {
    wr_layout layout;
    wr_column column;
    bool stretched; /* the cells differ in thickness */
    bool smooths;   /* see wr_sample_spread */
    const wr_filter_width *widths;
    int scales;
    wr_average_ring old_averages, new_averages;
    wr_planes wind[3], cs2;
    wr_planes terms[2][WR_GERMANO_PLANES]; /* with one scale, the same twice */
    double travel[3]; /* the time since the last update, over the floor's cell size */
    double memory;    /* that time over 1.5 Delta, on the floor */
    double tiny;
    double seed_cs2; /* if not 0, the averages start afresh with this ratio */
    double inset[2]; /* of the end levels from the floor and the top, in cells */
    bool free_slip[2];
    int first_level, end_level; /* of the launch */
    int window_floor;           /* the lowest old level that is still whole */

    /* With an inflow; see wr_heed_inflow. Without one the data is null. */
    wr_planes strain_size;
    wr_columns fringe;
} wr_lagrangian_relax_args;

WR_INLINE int wr_ring_slot(wr_average_ring ring, int level)
{
    const int slot = ring.origin + (level - ring.first_level);
    return slot < ring.count ? slot : slot - ring.count;
}

/* Anything that is no usable distance, NaN included, becomes 0, so that indices stay in bounds. */
WR_INLINE wr_real wr_bounded_shift(wr_real cells)
{
    return wr_abs(cells) < WR_REAL(1e9) ? cells : 0;
}

/* The height of a level above face `level`, in cells. */
WR_INLINE wr_real wr_level_offset(const wr_lagrangian_relax_args *a, int level)
{
    return WR_REAL(level == 0                 ? a->inset[WR_FLOOR]
                   : level == a->column.cells ? -a->inset[WR_TOP]
                                              : 0);
}

/* How far above face `level` a point ends up, counted in the cells that it passes, if it leaves
 * that strain level by `shift` times the thickness of the lowest cell. */
WR_INLINE wr_real wr_cells_passed(const wr_lagrangian_relax_args *a, int level, wr_real shift)
{
    const wr_spacing *spacing = a->column.spacing;
    const wr_real length = wr_level_offset(a, level) * WR_REAL(spacing[level].cell_dz) +
                           shift * WR_REAL(spacing[0].cell_dz);
    const int way = length < 0 ? -1 : 1, last = way < 0 ? 0 : a->column.cells - 1;
    int cell = wr_max_int(level - (way < 0), 0), whole = 0;
    wr_real rest = wr_abs(length);
    for (; way * (last - cell) > 0 && rest > WR_REAL(spacing[cell].cell_dz); cell += way, whole++)
        rest -= WR_REAL(spacing[cell].cell_dz);
    return WR_REAL(way) * (WR_REAL(whole) + rest * wr_cell_rdz(a->column, cell));
}

/* The way back to the departure point, in the floor's cells. LESGO's model 4 leaves level 0 where
 * it is, and moves the top level only sideways. */
WR_INLINE wr_real wr_upstream_shift(const wr_lagrangian_relax_args *a, int axis, int level,
                                    int point)
{
    const bool still =
        (a->scales == 1) & ((level == 0) | ((axis == 2) & (level == a->column.cells)));
    const wr_real travel = WR_REAL(!still) * WR_REAL(a->travel[axis]);
    return wr_bounded_shift(-travel * *wr_value(a->wind[axis], level, point));
}

/* In cells above face `level`. */
WR_INLINE wr_real wr_upstream_height(const wr_lagrangian_relax_args *a, int level, wr_real shift)
{
    return a->stretched ? wr_bounded_shift(wr_cells_passed(a, level, shift))
                        : wr_level_offset(a, level) + shift;
}

/* At or beyond an end level, that level alone. */
WR_INLINE wr_bracket wr_vertical_bracket(const wr_lagrangian_relax_args *a, int level,
                                         wr_real height)
{
    const int low =
        wr_min_int(wr_max_int(level + (int)wr_floor(height), a->window_floor), a->column.cells - 1);
    const wr_real bottom = WR_REAL(low - level) + wr_level_offset(a, low);
    const wr_real top = WR_REAL(low + 1 - level) + wr_level_offset(a, low + 1);
    const wr_real t = height <= bottom ? 0
                      : height >= top  ? 1
                                       : wr_divide(height - bottom, top - bottom);
    const wr_bracket bracket = {low, low + 1, t};
    return bracket;
}

/* The same with its even end first. Neighbouring points that depart to either side then read the
 * row that they share at the same time, which a GPU does in one access. */
WR_INLINE wr_bracket wr_even_first(wr_bracket bracket)
{
#ifdef WR_KERNELS_IN_VECTORS
    return bracket;
#else
    const wr_bracket turned = {bracket.high, bracket.low, 1 - bracket.t};
    return bracket.low % 2 ? turned : bracket;
#endif
}

/* The corners of a cell within a plane, and a place between them. */
typedef struct wr_plane_cell {
    int points[WR_CORNERS / 2];
    wr_real tx, ty;
} wr_plane_cell;

WR_INLINE wr_plane_cell wr_shifted_cell(wr_layout layout, wr_point point, wr_real shift_x,
                                        wr_real shift_y)
{
    const wr_bracket x = wr_even_first(wr_periodic_bracket(point.i, shift_x, wr_layout_nx(layout)));
    const wr_bracket y = wr_even_first(wr_periodic_bracket(point.j, shift_y, wr_layout_ny(layout)));
    const wr_plane_cell cell = {
        {wr_point_index(layout, x.low, y.low), wr_point_index(layout, x.high, y.low),
         wr_point_index(layout, x.low, y.high), wr_point_index(layout, x.high, y.high)},
        x.t,
        y.t};
    return cell;
}

/* The old averages there, between two levels. */
WR_INLINE void wr_sample_averages(const wr_lagrangian_relax_args *a, wr_plane_cell cell,
                                  wr_bracket z, wr_real *sample)
{
    const wr_real *below = a->old_averages.slots[wr_ring_slot(a->old_averages, z.low)];
    const wr_real *above = a->old_averages.slots[wr_ring_slot(a->old_averages, z.high)];
    WR_UNROLL
    for (int f = 0; f < 2 * WR_GERMANO_PLANES; f++) {
        const int plane = (a->scales == 1 ? f % WR_GERMANO_PLANES : f) * wr_point_count(a->layout);
        wr_real corners[WR_CORNERS];
        WR_UNROLL
        for (int n = 0; n < WR_CORNERS; n++)
            corners[n] = (wr_corner_side(n, 2) ? above : below)[plane + cell.points[n % 4]];
        sample[f] = wr_trilinear(corners, cell.tx, cell.ty, z.t);
    }
}

/* Interpolation smooths the averages on LESGO's short paths, by a variance of about one cell
 * squared for each cell travelled, and its coefficient rests on that. A long path gets the same
 * from two samples, this share of it before its end and beyond. */
WR_INLINE wr_real wr_sample_spread(wr_real shift_x, wr_real shift_y)
{
    const wr_real path = wr_sqrt(shift_x * shift_x + shift_y * shift_y), least = WR_REAL(0.2);
    return path > least ? wr_divide(wr_sqrt(path - least), path) : 0;
}

/* The old averages at the departure point. */
WR_INLINE void wr_fetch_upstream(const wr_lagrangian_relax_args *a, wr_point point, int level,
                                 wr_real *moved)
{
    const wr_real x = wr_upstream_shift(a, 0, level, point.index);
    const wr_real y = wr_upstream_shift(a, 1, level, point.index);
    const wr_real height =
        wr_upstream_height(a, level, wr_upstream_shift(a, 2, level, point.index));
    const wr_bracket z = wr_even_first(wr_vertical_bracket(a, level, height));
    if (!a->smooths) {
        wr_sample_averages(a, wr_shifted_cell(a->layout, point, x, y), z, moved);
        return;
    }
    const wr_real spread = wr_sample_spread(x, y), less = 1 - spread, more = 1 + spread;
    wr_real beyond[2 * WR_GERMANO_PLANES];
    wr_sample_averages(a, wr_shifted_cell(a->layout, point, less * x, less * y), z, moved);
    wr_sample_averages(a, wr_shifted_cell(a->layout, point, more * x, more * y), z, beyond);
    WR_UNROLL
    for (int f = 0; f < 2 * WR_GERMANO_PLANES; f++)
        moved[f] = (moved[f] + beyond[f]) / 2;
}

/* Relaxes one pair of averages towards its sources, and returns the coefficient at its scale. */
WR_INLINE wr_real wr_relax_pair(wr_real *average, const wr_real *source, wr_real memory,
                                wr_real tiny)
{
    const wr_real x =
        memory * wr_sqrt(wr_sqrt(wr_sqrt(wr_max(tiny, average[WR_LM] * average[WR_MM]))));
    const wr_real weight = wr_divide(x, 1 + x);
    average[WR_LM] = wr_max(tiny, wr_blend(average[WR_LM], source[WR_LM], weight));
    average[WR_MM] = wr_blend(average[WR_MM], source[WR_MM], weight);
    return wr_max(tiny, wr_divide(average[WR_LM], average[WR_MM] + tiny));
}

WR_INLINE void wr_seed_pair(const wr_lagrangian_relax_args *a, const wr_real *source,
                            wr_real *average)
{
    average[WR_MM] = source[WR_MM];
    average[WR_LM] = WR_REAL(a->seed_cs2) * source[WR_MM];
}

/* LESGO's rule for an inflow, which may be laminar: mm has a floor everywhere, and the fringe
 * forgets lm. */
WR_INLINE void wr_heed_inflow(const wr_lagrangian_relax_args *a, wr_point point, int level,
                              wr_real *source, wr_real *average)
{
    const wr_real size = *wr_value(a->strain_size, level, point.index);
    const double delta = a->widths[level].delta;
    source[WR_MM] = wr_max(source[WR_MM], WR_REAL(0.2 * delta * delta) * size * size);
    if (wr_column_number(a->fringe, point.i, wr_layout_nx(a->layout)) < a->fringe.count)
        source[WR_LM] = average[WR_LM] = 0;
}

/* Sources and averages are [scale][lm, mm]. With one scale, the second repeats the first. */
enum { WR_AVERAGES = 2 * WR_GERMANO_PLANES };

WR_INLINE wr_real *wr_source_of(const wr_lagrangian_relax_args *a, int f, int level, int point)
{
    return wr_value(a->terms[f / WR_GERMANO_PLANES][f % WR_GERMANO_PLANES], level, point);
}

WR_INLINE wr_real *wr_new_average(const wr_lagrangian_relax_args *a, int f, int level, int point)
{
    const int plane = f < WR_GERMANO_PLANES ? f : f - (2 - a->scales) * WR_GERMANO_PLANES;
    return a->new_averages.slots[wr_ring_slot(a->new_averages, level)] +
           (wr_index)plane * wr_point_count(a->layout) + point;
}

WR_INLINE void wr_load_sources(const wr_lagrangian_relax_args *a, int point, int level,
                               wr_real *source)
{
    WR_UNROLL
    for (int f = 0; f < WR_AVERAGES; f++)
        source[f] = *wr_source_of(a, f, level, point);
}

/* The rules that come before the relaxation. */
WR_INLINE void wr_prepare_averages(const wr_lagrangian_relax_args *a, wr_point point, int level,
                                   wr_real *source, wr_real *average)
{
    WR_UNROLL
    for (int f = 0; f < WR_AVERAGES; f += WR_GERMANO_PLANES) {
        /* LESGO seeds the first scale before the inflow's rule, and the second after it. */
        if (a->seed_cs2 != 0 && f == 0)
            wr_seed_pair(a, source + f, average + f);
        if (a->strain_size.data)
            wr_heed_inflow(a, point, level, source + f, average + f);
        if (a->seed_cs2 != 0 && f > 0)
            wr_seed_pair(a, source + f, average + f);
    }
}

/* Relaxes and stores the first `scales`, and stores the coefficient. */
WR_INLINE void wr_relax_averages(const wr_lagrangian_relax_args *a, int scales, int point,
                                 int level, const wr_real *source, wr_real *average)
{
    const wr_real tiny = WR_REAL(a->tiny),
                  memory = WR_REAL(a->memory * a->widths[level].floor_over_delta);
    const wr_real narrow = wr_relax_pair(average, source, memory, tiny);
    const wr_real wide = scales == 1 ? narrow
                                     : wr_relax_pair(average + WR_GERMANO_PLANES,
                                                     source + WR_GERMANO_PLANES, memory, tiny);
    WR_UNROLL
    for (int f = 0; f < WR_AVERAGES; f++)
        if (f < scales * WR_GERMANO_PLANES)
            *wr_new_average(a, f, level, point) = average[f];
    const bool free_end = ((level == 0) & a->free_slip[WR_FLOOR]) |
                          ((level == a->column.cells) & a->free_slip[WR_TOP]);
    const wr_real beta = wr_blend(wide, narrow, WR_REAL(free_end)) / narrow; /* may overflow */
    *wr_value(a->cs2, level, point) = wr_max(tiny, wr_divide(narrow, wr_max(beta, WR_REAL(0.125))));
}

/* The points of a brick depart to much the same places, which a GPU then finds in its nearest
 * cache. */
enum { WR_BRICK_WIDTH = 32, WR_BRICK_ROWS = 4, WR_BRICK_LEVELS = 4 };

/* Item (i, j, k) is a column of a brick: j runs through its rows and then through a plane's bricks,
 * and k counts bricks from the first level. */
WR_INLINE void wr_lagrangian_relax_at(const wr_lagrangian_relax_args *a, int i, int j, int k)
{
    const int across = wr_ceil_div(a->layout.na, WR_BRICK_WIDTH), brick = j / WR_BRICK_ROWS;
    const int column = brick % across * WR_BRICK_WIDTH + i;
    const int row = brick / across * WR_BRICK_ROWS + j % WR_BRICK_ROWS;
    if (column >= a->layout.na || row >= a->layout.nb)
        return;
    const wr_point point = wr_point_at(a->layout, column, row);
    const int first = a->first_level + k * WR_BRICK_LEVELS;
    for (int level = first; level < wr_min_int(first + WR_BRICK_LEVELS, a->end_level); level++) {
        wr_real source[WR_AVERAGES], average[WR_AVERAGES];
        wr_fetch_upstream(a, point, level, average);
        wr_load_sources(a, point.index, level, source);
        wr_prepare_averages(a, point, level, source, average);
        wr_relax_averages(a, a->scales, point.index, level, source, average);
    }
}
