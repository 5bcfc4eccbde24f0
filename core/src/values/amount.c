/* Finds the quantity that is pointed at, and expresses it as the parameter wants. */
#include <math.h>
#include <stdio.h>

#include "values/quantity.h"

_Static_assert(sizeof((nd_value){0}.text) == ND_RATIO_TEXT, "a value holds a printed ratio");

static nd_value print_number(const nd_scan *scan, int first, int end, nd_ratio number) {
    nd_value value = nd_value_at(scan, first, end, ND_VALUE_OK);
    if (value.status == ND_VALUE_OK && !nd_ratio_print(number, scan->want->kind == ND_WANT_INTEGER, value.text))
        value.status = ND_VALUE_INVALID;
    return value;
}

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

/* The unit to express a quantity in when the parameter names none. */
static int natural_unit(const nd_want *want, const nd_term *term) {
    if (term->unit == ND_CENT && (want->money || want->kind == ND_WANT_NUMBER)) return ND_CURRENCY;
    return term->unit;
}

/* Whether the unit that ends at token `at` is divided by another, as in g/L. A day or more divides nothing. */
static bool is_rate(const nd_scan *scan, int at) {
    if (!nd_take(scan, &at, "/|per")) return false;
    int unit = nd_lookup_unit(scan, &at, ND_LENGTH);
    return nd_dimension_of(unit) && !nd_unit_is_below(ND_HOUR, unit);
}

/* Brings a term's size into `unit`. It stays as it was said unless both units are clear. */
static nd_value_status convert_term(const nd_scan *scan, const nd_term *term, int unit, nd_ratio *size, bool *inexact) {
    nd_dimension from = nd_dimension_of(term->unit), to = nd_dimension_of(unit);
    if (!to || (unit == ND_FRACTION && from != to) || (unit == ND_POUND && term->unit == ND_CURRENCY))
        return ND_VALUE_OK;
    if (term->unit == ND_DEGREE) return to == ND_TEMPERATURE ? ND_VALUE_OK : ND_VALUE_INVALID;
    if (!from || term->unit == unit) return ND_VALUE_OK;
    if (from != to) return ND_VALUE_INVALID;
    /* Nothing says whether "2 hours 15 minutes" is wanted in hours or in minutes. */
    if (!scan->want->unit && unit != ND_CURRENCY && unit != ND_METRE) return ND_VALUE_AMBIGUOUS;
    if (to != ND_MONEY && to != ND_SHARE && is_rate(scan, term->end)) return ND_VALUE_AMBIGUOUS;
    *size = nd_convert(*size, term->unit, unit, scan->want->binary, inexact);
    return ND_VALUE_OK;
}

/* A bare "half" is half of a percentage, or of a range that starts at nothing. */
static nd_ratio whole_of(const nd_scan *scan, const nd_term *term) {
    const nd_want *want = scan->want;
    bool scale =
        !want->unit && want->minimum >= 0 && want->minimum <= 1 && isfinite(want->maximum) && want->maximum > 1;
    if (want->unit == ND_PERCENT || (scale && want->maximum == 100)) return nd_whole(100);
    bool steps = scale && want->kind == ND_WANT_INTEGER && want->minimum == 0;
    return steps && nd_token_at(scan, term->first).kind == ND_TOKEN_WORD ? nd_ratio_from_double(want->maximum)
                                                                         : nd_whole(1);
}

/* "Four fifty" is a price of 4.50, but "one eighty" is as likely 180. False if nothing decides. */
static bool settle_price(const nd_want *want, nd_ratio *total) {
    int64_t said;
    if (!nd_ratio_to_integer(*total, &said) || (double)said / 100 < want->minimum) return true;
    *total = nd_ratio_divide(*total, nd_whole(100));
    return said % 10 || said % 100 == 50 || (double)said > want->maximum;
}

/* An integer may take a converted measure that rounding changes by a tenth at most, or any temperature. */
static nd_ratio round_converted(const nd_want *want, nd_ratio total) {
    if (want->kind != ND_WANT_INTEGER) return nd_ratio_round(total, 2, 4);
    nd_ratio whole = nd_ratio_round(total, 0, 0), share = nd_ratio_divide(whole, total);
    bool near = nd_ratio_less(nd_ratio_of(9, 10, 0), share) && nd_ratio_less(share, nd_ratio_of(11, 10, 0));
    return near || nd_wanted_dimension(want) == ND_TEMPERATURE ? whole : total;
}

static nd_value express(const nd_scan *scan, const nd_quantity *quantity, int first, int end) {
    const nd_want *want = scan->want;
    const nd_term *lead = &quantity->terms[0];
    bool integer = want->kind == ND_WANT_INTEGER, inexact = false;
    int unit = want->unit ? want->unit : natural_unit(want, lead);
    nd_ratio total = nd_whole(0);
    for (int i = 0; i < quantity->count; i++) {
        const nd_term *term = &quantity->terms[i];
        nd_ratio size = term->number.value;
        size.negative = quantity->negative;
        nd_value_status status = term->number.status;
        if (status == ND_VALUE_OK) status = convert_term(scan, term, unit, &size, &inexact);
        if (status != ND_VALUE_OK) return nd_value_at(scan, first, end, status);
        total = nd_ratio_add(total, size);
    }
    if (inexact) total = round_converted(want, total);
    if (!lead->unit && lead->number.fraction && nd_ratio_less(nd_whole(1), whole_of(scan, lead)))
        total = nd_ratio_round(nd_ratio_multiply(total, whole_of(scan, lead)), integer ? 0 : 2, 0);
    bool price = !lead->unit && lead->number.paired && !integer && (want->money || unit == ND_CURRENCY);
    if (price && !settle_price(want, &total)) return nd_value_at(scan, first, end, ND_VALUE_AMBIGUOUS);
    /* "In millions": 5 is 5, and so are "5 million" and 5,000,000. */
    if (unit >= ND_THOUSANDS && unit <= ND_BILLIONS && (lead->number.scaled || !nd_ratio_less(total, nd_whole(10000))))
        total = nd_ratio_multiply(total, nd_ratio_of(1, 1, -3 * (unit - ND_THOUSANDS + 1)));
    return print_number(scan, first, end, total);
}

static nd_value express_duration(const nd_scan *scan, const nd_quantity *quantity, int first, int end) {
    nd_period period;
    nd_value value = nd_value_at(scan, first, end, nd_period_of(quantity, &period));
    if (value.status != ND_VALUE_OK) return value;
    int unit = quantity->terms[0].unit;
    bool weeks = (unit == ND_WEEK || unit == ND_FORTNIGHT) && period.days % 7 == 0 && !period.seconds;
    int64_t sizes[] = {period.months / 12,    period.months % 12,       weeks ? period.days / 7 : period.days,
                       period.seconds / 3600, period.seconds / 60 % 60, period.seconds % 60};
    const char *letters = weeks ? "YMWHMS" : "YMDHMS";
    size_t length = 0;
    value.text[length++] = 'P';
    for (size_t i = 0; i < ND_COUNT(sizes); i++) {
        if (i == 3 && (period.seconds || length == 1)) value.text[length++] = 'T';
        /* RFC 3339 lets no field be skipped between two others. */
        bool between = i == 4 && sizes[3] && sizes[5];
        between |= i == 1 && sizes[0] && sizes[2];
        if (sizes[i] || between || (i == 5 && length == 2))
            length +=
                (size_t)snprintf(value.text + length, sizeof value.text - length, "%ld%c", (long)sizes[i], letters[i]);
    }
    return value;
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

/* "Full", "mute" and their like name an end of the parameter's range. */
static nd_value read_bound(const nd_scan *scan) {
    static const char ends[] =
        "max|maximum|maxed|full|fully|full blast|all the way|all the way up|highest|brightest|loudest|fastest|top|"
        "hottest|warmest|completely|as high as it goes|as loud as it goes;"
        "min|minimum|all the way down|lowest|dimmest|quietest|slowest|coldest|as low as it goes;"
        "mute|muted|silent|silence|off;halfway|half way|midway";
    const nd_want *want = scan->want;
    double whole = want->unit == ND_PERCENT ? 100 : want->unit == ND_FRACTION ? 1 : INFINITY;
    double high = isfinite(want->maximum) ? want->maximum : whole;
    double low = isfinite(want->minimum) || !isfinite(whole) ? want->minimum : 0;
    for (int first = ND_MAX(scan->pointed - 4, 0); first <= scan->pointed; first++) {
        int end = first, row = nd_lookup(scan, &end, ends);
        if (!nd_is_pointed(scan, first, end)) continue;
        if (nd_starts(scan, first, "all the way|fully|completely") && !nd_follows(scan, end, "up") &&
            nd_contains(scan, scan->clause_first, scan->clause_end, "down|lower|dim|close|shut"))
            row = 1;
        double bound = row == 0 ? high : row == 3 ? (low + high) / 2 : low;
        if (!isfinite(bound) || (row == 2 && bound != 0)) break;
        return print_number(scan, first, end,
                            nd_ratio_from_double(row == 3 && want->kind == ND_WANT_INTEGER ? round(bound) : bound));
    }
    return (nd_value){0};
}

nd_value nd_read_amount(const nd_scan *scan) {
    bool duration = scan->want->kind == ND_WANT_DURATION;
    nd_dimension preferred = duration ? ND_TIME : nd_wanted_dimension(scan->want);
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

        int count = quantity.count;
        keep_own_terms(scan, &quantity);
        if (quantity.count < count) first = quantity.terms[0].first, end = quantity.terms[quantity.count - 1].end;
        if (preferred) share_unit(scan, &quantity.terms[0], preferred);
        return duration ? express_duration(scan, &quantity, first, end) : express(scan, &quantity, first, end);
    }
    return duration ? value : read_bound(scan);
}
