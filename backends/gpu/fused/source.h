/* Writes the few lines that instantiate one kernel for the run's grid. */
#pragma once

#include "fused/plan.h"

/* The caller frees the text. Null if memory runs out. */
char *wr_kernel_source(const wr_grid_plan *grid, const wr_stage *stage, const wr_kernel_plan *plan);
