/* Text files have decimal points, whatever locale the program round the library has chosen. */
#pragma once

#include <locale.h>

/* The C library hands out its one built-in "C" locale, so this allocates nothing. */
static inline locale_t wr_enter_c_locale(void)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

static inline void wr_leave_c_locale(const locale_t *callers)
{
    if (*callers)
        freelocale(uselocale(*callers));
}

/* For this thread, until the end of the enclosing block. */
#define WR_USE_C_LOCALE()                                                                          \
    const locale_t callers_locale __attribute__((cleanup(wr_leave_c_locale), unused)) =            \
        wr_enter_c_locale()
