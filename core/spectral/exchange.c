#include "spectral/exchange.h"

#include "spectral/exchange_kernels.h"
#include "spectral/route.h"
#include "spectral/slab.h"

#include <stdlib.h>

static size_t plane_bytes(const wr_spectral *spectral)
{
    return wr_point_count(spectral->layout) * sizeof(double);
}

static size_t modes_bytes(const wr_spectral *spectral)
{
    return wr_level_coefficients(spectral->grid) * sizeof(double);
}

static wr_status exchange_plane(wr_spectral *spectral, wr_store field, int level, bool to_host)
{
    const wr_exchange_plane_args args = {spectral->layout, field, spectral->route->staging,
                                         to_host};
    return wr_launch(spectral->device, WR_KERNEL_exchange_plane,
                     wr_point_box(spectral, (wr_levels){level, 1}, 2), &args);
}

wr_status wr_get_stored(wr_spectral *spectral, wr_coupling point, wr_store field, int level,
                        double *host)
{
    WR_TRY(exchange_plane(spectral, field, level, true));
    return wr_download(spectral->device, point, host, spectral->route->staging,
                       plane_bytes(spectral));
}

wr_status wr_put_stored(wr_spectral *spectral, wr_coupling point, wr_store field, int level,
                        const double *host)
{
    WR_TRY(
        wr_upload(spectral->device, point, spectral->route->staging, host, plane_bytes(spectral)));
    return exchange_plane(spectral, field, level, false);
}

static wr_store as_store(const wr_spectral *spectral, wr_planes field)
{
    return (wr_store){field.data, field.points, field.first_level,
                      spectral->device->precision == WR_SINGLE};
}

wr_status wr_get_plane(wr_spectral *spectral, wr_coupling point, wr_planes field, int level,
                       double *host)
{
    return wr_get_stored(spectral, point, as_store(spectral, field), level, host);
}

wr_status wr_put_plane(wr_spectral *spectral, wr_coupling point, wr_planes field, int level,
                       const double *host)
{
    return wr_put_stored(spectral, point, as_store(spectral, field), level, host);
}

wr_status wr_get_synthesized(wr_spectral *spectral, wr_coupling point, wr_source source, int level,
                             double *host)
{
    const wr_planes plane = wr_plane_view(spectral, spectral->route->plane, 0, level);
    WR_TRY(wr_synthesize(spectral, &source, &plane, 1, (wr_levels){level, 1}));
    return wr_get_plane(spectral, point, plane, level, host);
}

wr_status wr_put_analyzed(wr_spectral *spectral, wr_coupling point, wr_spectrum field, int level,
                          const double *host)
{
    const wr_planes plane = wr_plane_view(spectral, spectral->route->plane, 0, level);
    const wr_sink sink = wr_sink_into(field);
    WR_TRY(wr_put_plane(spectral, point, plane, level, host));
    return wr_analyze(spectral, &plane, &sink, 1, (wr_levels){level, 1});
}

wr_status wr_get_modes(wr_spectral *spectral, wr_coupling point, wr_spectrum field, int level,
                       double *host)
{
    const wr_exchange_modes_args args = {spectral->layout, field, spectral->route->staging, true};
    const wr_box box = {spectral->grid.nx / 2 + 1, spectral->grid.ny, 1, level, .reals_moved = 4};
    WR_TRY(wr_launch(spectral->device, WR_KERNEL_exchange_modes, box, &args));
    return wr_download(spectral->device, point, host, args.staging, modes_bytes(spectral));
}

wr_status wr_put_modes(wr_spectral *spectral, wr_coupling point, wr_spectrum field, int level,
                       const double *host)
{
    const wr_exchange_modes_args args = {spectral->layout, field, spectral->route->staging, false};
    WR_TRY(wr_upload(spectral->device, point, args.staging, host, modes_bytes(spectral)));
    return wr_launch(spectral->device, WR_KERNEL_exchange_modes,
                     wr_mode_box(spectral, (wr_levels){level, 1}, 4), &args);
}

wr_status wr_make_mode_table(wr_spectral *spectral,
                             double (*gain)(const void *, double, double, bool),
                             const void *context, const wr_real **table, wr_band *band)
{
    wr_device *device = spectral->device;
    const wr_layout layout = spectral->layout;
    const size_t bytes = wr_mode_count(layout) * device->real_bytes;
    void *host = calloc(1, bytes);
    if (!host)
        return wr_out_of_memory(device->log);
    *band = (wr_band){1, 1};
    for (int b = 0; b < layout.nb; b++)
        for (int a = 0; a <= layout.na / 2; a++) {
            const wr_mode mode = wr_mode_at(layout, a, b);
            const double value = gain(context, mode.kx, mode.ky, mode.nyquist);
            if (device->precision == WR_SINGLE)
                ((float *)host)[mode.index] = (float)value;
            else
                ((double *)host)[mode.index] = value;
            if (value != 0)
                *band = (wr_band){wr_max_int(band->a, a + 1),
                                  wr_max_int(band->b, abs(wr_signed_wave(b, layout.nb)) + 1)};
        }
    const wr_status status = wr_alloc_table(device, host, bytes, table);
    free(host);
    return status;
}

static wr_status get_own_means(wr_spectral *spectral, wr_spectrum field, wr_levels levels,
                               double *host)
{
    wr_device *device = spectral->device;
    const wr_slice column = {host,
                             wr_spectrum_view(spectral, field, levels.first, 0).data,
                             device->real_bytes,
                             levels.count,
                             sizeof *host,
                             wr_spectrum_bytes(spectral, 1)};
    WR_TRY(wr_transfer(device, WR_AT_mean_mode, WR_TO_HOST, column));
    WR_TRY(wr_wait(device));
    for (int k = 0; k < levels.count && device->precision == WR_SINGLE; k++) {
        const union {
            double slot;
            float value; /* the start of the slot */
        } mean = {host[k]};
        host[k] = mean.value;
    }
    return WR_OK;
}

wr_status wr_get_plane_means(wr_spectral *spectral, wr_spectrum field, wr_levels levels,
                             double *host)
{
    const wr_levels own = wr_common_levels(levels, wr_faces(spectral));
    if (own.count > 0)
        WR_TRY(get_own_means(spectral, field, own, host + (own.first - levels.first)));
    return wr_gather_levels(spectral, levels, 1, host);
}
