/* A position in some text, for the parsers of small grammars. What fails to match leaves the position as it was. */
#ifndef ND_SCANNER_H
#define ND_SCANNER_H

#include <stdint.h>

#include "base/str.h"

typedef struct {
    nd_str text;
    size_t offset;
} nd_scanner;

static inline bool nd_scan_done(const nd_scanner *in) {
    return in->offset >= in->text.length;
}

/* The next byte, or 0 at the end. */
static inline char nd_scan_peek(const nd_scanner *in) {
    return nd_scan_done(in) ? '\0' : in->text.data[in->offset];
}

static inline bool nd_scan_char(nd_scanner *in, char wanted) {
    bool found = !nd_scan_done(in) && in->text.data[in->offset] == wanted;
    in->offset += found;
    return found;
}

static inline bool nd_scan_any(nd_scanner *in, const char *choices) {
    for (; *choices; choices++)
        if (nd_scan_char(in, *choices)) return true;
    return false;
}

static inline bool nd_scan_word(nd_scanner *in, const char *word) {
    size_t length = strlen(word);
    bool found = in->text.length - in->offset >= length && memcmp(in->text.data + in->offset, word, length) == 0;
    if (found) in->offset += length;
    return found;
}

/* Takes the run of decimal digits here, which may be empty. */
static inline nd_str nd_scan_digits(nd_scanner *in) {
    size_t start = in->offset;
    while (nd_is_digit(nd_scan_peek(in))) in->offset++;
    return nd_str_slice(in->text, (nd_range){start, in->offset});
}

/* Takes exactly `count` digits, at most 8, in base 10 or 16. */
static inline bool nd_scan_number(nd_scanner *in, size_t count, int base, uint32_t *value) {
    if (in->text.length - in->offset < count) return false;
    *value = 0;
    for (size_t i = 0; i < count; i++) {
        int digit = nd_hex_digit(in->text.data[in->offset + i]);
        if (digit < 0 || digit >= base) return false;
        *value = *value * (uint32_t)base + (uint32_t)digit;
    }
    in->offset += count;
    return true;
}

/* Takes the four digits that follow a \u, and a second such escape if the two are a surrogate pair. */
static inline bool nd_scan_utf16(nd_scanner *in, uint32_t *character) {
    if (!nd_scan_number(in, 4, 16, character)) return false;
    nd_scanner ahead = *in;
    uint32_t low;
    if (*character >> 10 == 0xD800 >> 10 && nd_scan_word(&ahead, "\\u") && nd_scan_number(&ahead, 4, 16, &low) &&
        low >> 10 == 0xDC00 >> 10) {
        *character = 0x10000 + ((*character - 0xD800) << 10) + (low - 0xDC00);
        *in = ahead;
    }
    return true;
}

#endif
