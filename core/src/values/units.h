/* Units of measure: their names, and conversion between them. A unit is a row of one table, and 0 is no unit. */
#ifndef ND_VALUES_UNITS_H
#define ND_VALUES_UNITS_H

#include "values/ratio.h"
#include "values/scan.h"

typedef enum {
    ND_NO_DIMENSION,
    ND_TIME,
    ND_LENGTH,
    ND_MASS,
    ND_VOLUME,
    ND_TEMPERATURE,
    ND_VOLTAGE,
    ND_CURRENT,
    ND_POWER,
    ND_ENERGY,
    ND_DATA,
    ND_MONEY,
    ND_SHARE,
    ND_AREA,
    ND_SPEED,
    ND_DATA_RATE,
    ND_FREQUENCY,
    ND_RESISTANCE,
    ND_CAPACITANCE,
    ND_INDUCTANCE,
    ND_CHARGE,
    ND_PRESSURE,
    ND_ACCELERATION,
    ND_FORCE,
    ND_ANGLE,
    ND_MOLARITY,
    ND_SUBSTANCE,
    ND_FLUX_DENSITY,
    ND_DOSE,
} nd_dimension;

/* The units that the grammars name, which are the first rows of the table. */
enum {
    ND_SECOND = 1,
    ND_MINUTE,
    ND_HOUR,
    ND_DAY,
    ND_WEEK,
    ND_FORTNIGHT,
    ND_MONTH,
    ND_YEAR,
    ND_DECADE,
    ND_CENTURY,
    ND_CURRENCY,
    ND_CENT,
    ND_PERCENT,
    ND_FRACTION, /* A share of one. It has no name in speech. */
    ND_CELSIUS,
    ND_FAHRENHEIT,
    ND_KELVIN,
    ND_DEGREE, /* Of any scale, or of an angle. */
    ND_FOOT,
    ND_INCH,
    ND_STONE,
    ND_POUND,
    ND_OUNCE,
    ND_METRE,
    ND_CENTIMETRE,
    ND_KILOMETRE,
    ND_ARC_DEGREE,
    /* The rest have no name in speech, and say how a parameter's numbers are to be read. */
    ND_COORDINATE, /* South and west are negative. */
    ND_RATING,     /* 4/5 is 4. */
    ND_THOUSANDS,
    ND_MILLIONS,
    ND_BILLIONS,
};

#define ND_CURRENCY_SIGNS "$|us$|a$|c$|r$|nz$|hk$|£|€|¥|₹|₩|₽|₺|₪|₦|฿|rs|rs.|" ND_CURRENCY_CODES
#define ND_CURRENCY_CODES "usd|eur|gbp|jpy|cny|rmb|inr|cad|aud|nzd|chf|sek|nok|dkk|mxn|brl|zar|krw|sgd|hkd|pln|aed"

nd_dimension nd_dimension_of(int unit);

/* The dimension that a parameter's words are read in. One in plain degrees reads temperatures, and converts none. */
nd_dimension nd_wanted_dimension(const nd_want *want);

/* The unit named at `*at`, which moves past it; or 0. A name with several meanings takes the `preferred` one. */
int nd_lookup_unit(const nd_scan *scan, int *at, nd_dimension preferred);

/* The same for the unit of "per hour", "a day" or /kg. */
int nd_lookup_divisor(const nd_scan *scan, int *at, nd_dimension preferred);

/* What a symbol such as m stands for, given that `said` is a unit of the same thing; or 0. */
int nd_unit_of_symbol(const char *symbol, int said);

/* Whether a unit's name, tokens [first, end), is more often something else: one letter, "in", "min". */
bool nd_unit_is_doubtful(const nd_scan *scan, int first, int end);

/* The unit of the bare number that may follow this one, as in "5 foot 10"; or 0. */
int nd_minor_unit(int unit);

/* Whether `a` is a smaller unit of the same dimension. */
bool nd_unit_is_below(int a, int b);

/* Converts within a dimension. Sets `*inexact` when the units are of different systems, as miles and kilometres are. */
nd_ratio nd_convert(nd_ratio value, int from, int to, bool binary, bool *inexact);

#endif
