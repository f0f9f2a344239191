#include "io/netcdf.h"

#include "io/hdf5_change.h"
#include "io/hdf5_file.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The format of HDF5 1.8 has no mark for "open to write", which would outlive a kill. */
#define FORMAT H5F_LIBVER_V18

enum { CHUNK_VALUES = 512 }; /* at least, so that short records share a chunk */

typedef struct shape {
    int rank;
    hsize_t extent[WR_NC_MAX_AXES]; /* with one record, if it grows */
    size_t values;
} shape;

static bool grows(const wr_nc_variable *variable)
{
    return variable->axes[0] && strncmp(variable->axes[0], "time", 4) == 0;
}

static bool is_dimension(const wr_nc_variable *variable)
{
    return variable->axes[0] && strcmp(variable->axes[0], variable->name) == 0;
}

static shape shape_of(const wr_nc_file *file, const wr_nc_variable *variable)
{
    shape s = {.values = 1};
    for (; s.rank < WR_NC_MAX_AXES && variable->axes[s.rank]; s.rank++) {
        const wr_nc_variable *axis = file->variables;
        while (strcmp(axis->name, variable->axes[s.rank]) != 0)
            axis++;
        s.extent[s.rank] = grows(axis) ? 1 : axis->length;
        s.values *= s.extent[s.rank];
    }
    return s;
}

size_t wr_netcdf_record_size(const wr_nc_file *file)
{
    size_t size = 0;
    for (int i = 0; i < file->count; i++)
        size += grows(&file->variables[i]) ? shape_of(file, &file->variables[i]).values : 0;
    return size;
}

static wr_status write_failed(const wr_nc_file *file)
{
    return wr_fail(file->log, WR_NO_RESOURCE, "cannot write %s: %s", file->path, wr_hdf5_reason());
}

static wr_status close_written(const wr_nc_file *file, hid_t id, bool written)
{
    return wr_hdf5_end_change(file->path, id, written) ? WR_OK : write_failed(file);
}

static bool annotate(hid_t id, const char *object, const char *name, const char *text)
{
    return !text || H5LTset_attribute_string(id, object, name, text) >= 0;
}

static hid_t stored_type(const wr_nc_variable *variable)
{
    if (!variable->labels)
        return H5Tcopy(variable->integer  ? H5T_STD_I64LE
                       : variable->single ? H5T_IEEE_F32LE
                                          : H5T_IEEE_F64LE);
    const hid_t type = wr_hdf5_text_type(H5T_VARIABLE);
    (void)H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

static hid_t create_dataset(hid_t id, const wr_nc_variable *variable, shape s, hid_t type)
{
    const hid_t storage = H5Pcreate(H5P_DATASET_CREATE);
    shape largest = s;
    (void)H5Pset_obj_track_times(storage, false);
    if (grows(variable)) {
        shape chunk = s;
        chunk.extent[0] = (CHUNK_VALUES + s.values - 1) / s.values;
        if (s.rank == WR_NC_MAX_AXES && s.values / s.extent[1] >= CHUNK_VALUES)
            chunk.extent[1] = 1; /* one plane, which keeps it below HDF5's 4 GiB */
        (void)H5Pset_chunk(storage, s.rank, chunk.extent);
        s.extent[0] = 0;
        largest.extent[0] = H5S_UNLIMITED;
    }
    const hid_t space = H5Screate_simple(s.rank, s.extent, largest.extent);
    const hid_t dataset =
        H5Dcreate2(id, variable->name, type, space, H5P_DEFAULT, storage, H5P_DEFAULT);
    (void)wr_hdf5_close(space);
    (void)wr_hdf5_close(storage);
    return dataset;
}

static bool attach_axes(hid_t id, hid_t dataset, const wr_nc_variable *variable, int rank)
{
    if (is_dimension(variable))
        return H5DSset_scale(dataset, variable->name) >= 0;
    bool attached = true;
    for (int i = 0; i < rank && attached; i++) {
        const hid_t axis = H5Dopen2(id, variable->axes[i], H5P_DEFAULT);
        attached = H5DSattach_scale(dataset, axis, i) >= 0;
        (void)wr_hdf5_close(axis);
    }
    return attached;
}

static bool define(const wr_nc_file *file, hid_t id, const wr_nc_variable *v)
{
    const shape s = shape_of(file, v);
    const hid_t type = stored_type(v);
    const hid_t dataset = create_dataset(id, v, s, type);
    const bool height = v->standard_name && strcmp(v->standard_name, "height") == 0;
    bool done = dataset >= 0 && attach_axes(id, dataset, v, s.rank) &&
                annotate(id, v->name, "units", v->units) &&
                annotate(id, v->name, "long_name", v->long_name) &&
                annotate(id, v->name, "standard_name", v->standard_name) &&
                annotate(id, v->name, "positive", height ? "up" : NULL);
    if (done && (v->values || v->labels))
        done = H5Dwrite(dataset, v->labels ? type : H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL,
                        H5P_DEFAULT, v->labels ? (const void *)v->labels : v->values) >= 0;
    (void)wr_hdf5_close(type);
    return wr_hdf5_close(dataset) >= 0 && done;
}

wr_status wr_netcdf_begin(const wr_nc_file *file, wr_nc_draft *draft)
{
    draft->file = file;
    WR_TRY(wr_replacement_name(file->path, file->log, &draft->replacement));
    const hid_t access = wr_hdf5_access(FORMAT), creation = H5Pcreate(H5P_FILE_CREATE);
    /* netCDF lists variables in the order in which they were made. */
    (void)H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    (void)H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    (void)H5Pset_obj_track_times(creation, false);
    errno = 0;
    const hid_t id = draft->id =
        H5Fcreate(draft->replacement.aside, H5F_ACC_TRUNC, creation, access);
    (void)wr_hdf5_close(creation);
    (void)wr_hdf5_close(access);
    bool done = id >= 0 && annotate(id, "/", "Conventions", "CF-1.9") &&
                annotate(id, "/", "title", file->title) &&
                annotate(id, "/", "source", "Windrow " WR_VERSION);
    for (int i = 0; i < file->count && done; i++)
        done = define(file, id, &file->variables[i]);
    return done ? WR_OK : wr_netcdf_finish(draft, write_failed(file));
}

wr_status wr_netcdf_put_level(wr_nc_draft *draft, const wr_nc_variable *variable, int level,
                              const double *values)
{
    const hsize_t start[WR_NC_MAX_AXES] = {level};
    shape s = shape_of(draft->file, variable);
    s.extent[0] = 1;
    errno = 0;
    const hid_t dataset = H5Dopen2(draft->id, variable->name, H5P_DEFAULT);
    const bool done = wr_hdf5_write_block(dataset, start, s.extent, values) >= 0;
    return wr_hdf5_close(dataset) >= 0 && done ? WR_OK : write_failed(draft->file);
}

wr_status wr_netcdf_finish(wr_nc_draft *draft, wr_status status)
{
    if (wr_hdf5_close(draft->id) < 0 && status == WR_OK)
        status = write_failed(draft->file);
    return wr_replacement_finish(&draft->replacement, status);
}

wr_status wr_netcdf_create(const wr_nc_file *file)
{
    wr_nc_draft draft;
    WR_TRY(wr_netcdf_begin(file, &draft));
    return wr_netcdf_finish(&draft, WR_OK);
}

/* Its rank is -1 if there is no such dataset. */
static shape stored_shape(hid_t dataset)
{
    shape s = {.rank = -1};
    const hid_t space = H5Dget_space(dataset);
    if (H5Sget_simple_extent_ndims(space) <= WR_NC_MAX_AXES)
        s.rank = H5Sget_simple_extent_dims(space, s.extent, NULL);
    (void)wr_hdf5_close(space);
    return s;
}

/* `first` is the variable's part of the first record, and records are `stride` apart. */
static bool append_variable(hid_t id, const char *name, shape s, const double *first, size_t stride,
                            size_t count)
{
    const hid_t dataset = H5Dopen2(id, name, H5P_DEFAULT);
    shape whole = stored_shape(dataset);
    hsize_t start[WR_NC_MAX_AXES] = {whole.extent[0]};
    whole.extent[0] += count;
    bool done = whole.rank == s.rank && H5Dset_extent(dataset, whole.extent) >= 0;
    for (size_t n = 0; n < count && done; n++, start[0]++)
        done = wr_hdf5_write_block(dataset, start, s.extent, first + n * stride) >= 0;
    return wr_hdf5_close(dataset) >= 0 && done;
}

wr_status wr_netcdf_append(const wr_nc_file *file, const double *records, size_t count)
{
    const size_t stride = wr_netcdf_record_size(file);
    const hid_t id = wr_hdf5_begin_change(file->path, FORMAT);
    bool done = id >= 0;
    for (const wr_nc_variable *v = file->variables; v < file->variables + file->count && done; v++)
        if (grows(v)) {
            const shape s = shape_of(file, v);
            done = append_variable(id, v->name, s, records, stride, count);
            records += s.values;
        }
    return close_written(file, id, done);
}

/* All `count` numbers of a dataset, or null. The caller frees them. */
static double *read_all(hid_t dataset, size_t count)
{
    double *values = calloc(count + 1, sizeof *values);
    if (values && H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0)
        return values;
    free(values);
    return NULL;
}

static bool variable_matches(const wr_nc_file *file, hid_t dataset, const wr_nc_variable *variable)
{
    const shape due = shape_of(file, variable), found = stored_shape(dataset);
    if (found.rank != due.rank)
        return false;
    for (int i = grows(variable); i < due.rank; i++)
        if (found.extent[i] != due.extent[i])
            return false;
    if (variable->labels || (grows(variable) && due.rank > 1))
        return true;
    double *values = read_all(dataset, grows(variable) ? found.extent[0] : due.values);
    bool same = values != NULL;
    for (size_t n = 0; variable->values && n < due.values && same; n++)
        same = fabs(values[n] - variable->values[n]) <= 1e-12 * fabs(values[n]);
    free(values);
    return same;
}

bool wr_netcdf_matches(const wr_nc_file *file)
{
    const hid_t id = wr_hdf5_open_to_read(file->path, FORMAT);
    bool same = id >= 0;
    for (int i = 0; i < file->count && same; i++) {
        const hid_t dataset = H5Dopen2(id, file->variables[i].name, H5P_DEFAULT);
        same = variable_matches(file, dataset, &file->variables[i]);
        (void)wr_hdf5_close(dataset);
    }
    (void)wr_hdf5_close(id);
    return same;
}

/* Lowers `*kept` to the records that one variable has, and if `last` is given, within it. */
static bool limit_records(hid_t id, const char *name, const double *last, hsize_t *kept)
{
    const hid_t dataset = H5Dopen2(id, name, H5P_DEFAULT);
    const hsize_t stored = stored_shape(dataset).extent[0];
    double *values = last ? read_all(dataset, stored) : NULL;
    const bool read = dataset >= 0 && (values || !last);
    hsize_t within = values ? 0 : stored;
    while (within < stored && values[within] <= *last)
        within++;
    *kept = within < *kept ? within : *kept;
    free(values);
    (void)wr_hdf5_close(dataset);
    return read;
}

static bool shorten(hid_t id, const char *name, hsize_t records)
{
    const hid_t dataset = H5Dopen2(id, name, H5P_DEFAULT);
    shape s = stored_shape(dataset);
    const bool longer = s.extent[0] > records;
    s.extent[0] = records;
    const bool done = !longer || H5Dset_extent(dataset, s.extent) >= 0;
    return wr_hdf5_close(dataset) >= 0 && done;
}

wr_status wr_netcdf_cut(const wr_nc_file *file, const char *name, double last)
{
    const wr_nc_variable *end = file->variables + file->count;
    const hid_t id = wr_hdf5_begin_change(file->path, FORMAT);
    hsize_t kept = H5S_UNLIMITED;
    bool done = id >= 0;
    for (const wr_nc_variable *v = file->variables; v < end && done; v++)
        done = !grows(v) || limit_records(id, v->name, strcmp(v->name, name) ? NULL : &last, &kept);
    for (const wr_nc_variable *v = file->variables; v < end && done; v++)
        done = !grows(v) || shorten(id, v->name, kept);
    return close_written(file, id, done);
}
