/* Days that are named by their distance from today, their weekday, or their place in a month or year. */
#include "values/day.h"

#include "values/quantity.h"

static const char weekdays[] = "mondays?|mon;tue?sdays?|teusday|tues?;wedne?sdays?|wend?sday|weds?;"
                               "thurs?days?|thrusday|thur?s?;fridays?|firday|fri;saturdays?|saterday|sat;sundays?|sun";

/* Rows are the steps from this week, plus one. */
static const char weeks[] =
    "last week|previous week|the previous week;this week;next week|the next week|the following week|"
    "the coming week;the week after next|week after next";

/* Month, day, weekday, nth, days later, and names. Those that move by country follow the United States. */
// clang-format off
#define HOLIDAYS(X) \
    X(1, 1, 0, 0, 0, "new year'?s?|new year’s|new year'?s? day|new year’s day") \
    X(2, 14, 0, 0, 0, "valentine'?s|valentine’s|valentine'?s? day|valentine’s day") \
    X(3, 17, 0, 0, 0, "st.? patrick'?s day|st.? patrick’s day|saint patrick'?s day") \
    X(4, 1, 0, 0, 0, "april fool'?s'?|april fool'?s'? day") \
    X(4, 22, 0, 0, 0, "earth day") \
    X(6, 19, 0, 0, 0, "juneteenth") \
    X(7, 4, 0, 0, 0, "independence day") \
    X(10, 31, 0, 0, 0, "halloween") \
    X(11, 5, 0, 0, 0, "bonfire night") \
    X(11, 11, 0, 0, 0, "veterans day|remembrance day") \
    X(12, 24, 0, 0, 0, "christmas eve|xmas eve") \
    X(12, 25, 0, 0, 0, "christmas|christmas day|xmas|xmas day") \
    X(12, 26, 0, 0, 0, "boxing day") \
    X(12, 31, 0, 0, 0, "new year'?s? eve|new year’s eve|nye|hogmanay") \
    X(5, 0, ND_MONDAY, ND_LAST, 0, "memorial day") \
    X(9, 0, ND_MONDAY, 1, 0, "labor day") \
    X(11, 0, ND_THURSDAY, 4, 0, "thanksgiving|thanksgiving day") \
    X(11, 0, ND_THURSDAY, 4, 1, "black friday") \
    X(4, 0, 0, ND_EASTER, -2, "good friday") \
    X(4, 0, 0, ND_EASTER, 0, "easter|easter sunday|easter day") \
    X(4, 0, 0, ND_EASTER, 1, "easter monday")
// clang-format on

#define NAMES(month, day, weekday, nth, later, names) names ";"
#define RULES(month, day, weekday, nth, later, names) {month, day, weekday, nth, later},

int nd_today(const nd_scan *scan) {
    return nd_serial(scan->setting->now.year, scan->setting->now.month, scan->setting->now.day);
}

nd_day nd_day_of(int serial) {
    nd_datetime date = nd_date_of(serial);
    return (nd_day){.year = date.year, .month = date.month, .day = date.day, .invalid = serial < 0};
}

static nd_day day_of_week(const nd_scan *scan, int weeks_later, int weekday) {
    int today = nd_today(scan);
    return nd_day_of(today - nd_weekday(today) + 7 * weeks_later + weekday);
}

static bool read_holiday(const nd_scan *scan, int *at, nd_day *day) {
    static const struct {
        int8_t month, day, weekday, nth, later;
    } rules[] = {HOLIDAYS(RULES)};
    int next = *at, step = nd_lookup(scan, &next, "last;this;next"), row = nd_lookup(scan, &next, HOLIDAYS(NAMES));
    if (row < 0) return false;
    *day = (nd_day){.month = rules[row].month,
                    .day = rules[row].day,
                    .weekday = rules[row].weekday,
                    .nth = rules[row].nth,
                    .later_days = rules[row].later,
                    .direction = step < 0 ? 0 : step - 1};
    nd_read_year(scan, &next, day);
    *at = next;
    return true;
}

/* "The first Monday of April", "the end of the month", "the start of next week". */
static bool read_place(const nd_scan *scan, int *at, nd_day *day) {
    int next = *at;
    nd_take(scan, &next, "the");
    int edge = nd_lookup(scan, &next, "start|beginning|first day;end|last day;middle|mid");
    *day = (nd_day){0};
    if (edge < 0) {
        int row = nd_lookup(scan, &next, "last|final;first|1st;second|2nd;third|3rd;fourth|4th;fifth|5th");
        day->nth = row ? row : ND_LAST;
        day->weekday = nd_lookup(scan, &next, weekdays) + 1;
        if (row < 0 || !day->weekday || !nd_take(scan, &next, "of|in")) return false;
    } else {
        day->day = edge == 0 ? 1 : edge == 1 ? ND_LAST : 15;
        if (!nd_take(scan, &next, "of|in|-") && edge != 2 && !nd_follows(scan, next, "end")) return false;
    }
    int week = edge < 0 ? -1 : nd_take(scan, &next, "the week|week") ? 1 : nd_lookup(scan, &next, weeks);
    if (week >= 0) {
        *day = day_of_week(scan, week - 1, edge == 0 ? ND_MONDAY : edge == 1 ? ND_FRIDAY : ND_MONDAY + 2);
        /* At the weekend, the end of this week is Sunday. */
        if (week == 1 && edge == 1 && nd_weekday(nd_today(scan)) > ND_FRIDAY) *day = day_of_week(scan, 0, ND_SUNDAY);
    } else if (nd_take(scan, &next, "month")) {
        day->year = scan->setting->now.year, day->month = scan->setting->now.month;
    } else if (!nd_read_month(scan, &next, day)) {
        if (nd_take(scan, &next, "year"))
            day->year = scan->setting->now.year;
        else
            nd_read_year(scan, &next, day);
        if (!day->year || edge < 0 || edge > 1) return false;
        day->month = edge ? 12 : 1;
    }
    *at = next;
    return true;
}

static bool read_weekday(const nd_scan *scan, int *at, nd_day *day) {
    int next = *at, week = nd_lookup(scan, &next, weeks), after_week = next;
    if (week >= 0) nd_take(scan, &next, ",|-|on|'s");
    int step = nd_lookup(scan, &next,
                         "last|past|this past|previous|the previous;this;next|the following;"
                         "coming|this coming|the coming|upcoming|this upcoming|the next");
    int name = next, weekday = nd_lookup(scan, &next, weekdays) + 1;
    bool weekend = !weekday && nd_take(scan, &next, "weekend|the weekend");
    if (weekend) weekday = ND_SATURDAY;
    if (!weekday) {
        if (week < 0) return false;
        *day = day_of_week(scan, week - 1, ND_MONDAY);
        day->vague = true;
        *at = after_week;
        return true;
    }

    /* A date after the weekday says more than the weekday does. */
    int end = next;
    bool ordinal;
    nd_take(scan, &end, ",|.|.,|(|-");
    if (!weekend && nd_read_date(scan, &end, day) && !day->vague) {
        if (nd_starts(scan, next, "(")) nd_take(scan, &end, ")");
        day->weekday = weekday;
        return *at = end, true;
    }
    end = next;
    nd_take(scan, &end, ",");
    int number = nd_read_day_number(scan, &end, &ordinal);
    /* A bare number may be an hour, or a count of what follows it. */
    bool alone = nd_token_at(scan, end).kind != ND_TOKEN_WORD && (number > 23 || scan->want->kind == ND_WANT_DATE);
    bool dated = number > 12 && number < 32 && (alone || nd_starts(scan, end, "at")) && !nd_is_claimed(scan, next, end);
    if (nd_starts(scan, next, "first") && nd_token_at(scan, end).kind == ND_TOKEN_WORD)
        ordinal = false; /* "First thing". */
    if (number > 0 && (ordinal || dated || nd_starts(scan, next, "the")))
        return *day = (nd_day){.day = number, .weekday = weekday}, *at = end, true;

    bool is_word = step < 0 && nd_starts(scan, name, "sat|sun|wed|mon") && !nd_is_pointed(scan, name, next) &&
                   !nd_follows(scan, name, "on|for|from|to|by|until|-") && !nd_digit_count(scan, next) &&
                   !nd_starts(scan, next, "at|morning|afternoon|evening|night|to|-");
    if (is_word) return false;
    end = next;
    nd_take(scan, &end, "of|,|in");
    if (week < 0 && (week = nd_lookup(scan, &end, weeks)) >= 0) next = end;
    if (week < 0 && nd_take(scan, &next, "after next")) week = 3;
    if (week < 0 && step == 2) week = 2;
    if (week >= 0) {
        *day = day_of_week(scan, week - 1, weekday);
    } else if (weekend && step != 0 && nd_weekday(nd_today(scan)) >= ND_SATURDAY) {
        *day = nd_day_of(nd_today(scan));
    } else {
        *day = (nd_day){.weekday = weekday, .direction = step == 0 ? -1 : step == 3, .inclusive = step == 1};
        if (nd_take(scan, &next, "week")) day->later_days = 7;
    }
    *at = next;
    return true;
}

/* A bare ordinal is a day when it is pointed at, or when no noun follows it. */
static bool read_day_of_month(const nd_scan *scan, int *at, nd_day *day) {
    int next = *at;
    bool ordinal = false, article = nd_starts(scan, next, "the");
    int number = nd_read_day_number(scan, &next, &ordinal);
    if (number < 0 || !(ordinal || (article && nd_digit_count(scan, next - 1)))) return false;
    bool noun = nd_token_at(scan, next).kind == ND_TOKEN_WORD &&
                !nd_starts(scan, next, "at|from|and|or|in|for|by|around|please|with|between|then|but|" ND_RANGE_WORDS);
    bool likely = !noun && ordinal && (article || nd_digit_count(scan, *at));
    bool wanted = nd_is_pointed(scan, *at, next) && (ordinal || scan->want->kind == ND_WANT_DATE);
    if (!likely && !wanted && !(ordinal && article && number > 9 && nd_follows(scan, *at, "on"))) return false;
    *day = (nd_day){.day = number, .invalid = !number};
    *at = next;
    return true;
}

static bool read_plain_day(const nd_scan *scan, int *at, nd_day *day) {
    static const char near_days[] = "yesterday;today|todays|2day|end of day|end of the day|eod;"
                                    "tomm?orr?ows?|tmrw?|tmw|tomoz?|2morr?ow?;overmorrow";
    int row = nd_lookup(scan, at, near_days);
    if (row >= 0) return *day = nd_day_of(nd_today(scan) + row - 1), true;
    return read_holiday(scan, at, day) || read_place(scan, at, day) || read_weekday(scan, at, day) ||
           nd_read_date(scan, at, day) || read_day_of_month(scan, at, day);
}

/* "The day after tomorrow", "a week on Friday", "two days before Christmas". */
static bool read_shifted_day(const nd_scan *scan, int *at, nd_day *day) {
    int next = *at;
    nd_period period = {.days = 1};
    nd_value_status status = ND_VALUE_OK;
    if (!nd_take(scan, &next, "the day|day|the night")) {
        nd_quantity quantity;
        if (nd_follows(scan, next, "for") && !nd_is_pointed(scan, next, next + 2)) return false;
        if (!nd_read_quantity(scan, &next, ND_TIME, &quantity)) return false;
        status = nd_period_of(&quantity, &period);
        if (status == ND_VALUE_NONE || period.seconds) return false;
    }
    int middle = next, link = nd_lookup(scan, &next, "before|prior to;after|from;on");
    if ((link < 0 || link == 2) && (!period.days || period.days % 7 || nd_follows(scan, middle, "days"))) return false;
    if (link < 0 && !nd_starts(scan, next, "today|tomorrow")) return false;
    if (!read_plain_day(scan, &next, day) || day->vague || nd_is_divided(scan, *at, middle, next)) return false;
    day->invalid |= status != ND_VALUE_OK;
    day->later_months += (int)(link ? period.months : -period.months);
    day->later_days += (int)(link ? period.days : -period.days);
    *at = next;
    return true;
}

/* "The Friday before Christmas", "Monday before last". */
static bool read_weekday_beside(const nd_scan *scan, int *at, nd_day *day) {
    int next = *at, weekday = nd_lookup(scan, &next, weekdays) + 1, middle = next;
    int side = weekday ? nd_lookup(scan, &next, "before;after|following") : -1;
    if (side < 0) return false;
    nd_day other;
    if (read_plain_day(scan, &next, &other)) {
        if (other.vague || nd_is_divided(scan, *at, middle, next)) return false;
        int anchor = nd_settle_day(&other, nd_today(scan), false);
        *day = nd_day_of(nd_settle_day(&(nd_day){.weekday = weekday}, anchor, side == 0));
    } else if (side == 0 && nd_take(scan, &next, "last")) {
        *day = (nd_day){.weekday = weekday, .direction = -1, .later_days = -7};
    } else {
        return false;
    }
    *at = next;
    return true;
}

bool nd_read_day(const nd_scan *scan, int *at, nd_day *day) {
    return read_shifted_day(scan, at, day) || read_weekday_beside(scan, at, day) || read_plain_day(scan, at, day);
}

/* The day within one month, or -1 if that month has none. */
static int day_in_month(const nd_day *day, int year, int month) {
    if (day->nth == ND_EASTER) return nd_easter(year);
    int serial = day->nth              ? nd_nth_weekday(year, month, day->weekday, day->nth)
                 : day->day == ND_LAST ? nd_serial(year, month + 1, 0)
                                       : nd_serial(year, month, ND_MAX(day->day, 1));
    return serial < nd_serial(year, month + 1, 1) ? serial : -1;
}

static int search_months(const nd_day *day, int anchor, int step) {
    enum { TRIES = 9, WEEKDAY_TRIES = 3 }; /* 29 February may be eight years away. */
    nd_datetime from = nd_date_of(anchor);
    int nearest = -1;
    for (int i = 0; i < TRIES; i++) {
        int serial = day->month ? day_in_month(day, from.year + i * step, day->month)
                                : day_in_month(day, from.year, from.month + i * step);
        if (serial < 0 || (serial + (day->nth ? day->later_days : 0) - anchor) * step < 0) continue;
        if (nearest < 0) nearest = serial;
        /* "Friday the 13th" may skip a month or two to be a Friday. */
        if (!day->weekday || day->nth || day->month || i >= WEEKDAY_TRIES) break;
        if (nd_weekday(serial) == day->weekday) return serial;
    }
    return nearest;
}

int nd_settle_day(const nd_day *day, int anchor, bool backward) {
    if (day->invalid || day->month > 12 || anchor < 0) return -1;
    int step = day->direction ? day->direction : backward ? -1 : 1, serial;
    if (day->year) {
        serial = day_in_month(day, day->year, ND_MAX(day->month, 1));
    } else if (day->month || day->day) {
        if (day->vague) anchor -= nd_date_of(anchor).day - 1;
        serial = search_months(day, anchor + day->direction, step);
        /* "Friday 5 March" is the one just gone, if only that is a Friday. */
        if (day->weekday && nd_weekday(serial) != day->weekday) {
            int other = search_months(day, anchor, -step);
            if (other >= 0 && nd_weekday(other) == day->weekday) serial = other;
        }
    } else {
        serial = anchor + (day->inclusive ? 0 : step);
        while (nd_weekday(serial) != day->weekday) serial += step;
    }
    return serial < 0 ? -1 : nd_add_months(serial, day->later_months) + day->later_days;
}
