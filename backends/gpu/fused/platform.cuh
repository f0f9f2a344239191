// What the fused templates need from whatever compiles them. A test's emulator defines these first.
#pragma once

#ifndef WR_FUSED_KERNEL
#define WR_FREESTANDING
#define WR_METHOD __device__ __forceinline__
#define WR_INLINE static WR_METHOD
#define WR_UNROLL _Pragma("unroll")
#define WR_NO_UNROLL _Pragma("unroll 1")

#ifdef __CUDACC__
#define WR_IN_PLACE __grid_constant__
#define WR_OCCUPANCY(threads, blocks) (blocks)
// A hint to bring an address into the second-level cache.
WR_INLINE void wr_prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// Reads memory that is needed only once, leaving the first-level cache to the tables. The
// second-level cache also takes in the AROUND bytes that it lies in, for other blocks: 0, 128 or
// 256.
template <int AROUND, class Complex> WR_INLINE Complex wr_read_once(const Complex *address)
{
    Complex z;
#define WR_LOAD(how, kind)                                                                         \
    asm volatile("ld.global.cg" how " {%0, %1}, [%2];"                                             \
                 : kind(z.re), kind(z.im)                                                          \
                 : "l"(address)                                                                    \
                 : "memory")
#define WR_LOAD_PAIR(hint)                                                                         \
    if constexpr (sizeof z == 16)                                                                  \
        WR_LOAD(hint ".v2.f64", "=d");                                                             \
    else                                                                                           \
        WR_LOAD(hint ".v2.f32", "=f")
    if constexpr (AROUND == 0 || __CUDA_ARCH__ < 800) {
        WR_LOAD_PAIR("");
    } else if constexpr (AROUND == 128) {
        WR_LOAD_PAIR(".L2::128B");
    } else {
        WR_LOAD_PAIR(".L2::256B");
    }
    return z;
}

#include "fused/root.cuh"
#else
#define WR_IN_PLACE
template <int, class Complex> WR_INLINE Complex wr_read_once(const Complex *address)
{
    return *address;
}

// HIP's launch bounds count wavefronts on each of a compute unit's four SIMDs, not blocks.
// The compiler is told the width of a wavefront.
#define WR_OCCUPANCY(threads, blocks) ((((threads)-1) / WR_WAVEFRONT + 1) * (blocks) + 3) / 4
WR_INLINE void wr_prefetch(const void *)
{
}
#endif

#define WR_FUSED_KERNEL(threads, resident_blocks)                                                  \
    extern "C" __global__ void __launch_bounds__(threads, WR_OCCUPANCY(threads, resident_blocks))  \
        wr_fused_kernel(const WR_IN_PLACE wr_fused_call call)

extern __shared__ __align__(16) char wr_shared_memory[];

WR_INLINE unsigned wr_thread()
{
    return threadIdx.x;
}

WR_INLINE unsigned wr_block()
{
    return blockIdx.x;
}

WR_INLINE unsigned wr_blocks()
{
    return gridDim.x;
}

// The bits of numbers that are not negative are in their order, and a NaN's are above them all.
WR_INLINE void wr_raise(double *peak, double value)
{
    atomicMax(reinterpret_cast<unsigned long long *>(peak),
              static_cast<unsigned long long>(__double_as_longlong(value)));
}

WR_INLINE void wr_barrier()
{
    __syncthreads();
}
#endif
