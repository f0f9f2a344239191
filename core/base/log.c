#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void wr_record_error(wr_log *log, const char *format, ...)
{
    char message[WR_MESSAGE_SIZE]; /* the arguments may quote log->error itself */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(log->error, message, strlen(message) + 1);
}

void wr_notice(wr_log *log, const char *format, ...)
{
    if (!log->notice)
        return;
    char message[WR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log->notice(log->context, message);
}
