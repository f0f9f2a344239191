#include "stats/energy_exchange.h"

#include "models/turbines/turbines.h"
#include "spectral/scratch.h"
#include "stats/sample.h"

#include <stdlib.h>

enum { STRESSES = 6 };

/* The lower and upper faces of the rank's own cells. */
static wr_levels old_w_levels(const wr_spectral *spectral)
{
    return (wr_levels){wr_centres(spectral).first, wr_centres(spectral).count + 1};
}

wr_status wr_energy_exchange_create(const wr_sim_view *view, wr_energy_exchange *e)
{
    wr_spectral *spectral = view->spectral;
    const size_t faces = wr_all_faces(spectral).count;
    e->view = view;
    e->stress_work = calloc(faces * WR_STRESS_WORK_COUNT, sizeof(double));
    e->eddy_flux = calloc(faces * WR_EDDY_FLUX_COUNT, sizeof(double));
    e->force_work = calloc(faces * WR_FORCE_WORK_COUNT, sizeof(double));
    if (!e->stress_work || !e->eddy_flux || !e->force_work)
        return wr_out_of_memory(view->log);
    WR_TRY(wr_plane_means_create(view, &e->start));
    WR_TRY(wr_plane_means_create(view, &e->end));
    WR_TRY(wr_alloc(spectral->device, faces * WR_MAX_REDUCED * sizeof(double), &e->device_sums));
    WR_TRY(wr_spectrum_alloc(spectral, old_w_levels(spectral), &e->old_w));
    /* The stress at the points and as spectra is the most that a slab holds. */
    const int levels = wr_sample_depth(view) + 1;
    WR_TRY(wr_sample_reserve(view, WR_STRESS, levels - 1));
    return wr_transforms_reserve(spectral,
                                 STRESSES * (wr_borrowed_planes_bytes(spectral, levels) +
                                             wr_borrowed_spectrum_bytes(spectral, levels)));
}

void wr_energy_exchange_destroy(wr_energy_exchange *e)
{
    wr_plane_means_destroy(&e->start);
    wr_plane_means_destroy(&e->end);
    free(e->stress_work);
    free(e->eddy_flux);
    free(e->force_work);
}

/* The spectra of `count` fields from `first` on, in borrowed scratch. */
static wr_status sample_spectra(const wr_sim_view *view, wr_field first, int count, wr_levels slab,
                                wr_spectrum *spectra)
{
    wr_sample sample = {0};
    wr_sink sinks[STRESSES];
    WR_TRY(wr_sample_slab(view, WR_ONLY(first + count) - WR_ONLY(first), slab, &sample));
    for (int n = 0; n < count; n++)
        sinks[n] = wr_sink_into(spectra[n] = wr_borrow_spectrum(view->spectral, slab));
    return wr_analyze(view->spectral, sample.planes + first, sinks, count, slab);
}

static double *sums_of(const wr_energy_exchange *e, wr_levels slab, int width)
{
    return e->device_sums + (size_t)slab.first * width;
}

static wr_status sum_stress_work(void *context, wr_levels slab)
{
    const wr_energy_exchange *e = context;
    wr_spectral *spectral = e->view->spectral;
    const wr_spectrum *u = e->view->flow->velocity;
    wr_stress_work_args args = {spectral->layout, spectral->column, .velocity = {u[0], u[1], u[2]}};
    WR_TRY(sample_spectra(e->view, WR_FIELD_TAU_XX, STRESSES, slab, args.stress));
    return wr_reduce(spectral->device, WR_REDUCTION_stress_work, wr_mode_box(spectral, slab, 9),
                     &args, sums_of(e, slab, WR_STRESS_WORK_COUNT));
}

static wr_status sum_eddy_flux(void *context, wr_levels slab)
{
    const wr_energy_exchange *e = context;
    wr_spectral *spectral = e->view->spectral;
    const wr_spectrum *u = e->view->flow->velocity;
    wr_eddy_flux_args args = {spectral->layout, spectral->column, .velocity = {u[0], u[1]}};
    for (int axis = 0; axis < 3; axis++) {
        const wr_levels around = {slab.first - 1, slab.count + 1 + (axis == WR_Z)};
        const wr_source source = wr_source_resolved(u[axis]);
        args.wind[axis] = wr_borrow_planes(spectral, around);
        WR_TRY(wr_synthesize(spectral, &source, &args.wind[axis], 1, around));
    }
    return wr_reduce(spectral->device, WR_REDUCTION_eddy_flux, wr_point_box(spectral, slab, 3),
                     &args, sums_of(e, slab, WR_EDDY_FLUX_COUNT));
}

static wr_status sum_force_work(void *context, wr_levels slab)
{
    const wr_energy_exchange *e = context;
    wr_spectral *spectral = e->view->spectral;
    const wr_flow *flow = e->view->flow;
    wr_force_work_args args = {
        .layout = spectral->layout,
        .column = spectral->column,
        .frame = flow->frame.step,
        .velocity = {flow->velocity[0], flow->velocity[1], flow->velocity[2]},
        .old_w = e->old_w,
        .pressure = flow->pressure,
        .damping = flow->slots.damping};
    if (wr_turbines_count(e->view->turbines) > 0)
        WR_TRY(sample_spectra(e->view, WR_FIELD_FX, 3, slab, args.force));
    return wr_reduce(spectral->device, WR_REDUCTION_force_work, wr_mode_box(spectral, slab, 8),
                     &args, sums_of(e, slab, WR_FORCE_WORK_COUNT));
}

/* Has `sum` reduce the rank's `own` levels, and gives all ranks the whole `table`. */
static wr_status measure(wr_energy_exchange *e, wr_status (*sum)(void *, wr_levels), wr_levels own,
                         int width, double *table)
{
    wr_spectral *spectral = e->view->spectral;
    WR_TRY(wr_for_each_slab(spectral, own, wr_sample_depth(e->view), sum, e));
    WR_TRY(wr_download(spectral->device, WR_AT_diagnostics, table + (size_t)own.first * width,
                       sums_of(e, own, width), sizeof(double) * own.count * width));
    return wr_gather_levels(spectral, wr_all_faces(spectral), width, table);
}

wr_status wr_energy_exchange_begin(wr_energy_exchange *e)
{
    wr_spectral *spectral = e->view->spectral;
    const wr_levels kept = old_w_levels(spectral);
    const wr_spectrum w = wr_spectrum_view(spectral, e->view->flow->velocity[WR_Z], kept.first, 0);
    WR_TRY(wr_copy_within(spectral->device, e->old_w.data, w.data,
                          wr_spectrum_bytes(spectral, kept.count)));
    WR_TRY(measure(e, sum_stress_work, wr_faces(spectral), WR_STRESS_WORK_COUNT, e->stress_work));
    WR_TRY(measure(e, sum_eddy_flux, wr_inner_faces(spectral), WR_EDDY_FLUX_COUNT, e->eddy_flux));
    return wr_measure_moments(&e->start);
}

wr_status wr_energy_exchange_finish(wr_energy_exchange *e)
{
    WR_TRY(wr_flow_take_pressure(e->view->flow));
    WR_TRY(measure(e, sum_force_work, wr_centres(e->view->spectral), WR_FORCE_WORK_COUNT,
                   e->force_work));
    return wr_measure_plane_means(&e->end);
}
