/* The numbers that formulas and kernels work on, in C that a C++ compiler also accepts.
 *
 * A backend compiles the kernels twice, with and without WR_KERNELS_SINGLE. The rest of the core
 * is compiled once and serves both, so kernel arguments hold doubles and pointers, never a wr_real
 * by value, and host code does no arithmetic on a device pointer to wr_real or wr_complex. */
#pragma once

#ifndef WR_FREESTANDING /* run-time compilers have the maths built in, and no system headers */
#include <math.h>
#include <stdbool.h>
#endif

#ifndef WR_INLINE /* a backend whose device functions need a qualifier defines this first */
#define WR_INLINE static inline __attribute__((always_inline))
#endif

#ifdef __cplusplus
#define WR_CONSTEXPR WR_INLINE constexpr
#else
#define WR_CONSTEXPR WR_INLINE
#endif

/* Precedes a loop over a small local array, which stays in registers only if unrolled. */
#ifndef WR_UNROLL
#define WR_UNROLL _Pragma("GCC unroll 32")
#endif

#ifdef WR_KERNELS_SINGLE
typedef float wr_real;
#define WR_MATH(name) name##f
#else
typedef double wr_real;
#define WR_MATH(name) name
#endif

typedef long long wr_index;

#define WR_PI 3.14159265358979323846
#define WR_DEGREE (WR_PI / 180) /* rad */
#define WR_RPM (WR_PI / 30)     /* rad/s */
#define WR_REAL(value) ((wr_real)(value))

#ifndef wr_sqrt /* a backend may have quicker ones that are as exact */
#define wr_sqrt WR_MATH(sqrt)
#define wr_divide(x, y) ((x) / (y)) /* for a finite quotient, and a y that is not subnormal */
#define wr_reciprocal(y) (1 / (y))  /* the same, of a double in either precision */
#endif
#define wr_abs WR_MATH(fabs)
#define wr_floor WR_MATH(floor)
#define wr_exp WR_MATH(exp)

typedef struct __attribute__((aligned(2 * sizeof(wr_real)))) wr_complex {
    wr_real re, im;
} wr_complex;

#ifndef WR_ALIGNED /* says that a pointer suits its type, to a compiler that forgets it */
#define WR_ALIGNED(type, pointer) (pointer)
#endif

WR_CONSTEXPR int wr_min_int(int a, int b)
{
    return a < b ? a : b;
}

WR_CONSTEXPR int wr_max_int(int a, int b)
{
    return a > b ? a : b;
}

WR_CONSTEXPR int wr_ceil_div(int count, int group)
{
    return (count + group - 1) / group;
}

/* `index` brought into 0 .. period - 1. */
WR_CONSTEXPR int wr_wrap(int index, int period)
{
    return (index % period + period) % period;
}

/* Unlike fmax this keeps a NaN, so that a maximum shows a blow-up. */
WR_INLINE wr_real wr_max(wr_real a, wr_real b)
{
    const wr_real larger = b > a ? b : a;
    return b != b ? b : larger;
}

WR_INLINE wr_complex wr_complex_of(wr_real re, wr_real im)
{
    const wr_complex z = {re, im};
    return z;
}

WR_INLINE wr_complex wr_add(wr_complex a, wr_complex b)
{
    return wr_complex_of(a.re + b.re, a.im + b.im);
}

WR_INLINE wr_complex wr_sub(wr_complex a, wr_complex b)
{
    return wr_complex_of(a.re - b.re, a.im - b.im);
}

WR_INLINE wr_complex wr_scale(wr_real factor, wr_complex z)
{
    return wr_complex_of(factor * z.re, factor * z.im);
}

WR_INLINE wr_complex wr_multiply(wr_complex a, wr_complex b)
{
    return wr_complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

WR_INLINE wr_complex wr_conj(wr_complex z)
{
    return wr_complex_of(z.re, -z.im);
}

WR_INLINE wr_real wr_norm2(wr_complex z)
{
    return z.re * z.re + z.im * z.im;
}

WR_INLINE wr_complex wr_midpoint(wr_complex a, wr_complex b)
{
    return wr_scale(WR_REAL(0.5), wr_add(a, b));
}

/* The spectral derivative: i k z. */
WR_INLINE wr_complex wr_derivative(wr_real k, wr_complex z)
{
    return wr_complex_of(-k * z.im, k * z.re);
}

/* The vertical derivative between two levels that are 1 / rdz apart. */
WR_INLINE wr_complex wr_difference(wr_complex below, wr_complex above, wr_real rdz)
{
    return wr_scale(rdz, wr_sub(above, below));
}
