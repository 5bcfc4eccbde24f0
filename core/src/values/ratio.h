/* Exact arithmetic in 64 bits, so that 0.1, 19.99 and a long id print as they were said. */
#ifndef ND_VALUES_RATIO_H
#define ND_VALUES_RATIO_H

#include <stdbool.h>
#include <stdint.h>

enum { ND_RATIO_TEXT = 48 };

/* top / bottom * 10^exponent */
typedef struct {
    uint64_t top, bottom;
    int exponent;
    bool negative;
    bool rounded;  /* Digits were lost on the way. */
    bool overflow; /* There is no value: it is too large, or divided by zero. */
} nd_ratio;

nd_ratio nd_ratio_of(int64_t top, uint64_t bottom, int exponent);

static inline nd_ratio nd_whole(int64_t value) {
    return nd_ratio_of(value, 1, 0);
}

/* To 15 significant digits. */
nd_ratio nd_ratio_from_double(double value);

/* Appends a digit to a number under construction, before or after its point. */
void nd_ratio_push_digit(nd_ratio *value, int digit, bool after_point);

nd_ratio nd_ratio_add(nd_ratio a, nd_ratio b);
nd_ratio nd_ratio_multiply(nd_ratio a, nd_ratio b);
nd_ratio nd_ratio_divide(nd_ratio a, nd_ratio b);
bool nd_ratio_less(nd_ratio a, nd_ratio b);

/* Rounds half away from zero to so many decimals, or to more where `significant` digits need them. */
nd_ratio nd_ratio_round(nd_ratio value, int decimals, int significant);

/* False unless the value is whole and has at most 18 digits. */
bool nd_ratio_to_integer(nd_ratio value, int64_t *integer);

/* Writes a JSON number. False if it is beyond a double, or with `integer`, not a whole number within 64 bits. */
bool nd_ratio_print(nd_ratio value, bool integer, char text[ND_RATIO_TEXT]);

#endif
