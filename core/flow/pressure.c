#include "flow/pressure.h"

#include "flow/pressure_kernels.h"
#include "spectral/fused.h"
#include "spectral/scratch.h"

static wr_projection projection_of(const wr_flow *flow)
{
    return (wr_projection){.layout = flow->spectral->layout,
                           .column = flow->spectral->column,
                           .velocity = {flow->velocity[0], flow->velocity[1], flow->velocity[2]},
                           .pressure = flow->pressure,
                           .pivots = flow->pivots};
}

/* The scratch for one row of the mode box, on all levels. */
static size_t row_bytes(const wr_spectral *spectral)
{
    return wr_spectrum_bytes(spectral, spectral->grid.nz) / spectral->layout.nb;
}

wr_status wr_pressure_create(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    flow->pivots = (wr_planes){.points = wr_mode_count(spectral->layout)};
    WR_TRY(wr_alloc_reals(spectral->device, (size_t)flow->pivots.points * spectral->grid.nz,
                          &flow->pivots.data));
    const wr_projection projection = projection_of(flow);
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_pressure_pivots,
                     wr_mode_box(spectral, (wr_levels){0, 1}, 0), &projection));
    if (wr_fused_projects(spectral))
        return wr_fused_request(spectral, &(wr_stage){.kind = WR_PROJECT});
    wr_scratch_reserve(spectral, row_bytes(spectral));
    return WR_OK;
}

typedef struct sweeps {
    wr_spectral *spectral;
    wr_projection projection;
} sweeps;

static wr_status sweep_rows(void *context, wr_levels rows)
{
    const sweeps *s = context;
    wr_spectral *spectral = s->spectral;
    wr_box box = wr_mode_box(spectral, wr_centres(spectral), 9);
    box.nj = rows.count;
    const wr_pressure_eliminate_args args = {
        s->projection,
        {wr_borrow(spectral, rows.count * row_bytes(spectral)), box.ni * box.nj, 0},
        rows.first};
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_pressure_eliminate, box, &args));
    box.reals_moved = 21;
    return wr_launch(spectral->device, WR_KERNEL_pressure_project, box, &args);
}

static wr_status solve(wr_spectral *spectral, wr_projection projection)
{
    if (wr_fused_projects(spectral)) {
        const double bytes = 8.5 * (double)wr_spectrum_bytes(spectral, spectral->grid.nz);
        return wr_fused_run(spectral, &(wr_stage){.kind = WR_PROJECT, .args = &projection},
                            "pressure", bytes);
    }
    const int all = spectral->layout.nb;
    const size_t fit = wr_scratch_left(spectral) / row_bytes(spectral);
    const int turns = fit < (size_t)all ? wr_ceil_div(all, (int)fit) : 1;
    return wr_for_each_slab(spectral, (wr_levels){0, all}, wr_ceil_div(all, turns), sweep_rows,
                            &(sweeps){spectral, projection});
}

wr_status wr_flow_project(wr_flow *flow, wr_weights weights)
{
    wr_projection projection = projection_of(flow);
    projection.per_potential = 1 / weights.pressure;
    projection.per_last_pressure = -weights.before / weights.pressure;
    WR_TRY(solve(flow->spectral, projection));
    flow->solenoidal = true;
    return wr_flow_mirror(flow);
}
