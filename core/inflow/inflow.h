/* The fringe, which blends a band of columns with a target after each projection, and its four
 * sources. In a periodic case every call does nothing. */
#pragma once

#include "flow/flow.h"
#include "inflow/stream_kernels.h"

typedef struct wr_inflow {
    wr_flow *flow;
    int type; /* the key `inflow_type` */
    int fields;
    wr_fringe_args fringe;        /* its `field` is the flow's own */
    wr_inflow_stream_args stream; /* its `position` is the only state */
} wr_inflow;

/* `theta` is null without a temperature. */
wr_status wr_inflow_create(wr_flow *flow, const wr_spectrum *theta, wr_inflow *out);

/* Set-up: this domain will be a precursor. */
wr_status wr_inflow_prepare_handover(wr_inflow *precursor);
/* Copies a precursor's strip into the target of `fed`, on the same device. Call it after both have
 * projected, and before either applies its own inflow. */
wr_status wr_inflow_hand_over(const wr_inflow *precursor, wr_inflow *fed);

/* After the projection of a step of length `dt`. It sends the ghost levels. */
wr_status wr_inflow_apply(wr_inflow *inflow, double dt);
