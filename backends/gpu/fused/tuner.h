/* Finds each kernel's fastest plan on the card at hand, by repeating one of its launches. */
#pragma once

#include "fused/plan.h"

/* The largest launch of a kernel, with all that is needed to repeat it. */
typedef struct wr_launch_sample {
    wr_stage_kind kind;
    int job_count;
    wr_job jobs[2];
    wr_fused_call call;
    int ticks, all_ticks; /* of that launch, and of all together; 0 if there was none */
} wr_launch_sample;

void wr_sample_launch(wr_launch_sample *sample, const wr_stage *stage, const wr_fused_call *call);

/* Tunes the kernels that take a noticeable share of the time, and keeps their plans in the cache.
 * The results' seconds cover all sampled launches. */
wr_status wr_tune_kernels(const wr_runtime *runtime, const wr_grid_plan *grid,
                          const wr_launch_sample *samples, int count, wr_tuned_kernel *results,
                          int *result_count);
