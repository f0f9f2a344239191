/* Not HIP: the version of CUDA stands for it. */
#pragma once

#include <cuda.h>

#define HIP_VERSION CUDA_VERSION
