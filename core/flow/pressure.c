#include "flow/pressure.h"

#include "flow/pressure_kernels.h"
#include "spectral/exchange.h"
#include "spectral/fused.h"
#include "spectral/scratch.h"
#include "spectral/slab.h"

#include <float.h>

static wr_projection projection_of(const wr_flow *flow)
{
    return (wr_projection){.layout = flow->spectral->layout,
                           .column = flow->spectral->column,
                           .velocity = {flow->velocity[0], flow->velocity[1], flow->velocity[2]},
                           .pressure = flow->pressure,
                           .pivots = flow->pivots,
                           .stores_velocity = true,
                           .stores_pressure = true};
}

/* The sweeps also hold what enters the slab from the ranks below and above. */
static wr_levels swept_levels(const wr_spectral *spectral)
{
    return wr_with_ghosts(spectral, wr_centres(spectral), 1);
}

/* The scratch for one row of the mode box, on all those levels. */
static size_t row_bytes(const wr_spectral *spectral)
{
    return wr_spectrum_bytes(spectral, swept_levels(spectral).count) / spectral->layout.nb;
}

/* The rows whose first sweep a CPU's cache holds until the second; 0 on a GPU. */
static int cached_rows(const wr_spectral *spectral)
{
    const wr_backend_info *info = &spectral->device->info;
    if (!info->swept_cells)
        return 0;
    const size_t row = (size_t)spectral->layout.na * wr_centres(spectral).count;
    const int each = wr_max_int((int)(info->swept_cells / row), 1);
    return wr_min_int(each * info->cpu_threads, spectral->layout.nb);
}

static bool in_one_pass(const wr_spectral *spectral)
{
    return spectral->ranks.count == 1 && wr_fused_projects(spectral);
}

wr_status wr_pressure_create(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    const wr_levels levels = swept_levels(spectral);
    flow->pressure_transient = 1;
    flow->pivots = (wr_planes){NULL, wr_mode_count(spectral->layout), levels.first};
    WR_TRY(wr_alloc_reals(spectral->device, (size_t)flow->pivots.points * levels.count,
                          &flow->pivots.data));
    const wr_projection projection = projection_of(flow);
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_pressure_pivots,
                     wr_mode_box(spectral, (wr_levels){wr_levels_end(levels) - 1, 1}, 0),
                     &projection));
    WR_TRY(wr_transforms_reserve(spectral, wr_borrowed_spectrum_bytes(spectral, 1))); /* history */
    WR_TRY(wr_interfaces_create(spectral, projection, &flow->interfaces));
    if (in_one_pass(spectral))
        return wr_fused_request(spectral, &(wr_stage){.kind = WR_PROJECT});
    wr_scratch_reserve(spectral, wr_max_int(cached_rows(spectral), 1) * row_bytes(spectral));
    return WR_OK;
}

typedef struct sweeps {
    wr_flow *flow;
    wr_projection projection;
} sweeps;

static wr_kernel_id second_sweep(const wr_projection *projection)
{
    return !projection->stores_pressure  ? WR_KERNEL_pressure_correct
           : projection->stores_velocity ? WR_KERNEL_pressure_project
                                         : WR_KERNEL_pressure_recover;
}

static int pressures_moved(const wr_projection *projection)
{
    return projection->stores_pressure + (projection->per_last_pressure != 0);
}

static wr_status sweep_rows(void *context, wr_levels rows)
{
    const sweeps *s = context;
    wr_spectral *spectral = s->flow->spectral;
    wr_box box = wr_mode_box(spectral, wr_centres(spectral), 9);
    box.nj = rows.count;
    const wr_pressure_eliminate_args args = {s->projection,
                                             {wr_borrow(spectral, rows.count * row_bytes(spectral)),
                                              box.ni * box.nj, swept_levels(spectral).first},
                                             rows.first};
    WR_TRY(wr_interfaces_enter(&s->flow->interfaces, &args, rows.count));
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_pressure_eliminate, box, &args));
    box.reals_moved = 5 + 12 * s->projection.stores_velocity + 2 * pressures_moved(&s->projection);
    box.k_first = spectral->grid.nz - (box.k_first + box.nk); /* counted from the top */
    WR_TRY(wr_launch(spectral->device, second_sweep(&s->projection), box, &args));
    return wr_interfaces_leave(&s->flow->interfaces, &args, rows.count);
}

static wr_status sweep_in_turns(void *context, wr_levels rows)
{
    wr_spectral *spectral = ((const sweeps *)context)->flow->spectral;
    const size_t room = wr_scratch_left(spectral) / row_bytes(spectral);
    const size_t cached = cached_rows(spectral), fit = cached && cached < room ? cached : room;
    const int turns = fit < (size_t)rows.count ? wr_ceil_div(rows.count, (int)fit) : 1;
    return wr_for_each_slab(spectral, rows, wr_ceil_div(rows.count, turns), sweep_rows, context);
}

static wr_status solve(wr_flow *flow, wr_projection projection)
{
    wr_spectral *spectral = flow->spectral;
    if (in_one_pass(spectral)) {
        const int fields = 3 + 3 * projection.stores_velocity + pressures_moved(&projection);
        const double bytes = fields * (double)wr_spectrum_bytes(spectral, spectral->grid.nz);
        return wr_fused_run(spectral, &(wr_stage){.kind = WR_PROJECT, .args = &projection},
                            "pressure", bytes);
    }
    return wr_interfaces_solve(&flow->interfaces, sweep_in_turns, &(sweeps){flow, projection});
}

/* On several ranks the pressure's readers need not all come together for a solve. */
static bool must_store_pressure(const wr_flow *flow)
{
    const bool single = flow->spectral->device->real_bytes == sizeof(float);
    return flow->spectral->ranks.count > 1 ||
           flow->pressure_transient > (single ? FLT_EPSILON : DBL_EPSILON);
}

/* From a solenoidal field, an AB2 step's pressure is that of its tendency alone, plus a share of
 * whatever else the last one held. */
wr_status wr_pressure_begin_step(wr_flow *flow)
{
    const wr_weights w = flow->weights;
    const bool follows_history = !wr_in_frame(flow->config) && flow->solenoidal &&
                                 w.now == w.pressure && !flow->slots.needs_pressure;
    flow->pressure_transient =
        follows_history ? flow->pressure_transient * fabs(w.before / w.pressure) : 1;
    return must_store_pressure(flow) ? wr_flow_take_pressure(flow) : WR_OK;
}

wr_status wr_flow_take_pressure(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    if (!flow->pressure_is_stale)
        return WR_OK;
    wr_projection projection = projection_of(flow);
    for (int axis = 0; axis < 3; axis++)
        projection.velocity[axis] = flow->tendency[axis];
    projection.per_potential = 1;
    projection.stores_velocity = false;
    WR_TRY(solve(flow, projection));
    flow->pressure_is_stale = false;
    return in_one_pass(spectral)
               ? WR_OK
               : wr_mirror_modes(spectral, &flow->pressure, 1, wr_centres(spectral));
}

wr_status wr_flow_project(wr_flow *flow)
{
    const wr_weights weights = flow->weights;
    wr_projection projection = projection_of(flow);
    projection.per_potential = 1 / weights.pressure;
    projection.stores_pressure = must_store_pressure(flow);
    /* The history of the frame scheme holds no pressure. */
    if (projection.stores_pressure && !wr_in_frame(flow->config))
        projection.per_last_pressure = -weights.before / weights.pressure;
    WR_TRY(solve(flow, projection));
    flow->pressure_is_stale = !projection.stores_pressure;
    flow->solenoidal = true;
    if (!in_one_pass(flow->spectral))
        WR_TRY(wr_flow_mirror(flow));
    return wr_flow_settles_late(flow) ? WR_OK : wr_flow_send_ghosts(flow);
}

wr_status wr_flow_get_history(wr_flow *flow, int axis, int level, double *host)
{
    wr_spectral *spectral = flow->spectral;
    const wr_levels levels = {level, 1};
    WR_TRY(wr_flow_take_pressure(flow));
    const size_t left = wr_scratch_left(spectral);
    const wr_history_args args = {projection_of(flow),
                                  flow->plain_tendency[axis],
                                  wr_borrow_spectrum(spectral, levels),
                                  axis,
                                  {flow->frame.step.wind[WR_X], flow->frame.step.wind[WR_Y]}};
    wr_status status =
        wr_launch(spectral->device, WR_KERNEL_history, wr_mode_box(spectral, levels, 6), &args);
    if (status == WR_OK)
        status =
            wr_get_synthesized(spectral, WR_AT_state, wr_source_whole(args.history), level, host);
    wr_scratch_restore(spectral, left);
    return status;
}
