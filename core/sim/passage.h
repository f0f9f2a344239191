/* Whole fields in a checkpoint, on their way in or out. */
#pragma once

#include "io/passage.h"
#include "spectral/spectral.h"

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
