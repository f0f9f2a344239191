/* The search for a kernel's cheapest plans, and their variations for the tuner. */
#include "fused/plan_cost.h"

enum { MAX_RADIX = 20, MAX_MIDDLE_RADIX = 25, MAX_SPLIT = 12, MAX_COLUMN_TURNS = 3 };

/* The cheapest plans so far, in order. */
typedef struct ranking {
    wr_kernel_plan *plans;
    double costs[WR_MOST_PLANS];
    int count, room;
} ranking;

static void enter(ranking *r, wr_kernel_plan plan, double cost)
{
    if (cost == HUGE_VAL || (r->count == r->room && cost >= r->costs[r->count - 1]))
        return;
    r->count += r->count < r->room;
    int place = r->count - 1;
    for (; place > 0 && cost < r->costs[place - 1]; place--) {
        r->plans[place] = r->plans[place - 1];
        r->costs[place] = r->costs[place - 1];
    }
    r->plans[place] = plan;
    r->costs[place] = cost;
}

/* Enters `plan` with the best two middle radices for the rest of its length. */
static void enter_with_middle(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan plan,
                              ranking *r)
{
    const int middle = grid->length[wr_stage_axis(stage)][0] / (plan.first * plan.last);
    wr_kernel_plan best;
    ranking own = {&best, .room = 1};
    for (int second = 1; second <= (plan.last == 1 ? 1 : MAX_MIDDLE_RADIX); second++) {
        wr_kernel_plan tried = plan;
        tried.second = second;
        tried.third = middle / second;
        if (middle % second != 0 || tried.third > second)
            continue;
        const double cost = wr_plan_cost(grid, stage, &tried);
        enter(&own, tried, cost);
    }
    if (own.count > 0)
        enter(r, best, own.costs[0]);
}

/* Tries every way to write the length as first x second x third x last. */
static void rank_transforms(const wr_grid_plan *grid, const wr_stage *stage, int column_turns,
                            ranking *r)
{
    const bool rows = stage->kind == WR_POINTS;
    for (int first = 2; first <= MAX_RADIX; first += 2)
        for (int last = 1; last <= MAX_RADIX; last++) {
            if (grid->length[wr_stage_axis(stage)][0] % (first * last) != 0)
                continue;
            wr_kernel_plan plan = {first, .last = last, .split = column_turns};
            for (; rows && plan.split <= MAX_SPLIT; plan.split++)
                enter_with_middle(grid, stage, plan, r);
            for (plan.width = 1 << grid->group_shift; !rows && plan.width > 0; plan.width /= 2)
                enter_with_middle(grid, stage, plan, r);
        }
}

static void rank_projections(const wr_grid_plan *grid, const wr_stage *stage, ranking *r)
{
    for (int levels = 2; levels <= 8; levels *= 2)
        for (int modes = 2; modes <= 2 * WR_RUN_BYTES / grid->complex_bytes; modes *= 2) {
            wr_kernel_plan plan = {.first = levels, .width = modes};
            const double cost = wr_plan_cost(grid, stage, &plan);
            enter(r, plan, cost);
        }
}

int wr_rank_plans(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plans, int room)
{
    ranking r = {plans, .room = room};
    if (stage->kind == WR_PROJECT)
        rank_projections(grid, stage, &r);
    else
        rank_transforms(grid, stage, 1, &r);
    const bool padded_columns =
        stage->kind != WR_PROJECT && stage->kind != WR_POINTS && stage->jobs->shape.padded;
    if (r.count == 0 && padded_columns)
        for (int turns = 2; turns <= MAX_COLUMN_TURNS; turns++)
            rank_transforms(grid, stage, turns, &r);
    return r.count;
}

int wr_vary_plan(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan base,
                 wr_kernel_plan plans[WR_MOST_PLANS])
{
    for (int n = 0; n < WR_MOST_PLANS; n++)
        plans[n] = base;
    int count = 0;
    const int step = wr_ceil_div(base.resident, 4), more = base.resident + step;
    if (base.resident > 1)
        plans[count++].resident -= step;
    if (more <= wr_blocks_by_shared(grid, &base) &&
        more * base.shape.threads <= WR_RESIDENT_THREADS)
        plans[count++].resident = more;
    if (stage->kind == WR_POINTS) {
        const int rounds = wr_fetch_rounds(stage, &base);
        plans[count++].mirror ^= 1;
        plans[count++].prefetch ^= 1;
        plans[count].prefetch = base.fetch > 0;
        plans[count++].fetch = base.fetch ? 0 : rounds;
        if (rounds > 1)
            plans[count++].fetch = base.fetch == 1 ? 2 : 1;
    } else if (stage->kind != WR_PROJECT) {
        if (base.bundle > 1)
            plans[count++].bundle = wr_ceil_div(base.bundle, 2);
        const int chunks = wr_ceil_div(wr_stage_columns(grid, stage), base.width);
        if (base.bundle < chunks)
            plans[count++].bundle = wr_min_int(2 * base.bundle, chunks);
    }
    return count;
}
