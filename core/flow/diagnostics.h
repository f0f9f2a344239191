/* The set-up of the flow's rate, energy, divergence and mean stress. */
#pragma once

#include "flow/flow.h"

wr_status wr_diagnostics_create(wr_flow *flow);
