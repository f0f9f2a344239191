/* Runs terms (term.h) through z, a slab of ticks at a time, on the route in use. */
#pragma once

#include "spectral/pass.h"
#include "spectral/spectral.h"

/* A term with its arguments. Make one with WR_JOB. */
typedef struct wr_job {
    const char *name;
    wr_kernel_id first_kernel; /* of WR_LIBRARY_KERNELS */
    wr_term_shape shape;
    const void *args;
    size_t args_bytes;
    wr_band band_in, band_out; /* the modes that can be nonzero, and those wanted; zeros for all */
    double *peak;              /* device memory, zeroed, for the result of a shape that peaks */
    wr_stripes idle; /* of a local shape: a route may pass over them, as if they gave zeros */
    bool in_frame;   /* of the two jobs of a time advance: by the frame scheme */
    bool seldom;     /* few runs come to it, so its kernels are compiled only if one does */
} wr_job;

#define WR_JOB(term, arguments)                                                                    \
    ((wr_job){.name = #term,                                                                       \
              .first_kernel = WR_KERNEL_##term##_spread,                                           \
              .shape = wr_##term##_shape(),                                                        \
              .args = (arguments),                                                                 \
              .args_bytes = sizeof(wr_##term##_args)})

/* The job as a part of a time advance. Only the frame scheme has a use for its peak. */
wr_job wr_advance_job(wr_job job, bool in_frame, double *peak);

/* Set-up: asks for the kernels and the scratch with which `job` can take `ticks` at a time while
 * `borrowed` bytes of scratch are lent out. The job's arguments are not read. */
wr_status wr_march_prepare(wr_spectral *spectral, wr_job job, int ticks, size_t borrowed);
wr_status wr_advance_prepare(wr_spectral *spectral, wr_job sources, wr_job fluxes);

wr_status wr_march(wr_spectral *spectral, wr_job job, wr_levels ticks);

/* Advances `levels` in place. A level is written only after the last tick that reads it. If
 * an exchange of ghost levels was left under way, the inner ticks of the first slab run beside it.
 */
wr_status wr_advance(wr_spectral *spectral, wr_job sources, wr_job fluxes,
                     const wr_advance_args *args, wr_levels levels);
