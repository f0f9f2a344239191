/* The host's fused route. Each thread, or each crew of them, marches through a share of the levels.
 * The bits depend neither on their number nor on where shares end. */
#include "../host.h"
#include "device/combine.h"
#include "worker.h"

#include <stdlib.h>
#include <string.h>

enum {
    POINTS_A_PART = 8192, /* fewer do not pay for waking a thread */
    LEVELS_A_PART = 4,    /* of a time advance, each part of which repeats nearly two levels */
    OWN_CACHE = 2 << 20,  /* bytes that a core can count on, and that all can together */
    SHARED_CACHE = 16 << 20,
    LEVELS_A_SLOT = 8, /* for each tick of a round, which keeps its scratch a small share */
    LARGEST_CREW = 16, /* more cores seldom share a cache */
    SHORT_ROUND = 2,
    ALIGNED_MODES = 8
};

struct wr_fused {
    wr_team *team;
    const wr_worker_ops *worker;
    int vector_bytes;
    wr_grid_lines lines;
    double (*peaks)[2]; /* by part and job */
    wr_share *shares;   /* room for two a thread */
};

const wr_worker_ops *wr_host_worker(const wr_backend *be)
{
    static const wr_worker_ops *const workers[][2] = {
#if WR_VECTOR_WIDTHS & 16
        [16 / 32] = {&wr_worker_8_16, &wr_worker_4_16},
#endif
#if WR_VECTOR_WIDTHS & 32
        [32 / 32] = {&wr_worker_8_32, &wr_worker_4_32},
#endif
#if WR_VECTOR_WIDTHS & 64
        [64 / 32] = {&wr_worker_8_64, &wr_worker_4_64},
#endif
    };
    return workers[be->vector_bytes / 32][be->precision == WR_SINGLE];
}

/* Any grid of 3 / 2 the points or more dealiases a product, so it may as well be a quick one. */
static int padded_length(int length)
{
    int padded = wr_ceil_div(3 * length, 2);
    while (wr_largest_factor(padded) > 5)
        padded++;
    return padded;
}

/* Rows of modes start on a cache line, or in double on a pair of them. A pitch with many factors of
 * two would put a block's rows into few of the cache's sets. */
static int row_pitch(int modes)
{
    const int lines = wr_ceil_div(modes, ALIGNED_MODES);
    return (lines + (lines % 4 == 0)) * ALIGNED_MODES;
}

static void destroy(wr_fused *fused)
{
    for (int padded = 0; padded < 2; padded++) {
        wr_line_free(&fused->lines.rows[padded]);
        wr_line_free(&fused->lines.columns[padded]);
    }
    free(fused->peaks);
    free(fused->shares);
    free(fused);
}

static wr_status create(wr_backend *be, wr_grid grid, wr_fused_axis axis, wr_fused **out,
                        wr_layout *layout)
{
    const int factor = wr_max_int(wr_largest_factor(grid.nx), wr_largest_factor(grid.ny));
    if (factor > WR_LARGEST_PRIME)
        return wr_fail(be->log, WR_BAD_INPUT,
                       "the fused transforms cannot take %d x %d points, as the prime factor %d is "
                       "above %d; sizes with no factor above 5 are the fastest",
                       grid.nx, grid.ny, factor, WR_LARGEST_PRIME);
    wr_fused *fused = calloc(1, sizeof *fused);
    if (!fused)
        return wr_out_of_memory(be->log);
    fused->team = be->team;
    fused->vector_bytes = be->vector_bytes;
    fused->worker = wr_host_worker(be);
    fused->peaks = calloc(wr_team_size(be->team), sizeof *fused->peaks);
    fused->shares = calloc(wr_team_size(be->team), 2 * sizeof *fused->shares);
    layout->swapped = axis == WR_FUSE_Y;
    layout->block_shift = WR_UNBLOCKED;
    const int row = (layout->swapped ? grid.ny : grid.nx) / 2;
    layout->spare = row_pitch(row + 1) - (row + 1);
    const int column = layout->swapped ? grid.nx : grid.ny;
    wr_grid_lines *lines = &fused->lines;
    if (fused->peaks && fused->shares && wr_line_make(row, be->precision, &lines->rows[0]) &&
        wr_line_make(padded_length(row), be->precision, &lines->rows[1]) &&
        wr_line_make(column, be->precision, &lines->columns[0]) &&
        wr_line_make(padded_length(column), be->precision, &lines->columns[1])) {
        *out = fused;
        return WR_OK;
    }
    destroy(fused);
    return wr_out_of_memory(be->log);
}

/* The fewest levels that are worth a thread. */
static int least_levels(const wr_fused *fused, bool advance)
{
    const int points = 2 * fused->lines.rows[0].length * fused->lines.columns[0].length;
    return wr_max_int(wr_ceil_div(POINTS_A_PART, points), advance ? LEVELS_A_PART : 1);
}

/* A dynamic model works on half a slab at a time, which should still keep the threads busy. */
static int slab_depth(const wr_fused *fused, int levels)
{
    return 2 * least_levels(fused, false) *
           wr_team_parts(fused->team, levels, least_levels(fused, true));
}

typedef struct division {
    int shares, spare_shares; /* the second are for threads that finish early */
    wr_march_pace pace;
} division;

static wr_part_bytes part_bytes(const wr_fused *fused, const wr_whole_march *march, division d)
{
    wr_part_bytes bytes = fused->worker->scratch_bytes(
        &(wr_march_part){.lines = &fused->lines, .march = march, .pace = d.pace});
    bytes.waiting = d.shares > 1 ? bytes.waiting : 0;
    return bytes;
}

/* A crew's, and then that of each member. */
static size_t crew_bytes(wr_part_bytes bytes, division d)
{
    return bytes.crew + d.pace.crew * bytes.own;
}

/* The scratch of each crew, and then the waiting levels of each share. */
static size_t all_bytes(const wr_fused *fused, const wr_whole_march *march, division d)
{
    const wr_part_bytes bytes = part_bytes(fused, march, d);
    return d.shares * crew_bytes(bytes, d) + (d.shares + d.spare_shares) * bytes.waiting;
}

/* Crews are equal. With two blocks of columns for each member, a slow one can give one up. */
static int largest_crew(const wr_fused *fused)
{
    int crew = wr_min_int(fused->lines.rows[0].length / fused->worker->lanes / 2, LARGEST_CREW);
    while (crew > 1 && wr_team_size(fused->team) % crew != 0)
        crew--;
    return wr_max_int(crew, 1);
}

/* AMD's serves only a few cores, so quickly that it does not pay to fetch the columns' scratch. */
static bool shared_cache_is_near(void)
{
#ifdef __x86_64__
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
}

/* Rounds and crews pay only in a time advance, which carries much from tick to tick. */
static division best_division(const wr_fused *fused, const wr_whole_march *march)
{
    const bool advance = march->job_count == 2;
    const int levels = march->own.count;
    division d = {.shares = wr_team_parts(fused->team, levels, least_levels(fused, advance)),
                  .pace = {.round = 1, .crew = 1}};
    const size_t all = all_bytes(fused, march, d);
    const int slots = levels / d.shares / LEVELS_A_SLOT;
    const bool outgrows_own = all / d.shares > OWN_CACHE, outgrows_shared = all > SHARED_CACHE;
    /* With the widest vectors, the arithmetic is too short to hide even the shared cache. */
    d.pace.spills = outgrows_own && (outgrows_shared || fused->vector_bytes == 64);
    d.pace.spills_far = d.pace.spills && (outgrows_shared || !shared_cache_is_near());
    if (d.pace.spills && advance) {
        d.pace.crew = outgrows_shared ? largest_crew(fused) : 1;
        d.pace.round =
            wr_min_int(wr_max_int(slots, 1), outgrows_shared ? WR_LONGEST_ROUND : SHORT_ROUND);
    }
    if (d.pace.crew > 1) {
        d.shares = wr_min_int(d.shares, wr_team_size(fused->team) / d.pace.crew);
        d.pace.round = SHORT_ROUND;
    } else if (slots > 0) { /* short shares are not worth splitting */
        d.spare_shares = d.shares / 2;
    }
    return d;
}

static size_t scratch_bytes(const wr_fused *fused, const wr_whole_march *march)
{
    return all_bytes(fused, march, best_division(fused, march));
}

static division division_within(const wr_fused *fused, const wr_whole_march *march, size_t bytes)
{
    division d = best_division(fused, march);
    while (all_bytes(fused, march, d) > bytes)
        if (d.spare_shares > 0)
            d.spare_shares--;
        else if (d.pace.round > 1)
            d.pace.round--;
        else if (d.shares > 1)
            d.shares--;
        else if (d.pace.crew > 1)
            d.pace.crew--;
        else
            __builtin_trap(); /* as in wr_borrow: the march was not prepared */
    return d;
}

typedef struct shared_march {
    const wr_fused *fused;
    const wr_whole_march *march;
    wr_shares *shares;
    char *scratch;
    division division;
    wr_part_bytes bytes;
} shared_march;

static wr_march_part part_of(const shared_march *shared, int number, int share)
{
    const division d = shared->division;
    const wr_part_bytes bytes = shared->bytes;
    const int member = number % d.pace.crew;
    char *crew_scratch = shared->scratch + number / d.pace.crew * crew_bytes(bytes, d);
    char *waiting = shared->scratch + d.shares * crew_bytes(bytes, d);
    return (wr_march_part){&shared->fused->lines,
                           shared->march,
                           shared->shares,
                           share,
                           member,
                           crew_scratch,
                           crew_scratch + bytes.crew + member * bytes.own,
                           waiting + share * bytes.waiting,
                           d.pace};
}

static void march_part(const void *context, int number, int parts)
{
    (void)parts;
    const shared_march *shared = context;
    double *peaks = shared->fused->peaks[number];
    peaks[0] = peaks[1] = 0;
    for (int share = number / shared->division.pace.crew; share != WR_NO_SHARE;
         share = wr_share_take_over(shared->shares)) {
        const wr_march_part part = part_of(shared, number, share);
        shared->fused->worker->run(&part, peaks);
    }
}

static void store_part(const void *context, int number, int parts)
{
    const shared_march *shared = context;
    const int crew = shared->division.pace.crew;
    for (int share = number / crew; share < shared->shares->count; share += parts / crew) {
        const wr_march_part part = part_of(shared, number, share);
        shared->fused->worker->store_shared_levels(&part);
    }
}

static void run(wr_fused *fused, const wr_whole_march *march, void *scratch, size_t bytes)
{
    const division d = division_within(fused, march, bytes);
    const int parts = d.shares * d.pace.crew;
    wr_shares shares;
    wr_shares_open(&shares, march->own, d.shares, fused->shares, d.shares + d.spare_shares);
    const shared_march shared = {fused, march, &shares, scratch, d, part_bytes(fused, march, d)};
    for (int share = 0; share < d.shares; share++)
        memset(shared.scratch + share * crew_bytes(shared.bytes, d), 0, shared.bytes.progress);
    wr_team_run(fused->team, parts, march_part, &shared);
    if (march->advance && d.shares > 1)
        wr_team_run(fused->team, parts, store_part, &shared);
    wr_shares_close(&shares);
    for (int n = 0; n < march->job_count && march->jobs[n].shape.peaks; n++) {
        double *peak = march->jobs[n].peak;
        for (int part = 0; part < parts; part++)
            *peak = wr_combine(WR_MAXIMUM, part ? *peak : 0, fused->peaks[part][n]);
    }
}

static const wr_whole_march_ops whole = {slab_depth, scratch_bytes, run};
const wr_fused_ops wr_host_fused = {.create = create, .destroy = destroy, .whole = &whole};
