/* Running means and covariances, by the weighted update of West (1979). Neither grows with time nor
 * is a difference of large numbers, so single precision can hold them. */
#pragma once

#include "base/interpolation.h"
#include "spectral/layout.h"
#include "spectral/store.h"

typedef struct wr_update_mean_args {
    wr_layout layout;
    wr_store mean;
    wr_planes sample;
    double share; /* the sample's, of the new total weight */
} wr_update_mean_args;

WR_INLINE void wr_update_mean_at(const wr_update_mean_args *a, int i, int j, int level)
{
    const int point = wr_point_at(a->layout, i, j).index;
    const double mean = wr_stored(a->mean, level, point);
    wr_keep(a->mean, level, point, wr_between(mean, *wr_value(a->sample, level, point), a->share));
}

typedef struct wr_factor {
    wr_planes sample;
    wr_store mean; /* which already holds the sample */
    bool to_face;  /* a centred field, averaged to the face below */
} wr_factor;

typedef struct wr_update_covariance_args {
    wr_layout layout;
    wr_store covariance;
    wr_factor factor[2];
    double share;
} wr_update_covariance_args;

WR_INLINE double wr_fluctuation(const wr_factor *f, int level, int point)
{
    return (double)*wr_value(f->sample, level, point) - wr_stored(f->mean, level, point);
}

/* Not for the floor and the top, where w is zero, and not for the first sample. */
WR_INLINE void wr_update_covariance_at(const wr_update_covariance_args *a, int i, int j, int level)
{
    const int point = wr_point_at(a->layout, i, j).index;
    double product = a->share / (1 - a->share);
    for (int n = 0; n < 2; n++) {
        const wr_factor *f = &a->factor[n];
        product *=
            (wr_fluctuation(f, level, point) + wr_fluctuation(f, level - f->to_face, point)) / 2;
    }
    wr_keep(a->covariance, level, point,
            (1 - a->share) * wr_stored(a->covariance, level, point) + product);
}
