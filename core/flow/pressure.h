/* What comes before wr_flow_project. */
#pragma once

#include "flow/flow.h"

wr_status wr_pressure_create(wr_flow *flow);

/* Once the weights are set, and before the march renews the history. */
wr_status wr_pressure_begin_step(wr_flow *flow);
