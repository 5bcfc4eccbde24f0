#include "values/clock.h"

#include "values/number.h"
#include "values/units.h"

static int read_two_digits(const nd_scan *scan, int *at) {
    if (!nd_digit_count(scan, *at)) return nd_read_small(scan, at, NULL);
    return nd_digit_count(scan, *at) > 2 ? -1 : nd_digits_value(scan, (*at)++);
}

static bool read_named(const nd_scan *scan, int *at, nd_clock *clock) {
    int row =
        nd_lookup(scan, at,
                  "noon|noonish|midday|mid day|12 noon|twelve noon|12:00 noon|high noon|12 midday|lunchtime|lunch time;"
                  "midnight|mid night|12 midnight|twelve midnight|12:00 midnight");
    if (row < 0) return false;
    clock->hour = row ? 24 : 12;
    clock->settled = true;
    return true;
}

/* "Half past nine", "half nine", "quarter to six", "ten minutes after 4". */
static bool read_around_hour(const nd_scan *scan, int *at, nd_clock *clock) {
    int next = *at, row = nd_lookup(scan, &next, "quarter|a quarter;half"), minutes = 15 * (row + 1);
    if (row < 0) minutes = read_two_digits(scan, &next);
    if (minutes < 1 || minutes > 59) return false;
    bool plain = row < 0 && !nd_take(scan, &next, "minutes?|mins?");
    nd_skip_hyphen(scan, &next);
    int link = next, side = nd_lookup(scan, &next, "past|after;to|till?|before|of");
    if (side < 0 && row != 1) return false;
    nd_skip_hyphen(scan, &next);
    if (!read_named(scan, &next, clock)) {
        clock->hour = read_two_digits(scan, &next);
        if (clock->hour < 1 || clock->hour > 12 || nd_joins_digits(scan, next, ":|.")) return false;
    }
    if (plain && side == 1) {
        /* "Ten to six" is a range after "from", in digits, or when each end is an argument. */
        bool ranged = nd_follows(scan, *at, "from|between") || nd_is_divided(scan, *at, link, next) ||
                      (nd_digit_count(scan, *at) && minutes <= 12 && !nd_follows(scan, *at, "at|for|by"));
        if (ranged || minutes % 5 || minutes > 25 || nd_starts(scan, link, "of")) return false;
    }
    clock->seconds = (side == 1 ? -60 : 60) * minutes;
    *at = next;
    return true;
}

static void set_minutes(nd_clock *clock, int minutes, int seconds) {
    clock->seconds = minutes * 60 + seconds;
    clock->invalid = minutes > 59 || seconds > 59;
}

/* The Z or +01:00 of a timestamp. */
static void read_zone(const nd_scan *scan, int *at, nd_clock *clock) {
    int first = *at;
    if (nd_joins_digits(scan, first, "+|-") && nd_digit_count(scan, first + 1) == 2 &&
        nd_digits_value(scan, first + 1) < 15 && nd_joins_digits(scan, first + 2, ":") &&
        nd_digit_count(scan, first + 3) == 2 && nd_digits_value(scan, first + 3) < 60)
        *at += 4;
    else if (nd_token_at(scan, first).glued)
        nd_take(scan, at, "Z");
    clock->zone = (nd_range){(size_t)first, (size_t)*at};
}

/* 7, 7:30, 7.30, 19h30, 07:30:15, 0730. */
static bool read_digits(const nd_scan *scan, int *at, nd_clock *clock) {
    int first = *at, next = first + 1, width = nd_digit_count(scan, first), value = nd_digits_value(scan, first);
    bool stamped = nd_token_at(scan, first).glued && nd_starts(scan, first - 1, "T");
    if (width < 1 || width > 4) return false;
    clock->settled = stamped || (nd_token_text(scan, first).data[0] == '0' && width != 3);
    clock->hour = width > 2 ? value / 100 : value;
    if (width > 2) {
        set_minutes(clock, value % 100, 0);
        clock->bare = !clock->settled;
    } else if (nd_joins_digits(scan, next, ":|.|h") && nd_digit_count(scan, next + 1) == 2) {
        int minutes = nd_digits_value(scan, next + 1), seconds = 0;
        clock->bare = nd_starts(scan, next, ".");
        clock->settled |= nd_starts(scan, next, "h");
        next += 2;
        if (nd_joins_digits(scan, next, ":") && nd_digit_count(scan, next + 1) == 2) {
            seconds = nd_digits_value(scan, next + 1);
            clock->settled = true;
            next += nd_joins_digits(scan, next + 2, ".") ? 4 : 2;
        }
        if (stamped) read_zone(scan, &next, clock);
        set_minutes(clock, minutes, seconds);
    } else if (nd_joins_digits(scan, next, ":|.|,|/")) {
        return false;
    } else {
        clock->bare = true;
        if (nd_digit_count(scan, next) == 2 && nd_digits_value(scan, next) < 60 && value < 24 &&
            !nd_joins_digits(scan, next + 1, ":|/|.|-") && !nd_starts(scan, next + 1, "st|nd|rd|th|minutes?|mins?"))
            set_minutes(clock, nd_digits_value(scan, next++), 0);
    }
    *at = next;
    return true;
}

/* "Seven", "seven thirty", "seven oh five", "oh eight hundred". */
static bool read_words(const nd_scan *scan, int *at, nd_clock *clock) {
    int next = *at;
    clock->settled = nd_take(scan, &next, "oh|zero");
    if ((clock->hour = nd_read_small(scan, &next, NULL)) < 0) return false;
    int end = next;
    nd_skip_hyphen(scan, &end);
    bool padded = nd_take(scan, &end, "oh|o|zero");
    int minutes = read_two_digits(scan, &end);
    clock->bare = true;
    if (minutes >= 0 && (padded ? minutes < 10 : minutes >= 10) && !nd_starts(scan, end, "minutes?|mins?")) {
        set_minutes(clock, minutes, 0);
        next = end;
    } else if (nd_take(scan, &next, "hundred|hundred hours")) {
        clock->settled = true;
        clock->bare = !nd_follows(scan, next, "hours");
    }
    *at = next;
    return true;
}

bool nd_read_clock(const nd_scan *scan, int *at, nd_clock *clock) {
    int next = *at;
    if (nd_follows(scan, next, "$|£|€|#")) return false;
    nd_clock read = {0};
    if (!read_around_hour(scan, &next, &read)) {
        read = (nd_clock){0};
        if (!read_named(scan, &next, &read) && !read_digits(scan, &next, &read) && !read_words(scan, &next, &read))
            return false;
    }
    bool military = nd_digit_count(scan, *at) == 4 || (next > *at + 1 && (read.settled || read.hour > 12));
    if (nd_take(scan, &next, ND_OCLOCK "|ish|-ish|sharp|uhr")) read.bare = false;
    if (military && nd_take(scan, &next, "hours|hrs?|h")) read.bare = false, read.settled = true;
    if (read.bare && nd_token_at(scan, next).glued && nd_take(scan, &next, "h")) read.settled = true;

    int half = nd_lookup(scan, &next, ND_AM ";" ND_PM);
    if (half < 0 && nd_token_at(scan, next).glued) half = nd_lookup(scan, &next, "a;p");
    if (half >= 0) {
        read.invalid |= half == 0 && read.hour > 12 && read.hour != 24;
        if (read.hour <= 12) read.hour = read.hour % 12 + 12 * half;
        read.settled = true, read.bare = false;
    } else {
        int end = next;
        nd_skip_hyphen(scan, &end);
        int unit = end;
        if (nd_lookup_unit(scan, &end, ND_NO_DIMENSION) && !nd_unit_is_doubtful(scan, unit, end)) return false;
        if (read.bare && nd_starts(scan, next, "st|nd|rd|th|hundred|thousand|million|min")) return false;
    }
    read.settled |= read.hour == 0 || read.hour > 12;
    read.invalid |= read.hour > 24 || (read.hour == 24 && read.seconds > 0 && nd_digit_count(scan, next - 1));
    *clock = read;
    *at = next;
    return true;
}
