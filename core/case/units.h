/* The solver's units, which are products of powers of u_star, z_i and T_scale. */
#pragma once

#include "case/config.h"

typedef struct wr_unit {
    const char *name;          /* of the SI unit */
    int speed, length, kelvin; /* the powers */
} wr_unit;

extern const wr_unit wr_number_unit, wr_speed_unit, wr_rate_unit, wr_viscosity_unit;
extern const wr_unit wr_stress_unit, wr_force_unit; /* over the density; per mass */
extern const wr_unit wr_kelvin_unit, wr_kelvin2_unit, wr_heat_flux_unit;

/* What 1 in the solver stands for, in SI units. */
double wr_unit_size(const wr_config *config, const wr_unit *unit);
