#include "flow/frame.h"

#include "flow/flow.h"

#include <string.h>

/* Rates times dt. The first is chosen for accuracy, and the second for the stability of Euler's
 * step, which ends at 2. */
#define MOST_TURNING 0.7
#define MOST_DAMPING 1.5
/* A wave that turns by less in a step does not grow, even in air with no eddies to damp it. */
#define MOST_UNDAMPED_TURNING 0.25
/* Cells that the mean wind crosses in a step. A fringe or a rotor that stands on the ground would
 * not meet all the air beyond this, and a wind with no gusts sets no other limit. */
#define MOST_CROSSING 1.0
#define MOST_GROWTH 1.1
#define FIRST_CFL 0.0625 /* LESGO's, for the Euler step that starts a history */

wr_status wr_frame_create(wr_flow *flow)
{
    wr_device *device = flow->spectral->device;
    wr_moving_frame *frame = &flow->frame;
    const wr_layout layout = frame->phases.layout = flow->spectral->layout;
    if (!wr_in_frame(flow->config))
        return WR_OK;
    WR_TRY(wr_alloc_reals(device, (size_t)layout.na + 2, &frame->phases.columns));
    WR_TRY(wr_alloc_reals(device, 2 * (size_t)layout.nb, &frame->phases.rows));
    frame->step.columns = frame->phases.columns;
    frame->step.rows = frame->phases.rows;
    return wr_mailbox_create(device, WR_AT_cfl, sizeof frame->measures, &frame->mail);
}

double wr_highest_wavenumber(wr_grid grid, int axis)
{
    const int highest = (axis == WR_X ? grid.nx : grid.ny) / 2 - 1;
    return 2 * WR_PI / (axis == WR_X ? grid.lx : grid.ly) * highest;
}

double *wr_frame_measure(const wr_flow *flow, int measure)
{
    double *all = flow->frame.mail.device;
    return all ? all + measure : NULL;
}

static wr_status queue_ranges(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    const wr_levels own = wr_centres(spectral);
    if (flow->slots.scalar.forced &&
        flow->slots.scalar.gravity != 0) /* N^2 takes the level below */
        WR_TRY(wr_flow_await_ghosts(flow));
    const wr_mean_ranges_args args = {spectral->column,
                                      {flow->velocity[WR_X], flow->velocity[WR_Y]},
                                      flow->slots.scalar.value,
                                      flow->slots.scalar.gravity,
                                      own.first};
    return wr_reduce(spectral->device, WR_REDUCTION_mean_ranges,
                     (wr_box){own.count, 1, 1, 0, .reals_moved = 4}, &args,
                     wr_frame_measure(flow, 0));
}

wr_status wr_frame_start(wr_flow *flow)
{
    if (!wr_in_frame(flow->config))
        return WR_OK;
    WR_TRY(queue_ranges(flow));
    WR_TRY(wr_frame_post(flow));
    return wr_frame_collect(flow);
}

wr_status wr_frame_begin_step(wr_flow *flow, double dt)
{
    wr_moving_frame *frame = &flow->frame;
    if (!wr_in_frame(flow->config))
        return WR_OK;
    frame->step.dt = dt;
    for (int axis = 0; axis < 2; axis++) {
        /* A solid is at rest, whatever the mean of its planes. */
        const double bound = flow->slots.solid.levels > 0 ? 0 : -INFINITY;
        const double middle = (fmax(frame->measures[WR_MOST_U + axis], bound) -
                               fmax(frame->measures[WR_LEAST_U + axis], bound)) /
                              2;
        frame->step.change[axis] = middle - frame->step.wind[axis];
        frame->step.wind[axis] = middle;
        frame->phases.travel[axis] = middle * dt / 2;
    }
    const wr_layout layout = frame->phases.layout;
    WR_TRY(wr_launch(flow->spectral->device, WR_KERNEL_frame_phases,
                     (wr_box){wr_max_int(layout.na / 2 + 1, layout.nb), 2, 1, 0, .reals_moved = 2},
                     &frame->phases));
    WR_TRY(wr_zero(flow->spectral->device, wr_frame_measure(flow, WR_ADVECTIVE_PEAK),
                   (WR_MEASURES - WR_ADVECTIVE_PEAK) * sizeof(double)));
    return queue_ranges(flow);
}

wr_status wr_frame_post(wr_flow *flow)
{
    return wr_in_frame(flow->config)
               ? wr_mailbox_post(flow->spectral->device, &flow->frame.mail, WR_TO_HOST)
               : WR_OK;
}

wr_status wr_frame_collect(wr_flow *flow)
{
    wr_moving_frame *frame = &flow->frame;
    if (!wr_in_frame(flow->config))
        return WR_OK;
    WR_TRY(wr_mailbox_wait(flow->spectral->device, &frame->mail));
    memcpy(frame->measures, frame->mail.host, sizeof frame->measures);
    return wr_ranks_max(flow->spectral->ranks, frame->measures, WR_MEASURES);
}

/* Calm air counts as a wind of one u_star, so that its step has a limit too. */
static double crossing_rate(const wr_flow *flow)
{
    const double *most = flow->frame.measures;
    const wr_grid grid = flow->spectral->grid;
    return fmax(fmax(fmax(most[WR_MOST_U], most[WR_LEAST_U]), 1) / grid.dx,
                fmax(fmax(most[WR_MOST_V], most[WR_LEAST_V]), 1) / grid.dy);
}

/* The viscous peak has no share in the rate, but a NaN or an infinity in it must show. */
double wr_frame_rate(const wr_flow *flow)
{
    const double *most = flow->frame.measures;
    return wr_max(wr_max(most[WR_ADVECTIVE_PEAK] / WR_PI, crossing_rate(flow)),
                  0 * most[WR_VISCOUS_PEAK]);
}

/* The molecular viscosity acts everywhere at once, and so shares its margin with advection. */
static double molecular_rate(const wr_flow *flow)
{
    const wr_grid grid = flow->spectral->grid;
    if (!flow->config->model.molec)
        return 0;
    const double kx = wr_highest_wavenumber(grid, WR_X), ky = wr_highest_wavenumber(grid, WR_Y);
    const double kz = 2 / wr_thinnest_cell(grid, 0, grid.lz);
    return wr_molecular_viscosity(flow->config) * (kx * kx + ky * ky + kz * kz);
}

double wr_frame_longest_step(const wr_flow *flow, const wr_clock *clock, double cfl_rate)
{
    const double *most = flow->frame.measures, buoyancy = sqrt(most[WR_MOST_N2]);
    const double turning =
        (most[WR_ADVECTIVE_PEAK] + buoyancy) / MOST_TURNING + molecular_rate(flow) / MOST_DAMPING;
    const double damping =
        most[WR_VISCOUS_PEAK] * fmax(1, flow->slots.scalar.per_prandtl) / MOST_DAMPING;
    const double calm = fmax(buoyancy / MOST_UNDAMPED_TURNING, crossing_rate(flow) / MOST_CROSSING);
    const double longest = flow->config->windrow.step_factor / fmax(fmax(turning, damping), calm);
    return fmin(longest, wr_clock_continues(clock)
                             ? MOST_GROWTH * clock->dt
                             : FIRST_CFL / fmax(cfl_rate, crossing_rate(flow)));
}
