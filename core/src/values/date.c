/* Calendar dates, in digits or with the name of a month. */
#include "values/clock.h"
#include "values/day.h"
#include "values/number.h"
#include "values/units.h"

enum { FIRST_YEAR = 1000, LAST_YEAR = 2299, YEARS_AHEAD = 20 };

static const char months[] = "janur?ary|jan;febr?ur?ary|feb;march|mar;april|apr;may;june|jun;july|jul;au?gust|aug;"
                             "september|sept?;october|oct;november|nov;december|dec";

/* Rows are the steps from this month or year, plus one. */
#define STEPS(noun)                                                                                                    \
    "last " noun "|previous " noun "|the previous " noun ";this " noun "|the " noun "|the current " noun               \
    "|current " noun ";next " noun "|the next " noun "|the coming " noun "|the following " noun ";" noun " after next" \
    "|the " noun " after next"

static int full_year(const nd_scan *scan, int at) {
    int year = nd_digits_value(scan, at), now = scan->setting->now.year;
    if (nd_digit_count(scan, at) != 2) return year;
    year += now / 100 * 100;
    return year > now + (scan->want->tense == ND_PAST ? 0 : YEARS_AHEAD) ? year - 100 : year;
}

/* Whether the number before token `at` is part of a clock time or a measure. */
static bool is_measured(const nd_scan *scan, int at) {
    int end = at;
    if (nd_joins_digits(scan, at, ":") || nd_starts(scan, at, ND_CLOCK_SUFFIXES "|people|guests|adults")) return true;
    return nd_lookup_unit(scan, &end, ND_TIME) && !nd_unit_is_doubtful(scan, at, end) && !nd_starts(scan, at, "night");
}

int nd_read_day_number(const nd_scan *scan, int *at, bool *ordinal) {
    int next = *at, day;
    nd_take(scan, &next, "the");
    if (nd_digit_count(scan, next)) {
        if (nd_digit_count(scan, next) > 2) return -1;
        day = nd_digits_value(scan, next++);
        *ordinal = nd_take(scan, &next, "st|nd|rd|th");
        if (!*ordinal && nd_joins_digits(scan, next, ".") && nd_digit_count(scan, next + 1) < 3) return -1;
    } else {
        day = nd_read_small(scan, &next, ordinal);
    }
    if (day < 0 || (!*ordinal && is_measured(scan, next))) return -1;
    *at = next;
    return day;
}

void nd_read_year(const nd_scan *scan, int *at, nd_day *day) {
    int next = *at;
    bool joined = nd_joins_digits(scan, next, "-|/|.");
    nd_take(scan, &next, joined ? "-|/|." : ",|of|in|.");
    int first = next, step = nd_lookup(scan, &next, STEPS("year")), year = 0;
    bool short_year = nd_take(scan, &next, "'|’");
    nd_number number;
    int64_t whole;
    if (step >= 0) {
        year = scan->setting->now.year + step - 1;
    } else if (nd_digit_count(scan, next) == 2) {
        /* "3-Mar-27" has a year, and "March 3-27" a range. */
        bool after_name =
            joined && nd_token_at(scan, first - 2).kind == ND_TOKEN_WORD && !nd_starts(scan, first - 2, "st|nd|rd|th");
        /* "June 3, 75 at most" has none. */
        bool alone = scan->want->tense == ND_PAST || nd_token_at(scan, next + 1).kind != ND_TOKEN_WORD;
        if (short_year || after_name || (alone && nd_digits_value(scan, next) > 59)) year = full_year(scan, next++);
    } else if (nd_digit_count(scan, next) == 4) {
        year = nd_digits_value(scan, next++);
    } else if (!nd_digit_count(scan, next) && nd_read_number(scan, &next, false, &number) && !number.ordinal &&
               nd_ratio_to_integer(number.value, &whole) && whole >= 1800 && whole <= LAST_YEAR) {
        year = (int)whole;
    }
    if (step < 0 && (year < FIRST_YEAR || year > LAST_YEAR || is_measured(scan, next))) return;
    day->year = year;
    *at = next;
}

static bool read_month_name(const nd_scan *scan, int *at, nd_day *day) {
    int row = nd_lookup(scan, at, months);
    if (row < 0) return false;
    day->month = row + 1;
    if (nd_token_text(scan, *at - 1).length <= 4 && nd_digit_count(scan, *at + 1)) nd_take(scan, at, ".");
    return true;
}

bool nd_read_month(const nd_scan *scan, int *at, nd_day *day) {
    nd_datetime now = scan->setting->now;
    int next = *at, step = nd_lookup(scan, &next, STEPS("month"));
    if (step >= 0) {
        nd_datetime first = nd_date_of(nd_serial(now.year, now.month + step - 1, 1));
        day->year = first.year, day->month = first.month;
    } else {
        step = nd_lookup(scan, &next, "last;this;next");
        if (!read_month_name(scan, &next, day)) return false;
        if (step == 0) day->year = now.year - (day->month >= now.month);
        if (step == 2) day->year = now.year + (day->month <= now.month);
        nd_read_year(scan, &next, day);
    }
    *at = next;
    return true;
}

/* The locale's order of day and month, unless only the other can be. */
static void order_by_locale(bool day_first, int a, int b, nd_day *day) {
    if ((day_first ? b : a) > 12) day_first = !day_first;
    day->day = day_first ? a : b;
    day->month = day_first ? b : a;
}

static bool read_numeric(const nd_scan *scan, int *at, nd_day *day) {
    static const char marks[][2] = {"/", "-", ".", "\\"};
    int first = *at, end = first + 1, width = nd_digit_count(scan, first), a = nd_digits_value(scan, first);
    if (width == 8 && a / 10000 >= FIRST_YEAR && a / 10000 <= LAST_YEAR && nd_is_pointed(scan, first, first + 3)) {
        *day = (nd_day){.year = a / 10000, .month = a / 100 % 100, .day = a % 100};
    } else {
        int probe = end, mark = nd_lookup(scan, &probe, "/;-;.;\\");
        if (a < 0 || width == 3 || width > 4 || mark < 0) return false;
        while (end < first + 5 && nd_joins_digits(scan, end, marks[mark])) end += 2;
        if (end == first + 1 || (mark == 2 && nd_joins_digits(scan, end, "."))) return false;
        int b = nd_digits_value(scan, first + 2), last_width = nd_digit_count(scan, end - 1);
        bool day_first = scan->setting->day_first;
        if (end == first + 5) {
            if (nd_digit_count(scan, first + 2) > 2 || last_width == 3 || last_width > (width == 4 ? 2 : 4))
                return false;
            if (width == 4) {
                *day = (nd_day){.year = a, .month = b, .day = nd_digits_value(scan, end - 1)};
            } else {
                if (last_width == 1) return false;
                day->year = full_year(scan, end - 1);
                order_by_locale(day_first, a, b, day);
            }
            day->invalid = !day->year;
        } else if (width == 4 || last_width == 4) {
            *day = (nd_day){.year = width == 4 ? a : b, .month = width == 4 ? b : a, .vague = true};
            if (day->month < 1 || day->month > 12 || day->year < FIRST_YEAR || day->year > LAST_YEAR) return false;
        } else {
            /* 3-4 and 7.30 are other things, unless a date is wanted of them. */
            nd_day month = {0};
            probe = end;
            bool wanted = scan->want->kind == ND_WANT_DATE && nd_is_pointed(scan, first, end);
            bool dated = mark == 0 || wanted || nd_follows(scan, first, "on");
            if (!dated || last_width > 2 || is_measured(scan, end) || nd_read_month(scan, &probe, &month)) return false;
            order_by_locale(day_first, a, b, day);
        }
    }
    day->invalid |= !day->month || (!day->day && !day->vague);
    *at = end;
    return true;
}

/* "3 March", "the third of next month", "3-Mar-27". */
static bool read_day_first(const nd_scan *scan, int *at, nd_day *day) {
    int next = *at;
    bool ordinal, later_ordinal;
    int number = nd_read_day_number(scan, &next, &ordinal);
    if (number < 0 || (!ordinal && nd_follows(scan, *at, "at|@"))) return false;
    bool of = nd_take(scan, &next, "of|day of");
    if (!of) nd_take(scan, &next, ordinal ? ",|in|-" : "-|/|.");
    if (!ordinal && !of && !nd_starts(scan, next, months)) return false;
    if (!nd_read_month(scan, &next, day)) return false;
    /* In "table for 4 March 3" the month has its own day. */
    int later = next;
    if (!ordinal && !of && !day->year && nd_digit_count(scan, later) &&
        nd_read_day_number(scan, &later, &later_ordinal) > 0 && !nd_starts(scan, later, ND_RANGE_WORDS))
        return false;
    day->day = number;
    day->invalid = !number;
    *at = next;
    return true;
}

/* "March 3", "March the third, 2027", "2027 March 3". */
static bool read_month_first(const nd_scan *scan, int *at, nd_day *day) {
    int next = *at;
    bool ordinal;
    if (nd_digit_count(scan, next) == 4) {
        nd_read_year(scan, &next, day);
        nd_take(scan, &next, ",|-|/");
    }
    if (!read_month_name(scan, &next, day)) return false;
    if (nd_joins_digits(scan, next, "-|/") || (nd_starts(scan, next, ",") && nd_starts(scan, next + 2, "st|nd|rd|th")))
        next++;
    int start = next;
    if ((day->day = nd_read_day_number(scan, &next, &ordinal)) < 0) return false;
    /* "March twenty twenty eight" has a year and no day. */
    nd_day year = {0};
    nd_read_year(scan, &start, &year);
    nd_read_year(scan, &next, day);
    if (year.year && start >= next) return false;
    day->invalid = !day->day;
    *at = next;
    return true;
}

bool nd_read_date(const nd_scan *scan, int *at, nd_day *day) {
    nd_day numeric = {0}, day_first = {0}, month_first = {0}, month = {.vague = true};
    if (read_numeric(scan, at, &numeric)) return *day = numeric, true;
    if (read_day_first(scan, at, &day_first)) return *day = day_first, true;
    if (read_month_first(scan, at, &month_first)) return *day = month_first, true;
    if (nd_read_month(scan, at, &month)) return *day = month, true;
    int next = *at, step = nd_lookup(scan, &next, STEPS("year"));
    if (step < 0) return false;
    *day = (nd_day){.year = scan->setting->now.year + step - 1, .vague = true};
    *at = next;
    return true;
}
