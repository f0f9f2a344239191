/* A buffer of device memory on each rank, which the other ranks of its node can read (IPC). */
#pragma once

#include "device/device.h"
#include "parallel/ranks.h"

typedef struct wr_outboxes {
    wr_device *device;
    wr_ranks ranks;
    size_t bytes;
    char **of; /* by rank; null for those of other nodes */
} wr_outboxes;

/* `usable` is the same on all ranks, and false if a device refused; the log then says why. Close
 * the boxes after a failure too. */
wr_status wr_outboxes_open(wr_device *device, wr_ranks ranks, size_t bytes, wr_outboxes *out,
                           bool *usable);
/* Collective, unless the ranks have failed. A zeroed set may be closed. */
void wr_outboxes_close(wr_outboxes *boxes);
