// wr_sqrt and wr_divide for NVIDIA GPUs. The library's versions have a branch for subnormals, which
// keeps the work before and after them from overlapping. These take a subnormal as zero, and refine
// the hardware's estimate by Newton's method.
#pragma once

#define WR_QUICK static __device__ __forceinline__

WR_QUICK double wr_sqrt(double x)
{
    double estimate;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
    const double error = fma(-x * estimate, estimate, 1.0);
    estimate = fma(fma(0.375, error, 0.5), error * estimate, estimate);
    const double root = x * estimate, exact = fma(fma(-root, root, x), 0.5 * estimate, root);
    return x < 0x1p-1022 ? 0 : exact;
}

WR_QUICK float wr_sqrt(float x)
{
    float estimate;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
    const float root = x * estimate, exact = fmaf(fmaf(-root, root, x), 0.5F * estimate, root);
    return x < 0x1p-126F ? 0 : exact;
}

WR_QUICK double wr_divide(double x, double y)
{
    double estimate;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(y));
    const double error = fma(-y, estimate, 1.0);
    estimate = fma(fma(error, error, error), estimate, estimate);
    const double quotient = x * estimate;
    return fma(fma(-y, quotient, x), estimate, quotient);
}

WR_QUICK float wr_divide(float x, float y)
{
    float estimate;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(y));
    const float quotient = x * estimate;
    return fmaf(fmaf(-y, quotient, x), estimate, quotient);
}

#define wr_reciprocal(y) (wr_divide)(1.0, y)
#define wr_sqrt(x) wr_sqrt(WR_REAL(x))
#define wr_divide(x, y) wr_divide(WR_REAL(x), WR_REAL(y))
