#include "signals.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t stop_requested, interrupted;

/* A second Ctrl-C ends a long start or save at once, which is as safe as any kill. Only those from
 * the terminal count, since programs such as `timeout` send their signal twice. */
static void request_stop(int number, siginfo_t *about, void *context)
{
    (void)context;
    stop_requested = 1;
    if (number != SIGINT || about->si_code == SI_USER)
        return;
    if (interrupted) {
        (void)signal(SIGINT, SIG_DFL);
        (void)raise(SIGINT);
    }
    interrupted = 1;
}

void catch_signals(void)
{
    /* Schedulers warn of a job's end with any of these. */
    static const int stops[] = {SIGTERM, SIGINT, SIGUSR1, SIGUSR2, SIGXCPU};
    const struct sigaction action = {.sa_sigaction = request_stop,
                                     .sa_flags = SA_RESTART | SA_SIGINFO};
    for (size_t n = 0; n < sizeof stops / sizeof *stops; n++)
        (void)sigaction(stops[n], &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
        (void)sigaction(SIGHUP, &action, NULL);
    /* A closed pipe must not end a run, and a file size limit is a full disk like any other. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool stop_is_requested(void)
{
    return stop_requested;
}
