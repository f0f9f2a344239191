/* planes.nc: the velocity at hub height. */
#include "output/recorder.h"
#include "sim/regrid.h"
#include "sim/sim.h"
#include "spectral/exchange.h"

#include <stdlib.h>

enum { MAX_HEIGHTS = 4, USUAL_INTERVAL = 1000 };
enum { HEIGHT_VARIABLE = 2 }; /* it follows the time and the step */

/* Adds `weight` times one level of a component to `values`. */
static wr_status add_level(wr_sim *sim, int axis, int level, double weight, double *values)
{
    if (weight == 0)
        return WR_OK;
    const size_t points = (size_t)sim->grid.nx * sim->grid.ny;
    if (wr_owns(sim->spectral, level))
        WR_TRY(wr_get_synthesized(sim->spectral, WR_AT_output_planes,
                                  wr_source_whole(sim->flow->velocity[axis]), level, sim->plane));
    WR_TRY(wr_collect_level(sim->spectral, level, sim->plane, points));
    for (size_t n = 0; n < points && wr_is_root(sim->ranks); n++)
        values[n] += weight * sim->plane[n];
    return WR_OK;
}

static wr_status sample(wr_sim *sim, const wr_recorder *self, double *values)
{
    const wr_nc_variable *heights = &self->variables[HEIGHT_VARIABLE];
    const double speed = sim->config.model.u_star;
    for (int axis = 0; axis < 3; axis++)
        for (int h = 0; h < heights->length; h++) {
            const wr_bracket z =
                wr_levels_around(sim->grid, axis, heights->values[h] / sim->config.domain.z_i);
            WR_TRY(add_level(sim, axis, z.low, (1 - z.t) * speed, values));
            WR_TRY(add_level(sim, axis, z.high, z.t * speed, values));
            values += (size_t)sim->grid.nx * sim->grid.ny;
        }
    return WR_OK;
}

/* Each hub height, rising; or their mean alone if there are too many. Returns the count. */
static int choose_heights(const wr_turbines *turbines, double heights[MAX_HEIGHTS + 1])
{
    const int turbine_count = wr_turbines_count(turbines);
    double mean = 0, below = -INFINITY;
    for (int count = 0; count <= MAX_HEIGHTS; count++) {
        heights[count] = INFINITY;
        for (int i = 0; i < turbine_count; i++) {
            const double z = wr_turbines_describe(turbines, i).position[2];
            heights[count] = z > below ? fmin(z, heights[count]) : heights[count];
            mean += count == 0 ? z / turbine_count : 0;
        }
        if (isinf(heights[count]))
            return count;
        below = heights[count];
    }
    heights[0] = mean;
    return 1;
}

wr_status wr_record_planes(wr_sim *sim, wr_recorder *recorder)
{
    const wr_grid grid = sim->grid;
    const int interval = sim->config.windrow.plane_interval;
    if (wr_turbines_count(sim->turbines) == 0)
        return WR_OK;
    double *x = recorder->constants =
        calloc((size_t)grid.nx + grid.ny + MAX_HEIGHTS + 1, sizeof *x);
    if (!x)
        return wr_out_of_memory(&sim->log);
    double *y = x + grid.nx, *z = y + grid.ny;
    for (int i = 0; i < grid.nx; i++)
        x[i] = i * grid.dx * sim->config.domain.z_i;
    for (int j = 0; j < grid.ny; j++)
        y[j] = j * grid.dy * sim->config.domain.z_i;
    const int heights = choose_heights(sim->turbines, z);
    const wr_nc_variable variables[] = {
        {"z", {"z"}, "m", "height", "height", .values = z, .length = heights},
        {"y", {"y"}, "m", "y", "projection_y_coordinate", .values = y, .length = grid.ny},
        {"x", {"x"}, "m", "x", "projection_x_coordinate", .values = x, .length = grid.nx},
        {"u", {"time", "z", "y", "x"}, "m s-1", "velocity along x", .standard_name = "x_wind"},
        {"v", {"time", "z", "y", "x"}, "m s-1", "velocity along y", .standard_name = "y_wind"},
        {"w",
         {"time", "z", "y", "x"},
         "m s-1",
         "upward velocity",
         .standard_name = "upward_air_velocity"},
    };
    recorder->name = "planes.nc";
    recorder->title = "Velocity at hub height";
    recorder->intervals[0] = interval > 0 ? interval : USUAL_INTERVAL;
    recorder->sample = sample;
    wr_recorder_add(recorder, variables, sizeof variables / sizeof *variables);
    return WR_OK;
}
