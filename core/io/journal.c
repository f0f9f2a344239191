#include "io/journal.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A journal holds the file's old size, and then entries, each followed by the old bytes. */
typedef struct entry {
    int64_t offset, size;
    int64_t before; /* where the entry before begins, or 0 */
} entry;

enum { FIRST_ENTRY = sizeof(int64_t), PIECE = 16384 };

typedef struct journal_name {
    char text[WR_PATH_SIZE + 8];
} journal_name;

static journal_name name_for(const char *path)
{
    journal_name name;
    (void)snprintf(name.text, sizeof name.text, "%s.undo", path);
    return name;
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t size_of(int file)
{
    struct stat about;
    return fstat(file, &about) == 0 ? about.st_size : -1;
}

static bool read_at(int file, int64_t offset, size_t size, void *bytes)
{
    memset(bytes, 0, size);
    ssize_t got = 1;
    for (size_t done = 0; done < size && got > 0; done += (size_t)got)
        got = pread(file, (char *)bytes + done, size - done, offset + (int64_t)done);
    return got >= 0;
}

static bool write_at(int file, int64_t offset, size_t size, const void *bytes)
{
    ssize_t put = 1;
    for (size_t done = 0; done < size && put > 0; done += (size_t)put)
        put = pwrite(file, (const char *)bytes + done, size - done, offset + (int64_t)done);
    return put > 0;
}

static bool copy(int from, int64_t source, int to, int64_t target, int64_t size)
{
    char piece[PIECE];
    for (int64_t done = 0; done < size; done += PIECE) {
        const size_t length = (size_t)least(PIECE, size - done);
        if (!read_at(from, source + done, length, piece) ||
            !write_at(to, target + done, length, piece))
            return false;
    }
    return true;
}

bool wr_journal_close(wr_journal *journal)
{
    const bool journal_closed = journal->journal < 0 || close(journal->journal) == 0;
    return (journal->file < 0 || close(journal->file) == 0) && journal_closed;
}

bool wr_journal_open(const char *path, wr_journal *out)
{
    *out = (wr_journal){.file = open(path, O_RDWR | O_CLOEXEC), .journal = -1, .end = FIRST_ENTRY};
    if (out->file < 0)
        return false;
    out->size = out->old_size = size_of(out->file);
    out->journal = open(name_for(path).text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (out->size >= 0 && out->journal >= 0 && write_at(out->journal, 0, FIRST_ENTRY, &out->size))
        return true;
    (void)wr_journal_close(out);
    return false;
}

bool wr_journal_read(const wr_journal *journal, int64_t offset, size_t size, void *bytes)
{
    return read_at(journal->file, offset, size, bytes);
}

static bool note(wr_journal *journal, entry e)
{
    const int64_t data = journal->end + (int64_t)sizeof e;
    if (!write_at(journal->journal, journal->end, sizeof e, &e) ||
        !copy(journal->file, e.offset, journal->journal, data, e.size)) {
        const int cause = errno;
        if (ftruncate(journal->journal, journal->end) == 0) /* later entries follow a whole one */
            errno = cause;
        return false;
    }
    journal->last = journal->end;
    journal->end = data + e.size;
    return true;
}

bool wr_journal_write(wr_journal *journal, int64_t offset, size_t size, const void *bytes)
{
    const int64_t end = offset + (int64_t)size;
    const entry e = {offset, least(end, journal->old_size) - offset, journal->last};
    if ((e.size > 0 && !note(journal, e)) || !write_at(journal->file, offset, size, bytes))
        return false;
    journal->size = end > journal->size ? end : journal->size;
    return true;
}

bool wr_journal_keep(const char *path)
{
    return unlink(name_for(path).text) == 0 || errno == ENOENT;
}

/* An entry that was cut short had not yet been acted on. */
static bool restore(int journal, int file)
{
    const int64_t length = size_of(journal);
    int64_t old_size, last = 0;
    entry e;
    if (length < FIRST_ENTRY || !read_at(journal, 0, FIRST_ENTRY, &old_size))
        return length >= 0 && length < FIRST_ENTRY;
    for (int64_t at = FIRST_ENTRY; read_at(journal, at, sizeof e, &e) && e.before == last &&
                                   e.size > 0 && e.size <= length - at - (int64_t)sizeof e;
         at += (int64_t)sizeof e + e.size)
        last = at;
    if (old_size > 0 && old_size < size_of(file) && ftruncate(file, old_size) != 0)
        return false;
    for (; last > 0; last = e.before)
        if (!read_at(journal, last, sizeof e, &e) ||
            !copy(journal, last + (int64_t)sizeof e, file, e.offset, e.size))
            return false;
    return true;
}

bool wr_journal_undo(const char *path)
{
    wr_journal both = {.journal = open(name_for(path).text, O_RDONLY | O_CLOEXEC)};
    if (both.journal < 0)
        return errno == ENOENT;
    both.file = open(path, O_RDWR | O_CLOEXEC);
    const bool restored = both.file < 0 ? errno == ENOENT : restore(both.journal, both.file);
    return wr_journal_close(&both) && restored && wr_journal_keep(path);
}
