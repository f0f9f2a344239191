/* Plain transforms between spectra and planes, on whichever route is in use. They are queued. */
#pragma once

#include "spectral/spectral.h"
#include "spectral/stripes.h"
#include "spectral/transform_terms.h"

/* Evaluates up to WR_MAX_TRANSFORMED sources on `levels`, each into its own planes. */
wr_status wr_synthesize(wr_spectral *spectral, const wr_source *sources, const wr_planes *to,
                        int count, wr_levels levels);

/* The same for any batch. What the planes then hold in the `idle` stripes is not to be used. */
wr_status wr_synthesize_part(wr_spectral *spectral, const wr_source *sources, const wr_planes *to,
                             wr_batch batch, wr_stripes idle);

/* The largest |source| at any grid point on `levels`, into the device double `out`. */
wr_status wr_find_peak(wr_spectral *spectral, const wr_source *sources, int count, wr_levels levels,
                       double *out);

/* Transforms up to WR_MAX_TRANSFORMED fields on `levels`, Nyquist modes included. */
wr_status wr_analyze(wr_spectral *spectral, const wr_planes *from, const wr_sink *sinks, int count,
                     wr_levels levels);

/* The same for sinks that have a history. The fields must be zero in the `idle` stripes. */
wr_status wr_analyze_force(wr_spectral *spectral, const wr_planes *from, const wr_sink *sinks,
                           int count, wr_levels levels, wr_forcing forcing, wr_stripes idle);

/* The sum over each level of `field`, into levels.count device doubles. */
wr_status wr_sum_planes(wr_spectral *spectral, wr_planes field, wr_levels levels, double *out);

/* The same for |field|. */
wr_status wr_sum_plane_sizes(wr_spectral *spectral, wr_planes field, wr_levels levels, double *out);
/* And the largest value of each level. */
wr_status wr_plane_maxima(wr_spectral *spectral, wr_planes field, wr_levels levels, double *out);

wr_status wr_fill_planes(wr_spectral *spectral, wr_planes field, wr_levels levels, double value);
/* Zeroes as much as wr_analyze_force needs to be zero, which includes all but the `idle` stripes.
 */
wr_status wr_clear_for_analysis(wr_spectral *spectral, wr_planes field, wr_levels levels,
                                wr_stripes idle);

/* Makes the modes that a plane stores twice exact conjugates, which round-off does not. */
wr_status wr_mirror_modes(wr_spectral *spectral, const wr_spectrum *fields, int count,
                          wr_levels levels);

/* Set-up: the transforms here will be called while `borrowed` bytes of scratch are lent out. */
wr_status wr_transforms_reserve(wr_spectral *spectral, size_t borrowed);

/* For a term whose ticks count planes: its batch, and the ticks that cover it. */
wr_batch wr_batch_of(int fields, wr_levels levels);
wr_levels wr_batch_ticks(wr_batch batch);

/* `field` as it is, Nyquist modes included; and the same without them. */
wr_source wr_source_whole(wr_spectrum field);
wr_source wr_source_resolved(wr_spectrum field);
/* A sink that overwrites `field`. */
wr_sink wr_sink_into(wr_spectrum field);
