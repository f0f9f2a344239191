/* Compiles the fused kernels of a run for a GPU that need not be there. */
#pragma once

#include "fused/runtime.h"

/* `gpu` gives the precision, limits, target and compiler. It returns the number of kernels that
 * became an ELF image or a bundle of them. */
int test_compile_run(wr_runtime gpu, int nx, int ny, int nz, int model);
