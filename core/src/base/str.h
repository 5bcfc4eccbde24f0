/* Byte strings that carry their length. */
#ifndef ND_STR_H
#define ND_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} nd_str;

/* Bytes [start, end) of some text. */
typedef struct {
    size_t start, end;
} nd_range;

#define ND_STR(literal) ((nd_str){"" literal, sizeof(literal) - 1})
#define ND_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define ND_MIN(a, b) ((a) < (b) ? (a) : (b))
#define ND_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline nd_str nd_str_of(const char *terminated) {
    return (nd_str){terminated, strlen(terminated)};
}

static inline nd_str nd_str_slice(nd_str text, nd_range range) {
    return (nd_str){text.data + range.start, range.end - range.start};
}

static inline bool nd_str_equal(nd_str a, nd_str b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool nd_str_is(nd_str a, const char *terminated) {
    return nd_str_equal(a, nd_str_of(terminated));
}

/* Orders by bytes, as strcmp does. */
static inline int nd_str_compare(nd_str a, nd_str b) {
    size_t shared = ND_MIN(a.length, b.length);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static inline bool nd_ranges_overlap(nd_range a, nd_range b) {
    return a.start < b.end && b.start < a.end;
}

/* ASCII classes, whatever the process locale. */
static inline bool nd_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool nd_is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool nd_is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static inline bool nd_is_alpha(char c) {
    return nd_is_upper(c) || nd_is_lower(c);
}

/* False past the end. */
static inline bool nd_is_alphanumeric_at(nd_str text, size_t at) {
    return at < text.length && (nd_is_alpha(text.data[at]) || nd_is_digit(text.data[at]));
}

static inline bool nd_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char nd_to_lower(char c) {
    return nd_is_upper(c) ? (char)(c + ('a' - 'A')) : c;
}

/* The value of a hexadecimal digit, or -1. */
static inline int nd_hex_digit(char c) {
    char lower = nd_to_lower(c);
    return nd_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static inline bool nd_str_equal_fold(nd_str a, nd_str b) {
    if (a.length != b.length) return false;
    for (size_t i = 0; i < a.length; i++)
        if (nd_to_lower(a.data[i]) != nd_to_lower(b.data[i])) return false;
    return true;
}

static inline nd_str nd_str_trim(nd_str text) {
    while (text.length && nd_is_space(text.data[0])) text.data++, text.length--;
    while (text.length && nd_is_space(text.data[text.length - 1])) text.length--;
    return text;
}

#endif
