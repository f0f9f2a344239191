/* Input for the readers, and what they say about it. */
#pragma once

#include "case/config.h"
#include "case/text.h"
#include "support/check.h"

/* A text named "in.txt". */
wr_text input_text(const char *content);

/* Parses `content` as "in.txt", with up to one override, and keeps its notices. */
wr_status input_parse(const char *content, const char *override, wr_config *config);

/* The notices of the latest input_parse, a line each. */
const char *input_notices(void);

void input_check_holds(const char *message, const char *part, const char *file, int line);

#define assert_message(message, part) input_check_holds(message, part, __FILE__, __LINE__)
#define assert_bad_input(call, part)                                                               \
    do {                                                                                           \
        test_log()->error[0] = '\0';                                                               \
        const wr_status refused_ = (call);                                                         \
        assert_message(test_log()->error, part);                                                   \
        assert_int_equal(refused_, WR_BAD_INPUT);                                                  \
    } while (0)
