/* What is known about one turbine of any kind, in SI units. */
#pragma once

#include <stdbool.h>

typedef struct wr_turbine_info {
    const char *name;   /* lives as long as the turbines do */
    const char *kind;   /* "disk" or "line" */
    double position[3]; /* of the hub, in m; a line's is where its shaft meets the tower's axis */
    double diameter;    /* m */
    bool has_blades;    /* otherwise rotor_speed and pitch are 0 and mean nothing */
} wr_turbine_info;

/* As of the latest step. */
typedef struct wr_turbine_reading {
    double power;       /* W, that the rotor takes from the wind */
    double thrust;      /* N, along the shaft and positive downwind */
    double wind;        /* m/s, through the rotor along its shaft */
    double yaw;         /* degrees, anticlockwise from above; 0 faces a wind along +x */
    double rotor_speed; /* rpm */
    double pitch;       /* degrees */
    double mean_power;  /* W, over the time of all steps so far, those before a checkpoint too */
} wr_turbine_reading;
