/* A new velocity field: a mean profile with white noise. */
#pragma once

#include "base/random_formulas.h"
#include "spectral/layout.h"

/* One level of a recipe. */
typedef struct wr_start_recipe_args {
    wr_layout layout;
    wr_planes velocity[3];
    double mean[3], noise; /* the noise is a standard deviation */
    unsigned long long seed;
} wr_start_recipe_args;

WR_INLINE void wr_start_recipe_at(const wr_start_recipe_args *a, int i, int j, int level)
{
    const wr_point point = wr_point_at(a->layout, i, j);
    const wr_index cell = wr_cell_number(a->layout, point, level);
    WR_UNROLL
    for (int axis = 0; axis < 3; axis++)
        *wr_value(a->velocity[axis], level, point.index) =
            WR_REAL(a->mean[axis] + a->noise * wr_noise(a->seed, 3 * cell + axis));
}

typedef struct wr_shift_mean_args {
    wr_spectrum field;
    double shift;
} wr_shift_mean_args;

WR_INLINE void wr_shift_mean_at(const wr_shift_mean_args *a, int i, int j, int level)
{
    (void)i, (void)j;
    wr_coefficient(a->field, level, 0)->re += WR_REAL(a->shift);
}
