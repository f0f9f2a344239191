#include "case/number_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool wr_number_stream_open(const char *path, wr_log *log, wr_number_stream *stream)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not hang us */
    *stream = (wr_number_stream){.path = path, .part = {.log = log}};
    stream->file = file >= 0 ? fdopen(file, "r") : NULL;
    if (file >= 0 && !stream->file)
        (void)close(file);
    return stream->file != NULL;
}

void wr_number_stream_close(wr_number_stream *stream)
{
    wr_text_free(&stream->part);
    (void)fclose(stream->file);
}

/* A CR at the very end may be half of a CRLF. */
static size_t whole_lines(const char *bytes, size_t size)
{
    size_t end = size;
    while (end > 0 && bytes[end - 1] != '\n' && (bytes[end - 1] != '\r' || end == size))
        end--;
    return end;
}

static wr_status next_part(wr_number_stream *s)
{
    wr_log *log = s->part.log;
    const long long before = s->part.lines_before + s->part.count;
    const size_t size = s->held + fread(s->bytes + s->held, 1, sizeof s->bytes - s->held, s->file);
    if (ferror(s->file))
        return wr_fail(log, WR_BAD_INPUT, "cannot read %s: %s", s->path, strerror(errno));
    const size_t whole = feof(s->file) ? size : whole_lines(s->bytes, size);
    if ((whole == 0 && size > 0) || memchr(s->bytes, '\0', size))
        return wr_fail(log, WR_BAD_INPUT,
                       "%s: is not text in ASCII or UTF-8, with one number on each line", s->path);
    wr_text_free(&s->part);
    s->line = 0;
    WR_TRY(wr_text_from_bytes(s->path, s->bytes, whole, log, &s->part));
    s->part.lines_before = before;
    s->held = size - whole;
    memmove(s->bytes, s->bytes + whole, s->held);
    return WR_OK;
}

wr_status wr_number_stream_read(wr_number_stream *s, double *values, size_t count)
{
    for (size_t n = 0; n < count && (s->line < s->part.count || !feof(s->file));) {
        if (s->line == s->part.count) {
            WR_TRY(next_part(s));
            continue;
        }
        char *word = wr_cut_comment(s->part.line[++s->line], "!#");
        for (size_t end = strlen(word); end > 0 && strchr(",; ", word[end - 1]);)
            word[--end] = '\0';
        if (*word) {
            WR_TRY(wr_text_real(&s->part, s->line, "the line", wr_unquote(word), &values[n++]));
            s->found++;
        }
    }
    return WR_OK;
}
