/* What the models add to the terms of the march. The terms are compiled variants, so their parts
 * are fixed slots. A model turns its slot on when it is created, and keeps it current. */
#pragma once

#include "base/log.h"
#include "flow/air_terms.h"
#include "flow/edited_stress_terms.h"
#include "flow/solid_formulas.h"

/* A scalar that the flow carries, on wr_centres. */
typedef struct wr_scalar_slot {
    bool on;
    wr_spectrum value, history;
    bool has_history;
    bool forced;          /* a model changes it after the march */
    wr_planes floor_flux; /* one plane */
    double per_prandtl;   /* its eddy diffusivity over the eddy viscosity */
    double top_slope;     /* its d/dz at the top */
    double gravity;       /* its buoyancy for each unit of it */
} wr_scalar_slot;

/* One level of a Lagrangian model's average 0 (f_lm) or 1 (f_mm). */
typedef wr_planes wr_average_finder(void *context, int average, int level);

/* A solid in the flow, as other models and the statistics see it. */
typedef struct wr_solid_slot {
    void *self;     /* null without one */
    int levels;     /* none of it lies on this level or above */
    wr_marks marks; /* of the rank's faces below that */
    /* On the host, as [ny][nx]: the distance from its surface on one of the centres 0 .. nz, which
     * is negative inside; and the height of the ground, or null if it is no height map. */
    wr_status (*distance)(void *self, int centre, double *plane);
    const double *ground;
    const double *share[2]; /* on the host: the part of each centre, and face, that it takes up */
    double start_share;     /* of the log law's speed, in a new field */

    /* If not null, these begin each update of the scale-similar model, in this order. The second
     * leaves its strain in the planes of the edits. */
    wr_status (*continue_averages)(void *self, wr_average_finder *average, void *context);
    wr_status (*smooth_flow)(void *self);
} wr_solid_slot;

typedef struct wr_term_slots {
    wr_eddy_model eddies;
    wr_scalar_slot scalar;
    wr_stress_edits edits; /* see stress_edits.h */
    wr_solid_slot solid;

    bool rotates;
    double spin, force[2]; /* the vorticity of the ground, and a uniform force that goes with it */

    bool damps;
    const wr_damping *damping; /* device, on levels 0 .. nz */

    /* The floor's gradients are not linear in the wind. They are in its planes before the march. */
    bool curved_floor;

    /* A model reads the pressure in a step, or changes the divergence past the history.
     */
    bool needs_pressure;
    bool constrained; /* a model changes the velocity after the projection */
} wr_term_slots;
