/* One fused kernel, from its plan to its launches. */
#pragma once

#include "fused/plan.h"

typedef struct wr_kernel {
    wr_kernel_plan plan;
    char *source;
    wr_image image;
    void *loaded;
    int resident; /* blocks that fit on a multiprocessor */
    bool slow;    /* to compile */
    bool put_off; /* it is not to be compiled yet */
} wr_kernel;

static inline bool wr_kernel_is_due(const wr_kernel *kernel)
{
    return !kernel->put_off && !kernel->image.bytes;
}

wr_status wr_kernel_write(const wr_runtime *runtime, const wr_grid_plan *grid,
                          const wr_stage *stage, wr_kernel_plan plan, wr_kernel *out);

/* Compiles the written kernels that are due, on all cores, through the disk cache if `cached`. */
wr_status wr_kernels_compile(const wr_runtime *runtime, wr_kernel *kernels, int count, bool cached);
/* The same in another thread, and only into the cache. Null if it cannot be begun. */
wr_compilation *wr_kernels_compile_ahead(const wr_runtime *runtime, const wr_kernel *kernels,
                                         int count);
/* Compiles and loads them. */
wr_status wr_kernels_build(const wr_runtime *runtime, wr_kernel *kernels, int count, bool cached);

wr_status wr_kernel_launch(const wr_runtime *runtime, const wr_grid_plan *grid,
                           const wr_kernel *kernel, const wr_stage *stage,
                           const wr_fused_call *call);

void wr_kernel_free(const wr_runtime *runtime, wr_kernel *kernel);
