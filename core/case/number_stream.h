/* A text file of one number a line that may be far larger than wr_text_read allows. It is read in
 * parts of whole lines. Blank lines and comments are skipped. */
#pragma once

#include "case/text.h"

#include <stdio.h>

enum { WR_STREAM_PART_BYTES = 1 << 14 };

typedef struct wr_number_stream {
    FILE *file;
    const char *path;
    long long found; /* numbers so far */
    wr_text part;
    int line;    /* of the part, that was read last */
    size_t held; /* bytes of a line that the part left unfinished */
    char bytes[WR_STREAM_PART_BYTES];
} wr_number_stream;

/* It keeps `path`. After a failure errno says why, and there is nothing to close. */
bool wr_number_stream_open(const char *path, wr_log *log, wr_number_stream *stream);
void wr_number_stream_close(wr_number_stream *stream);

/* Reads `count` numbers, or as many as are left. */
wr_status wr_number_stream_read(wr_number_stream *stream, double *values, size_t count);
