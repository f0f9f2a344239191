/* The force is proportional to the wind's error, so there is no state to keep. */
#include "models/held_wind/held_wind.h"

#include "case/units.h"
#include "flow/mean_wind.h"
#include "models/held_wind/held_wind_kernels.h"

/* Streaks that close on themselves round the periodic domain outlive any real ones, and make the
 * wind uneven across the span. They decay by this many e-folds as the wind goes round once. */
#define STREAK_DAMPING 2

typedef struct held_wind {
    wr_flow *flow;
    bool follows; /* it takes its precursor's force */
    wr_mailbox mean_wind;
    double force[2];
} held_wind;

static bool wanted(const wr_config *config)
{
    return config->windrow.held_speed != 0;
}

static wr_status create(wr_flow *flow, void *self)
{
    held_wind *held = self;
    const wr_config *config = flow->config;
    const wr_windrow_config *keys = &config->windrow;
    flow->slots.needs_pressure = true;
    wr_log *log = flow->spectral->device->log;
    const double top = config->domain.lz * config->domain.z_i;
    if (keys->held_speed < 0 || keys->held_speed > 340)
        return wr_config_fail(config, log, "WINDROW", "held_speed",
                              "is %g; it must be from 0 to 340 m/s", keys->held_speed);
    if (keys->held_height <= 0 || keys->held_height > top)
        return wr_config_fail(config, log, "WINDROW", "held_height",
                              "is %g m; held_speed needs a height within the domain's %g m",
                              keys->held_height, top);
    *held =
        (held_wind){.flow = flow, .follows = config->flow_cond.inflow_type == WR_INFLOW_PRECURSOR};
    return wr_mean_wind_create(flow, &held->mean_wind);
}

static wr_status request(void *self, long long step)
{
    (void)step;
    held_wind *held = self;
    return held->follows ? WR_OK
                         : wr_mean_wind_request(held->flow, held->flow->config->windrow.held_height,
                                                &held->mean_wind);
}

static wr_status follow(void *self, const void *leader)
{
    held_wind *held = self;
    const held_wind *precursor = leader;
    held->force[WR_X] = precursor->force[WR_X];
    held->force[WR_Y] = precursor->force[WR_Y];
    return WR_OK;
}

static double held_speed(const wr_config *config)
{
    return config->windrow.held_speed / config->model.u_star;
}

static wr_status find_force(held_wind *held, double dt)
{
    const wr_config *config = held->flow->config;
    const double way = 5 * config->windrow.held_height / config->domain.z_i;
    const double settling = fmax(way / held_speed(config), 2 * dt);
    double wind[2];
    WR_TRY(wr_mean_wind_collect(held->flow, &held->mean_wind, wind));
    held->force[WR_X] = (held_speed(config) - wind[WR_X]) / settling;
    held->force[WR_Y] = -wind[WR_Y] / settling;
    return WR_OK;
}

static wr_status add_force(void *self, const wr_clock *clock)
{
    held_wind *held = self;
    const wr_flow *flow = held->flow;
    const wr_config *config = flow->config;
    const wr_spectral *spectral = flow->spectral;
    const wr_term_slots *slots = &flow->slots;
    if (!held->follows)
        WR_TRY(find_force(held, clock->dt));
    wr_hold_wind_args args = {spectral->layout,
                              spectral->column,
                              {flow->velocity[WR_X], flow->velocity[WR_Y], flow->velocity[WR_Z]},
                              {held->force[WR_X] * clock->dt, held->force[WR_Y] * clock->dt},
                              .calm_height =
                                  config->windrow.geostrophic_above / config->domain.z_i};
    if (args.calm_height > 0 && slots->spin != 0) {
        args.geostrophic[WR_X] = (slots->force[WR_Y] + held->force[WR_Y]) / slots->spin;
        args.geostrophic[WR_Y] = -(slots->force[WR_X] + held->force[WR_X]) / slots->spin;
        args.calming = 2 * fabs(slots->spin) * clock->dt;
    }
    args.streaks_kept = exp(-STREAK_DAMPING * clock->dt * held_speed(config) / spectral->grid.lx);
    const int ny = spectral->grid.ny;
    const int waves = held->follows ? 1 : spectral->layout.swapped ? ny / 2 + 1 : ny;
    const wr_levels own = wr_centres(spectral);
    return wr_launch(spectral->device, WR_KERNEL_hold_wind,
                     (wr_box){waves, 3, own.count, own.first, .reals_moved = 2}, &args);
}

const wr_model_kind wr_held_wind_model = {.size = sizeof(held_wind),
                                          .wanted = wanted,
                                          .create = create,
                                          .request = request,
                                          .needs_no_ghosts = true,
                                          .follow = follow,
                                          .add_force = add_force};
