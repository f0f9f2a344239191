/* One fused kernel, from its plan to its launches. */
#pragma once

#include "fused/plan.h"

typedef struct wr_kernel {
    wr_kernel_plan plan;
    char *source;
    wr_image image;
    void *loaded;
    int resident; /* blocks that fit on a multiprocessor */
} wr_kernel;

wr_status wr_kernel_write(const wr_runtime *runtime, const wr_grid_plan *grid,
                          const wr_stage *stage, wr_kernel_plan plan, wr_kernel *out);

/* Compiles and loads written kernels, on all cores, through the disk cache if `cached`. */
wr_status wr_kernels_build(const wr_runtime *runtime, wr_kernel *kernels, int count, bool cached);

wr_status wr_kernel_launch(const wr_runtime *runtime, const wr_grid_plan *grid,
                           const wr_kernel *kernel, const wr_stage *stage,
                           const wr_fused_call *call);

void wr_kernel_free(const wr_runtime *runtime, wr_kernel *kernel);
