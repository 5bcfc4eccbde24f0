/* Converts the words that the reader points at into the number, date or time that a parameter wants. */
#ifndef ND_VALUES_H
#define ND_VALUES_H

#include "base/platform.h"
#include "base/str.h"

typedef enum {
    ND_WANT_TEXT, /* A plain string: nothing to convert. */
    ND_WANT_INTEGER,
    ND_WANT_NUMBER,
    ND_WANT_DATE,     /* 2027-03-10 */
    ND_WANT_TIME,     /* 09:30:00 */
    ND_WANT_DATETIME, /* 2027-03-10T09:30:00 */
    ND_WANT_DURATION, /* PT1H15M */
} nd_want_kind;

/* What a schema says of a parameter. */
typedef struct {
    nd_want_kind type; /* TEXT, INTEGER or NUMBER. */
    nd_str name, description, format, pattern;
    double minimum, maximum; /* Infinite when there is none. */
    nd_str tool;             /* The name of the tool that it belongs to. */
} nd_parameter;

/* The part of a clock time or date that an integer parameter is named for. */
typedef enum { ND_PART_NONE, ND_PART_YEAR, ND_PART_MONTH, ND_PART_DAY, ND_PART_HOUR, ND_PART_MINUTE } nd_part;

/* Where the names of a parameter and its tool put a date that is said without a year. */
typedef enum {
    ND_ANY_TENSE,
    ND_PAST,   /* A birth, or an entry in a log. */
    ND_LATELY, /* What is looked up may have just gone by. */
    ND_DUE,    /* A deadline is still to come, unless it has just been missed. */
    ND_BOOKED, /* The same, and a range of dates is not already under way. */
} nd_tense;

/* What those names say of an hour without am or pm. */
typedef enum { ND_ANY_SUBJECT, ND_ALARM, ND_RISING, ND_RETIRING } nd_subject;

typedef struct {
    nd_want_kind kind;
    int unit;        /* The unit that the parameter names; 0 for none. */
    int per;         /* The unit that divides it: the hour of "calls per hour". */
    char symbol[8];  /* The end of the name, where it may stand for a unit: the m of span_m. */
    bool short_time; /* 09:30, where a pattern or description asks for it. */
    double minimum, maximum;
    nd_part part;
    bool plural; /* Named "minutes", not "minute": a length of time, unless the words are plainly a clock time. */
    bool money;  /* A sum of money, so that "four fifty" is 4.50. */
    bool binary; /* An amount of memory, so that a gigabyte is 1024 megabytes. */
    bool spaced; /* 2027-03-10 09:30:00, where a pattern or description asks for it. */
    bool size;   /* A thickness or a dose, so that "mil" is no million. */
    bool closes; /* The top of the range is shut, not open. */
    bool timely; /* Named for a time, so that it may take the 7 of "7pm". */
    nd_tense tense;
    nd_subject subject;
} nd_want;

/* It runs once for a schema, so it is compiled for size. */
__attribute__((cold)) nd_want nd_want_of(const nd_parameter *parameter);

typedef struct {
    nd_datetime now;
    bool decimal_comma; /* 21,5 */
    bool day_first;     /* 3/4 is the third of April. */
} nd_setting;

/* Sets `decimal_comma` and `day_first` from a tag such as de-DE or en_GB. */
void nd_setting_locale(nd_setting *setting, nd_str locale);

/* Reads a date fact: 2027-03-09, then an optional weekday and time of day, or ISO 8601. */
bool nd_parse_date_fact(nd_str text, nd_datetime *now);

/* Where to read. */
typedef struct {
    nd_str text;
    size_t offset;        /* Any byte within the value's words. */
    const size_t *others; /* Where the call's other converted arguments are read. Their words are not absorbed. */
    size_t other_count;
    nd_range clause; /* The call's part of the text, where a time may find its day and a day its time. */
} nd_pointer;

typedef enum {
    ND_VALUE_NONE, /* These words are no such value, or only part of one. */
    ND_VALUE_OK,
    ND_VALUE_INVALID,   /* 30 February; 2.5 for an integer; a weight for a length. */
    ND_VALUE_AMBIGUOUS, /* The words have several readings and nothing favours one. */
} nd_value_status;

typedef struct {
    nd_value_status status;
    nd_range words; /* Set unless the status is NONE. The same wherever in them the pointer lay. */
    char text[48];  /* Terminated: a JSON number, or the string's contents. */
} nd_value;

/* Allocates nothing, and looks only a bounded distance from the pointer. Bounds are not enforced here. */
nd_value nd_value_read(const nd_want *want, const nd_setting *setting, const nd_pointer *pointer);

#endif
