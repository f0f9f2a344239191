#include "case/units.h"

#include <math.h>

const wr_unit wr_number_unit = {"1", 0, 0, 0};
const wr_unit wr_speed_unit = {"m s-1", 1, 0, 0};
const wr_unit wr_rate_unit = {"s-1", 1, -1, 0};
const wr_unit wr_viscosity_unit = {"m2 s-1", 1, 1, 0};
const wr_unit wr_stress_unit = {"m2 s-2", 2, 0, 0};
const wr_unit wr_force_unit = {"m s-2", 2, -1, 0};
const wr_unit wr_kelvin_unit = {"K", 0, 0, 1};
const wr_unit wr_kelvin2_unit = {"K2", 0, 0, 2};
const wr_unit wr_heat_flux_unit = {"K m s-1", 1, 0, 1};

double wr_unit_size(const wr_config *config, const wr_unit *unit)
{
    return pow(config->model.u_star, unit->speed) * pow(config->domain.z_i, unit->length) *
           pow(config->scalars.t_scale, unit->kelvin);
}
