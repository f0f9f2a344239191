/* A checkpoint's items are listed once, and a passage says which way they go. */
#pragma once

#include "io/archive.h"
#include "spectral/spectral.h"

typedef struct wr_passage {
    wr_archive *archive; /* when saving, null on all ranks but the root */
    bool saving;
} wr_passage;

wr_status wr_pass_number(wr_passage p, const char *name, double *value);
wr_status wr_pass_count(wr_passage p, const char *name, long long *value);
wr_status wr_pass_int(wr_passage p, const char *name, int *value);
wr_status wr_pass_flag(wr_passage p, const char *name, bool *value);

/* One level of a field, in sim->plane. To save, all ranks pass all levels, each filled in by its
 * owner; to load, a rank passes those that it wants. */
wr_status wr_pass_level(wr_sim *sim, wr_passage p, const char *name, wr_field_shape shape,
                        int level);

/* A spectral field on the levels of a vector's component `axis`, and its shape in the file. */
wr_status wr_pass_modes(wr_sim *sim, wr_passage p, const char *name, wr_coupling point,
                        wr_spectrum field, int axis);
wr_field_shape wr_modes_shape(wr_grid grid, int axis);

/* The first `count` planes of a field that belongs to the floor, and so to the root. */
wr_status wr_pass_floor_planes(wr_sim *sim, wr_passage p, const char *name, wr_planes field,
                               int count);
