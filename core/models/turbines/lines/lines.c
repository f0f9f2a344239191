/* Actuator lines, as a kind of rotor. */
#include "models/turbines/lines/correction.h"
#include "models/turbines/lines/farm.h"
#include "models/turbines/lines/lesgo_restart.h"
#include "models/turbines/rotor_kind.h"

#include <stdlib.h>

static bool wanted(const wr_config *config)
{
    return config->windrow.lines;
}

static void watch_tip_travel(wr_line_farm *farm, double dt)
{
    const bool keeps_to_tips = wr_in_frame(farm->config) && farm->config->time.use_cfl_dt;
    if (!farm->warned_of_travel && !keeps_to_tips)
        farm->warned_of_travel = wr_lines_warn_of_tip_travel(
            &farm->array, farm->rotors, farm->extent, wr_seconds(farm->config, dt));
}

static void stand_on_ground(const wr_flow *flow, wr_line_array *array)
{
    const double z_i = flow->config->domain.z_i;
    for (wr_line_turbine *t = array->turbines; t < array->turbines + array->count; t++) {
        t->footing = t->base[2];
        t->base[2] += z_i * wr_flow_ground(flow, t->base[0] / z_i, t->base[1] / z_i);
    }
}

static wr_status create_rotors(wr_line_farm *farm)
{
    farm->rotors = calloc(farm->array.count, sizeof *farm->rotors);
    farm->series = calloc(farm->array.count, sizeof *farm->series);
    if (!farm->rotors || !farm->series)
        return wr_out_of_memory(farm->log);
    farm->count = farm->array.count;
    int row_numbers = 1;
    for (int n = 0; n < farm->count; n++) {
        wr_line_turbine *turbine = &farm->array.turbines[n];
        WR_TRY(wr_rotor_create(turbine, farm->log, &farm->rotors[n]));
        if (turbine->epsilon == 0)
            turbine->epsilon = wr_suitable_epsilon(&farm->rotors[n], farm->extent);
        row_numbers = wr_max_int(row_numbers, turbine->type->blades * (turbine->points + 2));
    }
    farm->rows = calloc(row_numbers, sizeof *farm->rows);
    return farm->rows ? WR_OK : wr_out_of_memory(farm->log);
}

static wr_status create(wr_flow *flow, void *self, int *count)
{
    wr_line_farm *farm = self;
    wr_log *log = farm->log = flow->spectral->device->log;
    farm->config = flow->config;
    if (farm->config->turbines.follow_wind && !farm->config->windrow.disks)
        return wr_config_fail(farm->config, log, "TURBINES", "yaw_control", "is for disks; %s",
                              wr_controller_misfit(WR_YAW_DRIVE));
    farm->extent = wr_extent_of(flow);
    WR_TRY(wr_line_array_read(farm->config, log, &farm->array));
    stand_on_ground(flow, &farm->array);
    WR_TRY(create_rotors(farm));
    *count = farm->count;
    WR_TRY(wr_lines_check_fit(&farm->array, farm->rotors, farm->extent));
    for (wr_rotor *rotor = farm->rotors; rotor < farm->rotors + farm->count; rotor++) {
        const wr_vector cell = {farm->extent.cell[0], farm->extent.cell[1],
                                wr_thickest_near(farm->extent, rotor, 0)};
        WR_TRY(wr_correction_create(rotor, cell, log));
    }
    return wr_farm_workers_create(farm);
}

static wr_status place(void *self, wr_flow *flow, wr_rotor_layer *layer)
{
    wr_line_farm *farm = self;
    if (!farm->config->time.use_cfl_dt)
        watch_tip_travel(farm, farm->config->time.dt);
    return wr_grid_link_create(flow, layer, farm->rotors, farm->count, &farm->link);
}

static void destroy(void *self)
{
    wr_line_farm *farm = self;
    wr_grid_link_destroy(&farm->link);
    for (int n = 0; n < farm->count; n++)
        wr_rotor_free(&farm->rotors[n]);
    wr_farm_workers_destroy(&farm->workers);
    free(farm->rotors);
    free(farm->series);
    free(farm->rows);
    wr_line_array_free(&farm->array);
}

static bool renews(const wr_line_farm *farm, long long step)
{
    return !farm->has_force || (step - 1) % farm->array.update_interval == 0;
}

static wr_status request_wind(void *self, long long step)
{
    wr_line_farm *farm = self;
    return renews(farm, step) ? wr_rotor_layer_request_wind(farm->link.layer) : WR_OK;
}

/* The device must never be sent a place that is not finite. */
static wr_status check_finite(const wr_line_farm *farm, const wr_rotor *rotor, long long step)
{
    const wr_rotor_state *state = &rotor->state;
    if (isfinite(state->azimuth + state->yaw + state->wind + state->thrust + wr_rotor_power(rotor)))
        return WR_OK;
    return wr_fail(farm->log, WR_BLEW_UP,
                   "the flow blew up by step %lld: the speed or the loads of turbine %s are no "
                   "longer finite; lower dt or cfl, and check its controller",
                   step, rotor->turbine->name);
}

static wr_status sample(void *self, const wr_clock *clock, bool marked)
{
    (void)marked;
    wr_line_farm *farm = self;
    const double dt = wr_seconds(farm->config, clock->dt);
    for (wr_rotor *rotor = farm->rotors; rotor < farm->rotors + farm->count; rotor++) {
        wr_rotor_advance(rotor, clock->seconds, dt);
        WR_TRY(check_finite(farm, rotor, clock->step));
    }
    const int interval = farm->array.update_interval;
    const int steps_left = interval - (int)((clock->step - 1) % interval);
    return renews(farm, clock->step) ? wr_grid_link_sample(&farm->link, steps_left, dt) : WR_OK;
}

static wr_status renew(wr_line_farm *farm, long long step)
{
    WR_TRY(wr_grid_link_await(&farm->link));
    for (int n = 0; n < farm->count; n++) {
        wr_grid_link_renew(&farm->link, &farm->rotors[n]);
        WR_TRY(check_finite(farm, &farm->rotors[n], step));
    }
    farm->has_force = true;
    return wr_grid_link_spread(&farm->link);
}

static wr_status add_force(void *self, const wr_clock *clock)
{
    wr_line_farm *farm = self;
    if (renews(farm, clock->step))
        WR_TRY(renew(farm, clock->step));
    const double dt = wr_seconds(farm->config, clock->dt);
    for (wr_rotor *rotor = farm->rotors; rotor < farm->rotors + farm->count; rotor++) {
        rotor->state.energy += wr_rotor_power(rotor) * dt;
        rotor->state.elapsed += dt;
    }
    watch_tip_travel(farm, clock->dt);
    WR_TRY(wr_rotor_layer_apply(farm->link.layer, 3, WR_THROUGH_HISTORY));
    wr_farm_workers_post(farm, dt);
    return WR_OK;
}

/* A tip's Gaussians then overlap from one place of its force to the next. A sector fills the gap,
 * so its renewals may lie further apart. */
static double longest_step(const void *self)
{
    const wr_line_farm *farm = self;
    const double line_travel = 0.75, sector_travel = 3; /* in epsilon */
    const int interval = farm->array.update_interval;
    double seconds = INFINITY;
    for (const wr_rotor *rotor = farm->rotors; rotor < farm->rotors + farm->count; rotor++) {
        const double tip_speed = fabs(rotor->state.speed) * rotor->type->tip_radius;
        const double travel = rotor->turbine->sweeps ? fmin(line_travel, sector_travel / interval)
                                                     : line_travel / interval;
        if (tip_speed > 0)
            seconds = fmin(seconds, travel * rotor->turbine->epsilon / tip_speed);
    }
    return farm->config->windrow.step_factor * seconds / wr_seconds(farm->config, 1);
}

static wr_turbine_info describe(const void *self, int index)
{
    const wr_line_farm *farm = self;
    wr_rotor *rotor = &farm->rotors[index];
    const wr_line_turbine *turbine = rotor->turbine;
    const wr_turbine_type *type = rotor->type;
    const bool listed = turbine->row_line > 0;
    return (wr_turbine_info){
        .name = rotor->turbine->name,
        .kind = "line",
        .group = turbine->group,
        .position = {rotor->pivot.x, rotor->pivot.y, rotor->pivot.z},
        .hub_height = turbine->footing + (type->tower_height + type->tower_to_shaft),
        .diameter = 2 * rotor->type->tip_radius,
        .density = rotor->turbine->density,
        .has_blades = true,
        .controls = &rotor->controls,
        .yaw = type->yaw_control == WR_YAW_TABLE ? wr_table_lookup(&type->yaw, 1, 0) : turbine->yaw,
        .tilt = -type->tilt,
        .overhang = type->overhang + type->underslung,
        .file = listed ? farm->array.layout.csv.text.path : farm->array.text.path,
        .line = listed ? turbine->row_line : turbine->line};
}

static wr_input_digest digest(const void *self, int index)
{
    const wr_line_array *array = &((const wr_line_farm *)self)->array;
    const wr_line_turbine *t = &array->turbines[index];
    return WR_DIGEST(t->type->digest, array->update_interval, t->points, t->sections, t->sector,
                     t->epsilon, t->sampling, t->direction, t->speed, t->yaw, t->pitch,
                     t->tip_speed_ratio, t->has_nacelle, t->nacelle_drag, t->nacelle_epsilon,
                     t->correction, t->sweeps, t->optimal_epsilon);
}

static wr_status energies(void *self, double *joules)
{
    const wr_line_farm *farm = self;
    for (int n = 0; n < farm->count; n++)
        joules[n] = farm->rotors[n].state.energy;
    return WR_OK;
}

static wr_status read_all(void *self, wr_turbine_state *readings)
{
    const wr_line_farm *farm = self;
    for (int n = 0; n < farm->count; n++)
        readings[n] = wr_rotor_reading(&farm->rotors[n]);
    return WR_OK;
}

static wr_status lesgo_files(void *self, wr_lesgo_task task, const wr_clock *clock)
{
    wr_line_farm *farm = self;
    const char *folder = farm->config->folder;
    const bool due = (clock->step - 1) % farm->array.output_interval == 0;
    for (int n = 0; n < farm->count && (task == WR_READ_RESTART || wr_is_root(farm->link.ranks));
         n++) {
        wr_rotor *rotor = &farm->rotors[n];
        if (task == WR_READ_RESTART)
            WR_TRY(wr_rotor_read_lesgo_restart(folder, rotor, farm->log));
        else if (task == WR_WRITE_RESTART)
            WR_TRY(wr_rotor_write_lesgo_restart(folder, rotor, farm->log));
        else if (task == WR_OPEN_SERIES)
            WR_TRY(wr_line_series_open(folder, rotor, clock->seconds, farm->log, &farm->series[n]));
        else if (due)
            WR_TRY(wr_line_series_write(folder, rotor, n + 1, clock->seconds, &farm->series[n],
                                        farm->rows, farm->log));
    }
    return WR_OK;
}

const wr_rotor_kind wr_line_kind = {
    .size = sizeof(wr_line_farm),
    .wanted = wanted,
    .create = create,
    .place = place,
    .destroy = destroy,
    .start = wr_farm_workers_start,
    .request_wind = request_wind,
    .sample = sample,
    .add_force = add_force,
    .finish = wr_farm_workers_collect,
    .longest_step = longest_step,
    .describe = describe,
    .digest = digest,
    .energies = energies,
    .read = read_all,
    .lesgo_files = lesgo_files,
    .save = wr_line_farm_save,
    .load = wr_line_farm_load,
};
