#include "values/express.h"

#include <math.h>
#include <stdio.h>

_Static_assert(sizeof((nd_value){0}.text) == ND_RATIO_TEXT, "a value holds a printed ratio");

nd_value nd_express_ratio(const nd_scan *scan, int first, int end, nd_ratio number) {
    nd_value value = nd_value_at(scan, first, end, ND_VALUE_OK);
    if (value.status == ND_VALUE_OK && !nd_ratio_print(number, scan->want->kind == ND_WANT_INTEGER, value.text))
        value.status = ND_VALUE_INVALID;
    return value;
}

/* The parameter's unit if it has one to convert to, else the one that was said first. */
static int target_unit(const nd_want *want, const nd_term *term) {
    nd_dimension wanted = nd_dimension_of(want->unit), said = nd_dimension_of(term->unit);
    /* The speaker shows what a symbol means: ms is a time or a speed. The other words have settled a lone letter. */
    if (said && said != wanted && (!wanted || want->symbol[1])) {
        int unit = nd_unit_of_symbol(want->symbol, term->unit);
        if (unit) return unit;
    }
    if (want->unit == ND_FRACTION ? term->unit == ND_PERCENT : wanted != ND_NO_DIMENSION) return want->unit;
    if (term->unit == ND_CENT && (want->money || want->kind == ND_WANT_NUMBER)) return ND_CURRENCY;
    return term->unit;
}

/* Whether the unit that ends at token `at` is divided by another, as in g/L. A day or more divides nothing. */
static bool is_rate(const nd_scan *scan, int at) {
    if (!nd_take(scan, &at, "/|per")) return false;
    int unit = nd_lookup_unit(scan, &at, ND_LENGTH);
    return nd_dimension_of(unit) && !nd_unit_is_below(ND_HOUR, unit);
}

/* The divisor of "5 a minute" or "5 calls a minute", if the parameter has one of the same dimension; else 0. */
static int shared_divisor(const nd_scan *scan, const nd_term *term) {
    nd_dimension dimension = nd_dimension_of(scan->want->per);
    int at = term->end;
    nd_str noun = nd_token_text(scan, at);
    if (!term->unit && ((noun.length > 3 && noun.data[noun.length - 1] == 's') || nd_starts(scan, at, "people"))) at++;
    int unit = nd_lookup_divisor(scan, &at, dimension);
    bool shared = nd_dimension_of(unit) == dimension && dimension != ND_TEMPERATURE;
    return shared && !nd_is_claimed(scan, term->end, at) ? unit : 0;
}

/* Brings a term's size into `unit`. It stays as it was said unless both units are clear. */
static nd_value_status convert_term(const nd_scan *scan, const nd_term *term, int unit, nd_ratio *size, bool *inexact) {
    nd_dimension from = nd_dimension_of(term->unit), to = nd_dimension_of(unit);
    if (!to || (unit == ND_POUND && term->unit == ND_CURRENCY)) return ND_VALUE_OK;
    if (term->unit == ND_DEGREE) return to == ND_TEMPERATURE ? ND_VALUE_OK : ND_VALUE_INVALID;
    if (!from || term->unit == unit) return ND_VALUE_OK;
    if (from != to) return scan->want->part == ND_PART_YEAR ? ND_VALUE_OK : ND_VALUE_INVALID; /* "In 2020 dollars". */
    /* Nothing says whether "2 hours 15 minutes" is wanted in hours or in minutes. */
    bool named = unit == scan->want->unit || unit == nd_unit_of_symbol(scan->want->symbol, term->unit);
    if (!named && unit != ND_CURRENCY && unit != ND_METRE) return ND_VALUE_AMBIGUOUS;
    bool divided = to != ND_TEMPERATURE && shared_divisor(scan, term);
    if (to != ND_MONEY && to != ND_SHARE && !divided && is_rate(scan, term->end)) return ND_VALUE_AMBIGUOUS;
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
    if (said >= 10000) return false;
    return said % 10 || said % 100 == 50 || (double)said > want->maximum;
}

/* An integer may take a converted measure that rounding changes by a tenth at most, or any temperature. */
static nd_ratio round_converted(const nd_want *want, nd_ratio total) {
    if (want->kind != ND_WANT_INTEGER) return nd_ratio_round(total, 2, 4);
    nd_ratio whole = nd_ratio_round(total, 0, 0), share = nd_ratio_divide(whole, total);
    bool near = nd_ratio_less(nd_ratio_of(9, 10, 0), share) && nd_ratio_less(share, nd_ratio_of(11, 10, 0));
    return near || nd_wanted_dimension(want) == ND_TEMPERATURE ? whole : total;
}

nd_value nd_express_number(const nd_scan *scan, const nd_quantity *quantity, int first, int end) {
    const nd_want *want = scan->want;
    const nd_term *lead = &quantity->terms[0];
    bool integer = want->kind == ND_WANT_INTEGER, inexact = false;
    int unit = target_unit(want, lead);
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
    int per = shared_divisor(scan, &quantity->terms[quantity->count - 1]);
    if (per) {
        /* A day may have 8 hours or 24. */
        if (nd_unit_is_below(per, ND_DAY) != nd_unit_is_below(want->per, ND_DAY))
            return nd_value_at(scan, first, end, ND_VALUE_AMBIGUOUS);
        total = nd_convert(total, want->per, per, false, &inexact);
    }
    if (inexact) total = round_converted(want, total);
    if (!lead->unit && lead->number.fraction && nd_ratio_less(nd_whole(1), whole_of(scan, lead)))
        total = nd_ratio_round(nd_ratio_multiply(total, whole_of(scan, lead)), integer ? 0 : 2, 0);
    /* A level that is one byte is no percentage. */
    if (lead->unit == ND_PERCENT && !want->unit && (want->maximum == 254 || want->maximum == 255))
        total = nd_ratio_round(nd_ratio_multiply(total, nd_ratio_of((int64_t)want->maximum, 100, 0)), 0, 0);
    bool price = !lead->unit && lead->number.paired && !integer && (want->money || unit == ND_CURRENCY);
    if (price && !settle_price(want, &total)) return nd_value_at(scan, first, end, ND_VALUE_AMBIGUOUS);
    /* "In millions": 5 is 5, and so are "5 million" and 5,000,000. */
    bool in_thousands = want->unit >= ND_THOUSANDS && want->unit <= ND_BILLIONS;
    if (in_thousands && (lead->number.scale || !nd_ratio_less(total, nd_whole(10000))))
        total = nd_ratio_multiply(total, nd_ratio_of(1, 1, -3 * (want->unit - ND_THOUSANDS + 1)));
    return nd_express_ratio(scan, first, end, total);
}

nd_value nd_express_duration(const nd_scan *scan, const nd_quantity *quantity, int first, int end) {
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
