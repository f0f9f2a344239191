#include "io/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

wr_status wr_write_failed(const char *path, wr_log *log)
{
    return wr_fail(log, WR_NO_RESOURCE, "cannot write %s: %s", path, strerror(errno ? errno : EIO));
}

wr_status wr_replacement_name(const char *path, wr_log *log, wr_replacement *out)
{
    out->stream = NULL;
    out->log = log;
    if ((size_t)snprintf(out->aside, sizeof out->aside, "%s.new", path) >= sizeof out->aside)
        return wr_fail(log, WR_BAD_INPUT, "the path %s is too long", path);
    memcpy(out->path, path, strlen(path) + 1);
    return WR_OK;
}

wr_status wr_replacement_open(const char *path, wr_log *log, wr_replacement *out)
{
    WR_TRY(wr_replacement_name(path, log, out));
    out->stream = fopen(out->aside, "wbe");
    return out->stream ? WR_OK : wr_write_failed(path, log);
}

static bool close_stream(wr_replacement *file)
{
    if (!file->stream)
        return true;
    const bool sound = !ferror(file->stream);
    const bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    return sound && closed;
}

static bool sync_path(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool synced = fsync(descriptor) == 0 || errno == EINVAL; /* not every file system can */
    return close(descriptor) == 0 && synced;
}

wr_status wr_replacement_sync(wr_replacement *file)
{
    return close_stream(file) && sync_path(file->aside) ? WR_OK
                                                        : wr_write_failed(file->path, file->log);
}

wr_status wr_replacement_finish(wr_replacement *file, wr_status status)
{
    if (status == WR_OK)
        status = wr_replacement_sync(file);
    if (status == WR_OK && rename(file->aside, file->path) != 0)
        status = wr_write_failed(file->path, file->log);
    if (status != WR_OK) {
        (void)close_stream(file);
        (void)unlink(file->aside);
        return status;
    }
    char folder[PATH_MAX];
    memcpy(folder, file->path, strlen(file->path) + 1);
    (void)sync_path(dirname(folder)); /* makes the rename last; either file is whole without it */
    return WR_OK;
}
