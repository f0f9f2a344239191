/* The host's fused route. Each thread marches through a run of levels of its own, so the threads
 * meet only at a march's end. Where their scratch would overflow the cache, they form crews that
 * share a run instead. The bits do not depend on how the work is cut. */
#include "../host.h"
#include "device/combine.h"
#include "worker.h"

#include <stdlib.h>

enum {
    POINTS_A_PART = 8192,   /* fewer do not pay for waking a thread */
    LEVELS_A_PART = 4,      /* of a time advance, each part of which repeats nearly two levels */
    COLUMNS_A_MEMBER = 16,  /* of modes; a block of any width of vector fits in that many */
    CACHED_BYTES = 64 << 20 /* what a server's last-level cache can be trusted to hold */
};

struct wr_fused {
    wr_team *team;
    const wr_worker_ops *worker;
    wr_grid_lines lines;
    double *peaks; /* by part */
};

static const wr_worker_ops *worker_for(const wr_backend *be)
{
    const bool single = be->precision == WR_SINGLE;
#ifdef WR_WIDE_VECTORS
    if (be->vector_bytes == 64)
        return single ? &wr_worker_4_64 : &wr_worker_8_64;
    if (be->vector_bytes == 32)
        return single ? &wr_worker_4_32 : &wr_worker_8_32;
#endif
    return single ? &wr_worker_4_16 : &wr_worker_8_16;
}

/* Any grid of 3 / 2 the points or more dealiases a product, so it may as well be a quick one. */
static int padded_length(int length)
{
    int padded = wr_ceil_div(3 * length, 2);
    while (wr_largest_factor(padded) > 5)
        padded++;
    return padded;
}

static void destroy(wr_fused *fused)
{
    for (int padded = 0; padded < 2; padded++) {
        wr_line_free(&fused->lines.rows[padded]);
        wr_line_free(&fused->lines.columns[padded]);
    }
    free(fused->peaks);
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
    fused->worker = worker_for(be);
    fused->peaks = calloc(wr_team_size(be->team), sizeof *fused->peaks);
    layout->swapped = axis == WR_FUSE_Y;
    layout->block_shift = WR_UNBLOCKED;
    const int row = (layout->swapped ? grid.ny : grid.nx) / 2;
    const int column = layout->swapped ? grid.nx : grid.ny;
    wr_grid_lines *lines = &fused->lines;
    if (fused->peaks && wr_line_make(row, be->precision, &lines->rows[0]) &&
        wr_line_make(padded_length(row), be->precision, &lines->rows[1]) &&
        wr_line_make(column, be->precision, &lines->columns[0]) &&
        wr_line_make(padded_length(column), be->precision, &lines->columns[1])) {
        *out = fused;
        return WR_OK;
    }
    destroy(fused);
    return wr_out_of_memory(be->log);
}

static int plane_points(const wr_fused *fused)
{
    return 2 * fused->lines.rows[0].length * fused->lines.columns[0].length;
}

/* The fewest levels that are worth a thread. */
static int least_levels(const wr_fused *fused, bool advance)
{
    return wr_max_int(wr_ceil_div(POINTS_A_PART, plane_points(fused)), advance ? LEVELS_A_PART : 1);
}

/* A dynamic model works on half a slab at a time, which should still keep the threads busy. */
static int slab_depth(const wr_fused *fused, int levels)
{
    return 2 * least_levels(fused, false) *
           wr_team_parts(fused->team, levels, least_levels(fused, true));
}

/* A march in `parts` runs of levels, each with a crew of `members` threads. */
typedef struct crews {
    int parts, members;
} crews;

static size_t part_bytes(const wr_fused *fused, const wr_whole_march *march, crews c)
{
    return fused->worker->scratch_bytes(&(wr_march_part){
        .lines = &fused->lines, .march = march, .shares_top = c.parts > 1, .members = c.members});
}

static crews crews_for(const wr_fused *fused, int parts)
{
    const int by_columns = fused->lines.rows[0].length / COLUMNS_A_MEMBER;
    const int most = wr_min_int(by_columns, plane_points(fused) / POINTS_A_PART);
    return (crews){parts, wr_max_int(wr_min_int(wr_team_size(fused->team) / parts, most), 1)};
}

/* A time advance takes about as many parts as stay in cache, or more if threads would go idle. */
static crews crews_wanted(const wr_fused *fused, const wr_whole_march *march)
{
    const bool advance = march->job_count == 2;
    const crews alone = {wr_team_parts(fused->team, march->own.count, least_levels(fused, advance)),
                         1};
    if (!advance)
        return alone;
    const size_t cached = CACHED_BYTES / part_bytes(fused, march, alone);
    crews best = crews_for(fused, alone.parts);
    int most_threads = best.parts * best.members;
    for (int parts = alone.parts - 1; parts > 0 && (size_t)parts >= cached; parts--) {
        const crews fewer = crews_for(fused, parts);
        most_threads = wr_max_int(most_threads, parts * fewer.members);
        if (parts * fewer.members >= 0.9 * most_threads)
            best = fewer;
    }
    return best;
}

static size_t scratch_bytes(const wr_fused *fused, const wr_whole_march *march)
{
    const crews c = crews_wanted(fused, march);
    return c.parts * part_bytes(fused, march, c);
}

typedef struct shared_march {
    const wr_fused *fused;
    const wr_whole_march *march;
    crews crews;
    char *scratch;
    size_t part_bytes;
    int round;
} shared_march;

static wr_march_part part_of(const shared_march *shared, int part, int member)
{
    const wr_levels all = shared->march->own;
    const int parts = shared->crews.parts;
    const int first = (int)wr_part_start(all.count, part, parts);
    const int end = (int)wr_part_start(all.count, part + 1, parts);
    return (wr_march_part){&shared->fused->lines,
                           shared->march,
                           {all.first + first, end - first},
                           part > 0,
                           part + 1 < parts,
                           shared->scratch + part * shared->part_bytes,
                           member,
                           shared->crews.members};
}

static void march_part(const void *context, int number, int parts)
{
    (void)parts;
    const shared_march *shared = context;
    const wr_march_part part = part_of(shared, number, 0);
    shared->fused->peaks[number] = shared->fused->worker->run(&part);
}

static void take_round(const void *context, int thread, int threads)
{
    (void)threads;
    const shared_march *shared = context;
    const int members = shared->crews.members;
    const wr_march_part part = part_of(shared, thread / members, thread % members);
    shared->fused->worker->run_round(&part, shared->round);
}

static void store_part(const void *context, int number, int parts)
{
    (void)parts;
    const shared_march *shared = context;
    const wr_march_part part = part_of(shared, number, 0);
    shared->fused->worker->store_shared_levels(&part);
}

static void run(wr_fused *fused, const wr_whole_march *march, void *scratch, size_t bytes)
{
    crews c = crews_wanted(fused, march);
    while (c.parts * c.members > 1 && c.parts * part_bytes(fused, march, c) > bytes)
        --*(c.parts > 1 ? &c.parts : &c.members);
    shared_march shared = {fused, march, c, scratch, part_bytes(fused, march, c), 0};
    if (shared.part_bytes > bytes)
        __builtin_trap(); /* as in wr_borrow: the march was not prepared */
    if (c.members == 1)
        wr_team_run(fused->team, c.parts, march_part, &shared);
    else
        for (; shared.round < wr_rounds_for(wr_ceil_div(march->own.count, c.parts)); shared.round++)
            wr_team_run(fused->team, c.parts * c.members, take_round, &shared);
    if (march->advance && c.parts > 1)
        wr_team_run(fused->team, c.parts, store_part, &shared);
    for (int part = 0; part < c.parts && march->jobs->shape.peaks; part++)
        *march->jobs->peak =
            wr_combine(WR_MAXIMUM, part ? *march->jobs->peak : 0, fused->peaks[part]);
}

static const wr_whole_march_ops whole = {slab_depth, scratch_bytes, run};
const wr_fused_ops wr_host_fused = {.create = create, .destroy = destroy, .whole = &whole};
