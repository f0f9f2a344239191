/* One thread's part of a march: a run of ticks, which it takes alone or in a crew. */
#pragma once

#include "crew.h"
#include "plan.h"
#include "shares.h"
#include "spectral/fused.h"

/* The transforms of a grid; [1] is for padded terms. */
typedef struct wr_grid_lines {
    wr_line rows[2], columns[2]; /* a row is real, so its line has half its length */
} wr_grid_lines;

/* How a part goes about its work, which changes no result. */
typedef struct wr_march_pace {
    bool spills; /* the scratch is too large for a core's cache, so the rows fetch theirs ahead */
    bool spills_far; /* it comes from so far that the columns do so too */
    int round;       /* ticks that pass through each stage together */
    int crew;        /* the threads on each share */
} wr_march_pace;

typedef struct wr_march_part {
    const wr_grid_lines *lines;
    const wr_whole_march *march;
    wr_shares *shares;
    int share, member;
    char *crew_scratch, *own_scratch;
    /* In a time advance the neighbouring shares read WR_GHOSTS levels at each end of this one, so
     * their new values wait here until all are done. */
    void *waiting;
    wr_march_pace pace;
} wr_march_part;

typedef struct wr_part_bytes {
    size_t crew, own, waiting;
    size_t progress; /* the first of the crew's, which must start as zeros */
} wr_part_bytes;

typedef struct wr_worker_ops {
    int lanes;
    /* It reads neither the jobs' arguments nor the shares. */
    wr_part_bytes (*scratch_bytes)(const wr_march_part *part);
    /* Raises the peak of each job that asks for one. */
    void (*run)(const wr_march_part *part, double peaks[2]);
    void (*store_shared_levels)(const wr_march_part *part);
    /* A yardstick: as many multiply-adds as the core can take, on vectors in registers. */
    void (*multiply_add)(long turns);
} wr_worker_ops;

/* By the bytes of a real and of a vector. */
extern const wr_worker_ops wr_worker_8_16, wr_worker_8_32, wr_worker_8_64;
extern const wr_worker_ops wr_worker_4_16, wr_worker_4_32, wr_worker_4_64;
