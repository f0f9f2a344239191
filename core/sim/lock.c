#include "sim/lock.h"

#include "base/path.h"
#include "io/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file and not the folder itself, since network file systems lock only what is open to write. */
#define LOCK_NAME ".windrow.lock"

wr_status wr_folder_lock(const char *folder, wr_log *log, int *lock)
{
    char path[WR_PATH_SIZE];
    WR_TRY(wr_path_join(path, log, folder, LOCK_NAME));
    for (;;) {
        const int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor < 0)
            return wr_write_failed(folder, log);
        /* Any other failure means a file system without locks, which must not stop a run. */
        if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            (void)close(descriptor);
            return wr_fail(log, WR_BAD_INPUT,
                           "another run is using %s; wait for it, or run a copy of the case",
                           folder);
        }
        struct stat about;
        if (fstat(descriptor, &about) != 0 || about.st_nlink > 0) {
            *lock = descriptor;
            return WR_OK;
        }
        (void)close(descriptor); /* the run before has just removed this file */
    }
}

void wr_folder_unlock(const char *folder, int lock)
{
    char path[WR_PATH_SIZE];
    wr_log ignored;
    if (lock < 0)
        return;
    if (wr_path_join(path, &ignored, folder, LOCK_NAME) == WR_OK)
        (void)unlink(path);
    (void)close(lock);
}
