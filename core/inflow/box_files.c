#include "inflow/box_files.h"

#include "case/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A box can be far larger than wr_text_read allows, so its lines are streamed. */
typedef struct reader {
    FILE *stream;
    wr_device *device;
    const char *path;
    long long line, found, due;
} reader;

/* `*word` is the next line that is not blank, or null at the end. */
static wr_status next_word(reader *r, char *line, int size, const char **word)
{
    for (*word = NULL; !*word && fgets(line, size, r->stream);) {
        r->line++;
        if (!strchr(line, '\n') && !feof(r->stream))
            return wr_fail(r->device->log, WR_BAD_INPUT,
                           "%s:%lld: this is not text with one number on each line", r->path,
                           r->line);
        for (char *c = line; *c; c++)
            if (*c == '\t' || *c == '\r' || *c == '\n')
                *c = ' ';
        const char *trimmed = wr_trim(line);
        *word = *trimmed ? trimmed : NULL;
    }
    return ferror(r->stream) ? wr_fail(r->device->log, WR_BAD_INPUT, "cannot read %s: %s", r->path,
                                       strerror(errno))
                             : WR_OK;
}

/* Reads up to `count` numbers. */
static wr_status read_numbers(reader *r, double *values, size_t count)
{
    char line[256];
    const char *word = "";
    for (size_t n = 0; n < count; n++, r->found++) {
        WR_TRY(next_word(r, line, sizeof line, &word));
        if (!word)
            break;
        if (!wr_parse_real(word, &values[n]))
            return wr_fail(r->device->log, WR_BAD_INPUT, "%s:%lld: '%.40s' is not a number",
                           r->path, r->line, word);
    }
    return WR_OK;
}

static wr_status read_component(reader *r, double *plane, size_t plane_size, double *to)
{
    /* One plane more than is due shows a file that is too long. */
    for (long long first = 0; first <= r->due && r->found == first;
         first += (long long)plane_size) {
        WR_TRY(read_numbers(r, plane, plane_size));
        if (first < r->due && !r->device->rehearsal)
            WR_TRY(wr_upload(r->device, WR_AT_tables, to + first, plane, plane_size * sizeof *to));
    }
    if (r->found == r->due)
        return WR_OK;
    return wr_fail(r->device->log, WR_BAD_INPUT,
                   "%s has %s %lld numbers, but FLOW_COND Nx_HIT, Ny_HIT and Nz_HIT ask for %lld",
                   r->path, r->found < r->due ? "only" : "at least", r->found, r->due);
}

static wr_status read_file(const wr_config *config, wr_device *device, int axis,
                           wr_turbulence_box *box)
{
    const wr_flow_cond_config *keys = &config->flow_cond;
    const char *key = (const char *[]){"u_file", "v_file", "w_file"}[axis];
    const char *name = (const char *[]){keys->u_file, keys->v_file, keys->w_file}[axis];
    const size_t plane_size = (size_t)keys->ny_hit * keys->nz_hit;
    char path[WR_PATH_SIZE];
    double *values;
    WR_TRY(wr_path_join(path, device->log, *name == '/' ? "" : config->folder, "%s", name));
    WR_TRY(wr_alloc(device, plane_size * keys->nx_hit * sizeof *values, &values));
    box->values[axis] = values;
    reader r = {fopen(path, "re"), device, path, .due = (long long)plane_size * keys->nx_hit};
    if (!r.stream)
        return wr_config_fail(config, device->log, "FLOW_COND", key, "names %s: %s", path,
                              strerror(errno));
    double *plane = calloc(plane_size, sizeof *plane);
    const wr_status status =
        plane ? read_component(&r, plane, plane_size, values) : wr_out_of_memory(device->log);
    free(plane);
    (void)fclose(r.stream);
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
