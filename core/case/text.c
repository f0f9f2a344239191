/* Files into lines, and messages about them. */
#include "case/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";
static const char no_break_space[] = "\xC2\xA0"; /* comes with text pasted from a web page */

static bool starts_with(const char *bytes, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

/* Copies the bytes into the storage with a null after each line, and counts the lines. */
static wr_status store_lines(wr_text *text, const char *bytes, size_t size)
{
    char *out = text->storage;
    for (size_t n = 0; n < size; n++) {
        const char c = bytes[n];
        if (c == '\0')
            return wr_text_fail(text, text->count + 1,
                                "holds a null byte; save the file as plain text in UTF-8");
        if (c == '\r' || c == '\n') {
            n += starts_with(bytes + n, size - n, "\r\n");
            *out++ = '\0';
            text->count++;
        } else if (starts_with(bytes + n, size - n, byte_order_mark)) {
            n += 2; /* anywhere, since files get joined */
        } else if (starts_with(bytes + n, size - n, no_break_space)) {
            n += 1;
            *out++ = ' ';
        } else {
            *out++ = (char)(c == '\t' || c == '\f' || c == '\v' ? ' ' : c);
        }
    }
    if (out > text->storage && out[-1] != '\0')
        text->count++;
    *out = '\0';
    return WR_OK;
}

static wr_status index_lines(wr_text *text)
{
    text->line = calloc((size_t)text->count + 1, sizeof *text->line);
    if (!text->line)
        return wr_out_of_memory(text->log);
    char *next = text->storage;
    for (int n = 1; n <= text->count; n++) {
        const size_t length = strlen(next);
        text->line[n] = wr_trim(next);
        next += length + 1;
    }
    return WR_OK;
}

static wr_status too_large(const char *path, wr_log *log)
{
    return wr_fail(log, WR_BAD_INPUT, "%s: is larger than %d MiB, the limit for a text input", path,
                   WR_TEXT_MAX_BYTES >> 20);
}

wr_status wr_text_from_bytes(const char *name, const char *bytes, size_t size, wr_log *log,
                             wr_text *text)
{
    *text = (wr_text){.log = log};
    if (size > WR_TEXT_MAX_BYTES)
        return too_large(name, log);
    if (starts_with(bytes, size, "\xFF\xFE") || starts_with(bytes, size, "\xFE\xFF"))
        return wr_fail(log, WR_BAD_INPUT, "%s:1: is in UTF-16; save the file in UTF-8", name);

    text->path = strdup(name);
    text->storage = calloc(size + 1, 1);
    wr_status status =
        text->path && text->storage ? store_lines(text, bytes, size) : wr_out_of_memory(log);
    if (status == WR_OK)
        status = index_lines(text);
    if (status != WR_OK)
        wr_text_free(text);
    return status;
}

static wr_status unreadable(const char *path, wr_log *log)
{
    return wr_fail(log, WR_BAD_INPUT, "%s: cannot be read: %s", path, strerror(errno));
}

static wr_status read_open_file(int file, const char *path, wr_log *log, wr_text *text)
{
    struct stat about;
    if (fstat(file, &about) != 0)
        return unreadable(path, log);
    if (!S_ISREG(about.st_mode))
        return wr_fail(log, WR_BAD_INPUT, "%s: is %s, where a text file is needed", path,
                       S_ISDIR(about.st_mode) ? "a folder" : "a device or pipe");
    if (about.st_size > WR_TEXT_MAX_BYTES)
        return too_large(path, log);

    const size_t size = (size_t)about.st_size;
    char *bytes = malloc(size + 1);
    if (!bytes)
        return wr_out_of_memory(log);
    size_t done = 0;
    ssize_t got = 0;
    while (done < size && (got = read(file, bytes + done, size - done)) > 0)
        done += (size_t)got;
    const wr_status status =
        got < 0 ? unreadable(path, log) : wr_text_from_bytes(path, bytes, done, log, text);
    free(bytes);
    return status;
}

wr_status wr_text_read(const char *path, wr_log *log, wr_text *text)
{
    *text = (wr_text){.log = log};
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not hang us */
    if (file < 0)
        return unreadable(path, log);
    const wr_status status = read_open_file(file, path, log, text);
    (void)close(file);
    return status;
}

void wr_text_free(wr_text *text)
{
    free(text->path);
    free(text->line);
    free(text->storage);
    *text = (wr_text){.log = text->log};
}

/* Messages quote the input, whose control characters must not reach a terminal. */
static void locate(char message[WR_MESSAGE_SIZE], const wr_text *text, int line, const char *format,
                   va_list arguments)
{
    const int head = line > 0 ? snprintf(message, WR_MESSAGE_SIZE, "%.1000s:%d: ", text->path, line)
                              : snprintf(message, WR_MESSAGE_SIZE, "%.1000s: ", text->path);
    (void)vsnprintf(message + head, (size_t)(WR_MESSAGE_SIZE - head), format, arguments);
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7F')
            *c = '?';
}

void wr_text_record_error(const wr_text *text, int line, const char *format, ...)
{
    char message[WR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    locate(message, text, line, format, arguments);
    va_end(arguments);
    wr_record_error(text->log, "%s", message);
}

void wr_text_notice(const wr_text *text, int line, const char *format, ...)
{
    char message[WR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    locate(message, text, line, format, arguments);
    va_end(arguments);
    wr_notice(text->log, "%s", message);
}
