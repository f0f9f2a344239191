/* The one list of everything that runs on a device. Every backend expands it, so a new kernel needs
 * a line here, an #include in kernels.h, and nothing under backends/. */
#pragma once

/* X(name, order): void wr_<name>_at(const wr_<name>_args *, int i, int j, int k), called for each
 * item of a wr_box. i is the contiguous index. With WR_ANY_ORDER no item may touch what another
 * writes. With WR_IN_ORDER each (i, j) takes its k in turn, and may read what it wrote before. */
#define WR_KERNELS(X)                                                                              \
    X(export_modes, WR_ANY_ORDER)                                                                  \
    X(import_modes, WR_ANY_ORDER)

/* X(name, values, combine): void wr_<name>_at(const wr_<name>_args *, int i, int j, int k,
 * double *out) gives `values` numbers an item. For each k they are combined over all (i, j), by
 * WR_SUM or WR_MAXIMUM. */
#define WR_REDUCTIONS(X)                                                                           \
    X(plane_sum, 1, WR_SUM)                                                                        \
    X(plane_maximum, 1, WR_MAXIMUM)

/* X(name): work that passes through physical space, described as in spectral/term.h. Its header
 * goes into terms.h. */
#define WR_TERMS(X)                                                                                \
    X(synthesis)                                                                                   \
    X(analysis)

enum { WR_ANY_ORDER, WR_IN_ORDER };
enum { WR_SUM, WR_MAXIMUM };
enum { WR_MAX_REDUCED = 16 }; /* the most values of one reduction */

#define WR_KERNEL_ID(name, order) WR_KERNEL_##name,
typedef enum wr_kernel_id { WR_KERNELS(WR_KERNEL_ID) WR_KERNEL_COUNT } wr_kernel_id;

#define WR_REDUCTION_ID(name, values, combine) WR_REDUCTION_##name,
typedef enum wr_reduction_id { WR_REDUCTIONS(WR_REDUCTION_ID) WR_REDUCTION_COUNT } wr_reduction_id;
