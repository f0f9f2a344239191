/* What the search for plans asks of the model of their cost. */
#pragma once

#include "fused/plan.h"

/* Of a plan with its radices and turns, and its width unless the stage is WR_POINTS. It fills in
 * the other members. HUGE_VAL if the plan cannot run. */
double wr_plan_cost(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan);

/* WR_FAST_AXIS or WR_SLOW_AXIS: that of the stage's transforms. */
int wr_stage_axis(const wr_stage *stage);
/* The blocks for which a multiprocessor has shared memory. */
int wr_blocks_by_shared(const wr_grid_plan *grid, const wr_kernel_plan *plan);
/* In which the threads of a row kernel take a tick's inputs. */
int wr_fetch_rounds(const wr_stage *stage, const wr_kernel_plan *plan);
