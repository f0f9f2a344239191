/* What is known about one turbine of any kind, in SI units. */
#pragma once

#include <stdbool.h>

typedef struct wr_turbine_info {
    const char *name;   /* lives as long as the turbines do */
    const char *kind;   /* "disk" or "line" */
    double position[3]; /* of the hub, in m; a line's is where its shaft meets the tower's axis */
    double diameter;    /* m */
    bool has_blades;    /* it decides which readings mean something */
} wr_turbine_info;

/* As of the latest step. */
typedef struct wr_turbine_reading {
    double power;      /* W, that the rotor takes from the wind */
    double thrust;     /* N, along the shaft and positive downwind */
    double wind;       /* m/s, through the rotor along its shaft */
    double yaw;        /* degrees, anticlockwise from above; 0 faces a wind along +x */
    double mean_power; /* W, over the time of all steps so far, those before a checkpoint too */

    double thrust_coefficient; /* without blades; the rest are with blades */
    double rotor_speed;        /* rpm */
    double azimuth, pitch;     /* degrees */
    double torque;             /* N m, of the generator */
} wr_turbine_reading;
