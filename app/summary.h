/* What the commands print for a reader. */
#pragma once

#include "windrow.h"

const char *precision_name(wr_precision precision);
const char *exchange_name(const wr_description *run);
const char *transforms_name(wr_transforms transforms);
double bytes_a_cell(const wr_description *run);

void print_backends(void);
void print_description(const wr_description *run);
void print_run(const wr_results *results, wr_progress end);
/* A row is the turbines that stand within half a diameter of one another along x. */
void print_row_powers(const wr_turbine_state *turbines, int count);
void print_bench(const wr_description *run, const wr_results *results);
void print_tuning(const wr_tuned_kernel *kernels, int count);
