/* The Gregorian calendar. A serial number counts days from 1 January of the year 1, which was a Monday. */
#ifndef ND_VALUES_CALENDAR_H
#define ND_VALUES_CALENDAR_H

#include "base/platform.h"

enum { ND_MAX_YEAR = 9999, ND_DAY_SECONDS = 86400 };
enum { ND_MONDAY = 1, ND_THURSDAY = 4, ND_FRIDAY, ND_SATURDAY, ND_SUNDAY };

bool nd_date_exists(int year, int month, int day);

/* A month beyond 1 to 12 runs into other years, and a day beyond the month into other months. */
int nd_serial(int year, int month, int day);

/* The time of day is zero. Before the year 1, so is everything. */
nd_datetime nd_date_of(int serial);

int nd_weekday(int serial);

/* Keeps the day of the month, or as near to it as the new month allows. */
int nd_add_months(int serial, int months);

/* The `nth` such weekday of a month, counting from 1; the last if `nth` is negative. It may lie in the next month. */
int nd_nth_weekday(int year, int month, int weekday, int nth);

/* Western Easter Sunday. */
int nd_easter(int year);

#endif
