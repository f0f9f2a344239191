/* The stages into which a march is cut, and the table of a backend that has fused forms of them. */
#pragma once

#include "spectral/march.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wr_stage_kind {
    WR_INVERSE, /* from the inputs of one or two jobs into scratch */
    WR_POINTS,  /* one job's work at the points, from scratch to scratch */
    WR_FORWARD, /* from scratch to one job's outputs */
    WR_ADVANCE, /* from the scratch of two jobs to the time advance; `args` is a wr_advance_pass */
    WR_PROJECT /* no job: the pressure solve in one sweep, which also mirrors the modes; `args` is a
                  wr_projection */
} wr_stage_kind;

/* Two stages in a row may overlap if neither reads what the other writes. The second then fills the
 * device while the first's last blocks end. */
typedef enum wr_pairing { WR_ALONE, WR_FIRST_OF_PAIR, WR_SECOND_OF_PAIR } wr_pairing;

typedef struct wr_stage {
    wr_stage_kind kind;
    int job_count;
    const wr_job *jobs; /* with their bands filled in */
    const wr_pass *passes;
    const void *args;
    wr_pairing pairing;
} wr_stage;

/* In bytes. */
typedef struct wr_scratch_needs {
    size_t in, out; /* for each tick */
    size_t carry, peaks;
} wr_scratch_needs;

enum { WR_MAX_FUSED_KERNELS = 96 }; /* of one run */

typedef struct wr_fused wr_fused;

/* A march of one job, or of the two of a time advance. */
typedef struct wr_whole_march {
    wr_layout layout;
    int cells;
    int job_count;
    const wr_job *jobs; /* with their bands filled in */
    const wr_advance_args *advance;
    wr_levels ticks;
    wr_levels own; /* the ticks again, or the levels that are advanced */
} wr_whole_march;

/* For a backend that cuts a march up by itself, as a CPU does among its threads. */
typedef struct wr_whole_march_ops {
    /* The slab that modules should work on, out of `levels`. */
    int (*slab_depth)(const wr_fused *fused, int levels);
    /* For full speed; `run` makes do with what a single tick asks for. No arguments are read. */
    size_t (*scratch_bytes)(const wr_fused *fused, const wr_whole_march *march);
    void (*run)(wr_fused *fused, const wr_whole_march *march, void *scratch, size_t bytes);
} wr_whole_march_ops;

/* Kernels that are being compiled in the background. `finish` waits for them, and frees this. */
typedef struct wr_compilation {
    void (*finish)(struct wr_compilation *compilation);
} wr_compilation;

struct wr_fused_ops {
    /* Plans the transforms, and sets `swapped` and `block_shift`. If it cannot serve this grid, it
     * gives WR_BAD_INPUT and the log says why. */
    wr_status (*create)(wr_backend *be, wr_grid grid, wr_fused_axis axis, wr_fused **out,
                        wr_layout *layout);
    void (*destroy)(wr_fused *fused);
    wr_scratch_needs (*needs)(const wr_fused *fused, const wr_job *job);
    /* Whether it has WR_PROJECT for this many levels. */
    bool (*projects)(const wr_fused *fused);
    /* Notes a stage's kernel, from its kind and jobs alone. `compile` builds all that are noted,
     * but leaves those of seldom jobs to the first `run` that needs one. */
    wr_status (*request)(wr_fused *fused, const wr_stage *stage);
    wr_status (*compile)(wr_fused *fused);
    /* Begins to compile them for a later `compile`, of this process or another, and may outlast
     * `fused`. It gives null if it cannot. */
    wr_compilation *(*compile_ahead)(const wr_fused *fused);
    wr_status (*run)(wr_fused *fused, const wr_stage *stage);
    /* `tune` repeats what has run since `watch` with other plans, which ruins the fields, and keeps
     * the fastest for later runs. It gives up to WR_MAX_FUSED_KERNELS results. */
    void (*watch)(wr_fused *fused);
    wr_status (*tune)(wr_fused *fused, wr_tuned_kernel *results, int *count);

    const wr_whole_march_ops *whole; /* if not null, it stands in for all from `needs` on */
};

/* The core's side: whether WR_PROJECT may be used, and the calls for it. */
bool wr_fused_projects(const wr_spectral *spectral);
wr_status wr_fused_request(wr_spectral *spectral, const wr_stage *stage);
wr_status wr_fused_run(wr_spectral *spectral, const wr_stage *stage, const char *name,
                       double bytes);
bool wr_fused_compiles(const wr_spectral *spectral);
wr_compilation *wr_fused_compile_ahead(const wr_spectral *spectral);
void wr_fused_watch(wr_spectral *spectral);
wr_status wr_fused_tune(wr_spectral *spectral, wr_tuned_kernel *results, int *count);

#ifdef __cplusplus
}
#endif
