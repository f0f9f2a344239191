/* The horizontal test filters, which the log-law wall and the dynamic models use. */
#pragma once

#include "spectral/pass.h"
#include "spectral/spectral.h"

/* The key `ifilter`. */
enum { WR_FILTER_SHARP = 1, WR_FILTER_GAUSSIAN, WR_FILTER_TOP_HAT };

typedef struct wr_test_filter {
    const wr_real *gain; /* device table, by mode index */
    wr_band band;        /* outside it the gain is zero */
} wr_test_filter;

/* The filter of width `ratio` sqrt(dx dy). */
wr_status wr_test_filter_create(wr_spectral *spectral, int kind, int ratio, wr_test_filter *out);
