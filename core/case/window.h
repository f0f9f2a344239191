/* The bands of columns that an inflow blends and samples. */
#pragma once

#include "case/config.h"

/* Over Lx. A window that ends past 1 wraps round; one past this is taken for a slip of units. */
enum { WR_LAST_WINDOW_END = 2 };

/* Columns start .. end - 1, modulo nx. The blend's weight rises until `plateau`. */
typedef struct wr_window {
    int start, plateau, end;
} wr_window;

wr_window wr_fringe_window(const wr_config *config);
wr_window wr_sampling_window(const wr_config *config);

/* A fringe relaxes if the case leaves out both of its keys, and otherwise blends, as LESGO's does.
 * Without an inflow it does neither. */
bool wr_fringe_relaxes(const wr_config *config);
bool wr_fringe_blends(const wr_config *config);
