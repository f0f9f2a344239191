/* One-dimensional spectra of a level: its variance, by the wavenumber along one axis. */
#pragma once

#include "spectral/layout.h"

typedef struct wr_add_spectrum_args {
    wr_layout layout;
    wr_spectrum field;
    bool along_b; /* the layout's slow axis */
    double weight;
    double *sums; /* [level - first_level][wavenumber from 0 to n / 2] */
    int first_level;
} wr_add_spectrum_args;

/* With that of its conjugate, if that is not stored. The plane's mean has none. */
WR_INLINE double wr_mode_variance(const wr_add_spectrum_args *args, int a, int b, int level)
{
    const wr_mode mode = wr_mode_at(args->layout, a, b);
    const wr_complex z = *wr_coefficient(args->field, level, mode.index);
    return mode.index == 0 ? 0 : mode.copies * (double)wr_norm2(z);
}

/* Item (wavenumber, 0, level). */
WR_INLINE void wr_add_spectrum_at(const wr_add_spectrum_args *args, int wave, int unused, int level)
{
    (void)unused;
    const int na = args->layout.na, nb = args->layout.nb, opposite = (nb - wave) % nb;
    double sum = 0;
    if (args->along_b)
        for (int a = 0; a <= na / 2; a++)
            sum += wr_mode_variance(args, a, wave, level) +
                   (opposite == wave ? 0 : wr_mode_variance(args, a, opposite, level));
    else
        for (int b = 0; b < nb; b++)
            sum += wr_mode_variance(args, wave, b, level);
    const int waves = (args->along_b ? nb : na) / 2 + 1;
    args->sums[(wr_index)(level - args->first_level) * waves + wave] += args->weight * sum;
}
