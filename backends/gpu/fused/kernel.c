#include "fused/kernel.h"

#include "fused/cache.h"
#include "fused/source.h"

#include <stdlib.h>

wr_status wr_kernel_write(const wr_runtime *runtime, const wr_grid_plan *grid,
                          const wr_stage *stage, wr_kernel_plan plan, wr_kernel *out)
{
    wr_complete_plan(grid, stage, &plan);
    /* Each field of an inverse pass has its own code. */
    *out = (wr_kernel){.plan = plan,
                       .source = wr_kernel_source(grid, stage, &plan),
                       .slow =
                           stage->kind == WR_INVERSE && wr_stage_fields(stage) > WR_MAX_COMPONENTS};
    return out->source ? WR_OK : wr_out_of_memory(runtime->log);
}

/* NVRTC parses one kernel at a time, so the last begins seconds after the first. The slow ones go
 * first, and in each of the two rounds those that were asked for last, which are the larger. */
wr_status wr_kernels_compile(const wr_runtime *runtime, wr_kernel *kernels, int count, bool cached)
{
    wr_status status = WR_OK;
#pragma omp parallel for schedule(dynamic)
    for (int n = 2 * count - 1; n >= 0; n--) {
        wr_kernel *k = &kernels[n % count];
        if (k->slow != (n >= count) || !wr_kernel_is_due(k))
            continue;
        wr_log log = {0};
        const wr_status mine =
            (cached ? wr_cached_compile : runtime->compile)(runtime, k->source, &log, &k->image);
#pragma omp critical(wr_fused_failure)
        if (mine != WR_OK)
            status = wr_fail(runtime->log, mine, "%s", log.error);
    }
    return status;
}

wr_status wr_kernels_build(const wr_runtime *runtime, wr_kernel *kernels, int count, bool cached)
{
    WR_TRY(wr_kernels_compile(runtime, kernels, count, cached));
    for (wr_kernel *k = kernels; k < kernels + count; k++)
        if (!k->put_off && !k->loaded)
            WR_TRY(
                runtime->load(runtime->backend, k->image, k->plan.shape, &k->loaded, &k->resident));
    return WR_OK;
}

/* One wave of teams, but no more than leave each a run that is worth its warm-up. */
static unsigned row_blocks(const wr_grid_plan *grid, const wr_kernel *k, const wr_stage *stage)
{
    const wr_term_shape shape = stage->jobs->shape;
    const int team = grid->tile / 2;
    const int rows = wr_busy_rows(stage->passes->idle, grid->length[WR_SLOW_AXIS][shape.padded]);
    const int tiles = wr_max_int(rows / grid->tile, 1);
    const int runs = tiles * wr_ceil_div(stage->passes->ticks, 1 + shape.reach);
    const int wave = wr_max_int(grid->limits.multiprocessors * k->resident / team, 1);
    /* Equally many for each tile go up the levels abreast, which memory serves a little faster. */
    const bool abreast = !shape.padded && wave % tiles <= wave / 25;
    return wr_min_int(abreast ? wave - wave % tiles : wave, runs) * team;
}

static unsigned blocks_for(const wr_grid_plan *grid, const wr_kernel *k, const wr_stage *stage)
{
    if (stage->kind == WR_POINTS)
        return row_blocks(grid, k, stage);
    if (stage->kind == WR_PROJECT)
        return wr_ceil_div((grid->length[WR_FAST_AXIS][0] / 2 + 1) * grid->length[WR_SLOW_AXIS][0],
                           k->plan.width);
    const wr_advance_pass *advance = stage->kind == WR_ADVANCE ? stage->args : NULL;
    const int chunks = wr_ceil_div(wr_stage_columns(grid, stage), k->plan.width);
    const unsigned each = advance ? advance->args.components * advance->levels
                                  : wr_stage_fields(stage) * stage->passes->ticks;
    return each * wr_round_up(chunks, k->plan.bundle);
}

wr_status wr_kernel_launch(const wr_runtime *runtime, const wr_grid_plan *grid,
                           const wr_kernel *kernel, const wr_stage *stage,
                           const wr_fused_call *call)
{
    return runtime->launch(runtime->backend, kernel->loaded, blocks_for(grid, kernel, stage),
                           kernel->plan.shape, stage->pairing, call);
}

void wr_kernel_free(const wr_runtime *runtime, wr_kernel *kernel)
{
    if (kernel->loaded)
        runtime->unload(runtime->backend, kernel->loaded);
    free(kernel->source);
    free(kernel->image.bytes);
    *kernel = (wr_kernel){0};
}
