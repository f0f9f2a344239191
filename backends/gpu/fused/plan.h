/* Chooses the fused axis, the layouts, and each kernel's radices and launch shape. */
#pragma once

#include "fused/runtime.h"

enum {
    WR_RESIDENT_THREADS = 2048, /* the most on one multiprocessor */
    WR_MOST_PLANS = 12
};

typedef struct wr_grid_plan {
    wr_gpu_limits limits;
    int complex_bytes;
    int length[2][2]; /* by axis (WR_FAST_AXIS, WR_SLOW_AXIS), unpadded and padded */
    int cells;
    bool swapped;
    int group_shift, tile; /* see fused::Grid */
} wr_grid_plan;

static inline bool wr_is_single(const wr_grid_plan *grid)
{
    return grid->complex_bytes == wr_complex_bytes(WR_SINGLE);
}

/* The members up to `mirror` can be overridden, in this order: see overrides.h. */
typedef struct wr_kernel_plan {
    int first, second, third, last; /* radices; for WR_PROJECT, `first` is the levels of a thread */
    int width;    /* a block's columns, or its modes for WR_PROJECT, or its threads for WR_POINTS */
    int resident; /* blocks on a multiprocessor that the compiler must leave room for */
    int bundle;   /* see fused::Columns */
    int prefetch, fetch, split, mirror; /* see fused::Rows; `split` is also Columns' TURNS */
    int padded_first;
    wr_launch_shape shape;
} wr_kernel_plan;

/* WR_BAD_INPUT if the fused route cannot serve, with the reason and the nearest sizes that it can.
 */
wr_status wr_plan_grid(const wr_runtime *runtime, wr_grid grid, wr_fused_axis axis,
                       wr_grid_plan *out);

/* Whether a block of a column kernel can hold this many columns, and leave registers for a second
 * block, whose arithmetic then hides its loads. */
bool wr_columns_fit(const wr_grid_plan *grid, int columns);

/* Up to `room` <= WR_MOST_PLANS plans that fit the device, the most promising first. Returns their
 * number. */
int wr_rank_plans(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plans, int room);

/* Plans with the radices of `base` and one other choice changed. Returns their number. */
int wr_vary_plan(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan base,
                 wr_kernel_plan plans[WR_MOST_PLANS]);

/* Derives the members that follow from those that can be overridden. */
void wr_complete_plan(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan);

/* The fields and columns that a launch of a column kernel covers. */
int wr_stage_fields(const wr_stage *stage);
int wr_stage_columns(const wr_grid_plan *grid, const wr_stage *stage);
