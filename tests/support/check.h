/* cmocka, and the assertions that the tests share. */
#pragma once

#include "base/log.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The log to hand to the code under test; assert_ok prints its error. */
wr_log *test_log(void);

/* Uniform on [-1, 1), and the same on every run for the same `*state`. */
double test_random(uint64_t *state);

void test_check_ok(wr_status status, const char *call, const char *file, int line);
void test_check_near(double got, double want, double tolerance, const char *what, const char *file,
                     int line);

#define assert_ok(call) test_check_ok(call, #call, __FILE__, __LINE__)
/* |got - want| <= tolerance; a NaN fails. */
#define assert_near(got, want, tolerance)                                                          \
    test_check_near(got, want, tolerance, #got, __FILE__, __LINE__)
