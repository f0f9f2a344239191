/* A model of the resources and the time that a kernel's plan takes. Its constants are fitted to the
 * times of some 400 plans on an H100, and of 2000 on an H200. */
#include "fused/plan_cost.h"

#include "spectral/transform_terms.h"

enum {
    THREAD_REGISTERS = 255,
    AMD_WAVEFRONT = 64,
    SCHEDULERS = 4,          /* of a multiprocessor */
    CACHED_BYTES = 12 << 20, /* what can be reused from the second-level cache */
    BUNDLE_BYTES = 7 << 20,
    PLANES_IN_FLIGHT = 20,       /* that a column kernel touches on one level */
    MOST_RESIDENT = 16,          /* blocks on a multiprocessor */
    BLOCK_OVERHEAD_BYTES = 1024, /* of shared memory */
    ENOUGH_THREADS = 256,        /* on a multiprocessor, to hide the latency */
    WAITING_THREADS = 1024,      /* the same, if each adds its modes to memory one by one */
    TIGHT_THREADS = 384,         /* on one, below which registers are counted closely */
    USUAL_MODES = 16,            /* that a thread of a column kernel holds */
    LEAN_RADIX = 16,             /* beyond which an advance's middle stage spills */
    SHORT_FETCH = 8,             /* modes that a thread can fetch ahead in a tight fit */
    SHALLOW_CELLS = 128          /* below which a projection wants half the levels a thread */
};

enum {
    REGISTER_BYTES = 4,
    REGISTER_GRAIN = 8,
    INDEX_REGISTERS = 32,       /* for addresses and counters */
    SPILL_FREE_REGISTERS = 224, /* of a thread, as this model counts them */
    ROW_TEMPORARIES = 6,        /* complex values beside a butterfly's own */
    COLUMN_TEMPORARIES = 8
};

/* Work, in instructions for each value. */
enum {
    EXCHANGE_WORK = 14, /* a trip through shared memory, and the twiddles */
    DOUBLING_WORK = 4,  /* of a butterfly, for each doubling of its radix */
    FIFTHS_WORK = 3,    /* more for a radix with a factor of 5 */
    ACCESS_WORK = 8,    /* to reach the value at all */
    POINT_WORK = 4,     /* for each other point that the same thread holds */
    TURN_WORK = 60,     /* to move and shift a mode in each turn of a split row */
    ROW_LOAD_WORK = 50, /* the wait for one butterfly's values from memory */
    ADVANCE_LOAD_WORK = 200,
    FORWARD_LOAD_WORK = 400,
    /* These show only beside the quick arithmetic of single precision. */
    PADDED_LOAD_WORK = 150,
    INVERSE_STORE_WORK = 20
};

#define LONE_BLOCK_FACTOR 1.15 /* nothing runs while its threads wait at a barrier */
#define WIDE_RADIX_FACTOR 1.06
#define SECOND_PHASE_FACTOR 1.06
#define LONG_FETCH_FACTOR 1.1   /* for scattered loads that cannot be fetched ahead */
#define FOURTH_STAGE_FACTOR 1.1 /* for a padded term, which shared memory already holds back */

static double stage_work(int radix)
{
    return radix == 1
               ? 0
               : EXCHANGE_WORK + DOUBLING_WORK * log2(radix) + (radix % 5 == 0 ? FIFTHS_WORK : 0);
}

/* The work of a stage on `values` values, if it takes up `threads` at a time. */
static double block_work(int values, int radix, int threads)
{
    return wr_round_up(values / radix, threads) * radix * stage_work(radix);
}

static int rest_of(const wr_kernel_plan *plan)
{
    return plan->second * plan->third * plan->last;
}

static int parts_of(const wr_kernel_plan *plan, bool padded)
{
    return (padded ? plan->padded_first : plan->first) / plan->split;
}

static int line_bytes(const wr_grid_plan *grid, const wr_kernel_plan *plan, bool padded)
{
    return parts_of(plan, padded) * wr_line_pitch(rest_of(plan)) * grid->complex_bytes;
}

static int registers_for(const wr_grid_plan *grid, int complex_values)
{
    return complex_values * grid->complex_bytes / REGISTER_BYTES + INDEX_REGISTERS;
}

int wr_blocks_by_shared(const wr_grid_plan *grid, const wr_kernel_plan *plan)
{
    return grid->limits.shared_bytes / (plan->shape.shared_bytes + BLOCK_OVERHEAD_BYTES);
}

static bool is_amd(const wr_grid_plan *grid)
{
    return grid->limits.warp == AMD_WAVEFRONT;
}

/* AMD's compiler needs a quarter more than this model counts, or it spills to scratch memory. */
static int with_margin(const wr_grid_plan *grid, int registers)
{
    return is_amd(grid) ? registers * 5 / 4 : registers;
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
        limits->warp *
        wr_round_up(with_margin(grid, wr_min_int(registers, THREAD_REGISTERS)), REGISTER_GRAIN);
    const int warps = limits->registers / SCHEDULERS / warp_registers * SCHEDULERS;
    const int block_warps = wr_ceil_div(plan->shape.threads, limits->warp);
    int most = wr_min_int(warps / block_warps, wr_blocks_by_shared(grid, plan));
    /* A few more wavefronts on one SIMD would take registers from those on all. */
    if (is_amd(grid) && most * block_warps > 2 * SCHEDULERS)
        most = most * block_warps / SCHEDULERS * SCHEDULERS / block_warps;
    plan->resident = wr_max_int(wr_min_int(most, MOST_RESIDENT), 1);
    return true;
}

/* The registers that each thread can have. */
static int registers_at_hand(const wr_grid_plan *grid, const wr_kernel_plan *plan)
{
    const int warps = wr_ceil_div(plan->shape.threads, grid->limits.warp) * plan->resident;
    return wr_min_int(THREAD_REGISTERS, grid->limits.registers /
                                            (wr_round_up(warps, SCHEDULERS) * grid->limits.warp));
}

/* A factor above 1 for registers that spill, for too few threads to hide the latency, and for
 * schedulers that have no warp at all. With AMD's wide warps, fewer than 256 threads leave some so.
 */
static double crowding(const wr_grid_plan *grid, const wr_kernel_plan *plan, int registers,
                       int enough_threads)
{
    const int threads = plan->shape.threads, whole = wr_round_up(threads, grid->limits.warp);
    const double spill = fmax(
        1, (double)registers / wr_min_int(registers_at_hand(grid, plan), SPILL_FREE_REGISTERS));
    const double scarcity = fmax(1, (double)enough_threads / (whole * plan->resident));
    const double idling =
        fmax(1, (double)SCHEDULERS * grid->limits.warp / (whole * plan->resident));
    return spill * spill * sqrt(scarcity) * idling * (plan->resident == 1 ? LONE_BLOCK_FACTOR : 1) *
           whole / threads;
}

static void shape_rows(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    const wr_term_shape shape = stage->jobs->shape;
    plan->shape =
        (wr_launch_shape){plan->width, wr_row_lines(shape) * line_bytes(grid, plan, shape.padded)};
}

int wr_fetch_rounds(const wr_stage *stage, const wr_kernel_plan *plan)
{
    return wr_ceil_div(wr_term_width(stage->jobs->shape) * rest_of(plan), plan->width);
}

/* For `values` in registers, or nearly. In double precision that is worth a block. */
static bool make_room(const wr_grid_plan *grid, wr_kernel_plan *plan, int values)
{
    wr_kernel_plan fewer = *plan;
    const int least =
        wr_is_single(grid) ? plan->resident : wr_ceil_div(ENOUGH_THREADS, plan->width);
    while (registers_for(grid, values) > registers_at_hand(grid, &fewer) + REGISTER_GRAIN)
        if (--fewer.resident < least)
            return false;
    *plan = fewer;
    return true;
}

/* The rows of a tall tile lie in small pieces, for which a term of many inputs waits long. */
static bool has_scattered_loads(const wr_grid_plan *grid, wr_term_shape shape)
{
    return grid->tile > 2 && shape.inputs > WR_PLANES_A_TICK && !wr_is_single(grid) &&
           !is_amd(grid);
}

/* Whether one round is worth fetching ahead although the count of registers says no. */
static bool fetches_anyway(const wr_grid_plan *grid, wr_term_shape shape,
                           const wr_kernel_plan *plan)
{
    if (shape.late_inputs) /* the filter leaves out half of the modes or more */
        return plan->last <= 2 && !is_amd(grid);
    return has_scattered_loads(grid, shape) && plan->first <= SHORT_FETCH && plan->split == 1 &&
           plan->width * plan->resident <= TIGHT_THREADS;
}

/* A tick's loads are fetched ahead, all or the first, if the registers allow it beside `held`
 * values; a single round is worth a few spills. Hints to the cache serve for the rest, but only
 * delay a term that is busy with its stores, and split rows overflow the cache. */
static void choose_lookahead(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan,
                             int held)
{
    const wr_term_shape shape = stage->jobs->shape;
    const int spare = registers_at_hand(grid, plan) - registers_for(grid, held);
    const int room = spare / (plan->first * grid->complex_bytes / REGISTER_BYTES);
    const int rounds = wr_fetch_rounds(stage, plan);
    const bool waits_for_loads = shape.carried > 0 || shape.outputs == 0;
    const bool squeezes = rounds == 1 && waits_for_loads && !shape.late_inputs && !shape.padded &&
                          !is_amd(grid) &&
                          make_room(grid, plan, held + plan->first - ROW_TEMPORARIES);
    const int fitting = shape.late_inputs > 0 ? 0 : room >= rounds || squeezes ? rounds : room > 0;
    const bool unfetched = fitting < (shape.padded ? rounds : 1);
    plan->fetch = wr_max_int(fitting, fetches_anyway(grid, shape, plan));
    plan->prefetch = plan->split == 1 && (shape.inputs == 0 || has_scattered_loads(grid, shape) ||
                                          (waits_for_loads && unfetched));
}

/* AMD's compiler spills too readily to be given more. */
static bool is_short_of_threads(const wr_grid_plan *grid, const wr_kernel_plan *plan)
{
    return plan->width * plan->resident < TIGHT_THREADS && !is_amd(grid);
}

static double cost_of_rows(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    const wr_term_shape shape = stage->jobs->shape;
    const int parts = parts_of(plan, shape.padded), length = parts * rest_of(plan);
    if (length * plan->split != grid->length[WR_FAST_AXIS][shape.padded])
        return HUGE_VAL;
    plan->mirror = grid->complex_bytes << grid->group_shift < WR_RUN_BYTES / 2;
    plan->width = wr_round_up(length / plan->last, grid->limits.warp);
    shape_rows(grid, stage, plan);
    const int carried = shape.carried * plan->last;
    const int widest =
        wr_max_int(wr_max_int(parts, plan->first), wr_max_int(plan->second, plan->third));
    /* At the points, inputs die as outputs are born. */
    const int busy = (wr_term_width(shape) - shape.late_inputs + shape.outputs) * plan->last / 2;
    int registers = registers_for(grid, carried + wr_max_int(busy, widest + ROW_TEMPORARIES));
    if (!fit_blocks(grid, plan, registers))
        return HUGE_VAL;
    /* With few threads, another block is worth a tight fit. The first stage has zeros for its
     * padding, and in a term of two phases for the modes beyond the filter. */
    if (is_short_of_threads(grid, plan) && (shape.padded || shape.late_inputs)) {
        const int lean =
            shape.padded ? wr_max_int(plan->first, plan->second) + ROW_TEMPORARIES : widest;
        registers = registers_for(grid, carried + wr_max_int(busy, lean));
        fit_blocks(grid, plan, registers);
    }
    choose_lookahead(grid, stage, plan,
                     carried + wr_max_int(widest + ROW_TEMPORARIES, shape.outputs ? 0 : 2 * busy));
    const int fields[] = {wr_term_width(shape) - shape.late_inputs, shape.late_inputs,
                          shape.outputs};
    const int load_work = shape.padded && wr_is_single(grid) ? PADDED_LOAD_WORK : ROW_LOAD_WORK;
    double work = 0;
    for (int n = 0; n < 3; n++)
        work += block_work(fields[n] * length, parts, plan->width) +
                block_work(fields[n] * length, plan->second, plan->width) +
                block_work(fields[n] * length, plan->third, plan->width) +
                wr_round_up(fields[n] * rest_of(plan), plan->width) * load_work +
                fields[n] * plan->width * plan->last *
                    (stage_work(plan->last) + ACCESS_WORK + POINT_WORK * plan->last);
    if (shape.padded && plan->third > 1)
        work *= FOURTH_STAGE_FACTOR;
    /* Each turn moves and shifts all the modes again. */
    if (plan->split > 1)
        work +=
            (wr_term_width(shape) + 2.0 * shape.outputs) * plan->first * rest_of(plan) * TURN_WORK;
    /* Little is fetched ahead between two phases, so only other warps hide that wait. */
    if (shape.late_inputs && is_short_of_threads(grid, plan))
        work *= SECOND_PHASE_FACTOR;
    if (has_scattered_loads(grid, shape) && plan->first > SHORT_FETCH)
        work *= LONG_FETCH_FACTOR;
    return work * plan->split * crowding(grid, plan, registers, ENOUGH_THREADS);
}

/* The fewest with which an advance runs well, if each thread holds `modes` of a column. */
static int least_advance_registers(const wr_grid_plan *grid, int modes)
{
    return registers_for(grid, 2 * modes + 2);
}

bool wr_columns_fit(const wr_grid_plan *grid, int columns)
{
    const int *length = grid->length[WR_SLOW_AXIS];
    const int threads = columns * length[0] / USUAL_MODES;
    return columns * length[1] * grid->complex_bytes * 4 / 3 <= grid->limits.block_shared_bytes &&
           2 * threads * least_advance_registers(grid, USUAL_MODES) <= grid->limits.registers;
}

static bool has_padded_line(const wr_stage *stage)
{
    return stage->jobs->shape.padded;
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

/* As many chunks of columns as keep a level's traffic in cache, in bundles of equal size. A plain
 * inverse transform has only its few planes to keep. */
static int bundle_for(const wr_grid_plan *grid, const wr_stage *stage, int lanes)
{
    const bool few = stage->kind == WR_INVERSE && wr_stage_fields(stage) <= WR_PLANES_A_TICK;
    const int planes = few ? 2 * WR_PLANES_A_TICK : PLANES_IN_FLIGHT;
    const double chunk_bytes =
        (double)planes * lanes * grid->length[WR_SLOW_AXIS][0] * grid->complex_bytes;
    const int chunks = wr_ceil_div(wr_stage_columns(grid, stage), lanes);
    const double bytes = chunks * chunk_bytes;
    return bytes <= CACHED_BYTES ? chunks : wr_ceil_div(chunks, (int)ceil(bytes / BUNDLE_BYTES));
}

static void shape_columns(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    const int threads = plan->width * rest_of(plan);
    const int sums = stage->kind == WR_ADVANCE ? threads * grid->complex_bytes : 0;
    /* Only a padded line takes turns, and a turn is no longer than the plain line beside it. */
    const int parts = has_padded_line(stage) && plan->split == 1 ? plan->padded_first : plan->first;
    const int line = parts * wr_line_pitch(rest_of(plan)) * grid->complex_bytes;
    plan->shape = (wr_launch_shape){threads, plan->width * line + sums};
}

/* Of one trip to memory for a butterfly's values. */
static int trip_work(const wr_grid_plan *grid, wr_stage_kind kind)
{
    if (kind == WR_INVERSE)
        return wr_is_single(grid) ? INVERSE_STORE_WORK : 0;
    return kind == WR_ADVANCE ? ADVANCE_LOAD_WORK : FORWARD_LOAD_WORK;
}

static double cost_of_columns(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    const bool padded = has_padded_line(stage);
    const int rest = rest_of(plan), parts = padded ? plan->padded_first : plan->first;
    if (parts % (2 * plan->split))
        return HUGE_VAL; /* rows travel in pairs */
    if (plan->first * rest / plan->last % grid->tile || parts * rest / plan->last % grid->tile)
        return HUGE_VAL;
    shape_columns(grid, stage, plan);
    plan->bundle = bundle_for(grid, stage, plan->width);
    const int waiting = parts - parts / plan->split; /* for their turn, in registers */
    const int widest =
        wr_max_int(parts, waiting + wr_max_int(plan->last, wr_max_int(plan->second, plan->third)));
    const bool advance = stage->kind == WR_ADVANCE;
    const int held = advance
                         ? wr_max_int(plan->first + widest + COLUMN_TEMPORARIES, 3 * plan->first)
                         : widest + COLUMN_TEMPORARIES;
    int registers = registers_for(grid, held);
    if (!fit_blocks(grid, plan, registers))
        return HUGE_VAL;
    /* A lone transform gains more from another block than it loses to a few spills, and from a
     * third if a filter leaves it few modes to load. */
    const bool few_loads = stage->kind == WR_INVERSE && stage->jobs->band_in.b > 0 &&
                           4 * stage->jobs->band_in.b <= plan->first * rest && !is_amd(grid);
    if (!advance && (plan->resident <= 1 + few_loads || wr_is_single(grid))) {
        registers = registers_for(grid, widest);
        fit_blocks(grid, plan, registers);
    }
    if (advance && plan->resident == 1) {
        fit_blocks(grid, plan, least_advance_registers(grid, wr_max_int(plan->first, USUAL_MODES)));
        registers = plan->resident > 1 ? registers_at_hand(grid, plan) : registers;
    }
    const int length = parts * rest;
    const int trips = wr_round_up(plan->first * rest / plan->last, rest);
    /* In single precision there are warps enough to fill in for those that sit a round out. */
    const int abreast = wr_is_single(grid) ? wr_ceil_div(grid->limits.warp, plan->width) : rest;
    const double work =
        block_work(length, parts, abreast) + block_work(length, plan->second, abreast) +
        block_work(length, plan->third, abreast) + block_work(length, plan->last, abreast) +
        ACCESS_WORK * length + trips * trip_work(grid, stage->kind);
    const bool adds = stage->kind == WR_FORWARD && stage->jobs->shape.local;
    const double spills = advance && plan->second > LEAN_RADIX ? WIDE_RADIX_FACTOR : 1;
    const double narrowness = (double)(1 << grid->group_shift) / plan->width;
    return work * crowding(grid, plan, registers, adds ? WAITING_THREADS : ENOUGH_THREADS) *
           spills * narrowness * narrowness;
}

int wr_stage_axis(const wr_stage *stage)
{
    return stage->kind == WR_POINTS ? WR_FAST_AXIS : WR_SLOW_AXIS;
}

static int padded_first_for(const wr_grid_plan *grid, const wr_stage *stage, int first)
{
    return first * grid->length[wr_stage_axis(stage)][1] / grid->length[wr_stage_axis(stage)][0];
}

static void shape_projection(const wr_grid_plan *grid, wr_kernel_plan *plan)
{
    const int threads = plan->width * wr_ceil_div(grid->cells, plan->first);
    plan->shape = (wr_launch_shape){threads, 3 * threads * grid->complex_bytes};
}

/* All levels of a run of modes must fit in a multiprocessor's registers. */
static double cost_of_projection(const wr_grid_plan *grid, wr_kernel_plan *plan)
{
    shape_projection(grid, plan);
    const int registers = registers_for(grid, 6 * plan->first + (is_amd(grid) ? 4 : 0));
    const int threads = wr_round_up(plan->shape.threads, grid->limits.warp);
    if (with_margin(grid, registers) * threads > grid->limits.registers ||
        !fit_blocks(grid, plan, registers))
        return HUGE_VAL;
    const double run = log2((double)plan->width * grid->complex_bytes / WR_RUN_BYTES);
    return fabs(run) + fabs(log2(plan->first / (grid->cells >= SHALLOW_CELLS ? 8.0 : 4.0)));
}

double wr_plan_cost(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    if (stage->kind == WR_PROJECT)
        return cost_of_projection(grid, plan);
    plan->padded_first = padded_first_for(grid, stage, plan->first);
    return stage->kind == WR_POINTS ? cost_of_rows(grid, stage, plan)
                                    : cost_of_columns(grid, stage, plan);
}

void wr_complete_plan(const wr_grid_plan *grid, const wr_stage *stage, wr_kernel_plan *plan)
{
    plan->padded_first = padded_first_for(grid, stage, plan->first);
    if (stage->kind == WR_PROJECT)
        shape_projection(grid, plan);
    else if (stage->kind == WR_POINTS)
        shape_rows(grid, stage, plan);
    else
        shape_columns(grid, stage, plan);
}
