/* Counter-based random numbers: a draw depends only on its key and its counter, so it is the same
 * on every backend, layout and rank count. */
#pragma once

#include "base/real.h"

/* The output function of SplitMix64 (Steele, Lea and Flood, 2014). */
WR_INLINE unsigned long long wr_scramble(unsigned long long bits)
{
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31);
}

/* Uniform on [0, 1). */
WR_INLINE double wr_uniform(unsigned long long key, unsigned long long counter)
{
    const unsigned long long golden = 0x9E3779B97F4A7C15ULL;
    return (double)(wr_scramble(wr_scramble(key + golden) + golden * (counter + 1)) >> 11) *
           0x1p-53;
}

/* Zero mean and nearly unit variance: LESGO rounds 1 / sqrt(12) to 0.289. */
WR_INLINE double wr_noise(unsigned long long key, unsigned long long counter)
{
    return (wr_uniform(key, counter) - 0.5) / 0.289;
}
