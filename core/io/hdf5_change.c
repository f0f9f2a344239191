/* An HDF5 file driver that writes through a journal. */
#include "io/hdf5_change.h"

#include "io/hdf5_file.h"
#include "io/journal.h"

#include <errno.h>
#include <stdlib.h>

#if H5_VERSION_GE(1, 13, 0)
#include <H5FDdevelop.h>
#endif

typedef struct driven_file {
    H5FD_t common; /* HDF5's own, and first */
    wr_journal journal;
    haddr_t allocated;
} driven_file;

static herr_t verdict(bool done)
{
    return done ? 0 : -1;
}

static H5FD_t *open_file(const char *path, unsigned flags, hid_t access, haddr_t largest)
{
    (void)flags, (void)access, (void)largest;
    driven_file *file = calloc(1, sizeof *file);
    if (file && wr_journal_open(path, &file->journal))
        return &file->common;
    free(file);
    return NULL;
}

static herr_t close_file(H5FD_t *file)
{
    const bool closed = wr_journal_close(&((driven_file *)file)->journal);
    free(file);
    return verdict(closed);
}

static herr_t list_features(const H5FD_t *file, unsigned long *features)
{
    (void)file;
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA |
                H5FD_FEAT_DATA_SIEVE | H5FD_FEAT_AGGREGATE_SMALLDATA;
    return 0;
}

static haddr_t get_allocated(const H5FD_t *file, H5FD_mem_t type)
{
    (void)type;
    return ((const driven_file *)file)->allocated;
}

static herr_t set_allocated(H5FD_t *file, H5FD_mem_t type, haddr_t end)
{
    (void)type;
    ((driven_file *)file)->allocated = end;
    return 0;
}

static haddr_t get_size(const H5FD_t *file, H5FD_mem_t type)
{
    (void)type;
    return (haddr_t)((const driven_file *)file)->journal.size;
}

static herr_t read_bytes(H5FD_t *file, H5FD_mem_t type, hid_t transfer, haddr_t at, size_t size,
                         void *bytes)
{
    (void)type, (void)transfer;
    return verdict(wr_journal_read(&((driven_file *)file)->journal, (int64_t)at, size, bytes));
}

static herr_t write_bytes(H5FD_t *file, H5FD_mem_t type, hid_t transfer, haddr_t at, size_t size,
                          const void *bytes)
{
    (void)type, (void)transfer;
    return verdict(wr_journal_write(&((driven_file *)file)->journal, (int64_t)at, size, bytes));
}

/* A file must be as long as what is allocated in it. It may be longer, and is never shortened,
 * which could not be undone. */
static herr_t cover_allocated(H5FD_t *common, hid_t transfer, hbool_t closing)
{
    (void)transfer, (void)closing;
    driven_file *file = (driven_file *)common;
    const int64_t end = (int64_t)file->allocated;
    return verdict(end <= file->journal.size || wr_journal_write(&file->journal, end - 1, 1, ""));
}

static const H5FD_class_t driver = {
#if H5_VERSION_GE(1, 13, 2)
    .version = H5FD_CLASS_VERSION,
    .value = H5_VFD_RESERVED, /* the first of those that are left to applications */
#endif
    .name = "journal",
    .maxaddr = INT64_MAX,
    .fc_degree = H5F_CLOSE_WEAK,
    .open = open_file,
    .close = close_file,
    .query = list_features,
    .get_eoa = get_allocated,
    .set_eoa = set_allocated,
    .get_eof = get_size,
    .read = read_bytes,
    .write = write_bytes,
    .truncate = cover_allocated,
    .fl_map = H5FD_FLMAP_DICHOTOMY,
};

static hid_t open_whole(const char *path, H5F_libver_t version, bool change)
{
    if (!wr_journal_undo(path))
        return H5I_INVALID_HID;
    const hid_t access = wr_hdf5_access(version);
    const hid_t registered = change ? H5FDregister(&driver) : H5I_INVALID_HID;
    const bool ready = !change || H5Pset_driver(access, registered, NULL) >= 0;
    errno = 0;
    const hid_t file =
        ready ? H5Fopen(path, change ? H5F_ACC_RDWR : H5F_ACC_RDONLY, access) : H5I_INVALID_HID;
    (void)wr_hdf5_close(access);
    (void)wr_hdf5_close(registered);
    return file;
}

hid_t wr_hdf5_open_to_read(const char *path, H5F_libver_t version)
{
    return open_whole(path, version, false);
}

hid_t wr_hdf5_begin_change(const char *path, H5F_libver_t version)
{
    return open_whole(path, version, true);
}

bool wr_hdf5_end_change(const char *path, hid_t file, bool done)
{
    if (wr_hdf5_close(file) >= 0 && done)
        return wr_journal_keep(path);
    const int cause = errno;
    (void)wr_journal_undo(path);
    errno = cause;
    return false;
}
