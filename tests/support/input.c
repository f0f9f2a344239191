#include "support/input.h"

#include "case/keys.h"

#include <stdio.h>
#include <string.h>

static char notices[1 << 14];

static void keep_notice(void *context, const char *message)
{
    (void)context;
    const size_t length = strlen(notices);
    (void)snprintf(notices + length, sizeof notices - length, "%s\n", message);
}

wr_text input_text(const char *content)
{
    wr_text text;
    assert_ok(wr_text_from_bytes("in.txt", content, strlen(content), test_log(), &text));
    return text;
}

wr_status input_parse(const char *content, const char *override, wr_config *config)
{
    notices[0] = '\0';
    test_log()->notice = keep_notice;
    wr_text text = input_text(content);
    const wr_status status = wr_config_parse(&text, &override, override != NULL, config);
    wr_text_free(&text);
    return status;
}

const char *input_notices(void)
{
    return notices;
}

void input_check_holds(const char *message, const char *part, const char *file, int line)
{
    if (strstr(message, part))
        return;
    print_error("\"%s\" does not hold \"%s\"\n", message, part);
    _fail(file, line);
}
