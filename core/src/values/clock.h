/* Words that name a time of day. */
#ifndef ND_VALUES_CLOCK_H
#define ND_VALUES_CLOCK_H

#include "values/scan.h"

#define ND_AM "am|a.m.?|a. m.?|a m"
#define ND_PM "pm|p.m.?|p. m.?|p m"
#define ND_OCLOCK "o'?clock|o’clock|o'? clock"
#define ND_CLOCK_SUFFIXES ND_AM "|" ND_PM "|" ND_OCLOCK

typedef struct {
    int hour;      /* As spoken, until it is `settled`. */
    int seconds;   /* After the hour: negative for "quarter to". */
    bool settled;  /* The hour is of the 24. */
    bool bare;     /* Just a number, which may well be something else. */
    bool invalid;  /* 25:00. */
    nd_range zone; /* The tokens of an ISO 8601 offset. */
} nd_clock;

/* Moves `*at` past the time, and leaves it alone on failure. */
bool nd_read_clock(const nd_scan *scan, int *at, nd_clock *clock);

#endif
