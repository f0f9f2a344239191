#include "inflow/box_files.h"

#include "case/number_stream.h"

#include <errno.h>
#include <string.h>

static wr_status read_component(wr_number_stream *r, wr_device *device, long long due, double *to)
{
    enum { BATCH = 8192 };
    double batch[BATCH];
    /* Reading past what is due shows a file that is too long. */
    for (long long first = 0; first <= due && r->found == first; first += BATCH) {
        WR_TRY(wr_number_stream_read(r, batch, BATCH));
        if (first < r->found && r->found <= due && !device->rehearsal)
            WR_TRY(wr_upload(device, WR_AT_tables, to + first, batch,
                             (size_t)(r->found - first) * sizeof *to));
    }
    if (r->found == due)
        return WR_OK;
    return wr_fail(device->log, WR_BAD_INPUT,
                   "%s has %s %lld numbers, but FLOW_COND Nx_HIT, Ny_HIT and Nz_HIT ask for %lld",
                   r->path, r->found < due ? "only" : "at least", r->found, due);
}

static wr_status read_file(const wr_config *config, wr_device *device, int axis,
                           wr_turbulence_box *box)
{
    const wr_flow_cond_config *keys = &config->flow_cond;
    const char *key = (const char *[]){"u_file", "v_file", "w_file"}[axis];
    const char *name = (const char *[]){keys->u_file, keys->v_file, keys->w_file}[axis];
    const long long due = (long long)keys->nx_hit * keys->ny_hit * keys->nz_hit;
    char path[WR_PATH_SIZE];
    double *values;
    WR_TRY(wr_path_from(path, device->log, config->folder, name));
    WR_TRY(wr_alloc(device, (size_t)due * sizeof *values, &values));
    box->values[axis] = values;
    wr_number_stream r;
    if (!wr_number_stream_open(path, device->log, &r))
        return wr_config_fail(config, device->log, "FLOW_COND", key, "names %s: %s", path,
                              strerror(errno));
    const wr_status status = read_component(&r, device, due, values);
    wr_number_stream_close(&r);
    return status;
}

wr_status wr_box_read(const wr_config *config, wr_device *device, wr_turbulence_box *out)
{
    const wr_flow_cond_config *keys = &config->flow_cond;
    *out = (wr_turbulence_box){.points = {keys->nx_hit, keys->ny_hit, keys->nz_hit},
                               .size = {keys->lx_hit, keys->ly_hit, keys->lz_hit}};
    for (int axis = 0; axis < 3; axis++)
        WR_TRY(read_file(config, device, axis, out));
    return WR_OK;
}
