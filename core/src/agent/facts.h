/* What the app says of the world: "date: 2027-03-09 Tue 14:30; locale: en-US; location: garage". */
#ifndef ND_FACTS_H
#define ND_FACTS_H

#include "values/values.h"

#define ND_MAX_LOCATION_BYTES 200

typedef struct {
    nd_setting setting;
    bool has_date;
    size_t location_length;
    char location[ND_MAX_LOCATION_BYTES];
} nd_facts;

/* Facts are divided by semicolons or lines, and other text is ignored. On failure `facts` is left as it was. */
needle_status nd_facts_parse(nd_str text, nd_facts *facts, needle_error *error);

/* With the live clock, unless there is a date. */
nd_setting nd_facts_setting(const nd_facts *facts);

#endif
