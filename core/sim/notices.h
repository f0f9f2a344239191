/* Which notices reach the caller. Set-up gives each only once, and only so many about one file. */
#pragma once

/* The callback of a simulation's log; `context` is the wr_sim. */
void wr_pass_notice_on(void *context, const char *message);
