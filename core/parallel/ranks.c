/* Collectives on a binomial tree. MPI's own could not be given up after a failure, and need not
 * give every rank the same bits, on which the rotors and the clock depend. */
#include "device/combine.h"
#include "parallel/world.h"

#include <stdlib.h>

static wr_status send_to(wr_ranks ranks, int to, const void *data, size_t bytes)
{
    wr_post_send(ranks, WR_HOST_CHANNEL, to, data, bytes);
    return wr_await(ranks, WR_HOST_CHANNEL);
}

static wr_status receive_from(wr_ranks ranks, int from, void *data, size_t bytes)
{
    wr_post_receive(ranks, WR_HOST_CHANNEL, from, data, bytes);
    return wr_await(ranks, WR_HOST_CHANNEL);
}

static int parent_of(int rank)
{
    return rank & (rank - 1);
}

/* The children of a rank lie 1, 2, 4, ... above it, for as long as this holds. */
static bool has_child(wr_ranks ranks, int distance)
{
    return !(ranks.rank & distance) && ranks.rank + distance < ranks.count;
}

wr_status wr_ranks_broadcast(wr_ranks ranks, void *data, size_t bytes)
{
    if (ranks.count == 1)
        return WR_OK;
    if (!wr_is_root(ranks))
        WR_TRY(receive_from(ranks, parent_of(ranks.rank), data, bytes));
    for (int distance = 1; has_child(ranks, distance); distance *= 2)
        wr_post_send(ranks, WR_HOST_CHANNEL, ranks.rank + distance, data, bytes);
    return wr_await(ranks, WR_HOST_CHANNEL);
}

static wr_status combine_part(wr_ranks ranks, int how, double *values, size_t count)
{
    double *arrived = ranks.world->arrived;
    for (int distance = 1; has_child(ranks, distance); distance *= 2) {
        WR_TRY(receive_from(ranks, ranks.rank + distance, arrived, count * sizeof *values));
        for (size_t n = 0; n < count; n++)
            values[n] = wr_combine(how, values[n], arrived[n]);
    }
    if (!wr_is_root(ranks))
        WR_TRY(send_to(ranks, parent_of(ranks.rank), values, count * sizeof *values));
    return wr_ranks_broadcast(ranks, values, count * sizeof *values);
}

static wr_status combine(wr_ranks ranks, int how, double *values, size_t count)
{
    for (size_t done = 0; done < count && ranks.count > 1; done += WR_COMBINED_AT_ONCE) {
        const size_t left = count - done;
        WR_TRY(combine_part(ranks, how, values + done,
                            left < WR_COMBINED_AT_ONCE ? left : WR_COMBINED_AT_ONCE));
    }
    return WR_OK;
}

wr_status wr_ranks_sum(wr_ranks ranks, double *values, size_t count)
{
    return combine(ranks, WR_SUM, values, count);
}

wr_status wr_ranks_max(wr_ranks ranks, double *values, size_t count)
{
    return combine(ranks, WR_MAXIMUM, values, count);
}

wr_status wr_ranks_count_alike(wr_ranks ranks, int key, int *count)
{
    double *keys = calloc(ranks.count, sizeof *keys);
    if (!keys)
        return wr_out_of_memory(ranks.log);
    keys[ranks.rank] = key;
    const wr_status status = wr_ranks_sum(ranks, keys, ranks.count);
    *count = 1;
    for (int other = 0; other < ranks.count; other++)
        *count += other != ranks.rank && wr_same_node(ranks, other) && keys[other] == key;
    free(keys);
    return status;
}

wr_status wr_ranks_barrier(wr_ranks ranks)
{
    return wr_ranks_sum(ranks, &(double){0}, 1);
}

wr_status wr_ranks_to_root(wr_ranks ranks, int from, void *data, size_t bytes)
{
    if (from == 0)
        return WR_OK;
    if (wr_is_root(ranks))
        return receive_from(ranks, from, data, bytes);
    return ranks.rank == from ? send_to(ranks, 0, data, bytes) : WR_OK;
}
