/* The disks in checkpoints. */
#include "io/archive.h"
#include "turbines/disks/files.h"

#include <stdlib.h>
#include <string.h>

/* The members of wr_disk_state that a checkpoint holds; the next step makes the others anew. The
 * optional ones are only for a caller who reads them before that step. */
static const struct {
    const char *name;
    size_t offset;
    bool optional;
} saved[] = {{"disks/filtered_velocity", offsetof(wr_disk_state, filtered_velocity), false},
             {"disks/energy", offsetof(wr_disk_state, energy), false},
             {"disks/thrust", offsetof(wr_disk_state, thrust), true},
             {"disks/power", offsetof(wr_disk_state, power), true}};
enum { SAVED_COUNT = sizeof saved / sizeof saved[0] };
static const char duration_name[] = "disks/duration";

/* Runs `work` on the disks' states, with scratch for one number a disk. */
static wr_status with_states(wr_disks *disks, wr_archive *archive,
                             wr_status (*work)(wr_disks *, wr_archive *, wr_disk_state *, double *))
{
    wr_disk_state *states;
    WR_TRY(wr_disks_fetch_states(disks, &states));
    double *column = calloc(disks->farm.count, sizeof *column);
    if (!column)
        return wr_out_of_memory(disks->farm.log);
    const wr_status status = work(disks, archive, states, column);
    free(column);
    return status;
}

static wr_status put_states(wr_disks *disks, wr_archive *archive, wr_disk_state *states,
                            double *column)
{
    for (int member = 0; member < SAVED_COUNT; member++) {
        for (int n = 0; n < disks->farm.count; n++)
            memcpy(&column[n], (char *)&states[n] + saved[member].offset, sizeof *column);
        WR_TRY(wr_archive_put_array(archive, saved[member].name, column, disks->farm.count));
    }
    return wr_archive_put_number(archive, duration_name, disks->duration);
}

static wr_status get_states(wr_disks *disks, wr_archive *archive, wr_disk_state *states,
                            double *column)
{
    for (int member = 0; member < SAVED_COUNT; member++) {
        if (saved[member].optional && !wr_archive_has(archive, saved[member].name))
            continue;
        WR_TRY(wr_archive_get_array(archive, saved[member].name, column, disks->farm.count));
        for (int n = 0; n < disks->farm.count; n++)
            memcpy((char *)&states[n] + saved[member].offset, &column[n], sizeof *column);
    }
    WR_TRY(wr_archive_get_number(archive, duration_name, &disks->duration));
    return wr_disks_send_states(disks);
}

wr_status wr_disks_save(void *self, wr_archive *archive)
{
    return with_states(self, archive, put_states);
}

wr_status wr_disks_load(void *self, wr_archive *archive)
{
    const wr_disk_farm *farm = &((wr_disks *)self)->farm;
    const size_t count = wr_archive_count(archive, saved[0].name);
    if (count == 0) {
        wr_notice(farm->log, "%s has no disks, so they start afresh", wr_archive_path(archive));
        return WR_OK;
    }
    const bool listed = *farm->config->windrow.disk_layout;
    if (count != (size_t)farm->count)
        return wr_config_fail(farm->config, farm->log, listed ? "WINDROW" : "TURBINES",
                              listed ? "disk_layout" : "num_x",
                              "%s %d, but %s has %zu disks; restore their number, or drop the old "
                              "ones by a run of --steps 0 without disks",
                              listed ? "lists" : "times num_y is", farm->count,
                              wr_archive_path(archive), count);
    return with_states(self, archive, get_states);
}
