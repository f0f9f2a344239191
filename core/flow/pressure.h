/* The set-up of wr_flow_project. */
#pragma once

#include "flow/flow.h"

wr_status wr_pressure_create(wr_flow *flow);
