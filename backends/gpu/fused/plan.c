#include "fused/plan.h"

#include "fused/tuning.h"

#include <stdio.h>

enum {
    MAX_RADIX = 20,
    THREAD_REGISTERS = 255,
    SCHEDULERS = 4,          /* of a multiprocessor */
    RUN_BYTES = 128,         /* a column kernel moves runs of at least this length */
    CACHED_BYTES = 12 << 20, /* what can be reused from the second-level cache */
    WIDEST_TERM = 12         /* lines that the row kernels of any model may hold */
};

static bool is_smooth(int n)
{
    for (int prime = 2; prime <= 5; prime++)
        while (n % prime == 0)
            n /= prime;
    return n == 1;
}

/* Instructions for each value in a stage: a trip through shared memory, twiddles, the butterfly. */
static double stage_work(int radix)
{
    return radix == 1 ? 0 : 14 + 4 * log2(radix) + (radix % 5 == 0 ? 3 : 0);
}

/* The work of a stage on `values` values, with the threads that idle in its last round. */
static double block_work(int values, int radix, int threads)
{
    return wr_round_up(values / radix, threads) * radix * stage_work(radix);
}

static int rest_of(const wr_kernel_plan *plan)
{
    return plan->second * plan->third * plan->last;
}

static int line_bytes(const wr_grid_plan *grid, const wr_kernel_plan *plan, bool padded)
{
    return (padded ? plan->padded_first : plan->first) * wr_line_pitch(rest_of(plan)) *
           grid->complex_bytes;
}

static int registers_for(const wr_grid_plan *grid, int complex_values)
{
    return complex_values * grid->complex_bytes / 4 + 32;
}

/* Sets `resident` from what a block needs. False if not even one fits. */
static bool fit_blocks(const wr_grid_plan *grid, wr_kernel_plan *plan, int registers)
{
    const wr_gpu_limits *limits = &grid->limits;
    if (plan->shape.threads > limits->block_threads ||
        plan->shape.shared_bytes > limits->block_shared_bytes)
        return false;
    /* Each scheduler has its own share of the registers, for whole warps. */
    const int warp_registers =
        limits->warp * wr_round_up(wr_min_int(registers, THREAD_REGISTERS), 8);
    const int warps = limits->registers / SCHEDULERS / warp_registers * SCHEDULERS;
    const int by_registers = warps / wr_ceil_div(plan->shape.threads, limits->warp);
    const int by_shared = limits->shared_bytes / (plan->shape.shared_bytes + 1024);
    plan->resident = wr_max_int(wr_min_int(wr_min_int(by_registers, by_shared), 16), 1);
    return true;
}

/* The registers that each thread can have. */
static int registers_at_hand(const wr_grid_plan *grid, const wr_kernel_plan *plan)
{
    const int warps = wr_ceil_div(plan->shape.threads, grid->limits.warp) * plan->resident;
    return wr_min_int(THREAD_REGISTERS, grid->limits.registers /
                                            (wr_round_up(warps, SCHEDULERS) * grid->limits.warp));
}

/* A factor above 1 for registers that spill, and for too few threads to hide the latency. */
static double crowding(const wr_grid_plan *grid, const wr_kernel_plan *plan, int registers)
{
    const int threads = plan->shape.threads, whole = wr_round_up(threads, grid->limits.warp);
    const double spill =
        fmax(1, (double)registers / wr_min_int(registers_at_hand(grid, plan), 224));
    const double scarcity = fmax(1, 256.0 / (whole * plan->resident));
    return spill * spill * sqrt(scarcity) * (plan->resident == 1 ? 1.15 : 1) * whole / threads;
}

static void shape_rows(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    const wr_term_shape shape = stage->jobs->shape;
    plan->shape =
        (wr_launch_shape){plan->width, wr_row_lines(shape) * line_bytes(grid, plan, shape.padded)};
}

static double cost_of_rows(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    const wr_term_shape shape = stage->jobs->shape;
    const int length = grid->length[WR_FAST_AXIS][shape.padded];
    const int parts = length / rest_of(plan);
    plan->width = wr_round_up(length / plan->last, grid->limits.warp);
    shape_rows(grid, stage, plan);
    const int carried = shape.carried * plan->last;
    const int widest = wr_max_int(parts, wr_max_int(plan->second, plan->third));
    /* At the points, inputs die as outputs are born. */
    const int busy = (wr_term_width(shape) - shape.late_inputs + shape.outputs) * plan->last / 2;
    const int registers = registers_for(grid, carried + wr_max_int(busy, widest + 6));
    if (!fit_blocks(grid, plan, registers))
        return HUGE_VAL;
    /* Only all of a tick's loads are worth fetching ahead, between the points and the stores. */
    const int rounds = wr_ceil_div(wr_term_width(shape) * rest_of(plan), plan->width);
    if (shape.outputs > 0 && registers_for(grid, carried + rounds * plan->first + widest + 6) <=
                                 registers_at_hand(grid, plan))
        plan->fetch = rounds;
    plan->prefetch = plan->fetch == 0;
    const int fields[] = {wr_term_width(shape) - shape.late_inputs, shape.late_inputs,
                          shape.outputs};
    double work = 0;
    for (int n = 0; n < 3; n++)
        work += block_work(fields[n] * length, parts, plan->width) +
                block_work(fields[n] * length, plan->second, plan->width) +
                block_work(fields[n] * length, plan->third, plan->width) +
                fields[n] * plan->width * plan->last * (stage_work(plan->last) + 8);
    return work * crowding(grid, plan, registers);
}

int wr_tallest_tile(const wr_grid_plan *grid)
{
    return wr_max_int(grid->in_tile, grid->out_tile);
}

static bool has_padded_line(const wr_stage *stage)
{
    return stage->jobs->shape.padded;
}

static void shape_columns(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    const int threads = plan->width * rest_of(plan);
    const int sums = stage->kind == WR_ADVANCE ? threads * grid->complex_bytes : 0;
    plan->shape = (wr_launch_shape){
        threads, plan->width * line_bytes(grid, plan, has_padded_line(stage)) + sums};
}

static double cost_of_columns(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    const bool padded = has_padded_line(stage);
    const int rest = rest_of(plan), parts = padded ? plan->padded_first : plan->first;
    if (plan->padded_first % 2 && padded)
        return HUGE_VAL; /* rows travel in pairs */
    if (plan->first * rest / plan->last % wr_tallest_tile(grid) ||
        parts * rest / plan->last % wr_tallest_tile(grid))
        return HUGE_VAL;
    shape_columns(grid, stage, plan);
    const int widest =
        wr_max_int(wr_max_int(parts, plan->last), wr_max_int(plan->second, plan->third));
    const int held = stage->kind == WR_ADVANCE
                         ? wr_max_int(plan->first + widest + 8, 3 * plan->first)
                         : widest + 8;
    const int registers = registers_for(grid, held);
    if (!fit_blocks(grid, plan, registers))
        return HUGE_VAL;
    const int length = parts * rest;
    const double work = block_work(length, parts, rest) + block_work(length, plan->second, rest) +
                        block_work(length, plan->third, rest) +
                        block_work(length, plan->last, rest) + 8 * length;
    const double narrowness = (double)(1 << grid->group_shift) / plan->width;
    return work * crowding(grid, plan, registers) * narrowness * narrowness;
}

int wr_stage_fields(const wr_stage *stage)
{
    if (stage->kind != WR_INVERSE)
        return stage->jobs->shape.outputs;
    int fields = 0;
    for (int n = 0; n < stage->job_count; n++)
        fields += wr_mixed_inputs(stage->jobs[n].shape);
    return fields;
}

int wr_stage_columns(const wr_grid_plan *grid, const wr_stage *stage)
{
    if (stage->kind == WR_ADVANCE)
        return grid->length[WR_FAST_AXIS][0] / 2 + 1;
    return stage->kind == WR_INVERSE ? stage->jobs->band_in.a : stage->jobs->band_out.a;
}

/* As many chunks of columns as keep a level's traffic in cache, in bundles of equal size. */
static int bundle_for(const wr_grid_plan *grid, const wr_stage *stage, int lanes)
{
    const double chunk_bytes = 20.0 * lanes * grid->length[WR_SLOW_AXIS][0] * grid->complex_bytes;
    const int chunks = wr_ceil_div(wr_stage_columns(grid, stage), lanes);
    return wr_ceil_div(chunks, (int)ceil(chunks * chunk_bytes / CACHED_BYTES));
}

static void consider(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan plan,
                     double *least, wr_kernel_plan *best)
{
    const bool rows = stage->kind == WR_POINTS;
    for (int lanes = rows ? 1 : 1 << grid->group_shift; lanes > 0; lanes /= 2) {
        plan.width = lanes;
        const double cost =
            rows ? cost_of_rows(grid, stage, &plan) : cost_of_columns(grid, stage, &plan);
        if (cost < *least) {
            *least = cost;
            *best = plan;
        }
    }
}

static int padded_first_for(const wr_grid_plan *grid, int axis, int first)
{
    return first * grid->length[axis][1] / grid->length[axis][0];
}

/* Tries every way to write the length as first x second x third x last. */
static bool plan_transform(const wr_grid_plan *grid, const wr_stage *stage, int axis,
                           wr_kernel_plan *best)
{
    const int length = grid->length[axis][0];
    double least = HUGE_VAL;
    for (int first = 2; first <= MAX_RADIX; first += 2)
        for (int last = 1; last <= MAX_RADIX; last++)
            for (int second = 1; second <= 25; second++) {
                const int third = length / (first * last * second);
                if (first * second * third * last != length || third > second ||
                    (last == 1 && second > 1))
                    continue;
                const wr_kernel_plan plan = {first, second, third, last,
                                             .padded_first = padded_first_for(grid, axis, first)};
                consider(grid, stage, plan, &least, best);
            }
    return least < HUGE_VAL;
}

static void shape_projection(const wr_grid_plan *grid, wr_kernel_plan *plan)
{
    const int threads = plan->width * wr_ceil_div(grid->cells, plan->first);
    plan->shape = (wr_launch_shape){threads, 3 * threads * grid->complex_bytes};
}

/* The widest run of modes whose levels all fit in a multiprocessor's registers. */
static bool plan_projection(const wr_grid_plan *grid, wr_kernel_plan *plan)
{
    for (int modes = RUN_BYTES / grid->complex_bytes; modes >= 2; modes /= 2) {
        *plan = (wr_kernel_plan){.first = grid->cells > 128 ? 8 : 4, .width = modes};
        shape_projection(grid, plan);
        const int registers = registers_for(grid, 6 * plan->first + 4);
        if (registers * wr_round_up(plan->shape.threads, grid->limits.warp) <=
            grid->limits.registers)
            return fit_blocks(grid, plan, registers);
    }
    return false;
}

bool wr_plan_kernel(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *out)
{
    const int axis = stage->kind == WR_POINTS ? WR_FAST_AXIS : WR_SLOW_AXIS;
    if (!(stage->kind == WR_PROJECT ? plan_projection(grid, out)
                                    : plan_transform(grid, stage, axis, out)))
        return false;
    if (stage->kind != WR_PROJECT && stage->kind != WR_POINTS)
        out->bundle = bundle_for(grid, stage, out->width);
    wr_tune_kernel(stage, out);
    out->padded_first = padded_first_for(grid, axis, out->first);
    if (stage->kind == WR_PROJECT)
        shape_projection(grid, out);
    else if (stage->kind == WR_POINTS)
        shape_rows(grid, stage, out);
    else
        shape_columns(grid, stage, out);
    return true;
}

/* Whether the largest kernels of any run fit. */
static bool fits_device(const wr_grid_plan *grid)
{
    const wr_job padded = {.name = "", .shape = {.padded = true, .inputs = 6, .outputs = 3}};
    const wr_job wide = {.name = "", .shape = {.outputs = WIDEST_TERM}};
    wr_kernel_plan plan;
    return plan_transform(grid, &(wr_stage){WR_POINTS, 1, &padded, NULL, NULL}, WR_FAST_AXIS,
                          &plan) &&
           plan_transform(grid, &(wr_stage){WR_POINTS, 1, &wide, NULL, NULL}, WR_FAST_AXIS,
                          &plan) &&
           plan_transform(grid, &(wr_stage){WR_ADVANCE, 1, &padded, NULL, NULL}, WR_SLOW_AXIS,
                          &plan);
}

static bool plan_orientation(const wr_runtime *runtime, wr_grid grid, bool swapped,
                             wr_grid_plan *out)
{
    const int na = swapped ? grid.ny : grid.nx, nb = swapped ? grid.nx : grid.ny;
    /* The slow axis needs an even number of padded rows. */
    *out = (wr_grid_plan){.limits = runtime->limits,
                          .complex_bytes = runtime->precision == WR_SINGLE ? 8 : 16,
                          .length = {{na, na / 2 * 3}, {nb, nb % 4 ? 2 * nb : nb / 2 * 3}},
                          .cells = grid.nz,
                          .swapped = swapped,
                          .in_tile = 2,
                          .out_tile = 2};
    /* As many columns to a group as make a full run, if a block can hold them. */
    const int column_bytes = out->length[WR_SLOW_AXIS][1] * out->complex_bytes;
    while (out->complex_bytes << out->group_shift < RUN_BYTES &&
           (column_bytes << (out->group_shift + 1)) * 4 / 3 <= runtime->limits.block_shared_bytes)
        out->group_shift++;
    while ((out->in_tile * out->complex_bytes << out->group_shift) < 2 * RUN_BYTES &&
           nb % (4 * out->in_tile) == 0)
        out->in_tile *= 2;
    wr_tune_layout(out);
    return fits_device(out);
}

static void name_nearest_sizes(const char *key, int n, char *text, size_t size)
{
    int below = n, above = n;
    while (below > 2 && !is_smooth(below))
        below -= 2;
    while (!is_smooth(above))
        above += 2;
    text[0] = '\0';
    if (above != n)
        (void)snprintf(text, size, "; for %s = %d the nearest are %d and %d", key, n, below, above);
}

wr_status wr_plan_grid(const wr_runtime *runtime, wr_grid grid, wr_fused_axis axis,
                       wr_grid_plan *out)
{
    if (!is_smooth(grid.nx) || !is_smooth(grid.ny)) {
        char x[64], y[64];
        name_nearest_sizes("Nx", grid.nx, x, sizeof x);
        name_nearest_sizes("Ny", grid.ny, y, sizeof y);
        return wr_fail(runtime->log, WR_BAD_INPUT,
                       "the fused transforms need sizes with no prime factor above 5%s%s", x, y);
    }
    /* Row kernels hold many lines at once, so they take the shorter axis unless that is tiny. */
    const bool prefers_y =
        grid.ny < grid.nx ? grid.nx > 256 : grid.nx < 128 && grid.ny <= 256 && grid.ny > grid.nx;
    const bool swapped = axis == WR_FUSE_AUTO ? prefers_y : axis == WR_FUSE_Y;
    if (plan_orientation(runtime, grid, swapped, out) ||
        (axis == WR_FUSE_AUTO && plan_orientation(runtime, grid, !swapped, out)))
        return WR_OK;
    return wr_fail(
        runtime->log, WR_BAD_INPUT,
        "the lines of a %d x %d plane do not fit in the device's %d kB of shared memory%s", grid.nx,
        grid.ny, runtime->limits.block_shared_bytes / 1024,
        axis == WR_FUSE_AUTO ? "" : " with this fused_axis");
}
