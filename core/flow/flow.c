/* The flow's state. */
#include "flow/flow.h"

#include "case/units.h"
#include "flow/diagnostics.h"
#include "flow/pressure.h"
#include "io/ground.h"
#include "spectral/scratch.h"

#include <stdlib.h>

double wr_molecular_viscosity(const wr_config *config)
{
    return config->model.nu_molec / wr_unit_size(config, &wr_viscosity_unit);
}

static wr_status set_up(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    for (int axis = 0; axis < 3; axis++) {
        const wr_levels levels = axis == WR_Z ? wr_faces(spectral) : wr_centres(spectral);
        WR_TRY(wr_spectrum_alloc(spectral, wr_with_ghosts(spectral, levels, WR_GHOSTS),
                                 &flow->velocity[axis]));
        WR_TRY(wr_spectrum_alloc(spectral, levels, &flow->tendency[axis]));
    }
    WR_TRY(wr_spectrum_alloc(spectral, wr_with_ghosts(spectral, wr_centres(spectral), 1),
                             &flow->pressure));
    wr_halo_reserve(spectral, 3 * WR_GHOSTS + 1);
    /* For wr_flow_start. */
    WR_TRY(wr_transforms_reserve(spectral, 3 * wr_borrowed_planes_bytes(spectral, 1)));
    WR_TRY(wr_walls_create(flow));
    WR_TRY(wr_frame_create(flow));
    WR_TRY(wr_pressure_create(flow));
    return wr_diagnostics_create(flow);
}

wr_status wr_flow_create(wr_spectral *spectral, const wr_config *config, wr_flow **out)
{
    wr_flow *flow = calloc(1, sizeof *flow);
    if (!flow)
        return wr_out_of_memory(spectral->device->log);
    flow->spectral = spectral;
    flow->config = config;
    flow->start_roughness = config->flow_cond.zo;
    const wr_status status = set_up(flow);
    if (status == WR_OK)
        *out = flow;
    else
        wr_flow_destroy(flow);
    return status;
}

void wr_flow_destroy(wr_flow *flow)
{
    if (flow)
        free(flow->host_sums);
    free(flow);
}

double wr_flow_ground(const wr_flow *flow, double x, double y)
{
    const double *ground = flow->slots.solid.ground;
    return ground ? wr_ground_at(flow->spectral->grid, ground, x, y, NULL) : 0;
}

wr_strain_source wr_flow_strain(const wr_flow *flow)
{
    return (wr_strain_source){{flow->velocity[0], flow->velocity[1], flow->velocity[2]},
                              flow->spectral->column,
                              {flow->walls.law[WR_FLOOR].side, flow->walls.law[WR_TOP].side}};
}

/* The tendency needs none: its spare modes feed only those of the velocity. */
wr_status wr_flow_mirror(wr_flow *flow)
{
    const wr_spectrum state[] = {flow->velocity[0], flow->velocity[1], flow->velocity[2],
                                 flow->pressure};
    return wr_mirror_modes(flow->spectral, state, flow->pressure_is_stale ? 3 : 4,
                           wr_centres(flow->spectral));
}

wr_status wr_flow_send_ghosts(wr_flow *flow)
{
    for (int axis = 0; axis < 3; axis++)
        wr_halo_of_spectrum(flow->spectral, flow->velocity[axis], WR_GHOSTS);
    return wr_links_leave_under_way(flow->spectral->links, WR_AT_halo);
}

wr_status wr_flow_await_ghosts(wr_flow *flow)
{
    return wr_links_finish(flow->spectral->links);
}

wr_status wr_flow_share_velocity(wr_flow *flow)
{
    WR_TRY(wr_flow_send_ghosts(flow));
    return wr_flow_await_ghosts(flow);
}

wr_status wr_flow_share_low_velocity(wr_flow *flow, int end)
{
    for (int axis = 0; axis < 3; axis++)
        wr_halo_of_low_spectrum(flow->spectral, flow->velocity[axis], WR_GHOSTS, end);
    return wr_links_exchange(flow->spectral->links, WR_AT_halo);
}

wr_status wr_flow_share_low_pressure(wr_flow *flow, int end)
{
    wr_halo_of_low_spectrum(flow->spectral, flow->pressure, 1, end);
    return wr_links_exchange(flow->spectral->links, WR_AT_halo);
}

wr_status wr_flow_share_pressure(wr_flow *flow)
{
    return wr_flow_share_low_pressure(flow, flow->spectral->grid.nz);
}

static wr_status clear_levels(wr_spectral *spectral, wr_spectrum field, wr_levels levels)
{
    return wr_zero(spectral->device, wr_spectrum_view(spectral, field, levels.first, 0).data,
                   wr_spectrum_bytes(spectral, levels.count));
}

wr_status wr_flow_accept_import(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    for (int face = 0; face <= spectral->grid.nz; face += spectral->grid.nz) {
        if (!wr_owns(spectral, face))
            continue;
        WR_TRY(clear_levels(spectral, flow->velocity[WR_Z], (wr_levels){face, 1}));
        WR_TRY(clear_levels(spectral, flow->tendency[WR_Z], (wr_levels){face, 1}));
    }
    WR_TRY(clear_levels(spectral, flow->pressure, wr_centres(spectral)));
    flow->solenoidal = flow->pressure_is_stale = false;
    WR_TRY(wr_flow_mirror(flow));
    return wr_flow_share_velocity(flow);
}

wr_status wr_flow_settle_scalar(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    const wr_scalar_slot *scalar = &flow->slots.scalar;
    if (!scalar->on)
        return WR_OK;
    WR_TRY(wr_mirror_modes(spectral, (wr_spectrum[]){scalar->value, scalar->history}, 2,
                           wr_centres(spectral)));
    wr_halo_of_spectrum(spectral, scalar->value, 1);
    return wr_links_exchange(spectral->links, WR_AT_halo);
}

wr_status wr_flow_settle(wr_flow *flow)
{
    wr_spectral *spectral = flow->spectral;
    if (flow->slots.scalar.forced) { /* its ghosts travel with the velocity's */
        WR_TRY(wr_mirror_modes(spectral, &flow->slots.scalar.value, 1, wr_centres(spectral)));
        wr_halo_of_spectrum(spectral, flow->slots.scalar.value, 1);
    }
    if (flow->slots.constrained) {
        flow->solenoidal = false;
        WR_TRY(wr_mirror_modes(spectral, flow->velocity, 3, wr_centres(spectral)));
    }
    return wr_flow_settles_late(flow) ? wr_flow_send_ghosts(flow) : WR_OK;
}
