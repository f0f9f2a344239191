/* The step count, the time, and the weights of the Adams-Bashforth step. */
#pragma once

#include "case/config.h"

typedef struct wr_clock {
    long long step;   /* the last step begun; the first is 1 */
    double time;      /* in z_i / u_star, at the end of that step */
    double seconds;   /* the same in s */
    double dt;        /* its length, in z_i / u_star */
    double cfl;       /* the target that chose dt, or with a fixed step the last CFL number seen */
    bool has_history; /* false from a cold start until its first step has begun */
} wr_clock;

/* u* = u + now R + before H, and the projection subtracts pressure grad p. All are times. */
typedef struct wr_weights {
    double now, before, pressure;
} wr_weights;

/* `lead` is the weight of the present tendency, 3 dt / 2 for even steps. A field that has no
 * history takes an Euler step; as in LESGO, the pressure keeps its weight even then. */
wr_weights wr_step_weights(double dt, double lead, bool has_history);

/* Chooses dt and moves the clock to the end of the next step. `rate` is that of wr_flow_rate, and
 * only a CFL step reads it; it must be positive and finite then. */
wr_weights wr_clock_tick(wr_clock *clock, const wr_config *config, double rate);
