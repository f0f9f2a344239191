/* What values the keys may take, and the values that follow from them. A key that the case does not
 * use is left alone, since real files keep leftovers there. */
#include "case/keys.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { MOST_POINTS = 65536, MOST_LEVELS = 32768, LARGEST_PLANE = 1 << 28 };

/* Far beyond real use, and yet products of a few such scales neither overflow nor vanish. */
static const double smallest_scale = 1e-12, largest_scale = 1e12;

typedef struct checker {
    wr_config *config;
    wr_log *log;
    const char *block;
} checker;

#define refuse(c, key, ...) wr_config_fail((c)->config, (c)->log, (c)->block, key, __VA_ARGS__)
#define remark(c, key, ...) wr_config_notice((c)->config, (c)->log, (c)->block, key, __VA_ARGS__)

static double number(const checker *c, const char *key)
{
    return wr_key_number(c->config, c->block, key);
}

static wr_status within(const checker *c, const char *key, double low, double high)
{
    const double value = number(c, key);
    if (value >= low && value <= high)
        return WR_OK;
    if (high == INT_MAX)
        return refuse(c, key, "is %.10g; it must be at least %g", value, low);
    return refuse(c, key, "is %.10g; it must be from %g to %g", value, low, high);
}

static wr_status positive(const checker *c, const char *key)
{
    if (number(c, key) <= 0)
        return refuse(c, key, "is %.10g; it must be positive", number(c, key));
    return within(c, key, smallest_scale, largest_scale);
}

static wr_status bounded(const checker *c, const char *key)
{
    return within(c, key, -largest_scale, largest_scale);
}

static wr_status interval(const checker *c, const char *key)
{
    if (number(c, key) < 1)
        return refuse(c, key, "is %.10g; an interval must be at least 1 step", number(c, key));
    return WR_OK;
}

static wr_status even_size(const checker *c, const char *key)
{
    WR_TRY(within(c, key, 2, MOST_POINTS));
    const int size = (int)number(c, key);
    if (size % 2 != 0)
        return refuse(c, key, "is %d; the transforms need an even number, such as %d or %d", size,
                      size - 1, size + 1);
    return WR_OK;
}

static wr_status settle_grid(const checker *c)
{
    wr_domain_config *domain = &c->config->domain;
    WR_TRY(even_size(c, "Nx"));
    WR_TRY(even_size(c, "Ny"));
    if ((long long)domain->nx * domain->ny > LARGEST_PLANE)
        return refuse(c, "Ny", "is %d and Nx is %d; a plane may have at most %d points", domain->ny,
                      domain->nx, LARGEST_PLANE);
    WR_TRY(within(c, "Nz", 2, MOST_LEVELS));
    if (domain->nproc < 1 || domain->nproc > domain->nz)
        return refuse(c, "nproc", "is %d; it must be from 1 to Nz, which is %d", domain->nproc,
                      domain->nz);
    const int rounded = domain->nz / domain->nproc * domain->nproc;
    if (rounded != domain->nz)
        remark(c, "Nz", "is %d, which is rounded down to %d, a multiple of nproc = %d", domain->nz,
               rounded, domain->nproc);
    domain->nz = rounded;
    return WR_OK;
}

static wr_status settle_domain(wr_config *config, wr_log *log)
{
    const checker *c = &(checker){config, log, "DOMAIN"};
    wr_domain_config *domain = &config->domain;
    WR_TRY(settle_grid(c));
    WR_TRY(positive(c, "z_i"));
    WR_TRY(positive(c, "Lx"));
    if (!domain->uniform_spacing) {
        WR_TRY(positive(c, "Ly"));
        return positive(c, "Lz");
    }
    const double dx = domain->lx / domain->nx;
    domain->ly = domain->ny * dx;
    domain->lz = domain->nz * dx;
    return WR_OK;
}

static wr_status check_model(wr_config *config, wr_log *log)
{
    const checker *c = &(checker){config, log, "MODEL"};
    WR_TRY(within(c, "sgs_model", 1, 5));
    WR_TRY(within(c, "ifilter", 1, 3));
    WR_TRY(interval(c, "cs_count"));
    WR_TRY(within(c, "dyn_init", 0, INT_MAX));
    if (config->model.sgs && config->model.sgs_model == 1) {
        WR_TRY(within(c, "Co", 0, 100));
        WR_TRY(within(c, "wall_damp_exp", 1, 20));
    }
    WR_TRY(positive(c, "u_star"));
    WR_TRY(positive(c, "vonk"));
    /* The laminar start on a no-slip floor divides by it. */
    return config->flow_cond.lbc_mom == WR_MOM_NO_SLIP ? positive(c, "nu_molec")
                                                       : within(c, "nu_molec", 0, largest_scale);
}

static wr_status check_time(wr_config *config, wr_log *log)
{
    const checker *c = &(checker){config, log, "TIME"};
    WR_TRY(within(c, "nsteps", 0, INT_MAX));
    return positive(c, config->time.use_cfl_dt ? "cfl" : "dt");
}

static wr_status check_walls(const checker *c)
{
    const wr_flow_cond_config *flow = &c->config->flow_cond;
    WR_TRY(within(c, "lbc_mom", WR_MOM_FREE_SLIP, WR_MOM_INTEGRAL));
    WR_TRY(within(c, "ubc_mom", WR_MOM_FREE_SLIP, WR_MOM_LOG_LAW));
    WR_TRY(bounded(c, "ubot"));
    WR_TRY(bounded(c, "utop"));
    if (flow->lbc_mom == WR_MOM_NO_SLIP && !c->config->model.molec)
        remark(c, "lbc_mom",
               "is 1, a no-slip floor with a laminar start, although MODEL molec is false; the "
               "log-law floor of a boundary layer is lbc_mom = 2");

    const bool rough = flow->lbc_mom >= WR_MOM_LOG_LAW || flow->ubc_mom == WR_MOM_LOG_LAW;
    const bool log_law_start = flow->lbc_mom != WR_MOM_NO_SLIP && flow->inflow_type != 1;
    if (rough || log_law_start)
        WR_TRY(positive(c, "zo"));
    const double first_level = 0.5 * c->config->domain.lz / c->config->domain.nz;
    if (rough && flow->zo >= first_level)
        return refuse(c, "zo",
                      "is %g; the roughness must lie below the first level, at %g (both in units "
                      "of z_i, not in metres)",
                      flow->zo, first_level);
    return WR_OK;
}

static wr_status settle_force(const checker *c)
{
    wr_flow_cond_config *flow = &c->config->flow_cond;
    if (!flow->use_mean_p_force) {
        flow->mean_p_force_x = flow->mean_p_force_y = 0;
        return WR_OK;
    }
    WR_TRY(bounded(c, "mean_p_force_x"));
    WR_TRY(bounded(c, "mean_p_force_y"));
    if (!flow->eval_mean_p_force)
        return WR_OK;
    const double length = hypot(flow->mean_p_force_x, flow->mean_p_force_y);
    if (length < smallest_scale)
        return refuse(c, "eval_mean_p_force",
                      "needs a direction, but mean_p_force_x and mean_p_force_y are zero");
    flow->mean_p_force_x /= c->config->domain.lz * length;
    flow->mean_p_force_y /= c->config->domain.lz * length;
    return WR_OK;
}

static wr_status settle_flow(wr_config *config, wr_log *log)
{
    const checker *c = &(checker){config, log, "FLOW_COND"};
    WR_TRY(within(c, "inflow_type", 0, 4));
    WR_TRY(within(&(checker){config, log, "CORIOLIS"}, "coriolis_forcing", 0, 3));
    WR_TRY(check_walls(c));
    return settle_force(c);
}

/* A periodic coordinate is wrapped, as LESGO does; one that is far outside is more likely a slip of
 * the unit. */
static wr_status check_coordinate(const checker *c, const char *key, int axis, double value)
{
    const wr_domain_config *domain = &c->config->domain;
    const double length = (const double[]){domain->lx, domain->ly, domain->lz}[axis];
    const double margin = axis < 2 ? length : 0;
    if (value < -margin || value > length + margin)
        return refuse(c, key,
                      "has %c = %g, outside the domain, which spans 0 to %g (in units of z_i, not "
                      "in metres)",
                      "xyz"[axis], value, length);
    if (value < 0 || value > length)
        remark(c, key, "has %c = %g, which is wrapped into the domain, 0 to %g", "xyz"[axis], value,
               length);
    return WR_OK;
}

enum { ALL_AXES = -1 };

/* One of the outputs whose keys are NAME_calc, NAME_nskip and so on. */
static wr_status check_output(const checker *c, const char *name, const wr_list *places, int axis)
{
    char key[32];
    (void)snprintf(key, sizeof key, "%s_calc", name);
    if (number(c, key) == 0)
        return WR_OK;
    if (places && places->count == 0)
        return refuse(c, key, "is true, so %s_loc must say where", name);
    (void)snprintf(key, sizeof key, "%s_nskip", name);
    WR_TRY(interval(c, key));
    (void)snprintf(key, sizeof key, "%s_loc", name);
    for (int n = 0; places && n < places->count; n++)
        WR_TRY(check_coordinate(c, key, axis == ALL_AXES ? n % 3 : axis, places->values[n]));
    return WR_OK;
}

static wr_status check_outputs(wr_config *config, wr_log *log)
{
    const checker *c = &(checker){config, log, "OUTPUT"};
    const wr_output_config *output = &config->output;
    WR_TRY(interval(c, "wbase"));
    WR_TRY(interval(c, "nenergy"));
    WR_TRY(interval(c, "lag_cfl_count"));
    if (output->checkpoint_data)
        WR_TRY(interval(c, "checkpoint_nskip"));
    WR_TRY(check_output(c, "tavg", NULL, ALL_AXES));
    WR_TRY(check_output(c, "domain", NULL, ALL_AXES));
    WR_TRY(check_output(c, "point", &output->point_loc, ALL_AXES));
    WR_TRY(check_output(c, "xplane", &output->xplane_loc, 0));
    WR_TRY(check_output(c, "yplane", &output->yplane_loc, 1));
    return check_output(c, "zplane", &output->zplane_loc, 2);
}

static wr_status check_windrow(wr_config *config, wr_log *log)
{
    const checker *c = &(checker){config, log, "WINDROW"};
    WR_TRY(positive(c, "air_density"));
    WR_TRY(within(c, "turbine_interval", 0, INT_MAX));
    WR_TRY(within(c, "profile_start", 0, INT_MAX));
    WR_TRY(within(c, "profile_interval", 1, INT_MAX));
    return within(c, "plane_interval", 0, INT_MAX);
}

wr_status wr_check_and_derive(wr_config *config, wr_log *log)
{
    WR_TRY(settle_domain(config, log));
    WR_TRY(check_model(config, log));
    WR_TRY(check_time(config, log));
    WR_TRY(settle_flow(config, log));
    WR_TRY(check_outputs(config, log));
    return check_windrow(config, log);
}
