#include "values/quantity.h"

enum { MAX_PERIOD_YEARS = 10000 };

/* The unit after a number, or 0. */
static int read_unit(const nd_scan *scan, int *at, nd_dimension preferred) {
    int first = *at;
    nd_skip_hyphen(scan, &first);
    nd_take(scan, &first, "more|extra|additional|further|whole|full|calendar|consecutive|straight");
    int end = first, unit = nd_lookup_unit(scan, &end, preferred);
    if (!unit) return 0;
    nd_token next = nd_token_at(scan, end);
    nd_token name = nd_token_at(scan, first);
    /* The name of the next argument is no unit of this one: "rate 2 years 12". */
    bool labels = preferred && nd_dimension_of(unit) != preferred && next.claimed && next.kind == ND_TOKEN_DIGITS;
    if (labels || nd_starts(scan, end, "=")) return 0;
    if (nd_unit_is_doubtful(scan, first, end)) {
        /* "The 1990s" are no seconds. */
        bool decade = unit == ND_SECOND && nd_unit_is_below(ND_HOUR, scan->want->unit);
        bool glued = name.glued, fits = nd_dimension_of(unit) == preferred && !decade;
        bool is_word = !glued && nd_starts(scan, first, "in|a") && next.kind != ND_TOKEN_END &&
                       !nd_starts(scan, end, ".|,|x|by|and|long|wide|tall|high|deep") &&
                       !nd_str_is(nd_token_text(scan, first), "A");
        is_word |= !glued && nd_starts(scan, first, "in") && nd_contains(scan, end, scan->clause_end, "out");
        bool is_quote = name.kind == ND_TOKEN_MARK && (!glued || (next.glued && next.kind == ND_TOKEN_WORD));
        bool plain = nd_starts(scan, first, "min") || (!preferred && nd_joins_digits(scan, first, "'|’")) ||
                     (glued && nd_starts(scan, first, "h|p") && !preferred && (unit != ND_CENT || scan->want->money));
        if (is_word || is_quote || !(fits || plain)) return 0;
    }
    *at = end;
    return unit;
}

/* "Hourly" is a length of time, except that interest "compounded monthly" is so 12 times a year. */
static bool read_frequency(const nd_scan *scan, int *at, nd_dimension preferred, nd_term *term) {
    static const struct {
        uint8_t size, unit;
        uint16_t in_a_year;
    } rows[] = {{1, ND_HOUR, 8760}, {1, ND_DAY, 365}, {1, ND_WEEK, 52}, {2, ND_WEEK, 26},
                {1, ND_MONTH, 12},  {3, ND_MONTH, 4}, {6, ND_MONTH, 2}, {1, ND_YEAR, 1}};
    int next = *at;
    int row = nd_lookup(scan, &next,
                        "hourly;daily|nightly;weekly;fortnightly;monthly;quarterly;"
                        "semi annual|semi annually|semiannual|semiannually|half yearly;yearly|annual|annually");
    if (row < 0 || !nd_is_pointed(scan, *at, next)) return false;
    bool timed = preferred == ND_TIME;
    if (!timed && !nd_clause_has(scan, "compounds?|compounded|compounding")) return false;
    term->number = (nd_number){.value = nd_whole(timed ? rows[row].size : rows[row].in_a_year), .status = ND_VALUE_OK};
    term->unit = timed ? rows[row].unit : 0;
    *at = next;
    return true;
}

/* "A" and its like, which are numbers only before a unit or when pointed at. */
static bool read_implied(const nd_scan *scan, int *at, nd_dimension preferred, nd_term *term) {
    static const uint8_t values[] = {1, 1, 0, 2, 3, 4, 5, 10};
    int next = *at;
    int row = nd_lookup(scan, &next,
                        "an?|another|a single|single|a pair of|pair of;once|solo|alone|just me|myself;"
                        "no|none|nil|nothing|zilch|nada|rest|at rest|from rest;twice|double|both|pairs|twos;"
                        "thrice|triple|treble|threes;quadruple|fours;"
                        "fiver|a fiver;tenner|a tenner");
    if (row < 0) {
        /* "The next hour", "every week". */
        if (preferred != ND_TIME || !nd_is_pointed(scan, next, next + 1) ||
            !nd_starts(scan, next, "minute|hour|day|night|week|fortnight|month|year|decade"))
            return false;
    }
    int end = next;
    term->number = (nd_number){.value = nd_whole(row < 0 ? 1 : values[row]), .status = ND_VALUE_OK};
    term->unit = row <= 0 ? read_unit(scan, &end, preferred) : values[row] >= 5 ? ND_CURRENCY : 0;
    if (term->unit == ND_SECOND && preferred != ND_TIME) term->unit = 0, end = next;
    if (!term->unit) {
        if (!nd_is_pointed(scan, *at, next) || nd_starts(scan, next, "few|lot|bit|little|while|bunch|moment"))
            return false;
        /* In "a 5 minute timer" the article counts timers, not minutes. */
        nd_number following;
        if (row == 0 && preferred && nd_read_number(scan, &next, true, &following)) return false;
    }
    *at = end;
    return true;
}

/* A number with its currency sign or unit. */
static bool read_term(const nd_scan *scan, int *at, nd_dimension preferred, nd_term *term, bool *negative) {
    int next = *at;
    *term = (nd_term){.first = next};
    if (nd_take(scan, &next, ND_CURRENCY_SIGNS)) {
        term->unit = ND_CURRENCY;
        nd_take(scan, &next, "$");
        if (nd_token_at(scan, next).glued && nd_take(scan, &next, "-|−")) *negative = true;
    }
    if (nd_read_number(scan, &next, preferred == ND_TIME, &term->number)) {
        int end = next;
        if (term->number.fraction) {
            nd_skip_hyphen(scan, &end);
            nd_take(scan, &end, "an?|of an?|of");
        }
        int unit = term->number.ordinal ? 0 : read_unit(scan, &end, term->unit ? ND_MONEY : preferred);
        if (unit && (!term->unit || unit == ND_CURRENCY)) term->unit = unit, next = end;
    } else if (term->unit ||
               !(read_implied(scan, &next, preferred, term) || read_frequency(scan, &next, preferred, term))) {
        return false;
    }
    *at = term->end = next;
    return true;
}

/* Whether the fraction, tokens [first, end), is of something else: "20 minutes and half of the cheese". */
static bool has_own_whole(const nd_scan *scan, int first, int end) {
    if (nd_starts(scan, first, "half")) return nd_starts(scan, end, "of|the|an?|as|that|my|power|speed|volume");
    return !nd_follows(scan, end, "half") && nd_starts(scan, end, "of the|of it|of that|of them|of my");
}

/* A further term of a compound: "and 20 minutes", "and a half", or the bare 10 of "5 foot 10". */
static bool read_further(const nd_scan *scan, int *at, const nd_term *last, nd_term *term) {
    int next = *at;
    bool negative = false, comma = nd_take(scan, &next, ",");
    nd_skip_hyphen(scan, &next);
    bool joined = nd_take(scan, &next, "and|&|plus");
    nd_skip_hyphen(scan, &next);
    nd_dimension dimension = nd_dimension_of(last->unit);
    if (!dimension || dimension == ND_SHARE || dimension == ND_TEMPERATURE) return false;
    /* In "40 calls an hour, 4 minutes each", the hour belongs to a rate. */
    bool is_rate = nd_starts(scan, last->first, "an?") && !nd_follows(scan, last->first, "for|in|to|by|of|after") &&
                   (nd_digit_count(scan, last->first - 1) || nd_digit_count(scan, last->first - 2));
    if (comma && is_rate) return false;
    if (!read_term(scan, &next, dimension, term, &negative) || term->number.ordinal ||
        term->number.status != ND_VALUE_OK)
        return false;
    bool foreign = dimension != nd_wanted_dimension(scan->want);
    bool divided = nd_is_divided(scan, last->first, term->first, next);
    if (!term->unit && term->number.fraction && joined) {
        if (has_own_whole(scan, term->first, next) || (divided && foreign)) return false;
        term->unit = last->unit;
    } else if (!term->unit) {
        term->unit = nd_minor_unit(last->unit);
        /* A noun after it shows that the number counts something else: "20 minutes 3 times". */
        bool counts = nd_token_at(scan, next).kind == ND_TOKEN_WORD &&
                      !nd_starts(scan, next,
                                 "to|for|on|at|in|from|and|or|please|tall|long|each|with|then|timer|of|by|"
                                 "into|towards?|but|so|today|tomorrow|ago|later|back|per|a|this|now|under|over|after|"
                                 "before|until|till|starting|instead|if|when|thanks|left|late|early|yesterday");
        counts |= nd_starts(scan, term->first, "one") && last->unit != ND_FOOT && last->unit != ND_STONE;
        /* In "level 3 hours 6", the unit names the number after it. */
        bool labelled = divided && scan->pointed >= term->first && (foreign || last->unit == scan->want->unit);
        if (!term->unit || comma || counts || labelled || (joined && dimension != ND_MONEY && dimension != ND_TIME) ||
            nd_token_at(scan, term->first).kind == ND_TOKEN_MARK || nd_starts(scan, term->first, "an?|no|once|twice") ||
            nd_joins_digits(scan, next, ":|/") ||
            (dimension == ND_MONEY && nd_starts(scan, last->first, ND_CURRENCY_SIGNS)))
            return false;
    } else if (!nd_unit_is_below(term->unit, last->unit) ||
               (nd_starts(scan, term->first, "an?") && !joined && !term->number.fraction)) {
        return false; /* "Two hours a day" is a rate. */
    }
    bool inexact = false;
    nd_ratio share = nd_convert(term->number.value, term->unit, last->unit, false, &inexact);
    if (!nd_ratio_less(share, nd_whole(1)) && (dimension != ND_TIME || nd_digit_count(scan, next - 1))) return false;
    if (inexact && dimension != ND_TIME) return false;
    *at = next;
    return true;
}

/* Whether the two numbers of 1:30, at `first`, are minutes and seconds and not hours and minutes. */
static bool starts_with_minutes(const nd_scan *scan, int first) {
    if (scan->want->unit != ND_MINUTE) return nd_unit_is_below(scan->want->unit, ND_MINUTE);
    if (nd_is_divided(scan, first, first + 1, first + 3)) return scan->pointed == first;
    return nd_digits_value(scan, first) > 9;
}

/* 1:30:00 or 1:30. */
static bool read_stopwatch(const nd_scan *scan, int *at, nd_quantity *quantity) {
    int first = *at, end = first + 1, count = 1;
    if (nd_digits_value(scan, first) < 0) return false;
    while (count < 3 && nd_joins_digits(scan, end, ":") && nd_digit_count(scan, end + 1) == 2) end += 2, count++;
    if (count < 2) return false;
    int unit = read_unit(scan, &end, ND_TIME);
    if (count == 3 || (unit != ND_HOUR && unit != ND_MINUTE))
        unit = count == 2 && starts_with_minutes(scan, first) ? ND_MINUTE : ND_HOUR;
    for (int i = 0; i < count; i++) {
        int token = first + 2 * i, value = nd_digits_value(scan, token);
        nd_number number = {.value = nd_whole(value), .status = i && value > 59 ? ND_VALUE_INVALID : ND_VALUE_OK};
        if (nd_starts(scan, end, "am|pm|a.m|p.m")) number.status = ND_VALUE_NONE;
        quantity->terms[i] = (nd_term){number, unit - i, token, i + 1 < count ? token + 2 : end};
    }
    quantity->count = count;
    *at = end;
    return true;
}

/* A hyphen in a range or an id is no sign, nor is the "minus" of a subtraction, unless a coefficient follows. */
static bool read_sign(const nd_scan *scan, int *at) {
    if (nd_is_pointed(scan, *at, *at + 1) && nd_take(scan, at, "plus|positive")) return false;
    if (nd_starts(scan, *at, "minus|" ND_DASH) && nd_clause_has(scan, "x^2|x^3|x²|x³|x**2|x squared|x cubed"))
        return nd_take(scan, at, "minus|" ND_DASH);
    nd_token sign = nd_token_at(scan, *at), before = nd_token_at(scan, *at - 1);
    int previous = *at - 1;
    if (sign.kind == ND_TOKEN_WORD) {
        bool subtracts = before.kind == ND_TOKEN_DIGITS ||
                         (before.kind == ND_TOKEN_WORD && nd_read_small(scan, &previous, NULL) >= 0);
        return nd_take(scan, at, subtracts ? "negative" : "minus|negative");
    }
    if (!nd_token_at(scan, *at + 1).glued || nd_token_at(scan, *at + 1).kind == ND_TOKEN_WORD) return false;
    if (sign.glued && (before.kind != ND_TOKEN_MARK || nd_starts(scan, previous, "-|%|°|)|€|'|\""))) {
        if (!nd_starts(scan, previous, "'|\"") || nd_digit_count(scan, previous - 1)) return false;
    }
    return nd_take(scan, at, "-|−|–");
}

bool nd_read_quantity(const nd_scan *scan, int *at, nd_dimension preferred, nd_quantity *quantity) {
    int next = *at;
    nd_term *terms = quantity->terms;
    quantity->negative = read_sign(scan, &next);
    if (preferred != ND_TIME || !read_stopwatch(scan, &next, quantity)) {
        if (!read_term(scan, &next, preferred, &terms[0], &quantity->negative)) return false;
        int count = 1;
        while (count < ND_MAX_TERMS && read_further(scan, &next, &terms[count - 1], &terms[count])) count++;
        quantity->count = count;
    }
    bool ends = nd_token_at(scan, next + 1).kind != ND_TOKEN_DIGITS && preferred == ND_TEMPERATURE;
    if (nd_take(scan, &next, "below zero|below 0|under zero|below sea level") ||
        (ends && !nd_starts(scan, next + 1, "the|that|freezing|normal|what|my") && nd_take(scan, &next, "below")))
        quantity->negative = true;
    if (scan->want->unit == ND_COORDINATE)
        quantity->negative |= nd_lookup(scan, &next, "N|E|north|east;S|W|south|west") == 1;
    terms[0].first = *at;
    *at = terms[quantity->count - 1].end = next;
    return true;
}

nd_value_status nd_period_of(const nd_quantity *quantity, nd_period *period) {
    /* Each term goes to the largest of these in which it is whole, give or take the rest. */
    static const uint8_t steps[] = {ND_MONTH, ND_DAY, ND_SECOND};
    int64_t *totals[] = {&period->months, &period->days, &period->seconds};
    *period = (nd_period){0};
    for (int i = 0; i < quantity->count; i++) {
        const nd_term *term = &quantity->terms[i];
        if (nd_dimension_of(term->unit) != ND_TIME) return ND_VALUE_NONE;
        if (term->number.status != ND_VALUE_OK) return term->number.status;
        bool inexact = false, whole = false;
        nd_ratio years = nd_convert(term->number.value, term->unit, ND_YEAR, false, &inexact);
        if (!nd_ratio_less(nd_ratio_round(years, 0, 0), nd_whole(MAX_PERIOD_YEARS))) return ND_VALUE_INVALID;
        for (size_t k = 0; k < ND_COUNT(steps) && !whole; k++) {
            int64_t size;
            if (steps[k] != ND_SECOND && nd_unit_is_below(term->unit, steps[k])) continue;
            whole = nd_ratio_to_integer(nd_convert(term->number.value, term->unit, steps[k], false, &inexact), &size);
            if (whole) *totals[k] += size;
        }
        if (!whole) return ND_VALUE_INVALID;
    }
    return quantity->negative ? ND_VALUE_INVALID : ND_VALUE_OK;
}
