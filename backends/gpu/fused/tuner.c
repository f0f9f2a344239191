#include "fused/tuner.h"

#include "fused/cache.h"
#include "fused/kernel.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_SHARE 0.015 /* of the time of all kernels; a kernel below it is left as it is */
#define LEAST_GAIN 0.01   /* a smaller one may be noise */
#define BATCH_SECONDS 1e-3

enum { BATCHES = 3, MOST_REPEATS = 100 };

/* The planner's plan meets other radices, and then the winner meets its variations, twice. */
enum { UNTUNED, RADICES, VARIATIONS, ROUNDS = VARIATIONS + 2 };

typedef struct contest {
    const wr_launch_sample *sample;
    wr_stage stage;
    wr_kernel_plan untuned, best;
    double untuned_seconds, seconds; /* of one launch */
    int won_in;                      /* the round of `best` */
    int first_rival, rivals;
} contest;

typedef struct tuner {
    const wr_runtime *runtime;
    const wr_grid_plan *grid;
    wr_event *begin, *end;
    contest contests[WR_MAX_FUSED_KERNELS];
    wr_kernel rivals[WR_MAX_FUSED_KERNELS * WR_MOST_PLANS];
    int contest_count, rival_count;
} tuner;

void wr_sample_launch(wr_launch_sample *sample, const wr_stage *stage, const wr_fused_call *call)
{
    const int ticks = stage->job_count > 0 ? stage->passes->ticks : 1;
    sample->all_ticks += ticks;
    if (ticks <= sample->ticks)
        return;
    sample->kind = stage->kind;
    sample->job_count = stage->job_count;
    for (int n = 0; n < stage->job_count; n++)
        sample->jobs[n] = stage->jobs[n];
    sample->call = *call;
    sample->ticks = ticks;
}

static double launches_of(const contest *c)
{
    return (double)c->sample->all_ticks / c->sample->ticks;
}

static wr_status time_batch(tuner *t, const contest *c, const wr_kernel *kernel, int repeats,
                            double *seconds)
{
    const wr_backend_ops *ops = t->runtime->ops;
    wr_backend *be = t->runtime->backend;
    WR_TRY(ops->event_record(be, t->begin));
    for (int n = 0; n < repeats; n++)
        WR_TRY(wr_kernel_launch(t->runtime, t->grid, kernel, &c->stage, &c->sample->call));
    WR_TRY(ops->event_record(be, t->end));
    WR_TRY(ops->event_wait(be, t->end));
    WR_TRY(ops->event_seconds(be, t->begin, t->end, seconds));
    *seconds /= repeats;
    return WR_OK;
}

static wr_status time_kernel(tuner *t, const contest *c, const wr_kernel *kernel, double *least)
{
    WR_TRY(time_batch(t, c, kernel, 1, least));
    const int repeats = (int)fmin(ceil(BATCH_SECONDS / fmax(*least, 1e-9)), MOST_REPEATS);
    for (int n = 0; n < BATCHES; n++) {
        double seconds;
        WR_TRY(time_batch(t, c, kernel, repeats, &seconds));
        *least = fmin(*least, seconds);
    }
    return WR_OK;
}

static wr_status write_rivals(tuner *t, contest *c, int round)
{
    wr_kernel_plan plans[WR_MOST_PLANS];
    int count = 0;
    if (round < VARIATIONS)
        count = wr_rank_plans(t->grid, &c->stage, plans, round == UNTUNED ? 1 : WR_MOST_PLANS);
    else if (round == VARIATIONS || c->won_in == round - 1)
        count = wr_vary_plan(t->grid, &c->stage, c->best, plans);
    c->first_rival = t->rival_count;
    for (int n = round == RADICES; n < count; n++)
        WR_TRY(wr_kernel_write(t->runtime, t->grid, &c->stage, plans[n],
                               &t->rivals[t->rival_count++]));
    c->rivals = t->rival_count - c->first_rival;
    return WR_OK;
}

static wr_status judge_rivals(tuner *t, contest *c, int round)
{
    double to_beat = round == UNTUNED ? HUGE_VAL : (1 - LEAST_GAIN) * c->seconds;
    for (int n = 0; n < c->rivals; n++) {
        const wr_kernel *rival = &t->rivals[c->first_rival + n];
        double seconds;
        WR_TRY(time_kernel(t, c, rival, &seconds));
        if (seconds >= to_beat)
            continue;
        c->best = rival->plan;
        c->seconds = to_beat = seconds;
        c->won_in = round;
    }
    return WR_OK;
}

static void free_rivals(tuner *t)
{
    while (t->rival_count > 0)
        wr_kernel_free(t->runtime, &t->rivals[--t->rival_count]);
}

static wr_status hold_round(tuner *t, int round)
{
    free_rivals(t);
    for (int n = 0; n < t->contest_count; n++)
        WR_TRY(write_rivals(t, &t->contests[n], round));
    WR_TRY(wr_kernels_build(t->runtime, t->rivals, t->rival_count, round == UNTUNED));
    for (int n = 0; n < t->contest_count; n++)
        WR_TRY(judge_rivals(t, &t->contests[n], round));
    return WR_OK;
}

static void keep_noticeable(tuner *t)
{
    double total = 0;
    for (contest *c = t->contests; c < t->contests + t->contest_count; c++) {
        c->untuned = c->best;
        c->untuned_seconds = c->seconds;
        total += c->seconds * launches_of(c);
    }
    int kept = 0;
    for (const contest *c = t->contests; c < t->contests + t->contest_count; c++)
        if (c->seconds * launches_of(c) >= LEAST_SHARE * total)
            t->contests[kept++] = *c;
    t->contest_count = kept;
}

static wr_status conclude(const tuner *t, const contest *c, wr_tuned_kernel *result)
{
    wr_stage_name(&c->stage, result->name);
    wr_format_plan(c->best, result->plan);
    result->untuned_seconds = c->untuned_seconds * launches_of(c);
    result->seconds = c->seconds * launches_of(c);
    wr_kernel untuned;
    WR_TRY(wr_kernel_write(t->runtime, t->grid, &c->stage, c->untuned, &untuned));
    const wr_status status = wr_remember_plan(t->runtime, untuned.source, result->plan);
    wr_kernel_free(t->runtime, &untuned);
    return status;
}

static wr_status tune(tuner *t, wr_tuned_kernel *results)
{
    WR_TRY(t->runtime->ops->event_create(t->runtime->backend, &t->begin));
    WR_TRY(t->runtime->ops->event_create(t->runtime->backend, &t->end));
    WR_TRY(hold_round(t, UNTUNED));
    keep_noticeable(t);
    for (int round = RADICES; round < ROUNDS; round++)
        WR_TRY(hold_round(t, round));
    for (int n = 0; n < t->contest_count; n++)
        WR_TRY(conclude(t, &t->contests[n], &results[n]));
    return WR_OK;
}

wr_status wr_tune_kernels(const wr_runtime *runtime, const wr_grid_plan *grid,
                          const wr_launch_sample *samples, int count, wr_tuned_kernel *results,
                          int *result_count)
{
    tuner *t = calloc(1, sizeof *t);
    if (!t)
        return wr_out_of_memory(runtime->log);
    t->runtime = runtime;
    t->grid = grid;
    for (const wr_launch_sample *s = samples; s < samples + count; s++)
        if (s->ticks > 0)
            t->contests[t->contest_count++] = (contest){
                .sample = s,
                .stage = {s->kind, s->job_count, s->jobs, s->call.passes, .args = s->call.args}};
    const wr_status status = tune(t, results);
    *result_count = status == WR_OK ? t->contest_count : 0;
    free_rivals(t);
    if (t->begin)
        runtime->ops->event_destroy(runtime->backend, t->begin);
    if (t->end)
        runtime->ops->event_destroy(runtime->backend, t->end);
    free(t);
    return status;
}
