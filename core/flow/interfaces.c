#include "flow/interfaces.h"

#include "spectral/slab.h"

static size_t reals_in(const wr_spectral *spectral, int rows, int each_mode)
{
    return (size_t)wr_in_rows(spectral->layout, rows, each_mode, 0, 0);
}

static size_t ends_bytes(const wr_spectral *spectral, int rows)
{
    return reals_in(spectral, rows, 2 * WR_ENDS) * spectral->device->real_bytes;
}

static void *ends_from(const wr_spectral *spectral, const wr_complex *ends, int row)
{
    return wr_skip_reals(spectral->device, ends, reals_in(spectral, row, 2 * WR_ENDS));
}

static wr_box rows_box(const wr_spectral *spectral, int rows, int level, int reals_moved)
{
    wr_box box = wr_mode_box(spectral, (wr_levels){level, 1}, reals_moved);
    box.nj = rows;
    return box;
}

wr_status wr_interfaces_create(wr_spectral *spectral, wr_projection projection, wr_interfaces *out)
{
    wr_device *device = spectral->device;
    const wr_ranks ranks = spectral->ranks;
    const int all = spectral->layout.nb, rows = wr_share_size(all, ranks.count, ranks.rank);
    *out = (wr_interfaces){
        .spectral = spectral,
        .slab = {.projection = projection, .first_level = wr_centres(spectral).first},
        .share = {.layout = spectral->layout,
                  .column = spectral->column,
                  .slabs = ranks.count,
                  .first_row = wr_share_start(all, ranks.count, ranks.rank),
                  .rows = rows}};
    if (ranks.count == 1)
        return WR_OK;
    wr_links_reserve(spectral->links, ends_bytes(spectral, wr_max_int(all, ranks.count * rows)));
    WR_TRY(wr_alloc(device, ends_bytes(spectral, all), &out->slab.ends));
    WR_TRY(wr_alloc_reals(device, reals_in(spectral, all, 1), &out->slab.down));
    WR_TRY(wr_alloc(device, ends_bytes(spectral, ranks.count * rows), &out->share.ends));
    WR_TRY(wr_alloc_reals(device, reals_in(spectral, ranks.count * rows, WR_GAINS),
                          &out->share.gains));
    return wr_launch(device, WR_KERNEL_interface_gains, rows_box(spectral, rows, 0, 0),
                     &out->share);
}

/* The divergence of the highest centre needs w from the rank above, which arrives meanwhile. */
static wr_status find_ends(const wr_interfaces *interfaces)
{
    wr_spectral *spectral = interfaces->spectral;
    const wr_ranks ranks = spectral->ranks;
    const wr_levels own = wr_centres(spectral);
    const wr_spectrum w = interfaces->slab.projection.velocity[2];
    const size_t bytes = wr_spectrum_bytes(spectral, 1);
    if (ranks.rank > 0)
        wr_links_send(spectral->links, ranks.rank - 1,
                      wr_spectrum_view(spectral, w, own.first, 0).data, bytes);
    if (ranks.rank < ranks.count - 1)
        wr_links_receive(spectral->links, ranks.rank + 1,
                         wr_spectrum_view(spectral, w, wr_levels_end(own), 0).data, bytes);
    WR_TRY(wr_links_start(spectral->links, WR_AT_solve_interface));
    WR_TRY(wr_zero(spectral->device, interfaces->slab.ends,
                   ends_bytes(spectral, spectral->layout.nb)));
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_slab_ends,
                     wr_mode_box(spectral, (wr_levels){own.first, own.count - 1}, 7),
                     &interfaces->slab));
    WR_TRY(wr_links_finish(spectral->links));
    return wr_launch(spectral->device, WR_KERNEL_slab_ends,
                     wr_mode_box(spectral, (wr_levels){wr_levels_end(own) - 1, 1}, 7),
                     &interfaces->slab);
}

/* Deals the rows of each slab's ends to the ranks that solve for them, or returns them. */
static wr_status deal_ends(const wr_interfaces *interfaces, bool back)
{
    wr_spectral *spectral = interfaces->spectral;
    const wr_ranks ranks = spectral->ranks;
    const int all = spectral->layout.nb, rows = interfaces->share.rows;
    for (int turn = 0; turn < ranks.count; turn++) {
        const int peer = (ranks.rank + turn) % ranks.count; /* not all to one rank at once */
        void *place[2] = {
            ends_from(spectral, interfaces->slab.ends, wr_share_start(all, ranks.count, peer)),
            ends_from(spectral, interfaces->share.ends, peer * rows)};
        const size_t bytes[2] = {ends_bytes(spectral, wr_share_size(all, ranks.count, peer)),
                                 ends_bytes(spectral, rows)};
        if (peer == ranks.rank) {
            WR_TRY(wr_copy_within(spectral->device, place[!back], place[back], bytes[0]));
        } else {
            wr_links_send(spectral->links, peer, place[back], bytes[back]);
            wr_links_receive(spectral->links, peer, place[!back], bytes[!back]);
        }
    }
    return wr_links_exchange(spectral->links, WR_AT_solve_interface);
}

wr_status wr_interfaces_solve(wr_interfaces *interfaces)
{
    wr_spectral *spectral = interfaces->spectral;
    const wr_interface_solve_args *share = &interfaces->share;
    if (share->slabs == 1)
        return WR_OK;
    WR_TRY(find_ends(interfaces));
    WR_TRY(deal_ends(interfaces, false));
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_interface_solve,
                     rows_box(spectral, share->rows, 0, 11 * share->slabs), share));
    return deal_ends(interfaces, true);
}

static wr_status launch_on_rows(const wr_interfaces *interfaces, wr_kernel_id kernel,
                                const wr_pressure_eliminate_args *sweeps, int rows)
{
    wr_spectral *spectral = interfaces->spectral;
    const wr_levels own = wr_centres(spectral);
    const wr_slab_enter_args args = {*sweeps, interfaces->slab.ends, own.first, wr_levels_end(own)};
    return wr_launch(spectral->device, kernel, rows_box(spectral, rows, own.first, 8), &args);
}

wr_status wr_interfaces_enter(const wr_interfaces *interfaces,
                              const wr_pressure_eliminate_args *sweeps, int rows)
{
    return interfaces->share.slabs > 1
               ? launch_on_rows(interfaces, WR_KERNEL_slab_enter, sweeps, rows)
               : WR_OK;
}

wr_status wr_interfaces_leave(const wr_interfaces *interfaces,
                              const wr_pressure_eliminate_args *sweeps, int rows)
{
    return interfaces->slab.first_level > 0
               ? launch_on_rows(interfaces, WR_KERNEL_slab_floor, sweeps, rows)
               : WR_OK;
}
