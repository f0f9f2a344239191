#include "stats/sample.h"

#include "models/sgs/sgs.h"
#include "models/turbines/turbines.h"
#include "spectral/exchange.h"
#include "spectral/scratch.h"
#include "stats/sample_kernels.h"

enum { LEAST_DEPTH = 4 }; /* a slab repeats a level or two of its neighbours */

int wr_sample_depth(const wr_sim_view *view)
{
    return wr_min_int(wr_max_int(view->spectral->slab_depth / 2, LEAST_DEPTH),
                      wr_faces(view->spectral).count);
}

wr_levels wr_field_levels(const wr_spectral *spectral, wr_field field, wr_levels levels)
{
    return wr_common_levels(levels, wr_field_table[field].on_faces ? wr_all_faces(spectral)
                                                                   : wr_all_centres(spectral));
}

/* With what is made on the way to them. */
static wr_fields with_companions(wr_fields fields)
{
    return fields | (wr_has_field(fields, WR_FIELD_P) ? WR_VELOCITY : 0) |
           (fields & WR_VORTICITY ? WR_VORTICITY : 0) | (fields & WR_STRESS ? WR_STRESS : 0) |
           (fields & WR_HEAT_FLUX ? WR_STRESS | WR_HEAT_FLUX : 0);
}

/* Every field gets room for the level above too. */
wr_status wr_sample_reserve(const wr_sim_view *view, wr_fields fields, int levels)
{
    wr_spectral *spectral = view->spectral;
    const wr_fields made = with_companions(fields);
    const size_t spectra = made & (WR_VORTICITY | WR_STRESS) ? WR_SAMPLED_AT_ONCE : 0;
    return wr_transforms_reserve(
        spectral, __builtin_popcountll(made) * wr_borrowed_planes_bytes(spectral, levels + 1) +
                      spectra * wr_borrowed_spectrum_bytes(spectral, levels + 1));
}

wr_status wr_sample_begin(const wr_sim_view *view, wr_fields fields, wr_sample *sample)
{
    sample->pressure_datum = 0;
    if (!wr_has_field(fields, WR_FIELD_P))
        return WR_OK;
    wr_flow *flow = view->flow;
    const wr_levels lowest = {0, 1};
    WR_TRY(wr_flow_take_pressure(flow));
    WR_TRY(wr_get_plane_means(view->spectral, flow->pressure, lowest, &sample->pressure_datum));
    /* The datum includes the kinetic energy over the ground, in whichever frame p was found. */
    for (int axis = 0; axis < 2 && wr_in_frame(view->config); axis++) {
        const double frame = flow->frame.step.wind[axis];
        double wind;
        WR_TRY(wr_get_plane_means(view->spectral, flow->velocity[axis], lowest, &wind));
        sample->pressure_datum += frame * (wind - frame / 2);
    }
    return WR_OK;
}

wr_spectrum wr_spectrum_of(const wr_sim_view *view, wr_field field)
{
    return field == WR_FIELD_P       ? view->flow->pressure
           : field == WR_FIELD_THETA ? view->flow->slots.scalar.value
                                     : view->flow->velocity[field];
}

static wr_status sample_state(const wr_sim_view *view, wr_fields fields, wr_levels levels,
                              wr_sample *sample)
{
    wr_spectral *spectral = view->spectral;
    const wr_levels centres = wr_field_levels(spectral, WR_FIELD_U, levels);
    const wr_planes *planes = sample->planes;
    wr_source sources[WR_FIELD_P + 1];
    wr_planes to[WR_FIELD_P + 1];
    int count = 0;
    for (wr_field field = 0; field <= WR_FIELD_P; field++)
        if (wr_has_field(fields, field)) {
            sources[count] = wr_source_whole(wr_spectrum_of(view, field));
            to[count++] = planes[field];
        }
    WR_TRY(wr_synthesize(spectral, sources, to, count, centres));

    const bool pressure = wr_has_field(fields, WR_FIELD_P);
    const wr_source w = wr_source_whole(view->flow->velocity[WR_Z]);
    if (pressure || (wr_has_field(fields, WR_FIELD_W) && centres.count < levels.count))
        WR_TRY(wr_synthesize(spectral, &w, &planes[WR_FIELD_W], 1,
                             (wr_levels){levels.first + centres.count, 1}));
    const double *frame = view->flow->frame.step.wind;
    const wr_sample_pressure_args args = {spectral->layout,
                                          {planes[0], planes[1], planes[2]},
                                          planes[WR_FIELD_P],
                                          sample->pressure_datum,
                                          {frame[0], frame[1]}};
    return pressure ? wr_launch(spectral->device, WR_KERNEL_sample_pressure,
                                wr_point_box(spectral, centres, 5), &args)
                    : WR_OK;
}

/* Three gradients, from number `first` of sample_kernels.h on. */
static wr_status sample_gradients(const wr_sim_view *view, int first, wr_levels levels,
                                  const wr_planes *to)
{
    wr_spectral *spectral = view->spectral;
    const size_t left = wr_scratch_left(spectral);
    wr_sample_gradients_args args = {
        .layout = spectral->layout, .source = wr_flow_flux_args(view->flow), .first = first};
    wr_source sources[WR_SAMPLED_AT_ONCE];
    for (int n = 0; n < WR_SAMPLED_AT_ONCE; n++) {
        args.to[n] = wr_borrow_spectrum(spectral, levels);
        sources[n] = wr_source_resolved(args.to[n]);
    }
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_sample_gradients,
                     wr_mode_box(spectral, levels, 12), &args));
    WR_TRY(wr_synthesize(spectral, sources, to, WR_SAMPLED_AT_ONCE, levels));
    wr_scratch_restore(spectral, left);
    return WR_OK;
}

static wr_status add(wr_spectral *spectral, wr_levels levels, wr_add_planes_args args)
{
    args.layout = spectral->layout;
    return wr_launch(spectral->device, WR_KERNEL_add_planes, wr_point_box(spectral, levels, 3),
                     &args);
}

static wr_status sample_vorticity(const wr_sim_view *view, wr_levels levels, const wr_planes *omega)
{
    wr_spectral *spectral = view->spectral;
    WR_TRY(sample_gradients(view, WR_FIRST_VORTICITY, levels, omega));
    for (int side = WR_FLOOR; side <= WR_TOP; side++) {
        const wr_boundary *boundary = &view->flow->walls.law[side].side;
        const int face = side == WR_FLOOR ? 0 : spectral->grid.nz;
        for (int axis = 0; axis < 2 && boundary->wall && wr_among(levels, face); axis++) {
            const wr_planes shear = wr_plane_view(spectral, boundary->planes,
                                                  axis ? WR_WALL_DU_DZ : WR_WALL_DV_DZ, face);
            WR_TRY(add(
                spectral, (wr_levels){face, 1},
                (wr_add_planes_args){.to = omega[axis], .from = shear, .weight = axis ? 1 : -1}));
        }
    }
    return WR_OK;
}

/* A centre needs the tick above it, and the top face's heat flux the tick below. */
static wr_levels flux_ticks(const wr_spectral *spectral, wr_levels levels)
{
    const int cells = spectral->grid.nz, first = wr_min_int(levels.first, cells - 1);
    return (wr_levels){first, wr_min_int(wr_levels_end(levels), cells) + 1 - first};
}

static wr_status sample_fluxes(const wr_sim_view *view, bool heated, wr_levels ticks,
                               const wr_planes *fluxes)
{
    wr_spectral *spectral = view->spectral;
    const int count = heated ? WR_FLUXES : WR_HEAT_X;
    wr_sample_fluxes_args args = {.layout = spectral->layout,
                                  .source = wr_flow_flux_args(view->flow),
                                  .edits = view->flow->slots.edits,
                                  .heated = heated,
                                  .first_tick = ticks.first,
                                  .ticks = ticks.count};
    for (int n = 0; n < count; n++)
        args.planes[n] = fluxes[n];
    for (int n = 0; n < count; n += WR_SAMPLED_AT_ONCE)
        WR_TRY(sample_gradients(view, n, ticks, fluxes + n));
    return wr_launch(spectral->device, WR_KERNEL_sample_fluxes,
                     wr_point_box(spectral, (wr_levels){0, 1}, 2 * count * ticks.count), &args);
}

static wr_status sample_coefficient(const wr_sim_view *view, wr_levels levels, wr_planes *cs2)
{
    const wr_planes stored = view->flow->slots.eddies.coefficient;
    if (stored.data) {
        *cs2 = stored;
        return WR_OK;
    }
    WR_TRY(wr_fill_planes(view->spectral, *cs2, levels, 0));
    return add(
        view->spectral, levels,
        (wr_add_planes_args){.to = *cs2, .by_level = wr_sgs_uniform_cs2(view->sgs), .weight = 1});
}

static wr_status sample_force(const wr_sim_view *view, int axis, wr_levels levels, wr_planes force)
{
    WR_TRY(wr_fill_planes(view->spectral, force, levels, 0));
    return wr_turbines_sample_force(view->turbines, axis, levels, force);
}

wr_status wr_sample_slab(const wr_sim_view *view, wr_fields fields, wr_levels levels,
                         wr_sample *sample)
{
    wr_spectral *spectral = view->spectral;
    const wr_fields made = with_companions(fields);
    const wr_levels ticks = flux_ticks(spectral, levels);
    wr_planes *planes = sample->planes;
    for (wr_field field = 0; field <= WR_FIELD_FZ; field++)
        if (wr_has_field(made, field))
            planes[field] = wr_borrow_planes(spectral, ticks);
    if (made & WR_FIELDS(U, P))
        WR_TRY(sample_state(view, made, levels, sample));
    if (made & WR_VORTICITY)
        WR_TRY(sample_vorticity(view, levels, &planes[WR_FIELD_OMEGA_X]));
    if (made & WR_STRESS)
        WR_TRY(sample_fluxes(view, made & WR_HEAT_FLUX, ticks, &planes[WR_FIELD_TAU_XX]));
    if (wr_has_field(made, WR_FIELD_CS2))
        WR_TRY(sample_coefficient(view, levels, &planes[WR_FIELD_CS2]));
    for (int axis = 0; axis < 3; axis++)
        if (wr_has_field(made, WR_FIELD_FX + axis))
            WR_TRY(sample_force(view, axis, levels, planes[WR_FIELD_FX + axis]));
    return WR_OK;
}
