/* The rotors' boxes of nodes, with the wind and the force on them. Whole planes of either exist
 * only in scratch, a slab at a time.
 *
 * Each kind of rotor has a layer of its own, so it may keep its force from step to step. Every rank
 * knows all the boxes, and works on the part of them that lies on its levels. */
#pragma once

#include "flow/flow.h"
#include "models/turbines/rotor_kernels.h"

/* What to launch, and what the kernel hands to wr_rotor_node_at. */
typedef struct wr_rotor_launch {
    wr_rotor_batch batch;
    wr_box items;
    int height; /* of the tallest box */
} wr_rotor_launch;

typedef struct wr_rotor_layer {
    wr_flow *flow;
    wr_levels levels; /* this rank's centres from the lowest box to the highest; may be none */
    int depth;        /* of a slab */
    wr_stripes idle;  /* that no box touches */
    size_t nodes;     /* in all the boxes: the length of an array indexed by node.stored */

    wr_rotor_launch all; /* every box, with k the rotor */
    int colour_count;
    wr_rotor_launch *colours; /* no two boxes of one colour share a node */
} wr_rotor_layer;

/* The box of every centre and face within reach[axis] of `centre` along each axis, in z_i. It is
 * cut to the grid's levels; where it would be wider than the domain, it spans the domain about
 * `centre`. The reach must take in a level of the grid. */
wr_rotor_box wr_rotor_box_around(const wr_spectral *spectral, const double centre[3],
                                 const double reach[3]);

/* For count >= 1 boxes, which are copied. `layer` must be zeroed; destroy it after a failure too.
 */
wr_status wr_rotor_layer_create(wr_flow *flow, const wr_rotor_box *boxes, int count,
                                wr_rotor_layer *layer);
void wr_rotor_layer_destroy(wr_rotor_layer *layer);

/* The same launch, over the nodes on `levels` instead. */
wr_rotor_launch wr_rotor_launch_on(wr_rotor_launch launch, wr_levels levels);

/* Queues the boxes' wind from the flow's velocity, without its Nyquist modes. */
wr_status wr_rotor_layer_request_wind(wr_rotor_layer *layer);

/* Adds one component of the boxes' force to `levels` of `to`. */
wr_status wr_rotor_layer_add_to(const wr_rotor_layer *layer, int axis, wr_levels levels,
                                wr_planes to);
/* Adds their force to the step that wr_flow_advance has queued. It lies along the first `axes`. */
wr_status wr_rotor_layer_apply(wr_rotor_layer *layer, int axes, wr_force_way way);

/* Where boxes overlap, a checkpoint has the sum of their forces in each. The first call makes it
 * so, and the second must follow before the force is used: it leaves that sum to one of them. */
wr_status wr_rotor_layer_share_force(wr_rotor_layer *layer);
wr_status wr_rotor_layer_unshare_force(wr_rotor_layer *layer);
