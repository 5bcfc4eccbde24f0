/* Numbers without their sign or unit. Each reader moves `*at` past what it reads, and leaves it alone on failure. */
#ifndef ND_VALUES_NUMBER_H
#define ND_VALUES_NUMBER_H

#include "values/ratio.h"
#include "values/scan.h"

typedef struct {
    nd_ratio value;
    nd_value_status status; /* NONE for digits that are no number, such as 1.2.3. */
    bool ordinal;
    bool fraction; /* Nothing but a fraction: "half", 3/4. */
    int scale;     /* The power of ten of its "million" or k, if it has one. */
    bool paired;   /* Ends in a piece of two digits, as "four fifty" does. */
} nd_number;

/* Digits with their separators and exponent: 1,299.00, .5, 1e-9, 3 x 10^8. */
bool nd_read_numeral(const nd_scan *scan, int *at, nd_number *number);

/* A number in words from 0 to 99, or -1. Ordinals are read only when `ordinal` is given. */
int nd_read_small(const nd_scan *scan, int *at, bool *ordinal);

/* Any number in digits or words. Before a unit of time, "twenty second" is no ordinal. */
bool nd_read_number(const nd_scan *scan, int *at, bool before_time, nd_number *number);

#endif
