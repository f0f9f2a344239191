/* `windrow verify`. */
#pragma once

#include "arguments.h"

/* Says on standard error what went wrong. */
wr_status verify(const arguments *args);
