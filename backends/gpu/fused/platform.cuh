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
// 256. It drops them before all else if they are FLEETING.
template <int AROUND, bool FLEETING = false, class Complex>
WR_INLINE Complex wr_read_once(const Complex *address)
{
    constexpr bool HINTED = __CUDA_ARCH__ >= 800;
    unsigned long long policy = 0;
    if constexpr (HINTED && FLEETING)
        asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    Complex z;
#define WR_LOAD(how, kind, more)                                                                   \
    asm volatile("ld.global.cg" how " {%0, %1}, [%2]" more ";"                                     \
                 : kind(z.re), kind(z.im)                                                          \
                 : "l"(address), "l"(policy)                                                       \
                 : "memory")
#define WR_LOAD_PAIR(hint, more)                                                                   \
    if constexpr (sizeof z == 16)                                                                  \
        WR_LOAD(hint ".v2.f64", "=d", more);                                                       \
    else                                                                                           \
        WR_LOAD(hint ".v2.f32", "=f", more)
#define WR_LOAD_AROUND(hint)                                                                       \
    if constexpr (HINTED && FLEETING) {                                                            \
        WR_LOAD_PAIR(".L2::cache_hint" hint, ", %3");                                              \
    } else {                                                                                       \
        WR_LOAD_PAIR(hint, "");                                                                    \
    }
    if constexpr (AROUND == 0 || !HINTED) {
        WR_LOAD_AROUND("")
    } else if constexpr (AROUND == 128) {
        WR_LOAD_AROUND(".L2::128B")
    } else {
        WR_LOAD_AROUND(".L2::256B")
    }
    return z;
}

// An ordinary read, for which the second-level cache takes in the 128 bytes that it lies in.
template <class Complex> WR_INLINE Complex wr_read_with_run(const Complex *address)
{
    Complex z;
    if constexpr (__CUDA_ARCH__ < 800)
        z = *address;
    else if constexpr (sizeof z == 16)
        asm("ld.global.L2::128B.v2.f64 {%0, %1}, [%2];" : "=d"(z.re), "=d"(z.im) : "l"(address));
    else
        asm("ld.global.L2::128B.v2.f32 {%0, %1}, [%2];" : "=f"(z.re), "=f"(z.im) : "l"(address));
    return z;
}

// Writes what nothing will read while it could still be in a cache.
template <class Complex> WR_INLINE void wr_write_through(Complex *address, Complex z)
{
    if constexpr (sizeof z == 16)
        asm volatile("st.global.cs.v2.f64 [%0], {%1, %2};" ::"l"(address), "d"(z.re), "d"(z.im)
                     : "memory");
    else
        asm volatile("st.global.cs.v2.f32 [%0], {%1, %2};" ::"l"(address), "f"(z.re), "f"(z.im)
                     : "memory");
}

#include "fused/root.cuh"
#else
#define WR_IN_PLACE
template <int, bool = false, class Complex> WR_INLINE Complex wr_read_once(const Complex *address)
{
    return *address;
}

#define wr_read_with_run(address) (*(address))

template <class Complex> WR_INLINE void wr_write_through(Complex *address, Complex z)
{
    *address = z;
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
