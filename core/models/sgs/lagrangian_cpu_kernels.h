/* wr_lagrangian_relax_at in two kernels, for a CPU. The first takes a run of points through each
 * stage in turn, so that it finds their places in vectors and its loads overlap. The second, with
 * all the roots, goes in vectors too. */
#pragma once

#include "models/sgs/lagrangian_kernels.h"

typedef wr_lagrangian_relax_args wr_lagrangian_fetch_args, wr_lagrangian_settle_args;

enum { WR_FETCHED_TOGETHER = 32 };

/* Points of row j that follow one another, and their ways back. */
typedef struct wr_upstream_run {
    int i, j, level, count;
    wr_real shift[3][WR_FETCHED_TOGETHER], spread[WR_FETCHED_TOGETHER];
    int low[WR_FETCHED_TOGETHER]; /* with `t`, the vertical bracket */
    wr_real t[WR_FETCHED_TOGETHER];
} wr_upstream_run;

WR_INLINE void wr_trace_upstream(const wr_lagrangian_fetch_args *a, wr_upstream_run *run)
{
    const int level = run->level, first = wr_point_at(a->layout, run->i, run->j).index;
    for (int axis = 0; axis < 3; axis++)
        for (int n = 0; n < run->count; n++)
            run->shift[axis][n] = wr_upstream_shift(a, axis, level, first + n);
    for (int n = 0; n < run->count; n++)
        run->t[n] = wr_upstream_height(a, level, run->shift[2][n]);
    for (int n = 0; n < run->count; n++) {
        const wr_bracket z = wr_vertical_bracket(a, level, run->t[n]);
        run->low[n] = z.low;
        run->t[n] = z.t;
    }
    for (int n = 0; n < run->count; n++)
        run->spread[n] = a->smooths ? wr_sample_spread(run->shift[0][n], run->shift[1][n]) : 0;
}

/* `side` is -1 for the samples before the paths' ends, and 1 for those beyond. */
WR_INLINE void wr_sample_run(const wr_lagrangian_fetch_args *a, const wr_upstream_run *run,
                             int side, wr_real (*samples)[WR_FETCHED_TOGETHER])
{
    int points[WR_CORNERS / 2][WR_FETCHED_TOGETHER];
    wr_real tx[WR_FETCHED_TOGETHER], ty[WR_FETCHED_TOGETHER];
    for (int n = 0; n < run->count; n++) {
        const wr_real share = 1 + WR_REAL(side) * run->spread[n];
        const wr_plane_cell cell =
            wr_shifted_cell(a->layout, wr_point_at(a->layout, run->i + n, run->j),
                            share * run->shift[0][n], share * run->shift[1][n]);
        WR_UNROLL
        for (int corner = 0; corner < WR_CORNERS / 2; corner++)
            points[corner][n] = cell.points[corner];
        tx[n] = cell.tx;
        ty[n] = cell.ty;
    }
#ifdef WR_KERNELS_IN_VECTORS /* gathering into vectors costs more than it saves */
#pragma omp simd simdlen(1)
#endif
    for (int n = 0; n < run->count; n++) {
        const wr_plane_cell cell = {
            {points[0][n], points[1][n], points[2][n], points[3][n]}, tx[n], ty[n]};
        const wr_bracket z = {run->low[n], run->low[n] + 1, run->t[n]};
        wr_real sample[WR_AVERAGES];
        wr_sample_averages(a, cell, z, sample);
        WR_UNROLL
        for (int f = 0; f < WR_AVERAGES; f++)
            samples[f][n] = sample[f];
    }
}

/* Leaves what wr_prepare_averages makes of a point where the second kernel finds it. */
WR_INLINE void wr_prepare_in_place(const wr_lagrangian_fetch_args *a, wr_point point, int level)
{
    wr_real source[WR_AVERAGES], average[WR_AVERAGES];
    WR_UNROLL
    for (int f = 0; f < WR_AVERAGES; f++)
        average[f] = *wr_new_average(a, f, level, point.index);
    wr_load_sources(a, point.index, level, source);
    wr_prepare_averages(a, point, level, source, average);
    WR_UNROLL
    for (int f = 0; f < WR_AVERAGES; f++) {
        if (f >= a->scales * WR_GERMANO_PLANES)
            continue;
        *wr_new_average(a, f, level, point.index) = average[f];
        *wr_source_of(a, f, level, point.index) = source[f];
    }
}

WR_INLINE void wr_fetch_run(const wr_lagrangian_fetch_args *a, int item, int j, int level)
{
    wr_upstream_run run;
    run.i = item * WR_FETCHED_TOGETHER;
    run.j = j;
    run.level = level;
    run.count = wr_min_int(WR_FETCHED_TOGETHER, a->layout.na - run.i);
    wr_trace_upstream(a, &run);
    for (int side = -1; side <= (a->smooths ? 1 : -1); side += 2) {
        wr_real samples[WR_AVERAGES][WR_FETCHED_TOGETHER];
        wr_sample_run(a, &run, side, samples);
        for (int f = 0; f < a->scales * WR_GERMANO_PLANES; f++) {
            wr_real *to = wr_new_average(a, f, level, wr_point_at(a->layout, run.i, j).index);
            for (int n = 0; n < run.count; n++)
                to[n] = side < 0 ? samples[f][n] : (to[n] + samples[f][n]) / 2;
        }
    }
    for (int n = 0; n < run.count && (a->seed_cs2 != 0 || a->strain_size.data); n++)
        wr_prepare_in_place(a, wr_point_at(a->layout, run.i + n, j), level);
}

/* An item is a run of points. No GPU launches it, and its arrays would give one scratch memory. */
WR_INLINE void wr_lagrangian_fetch_at(const wr_lagrangian_fetch_args *a, int item, int j, int level)
{
#ifdef WR_KERNELS_IN_VECTORS
    wr_fetch_run(a, item, j, level);
#else
    (void)a, (void)item, (void)j, (void)level;
#endif
}

WR_INLINE void wr_lagrangian_settle_at(const wr_lagrangian_settle_args *a, int i, int j, int level)
{
    const int point = wr_point_at(a->layout, i, j).index;
    wr_real source[WR_AVERAGES], average[WR_AVERAGES];
    wr_load_sources(a, point, level, source);
    WR_UNROLL
    for (int f = 0; f < WR_AVERAGES; f++)
        average[f] = *wr_new_average(a, f, level, point);
    wr_relax_averages(a, 2, point, level, source, average);
}
