#include "sim/notices.h"

#include "sim/sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The notices so far that begin with the same file's name. */
static int notices_about(const wr_sim *sim, const char *message, size_t length)
{
    int count = 0;
    for (const char *given = sim->notices_given; given && *given; given = strchr(given, '\n') + 1)
        count += strncmp(given, message, length) == 0;
    return count;
}

void wr_pass_notice_on(void *context, const char *message)
{
    enum { MOST_ABOUT_A_FILE = 100 };
    wr_sim *sim = context;
    char enough[WR_MESSAGE_SIZE];
    if (!sim->running) {
        const size_t length = strcspn(message, ":");
        if (message[length] && notices_about(sim, message, length + 1) >= MOST_ABOUT_A_FILE) {
            (void)snprintf(enough, sizeof enough, "%.*s: further notices are left out", (int)length,
                           message);
            message = enough;
        }
        if (sim->notices_given && strstr(sim->notices_given, message))
            return;
        const size_t held = sim->notices_given ? strlen(sim->notices_given) : 0;
        const size_t room = strlen(message) + sizeof "\n";
        char *grown = realloc(sim->notices_given, held + room);
        if (grown) {
            (void)snprintf(grown + held, room, "%s\n", message);
            sim->notices_given = grown;
        }
    }
    sim->options.notice(sim->options.context, message);
}
