#include "parallel/outboxes.h"

#include "parallel/world.h"

#include <stdlib.h>

static bool is_neighbour(wr_ranks ranks, int other)
{
    return other != ranks.rank && wr_same_node(ranks, other);
}

static wr_status all_succeeded(wr_ranks ranks, wr_status status, bool *all)
{
    double failed = status != WR_OK;
    if (status == WR_OK)
        wr_record_error(ranks.log, "the device of another rank refused");
    WR_TRY(wr_ranks_max(ranks, &failed, 1));
    *all = failed == 0;
    return WR_OK;
}

static wr_status swap_keys(wr_ranks ranks, wr_memory_key *keys)
{
    for (int other = 0; other < ranks.count; other++)
        if (is_neighbour(ranks, other)) {
            wr_post_send(ranks, WR_HOST_CHANNEL, other, &keys[ranks.rank], sizeof *keys);
            wr_post_receive(ranks, WR_HOST_CHANNEL, other, &keys[other], sizeof *keys);
        }
    return wr_await(ranks, WR_HOST_CHANNEL);
}

static wr_status open_others(wr_outboxes *boxes, const wr_memory_key *keys)
{
    wr_device *device = boxes->device;
    for (int other = 0; other < boxes->ranks.count; other++)
        if (is_neighbour(boxes->ranks, other))
            WR_TRY(device->ops->shared_open(device->backend, &keys[other], boxes->bytes,
                                            (void **)&boxes->of[other]));
    return WR_OK;
}

static wr_status open_all(wr_outboxes *boxes, wr_memory_key *keys, bool *usable)
{
    const wr_ranks ranks = boxes->ranks;
    wr_device *device = boxes->device;
    const wr_status made = device->ops->shared_create(
        device->backend, boxes->bytes, (void **)&boxes->of[ranks.rank], &keys[ranks.rank]);
    WR_TRY(all_succeeded(ranks, made, usable));
    if (!*usable)
        return WR_OK;
    WR_TRY(swap_keys(ranks, keys));
    return all_succeeded(ranks, open_others(boxes, keys), usable);
}

wr_status wr_outboxes_open(wr_device *device, wr_ranks ranks, size_t bytes, wr_outboxes *out,
                           bool *usable)
{
    *out = (wr_outboxes){device, ranks, bytes, (char **)calloc(ranks.count, sizeof *out->of)};
    wr_memory_key *keys = calloc(ranks.count, sizeof *keys);
    const wr_status status =
        out->of && keys ? open_all(out, keys, usable) : wr_out_of_memory(ranks.log);
    free(keys);
    return status;
}

void wr_outboxes_close(wr_outboxes *boxes)
{
    if (!boxes->of)
        return;
    wr_device *device = boxes->device;
    char *own = boxes->of[boxes->ranks.rank];
    for (int other = 0; other < boxes->ranks.count; other++)
        if (boxes->of[other] && boxes->of[other] != own)
            device->ops->shared_release(device->backend, boxes->of[other], boxes->bytes, false);
    (void)wr_ranks_barrier(boxes->ranks); /* a box must outlive the others' hold on it */
    if (own)
        device->ops->shared_release(device->backend, own, boxes->bytes, true);
    free((void *)boxes->of);
    boxes->of = NULL;
}
