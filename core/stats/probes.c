#include "stats/probes.h"

#include "spectral/scratch.h"

#include <stdlib.h>
#include <string.h>

enum { REACH = 2 }; /* a patch reads this many levels above its `centre` */

wr_patch wr_patch_on_level(wr_grid grid, double x, double y, int centre)
{
    const wr_bracket i = wr_periodic_bracket(0, x / grid.dx, grid.nx);
    const wr_bracket j = wr_periodic_bracket(0, y / grid.dy, grid.ny);
    return (wr_patch){i.low, j.low, centre, centre, i.t, j.t, 0, 0.5};
}

wr_patch wr_patch_at(wr_grid grid, double x, double y, double z)
{
    const wr_bracket centres = wr_bracket_at(grid, false, z);
    const wr_bracket faces = wr_bracket_at(grid, true, z);
    wr_patch patch = wr_patch_on_level(grid, x, y, centres.low);
    patch.t_centre = centres.t;
    patch.face = faces.low;
    patch.t_face = faces.t;
    return patch;
}

static wr_fields probed_fields(const wr_sim_view *view)
{
    return wr_view_is_heated(view) ? WR_STATE : WR_VELOCITY;
}

static size_t patch_values(const wr_probes *probes)
{
    return (size_t)probes->args.slots * probes->args.rows * probes->args.columns;
}

/* The number of patches below a level. */
static int patches_below(const wr_probes *probes, int level)
{
    int low = 0;
    for (int high = probes->count; low < high;) {
        const int middle = (low + high) / 2;
        if (probes->patches[middle].centre < level)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void sort_by_level(wr_probes *probes, const wr_patch *patches)
{
    const wr_spectral *spectral = probes->view->spectral;
    const int cells = spectral->grid.nz;
    int *next = memset(probes->place + probes->count, 0, ((size_t)cells + 1) * sizeof *next);
    for (int n = 0; n < probes->count; n++)
        next[patches[n].centre + 1]++;
    for (int k = 0; k < cells; k++)
        next[k + 1] += next[k];
    for (int n = 0; n < probes->count; n++) {
        probes->place[n] = next[patches[n].centre]++;
        probes->patches[probes->place[n]] = patches[n];
    }
    probes->first = patches_below(probes, wr_centres(spectral).first);
    probes->end = patches_below(probes, wr_levels_end(wr_centres(spectral)));
}

/* Of the patches from `first` on, those that one sample serves. Returns the end of them. */
static int next_batch(const wr_probes *probes, int first, wr_levels *levels)
{
    const int lowest = probes->patches[first].centre;
    const int end =
        wr_min_int(patches_below(probes, lowest + wr_sample_depth(probes->view)), probes->end);
    *levels =
        wr_common_levels((wr_levels){lowest, probes->patches[end - 1].centre + REACH + 1 - lowest},
                         wr_all_faces(probes->view->spectral));
    return end;
}

/* For `count` patches on this rank. */
static wr_status make_mailbox(wr_probes *probes, size_t count)
{
    WR_TRY(wr_mailbox_create(probes->view->spectral->device, WR_AT_output_planes,
                             count * patch_values(probes) * sizeof(double), &probes->mailbox));
    probes->args.values = probes->mailbox.device;
    return WR_OK;
}

static wr_status prepare_fixed(wr_probes *probes, const wr_patch *patches)
{
    const wr_sim_view *view = probes->view;
    sort_by_level(probes, patches);
    const size_t own = (size_t)(probes->end - probes->first);
    wr_levels levels;
    if (own == 0)
        return WR_OK;
    for (int first = probes->first; first < probes->end;) {
        first = next_batch(probes, first, &levels);
        WR_TRY(wr_sample_reserve(view, probed_fields(view), levels.count));
    }
    WR_TRY(wr_alloc_table(view->spectral->device, probes->patches + probes->first,
                          own * sizeof(wr_patch), (void *)&probes->args.patches));
    return make_mailbox(probes, own);
}

static wr_status prepare_movable(wr_probes *probes)
{
    const wr_sim_view *view = probes->view;
    WR_TRY(wr_sample_reserve(view, probed_fields(view), wr_sample_depth(view) + REACH));
    WR_TRY(wr_alloc(view->spectral->device, probes->count * sizeof(wr_patch),
                    (void *)&probes->args.patches));
    return make_mailbox(probes, probes->count);
}

wr_status wr_probes_create(const wr_sim_view *view, const wr_patch *patches, int count, int columns,
                           int rows, bool with_w_centre, wr_probes *probes)
{
    const wr_spectral *spectral = view->spectral;
    wr_probe_args *args = &probes->args;
    probes->view = view;
    probes->count = count;
    *args = (wr_probe_args){
        .layout = spectral->layout, .cells = spectral->grid.nz, .columns = columns, .rows = rows};
    for (int c = 0; c < WR_PROBED; c++) {
        const bool wanted =
            c == WR_PROBED_W_CENTRE ? with_w_centre : wr_has_field(probed_fields(view), c);
        args->slot[c] = wanted ? args->slots++ : -1;
    }
    probes->patches = calloc(count, sizeof *probes->patches);
    probes->place = calloc((size_t)count + spectral->grid.nz + 1, sizeof *probes->place);
    probes->values =
        calloc(wr_view_writes(view) ? count * patch_values(probes) : 1, sizeof *probes->values);
    if (!probes->patches || !probes->place || !probes->values)
        return wr_out_of_memory(view->log);
    return patches ? prepare_fixed(probes, patches) : prepare_movable(probes);
}

wr_status wr_probes_move(wr_probes *probes, const wr_patch *patches)
{
    sort_by_level(probes, patches);
    const size_t own = (size_t)(probes->end - probes->first);
    return own > 0 ? wr_upload(probes->view->spectral->device, WR_AT_output_planes,
                               (void *)probes->args.patches, probes->patches + probes->first,
                               own * sizeof(wr_patch))
                   : WR_OK;
}

void wr_probes_destroy(wr_probes *probes)
{
    free(probes->patches);
    free(probes->place);
    free(probes->values);
}

wr_status wr_probes_request(wr_probes *probes)
{
    const wr_sim_view *view = probes->view;
    wr_spectral *spectral = view->spectral;
    wr_probe_args *args = &probes->args;
    const size_t left = wr_scratch_left(spectral);
    for (int first = probes->first, end; first < probes->end; first = end) {
        wr_levels levels;
        wr_sample sample = {0};
        end = next_batch(probes, first, &levels);
        WR_TRY(wr_sample_slab(view, probed_fields(view), levels, &sample));
        memcpy(args->state, sample.planes, sizeof args->state);
        const wr_box box = {args->columns, args->rows, end - first, first - probes->first,
                            .reals_moved = 0};
        WR_TRY(wr_launch(spectral->device, WR_KERNEL_probe, box, args));
        wr_scratch_restore(spectral, left);
    }
    return probes->end > probes->first
               ? wr_mailbox_post(spectral->device, &probes->mailbox, WR_TO_HOST)
               : WR_OK;
}

wr_status wr_probes_collect(wr_probes *probes)
{
    wr_spectral *spectral = probes->view->spectral;
    const bool root = wr_view_writes(probes->view);
    if (probes->end > probes->first) {
        WR_TRY(wr_mailbox_wait(spectral->device, &probes->mailbox));
        if (root)
            memcpy(probes->values, probes->mailbox.host,
                   probes->end * patch_values(probes) * sizeof(double));
    }
    for (int rank = 1; rank < spectral->ranks.count; rank++) {
        const wr_levels slab = wr_faces_of_rank(spectral, rank);
        const size_t first = patches_below(probes, slab.first) * patch_values(probes);
        const size_t end = patches_below(probes, wr_levels_end(slab)) * patch_values(probes);
        if (end > first)
            WR_TRY(wr_ranks_to_root(spectral->ranks, rank,
                                    root ? probes->values + first : probes->mailbox.host,
                                    (end - first) * sizeof(double)));
    }
    return WR_OK;
}

const double *wr_probes_values(const wr_probes *probes, int patch, int component)
{
    const wr_probe_args *args = &probes->args;
    return probes->values + probes->place[patch] * patch_values(probes) +
           (size_t)args->slot[component] * args->rows * args->columns;
}
