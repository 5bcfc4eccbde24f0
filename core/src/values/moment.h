/* A moment is a day, a clock time and a part of the day that are said together; any of them may be missing. */
#ifndef ND_VALUES_MOMENT_H
#define ND_VALUES_MOMENT_H

#include "values/clock.h"
#include "values/day.h"

enum { ND_MAX_MOMENTS = 24 };

typedef enum { ND_ANY_TIME, ND_MORNING, ND_AFTERNOON, ND_EVENING, ND_NIGHT } nd_daypart;

/* Tokens [first, end); empty when the thing is not said. */
typedef struct {
    int first, end;
} nd_tokens;

typedef struct {
    nd_tokens all, day_words, clock_words, daypart_words;
    nd_day day;
    nd_clock clock;
    nd_daypart daypart;
    bool ends_range; /* It is the end of a range that the moment before it starts. */
    bool relative;   /* "In 20 minutes". */
} nd_moment;

typedef struct {
    nd_moment items[ND_MAX_MOMENTS];
    int count;
} nd_moments;

static inline bool nd_is_said(nd_tokens words) {
    return words.first < words.end;
}

/* The moments near the pointer, in order. */
void nd_find_moments(const nd_scan *scan, nd_moments *moments);

/* The DATE, TIME or DATETIME that is pointed at, or the part of one that an INTEGER is named for. */
nd_value nd_read_moment(const nd_scan *scan);

#endif
