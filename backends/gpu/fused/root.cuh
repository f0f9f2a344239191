// wr_sqrt for NVIDIA GPUs. The library's root branches for subnormals, which keeps the work before
// and after it from overlapping. This one takes them as zero.
#pragma once

#ifndef WR_KERNELS_SINGLE
static __device__ __forceinline__ double wr_sqrt(double x)
{
    double estimate;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
    const double error = fma(-x * estimate, estimate, 1.0);
    estimate = fma(fma(0.375, error, 0.5), error * estimate, estimate);
    const double root = x * estimate, exact = fma(fma(-root, root, x), 0.5 * estimate, root);
    return x < 0x1p-1022 ? 0 : exact;
}
#define wr_sqrt wr_sqrt
#endif
