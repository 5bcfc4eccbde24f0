/* Words that name a day, and the day that they come to. */
#ifndef ND_VALUES_DAY_H
#define ND_VALUES_DAY_H

#include "values/calendar.h"
#include "values/scan.h"

#define ND_RANGE_WORDS "to|until|till|til|'til|through|thru|through to|up to|~|" ND_DASH

enum { ND_LAST = -1, ND_EASTER = -2 };

/* What the words say of a day. Zero stands for what they leave open. */
typedef struct {
    int year, month, day;         /* The day may be ND_LAST. */
    int weekday, nth;             /* With `nth`, such a weekday of the month. It may be ND_LAST or ND_EASTER. */
    int later_months, later_days; /* Added once the rest is settled: "a week after". */
    int direction;                /* 1 for after today, -1 for before it. */
    bool inclusive;               /* A weekday that may be today. */
    bool vague;                   /* A whole week, month or year. */
    bool invalid;
} nd_day;

int nd_today(const nd_scan *scan);
nd_day nd_day_of(int serial);

/* Each reader moves `*at` past what it reads, and leaves it alone on failure. */

/* A day in digits or with the name of its month, or else just a month. */
bool nd_read_date(const nd_scan *scan, int *at, nd_day *day);

/* "the 15th", "fifteenth" or 15; -1 for anything else. */
int nd_read_day_number(const nd_scan *scan, int *at, bool *ordinal);

/* "March", "March 2027", "next month". */
bool nd_read_month(const nd_scan *scan, int *at, nd_day *day);

/* The year after a date, if there is one: ", 2027", "next year". */
void nd_read_year(const nd_scan *scan, int *at, nd_day *day);

/* Any name for a day: a date, "tomorrow", "next Friday", "a week on Monday", "Christmas". */
bool nd_read_day(const nd_scan *scan, int *at, nd_day *day);

/* The serial number of the nearest such day on or after `anchor`, or with `backward`, on or before it. Negative if
 * there is none. */
int nd_settle_day(const nd_day *day, int anchor, bool backward);

#endif
