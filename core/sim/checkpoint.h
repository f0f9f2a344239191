/* checkpoint.h5: all that a run needs to go on bit for bit. docs/output.md gives the format. */
#pragma once

#include "flow/clock.h"
#include "io/archive.h"
#include "spectral/spectral.h"

typedef struct wr_checkpoint_header {
    bool found;
    bool previous; /* the newest is damaged or gone, and this is the one before */
    wr_grid grid;
    wr_clock clock;
} wr_checkpoint_header;

const char *wr_checkpoint_name(bool previous);

/* The newest usable checkpoint in the case folder. It is an error if there are only damaged ones.
 * Without `verify`, damage beyond the header goes unseen. */
wr_status wr_checkpoint_find(wr_sim *sim, bool verify, wr_checkpoint_header *header);

/* Restores all but the clock. From another grid, the velocity is interpolated. */
wr_status wr_checkpoint_load(wr_sim *sim, bool previous);

/* Parts of a checkpoint: the fields, also in mid-step; and all but the state of the output. */
wr_status wr_checkpoint_put_fields(wr_sim *sim, wr_archive *archive);
wr_status wr_checkpoint_put_state(wr_sim *sim, wr_archive *archive);

/* The checkpoint that was the newest becomes the previous one. A failure leaves both whole. */
wr_status wr_checkpoint_save(wr_sim *sim);
