#include "team.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

/* About what it costs to fall asleep and be woken. */
#define SPIN_SECONDS 50e-6

typedef struct member {
    _Alignas(64) atomic_int open; /* its part is there for the taking */
    wr_team *team;
    pthread_t thread;
} member;

struct wr_team {
    int size, started; /* member 0 is the caller */
    bool flush_subnormals;
    pid_t process; /* that has the threads; a fork of it does all parts itself */

    wr_team_work *work;
    const void *context;
    int parts;
    atomic_int unfinished, closing;

    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    member members[];
};

static bool await_briefly(const atomic_int *flag, int value)
{
    const double end = omp_get_wtime() + SPIN_SECONDS;
    while (*flag != value && omp_get_wtime() < end) {
#ifdef __SSE2__
        _mm_pause();
#endif
    }
    return *flag == value;
}

static void await(wr_team *team, pthread_cond_t *change, const atomic_int *flag, int value)
{
    if (await_briefly(flag, value))
        return;
    pthread_mutex_lock(&team->lock);
    while (*flag != value && !team->closing)
        pthread_cond_wait(change, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

static void announce(wr_team *team, pthread_cond_t *change)
{
    pthread_mutex_lock(&team->lock);
    pthread_mutex_unlock(&team->lock); /* whoever missed the change is asleep by now */
    pthread_cond_broadcast(change);
}

/* Subnormal floats, as in a decaying flow, take many processors a hundred times as long. */
static void do_part(const wr_team *team, wr_team_work *work, const void *context, int part,
                    int parts)
{
#ifdef __SSE2__
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | (team->flush_subnormals ? _MM_FLUSH_ZERO_ON : 0));
    work(context, part, parts);
    _mm_setcsr(mode);
#else
    (void)team;
    work(context, part, parts);
#endif
}

/* Its own part comes first, so that it meets the same memory every time. */
static void take_parts(wr_team *team, int own)
{
    for (int n = 0; n < team->size; n++) {
        const int part = (own + n) % team->size;
        atomic_int *open = &team->members[part].open;
        if (*open != 1 || --*open != 0) /* of several takers, one alone brings it to 0 */
            continue;
        do_part(team, team->work, team->context, part, team->parts);
        if (--team->unfinished == 0)
            announce(team, &team->finished);
    }
}

static void *serve(void *given)
{
    member *self = given;
    wr_team *team = self->team;
    while (!team->closing) {
        take_parts(team, (int)(self - team->members));
        await(team, &team->posted, &self->open, 1);
    }
    return NULL;
}

/* With OMP_PROC_BIND or OMP_PLACES, the caller sits on the first place. */
static void take_place(const wr_team *team, int n)
{
    const int places = omp_get_num_places();
    if (omp_get_proc_bind() == omp_proc_bind_false || places == 0)
        return;
    const bool spread = omp_get_proc_bind() == omp_proc_bind_spread || places < team->size;
    const int place = spread ? (int)wr_part_start(places, n, team->size) : n;
    int processors[CPU_SETSIZE];
    const int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE)
        return;
    omp_get_place_proc_ids(place, processors);
    cpu_set_t set;
    CPU_ZERO(&set);
    for (int i = 0; i < count; i++)
        CPU_SET(processors[i], &set);
    (void)pthread_setaffinity_np(team->members[n].thread, sizeof set, &set);
}

/* They take no signals. If one cannot start, the others do its parts. */
static void start_threads(wr_team *team)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    team->process = getpid();
    for (team->started = 1; team->started < team->size; team->started++) {
        member *next = &team->members[team->started];
        next->team = team;
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            break;
        take_place(team, team->started);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

wr_team *wr_team_create(bool flush_subnormals)
{
    const int size = omp_get_max_threads();
    const size_t bytes = sizeof(wr_team) + size * sizeof(member);
    wr_team *team = aligned_alloc(_Alignof(wr_team), bytes);
    if (!team)
        return NULL;
    memset(team, 0, bytes);
    team->size = size;
    team->flush_subnormals = flush_subnormals;
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->posted, NULL);
    pthread_cond_init(&team->finished, NULL);
    return team;
}

static bool has_lost_threads(const wr_team *team)
{
    return team->started && team->process != getpid();
}

void wr_team_destroy(wr_team *team)
{
    if (team && !has_lost_threads(team)) {
        team->closing = 1;
        announce(team, &team->posted);
        for (int n = 1; n < team->started; n++)
            pthread_join(team->members[n].thread, NULL);
        pthread_cond_destroy(&team->posted);
        pthread_cond_destroy(&team->finished);
        pthread_mutex_destroy(&team->lock);
    }
    free(team);
}

int wr_team_size(const wr_team *team)
{
    return team->size;
}

int wr_team_parts(const wr_team *team, double amount, double least)
{
    const double most = amount / least;
    return most < 1 ? 1 : most < team->size ? (int)most : team->size;
}

void wr_team_run(wr_team *team, int parts, wr_team_work *work, const void *context)
{
    if (parts == 1 || has_lost_threads(team)) {
        for (int part = 0; part < parts; part++)
            do_part(team, work, context, part, parts);
        return;
    }
    if (!team->started)
        start_threads(team);
    team->work = work;
    team->context = context;
    team->parts = parts;
    team->unfinished = parts;
    for (int part = 0; part < parts; part++)
        team->members[part].open = 1;
    announce(team, &team->posted);
    take_parts(team, 0);
    await(team, &team->finished, &team->unfinished, 0);
}
