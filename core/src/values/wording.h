/* The words in which a schema names and describes a parameter. */
#ifndef ND_VALUES_WORDING_H
#define ND_VALUES_WORDING_H

#include "values/scan.h"

typedef struct {
    nd_scan name, description;
    bool money; /* They speak of money, so that "pounds" are no weight. */
} nd_wording;

bool nd_either_mentions(const nd_wording *words, const char *phrases);

/* Fills in the unit of an INTEGER or NUMBER, and what else its words say of it. */
__attribute__((cold)) void nd_want_number(nd_wording *words, nd_want *want);

#endif
