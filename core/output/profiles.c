#include "output/profiles.h"

#include "io/netcdf.h"
#include "io/replace.h"
#include "sim/health.h"
#include "sim/sim.h"
#include "stats/profile_kernels.h"

#include <stdlib.h>
#include <string.h>

enum {
    TAU_XZ = WR_MOMENT_COUNT,
    TAU_YZ,
    CS2,
    THETA,
    Q_Z = THETA + WR_HEAT_MOMENT_COUNT,
    QUANTITY_COUNT
};
enum { FRAME_COUNT = 6, LOG_LAW_COUNT = 2 }; /* the variables of the file that are not profiles */

static const wr_nc_variable quantities[QUANTITY_COUNT] = {
    {"u", {"z"}, "m s-1", "mean velocity along x", .standard_name = "x_wind"},
    {"v", {"z"}, "m s-1", "mean velocity along y", .standard_name = "y_wind"},
    {"uu", {"z"}, "m2 s-2", .long_name = "resolved variance of u"},
    {"vv", {"z"}, "m2 s-2", .long_name = "resolved variance of v"},
    {"uv", {"z"}, "m2 s-2", .long_name = "resolved covariance of u and v"},
    {"ww", {"z_face"}, "m2 s-2", .long_name = "resolved variance of w"},
    {"uw", {"z_face"}, "m2 s-2", .long_name = "resolved upward flux of u"},
    {"vw", {"z_face"}, "m2 s-2", .long_name = "resolved upward flux of v"},
    {"tau_xz", {"z_face"}, "m2 s-2", .long_name = "subgrid and viscous upward flux of u"},
    {"tau_yz", {"z_face"}, "m2 s-2", .long_name = "subgrid and viscous upward flux of v"},
    {"cs2", {"z_face"}, "1", .long_name = "squared Smagorinsky coefficient"},
    {"theta",
     {"z"},
     "K",
     "mean potential temperature",
     .standard_name = "air_potential_temperature"},
    {"theta2", {"z"}, "K2", .long_name = "resolved variance of theta"},
    {"wtheta", {"z_face"}, "K m s-1", .long_name = "resolved upward flux of theta"},
    {"q_z", {"z_face"}, "K m s-1", .long_name = "subgrid upward flux of theta"},
};

/* A sample stands for the steps since the one before it, and weighs as much as they lasted. */
struct wr_profiles {
    wr_sim *sim;
    char path[WR_PATH_SIZE];
    size_t levels;          /* faces, which is also the stride of each quantity */
    size_t count;           /* of quantities; those from THETA on need a temperature */
    double *sums;           /* [quantity][level], of weight times value */
    double weight, pending; /* of the sums, and of the steps since the last sample */
    long long samples, first_step, last_step; /* the steps that the sums stand for */

    double *values;         /* host scratch like `sums` */
    double *moments;        /* host scratch, [level][moment]; also the heights, for the file */
    double *device_moments; /* the same on the device */
};

wr_status wr_profiles_create(wr_sim *sim, wr_profiles **out)
{
    wr_profiles *p = *out = calloc(1, sizeof *p);
    if (!p)
        return wr_out_of_memory(&sim->log);
    p->sim = sim;
    p->levels = (size_t)sim->grid.nz + 1;
    p->count = sim->config.windrow.scalars ? QUANTITY_COUNT : THETA;
    p->sums = calloc(QUANTITY_COUNT * p->levels, sizeof *p->sums);
    p->values = calloc(QUANTITY_COUNT * p->levels, sizeof *p->values);
    p->moments = calloc(WR_MOMENT_COUNT * p->levels, sizeof *p->moments);
    if (!p->sums || !p->values || !p->moments)
        return wr_out_of_memory(&sim->log);
    return wr_alloc(sim->device, WR_MOMENT_COUNT * p->levels * sizeof(double), &p->device_moments);
}

void wr_profiles_destroy(wr_profiles *p)
{
    if (!p)
        return;
    free(p->sums);
    free(p->values);
    free(p->moments);
    free(p);
}

wr_status wr_profiles_open(wr_profiles *p, const char *folder)
{
    WR_TRY(wr_path_join(p->path, &p->sim->log, folder, "profiles.nc"));
    const bool may_stay = p->first_step > 0 || !p->sim->config.windrow.profiles;
    return may_stay ? WR_OK : wr_set_aside(p->path, "holds other averages", &p->sim->log);
}

/* Reduces to `count` moments a level, which become the quantities from `first` on. */
static wr_status take_moments(wr_profiles *p, wr_reduction_id reduction, const void *args,
                              size_t first, size_t count)
{
    wr_sim *sim = p->sim;
    const wr_levels centres = wr_centres(sim->spectral);
    WR_TRY(wr_reduce(sim->device, reduction, wr_mode_box(sim->spectral, centres, 6), args,
                     p->device_moments));
    WR_TRY(wr_download(sim->device, WR_AT_diagnostics, p->moments + count * centres.first,
                       p->device_moments, sizeof(double) * count * centres.count));
    WR_TRY(wr_gather_levels(sim->spectral, wr_all_centres(sim->spectral), (int)count, p->moments));
    for (size_t k = 0; k < (size_t)sim->grid.nz; k++)
        for (size_t m = 0; m < count; m++)
            p->values[(first + m) * p->levels + k] = p->moments[k * count + m];
    return WR_OK;
}

static wr_status measure_heat(wr_profiles *p, wr_temperature *temperature)
{
    const wr_heat_moments_args args = {p->sim->spectral->layout, temperature->theta,
                                       p->sim->flow->velocity[WR_Z]};
    WR_TRY(take_moments(p, WR_REDUCTION_heat_moments, &args, THETA, WR_HEAT_MOMENT_COUNT));
    return wr_temperature_mean_flux(temperature, p->values + Q_Z * p->levels);
}

static wr_status measure(wr_profiles *p)
{
    wr_sim *sim = p->sim;
    const wr_spectrum *velocity = sim->flow->velocity;
    const wr_velocity_moments_args args = {sim->spectral->layout, velocity[0], velocity[1],
                                           velocity[2]};
    memset(p->values, 0, p->count * p->levels * sizeof *p->values); /* no moment has the top face */
    WR_TRY(take_moments(p, WR_REDUCTION_velocity_moments, &args, 0, WR_MOMENT_COUNT));
    if (sim->atmosphere->temperature)
        WR_TRY(measure_heat(p, sim->atmosphere->temperature));
    WR_TRY(wr_flow_mean_stress(sim->flow, p->values + TAU_XZ * p->levels,
                               p->values + TAU_YZ * p->levels));
    return wr_sgs_mean_cs2(sim->sgs, p->values + CS2 * p->levels);
}

wr_status wr_profiles_after_step(wr_profiles *p)
{
    const wr_clock *clock = &p->sim->clock;
    const wr_windrow_config *config = &p->sim->config.windrow;
    if (!config->profiles || clock->step < config->profile_start)
        return WR_OK;
    if (p->first_step == 0)
        p->first_step = clock->step;
    p->pending += clock->dt;
    if (clock->step % config->profile_interval != 0)
        return WR_OK;
    WR_TRY(measure(p));
    for (size_t n = 0; n < p->count * p->levels; n++)
        WR_TRY(wr_health_require_finite(p->sim, p->values[n]));
    for (size_t n = 0; n < p->count * p->levels; n++)
        p->sums[n] += p->pending * p->values[n];
    p->weight += p->pending;
    p->pending = 0;
    p->samples++;
    p->last_step = clock->step;
    return WR_OK;
}

static double in_si_units(const wr_profiles *p, size_t quantity, double value)
{
    const double speed = p->sim->config.model.u_star, kelvin = p->sim->config.scalars.t_scale;
    if (quantity == THETA)
        return (1 + value) * kelvin;
    if (quantity > THETA)
        return value * kelvin * (quantity == THETA + WR_MOMENT_THETA2 ? kelvin : speed);
    return value * (quantity == CS2 ? 1 : quantity <= WR_MOMENT_V ? speed : speed * speed);
}

wr_status wr_profiles_write(wr_profiles *p)
{
    if (p->samples == 0)
        return WR_OK;
    const wr_config *config = &p->sim->config;
    const int nz = p->sim->grid.nz;
    double *centres = p->moments, *faces = p->moments + p->levels;
    for (int k = 0; k <= nz; k++) {
        faces[k] = k * p->sim->grid.dz * config->domain.z_i;
        centres[k] = (k + 0.5) * p->sim->grid.dz * config->domain.z_i;
    }
    const double span[] = {p->weight * config->domain.z_i / config->model.u_star,
                           (double)p->samples, (double)p->first_step, (double)p->last_step};
    wr_nc_variable variables[FRAME_COUNT + QUANTITY_COUNT + LOG_LAW_COUNT] = {
        {"z", {"z"}, "m", "height of a cell's centre", "height", centres, .length = nz},
        {"z_face", {"z_face"}, "m", "height of a face", "height", faces, .length = nz + 1},
        {"duration", {NULL}, "s", "time averaged over", .values = &span[0]},
        {"samples", {NULL}, "1", "number of samples", .values = &span[1], .integer = true},
        {"first_step",
         {NULL},
         "1",
         "first step averaged over",
         .values = &span[2],
         .integer = true},
        {"last_step", {NULL}, "1", "last step averaged over", .values = &span[3], .integer = true},
    };
    for (size_t q = 0; q < p->count; q++) {
        variables[FRAME_COUNT + q] = quantities[q];
        variables[FRAME_COUNT + q].values = p->values + q * p->levels;
        for (size_t n = q * p->levels; n < (q + 1) * p->levels; n++)
            p->values[n] = in_si_units(p, q, p->sums[n] / p->weight);
    }
    int count = FRAME_COUNT + (int)p->count;
    const double roughness = config->flow_cond.zo * config->domain.z_i;
    if (config->flow_cond.lbc_mom >= WR_MOM_LOG_LAW) {
        variables[count++] = (wr_nc_variable){
            "roughness_length", {NULL}, "m", "roughness length of the floor", .values = &roughness};
        variables[count++] = (wr_nc_variable){
            "von_karman", {NULL}, "1", "von Karman constant", .values = &config->model.vonk};
    }
    return wr_netcdf_create(
        &(wr_nc_file){p->path, "Means over planes and over time", variables, count, &p->sim->log});
}

wr_status wr_profiles_save(wr_profiles *p, wr_archive *archive)
{
    if (p->first_step == 0)
        return WR_OK;
    WR_TRY(wr_archive_put_integer(archive, "profiles/start", p->sim->config.windrow.profile_start));
    WR_TRY(wr_archive_put_integer(archive, "profiles/samples", p->samples));
    WR_TRY(wr_archive_put_integer(archive, "profiles/first_step", p->first_step));
    WR_TRY(wr_archive_put_integer(archive, "profiles/last_step", p->last_step));
    WR_TRY(wr_archive_put_number(archive, "profiles/weight", p->weight));
    WR_TRY(wr_archive_put_number(archive, "profiles/pending", p->pending));
    return wr_archive_put_array(archive, "profiles/sums", p->sums, p->count * p->levels);
}

wr_status wr_profiles_load(wr_profiles *p, wr_archive *archive)
{
    wr_sim *sim = p->sim;
    long long start;
    if (!wr_archive_has(archive, "profiles") || !sim->config.time.cumulative_time)
        return WR_OK;
    WR_TRY(wr_archive_get_integer(archive, "profiles/start", &start));
    if (start != sim->config.windrow.profile_start) {
        wr_config_notice(&sim->config, &sim->log, "WINDROW", "profile_start",
                         "was %lld in the checkpoint, so the averages begin anew", start);
        return WR_OK;
    }
    if (wr_archive_count(archive, "profiles/sums") != p->count * p->levels) {
        wr_notice(&sim->log, "the temperature was switched on or off, so the averages begin anew");
        return WR_OK;
    }
    WR_TRY(wr_archive_get_integer(archive, "profiles/samples", &p->samples));
    WR_TRY(wr_archive_get_integer(archive, "profiles/first_step", &p->first_step));
    WR_TRY(wr_archive_get_integer(archive, "profiles/last_step", &p->last_step));
    WR_TRY(wr_archive_get_number(archive, "profiles/weight", &p->weight));
    WR_TRY(wr_archive_get_number(archive, "profiles/pending", &p->pending));
    return wr_archive_get_array(archive, "profiles/sums", p->sums, p->count * p->levels);
}
