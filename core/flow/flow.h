/* The velocity, its history and the pressure, and the parts of a time step that act on them.
 *
 * sim/step.c has their order. On one rank they only queue work. */
#pragma once

#include "flow/clock.h"
#include "flow/frame.h"
#include "flow/heat_terms.h"
#include "flow/interfaces.h"
#include "flow/slots.h"
#include "flow/stress_terms.h"
#include "flow/walls.h"
#include "spectral/march.h"
#include "spectral/slab.h"
#include "spectral/transform.h"

typedef struct wr_flow {
    wr_spectral *spectral;
    const wr_config *config;

    /* The state, with `solenoidal`. Components 0 and 1 and the pressure are on wr_centres, and
     * component 2 is on wr_faces. The velocity has WR_GHOSTS ghost levels, which are current from
     * one step's end to the next wr_flow_advance; for the pressure's, see wr_flow_share_pressure.
     */
    wr_spectrum velocity[3];
    wr_spectrum tendency[3]; /* the history M of spectral/scheme_formulas.h */
    wr_spectrum pressure;    /* of the last step, up to a constant; see wr_flow_take_pressure */
    bool solenoidal;         /* the velocity is as a projection left it, which saves transforms */

    /* What is left in the pressure of the last step that did not follow from the history alone, as
     * a share. Once that is below round-off, a step no longer stores the pressure. */
    double pressure_transient;
    bool pressure_is_stale;

    /* The tendency as AB2 keeps it, of each component and of the scalar, for LESGO's files. In the
     * frame scheme it is only there if they are written. */
    wr_spectrum plain_tendency[WR_MAX_COMPONENTS];

    bool feeds;             /* another domain, as its precursor */
    double start_roughness; /* of a new field's log law; a model may raise it */
    wr_moving_frame frame;
    wr_weights weights; /* of the step in hand */
    wr_term_slots slots;
    wr_spectrum floor_shear;    /* see wr_air_args */
    wr_planes edited_viscosity; /* see wr_stored_stress_args */
    wr_walls walls;
    wr_planes pivots; /* of the pressure solve, one for each mode */
    wr_interfaces interfaces;
    wr_mailbox rate; /* see wr_flow_request_rate */
    /* Scratch on each side, WR_MAX_COMPONENTS numbers for each of all levels. */
    double *level_sums, *host_sums;
    double *mean_stress_rise; /* device; see wr_advance_args */
} wr_flow;

/* Of a time advance: the velocity's, and perhaps the scalar. */
static inline int wr_flow_components(const wr_flow *flow)
{
    return 3 + flow->slots.scalar.on;
}

/* Whether a model changes a field so late in a step that its ghost levels must wait for that. */
static inline bool wr_flow_settles_late(const wr_flow *flow)
{
    return flow->slots.constrained || flow->slots.scalar.forced;
}

/* nu_molec in units of u_star z_i, whether or not `molec` is on. */
double wr_molecular_viscosity(const wr_config *config);

/* A fluid at rest, with no history. `config` must outlive it. */
wr_status wr_flow_create(wr_spectral *spectral, const wr_config *config, wr_flow **out);
void wr_flow_destroy(wr_flow *flow);
/* Once the models have turned their slots on, and before wr_spectral_commit. */
wr_status wr_flow_prepare_terms(wr_flow *flow);

/* Sets the velocity by the case's start recipe. */
wr_status wr_flow_start(wr_flow *flow);

/* Call after a velocity and a history H were put into `velocity` and `tendency` from files of grid
 * point values. It clears faces 0 and nz, the pressure and `solenoidal`. */
wr_status wr_flow_accept_import(wr_flow *flow);

/* Makes the state exactly that of a real field, so that it moves between layouts without loss. */
wr_status wr_flow_mirror(wr_flow *flow);

/* The velocity's ghost levels travel from the first of these until the next march has begun, or
 * until other work comes in their way (WR_BESIDE_EXCHANGE). The second ends that at once. */
wr_status wr_flow_send_ghosts(wr_flow *flow);
wr_status wr_flow_await_ghosts(wr_flow *flow);
/* Both, after the velocity was set from outside. wr_flow_accept_import calls it. */
wr_status wr_flow_share_velocity(wr_flow *flow);
/* The same after a change to the levels below `end` alone. */
wr_status wr_flow_share_low_velocity(wr_flow *flow, int end);
/* Fills the pressure's one ghost level on each side, which a step leaves stale. */
wr_status wr_flow_share_pressure(wr_flow *flow);
wr_status wr_flow_share_low_pressure(wr_flow *flow, int end);

/* The height of the ground at a place. It is 0 unless a height map gives it. */
double wr_flow_ground(const wr_flow *flow, double x, double y);

wr_strain_source wr_flow_strain(const wr_flow *flow);

/* One level of a component of the history H that LESGO's files hold, as [ny][nx]: the tendency
 * minus the pressure gradient. It waits. */
wr_status wr_flow_get_history(wr_flow *flow, int axis, int level, double *host);

/* Convection, stress and all that is in the slots: velocity becomes u*, in place. */
wr_status wr_flow_advance(wr_flow *flow, wr_weights weights);

/* Makes `plain_tendency` current. It changes no state. */
wr_status wr_flow_take_tendency(wr_flow *flow);

/* The arguments of the stress and the scalar's flux, as the march takes them. */
wr_heat_args wr_flow_flux_args(const wr_flow *flow);

/* In the frame scheme, a force that stands on the ground acts directly, which is exact. One that
 * moves goes through the history, so that its vortices lie where the next step looks for them. */
typedef enum wr_force_way { WR_THROUGH_HISTORY, WR_DIRECT } wr_force_way;

wr_forcing wr_flow_forcing(const wr_flow *flow, wr_force_way way);

/* Adds a force per mass to this step, along `first_axis` and the axes after it. x and y are at
 * centres and z on faces; each must hold `levels`, which lie within wr_centres. The z force on face
 * 0 must be zero. */
wr_status wr_flow_push(wr_flow *flow, const wr_planes *force, int first_axis, wr_levels levels,
                       wr_force_way way);
/* The same, and quicker, for a force along fewer `axes` or one that is zero in the `idle` stripes.
 */
wr_status wr_flow_push_part(wr_flow *flow, const wr_planes *force, int first_axis, int axes,
                            wr_levels levels, wr_force_way way, wr_stripes idle);

/* Solves for the pressure and makes the velocity solenoidal. Unless a model will constrain it, the
 * ghost levels leave at once. */
wr_status wr_flow_project(wr_flow *flow);
/* Between steps, makes the pressure current. Without it, only a model that has set
 * `slots.needs_pressure` may read the pressure. */
wr_status wr_flow_take_pressure(wr_flow *flow);
/* After the models' constraints: mirrors what they changed, and sends the ghost levels. */
wr_status wr_flow_settle(wr_flow *flow);
/* After the scalar has changed: mirrors it and fills its ghost levels. */
wr_status wr_flow_settle_scalar(wr_flow *flow);

/* The rate max(|u| / dx, |v| / dy, |w| / dz), which times dt is the CFL number. The request only
 * queues it, so that other work can be queued before the wait. It is NaN after a blow-up. */
wr_status wr_flow_request_rate(wr_flow *flow);
wr_status wr_flow_rate(wr_flow *flow, double *rate);

/* Means over the domain of (u^2 + v^2 + w^2) / 2 and of |div u|, at centres. Both wait. */
wr_status wr_flow_energy(wr_flow *flow, double *energy);
wr_status wr_flow_divergence(wr_flow *flow, double *divergence);

/* The plane means of tau_xz and tau_yz on faces 0 .. nz, as the latest wr_flow_advance used them.
 * Call it before the next wr_walls_update. It waits. */
wr_status wr_flow_mean_stress(wr_flow *flow, double *xz, double *yz);
/* The same for the scalar's upward flux. */
wr_status wr_flow_mean_scalar_flux(wr_flow *flow, double *flux);
