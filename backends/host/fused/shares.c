#include "shares.h"

#include "../team.h"

enum { FEWEST_TO_SPLIT = 3 }; /* a new share repeats nearly two levels */

static wr_share share_of(int first, int end)
{
    return (wr_share){.own = {first, end - first}, .reached = first};
}

void wr_shares_open(wr_shares *shares, wr_levels all, int parts, wr_share *list, int room)
{
    *shares = (wr_shares){.count = parts, .room = room, .list = list};
    pthread_mutex_init(&shares->lock, NULL);
    for (int part = 0; part < parts; part++)
        list[part] = share_of(all.first + (int)wr_part_start(all.count, part, parts),
                              all.first + (int)wr_part_start(all.count, part + 1, parts));
}

void wr_shares_close(wr_shares *shares)
{
    pthread_mutex_destroy(&shares->lock);
}

wr_levels wr_share_proceed(wr_shares *shares, int share, int reached)
{
    pthread_mutex_lock(&shares->lock);
    wr_share *s = &shares->list[share];
    s->begun = true;
    s->reached = wr_max_int(s->reached, reached);
    const wr_levels own = s->own;
    pthread_mutex_unlock(&shares->lock);
    return own;
}

static int levels_left(const wr_share *share)
{
    return wr_levels_end(share->own) - share->reached;
}

/* Null while a share lacks a thread: the team hands that one over whole, with nothing repeated. */
static wr_share *furthest_behind(const wr_shares *shares)
{
    wr_share *last = shares->list;
    for (wr_share *s = shares->list; s < shares->list + shares->count; s++) {
        if (!s->begun)
            return NULL;
        if (levels_left(s) > levels_left(last))
            last = s;
    }
    return last;
}

int wr_share_take_over(wr_shares *shares)
{
    int taken = WR_NO_SHARE;
    pthread_mutex_lock(&shares->lock);
    wr_share *slow = shares->count < shares->room ? furthest_behind(shares) : NULL;
    if (slow && levels_left(slow) >= FEWEST_TO_SPLIT) {
        const int cut = slow->reached + levels_left(slow) / 2;
        taken = shares->count++;
        shares->list[taken] = share_of(cut, wr_levels_end(slow->own));
        shares->list[taken].begun = true;
        slow->own.count = cut - slow->own.first;
    }
    pthread_mutex_unlock(&shares->lock);
    return taken;
}
