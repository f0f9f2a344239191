/* The headers of everything in WR_KERNELS and WR_REDUCTIONS. Only backends include this. */
#pragma once

#include "atmosphere/force_kernels.h"
#include "atmosphere/integral_wall_kernels.h"
#include "atmosphere/surface_kernels.h"
#include "device/kernel_list.h"
#include "flow/diagnostic_kernels.h"
#include "flow/interface_kernels.h"
#include "flow/pressure_kernels.h"
#include "flow/start_kernels.h"
#include "flow/wall_kernels.h"
#include "inflow/stream_kernels.h"
#include "sgs/lagrangian_kernels.h"
#include "sgs/plane_average_kernels.h"
#include "spectral/exchange_kernels.h"
#include "spectral/library_kernels.h"
#include "spectral/plane_kernels.h"
#include "stats/mean_kernels.h"
#include "stats/probe_kernels.h"
#include "stats/profile_kernels.h"
#include "stats/sample_kernels.h"
#include "stats/spectrum_kernels.h"
#include "terms.h"
#include "turbines/disks/disk_kernels.h"
#include "turbines/lines/line_kernels.h"
#include "turbines/rotor_kernels.h"

WR_TERMS(WR_DEFINE_LIBRARY_KERNELS, unused)
