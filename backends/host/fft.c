/* Batched 2-D real transforms from FFTW's 1-D ones, so that columns beyond the band are skipped and
 * threads can share a plane. Plans are estimated, never timed: timing would change the last bits of
 * a result from run to run. */
#include "host.h"

#include <fftw3.h>
#include <stdlib.h>

enum { LINES = 8, POINTS_A_PART = 8192 }; /* LINES rows or columns make one task */

/* A plan for LINES lines and one for the rest, each an fftw_plan or an fftwf_plan. */
typedef struct line_plans {
    void *full, *rest;
} line_plans;

struct wr_fft {
    wr_fft_shape shape;
    bool single;
    line_plans rows, columns;
};

#define FFTW(plan, name, ...)                                                                      \
    ((plan)->single ? (void *)fftwf_##name(__VA_ARGS__) : (void *)fftw_##name(__VA_ARGS__))
#define FFTW_DO(plan, name, ...)                                                                   \
    ((plan)->single ? fftwf_##name(__VA_ARGS__) : fftw_##name(__VA_ARGS__))

static int complex_columns(const wr_fft *plan)
{
    return plan->shape.columns / 2 + 1;
}

/* In single precision a row need not start on a vector boundary. */
static unsigned flags(const wr_fft *plan)
{
    return FFTW_ESTIMATE | (plan->single ? FFTW_UNALIGNED : 0);
}

static void *plan_rows(const wr_fft *plan, int count, void *memory)
{
    const int *n = &plan->shape.columns, width = complex_columns(plan);
    return plan->shape.inverse ? FFTW(plan, plan_many_dft_c2r, 1, n, count, memory, NULL, 1, width,
                                      memory, NULL, 1, 2 * width, flags(plan))
                               : FFTW(plan, plan_many_dft_r2c, 1, n, count, memory, NULL, 1,
                                      2 * width, memory, NULL, 1, width, flags(plan));
}

static void *plan_columns(const wr_fft *plan, int count, void *memory)
{
    const int width = complex_columns(plan);
    return FFTW(plan, plan_many_dft, 1, &plan->shape.rows, count, memory, NULL, width, 1, memory,
                NULL, width, 1, plan->shape.inverse ? FFTW_BACKWARD : FFTW_FORWARD, flags(plan));
}

static bool plan_lines(wr_fft *plan, void *(*make)(const wr_fft *, int, void *), int lines,
                       void *memory, line_plans *out)
{
    out->full = lines >= LINES ? make(plan, LINES, memory) : NULL;
    out->rest = lines % LINES ? make(plan, lines % LINES, memory) : NULL;
    return (out->full || lines < LINES) && (out->rest || lines % LINES == 0);
}

wr_status wr_host_fft_plan(wr_backend *be, wr_fft_shape shape, wr_fft **out, size_t *work_bytes)
{
    wr_fft *plan = calloc(1, sizeof *plan);
    if (!plan)
        return wr_out_of_memory(be->log);
    plan->shape = shape;
    plan->single = be->precision == WR_SINGLE;
    _Alignas(64) char untouched[64]; /* an estimate looks only at the address */
    bool planned;
#pragma omp critical(wr_fftw_planner)
    planned = plan_lines(plan, plan_rows, shape.rows, untouched, &plan->rows) &&
              plan_lines(plan, plan_columns, shape.band, untouched, &plan->columns);
    if (!planned) {
        wr_host_fft_destroy(be, plan);
        return wr_fail(be->log, WR_NO_RESOURCE, "FFTW cannot plan a %d x %d transform",
                       shape.columns, shape.rows);
    }
    *out = plan;
    *work_bytes = 0;
    return WR_OK;
}

static void run_task(const wr_fft *plan, bool rows, char *plane, int first)
{
    const size_t complex_bytes = plan->single ? sizeof(fftwf_complex) : sizeof(fftw_complex);
    const line_plans *plans = rows ? &plan->rows : &plan->columns;
    const int lines = rows ? plan->shape.rows : plan->shape.band;
    void *lines_plan = first + LINES <= lines ? plans->full : plans->rest;
    void *start = plane + first * complex_bytes * (rows ? complex_columns(plan) : 1);
    if (!rows)
        FFTW_DO(plan, execute_dft, lines_plan, start, start);
    else if (plan->shape.inverse)
        FFTW_DO(plan, execute_dft_c2r, lines_plan, start, start);
    else
        FFTW_DO(plan, execute_dft_r2c, lines_plan, start, start);
}

typedef struct pass {
    const wr_fft *plan;
    bool rows;
    char *planes;
} pass;

static void run_tasks(const void *context, int part, int parts)
{
    const pass *p = context;
    const wr_fft_shape shape = p->plan->shape;
    const size_t plane_bytes = (size_t)shape.rows * complex_columns(p->plan) *
                               (p->plan->single ? sizeof(fftwf_complex) : sizeof(fftw_complex));
    const size_t each = ((p->rows ? shape.rows : shape.band) + LINES - 1) / LINES;
    const size_t tasks = each * shape.planes, end = wr_part_start(tasks, part + 1, parts);
    for (size_t task = wr_part_start(tasks, part, parts); task < end; task++)
        run_task(p->plan, p->rows, p->planes + task / each * plane_bytes,
                 (int)(task % each) * LINES);
}

wr_status wr_host_fft_run(wr_backend *be, wr_fft *plan, void *planes, void *work)
{
    (void)work;
    const wr_fft_shape shape = plan->shape;
    const int parts =
        wr_team_parts(be->team, (double)shape.columns * shape.rows * shape.planes, POINTS_A_PART);
    wr_team_run(be->team, parts, run_tasks, &(pass){plan, !shape.inverse, planes});
    wr_team_run(be->team, parts, run_tasks, &(pass){plan, shape.inverse, planes});
    return WR_OK;
}

void wr_host_fft_destroy(wr_backend *be, wr_fft *plan)
{
    (void)be;
    void *plans[] = {plan->rows.full, plan->rows.rest, plan->columns.full, plan->columns.rest};
#pragma omp critical(wr_fftw_planner)
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++)
        if (plans[i])
            FFTW_DO(plan, destroy_plan, plans[i]);
    free(plan);
}
