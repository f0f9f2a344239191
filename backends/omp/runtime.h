/* The two directive runtimes. Each is a shared object of its own, from its own compiler: LLVM's
 * OpenMP and GCC's OpenACC. Nothing else may call them, since libgomp has OpenMP's names too. */
#pragma once

#include "device/backend.h"

enum { WR_ARGS_ROOM = 4096 }; /* bytes, for the arguments of any kernel */

/* One round of combining a reduction's parts. For each k and value, part g of `to` gets parts g,
 * g + groups, ... of `from`, so the two may be the same. A pitch is the parts from one k to the
 * next. */
typedef struct wr_fold {
    const double *from;
    double *to;
    int nk, values, combine, parts, groups, from_pitch, to_pitch;
} wr_fold;

/* The kernels of one runtime in one precision. `args` is on the host, and `room` is WR_ARGS_ROOM of
 * device memory for a copy. A reduction writes out[k][part][value]. */
typedef struct wr_directive_kernels {
    void (*launch[WR_KERNEL_COUNT])(wr_box box, const void *args, void *room);
    void (*reduce[WR_REDUCTION_COUNT])(wr_box box, const void *args, void *room, int parts,
                                       double *out);
    void (*fold)(wr_fold fold);
    void (*add)(double *total, double amount); /* on the device; for the check at the start */
} wr_directive_kernels;

/* OpenMP's work is done when a call returns. */
const wr_directive_kernels *wr_openmp_kernels_double(void);
const wr_directive_kernels *wr_openmp_kernels_single(void);
/* Takes that device. False unless it can run these kernels, and they do run on it. */
bool wr_openmp_start(int device);
void *wr_openmp_alloc(size_t bytes);
void wr_openmp_free(void *memory);
void wr_openmp_zero(void *memory, size_t bytes);
bool wr_openmp_copy(wr_direction direction, wr_slice slice);

/* OpenACC's work is queued, on the one queue that it uses. */
enum { WR_OPENACC_QUEUE = 1 };

typedef struct wr_openacc_queue {
    void *context, *stream; /* CUDA's; null on the host */
} wr_openacc_queue;

const wr_directive_kernels *wr_openacc_kernels_double(void);
const wr_directive_kernels *wr_openacc_kernels_single(void);
/* The runtime adopts the CUDA context that is current. False if it finds no device. */
bool wr_openacc_start(int device, wr_openacc_queue *queue);
