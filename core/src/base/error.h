#ifndef ND_ERROR_H
#define ND_ERROR_H

#include "needle.h"

/* Fills `error` (which may be null) and returns `status`. The message is cut at a whole character, and bytes that are
 * not UTF-8 are replaced. Use no float conversions in `format`: they depend on the locale. */
needle_status nd_fail(needle_error *error, needle_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
