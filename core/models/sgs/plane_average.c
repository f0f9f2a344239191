#include "models/sgs/plane_average.h"

#include "models/sgs/plane_average_kernels.h"
#include "spectral/scratch.h"

wr_status wr_plane_average_create(wr_dynamic *dynamic, wr_plane_average *out)
{
    wr_spectral *spectral = dynamic->flow->spectral;
    out->dynamic = dynamic;
    return wr_alloc(spectral->device,
                    sizeof(double) * 2 * WR_MOMENT_PLANES * wr_faces(spectral).count, &out->sums);
}

static wr_status sum_slab(void *context, wr_levels levels)
{
    const wr_plane_average *average = context;
    wr_dynamic *dynamic = average->dynamic;
    wr_spectral *spectral = dynamic->flow->spectral;
    const wr_levels all = wr_faces(spectral);
    wr_dynamic_slab slab;
    WR_TRY(wr_dynamic_terms(dynamic, levels, &slab));
    for (int scale = 0; scale < dynamic->scales; scale++)
        for (int plane = 0; plane < wr_dynamic_planes(dynamic); plane++) {
            const size_t row = (size_t)(scale * WR_MOMENT_PLANES + plane) * all.count;
            WR_TRY(wr_sum_planes(spectral, slab.terms[scale][plane], levels,
                                 average->sums + row + (levels.first - all.first)));
        }
    return WR_OK;
}

wr_status wr_plane_average_update(wr_plane_average *average, double *cs2, double *length2)
{
    const wr_dynamic *dynamic = average->dynamic;
    wr_spectral *spectral = dynamic->flow->spectral;
    const wr_levels all = wr_faces(spectral);
    WR_TRY(wr_for_each_slab(spectral, all, dynamic->depth, sum_slab, average));
    const wr_plane_coefficient_args args = {average->sums,
                                            all.count,
                                            dynamic->model == WR_SCALE_DEPENDENT,
                                            dynamic->widths + all.first,
                                            cs2 + all.first,
                                            length2 + all.first};
    return wr_launch(spectral->device, WR_KERNEL_plane_coefficient,
                     (wr_box){all.count, 1, 1, 0, .reals_moved = 0}, &args);
}
