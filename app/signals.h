/* Signals that ask a run to stop with a checkpoint. */
#pragma once

#include <stdbool.h>

void catch_signals(void);
bool stop_is_requested(void);
