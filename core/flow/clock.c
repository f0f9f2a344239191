#include "flow/clock.h"

#include <math.h>

wr_weights wr_step_weights(double dt, double lead, bool has_history)
{
    const double now = has_history ? lead : dt;
    return (wr_weights){now, dt - now, lead};
}

static wr_weights cfl_step(wr_clock *clock, double target, double rate)
{
    const double dt = target / rate;
    const bool euler =
        !clock->has_history || clock->step == 0 || fabs(clock->cfl - target) > 0.01 * target;
    const double a = euler ? 1 : 1 + dt / (2 * clock->dt);
    clock->dt = dt;
    clock->cfl = target;
    return wr_step_weights(dt, a * dt, true);
}

static wr_weights fixed_step(wr_clock *clock, double dt)
{
    clock->dt = dt;
    return wr_step_weights(dt, 1.5 * dt, clock->has_history);
}

wr_weights wr_clock_tick(wr_clock *clock, const wr_config *config, double rate)
{
    const wr_weights weights = config->time.use_cfl_dt ? cfl_step(clock, config->time.cfl, rate)
                                                       : fixed_step(clock, config->time.dt);
    clock->step++;
    clock->time += clock->dt;
    clock->seconds += wr_seconds(config, clock->dt);
    clock->has_history = true;
    return weights;
}
