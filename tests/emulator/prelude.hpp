// Stands in for fused/platform.cuh, so that a fused kernel compiles as plain C++.
#pragma once

#include "block.h"

#define WR_METHOD inline
#define WR_INLINE static inline
#define WR_UNROLL
#define WR_NO_UNROLL
#define WR_FREESTANDING // <math.h> would take longer to compile than most kernels

extern "C" {
double sqrt(double), fabs(double), floor(double), exp(double), cos(double), sin(double);
float sqrtf(float), fabsf(float), floorf(float), expf(float), cosf(float), sinf(float);
}

static wr_emulated_block *running;

#define wr_shared_memory running->shared
#define wr_thread() running->thread
#define wr_block() running->block
#define wr_blocks() running->blocks
#define wr_barrier() running->barrier(running)
#define wr_raise(peak, value) (*(peak) = wr_max(*(peak), value))
#define wr_prefetch(address) static_cast<void>(address)

template <int, bool = false, class Complex> WR_INLINE Complex wr_read_once(const Complex *address)
{
    return *address;
}

#define wr_read_with_run(address) (*(address))

template <class Complex> WR_INLINE void wr_write_through(Complex *address, Complex z)
{
    *address = z;
}

#define WR_FUSED_KERNEL(threads, resident_blocks)                                                  \
    static void body(const wr_fused_call &call);                                                   \
    extern "C" void wr_fused_kernel(wr_emulated_block *block, const wr_fused_call *call)           \
    {                                                                                              \
        running = block;                                                                           \
        body(*call);                                                                               \
    }                                                                                              \
    static void body(const wr_fused_call &call)
