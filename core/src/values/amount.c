/* Finds the quantity that is pointed at. */
#include <math.h>

#include "values/clock.h"
#include "values/day.h"
#include "values/express.h"

/* Keeps the terms that are this argument's. One that nobody points into goes with the next that somebody does. */
static void keep_own_terms(const nd_scan *scan, nd_quantity *quantity) {
    nd_term *terms = quantity->terms;
    int own = 0, first = 0, end = quantity->count;
    while (own + 1 < quantity->count && scan->pointed >= terms[own].end) own++;
    for (int i = 0; i < quantity->count; i++) {
        if (i == own || !nd_is_claimed(scan, terms[i].first, terms[i].end)) continue;
        if (i < own) first = i + 1;
        if (i > own) end = own + 1;
    }
    quantity->count = end - first;
    memmove(terms, terms + first, (size_t)quantity->count * sizeof *terms);
}

/* The first number of "5 to 10 minutes" has the unit of the second. */
static void share_unit(const nd_scan *scan, nd_term *term, nd_dimension preferred) {
    int next = term->end;
    nd_quantity other;
    if (term->unit || !nd_take(scan, &next, nd_follows(scan, term->first, "between") ? "and" : "to|or|by|x|" ND_DASH))
        return;
    if (nd_read_quantity(scan, &next, preferred, &other) && nd_dimension_of(other.terms[0].unit) == preferred)
        term->unit = other.terms[0].unit;
}

/* The first number of "between 1 and 2 million" has the scale of the second, if that leaves it the smaller. */
static void share_scale(const nd_scan *scan, nd_term *term, nd_dimension preferred) {
    int next = term->end;
    nd_quantity other;
    if (term->number.scale ||
        !nd_take(scan, &next, nd_follows(scan, term->first, "between") ? "and" : "to|or|" ND_DASH) ||
        !nd_read_quantity(scan, &next, preferred, &other))
        return;
    nd_number upper = other.terms[0].number;
    nd_ratio scaled = nd_ratio_multiply(term->number.value, nd_ratio_of(1, 1, upper.scale));
    if (nd_ratio_less(scaled, upper.value)) term->number.value = scaled, term->number.scale = upper.scale;
}

/* A duration that is already written as PT1H30M. */
static nd_value read_written_duration(const nd_scan *scan) {
    int first = scan->pointed, end;
    while (nd_token_at(scan, first).glued && nd_token_at(scan, first - 1).kind != ND_TOKEN_MARK) first--;
    if (!nd_starts(scan, first, "P|PT")) return (nd_value){0};
    for (end = first + 1; nd_digit_count(scan, end) && nd_token_at(scan, end).glued; end += 2)
        if (!nd_token_at(scan, end + 1).glued || !nd_starts(scan, end + 1, "YT?|MT?|W|DT?|H|S")) return (nd_value){0};
    nd_value value =
        nd_value_at(scan, first, end, end > first + 1 && end > scan->pointed ? ND_VALUE_OK : ND_VALUE_NONE);
    size_t length = value.words.end - value.words.start;
    if (length >= sizeof value.text) value.status = ND_VALUE_INVALID;
    if (value.status == ND_VALUE_OK) memcpy(value.text, nd_token_text(scan, first).data, length);
    return value;
}

typedef enum { HIGH, LOW, OFF, MIDDLE, NORMAL, OPEN, SHUT, NO_PLACE } place;

/* Which end is meant by words that may name either, tokens [first, end). */
static place settle_place(const nd_scan *scan, int first, int end, place said, bool is_share) {
    if (nd_starts(scan, first, "all the way|fully|completely")) {
        bool down = !nd_follows(scan, end, "up") && nd_clause_has(scan, "down|lower|dim|closed?|shut|empty");
        said = down ? SHUT : OPEN;
    } else if (said >= OPEN &&
               (!is_share || nd_clause_has(scan, "bit|little|slightly|crack|touch|partly|partially|half|"
                                                 "halfway|more|%|percent|close by|close to"))) {
        return NO_PLACE;
    }
    return said < OPEN ? said : (said == SHUT) == scan->want->closes ? HIGH : LOW;
}

/* "Full", "mute" and their like name a place in the parameter's range. */
static nd_value read_bound(const nd_scan *scan) {
    static const char places[] =
        "max|maximum|maxed|full|fully|full blast|all the way|all the way up|highest|brightest|loudest|fastest|top|"
        "hottest|warmest|strongest|flat out|full whack|completely|as high as it goes|as loud as it goes;"
        "min|minimum|all the way down|lowest|dimmest|quietest|slowest|coldest|as low as it goes;"
        "mute|muted|silent|silence|off|empty;halfway|half way|midway;normal|regular;"
        "open|opened|wide open;shut|closed?";
    const nd_want *want = scan->want;
    double whole = want->unit == ND_PERCENT ? 100 : want->unit == ND_FRACTION ? 1 : INFINITY;
    double high = isfinite(want->maximum) ? want->maximum : whole;
    double low = isfinite(want->minimum) || !isfinite(whole) ? want->minimum : 0, middle = (low + high) / 2;
    /* Only a factor, such as a speed from 0.5 to 2, has a normal value. */
    const double values[] = {[HIGH] = high,
                             [LOW] = low,
                             [OFF] = low == 0 ? 0 : NAN,
                             [MIDDLE] = want->kind == ND_WANT_INTEGER ? round(middle) : middle,
                             [NORMAL] = low > 0 && low < 1 && high > 1 && high <= 4 ? 1 : NAN,
                             [NO_PLACE] = NAN};
    for (int first = ND_MAX(scan->pointed - 4, 0); first <= scan->pointed; first++) {
        int end = first, row = nd_lookup(scan, &end, places);
        if (!nd_is_pointed(scan, first, end)) continue;
        double value = values[settle_place(scan, first, end, (place)row, low == 0 && (high == 100 || high == 1))];
        if (!isfinite(value)) break;
        return nd_express_ratio(scan, first, end, nd_ratio_from_double(value));
    }
    return (nd_value){0};
}

/* Whether a number, tokens [first, end), is plainly part of a time or a date: "7:30pm", "on March 3". */
static bool is_in_moment(const nd_scan *scan, int first, int end) {
    int hour = nd_joins_digits(scan, first - 1, ":") ? first - 2 : first;
    int suffix = nd_joins_digits(scan, end, ":") ? end + 2 : end;
    if (nd_digits_value(scan, hour) <= 12 && nd_starts(scan, suffix, ND_CLOCK_SUFFIXES) &&
        !nd_starts(scan, suffix, "am i"))
        return true;
    for (int start = first - 2; start <= first; start++) {
        int next = start;
        nd_day day;
        if (nd_starts(scan, start - 1, "on") && nd_read_date(scan, &next, &day) && day.day && next >= end &&
            nd_digit_count(scan, first) < 3 && !nd_joins_digits(scan, start + 1, "/|-|."))
            return true;
    }
    return false;
}

nd_value nd_read_amount(const nd_scan *scan) {
    bool duration = scan->want->kind == ND_WANT_DURATION;
    nd_dimension preferred = duration ? ND_TIME : nd_wanted_dimension(scan->want);
    /* For air_c, "70 F" has a unit. */
    if (!preferred && !scan->want->symbol[1] && scan->want->symbol[0] && strchr("cfCF", scan->want->symbol[0]))
        preferred = ND_TEMPERATURE;
    nd_value value = duration ? read_written_duration(scan) : (nd_value){0};
    if (value.status != ND_VALUE_NONE) return value;

    /* Reading from the left divides the text in the same way wherever the pointer lies. */
    for (int at = 0; at <= scan->pointed + 1;) {
        nd_quantity quantity;
        int first = at;
        if (!nd_read_quantity(scan, &at, preferred, &quantity)) {
            at++;
            continue;
        }
        /* What is glued to a number is among its words: #12, 1080p, 2-bedroom. */
        int end = at, tail = at;
        nd_skip_hyphen(scan, &tail);
        if (nd_digit_count(scan, end - 1) && nd_token_at(scan, tail).glued &&
            nd_token_at(scan, tail).kind == ND_TOKEN_WORD && !nd_token_at(scan, tail).claimed)
            end = tail + 1;
        if (nd_token_at(scan, first).glued && nd_starts(scan, first - 1, "#|+|x|×") && !nd_digit_count(scan, first - 2))
            first--;
        if (!nd_is_pointed(scan, first, end)) continue;

        if (!scan->want->timely && !scan->want->part && is_in_moment(scan, first, at)) return value;

        int count = quantity.count;
        keep_own_terms(scan, &quantity);
        if (quantity.count < count) first = quantity.terms[0].first, end = quantity.terms[quantity.count - 1].end;
        share_scale(scan, &quantity.terms[0], preferred);
        if (preferred) share_unit(scan, &quantity.terms[0], preferred);
        return duration ? nd_express_duration(scan, &quantity, first, end)
                        : nd_express_number(scan, &quantity, first, end);
    }
    return duration ? value : read_bound(scan);
}
