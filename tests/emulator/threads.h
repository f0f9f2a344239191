/* Runs the blocks of a launch one after another, with a coroutine for each thread. */
#pragma once

#include "block.h"
#include "fused/runtime.h"

typedef void (*wr_emulated_kernel)(wr_emulated_block *block, const wr_fused_call *call);

/* Threads run from barrier to barrier, in rising order in one block and in falling order in the
 * next, and shared memory starts as NaN: a missing barrier or a stale read changes the result.
 * It fails if a block writes beyond its shared memory, or only some threads reach a barrier. */
wr_status wr_emulate(wr_emulated_kernel kernel, unsigned blocks, wr_launch_shape shape,
                     const wr_fused_call *call, wr_log *log);
