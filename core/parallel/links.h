/* Exchanges of device memory between ranks.
 *
 * List the parcels, start, queue other work, and finish. That work runs while the parcels travel;
 * it may read what is sent, and must not touch what is received. Parcels between two ranks pair up
 * in the order in which they are listed. One exchange is under way at a time. */
#pragma once

#include "device/device.h"
#include "parallel/ranks.h"

typedef struct wr_links wr_links;

/* Messages and bytes that this rank has sent. */
typedef struct wr_link_traffic {
    uint64_t messages, bytes;
} wr_link_traffic;

/* Set-up: create, reserve for the most that an exchange sends or receives, and commit. */
wr_status wr_links_create(wr_device *device, wr_ranks ranks, wr_exchange wanted, wr_links **out);
void wr_links_reserve(wr_links *links, size_t bytes);
wr_status wr_links_commit(wr_links *links);
/* It is collective, unless the ranks have failed. */
void wr_links_destroy(wr_links *links);

/* Never WR_EXCHANGE_AUTO. With IPC, parcels to other nodes are staged. */
wr_exchange wr_links_way(const wr_links *links);
wr_link_traffic wr_links_traffic(const wr_links *links);

/* A parcel of no bytes is left out. `peer` is another rank. */
void wr_links_send(wr_links *links, int peer, const void *data, size_t bytes);
void wr_links_receive(wr_links *links, int peer, void *data, size_t bytes);
/* The parcels are as the work queued so far leaves them. Staged ones are counted at `point`. */
wr_status wr_links_start(wr_links *links, wr_coupling point);
/* Does nothing if no exchange is under way. */
wr_status wr_links_finish(wr_links *links);
/* Both, for an exchange with nothing to hide behind. */
wr_status wr_links_exchange(wr_links *links, wr_coupling point);
