#include "output/spectra.h"

#include "output/level_files.h"
#include "stats/sample.h"
#include "stats/spectrum_kernels.h"

#include <stdlib.h>
#include <string.h>

static int waves_along(const wr_spectra *spectra, int axis)
{
    const wr_grid grid = spectra->view->spectral->grid;
    return (axis == WR_X ? grid.nx : grid.ny) / 2 + 1;
}

/* Where a field's spectrum along an axis begins in `table`. Each has room for all faces. */
static size_t offset_of(const wr_spectra *spectra, int field, int axis)
{
    const size_t along_x = waves_along(spectra, WR_X), both = along_x + waves_along(spectra, WR_Y);
    return (field * both + axis * along_x) * wr_all_faces(spectra->view->spectral).count;
}

static size_t table_size(const wr_spectra *spectra)
{
    return offset_of(spectra, spectra->fields, WR_X);
}

static size_t own_bytes(const wr_spectra *spectra, int axis)
{
    return sizeof(double) * wr_faces(spectra->view->spectral).count * waves_along(spectra, axis);
}

wr_status wr_spectra_create(const wr_sim_view *view, wr_schedule schedule, wr_spectra *spectra)
{
    *spectra = (wr_spectra){.view = view};
    if (!view->config->windrow.spectra)
        return WR_OK;
    spectra->fields = WR_FIELD_THETA + wr_view_is_heated(view);
    spectra->span.schedule = schedule;
    const size_t wavenumbers = (size_t)waves_along(spectra, WR_X) + waves_along(spectra, WR_Y);
    spectra->table = calloc(table_size(spectra) + wavenumbers, sizeof *spectra->table);
    if (!spectra->table)
        return wr_out_of_memory(view->log);
    for (int n = 0; n < 2 * spectra->fields; n++)
        WR_TRY(wr_alloc(view->spectral->device, own_bytes(spectra, n % 2),
                        &spectra->sums[n / 2][n % 2]));
    return WR_OK;
}

void wr_spectra_destroy(wr_spectra *spectra)
{
    free(spectra->table);
}

wr_status wr_spectra_after_step(wr_spectra *spectra)
{
    const wr_sim_view *view = spectra->view;
    wr_spectral *spectral = view->spectral;
    const double weight = wr_span_count_step(&spectra->span, view->clock);
    for (int n = 0; n < 2 * spectra->fields && weight > 0; n++) {
        const int field = n / 2, axis = n % 2;
        const wr_levels levels = wr_field_levels(spectral, field, wr_faces(spectral));
        const wr_add_spectrum_args args = {
            spectral->layout, wr_spectrum_of(view, field), axis != wr_fast_axis(spectral->layout),
            weight,           spectra->sums[field][axis],  levels.first};
        const wr_box box = {waves_along(spectra, axis), 1, levels.count, levels.first,
                            .reals_moved = 0};
        WR_TRY(wr_launch(spectral->device, WR_KERNEL_add_spectrum, box, &args));
    }
    return WR_OK;
}

/* Between the devices' sums and the whole of `table`. */
static wr_status exchange(wr_spectra *spectra, wr_direction direction)
{
    wr_spectral *spectral = spectra->view->spectral;
    for (int n = 0; n < 2 * spectra->fields; n++) {
        const int axis = n % 2, waves = waves_along(spectra, axis);
        double *whole = spectra->table + offset_of(spectra, n / 2, axis);
        double *own = whole + (size_t)wr_faces(spectral).first * waves;
        double *sums = spectra->sums[n / 2][axis];
        const size_t bytes = own_bytes(spectra, axis);
        if (direction == WR_TO_DEVICE) {
            WR_TRY(wr_upload(spectral->device, WR_AT_averages, sums, own, bytes));
            continue;
        }
        WR_TRY(wr_download(spectral->device, WR_AT_averages, own, sums, bytes));
        WR_TRY(wr_gather_levels(spectral, wr_all_faces(spectral), waves, whole));
    }
    return WR_OK;
}

/* Turns the sums along one axis into densities, in place. */
static void add_densities(wr_spectra *spectra, int axis, wr_variables *variables)
{
    static const char *const names[][WR_FIELD_THETA + 2] = {{"u_x", "v_x", "w_x", "theta_x", "kx"},
                                                            {"u_y", "v_y", "w_y", "theta_y", "ky"}};
    const wr_config *config = spectra->view->config;
    const int waves = waves_along(spectra, axis);
    const char *k_name = names[axis][WR_FIELD_THETA + 1];
    const double length = axis == WR_X ? config->domain.lx : config->domain.ly;
    const double dk = 2 * WR_PI / (length * config->domain.z_i);
    double *k = spectra->table + table_size(spectra) + (axis ? waves_along(spectra, WR_X) : 0);
    for (int m = 0; m < waves; m++)
        k[m] = m * dk;
    const wr_nc_variable dimension = {k_name,       {k_name},    "rad m-1",
                                      "wavenumber", .values = k, .length = waves};
    wr_variables_add(variables, &dimension, 1);
    for (int field = 0; field < spectra->fields; field++) {
        const double unit = wr_field_conversion(config, field).scale;
        double *values = spectra->table + offset_of(spectra, field, axis);
        for (size_t n = 0; n < (size_t)waves * (config->domain.nz + 1); n++)
            values[n] *= unit * unit / (spectra->span.weight * dk);
        const wr_nc_variable density = {names[axis][field],
                                        {field == WR_FIELD_W ? "z_face" : "z", k_name},
                                        field == WR_FIELD_THETA ? "K2 m" : "m3 s-2",
                                        "one-sided spectral density of the variance",
                                        .values = values};
        wr_variables_add(variables, &density, 1);
    }
}

wr_status wr_spectra_write(wr_spectra *spectra)
{
    wr_variables variables = {0};
    if (spectra->span.samples == 0)
        return WR_OK;
    WR_TRY(exchange(spectra, WR_TO_HOST));
    if (!wr_view_writes(spectra->view))
        return WR_OK;
    add_densities(spectra, WR_X, &variables);
    add_densities(spectra, WR_Y, &variables);
    return wr_write_by_level(spectra->view, "spectra.nc", "Horizontal spectra, averaged over time",
                             &spectra->span, &variables);
}

wr_status wr_spectra_save(wr_spectra *spectra, wr_archive *archive)
{
    if (spectra->span.first_step == 0)
        return WR_OK;
    WR_TRY(exchange(spectra, WR_TO_HOST));
    return wr_sums_save(&spectra->span, archive, "spectra", spectra->table, table_size(spectra));
}

wr_status wr_spectra_load(wr_spectra *spectra, wr_archive *archive)
{
    if (!spectra->fields && wr_archive_has(archive, "spectra"))
        wr_archive_note_loss(archive);
    if (!spectra->fields)
        return WR_OK;
    WR_TRY(wr_sums_load(&spectra->span, archive, "spectra", spectra->table, table_size(spectra),
                        spectra->view->log));
    return exchange(spectra, WR_TO_DEVICE);
}

wr_status wr_spectra_clear(wr_spectra *spectra)
{
    if (!spectra->fields)
        return WR_OK;
    spectra->span = (wr_span){.schedule = spectra->span.schedule};
    memset(spectra->table, 0, table_size(spectra) * sizeof *spectra->table);
    return exchange(spectra, WR_TO_DEVICE);
}
