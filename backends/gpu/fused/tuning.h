/* Overrides of the planner's choices, for experiments. $WINDROW_FUSED_TUNING is a list such as
 *     layout=3:2 convection.points=8:8:1:4:96:4 advance=:::::2
 * of a kernel's name and the leading members of its plan. An empty place keeps the planner's value.
 * `layout` takes group_shift, in_tile and out_tile. Nothing is checked but by the compiler. */
#pragma once

#include "fused/plan.h"

enum { WR_STAGE_NAME_SIZE = 64 };

/* For example "stress.points". A stage of two jobs is named after the second. */
void wr_stage_name(const wr_stage *stage, char name[WR_STAGE_NAME_SIZE]);

void wr_tune_layout(wr_grid_plan *grid);
void wr_tune_kernel(const wr_stage *stage, wr_kernel_plan *plan);
