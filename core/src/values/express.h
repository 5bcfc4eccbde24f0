/* Writes a quantity in the unit and form that the parameter wants. The value's words are tokens [first, end). */
#ifndef ND_VALUES_EXPRESS_H
#define ND_VALUES_EXPRESS_H

#include "values/quantity.h"

/* A number that needs no conversion. */
nd_value nd_express_ratio(const nd_scan *scan, int first, int end, nd_ratio number);

nd_value nd_express_number(const nd_scan *scan, const nd_quantity *quantity, int first, int end);

/* In ISO 8601: PT1H15M. */
nd_value nd_express_duration(const nd_scan *scan, const nd_quantity *quantity, int first, int end);

#endif
