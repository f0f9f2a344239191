/* turbines.nc: the power and the state of every disk and line. */
#include "output/recorder.h"

#include <stdlib.h>

enum { USUAL_INTERVAL = 10 };
enum { NUMBER, X, Y, Z, DIAMETER, CONSTANT_COUNT };
enum { POWER, MEAN_POWER, THRUST, WIND, YAW, ROTOR_SPEED, PITCH, READING_COUNT };

/* The last two are left out of a farm without blades. */
static const wr_nc_variable readings[READING_COUNT] = {
    {"power", {"time", "turbine"}, "W", .long_name = "power that the rotor takes from the wind"},
    {"mean_power", {"time", "turbine"}, "W", .long_name = "mean power over all steps so far"},
    {"thrust", {"time", "turbine"}, "N", .long_name = "thrust along the shaft"},
    {"wind", {"time", "turbine"}, "m s-1", .long_name = "wind through the rotor, along its shaft"},
    {"yaw", {"time", "turbine"}, "degree", .long_name = "yaw, anticlockwise from above"},
    {"rotor_speed", {"time", "turbine"}, "rad s-1", .long_name = "rotor speed"},
    {"pitch", {"time", "turbine"}, "degree", .long_name = "blade pitch"},
};

static bool any_has_blades(const wr_turbines *turbines)
{
    for (int i = 0; i < wr_turbines_count(turbines); i++)
        if (wr_turbines_describe(turbines, i).has_blades)
            return true;
    return false;
}

static wr_status sample(wr_recorder *self, const wr_clock *clock, double *values)
{
    (void)clock;
    const wr_scene *scene = self->scene;
    wr_turbine_reading *latest = self->state;
    const size_t count = (size_t)wr_turbines_count(scene->turbines);
    const bool blades = any_has_blades(scene->turbines);
    WR_TRY(wr_turbines_read(scene->turbines, latest));
    for (size_t i = 0; i < count; i++) {
        const wr_turbine_reading *reading = &latest[i];
        values[POWER * count + i] = reading->power;
        values[MEAN_POWER * count + i] = reading->mean_power;
        values[THRUST * count + i] = reading->thrust;
        values[WIND * count + i] = reading->wind;
        values[YAW * count + i] = reading->yaw;
        if (!blades)
            continue;
        const bool turns = wr_turbines_describe(scene->turbines, (int)i).has_blades;
        values[ROTOR_SPEED * count + i] = turns ? reading->rotor_speed * WR_RPM : NAN;
        values[PITCH * count + i] = turns ? reading->pitch : NAN;
    }
    return WR_OK;
}

static void add_constants(const wr_turbines *turbines, size_t count, wr_recorder *recorder)
{
    double *c = recorder->constants;
    for (size_t i = 0; i < count; i++) {
        const wr_turbine_info info = wr_turbines_describe(turbines, (int)i);
        c[NUMBER * count + i] = (double)i + 1;
        for (size_t axis = 0; axis < 3; axis++)
            c[(X + axis) * count + i] = info.position[axis];
        c[DIAMETER * count + i] = info.diameter;
        recorder->labels[i] = info.name;
        recorder->labels[count + i] = info.kind;
    }
    const wr_nc_variable variables[] = {
        {"turbine", {"turbine"}, "1", "number", .values = c, .length = (int)count, .integer = true},
        {"name", {"turbine"}, NULL, "name", .labels = recorder->labels},
        {"kind", {"turbine"}, NULL, "disk or line", .labels = recorder->labels + count},
        {"x", {"turbine"}, "m", "x of the hub", .values = c + X * count},
        {"y", {"turbine"}, "m", "y of the hub", .values = c + Y * count},
        {"z", {"turbine"}, "m", "height of the hub", .values = c + Z * count},
        {"diameter", {"turbine"}, "m", "rotor diameter", .values = c + DIAMETER * count},
    };
    wr_recorder_add(recorder, variables, sizeof variables / sizeof *variables);
}

static int interval_of(const wr_config *config)
{
    if (config->windrow.turbine_interval > 0)
        return config->windrow.turbine_interval;
    return config->windrow.disks && config->turbines.tbase > 0 ? config->turbines.tbase
                                                               : USUAL_INTERVAL;
}

wr_status wr_record_turbines(wr_recorder *recorder)
{
    const wr_scene *scene = recorder->scene;
    const size_t count = (size_t)wr_turbines_count(scene->turbines);
    if (count == 0)
        return WR_OK;
    recorder->constants = calloc(CONSTANT_COUNT * count, sizeof *recorder->constants);
    recorder->labels = (const char **)calloc(2 * count, sizeof *recorder->labels);
    recorder->state = calloc(count, sizeof(wr_turbine_reading));
    if (!recorder->state || !recorder->constants || !recorder->labels)
        return wr_out_of_memory(scene->log);
    recorder->name = "turbines.nc";
    recorder->title = "Turbines";
    recorder->schedules[0] = wr_schedule_every(scene->config, interval_of(scene->config),
                                               scene->config->windrow.turbine_seconds);
    recorder->closes = true;
    recorder->sample = sample;
    add_constants(scene->turbines, count, recorder);
    wr_recorder_add(recorder, readings,
                    any_has_blades(scene->turbines) ? READING_COUNT : ROTOR_SPEED);
    return WR_OK;
}
