#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

needle_status nd_fail(needle_error *error, needle_status status, const char *format, ...) {
    if (!error) return status;

    /* One character longer than the message, so that a character cut here is beyond its end. */
    char raw[sizeof error->message + 4] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);

    nd_str text = nd_str_of(raw);
    size_t length = 0;
    for (size_t offset = 0; offset < text.length;) {
        char bytes[4];
        size_t count = nd_utf8_encode(nd_utf8_next(text, &offset), bytes);
        if (length + count >= sizeof error->message) break;
        memcpy(error->message + length, bytes, count);
        length += count;
    }
    error->message[length] = '\0';
    return error->status = status;
}
