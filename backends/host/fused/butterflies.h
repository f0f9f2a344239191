/* Small transforms in registers. `sign` is that of the exponent, and like the radix a constant. */
#pragma once

#include "lanes.h"

WR_INLINE wr_complex_lanes wr_plus(wr_complex_lanes a, wr_complex_lanes b)
{
    return (wr_complex_lanes){a.re + b.re, a.im + b.im};
}

WR_INLINE wr_complex_lanes wr_minus(wr_complex_lanes a, wr_complex_lanes b)
{
    return (wr_complex_lanes){a.re - b.re, a.im - b.im};
}

WR_INLINE wr_complex_lanes wr_times(wr_real factor, wr_complex_lanes z)
{
    return (wr_complex_lanes){factor * z.re, factor * z.im};
}

WR_INLINE wr_complex_lanes wr_mirrored(wr_complex_lanes z)
{
    return (wr_complex_lanes){z.re, -z.im};
}

/* sign i z. */
WR_INLINE wr_complex_lanes wr_quarter_turned(int sign, wr_complex_lanes z)
{
    return sign > 0 ? (wr_complex_lanes){-z.im, z.re} : (wr_complex_lanes){z.im, -z.re};
}

/* z times `root`, or times its conjugate. */
WR_INLINE wr_complex_lanes wr_turned(int sign, wr_complex root, wr_complex_lanes z)
{
    return wr_plus(wr_times(root.re, z), wr_quarter_turned(sign, wr_times(root.im, z)));
}

/* The same for the angle 2 pi `steps` / 16, up to 9 steps. */
WR_INLINE wr_complex_lanes wr_turned_by_sixteenths(int sign, int steps, wr_complex_lanes z)
{
    const wr_real c = WR_REAL(0.92387953251128675613), s = WR_REAL(0.38268343236508977173);
    const wr_complex_lanes quarter = wr_quarter_turned(sign, z);
    if (steps % 4 == 0)
        return steps ? quarter : z;
    if (steps % 2 == 0)
        return wr_times(WR_REAL(0.70710678118654752440),
                        steps == 2 ? wr_plus(quarter, z) : wr_minus(quarter, z));
    return wr_turned(sign,
                     steps == 1   ? wr_complex_of(c, s)
                     : steps == 3 ? wr_complex_of(s, c)
                                  : wr_complex_of(-c, -s),
                     z);
}

/* The two outputs whose waves are opposite: even +- sign i odd. */
WR_INLINE void wr_fork(int sign, wr_complex_lanes even, wr_complex_lanes odd, wr_complex_lanes *up,
                       wr_complex_lanes *down)
{
    *up = wr_plus(even, wr_quarter_turned(sign, odd));
    *down = wr_minus(even, wr_quarter_turned(sign, odd));
}

WR_INLINE void wr_radix_5(int sign, wr_complex_lanes *x)
{
    const wr_real c1 = WR_REAL(0.30901699437494742410), c2 = WR_REAL(-0.80901699437494742410);
    const wr_real s1 = WR_REAL(0.95105651629515357212), s2 = WR_REAL(0.58778525229247312917);
    const wr_complex_lanes a = wr_plus(x[1], x[4]), b = wr_plus(x[2], x[3]);
    const wr_complex_lanes c = wr_minus(x[1], x[4]), d = wr_minus(x[2], x[3]);
    wr_fork(sign, wr_plus(wr_plus(x[0], wr_times(c1, a)), wr_times(c2, b)),
            wr_plus(wr_times(s1, c), wr_times(s2, d)), &x[1], &x[4]);
    wr_fork(sign, wr_plus(wr_plus(x[0], wr_times(c2, a)), wr_times(c1, b)),
            wr_minus(wr_times(s2, c), wr_times(s1, d)), &x[2], &x[3]);
    x[0] = wr_plus(x[0], wr_plus(a, b));
}

/* For radices 1 to 5. */
WR_INLINE void wr_small_butterfly(int radix, int sign, wr_complex_lanes *x)
{
    if (radix == 2) {
        const wr_complex_lanes sum = wr_plus(x[0], x[1]);
        x[1] = wr_minus(x[0], x[1]);
        x[0] = sum;
    } else if (radix == 3) {
        const wr_complex_lanes sum = wr_plus(x[1], x[2]);
        wr_fork(sign, wr_minus(x[0], wr_times(WR_REAL(0.5), sum)),
                wr_times(WR_REAL(0.86602540378443864676), wr_minus(x[1], x[2])), &x[1], &x[2]);
        x[0] = wr_plus(x[0], sum);
    } else if (radix == 4) {
        const wr_complex_lanes even = wr_plus(x[0], x[2]), odd = wr_plus(x[1], x[3]);
        wr_fork(sign, wr_minus(x[0], x[2]), wr_minus(x[1], x[3]), &x[1], &x[3]);
        x[0] = wr_plus(even, odd);
        x[2] = wr_minus(even, odd);
    } else if (radix == 5) {
        wr_radix_5(sign, x);
    }
}

/* Value `n` of a butterfly in memory, turned by its twiddle if there are any. */
WR_INLINE wr_complex_lanes wr_twiddled(int sign, const wr_complex *twiddles, bool wanted, int n,
                                       wr_complex_lanes z)
{
    return wanted && n > 0 ? wr_turned(sign, twiddles[n - 1], z) : z;
}

typedef struct wr_strided {
    wr_complex_lanes *start;
    wr_index stride;
} wr_strided;

/* For the radix first x second: by Good and Thomas if they are coprime, else by Cooley and Tukey.
 * An inverse transform has its twiddles before, and a forward one after. `to` may be `from`. */
WR_INLINE void wr_butterfly(int first, int second, int sign, wr_strided from, wr_strided to,
                            const wr_complex *twiddles, bool twiddled)
{
    const int radix = first * second;
    const bool coprime = first % 2 || second % 2;
    wr_complex_lanes half_done[5][5];
    WR_UNROLL
    for (int n2 = 0; n2 < second; n2++) {
        wr_complex_lanes part[5];
        WR_UNROLL
        for (int n1 = 0; n1 < first; n1++) {
            const int n = (second * n1 + (coprime ? first : 1) * n2) % radix;
            part[n1] =
                wr_twiddled(sign, twiddles, twiddled && sign > 0, n, from.start[n * from.stride]);
        }
        wr_small_butterfly(first, sign, part);
        WR_UNROLL
        for (int k1 = 0; k1 < first; k1++)
            half_done[k1][n2] =
                coprime ? part[k1] : wr_turned_by_sixteenths(sign, 16 / radix * n2 * k1, part[k1]);
    }
    WR_UNROLL
    for (int k1 = 0; k1 < first; k1++) {
        wr_small_butterfly(second, sign, half_done[k1]);
        WR_UNROLL
        for (int n = 0; n < second; n++) {
            const int k = k1 + first * n;
            to.start[k * to.stride] = wr_twiddled(sign, twiddles, twiddled && sign < 0, k,
                                                  half_done[k1][coprime ? k % second : n]);
        }
    }
}
