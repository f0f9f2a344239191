/* A file in output/ that gains a record on some steps. Each kind fills in one of these. */
#pragma once

#include "io/netcdf.h"

enum { WR_MAX_RECORDED = 20 };

typedef struct wr_recorder {
    const char *name; /* of the file; null if the case has nothing for it */
    const char *title;
    int intervals[2]; /* a step is due if either divides it; 0 divides none */

    /* The first two are the time and the step, which `sample` leaves out of its `values`. */
    wr_nc_variable variables[WR_MAX_RECORDED];
    int variable_count;
    wr_status (*sample)(wr_sim *sim, const struct wr_recorder *self, double *values);

    double *constants;   /* what the variables point into; freed with the recorder */
    const char **labels; /* likewise */
} wr_recorder;

static inline void wr_recorder_add(wr_recorder *recorder, const wr_nc_variable *variables,
                                   int count)
{
    for (int i = 0; i < count; i++)
        recorder->variables[recorder->variable_count++] = variables[i];
}

/* series.nc, turbines.nc and planes.nc. */
wr_status wr_record_series(wr_sim *sim, wr_recorder *recorder);
wr_status wr_record_turbines(wr_sim *sim, wr_recorder *recorder);
wr_status wr_record_planes(wr_sim *sim, wr_recorder *recorder);
