/* Levels of values at the grid points, like wr_planes, but in a precision of their own. */
#pragma once

#include "base/real.h"

typedef struct wr_store {
    void *data;
    int points, first_level;
    bool single;
} wr_store;

WR_INLINE double wr_stored(wr_store store, int level, int point)
{
    const wr_index n = (wr_index)(level - store.first_level) * store.points + point;
    return store.single ? (double)((const float *)store.data)[n] : ((const double *)store.data)[n];
}

WR_INLINE void wr_keep(wr_store store, int level, int point, double value)
{
    const wr_index n = (wr_index)(level - store.first_level) * store.points + point;
    if (store.single)
        ((float *)store.data)[n] = (float)value;
    else
        ((double *)store.data)[n] = value;
}
