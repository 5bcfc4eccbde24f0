/* Numbers with their signs and units, and compounds of them: "minus 5 degrees", $12.50, "an hour and a quarter". */
#ifndef ND_VALUES_QUANTITY_H
#define ND_VALUES_QUANTITY_H

#include "values/number.h"
#include "values/units.h"

enum { ND_MAX_TERMS = 6 };

typedef struct {
    nd_number number;
    int unit;
    int first, end; /* Tokens. */
} nd_term;

typedef struct {
    nd_term terms[ND_MAX_TERMS]; /* From the largest unit down. */
    int count;
    bool negative;
} nd_quantity;

/* Reads a quantity at `*at`, which moves past it. A unit with several meanings takes the `preferred` one. */
bool nd_read_quantity(const nd_scan *scan, int *at, nd_dimension preferred, nd_quantity *quantity);

/* A length of time as a calendar counts it. */
typedef struct {
    int64_t months, days, seconds;
} nd_period;

/* NONE unless the quantity is a length of time; INVALID unless it is whole seconds and of a sane size. */
nd_value_status nd_period_of(const nd_quantity *quantity, nd_period *period);

/* The INTEGER, NUMBER or DURATION that is pointed at. */
nd_value nd_read_amount(const nd_scan *scan);

#endif
