/* How strongly the fringe acts in each of its columns. */
#pragma once

#include "case/config.h"
#include "device/device.h"

/* A table on the device: the blend's weight of the target, or the relaxation's rate over the wind's
 * speed. It gives a notice if there are too few columns to stop a wake. */
wr_status wr_fringe_strengths(const wr_config *config, wr_device *device, const double **out);
