/* Files into lines, and messages about them. */
#include "case/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static wr_status index_lines(wr_text *text)
{
    for (char *c = text->storage; *c; c++) {
        text->count += *c == '\n' || c[1] == '\0';
        if (*c == '\t' || *c == '\f' || *c == '\v')
            *c = ' ';
    }
    text->line = calloc((size_t)text->count + 1, sizeof *text->line);
    if (!text->line)
        return wr_out_of_memory(text->log);
    char *rest = text->storage;
    for (int n = 1; n <= text->count; n++)
        text->line[n] = wr_trim(strsep(&rest, "\n"));
    return WR_OK;
}

/* The text takes the string over. */
static wr_status adopt(const char *name, char *string, wr_text *text)
{
    text->storage = string;
    text->path = strdup(name);
    const wr_status status = text->path ? index_lines(text) : wr_out_of_memory(text->log);
    if (status != WR_OK)
        wr_text_free(text);
    return status;
}

wr_status wr_text_from_bytes(const char *name, const char *bytes, size_t size, wr_log *log,
                             wr_text *text)
{
    char *string;
    *text = (wr_text){.log = log};
    WR_TRY(wr_decode_bytes(name, bytes, size, log, &string));
    return adopt(name, string, text);
}

wr_status wr_text_read(const char *path, wr_log *log, wr_text *text)
{
    char *string;
    *text = (wr_text){.log = log};
    WR_TRY(wr_decode_file(path, log, &string));
    return adopt(path, string, text);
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
    const int head = line > 0 ? snprintf(message, WR_MESSAGE_SIZE, "%.1000s:%lld: ", text->path,
                                         text->lines_before + line)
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
