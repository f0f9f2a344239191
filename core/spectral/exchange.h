/* Moves one level at a time between the device and the host. On the host a level is doubles in an
 * order that depends on neither layout nor precision. These calls wait for the device. */
#pragma once

#include "spectral/pass.h"
#include "spectral/store.h"
#include "spectral/transform.h"

/* Values at the grid points, as [ny][nx]. */
wr_status wr_get_plane(wr_spectral *spectral, wr_coupling point, wr_planes field, int level,
                       double *host);
wr_status wr_put_plane(wr_spectral *spectral, wr_coupling point, wr_planes field, int level,
                       const double *host);
wr_status wr_get_stored(wr_spectral *spectral, wr_coupling point, wr_store field, int level,
                        double *host);
wr_status wr_put_stored(wr_spectral *spectral, wr_coupling point, wr_store field, int level,
                        const double *host);

/* The same for a spectral field, through a transform. */
wr_status wr_get_synthesized(wr_spectral *spectral, wr_coupling point, wr_source source, int level,
                             double *host);
wr_status wr_put_analyzed(wr_spectral *spectral, wr_coupling point, wr_spectrum field, int level,
                          const double *host);

/* Fourier coefficients, as [ny][nx / 2 + 1][re, im] with ky in the FFT's order. What is got from
 * the flow's state and put back has the same bits. */
wr_status wr_get_modes(wr_spectral *spectral, wr_coupling point, wr_spectrum field, int level,
                       double *host);
wr_status wr_put_modes(wr_spectral *spectral, wr_coupling point, wr_spectrum field, int level,
                       const double *host);

/* A device table of one real for each mode, by mode index: gain(context, kx, ky, nyquist), which is
 * evaluated on the host in double precision. `band` is the least that holds all that are not 0. */
wr_status wr_make_mode_table(wr_spectral *spectral,
                             double (*gain)(const void *, double, double, bool),
                             const void *context, const wr_real **table, wr_band *band);

/* The plane mean of each of `levels`: a slice of one mode. Unlike the calls above, which are for a
 * level that this rank holds, all ranks make this one with the same levels, and all get them. */
wr_status wr_get_plane_means(wr_spectral *spectral, wr_spectrum field, wr_levels levels,
                             double *host);
