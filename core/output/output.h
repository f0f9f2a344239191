/* Everything that a run writes into output/, and when. docs/output.md describes the files. */
#pragma once

#include "io/archive.h"

typedef struct wr_output wr_output;

/* It comes before wr_spectral_commit; destroy `*out` after a failure too. No file is touched before
 * the first step. */
wr_status wr_output_create(wr_sim *sim, wr_output **out);
void wr_output_destroy(wr_output *output);

/* These bracket every step, and wait for the device only when something is due. */
wr_status wr_output_before_step(wr_output *output);
wr_status wr_output_after_step(wr_output *output);

/* Writes the rows that are still held in memory, and the averages as they stand. */
wr_status wr_output_flush(wr_output *output);

/* Ends each series with the latest step, even if that is not due. */
wr_status wr_output_conclude(wr_output *output);

/* The running sums of the averages. */
wr_status wr_output_save(wr_output *output, wr_archive *archive);
wr_status wr_output_load(wr_output *output, wr_archive *archive);
