/* Exact arithmetic on the digits of JSON numbers, whatever their size and whatever the process locale. */
#ifndef ND_DECIMAL_H
#define ND_DECIMAL_H

#include <stdint.h>

#include "base/str.h"

/* A view of a literal: the integer that `head` and then `tail` spell, times 10^exponent. They hold no leading or
 * trailing zeros, so zero has no digits. */
typedef struct {
    bool negative;
    nd_str head, tail;
    int64_t exponent;
} nd_decimal;

/* `literal` is a valid JSON number, and must outlive the result. */
nd_decimal nd_decimal_of(nd_str literal);

static inline size_t nd_decimal_length(nd_decimal value) {
    return value.head.length + value.tail.length;
}

/* The significant digit at `index`; 0 beyond the last. */
static inline uint32_t nd_decimal_digit(nd_decimal value, size_t index) {
    if (index >= nd_decimal_length(value)) return 0;
    return (uint32_t)(index < value.head.length ? value.head.data[index] : value.tail.data[index - value.head.length]) -
           '0';
}

static inline bool nd_decimal_is_integer(nd_decimal value) {
    return value.exponent >= 0;
}

/* Negative, zero or positive, as `a` is below, equal to or above `b`. */
int nd_decimal_compare(nd_decimal a, nd_decimal b);

/* `divisor` has from 1 to ND_DIVISOR_DIGITS significant digits. */
#define ND_DIVISOR_DIGITS 18
bool nd_decimal_is_multiple(nd_decimal value, nd_decimal divisor);

/* The double nearest to the first 40 significant digits; infinite beyond the largest. */
double nd_decimal_to_double(nd_decimal value);

/* Writes `value` at the end of `room`. */
#define ND_INTEGER_BYTES 20
nd_str nd_integer_text(int64_t value, char room[ND_INTEGER_BYTES]);

#endif
