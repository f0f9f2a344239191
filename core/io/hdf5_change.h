/* Changes an HDF5 file in place, all or nothing. HDF5 itself leaves a file unreadable if a kill or
 * a full disk comes between two of its writes. Only core/io includes this. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>

/* Both first undo a change that a kill cut short. A failure gives a negative identifier. */
hid_t wr_hdf5_open_to_read(const char *path, H5F_libver_t version);
hid_t wr_hdf5_begin_change(const char *path, H5F_libver_t version);

/* Closes the file, and undoes the change unless it is `done` and all written. errno then says why.
 */
bool wr_hdf5_end_change(const char *path, hid_t file, bool done);
