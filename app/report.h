/* The JSON summary of --report. docs/command-line.md lists its fields. */
#pragma once

#include "windrow.h"

typedef struct report {
    wr_status status;
    wr_description run;
    wr_results results; /* left out unless its coupling is set */
    wr_progress end;
    const wr_turbine_state *turbines;
    int turbine_count;
} report;

/* Finds out before a long run whether its report could be written. Both complain if they fail. */
wr_status report_check_path(const char *path);
wr_status report_write(const char *path, const report *content);
