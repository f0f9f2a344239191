#include "sim/saved_settings.h"

#include "sim/sim.h"

typedef struct setting {
    const char *item, *block, *key;
    bool applies;
    double value;
    bool is_list;
} setting;

static double digest(wr_list list)
{
    double sum = list.count;
    for (int n = 0; n < list.count; n++)
        sum = 0.999 * sum + list.values[n];
    return sum;
}

static setting start_key(const wr_config *config, int index)
{
    const wr_scalars_config *scalars = &config->scalars;
    const bool heat = config->windrow.scalars;
    const setting keys[WR_START_KEY_COUNT] = {
        {"settings/seed", "WINDROW", "seed", !config->flow_cond.use_random_force,
         (double)config->windrow.seed, false},
        {"settings/alpha", "CORIOLIS", "alpha",
         config->coriolis.coriolis_forcing == WR_CORIOLIS_CONTROLLED, config->coriolis.alpha,
         false},
        {"settings/ic_no_vel_noise_z", "SCALARS", "ic_no_vel_noise_z", heat,
         scalars->ic_no_vel_noise_z, false},
        {"settings/ic_z", "SCALARS", "ic_z", heat, digest(scalars->ic_z), true},
        {"settings/ic_theta", "SCALARS", "ic_theta", heat, digest(scalars->ic_theta), true},
    };
    return keys[index];
}

enum { SCALE_COUNT = 2 };

static setting scale(const wr_config *config, int index)
{
    const setting scales[SCALE_COUNT] = {
        {"settings/z_i", "DOMAIN", "z_i", true, config->domain.z_i, false},
        {"settings/u_star", "MODEL", "u_star", true, config->model.u_star, false},
    };
    return scales[index];
}

wr_start_keys wr_start_keys_of(const wr_config *config)
{
    wr_start_keys keys;
    for (int n = 0; n < WR_START_KEY_COUNT; n++)
        keys.values[n] = start_key(config, n).value;
    return keys;
}

wr_status wr_saved_settings_put(wr_sim *sim, wr_archive *archive)
{
    for (int n = 0; n < SCALE_COUNT; n++) {
        const setting s = scale(&sim->config, n);
        WR_TRY(wr_archive_put_number(archive, s.item, s.value));
    }
    for (int n = 0; n < WR_START_KEY_COUNT; n++) {
        const setting s = start_key(&sim->config, n);
        if (s.applies)
            WR_TRY(wr_archive_put_number(archive, s.item, sim->start_keys.values[n]));
    }
    return WR_OK;
}

/* `*then` is the present value if the checkpoint has none. */
static wr_status recall(wr_archive *archive, setting s, double *then)
{
    *then = s.value;
    return s.applies && wr_archive_has(archive, s.item)
               ? wr_archive_get_number(archive, s.item, then)
               : WR_OK;
}

static wr_status refuse_change(wr_sim *sim, const char *path, setting s, double then)
{
    char was[48] = "other values";
    if (!s.is_list)
        (void)snprintf(was, sizeof was, "%.16g", then);
    return wr_config_fail(&sim->config, &sim->log, s.block, s.key,
                          "only acts on a new field, and %s began with %s; set it back or leave it "
                          "out, or remove checkpoint*.h5 to start afresh",
                          path, was);
}

static void mention_dropped(wr_sim *sim, wr_archive *archive, const char *module, bool on)
{
    if (!on && wr_archive_has(archive, module))
        wr_notice(&sim->log, "%s holds %s, which are dropped without --with %s",
                  wr_archive_path(archive), module, module);
}

wr_status wr_saved_settings_compare(wr_sim *sim, wr_archive *archive)
{
    const wr_config *config = &sim->config;
    const char *path = wr_archive_path(archive);
    for (int n = 0; n < WR_START_KEY_COUNT; n++) {
        const setting s = start_key(config, n);
        double *then = &sim->start_keys.values[n];
        WR_TRY(recall(archive, s, then));
        if (*then != s.value && wr_config_is_set(config, s.block, s.key))
            return refuse_change(sim, path, s, *then);
    }
    for (int n = 0; n < SCALE_COUNT; n++) {
        const setting s = scale(config, n);
        double then;
        WR_TRY(recall(archive, s, &then));
        if (then != s.value)
            wr_config_notice(config, &sim->log, s.block, s.key,
                             "is %.10g, but was %.10g in %s; it is the unit of the saved fields "
                             "and averages, which are rescaled with it",
                             s.value, then, path);
    }
    mention_dropped(sim, archive, "disks", config->windrow.disks);
    mention_dropped(sim, archive, "lines", config->windrow.lines);
    return WR_OK;
}
