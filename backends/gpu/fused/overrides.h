/* Plans as text. For experiments, $WINDROW_FUSED_TUNING overrides the planner with a list such as
 *     layout=3:2 convection.points=8:8:1:4:96:4 advance=:::::2
 * of a kernel's name and the leading members of its plan. An empty place keeps the planner's value.
 * `layout` takes group_shift and tile. Nothing is checked but by the compiler. */
#pragma once

#include "fused/plan.h"

enum { WR_STAGE_NAME_SIZE = 64, WR_PLAN_TEXT_SIZE = 64 };

/* For example "stress.points". A stage of two jobs is named after the second. */
void wr_stage_name(const wr_stage *stage, char name[WR_STAGE_NAME_SIZE]);

void wr_format_plan(wr_kernel_plan plan, char text[WR_PLAN_TEXT_SIZE]);
/* Sets the members that the text gives. wr_complete_plan must follow. */
void wr_parse_plan(const char *text, wr_kernel_plan *plan);

void wr_override_layout(wr_grid_plan *grid);
void wr_override_plan(const wr_stage *stage, wr_kernel_plan *plan);
