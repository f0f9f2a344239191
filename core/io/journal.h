/* Makes a change to a file in place all or nothing. What is about to be overwritten is first copied
 * to a journal beside the file, from which a change that a kill or a full disk cut short is undone.
 * A failed call leaves its cause in errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct wr_journal {
    int file, journal;
    int64_t size, old_size; /* of the file */
    int64_t last, end;      /* in the journal: where the latest entry begins, and the next will */
} wr_journal;

/* Opens the file to read and write. There is nothing to close after a failure. */
bool wr_journal_open(const char *path, wr_journal *out);
/* Beyond the end there are zeros. */
bool wr_journal_read(const wr_journal *journal, int64_t offset, size_t size, void *bytes);
bool wr_journal_write(wr_journal *journal, int64_t offset, size_t size, const void *bytes);
bool wr_journal_close(wr_journal *journal);

/* After the close, one of these settles the change. Neither does anything without a journal. */
bool wr_journal_keep(const char *path);
bool wr_journal_undo(const char *path);
