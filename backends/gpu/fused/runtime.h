/* What the fused route needs from a backend: a compiler at run time, and launches. */
#pragma once

#include "fused/call.h"
#include "spectral/fused.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wr_gpu_limits {
    int multiprocessors, warp, block_threads;
    int registers;          /* of a multiprocessor, of 4 bytes each */
    int block_shared_bytes; /* the most that one block may have */
    int shared_bytes;       /* of a multiprocessor */
} wr_gpu_limits;

static inline int wr_complex_bytes(wr_precision precision)
{
    return precision == WR_SINGLE ? 8 : 16;
}

typedef struct wr_launch_shape {
    int threads, shared_bytes;
} wr_launch_shape;

typedef struct wr_image {
    char *bytes; /* from malloc */
    size_t size;
} wr_image;

typedef struct wr_runtime {
    wr_backend *backend;
    const wr_backend_ops *ops; /* for the tables of roots */
    wr_log *log;
    wr_precision precision;
    wr_gpu_limits limits;
    char target[64]; /* names the compiler and the hardware; part of the key of the disk cache */

    /* Compiles a source that includes only wr_embedded_headers. Threads call it side by side. */
    wr_status (*compile)(const struct wr_runtime *runtime, const char *source, wr_log *log,
                         wr_image *out);
    /* `resident` is the number of blocks that fit on a multiprocessor. */
    wr_status (*load)(wr_backend *be, wr_image image, wr_launch_shape shape, void **kernel,
                      int *resident);
    wr_status (*launch)(wr_backend *be, void *kernel, unsigned blocks, wr_launch_shape shape,
                        wr_pairing pairing, const wr_fused_call *call);
    void (*unload)(wr_backend *be, void *kernel);

    char card[128]; /* the model; part of the key of tuned plans */
} wr_runtime;

/* The headers that generated kernels include, by the names under which they do. */
typedef struct wr_embedded {
    int count;
    const char *const *names, *const *texts;
} wr_embedded;

wr_embedded wr_embedded_headers(void);

/* A backend's wr_fused_ops: its own `create`, which calls this one, and then the others as they
 * are. */
wr_status wr_fused_route_create(const wr_runtime *runtime, wr_grid grid, wr_fused_axis axis,
                                wr_fused **out, wr_layout *layout);
void wr_fused_route_destroy(wr_fused *fused);
wr_scratch_needs wr_fused_route_needs(const wr_fused *fused, const wr_job *job);
bool wr_fused_route_projects(const wr_fused *fused);
wr_status wr_fused_route_request(wr_fused *fused, const wr_stage *stage);
wr_status wr_fused_route_compile(wr_fused *fused);
wr_compilation *wr_fused_route_compile_ahead(const wr_fused *fused);
wr_status wr_fused_route_run(wr_fused *fused, const wr_stage *stage);
void wr_fused_route_watch(wr_fused *fused);
wr_status wr_fused_route_tune(wr_fused *fused, wr_tuned_kernel *results, int *count);

/* Builds all the kernels that were put off, as they are mostly needed together. */
wr_status wr_fused_route_compile_rest(wr_fused *fused);

#define WR_FUSED_ROUTE_OPS(create)                                                                 \
    {                                                                                              \
        create, wr_fused_route_destroy, wr_fused_route_needs, wr_fused_route_projects,             \
            wr_fused_route_request, wr_fused_route_compile, wr_fused_route_compile_ahead,          \
            wr_fused_route_run, wr_fused_route_watch, wr_fused_route_tune, NULL                    \
    }

#ifdef __cplusplus
}
#endif
