/* The fused route's host side: it keeps the kernels of a run, builds them and launches them. */
#include "flow/pressure_formulas.h"
#include "fused/cache.h"
#include "fused/kernel.h"
#include "fused/tuner.h"

#include <stdlib.h>
#include <string.h>

/* What tells one stage's kernel from another's. */
typedef struct kernel_key {
    wr_stage_kind kind;
    int terms[2];
    wr_band band_in, band_out;
    int in_frame, traceless;
} kernel_key;

struct wr_fused {
    wr_runtime runtime;
    wr_grid_plan grid;
    void *roots[2][2];
    int kernel_count;
    kernel_key keys[WR_MAX_FUSED_KERNELS];
    wr_kernel kernels[WR_MAX_FUSED_KERNELS];
    wr_launch_sample samples[WR_MAX_FUSED_KERNELS]; /* taken while `watching` */
    bool watching;
};

static wr_status make_roots(wr_fused *fused, int length, void **out)
{
    const wr_runtime *runtime = &fused->runtime;
    const size_t bytes = (size_t)length * fused->grid.complex_bytes;
    WR_TRY(runtime->ops->alloc(runtime->backend, WR_DEVICE_MEMORY, bytes, out));
    void *host = malloc(bytes);
    if (!host)
        return wr_out_of_memory(runtime->log);
    for (int n = 0; n < 2 * length; n++) {
        const int root = n / 2;
        const long double angle = 2 * acosl(-1) * root / length;
        const long double value = n % 2 ? sinl(angle) : cosl(angle);
        if (runtime->precision == WR_SINGLE)
            ((float *)host)[n] = (float)value;
        else
            ((double *)host)[n] = (double)value;
    }
    wr_status status = runtime->ops->copy(runtime->backend, WR_TO_DEVICE,
                                          (wr_slice){*out, host, bytes, 1, bytes, bytes});
    if (status == WR_OK)
        status = runtime->ops->wait(runtime->backend);
    free(host);
    return status;
}

wr_status wr_fused_route_create(const wr_runtime *runtime, wr_grid grid, wr_fused_axis axis,
                                wr_fused **out, wr_layout *layout)
{
    wr_grid_plan plan;
    WR_TRY(wr_plan_grid(runtime, grid, axis, &plan));
    wr_fused *fused = calloc(1, sizeof *fused);
    if (!fused)
        return wr_out_of_memory(runtime->log);
    fused->runtime = *runtime;
    fused->grid = plan;
    layout->swapped = plan.swapped;
    layout->block_shift = plan.group_shift;
    *out = fused;
    return WR_OK;
}

void wr_fused_route_destroy(wr_fused *fused)
{
    const wr_runtime *runtime = &fused->runtime;
    for (int n = 0; n < fused->kernel_count; n++)
        wr_kernel_free(runtime, &fused->kernels[n]);
    for (int n = 0; n < 4; n++)
        if (fused->roots[n / 2][n % 2])
            runtime->ops->release(runtime->backend, WR_DEVICE_MEMORY, fused->roots[n / 2][n % 2]);
    free(fused);
}

wr_scratch_needs wr_fused_route_needs(const wr_fused *fused, const wr_job *job)
{
    const wr_grid_plan *grid = &fused->grid;
    const wr_term_shape shape = job->shape;
    const size_t column = (size_t)grid->length[WR_SLOW_AXIS][shape.padded] * grid->complex_bytes;
    const int group = 1 << grid->group_shift;
    return (wr_scratch_needs){
        column * wr_round_up(job->band_in.a, group) * wr_mixed_inputs(shape),
        column * wr_round_up(job->band_out.a, group) * shape.outputs,
        column / 2 * grid->length[WR_FAST_AXIS][shape.padded] * wr_kept_carry(shape), 0};
}

bool wr_fused_route_projects(const wr_fused *fused)
{
    wr_kernel_plan plan;
    return wr_rank_plans(&fused->grid, &(wr_stage){.kind = WR_PROJECT}, &plan, 1) > 0;
}

static kernel_key key_of(const wr_stage *stage)
{
    kernel_key key = {.kind = stage->kind,
                      .terms = {-1, -1},
                      .in_frame = stage->job_count > 0 && stage->jobs->in_frame,
                      .traceless = stage->kind == WR_ADVANCE && stage->jobs[1].shape.traceless};
    for (int n = 0; n < stage->job_count && stage->kind != WR_ADVANCE; n++) {
        key.terms[n] = (int)stage->jobs[n].first_kernel;
        key.band_in = stage->jobs[n].band_in;
        key.band_out = stage->jobs[n].band_out;
    }
    return key;
}

/* Of the stage's kernel, or the first that is free. */
static int number_of(const wr_fused *fused, const wr_stage *stage)
{
    const kernel_key key = key_of(stage);
    int n = 0;
    while (n < fused->kernel_count && memcmp(&fused->keys[n], &key, sizeof key) != 0)
        n++;
    return n;
}

static wr_status fail_for(const wr_fused *fused, const wr_stage *stage, const char *problem)
{
    char name[WR_STAGE_NAME_SIZE];
    wr_stage_name(stage, name);
    return wr_fail(fused->runtime.log, WR_NO_RESOURCE,
                   "the fused kernel %s %s; use --transforms library", name, problem);
}

/* The planner's choice, or what tuning has found for it. */
static wr_status recall_plan(const wr_fused *fused, const wr_stage *stage, wr_kernel_plan *plan)
{
    if (wr_rank_plans(&fused->grid, stage, plan, 1) == 0)
        return fail_for(fused, stage, "does not fit this device");
    wr_kernel untuned;
    char tuned[WR_PLAN_TEXT_SIZE];
    WR_TRY(wr_kernel_write(&fused->runtime, &fused->grid, stage, *plan, &untuned));
    if (wr_recall_plan(&fused->runtime, untuned.source, tuned))
        wr_parse_plan(tuned, plan);
    wr_kernel_free(&fused->runtime, &untuned);
    return WR_OK;
}

static bool is_seldom(const wr_stage *stage)
{
    return stage->job_count > 0 && stage->jobs[stage->job_count - 1].seldom;
}

wr_status wr_fused_route_request(wr_fused *fused, const wr_stage *stage)
{
    const int number = number_of(fused, stage);
    if (number < fused->kernel_count) {
        fused->kernels[number].put_off &= is_seldom(stage);
        return WR_OK;
    }
    if (number == WR_MAX_FUSED_KERNELS)
        return fail_for(fused, stage, "is one too many");
    wr_kernel_plan plan;
    WR_TRY(recall_plan(fused, stage, &plan));
    wr_override_plan(stage, &plan);
    WR_TRY(wr_kernel_write(&fused->runtime, &fused->grid, stage, plan, &fused->kernels[number]));
    fused->kernels[number].put_off = is_seldom(stage);
    fused->keys[fused->kernel_count++] = key_of(stage);
    return WR_OK;
}

wr_status wr_fused_route_compile(wr_fused *fused)
{
    WR_TRY(wr_kernels_build(&fused->runtime, fused->kernels, fused->kernel_count, true));
    for (int n = 0; n < 4; n++)
        WR_TRY(make_roots(fused, fused->grid.length[n / 2][n % 2], &fused->roots[n / 2][n % 2]));
    return WR_OK;
}

wr_status wr_fused_route_compile_rest(wr_fused *fused)
{
    for (int n = 0; n < fused->kernel_count; n++)
        fused->kernels[n].put_off = false;
    return wr_kernels_build(&fused->runtime, fused->kernels, fused->kernel_count, true);
}

wr_compilation *wr_fused_route_compile_ahead(const wr_fused *fused)
{
    return wr_kernels_compile_ahead(&fused->runtime, fused->kernels, fused->kernel_count);
}

wr_status wr_fused_route_run(wr_fused *fused, const wr_stage *stage)
{
    const int number = number_of(fused, stage);
    if (number < fused->kernel_count && fused->kernels[number].put_off)
        WR_TRY(wr_fused_route_compile_rest(fused));
    if (number == fused->kernel_count || !fused->kernels[number].loaded)
        return fail_for(fused, stage, "was not prepared");
    wr_fused_call call = {0}; /* spare bytes too, so that a repeated call can be recognised */
    memcpy(call.roots, fused->roots, sizeof call.roots);
    if (stage->args)
        memcpy(call.args, stage->args,
               stage->kind == WR_ADVANCE ? sizeof(wr_advance_pass) : sizeof(wr_projection));
    for (int n = 0; n < stage->job_count && !stage->args; n++) {
        call.passes[n] = stage->passes[n];
        memcpy(call.args[n], stage->jobs[n].args, stage->jobs[n].args_bytes);
    }
    if (fused->watching)
        wr_sample_launch(&fused->samples[number], stage, &call);
    return wr_kernel_launch(&fused->runtime, &fused->grid, &fused->kernels[number], stage, &call);
}

void wr_fused_route_watch(wr_fused *fused)
{
    fused->watching = true;
}

wr_status wr_fused_route_tune(wr_fused *fused, wr_tuned_kernel *results, int *count)
{
    return wr_tune_kernels(&fused->runtime, &fused->grid, fused->samples, fused->kernel_count,
                           results, count);
}
