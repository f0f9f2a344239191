/* Actuator disks, as a kind of rotor. */
#include "models/turbines/angles.h"
#include "models/turbines/disks/model.h"
#include "models/turbines/disks/placement.h"
#include "models/turbines/disks/roughness.h"

static bool wanted(const wr_config *config)
{
    return config->windrow.disks;
}

static wr_status send_settings(wr_disks *disks)
{
    WR_TRY(wr_mailbox_wait(disks->device, &disks->settings));
    wr_disk_setting *settings = disks->settings.host;
    for (int n = 0; n < disks->farm.count; n++)
        settings[n] = wr_disk_setting_of(&disks->farm.sites[n]);
    return wr_mailbox_post(disks->device, &disks->settings, WR_TO_DEVICE);
}

static wr_status create_mailboxes(wr_disks *disks)
{
    wr_device *device = disks->device;
    const size_t count = disks->farm.count;
    WR_TRY(wr_mailbox_create(device, WR_AT_disk_settings, count * sizeof(wr_disk_setting),
                             &disks->settings));
    WR_TRY(wr_mailbox_create(device, WR_AT_disk_readings, count * sizeof(wr_disk_state),
                             &disks->states));
    WR_TRY(
        wr_mailbox_create(device, WR_AT_disk_readings, count * sizeof(double), &disks->energies));
    WR_TRY(wr_mailbox_create(device, WR_AT_disk_readings, 2 * count * sizeof(double),
                             &disks->free_winds));
    WR_TRY(wr_mean_wind_create(disks->layer->flow, &disks->top_wind));
    disks->array.settings = disks->settings.device;
    disks->array.states = disks->states.device;
    wr_disk_state *states = disks->states.host;
    for (size_t n = 0; n < count && disks->farm.config->windrow.lesgo_quirks; n++)
        states[n].filtered_velocity = -1; /* a head wind of one u_star */
    return wr_disks_send_states(disks);
}

static wr_status move_to_device(wr_disks *disks, wr_flow *flow, const wr_disk_placement *placement)
{
    wr_device *device = disks->device;
    const wr_grid *grid = &flow->spectral->grid;
    const size_t count = disks->farm.count;
    wr_disk_array *array = &disks->array;
    WR_TRY(wr_rotor_layer_create(flow, placement->boxes, disks->farm.count, disks->layer));
    *array = (wr_disk_array){.batch = disks->layer->all.batch,
                             .spacing = {grid->dx, grid->dy},
                             .column = flow->spectral->column};
    WR_TRY(wr_alloc_table(device, placement->disks, count * sizeof(wr_disk), &array->disks));
    WR_TRY(wr_alloc_table(device, placement->profiles,
                          placement->profile_count * sizeof(wr_disk_profile), &array->profiles));
    if (placement->curves.count > 0)
        WR_TRY(wr_alloc_table(device, placement->curves.rows,
                              placement->curves.count * sizeof(wr_curve_row), &array->curves));
    WR_TRY(wr_alloc_reals(device, disks->layer->nodes, &array->axial_weights));
    if (flow->config->turbines.use_rotation)
        WR_TRY(wr_alloc_reals(device, disks->layer->nodes, &array->swirl_weights));
    WR_TRY(wr_mailbox_create(device, WR_AT_disk_readings, count * WR_DISK_SUMS * sizeof(double),
                             &disks->sums));
    return create_mailboxes(disks);
}

static wr_status create(wr_flow *flow, void *self, int *count)
{
    wr_disks *disks = self;
    disks->device = flow->spectral->device;
    disks->ranks = flow->spectral->ranks;
    WR_TRY(wr_disk_farm_read(flow->config, disks->device->log, &disks->farm));
    *count = disks->farm.count;
    for (wr_disk_site *s = disks->farm.sites; s < disks->farm.sites + disks->farm.count; s++) {
        s->hub_height = s->centre[2];
        s->centre[2] += wr_flow_ground(flow, s->centre[0], s->centre[1]);
    }
    return WR_OK;
}

static wr_status place(void *self, wr_flow *flow, wr_rotor_layer *layer)
{
    wr_disks *disks = self;
    disks->layer = layer;
    flow->start_roughness = wr_disk_farm_roughness(&disks->farm);
    wr_disk_placement placement;
    wr_status status = wr_disk_place(&disks->farm, flow->spectral, &placement);
    if (status == WR_OK)
        status = move_to_device(disks, flow, &placement);
    wr_disk_placement_free(&placement);
    return status;
}

static void destroy(void *self)
{
    wr_disk_farm_free(&((wr_disks *)self)->farm);
}

static wr_status request_wind(void *self, long long step)
{
    (void)step;
    return wr_rotor_layer_request_wind(((wr_disks *)self)->layer);
}

static wr_status update_settings(wr_disks *disks, const wr_clock *clock)
{
    const wr_control_step step = {clock->seconds, wr_seconds(disks->farm.config, clock->dt)};
    unsigned changed = 0;
    for (int n = 0; n < disks->farm.count; n++) {
        wr_controls *controls = &disks->farm.sites[n].controls;
        wr_controls_advance(controls, step);
        changed |= controls->changed;
        controls->changed = 0;
    }
    if (changed || !disks->weighed)
        WR_TRY(send_settings(disks));
    if (disks->weighed && !(changed & ~(1U << WR_CONTROL_THRUST_COEFFICIENT)))
        return WR_OK;
    disks->weighed = true;
    /* The force on a face also takes the weight of the centre below it. */
    const wr_levels own = disks->layer->levels;
    const wr_rotor_launch nodes = wr_rotor_launch_on(
        disks->layer->all, (wr_levels){own.first - 1, own.count + (own.count > 0)});
    wr_disk_weigh_args args = {disks->array};
    args.array.batch = nodes.batch;
    return wr_launch(disks->device, WR_KERNEL_disk_weigh, nodes.items, &args);
}

static wr_status respond(wr_disks *disks, const wr_clock *clock)
{
    const wr_config *config = disks->farm.config;
    const double seconds = wr_seconds(config, clock->dt);
    const double start_and_stop_lag = 60; /* s */
    const wr_disk_respond_args args = {
        .array = disks->array,
        .sums = disks->sums.device,
        .energies = disks->energies.device,
        .free_winds = disks->free_winds.device,
        .dt = clock->dt,
        .renewal = wr_filter_renewal(config->turbines.t_avg_dim, seconds),
        .mean_renewal = wr_filter_renewal(start_and_stop_lag, seconds),
        .speed_unit = 1 / config->model.u_star};
    const wr_box each_disk = {.ni = disks->farm.count, .nj = 1, .nk = 1};
    WR_TRY(wr_launch(disks->device, WR_KERNEL_disk_respond, each_disk, &args));
    /* A copy that is queued now does not wait for the flow. */
    if (config->turbines.follow_wind)
        WR_TRY(wr_mailbox_post(disks->device, &disks->free_winds, WR_TO_HOST));
    if (disks->marked)
        WR_TRY(wr_mailbox_post(disks->device, &disks->energies, WR_TO_HOST));
    disks->states_posted = wr_disks_lesgo_rows_are_due(disks, clock);
    return disks->states_posted ? wr_mailbox_post(disks->device, &disks->states, WR_TO_HOST)
                                : WR_OK;
}

/* Several ranks respond only after the march, which hides the trip of their sums. */
static wr_status sample(void *self, const wr_clock *clock, bool marked)
{
    wr_disks *disks = self;
    const wr_domain_config *domain = &disks->farm.config->domain;
    disks->marked = marked;
    WR_TRY(update_settings(disks, clock));
    if (disks->lesgo_series) /* above the highest centre, that centre's wind holds */
        WR_TRY(
            wr_mean_wind_request(disks->layer->flow, domain->lz * domain->z_i, &disks->top_wind));
    const wr_disk_measure_args measure = {disks->array};
    if (disks->layer->levels.count == 0)
        WR_TRY(wr_zero(disks->device, disks->sums.device, disks->sums.bytes));
    WR_TRY(wr_reduce(disks->device, WR_REDUCTION_disk_measure, disks->layer->all.items, &measure,
                     disks->sums.device));
    return disks->ranks.count == 1 ? respond(disks, clock)
                                   : wr_mailbox_post(disks->device, &disks->sums, WR_TO_HOST);
}

static wr_status respond_together(wr_disks *disks, const wr_clock *clock)
{
    WR_TRY(wr_mailbox_wait(disks->device, &disks->sums));
    WR_TRY(wr_ranks_sum(disks->ranks, disks->sums.host, disks->sums.bytes / sizeof(double)));
    WR_TRY(wr_mailbox_post(disks->device, &disks->sums, WR_TO_DEVICE));
    return respond(disks, clock);
}

static wr_status sense_wind(wr_disks *disks, const wr_clock *clock)
{
    WR_TRY(wr_mailbox_wait(disks->device, &disks->free_winds));
    const double *wind = disks->free_winds.host;
    for (int n = 0; n < disks->farm.count; n++, wind += 2)
        wr_yaw_drive_sense(&disks->farm.sites[n].controls.drive, wind,
                           wr_seconds(disks->farm.config, clock->dt));
    return WR_OK;
}

/* Disks that face along x and do not swirl push that way alone, and yawed ones along y too. */
static int axes_pushed(const wr_disks *disks)
{
    const wr_disk_setting *settings = disks->settings.host;
    int axes = disks->farm.config->turbines.use_rotation ? 3 : 1;
    for (int n = 0; n < disks->farm.count; n++)
        for (int axis = axes; axis < 3; axis++)
            axes = settings[n].normal[axis] != 0 ? axis + 1 : axes;
    return axes;
}

static wr_status add_force(void *self, const wr_clock *clock)
{
    wr_disks *disks = self;
    if (disks->ranks.count > 1)
        WR_TRY(respond_together(disks, clock));
    const wr_turbines_config *keys = &disks->farm.config->turbines;
    if (keys->follow_wind)
        WR_TRY(sense_wind(disks, clock));
    const wr_disk_spread_args args = {disks->array,
                                      keys->use_rotation ? 1 / keys->tip_speed_ratio : 0};
    WR_TRY(wr_launch(disks->device, WR_KERNEL_disk_spread, disks->layer->all.items, &args));
    return wr_rotor_layer_apply(disks->layer, axes_pushed(disks), WR_DIRECT);
}

static wr_turbine_info describe(const void *self, int index)
{
    const wr_disk_farm *farm = &((const wr_disks *)self)->farm;
    const wr_domain_config *domain = &farm->config->domain;
    wr_disk_site *site = &farm->sites[index];
    return (wr_turbine_info){
        .name = site->name,
        .kind = "disk",
        .group = site->group,
        .position = {domain->z_i * wr_within_period(site->centre[0], domain->lx),
                     domain->z_i * wr_within_period(site->centre[1], domain->ly),
                     domain->z_i * site->centre[2]},
        .hub_height = domain->z_i * site->hub_height,
        .diameter = domain->z_i * site->diameter,
        .density = farm->config->windrow.air_density,
        .controls = &site->controls,
        .yaw = wr_disk_yaw(site),
        .tilt = site->controls.value[WR_CONTROL_TILT],
        .file = site->line > 0 ? farm->param_path : farm->config->file,
        .line = site->line};
}

static wr_input_digest digest(const void *self, int index)
{
    return wr_disk_digest(&((const wr_disks *)self)->farm, index);
}

/* The unit of force. */
static double newtons_of(const wr_config *config)
{
    const double speed = config->model.u_star, length = config->domain.z_i;
    return config->windrow.air_density * speed * speed * length * length;
}

static double in_joules(const wr_config *config, double energy)
{
    return newtons_of(config) * config->domain.z_i * energy;
}

static wr_status energies(void *self, double *joules)
{
    wr_disks *disks = self;
    wr_disk_state *states = NULL;
    WR_TRY(disks->marked ? wr_mailbox_wait(disks->device, &disks->energies)
                         : wr_disks_fetch_states(disks, &states));
    const double *posted = disks->energies.host;
    for (int n = 0; n < disks->farm.count; n++)
        joules[n] = in_joules(disks->farm.config, states ? states[n].energy : posted[n]);
    disks->marked = false;
    return WR_OK;
}

static wr_status take_readings(void *self, wr_turbine_state *readings)
{
    wr_disks *disks = self;
    const wr_config *config = disks->farm.config;
    const double speed = config->model.u_star, newtons = newtons_of(config);
    const double watts = newtons * speed;
    wr_disk_state *states;
    WR_TRY(wr_disks_fetch_states(disks, &states));
    for (int n = 0; n < disks->farm.count; n++)
        readings[n] = (wr_turbine_state){
            .power = watts * states[n].power,
            .thrust = newtons * states[n].thrust,
            .wind = -speed * states[n].filtered_velocity,
            .yaw = wr_within_a_turn(wr_disk_yaw(&disks->farm.sites[n])),
            .thrust_coefficient = wr_disk_ct_prime(&disks->farm.sites[n], &states[n]),
            .free_wind = speed * hypot(states[n].free_wind[0], states[n].free_wind[1]),
            .wind_direction = atan2(states[n].free_wind[1], states[n].free_wind[0]) / WR_DEGREE,
            .mean_power =
                states[n].duration > 0 ? watts * states[n].energy / states[n].duration : 0,
            .energy = in_joules(config, states[n].energy),
            .rotor_speed = NAN,
            .azimuth = NAN,
            .pitch = NAN,
            .torque = NAN,
            .electrical_power = NAN,
            .tower_deflection = NAN,
            .tip_deflection = {NAN, NAN, NAN},
            .blade_pitch = {NAN, NAN, NAN},
            .root_moment = {NAN, NAN, NAN}};
    return WR_OK;
}

static double lone_power(const void *self, int index, double speed)
{
    const wr_disk_farm *farm = &((const wr_disks *)self)->farm;
    const wr_disk_site *site = &farm->sites[index];
    if (site->curve)
        return wr_power_curve_at(site->curve, speed);
    const wr_disk sharp = {.radius = 0.5 * site->diameter * farm->config->domain.z_i};
    const double ct_prime = site->controls.value[WR_CONTROL_THRUST_COEFFICIENT],
                 wind = speed / (1 + 0.25 * ct_prime);
    return farm->config->windrow.air_density * wr_disk_thrust(&sharp, ct_prime, -wind) * wind;
}

const wr_rotor_kind wr_disk_kind = {.size = sizeof(wr_disks),
                                    .wanted = wanted,
                                    .create = create,
                                    .place = place,
                                    .destroy = destroy,
                                    .request_wind = request_wind,
                                    .sample = sample,
                                    .add_force = add_force,
                                    .describe = describe,
                                    .digest = digest,
                                    .lone_power = lone_power,
                                    .energies = energies,
                                    .read = take_readings,
                                    .lesgo_files = wr_disks_lesgo_files,
                                    .save = wr_disks_save,
                                    .load = wr_disks_load};
