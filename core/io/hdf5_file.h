/* What checkpoints and netCDF files share in their use of HDF5. Only core/io includes this. */
#pragma once

#include <hdf5.h>

/* File access properties for the format of HDF5 release `version`. The caller closes them. It also
 * stops HDF5 from printing, so call it before anything else of that library. */
hid_t wr_hdf5_access(H5F_libver_t version);

/* Closes an identifier of any kind, and does nothing with a negative one. */
herr_t wr_hdf5_close(hid_t id);

/* A fixed-length string type of `size` bytes. The caller closes it. */
hid_t wr_hdf5_text_type(size_t size);

/* Writes or reads the block of `dataset` that starts at `start` and spans `count`. */
herr_t wr_hdf5_write_block(hid_t dataset, const hsize_t *start, const hsize_t *count,
                           const double *values);
herr_t wr_hdf5_read_block(hid_t dataset, const hsize_t *start, const hsize_t *count,
                          double *values);

/* Why a write failed, in words. Clear errno before the write. */
const char *wr_hdf5_reason(void);
