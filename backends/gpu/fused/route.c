/* The fused route's host side: it keeps the kernels of a run, builds them and launches them. */
#include "flow/pressure_formulas.h"
#include "fused/cache.h"
#include "fused/source.h"
#include "fused/tuning.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_KERNELS = 64, MULTIPROCESSOR_THREADS = 2048 };

/* What tells one stage's kernel from another's. */
typedef struct kernel_key {
    wr_stage_kind kind;
    int terms[2];
    wr_band band_in, band_out;
} kernel_key;

typedef struct kernel {
    kernel_key key;
    wr_kernel_plan plan;
    char *source;
    wr_image image;
    void *loaded;
    int resident;
} kernel;

struct wr_fused {
    wr_runtime runtime;
    wr_grid_plan grid;
    void *roots[2][2];
    kernel kernels[MAX_KERNELS];
    int kernel_count;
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
    for (int n = 0; n < fused->kernel_count; n++) {
        if (fused->kernels[n].loaded)
            runtime->unload(runtime->backend, fused->kernels[n].loaded);
        free(fused->kernels[n].source);
        free(fused->kernels[n].image.bytes);
    }
    for (int n = 0; n < 4; n++)
        if (fused->roots[n / 2][n % 2])
            runtime->ops->release(runtime->backend, WR_DEVICE_MEMORY, fused->roots[n / 2][n % 2]);
    free(fused);
}

static int most_row_threads(const wr_fused *fused)
{
    return fused->grid.limits.multiprocessors * MULTIPROCESSOR_THREADS *
           wr_tallest_tile(&fused->grid);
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
        column / 2 * grid->length[WR_FAST_AXIS][shape.padded] * wr_kept_carry(shape),
        shape.peaks ? (size_t)most_row_threads(fused) * grid->complex_bytes / 2 : 0};
}

bool wr_fused_route_projects(const wr_fused *fused)
{
    wr_kernel_plan plan;
    return wr_plan_kernel(&fused->grid, &(wr_stage){.kind = WR_PROJECT}, &plan);
}

static kernel_key key_of(const wr_stage *stage)
{
    kernel_key key = {.kind = stage->kind, .terms = {-1, -1}};
    for (int n = 0; n < stage->job_count && stage->kind != WR_ADVANCE; n++) {
        key.terms[n] = (int)stage->jobs[n].first_kernel;
        key.band_in = stage->jobs[n].band_in;
        key.band_out = stage->jobs[n].band_out;
    }
    return key;
}

static kernel *find_kernel(wr_fused *fused, const wr_stage *stage)
{
    const kernel_key key = key_of(stage);
    for (int n = 0; n < fused->kernel_count; n++)
        if (memcmp(&fused->kernels[n].key, &key, sizeof key) == 0)
            return &fused->kernels[n];
    return NULL;
}

static wr_status fail_for(const wr_fused *fused, const wr_stage *stage, const char *problem)
{
    char name[WR_STAGE_NAME_SIZE];
    wr_stage_name(stage, name);
    return wr_fail(fused->runtime.log, WR_NO_RESOURCE,
                   "the fused kernel %s %s; use --transforms library", name, problem);
}

wr_status wr_fused_route_request(wr_fused *fused, const wr_stage *stage)
{
    if (find_kernel(fused, stage))
        return WR_OK;
    kernel added = {.key = key_of(stage)};
    if (fused->kernel_count == MAX_KERNELS || !wr_plan_kernel(&fused->grid, stage, &added.plan))
        return fail_for(fused, stage, "does not fit this device");
    added.source = wr_kernel_source(&fused->grid, stage, &added.plan);
    if (!added.source)
        return wr_out_of_memory(fused->runtime.log);
    fused->kernels[fused->kernel_count++] = added;
    return WR_OK;
}

static wr_status compile_all(wr_fused *fused)
{
    wr_status status = WR_OK;
#pragma omp parallel for schedule(dynamic)
    for (int n = fused->kernel_count - 1; n >= 0; n--) { /* the slowest are asked for last */
        kernel *k = &fused->kernels[n];
        wr_log log = {0};
        const wr_status mine = wr_cached_compile(&fused->runtime, k->source, &log, &k->image);
#pragma omp critical(wr_fused_failure)
        if (mine != WR_OK)
            status = wr_fail(fused->runtime.log, mine, "%s", log.error);
    }
    return status;
}

wr_status wr_fused_route_compile(wr_fused *fused)
{
    const wr_runtime *runtime = &fused->runtime;
    WR_TRY(compile_all(fused));
    for (int n = 0; n < fused->kernel_count; n++) {
        kernel *k = &fused->kernels[n];
        WR_TRY(runtime->load(runtime->backend, k->image, k->plan.shape, &k->loaded, &k->resident));
    }
    for (int n = 0; n < 4; n++)
        WR_TRY(make_roots(fused, fused->grid.length[n / 2][n % 2], &fused->roots[n / 2][n % 2]));
    return WR_OK;
}

/* One wave of teams, but no more than leave each a run that is worth its warm-up. */
static unsigned row_blocks(const wr_fused *fused, const kernel *k, const wr_stage *stage)
{
    const wr_grid_plan *grid = &fused->grid;
    const wr_term_shape shape = stage->jobs->shape;
    const int team = wr_tallest_tile(grid) / 2;
    const int tiles = grid->length[WR_SLOW_AXIS][shape.padded] / (2 * team);
    const int runs = tiles * wr_ceil_div(stage->passes->ticks, 1 + shape.reach);
    const int wave = wr_max_int(grid->limits.multiprocessors * k->resident / team, 1);
    return wr_min_int(wave, runs) * team;
}

static unsigned blocks_for(const wr_fused *fused, const kernel *k, const wr_stage *stage)
{
    const wr_grid_plan *grid = &fused->grid;
    if (stage->kind == WR_POINTS)
        return row_blocks(fused, k, stage);
    if (stage->kind == WR_PROJECT)
        return wr_ceil_div((grid->length[WR_FAST_AXIS][0] / 2 + 1) * grid->length[WR_SLOW_AXIS][0],
                           k->plan.width);
    const wr_advance_pass *advance = stage->kind == WR_ADVANCE ? stage->args : NULL;
    const int chunks = wr_ceil_div(wr_stage_columns(grid, stage), k->plan.width);
    const unsigned each = advance ? advance->args.components * advance->levels
                                  : wr_stage_fields(stage) * stage->passes->ticks;
    return each * wr_round_up(chunks, k->plan.bundle);
}

wr_status wr_fused_route_run(wr_fused *fused, const wr_stage *stage)
{
    const kernel *k = find_kernel(fused, stage);
    if (!k || !k->loaded)
        return fail_for(fused, stage, "was not prepared");
    wr_fused_call call;
    memcpy(call.roots, fused->roots, sizeof call.roots);
    if (stage->args)
        memcpy(call.args, stage->args,
               stage->kind == WR_ADVANCE ? sizeof(wr_advance_pass) : sizeof(wr_projection));
    for (int n = 0; n < stage->job_count && !stage->args; n++) {
        call.passes[n] = stage->passes[n];
        memcpy(call.args[n], stage->jobs[n].args, stage->jobs[n].args_bytes);
    }
    return fused->runtime.launch(fused->runtime.backend, k->loaded, blocks_for(fused, k, stage),
                                 k->plan.shape, &call);
}
