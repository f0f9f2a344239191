#include "models/sgs/dynamic.h"

#include "case/window.h"
#include "spectral/march.h"
#include "spectral/scratch.h"

#include <stdlib.h>

_Static_assert(sizeof(wr_germano_args) <= WR_MAX_ARGS_BYTES, "the arguments must fit");

enum { PRODUCTS = 12 };

double wr_grid_width(wr_grid grid, int level)
{
    return cbrt(grid.dx * grid.dy * wr_face_dz(grid, level));
}

static wr_status make_widths(wr_spectral *spectral, const wr_filter_width **out)
{
    const wr_grid grid = spectral->grid;
    wr_filter_width *widths = calloc((size_t)grid.nz + 1, sizeof *widths);
    if (!widths)
        return wr_out_of_memory(spectral->device->log);
    for (int k = 0; k <= grid.nz; k++)
        widths[k] = (wr_filter_width){wr_grid_width(grid, k),
                                      wr_grid_width(grid, 0) / wr_grid_width(grid, k)};
    const wr_status status =
        wr_alloc_table(spectral->device, widths, (grid.nz + 1) * sizeof *widths, (void *)out);
    free(widths);
    return status;
}

static bool is_lagrangian(const wr_dynamic *dynamic)
{
    return dynamic->model >= WR_LAGRANGIAN_SIMILAR;
}

static bool keeps_strain_size(const wr_dynamic *dynamic)
{
    return is_lagrangian(dynamic) && dynamic->flow->config->flow_cond.inflow_type != WR_INFLOW_NONE;
}

int wr_dynamic_planes(const wr_dynamic *dynamic)
{
    return dynamic->model == WR_SCALE_DEPENDENT ? WR_MOMENT_PLANES : WR_GERMANO_PLANES;
}

/* The wider filter's band lies within the narrower one's, so that serves both. */
static wr_job products_job(const wr_dynamic *dynamic, bool solenoidal, const wr_products_args *args)
{
    wr_job job = solenoidal ? WR_JOB(solenoidal_products, args) : WR_JOB(products, args);
    job.band_out = dynamic->filters[0].band;
    return job;
}

static wr_job contraction_job(const wr_dynamic *dynamic, bool solenoidal, int scale,
                              const wr_germano_args *args)
{
    wr_job job = solenoidal ? WR_JOB(solenoidal_germano, args) : WR_JOB(germano, args);
    if (dynamic->model == WR_SCALE_DEPENDENT)
        job = solenoidal ? WR_JOB(solenoidal_moments, args) : WR_JOB(moments, args);
    job.band_in = dynamic->filters[scale].band;
    return job;
}

/* Only the first step of a run can find the wind otherwise. An inflow has yet to set its slot. */
static bool is_mostly_solenoidal(const wr_flow *flow)
{
    return !flow->slots.constrained && !wr_fringe_blends(flow->config);
}

static wr_status prepare_marches(const wr_dynamic *dynamic)
{
    wr_spectral *spectral = dynamic->flow->spectral;
    const int planes = dynamic->scales * wr_dynamic_planes(dynamic) + 3 * is_lagrangian(dynamic) +
                       keeps_strain_size(dynamic);
    const size_t borrowed = PRODUCTS * wr_borrowed_spectrum_bytes(spectral, dynamic->depth) +
                            planes * wr_borrowed_planes_bytes(spectral, dynamic->depth);
    for (int solenoidal = 0; solenoidal < 2; solenoidal++) {
        wr_job jobs[3] = {products_job(dynamic, solenoidal, NULL)};
        for (int scale = 0; scale < dynamic->scales; scale++)
            jobs[1 + scale] = contraction_job(dynamic, solenoidal, scale, NULL);
        for (int n = 0; n <= dynamic->scales; n++) {
            jobs[n].seldom = solenoidal != is_mostly_solenoidal(dynamic->flow);
            WR_TRY(wr_march_prepare(spectral, jobs[n], dynamic->depth, borrowed));
        }
    }
    return WR_OK;
}

wr_status wr_dynamic_create(wr_flow *flow, wr_dynamic *out)
{
    wr_spectral *spectral = flow->spectral;
    const wr_model_config *model = &flow->config->model;
    const bool two_scales =
        model->sgs_model == WR_SCALE_DEPENDENT || model->sgs_model == WR_LAGRANGIAN_DEPENDENT;
    /* A level of an update takes up to twice the scratch of a level of the flow's march. */
    *out = (wr_dynamic){.flow = flow,
                        .model = model->sgs_model,
                        .scales = two_scales ? 2 : 1,
                        .depth = wr_ceil_div(spectral->slab_depth, 2),
                        .filters = {flow->walls.filter}};
    WR_TRY(make_widths(spectral, &out->widths));
    for (int scale = 0; scale < out->scales; scale++)
        if (!out->filters[scale].band.a)
            WR_TRY(
                wr_test_filter_create(spectral, model->ifilter, 2 << scale, &out->filters[scale]));
    for (int side = WR_FLOOR; side <= WR_TOP; side++)
        WR_TRY(wr_spectrum_alloc(spectral, (wr_levels){0, 2}, &out->wall_shear[side]));
    return prepare_marches(out);
}

wr_status wr_dynamic_begin(wr_dynamic *dynamic)
{
    wr_spectral *spectral = dynamic->flow->spectral;
    wr_planes gradients[2];
    wr_sink sinks[2];
    int walls = 0;
    for (int side = WR_FLOOR; side <= WR_TOP; side++) {
        const wr_boundary *boundary = &dynamic->flow->walls.law[side].side;
        if (!wr_wall_is_here(dynamic->flow, side))
            continue;
        gradients[walls] = wr_plane_view(spectral, boundary->planes, WR_WALL_DU_DZ, 0);
        sinks[walls++] = wr_sink_into(dynamic->wall_shear[side]);
    }
    return wr_analyze(spectral, gradients, sinks, walls, (wr_levels){0, 2});
}

/* As in LESGO, V takes a quarter of the nearest w at a wall, where the strain takes half; and all
 * models but the last do so on a free-slip floor too. */
wr_dynamic_source wr_dynamic_source_of(const wr_dynamic *dynamic)
{
    wr_dynamic_source source = {.strain = wr_flow_strain(dynamic->flow)};
    const bool floor_has_w =
        source.strain.side[WR_FLOOR].wall || dynamic->model != WR_LAGRANGIAN_DEPENDENT;
    source.end_w_share[WR_FLOOR] = floor_has_w ? 0.25 : 0;
    source.end_w_share[WR_TOP] = source.strain.side[WR_TOP].wall ? 0.25 : 0;
    return source;
}

void wr_dynamic_borrow_wind(const wr_dynamic *dynamic, wr_levels levels, wr_products_args *products,
                            wr_dynamic_slab *out)
{
    wr_spectral *spectral = dynamic->flow->spectral;
    *out = (wr_dynamic_slab){0};
    for (int axis = 0; axis < 3 && is_lagrangian(dynamic); axis++)
        products->wind[axis] = out->wind[axis] = wr_borrow_planes(spectral, levels);
    if (keeps_strain_size(dynamic))
        products->strain_size = out->strain_size = wr_borrow_planes(spectral, levels);
}

wr_status wr_dynamic_terms(wr_dynamic *dynamic, wr_levels levels, wr_dynamic_slab *out)
{
    wr_spectral *spectral = dynamic->flow->spectral;
    const bool solenoidal = dynamic->flow->solenoidal;
    wr_products_args products = {.source = wr_dynamic_source_of(dynamic)};
    for (int field = 0; field < PRODUCTS; field++)
        products.source.products[field] = wr_borrow_spectrum(spectral, levels);
    wr_dynamic_borrow_wind(dynamic, levels, &products, out);

    for (int scale = 0; scale < dynamic->scales; scale++) {
        /* LESGO's model 3 filters the products of an already filtered V at its second scale. */
        products.wind_gain = scale == 0 ? NULL : dynamic->filters[0].gain;
        if (scale == 0 || dynamic->model == WR_SCALE_DEPENDENT)
            WR_TRY(wr_march(spectral, products_job(dynamic, solenoidal, &products), levels));
        wr_germano_args germano = {.source = products.source,
                                   .wall_shear = {dynamic->wall_shear[0], dynamic->wall_shear[1]},
                                   .gain = dynamic->filters[scale].gain,
                                   .ratio = 2 << scale,
                                   .widths = dynamic->widths};
        for (int plane = 0; plane < wr_dynamic_planes(dynamic); plane++)
            germano.to[plane] = out->terms[scale][plane] = wr_borrow_planes(spectral, levels);
        WR_TRY(wr_march(spectral, contraction_job(dynamic, solenoidal, scale, &germano), levels));
    }
    return WR_OK;
}
