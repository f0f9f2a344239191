#include "models/inflow/inflow.h"

#include "case/air_tables.h"
#include "case/units.h"
#include "case/window.h"
#include "models/inflow/box_files.h"
#include "models/inflow/strengths.h"
#include "spectral/march.h"

#include <stdlib.h>

static bool is_stream(const wr_inflow *inflow)
{
    return inflow->type == WR_INFLOW_UNIFORM || inflow->type == WR_INFLOW_BOX;
}

static wr_status make_strip(wr_inflow *inflow)
{
    const wr_spectral *spectral = inflow->flow->spectral;
    const wr_levels centres = wr_centres(spectral);
    wr_strip *strip = &inflow->fringe.strip;
    const bool one_plane =
        inflow->type == WR_INFLOW_UNIFORM || (inflow->type == WR_INFLOW_BOX && !inflow->relaxes);
    strip->rows = spectral->grid.ny;
    strip->width = one_plane ? 1 : inflow->fringe.columns.count;
    for (wr_planes *field = strip->field; field < strip->field + inflow->fields; field++) {
        *field = (wr_planes){NULL, strip->width * spectral->grid.ny, centres.first};
        WR_TRY(
            wr_alloc_reals(spectral->device, (size_t)field->points * centres.count, &field->data));
    }
    return WR_OK;
}

static wr_status fill_stream(const wr_inflow *inflow)
{
    const wr_spectral *spectral = inflow->flow->spectral;
    const wr_levels centres = wr_centres(spectral);
    return wr_launch(spectral->device, WR_KERNEL_inflow_stream,
                     (wr_box){inflow->stream.strip.field->points, 3, centres.count, centres.first,
                              .reals_moved = 1},
                     &inflow->stream);
}

static wr_status fill_theta(const wr_inflow *inflow)
{
    const wr_spectral *spectral = inflow->flow->spectral;
    const wr_config *config = inflow->flow->config;
    const wr_levels centres = wr_centres(spectral);
    if (config->scalars.ic_z.count == 0)
        return wr_config_fail(config, spectral->device->log, "SCALARS", "ic_z",
                              "is missing; with ic_theta, it gives the temperature of the air that "
                              "enters under inflow_type = %d",
                              inflow->type);
    for (int k = centres.first; k < wr_levels_end(centres); k++) {
        const double z = wr_centre_z(spectral->grid, k) * config->domain.z_i;
        const wr_inflow_theta_args args = {
            inflow->fringe.strip.field[WR_FRINGE_THETA],
            wr_start_temperature(&config->scalars, z) / wr_unit_size(config, &wr_kelvin_unit) - 1};
        WR_TRY(wr_launch(spectral->device, WR_KERNEL_inflow_theta,
                         (wr_box){args.target.points, 1, 1, k, .reals_moved = 1}, &args));
    }
    return WR_OK;
}

static wr_status make_stream(wr_inflow *inflow)
{
    const wr_spectral *spectral = inflow->flow->spectral;
    const wr_config *config = inflow->flow->config;
    inflow->stream = (wr_inflow_stream_args){.strip = inflow->fringe.strip,
                                             .repeats = !config->windrow.lesgo_quirks,
                                             .speed = config->flow_cond.inflow_velocity,
                                             .intensity = config->flow_cond.ti_out,
                                             .dx = spectral->grid.dx,
                                             .dy = spectral->grid.dy,
                                             .ny = spectral->grid.ny,
                                             .column = spectral->column};
    if (inflow->fields == WR_FRINGE_FIELDS)
        WR_TRY(fill_theta(inflow));
    return inflow->type == WR_INFLOW_BOX
               ? wr_box_read(config, spectral->device, &inflow->stream.box, &inflow->box_digest)
               : fill_stream(inflow);
}

/* LESGO's sample has the Nyquist modes, and so can move only by whole rows. */
static bool needs_forecast(const wr_config *target)
{
    return wr_fringe_relaxes(target) || (target->flow_cond.inflow_type == WR_INFLOW_PRECURSOR &&
                                         target->windrow.precursor_drift != 0);
}

static wr_job sampling_job(const wr_inflow *from, bool forecast, const wr_fringe_args *args)
{
    if (!forecast)
        return WR_JOB(fringe_sample, args);
    return from->flow->config->windrow.scalars ? WR_JOB(heated_fringe_forecast, args)
                                               : WR_JOB(fringe_forecast, args);
}

static wr_job fringe_job(const wr_inflow *inflow)
{
    if (!inflow->relaxes)
        return WR_JOB(fringe_blend, &inflow->fringe);
    return inflow->fields == WR_FRINGE_FIELDS ? WR_JOB(heated_fringe_relax, &inflow->fringe)
                                              : WR_JOB(fringe_relax, &inflow->fringe);
}

static wr_levels ticks(const wr_inflow *inflow, bool by_level)
{
    return by_level ? wr_centres(inflow->flow->spectral) : wr_batch_ticks(inflow->fringe.batch);
}

static wr_status march(wr_spectral *spectral, wr_job job, wr_columns columns, wr_levels ticks)
{
    if (job.shape.local)
        job.idle = wr_stripes_beside(spectral->layout, WR_X, columns.first, columns.count);
    return wr_march(spectral, job, ticks);
}

static wr_status prepare(const wr_inflow *inflow, wr_job job)
{
    wr_spectral *spectral = inflow->flow->spectral;
    return wr_march_prepare(spectral, job, spectral->slab_depth, 0);
}

wr_status wr_inflow_prepare_handover(wr_inflow *precursor)
{
    const wr_layout layout = precursor->flow->spectral->layout;
    wr_device *device = precursor->flow->spectral->device;
    wr_frame_phases_args *phases = &precursor->phases;
    if (!phases->layout.na) {
        phases->layout = layout;
        WR_TRY(wr_alloc_reals(device, (size_t)layout.na + 2, &phases->columns));
        WR_TRY(wr_alloc_reals(device, 2 * (size_t)layout.nb, &phases->rows));
        precursor->fringe.sideways = (wr_frame){.columns = phases->columns, .rows = phases->rows};
    }
    WR_TRY(prepare(precursor, sampling_job(precursor, false, NULL)));
    return prepare(precursor, sampling_job(precursor, true, NULL));
}

wr_status wr_inflow_create(wr_flow *flow, const wr_spectrum *theta, wr_inflow *out)
{
    wr_spectral *spectral = flow->spectral;
    const wr_config *config = flow->config;
    *out = (wr_inflow){.flow = flow,
                       .type = config->flow_cond.inflow_type,
                       .relaxes = wr_fringe_relaxes(config),
                       .fringe = {.layout = spectral->layout,
                                  .field = {flow->velocity[0], flow->velocity[1], flow->velocity[2],
                                            theta ? *theta : (wr_spectrum){0}},
                                  .pressure = flow->pressure,
                                  .column = spectral->column}};
    if (out->type == WR_INFLOW_NONE)
        return WR_OK;
    const wr_window window = wr_fringe_window(config);
    const bool with_theta = theta && !(is_stream(out) && config->windrow.lesgo_quirks);
    out->fields = with_theta ? WR_FRINGE_FIELDS : 3;
    out->fringe.batch = wr_batch_of(out->fields, wr_centres(spectral));
    out->fringe.columns =
        (wr_columns){wr_wrap(window.start, spectral->grid.nx), window.end - window.start};
    WR_TRY(wr_fringe_strengths(config, spectral->device, &out->fringe.strength));
    WR_TRY(make_strip(out));
    WR_TRY(prepare(out, fringe_job(out)));
    if (out->type == WR_INFLOW_SHIFTED)
        return wr_inflow_prepare_handover(out);
    return is_stream(out) ? make_stream(out) : WR_OK;
}

/* Copies the columns of `from` that begin at `first` into the strip of `to`, moved by `rows` along
 * y. `dt` is that of a step which `from` has yet to project, or 0. */
static wr_status sample(const wr_inflow *from, int first, double rows, double dt,
                        const wr_inflow *to)
{
    wr_spectral *spectral = from->flow->spectral;
    const bool forecast = needs_forecast(to->flow->config);
    wr_fringe_args args = from->fringe;
    args.batch = to->fringe.batch;
    args.columns = (wr_columns){wr_wrap(first, spectral->grid.nx), to->fringe.columns.count};
    args.strip = to->fringe.strip;
    args.shift = (int)rows;
    args.dt = dt;
    if (forecast) {
        wr_frame_phases_args phases = from->phases;
        const int longest = wr_max_int(phases.layout.na / 2 + 1, phases.layout.nb);
        phases.travel[WR_Y] = rows * spectral->grid.dy / 2;
        WR_TRY(wr_launch(spectral->device, WR_KERNEL_frame_phases,
                         (wr_box){longest, 2, 1, 0, .reals_moved = 2}, &phases));
    }
    return march(spectral, sampling_job(from, forecast, &args), args.columns, ticks(to, forecast));
}

wr_status wr_inflow_hand_over(const wr_inflow *precursor, wr_inflow *fed)
{
    const wr_config *config = precursor->flow->config;
    const wr_grid grid = precursor->flow->spectral->grid;
    const double metres = fed->flow->config->windrow.precursor_drift * precursor->seconds;
    fed->fringe.strip.rows = grid.ny;
    return sample(precursor, wr_sampling_window(config).end - fed->fringe.columns.count,
                  fmod(metres / config->domain.z_i / grid.dy, grid.ny), 0, fed);
}

static int sideways_shift(const wr_config *config)
{
    const int ny = config->domain.ny, rows = abs(config->flow_cond.shift_n % ny);
    return wr_max_int(wr_min_int(rows, ny - rows), 1);
}

/* The plane moves step by step, as in LESGO: rounding decides when it wraps. */
static wr_status move_through_box(wr_inflow *inflow, double dt)
{
    wr_inflow_stream_args *stream = &inflow->stream;
    stream->position += stream->speed * dt;
    if (stream->position > stream->box.size[WR_X])
        stream->position -= stream->box.size[WR_X];
    return fill_stream(inflow);
}

static wr_status impose_target(wr_inflow *inflow, double dt)
{
    const wr_flow *flow = inflow->flow;
    inflow->fringe.dt = dt;
    if (inflow->type == WR_INFLOW_BOX)
        WR_TRY(move_through_box(inflow, dt));
    if (inflow->type == WR_INFLOW_SHIFTED)
        WR_TRY(sample(inflow, wr_sampling_window(flow->config).start, sideways_shift(flow->config),
                      dt, inflow));
    return march(flow->spectral, fringe_job(inflow), inflow->fringe.columns,
                 ticks(inflow, inflow->relaxes));
}

wr_status wr_inflow_before_projection(wr_inflow *inflow, const wr_clock *clock)
{
    inflow->seconds = clock->seconds;
    if (!inflow->relaxes)
        return WR_OK;
    WR_TRY(wr_flow_share_pressure(inflow->flow));
    return impose_target(inflow, clock->dt);
}

wr_status wr_inflow_after_projection(wr_inflow *inflow, double dt)
{
    return inflow->type == WR_INFLOW_NONE || inflow->relaxes ? WR_OK : impose_target(inflow, dt);
}
