/* The omp backend, on which interop builds. OpenMP owns the memory and runs every kernel that is
 * not handed to another runtime. Its regions are not on the card's stream, so they wait for it. */
#pragma once

#include "card.h"

struct wr_backend {
    wr_log *log;
    wr_backend_ops card_ops;
    wr_backend *card; /* of the card's own type */
    bool card_busy;   /* its stream may have work */
    bool managed;
    void *room;      /* see wr_directive_kernels */
    double *partial; /* the parts of a reduction */

    const wr_directive_kernels *openmp;
    const wr_directive_kernels *openacc; /* null but in interop, where it uses the card's stream */
    bool on_openacc[WR_KERNEL_COUNT + WR_REDUCTION_COUNT]; /* the kernels, then the reductions */
};

wr_backend_ops wr_offload_ops(void);
