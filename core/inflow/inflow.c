#include "inflow/inflow.h"

#include "base/bounds.h"
#include "case/window.h"
#include "inflow/box_files.h"
#include "spectral/march.h"

#include <stdlib.h>

static bool is_stream(const wr_inflow *inflow)
{
    return inflow->type == WR_INFLOW_UNIFORM || inflow->type == WR_INFLOW_BOX;
}

static wr_status make_weights(wr_inflow *inflow, wr_window window)
{
    wr_device *device = inflow->flow->spectral->device;
    const int count = window.end - window.start, ramp = window.plateau - window.start;
    double *weight = malloc(count * sizeof *weight);
    if (!weight)
        return wr_out_of_memory(device->log);
    for (int m = 1; m <= count; m++)
        weight[m - 1] = m <= ramp ? wr_cosine_ramp((double)m / ramp) : 1;
    const wr_status status =
        wr_alloc_table(device, weight, count * sizeof *weight, (void *)&inflow->fringe.weight);
    free(weight);
    return status;
}

static wr_status make_strip(wr_inflow *inflow)
{
    const wr_spectral *spectral = inflow->flow->spectral;
    const wr_levels centres = wr_centres(spectral);
    wr_strip *strip = &inflow->fringe.strip;
    strip->width = is_stream(inflow) ? 1 : inflow->fringe.columns.count;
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
                     (wr_box){spectral->grid.ny, 3, centres.count, centres.first, 1},
                     &inflow->stream);
}

static wr_status make_stream(wr_inflow *inflow)
{
    const wr_spectral *spectral = inflow->flow->spectral;
    const wr_config *config = inflow->flow->config;
    inflow->stream = (wr_inflow_stream_args){.strip = inflow->fringe.strip,
                                             .speed = config->flow_cond.inflow_velocity,
                                             .intensity = config->flow_cond.ti_out,
                                             .dy = spectral->grid.dy,
                                             .dz = spectral->grid.dz};
    return inflow->type == WR_INFLOW_BOX
               ? wr_box_read(config, spectral->device, &inflow->stream.box)
               : fill_stream(inflow);
}

wr_status wr_inflow_prepare_handover(wr_inflow *precursor)
{
    wr_spectral *spectral = precursor->flow->spectral;
    return wr_march_prepare(spectral, WR_JOB(fringe_sample, NULL), spectral->slab_depth, 0);
}

wr_status wr_inflow_create(wr_flow *flow, const wr_spectrum *theta, wr_inflow *out)
{
    wr_spectral *spectral = flow->spectral;
    *out = (wr_inflow){.flow = flow,
                       .type = flow->config->flow_cond.inflow_type,
                       .fringe = {.layout = spectral->layout,
                                  .field = {flow->velocity[0], flow->velocity[1], flow->velocity[2],
                                            theta ? *theta : (wr_spectrum){0}}}};
    if (out->type == WR_INFLOW_NONE)
        return WR_OK;
    const wr_window window = wr_fringe_window(flow->config);
    out->fields = theta && !is_stream(out) ? WR_FRINGE_FIELDS : 3;
    wr_halo_reserve(spectral, 3 * WR_GHOSTS + 1);
    out->fringe.columns =
        (wr_columns){wr_wrap(window.start, spectral->grid.nx), window.end - window.start};
    WR_TRY(make_weights(out, window));
    WR_TRY(make_strip(out));
    WR_TRY(wr_march_prepare(spectral, WR_JOB(fringe_blend, NULL), spectral->slab_depth, 0));
    if (out->type == WR_INFLOW_SHIFTED)
        return wr_inflow_prepare_handover(out);
    return is_stream(out) ? make_stream(out) : WR_OK;
}

/* Copies the columns of `from` that begin at `first` into the strip of `to`. */
static wr_status sample(const wr_inflow *from, int first, int shift, const wr_inflow *to)
{
    wr_spectral *spectral = from->flow->spectral;
    wr_fringe_args args = from->fringe;
    args.batch = wr_batch_of(to->fields, wr_centres(spectral));
    args.columns = (wr_columns){wr_wrap(first, spectral->grid.nx), to->fringe.columns.count};
    args.strip = to->fringe.strip;
    args.shift = shift;
    return wr_march(spectral, WR_JOB(fringe_sample, &args), wr_batch_ticks(args.batch));
}

wr_status wr_inflow_hand_over(const wr_inflow *precursor, wr_inflow *fed)
{
    const int end = wr_sampling_window(precursor->flow->config).end;
    return sample(precursor, end - fed->fringe.columns.count, 0, fed);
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

wr_status wr_inflow_apply(wr_inflow *inflow, double dt)
{
    wr_flow *flow = inflow->flow;
    wr_spectral *spectral = flow->spectral;
    if (inflow->type == WR_INFLOW_NONE)
        return WR_OK;
    if (inflow->type == WR_INFLOW_BOX)
        WR_TRY(move_through_box(inflow, dt));
    if (inflow->type == WR_INFLOW_SHIFTED)
        WR_TRY(sample(inflow, wr_sampling_window(flow->config).start, sideways_shift(flow->config),
                      inflow));
    wr_fringe_args *fringe = &inflow->fringe;
    fringe->batch = wr_batch_of(inflow->fields, wr_centres(spectral));
    flow->solenoidal = false;
    WR_TRY(wr_march(spectral, WR_JOB(fringe_blend, fringe), wr_batch_ticks(fringe->batch)));
    WR_TRY(wr_mirror_modes(spectral, fringe->field, inflow->fields, wr_centres(spectral)));
    if (inflow->fields == WR_FRINGE_FIELDS) /* theta's ghosts travel with the velocity's */
        wr_halo_of_spectrum(spectral, fringe->field[WR_FRINGE_FIELDS - 1], 1);
    return wr_flow_send_ghosts(flow);
}
