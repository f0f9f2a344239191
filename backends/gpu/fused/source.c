#include "fused/source.h"

#include "fused/overrides.h"

#include <stdio.h>
#include <stdlib.h>

static void write_types(FILE *text, const wr_grid_plan *grid, const wr_stage *stage,
                        const wr_kernel_plan *plan)
{
    (void)fprintf(text, "using G = fused::Grid<%d, %d, %s, %d, %d>;\n",
                  grid->length[WR_FAST_AXIS][0], grid->length[WR_SLOW_AXIS][0],
                  grid->swapped ? "true" : "false", grid->group_shift, grid->tile);
    if (stage->kind == WR_PROJECT)
        return;
    (void)fprintf(text, "using R = fused::Radices<%d, %d, %d, %d, %d>;\n", plan->first,
                  plan->padded_first, plan->second, plan->third, plan->last);
    if (stage->kind != WR_POINTS)
        (void)fprintf(text, "using C = fused::Columns<G, R, %d, %d, %d>;\n", plan->width,
                      plan->bundle, plan->split);
    for (int n = 0; n < stage->job_count && stage->kind != WR_ADVANCE; n++) {
        const wr_job *job = &stage->jobs[n];
        (void)fprintf(text, "WR_FUSED_JOB(Job%d, %s, %d, %d, %d, %d, %d);\n", n, job->name,
                      grid->length[WR_SLOW_AXIS][job->shape.padded], job->band_in.a, job->band_in.b,
                      job->band_out.a, job->band_out.b);
    }
}

static void write_body(FILE *text, const wr_grid_plan *grid, const wr_stage *stage,
                       const wr_kernel_plan *plan)
{
    switch (stage->kind) {
    case WR_INVERSE:
        (void)fprintf(text, "inverse<G, C, Job0, Job%d, %d>(call)", stage->job_count - 1,
                      stage->job_count);
        break;
    case WR_POINTS:
        (void)fprintf(text, "Rows<G, R, Job0, %d, %d, %d, %d, %d, %d>(call).run()", plan->width,
                      plan->prefetch, plan->fetch, plan->split, plan->mirror,
                      stage->jobs->shape.peaks);
        break;
    case WR_FORWARD:
        (void)fprintf(text, "forward<G, C, Job0>(call)");
        break;
    case WR_ADVANCE:
        (void)fprintf(text, "Advance<G, C, %d, %d, %d, %d>(call).run()",
                      grid->length[WR_FAST_AXIS][1], grid->length[WR_SLOW_AXIS][1],
                      stage->jobs->in_frame, stage->jobs[1].shape.traceless);
        break;
    case WR_PROJECT:
        (void)fprintf(text, "Project<G, %d, %d, %d>::run(call)", grid->cells, plan->first,
                      plan->width);
        break;
    }
}

char *wr_kernel_source(const wr_grid_plan *grid, const wr_stage *stage, const wr_kernel_plan *plan)
{
    char *source = NULL, name[WR_STAGE_NAME_SIZE];
    size_t size;
    FILE *text = open_memstream(&source, &size);
    if (!text)
        return NULL;
    wr_stage_name(stage, name);

    (void)fprintf(text, "// %s\n%s#include \"fused/kernels.cuh\"\n", name,
                  wr_is_single(grid) ? "#define WR_KERNELS_SINGLE\n" : "");
    write_types(text, grid, stage, plan);
    (void)fprintf(text, "WR_FUSED_KERNEL(%d, %d) {  fused::", plan->shape.threads, plan->resident);
    write_body(text, grid, stage, plan);
    (void)fprintf(text, "; }\n");
    const bool failed = ferror(text);
    if (fclose(text) == 0 && !failed)
        return source;
    free(source);
    return NULL;
}
