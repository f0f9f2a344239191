/* The kinetic energy and the divergence of one mode, at a centre. */
#pragma once

#include "flow/pressure_formulas.h"

typedef struct wr_kinetic_energy_args {
    wr_layout layout;
    wr_spectrum velocity[3];
} wr_kinetic_energy_args;

/* By Parseval's theorem the sum over modes is the mean over the plane. */
WR_INLINE void wr_kinetic_energy_at(const wr_kinetic_energy_args *a, int i, int j, int k,
                                    double *out)
{
    const wr_mode mode = wr_mode_at(a->layout, i, j);
    const wr_complex w = wr_midpoint(*wr_coefficient(a->velocity[2], k, mode.index),
                                     *wr_coefficient(a->velocity[2], k + 1, mode.index));
    out[0] = 0.5 * mode.copies *
             (wr_norm2(*wr_coefficient(a->velocity[0], k, mode.index)) +
              wr_norm2(*wr_coefficient(a->velocity[1], k, mode.index)) + wr_norm2(w));
}

typedef struct wr_divergence_args {
    wr_layout layout;
    wr_column column;
    wr_spectrum velocity[3], divergence;
} wr_divergence_args;

WR_INLINE void wr_divergence_at(const wr_divergence_args *a, int i, int j, int k)
{
    const wr_mode mode = wr_mode_at(a->layout, i, j);
    *wr_coefficient(a->divergence, k, mode.index) =
        wr_divergence_of(a->velocity, a->column, mode, k);
}
