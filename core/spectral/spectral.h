/* The grid on a device: its layout, its fields, and the choice of route through the transforms. */
#pragma once

#include "base/grid.h"
#include "device/device.h"
#include "parallel/links.h"
#include "spectral/layout.h"

/* Levels first .. first + count - 1. */
typedef struct wr_levels {
    int first, count;
} wr_levels;

typedef enum wr_fused_axis { WR_FUSE_AUTO, WR_FUSE_X, WR_FUSE_Y } wr_fused_axis;

typedef struct wr_spectral_options {
    wr_transforms transforms;
    wr_fused_axis fused_axis; /* the axis that is contiguous in memory, on either route */
    int slab_depth;           /* levels that scratch covers; 0 chooses, and too many means all */
    wr_world *world;          /* null for one rank */
    wr_exchange exchange;
    bool has_fringe;          /* or feeds one: each step works on a few columns alone */
    int slab_halvings;        /* of the depth that is chosen, to save memory */
    const double *extra_work; /* by level, as spectral/balance.h counts it; null for equal slabs */
} wr_spectral_options;

typedef struct wr_route wr_route;

typedef struct wr_spectral {
    wr_device *device;
    wr_ranks ranks;
    wr_links *links;
    wr_grid grid;
    int *slab_starts;   /* each rank's first centre, and then nz */
    double *extra_work; /* by level, as the modules have noted it */
    wr_layout layout;
    wr_column column;
    bool fused;
    int slab_depth;
    wr_route *route;
} wr_spectral;

/* Set-up has three parts: this, then the creation of every module, then wr_spectral_commit, which
 * allocates the scratch and compiles the kernels that the modules asked for. No transform may run
 * before that. WR_TRANSFORMS_FUSED fails where it cannot serve; AUTO gives a notice instead. */
wr_status wr_spectral_create(wr_device *device, wr_grid grid, wr_spectral_options options,
                             wr_spectral **out);
wr_status wr_spectral_commit(wr_spectral *spectral);
void wr_spectral_destroy(wr_spectral *spectral);

/* The levels that this rank owns; slab.h has the rest. */
wr_levels wr_centres(const wr_spectral *spectral);
wr_levels wr_faces(const wr_spectral *spectral);

size_t wr_spectrum_bytes(const wr_spectral *spectral, int levels);
size_t wr_planes_bytes(const wr_spectral *spectral, int levels);

/* Zeroed fields that live until the device closes. */
wr_status wr_spectrum_alloc(wr_spectral *spectral, wr_levels levels, wr_spectrum *out);
wr_status wr_planes_alloc(wr_spectral *spectral, wr_levels levels, wr_planes *out);
/* One level of `field`, under the number `as_level`. */
wr_spectrum wr_spectrum_view(const wr_spectral *spectral, wr_spectrum field, int level,
                             int as_level);
wr_planes wr_plane_view(const wr_spectral *spectral, wr_planes field, int level, int as_level);

/* Boxes whose k is the level, for kernels that call wr_mode_at or wr_point_at on (i, j). */
wr_box wr_mode_box(const wr_spectral *spectral, wr_levels levels, int reals_moved);
wr_box wr_point_box(const wr_spectral *spectral, wr_levels levels, int reals_moved);
