#include "base/utf8.h"

enum { REPLACEMENT = 0xFFFD };

static bool is_scalar(uint32_t character) {
    return character <= 0x10FFFF && (character < 0xD800 || character > 0xDFFF);
}

/* The length of the well-formed character at `offset`, or 0. */
static size_t decode(nd_str text, size_t offset, uint32_t *character) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (offset >= text.length) return 0;
    const uint8_t *bytes = (const uint8_t *)text.data + offset;
    *character = bytes[0];
    if (bytes[0] < 0x80) return 1;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) return 0;

    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (length > text.length - offset) return 0;
    *character &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        *character = *character << 6 | (bytes[i] & 0x3F);
    }
    return *character >= smallest[length] && is_scalar(*character) ? length : 0;
}

size_t nd_utf8_valid_prefix(nd_str text) {
    size_t offset = 0;
    uint32_t character;
    for (size_t length; (length = decode(text, offset, &character));) offset += length;
    return offset;
}

uint32_t nd_utf8_next(nd_str text, size_t *offset) {
    uint32_t character;
    size_t length = decode(text, *offset, &character);
    *offset += length ? length : 1;
    return length ? character : REPLACEMENT;
}

size_t nd_utf8_encode(uint32_t character, char out[4]) {
    static const uint8_t lead[] = {[1] = 0x00, [2] = 0xC0, [3] = 0xE0, [4] = 0xF0};
    if (!is_scalar(character)) character = REPLACEMENT;
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, character >>= 6) out[i] = (char)(0x80 | (character & 0x3F));
    out[0] = (char)(lead[length] | character);
    return length;
}
