/* The one block of device scratch. Modules borrow from it, and marches use what is left. */
#pragma once

#include "spectral/spectral.h"

/* Set-up: the block will have at least this size. */
void wr_scratch_reserve(wr_spectral *spectral, size_t bytes);

/* What borrowing takes, for use in set-up. */
size_t wr_borrowed_bytes(size_t bytes);
size_t wr_borrowed_spectrum_bytes(const wr_spectral *spectral, int levels);
size_t wr_borrowed_planes_bytes(const wr_spectral *spectral, int levels);

size_t wr_scratch_left(const wr_spectral *spectral);

/* The contents are undefined. Borrowing more than was reserved is a mistake in the code. */
void *wr_borrow(wr_spectral *spectral, size_t bytes);
wr_spectrum wr_borrow_spectrum(wr_spectral *spectral, wr_levels levels);
wr_planes wr_borrow_planes(wr_spectral *spectral, wr_levels levels);

/* Gives back all that was borrowed since wr_scratch_left gave `left`. */
void wr_scratch_restore(wr_spectral *spectral, size_t left);

/* Calls `work` on `levels`, `depth` at a time from the bottom, and gives back what it borrows. */
wr_status wr_for_each_slab(wr_spectral *spectral, wr_levels levels, int depth,
                           wr_status (*work)(void *context, wr_levels slab), void *context);
