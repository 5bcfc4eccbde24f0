#ifndef ND_UTF8_H
#define ND_UTF8_H

#include <stdint.h>

#include "base/str.h"

/* The length of the longest prefix that is well-formed UTF-8. */
size_t nd_utf8_valid_prefix(nd_str text);

static inline bool nd_utf8_valid(nd_str text) {
    return nd_utf8_valid_prefix(text) == text.length;
}

/* The character at `*offset`, which moves past it. A malformed byte reads as U+FFFD. */
uint32_t nd_utf8_next(nd_str text, size_t *offset);

/* Writes one character and returns its length. */
size_t nd_utf8_encode(uint32_t character, char out[4]);

static inline size_t nd_utf8_count(nd_str text) {
    size_t count = 0;
    for (size_t offset = 0; offset < text.length; count++) nd_utf8_next(text, &offset);
    return count;
}

#endif
