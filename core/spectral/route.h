/* What the files of this folder share, and nobody else sees. */
#pragma once

#include "spectral/fused.h"

typedef struct wr_fft_entry wr_fft_entry;

struct wr_route {
    wr_fused *fused;                 /* null on the library route */
    const wr_whole_march_ops *whole; /* null unless that takes whole marches */

    char *scratch;
    size_t scratch_bytes, scratch_lent;

    wr_fft_entry *plans;
    void *fft_work;
    size_t fft_work_bytes;

    wr_planes plane; /* one level each, for exchange.c */
    double *staging;
};

/* The library route: the same three jobs as in wr_fused_ops. A request is for `ticks` at a time. */
wr_scratch_needs wr_library_needs(const wr_spectral *spectral, const wr_job *job);
wr_status wr_library_request(wr_spectral *spectral, const wr_stage *stage, int ticks);
wr_status wr_library_run(wr_spectral *spectral, const wr_stage *stage);
void wr_library_destroy(wr_spectral *spectral);
/* The size of a job's grid along an axis of n points. */
int wr_library_size(const wr_job *job, int n);
