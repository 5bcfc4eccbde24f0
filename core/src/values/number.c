/* Numbers in words, and in words mixed with digits. */
#include "values/number.h"

#include "values/units.h"

/* Rows 0 to 19 are their own value, and the rest are the tens. */
static const char cardinals[] =
    "zero|nought|naught;one;two;three;four;five;six;seven;eight;nine;ten;eleven;twele?ve|twelfe;thirteen;"
    "fou?rteen;fifteen|fiveteen;sixteen;seventeen;eightt?een;nine?teen;twenty;thirth?y;fou?rty;fifth?y|fivety;"
    "sixty;seventy;eighty;nine?ty";
static const char ordinals[] =
    "zeroth;first;second;thirds?;fourths?;fifths?;sixths?;sevenths?;eigh?ths?;nine?ths?;tenths?;"
    "elevenths?;twelf?ths?;thirteenths?;fourteenths?;fifteenths?;sixteenths?;seventeenths?;"
    "eighteenths?;nineteenths?;twentieths?;thirtieths?;fortieths?;fiftieths?;sixtieths?;"
    "seventieths?;eightieths?;ninetieths?";

#define HUNDRED "hunde?red|hundread|hunderd|hundredth"

static const char scales[] = "thousand|thousend|thousandth|grand;lakhs?;mill?ions?|millionth|mil|mn|mln;crores?;"
                             "billions?|billionth|bn|bln;trillions?|trillionth|tn|tln;quadrillion";
static const uint8_t scale_exponents[] = {3, 5, 6, 7, 9, 12, 15};

static const char vulgar_fractions[] = "½;⅓;⅔;¼;¾;⅕;⅖;⅗;⅘;⅙;⅚;⅛;⅜;⅝;⅞";
static const char vulgar_tops[] = "112131234151357", vulgar_bottoms[] = "233445555668888";

#define PLURAL_PARTS "thirds|quarters|fifths|eighths|tenths"

static bool ends_with(const nd_scan *scan, int end, char letter) {
    nd_str word = nd_token_text(scan, end - 1);
    return word.length && nd_to_lower(word.data[word.length - 1]) == letter;
}

/* Moves past one of the phrases, and a hyphen before it. */
static int lookup_joined(const nd_scan *scan, int *at, const char *table) {
    int next = *at;
    nd_skip_hyphen(scan, &next);
    int row = nd_lookup(scan, &next, table);
    if (row >= 0) *at = next;
    return row;
}

static bool take_joined(const nd_scan *scan, int *at, const char *phrases) {
    return lookup_joined(scan, at, phrases) >= 0;
}

static int value_of_row(int row) {
    return row < 20 ? row : (row - 18) * 10;
}

static int read_word(const nd_scan *scan, int *at, bool *ordinal) {
    int next = *at, row = lookup_joined(scan, &next, cardinals);
    if (row < 0 && ordinal && (row = lookup_joined(scan, &next, ordinals)) >= 0) {
        if (ends_with(scan, next, 's')) return -1;
        *ordinal = true;
    }
    *at = next;
    return value_of_row(row);
}

int nd_read_small(const nd_scan *scan, int *at, bool *ordinal) {
    if (ordinal) *ordinal = false;
    int value = read_word(scan, at, ordinal);
    if (value < 20 || (ordinal && *ordinal)) return value;
    int next = *at;
    bool last_ordinal = false;
    int ones = read_word(scan, &next, ordinal ? &last_ordinal : NULL);
    if (ones < 1 || ones > 9) return value;
    if (ordinal) *ordinal = last_ordinal;
    *at = next;
    return value + ones;
}

static bool is_counted(const nd_scan *scan) {
    return scan->want->kind == ND_WANT_INTEGER && !scan->want->unit;
}

static bool read_slashed(const nd_scan *scan, int *at, nd_ratio *value) {
    int first = *at, top = nd_digits_value(scan, first), bottom = nd_digits_value(scan, first + 2);
    if (top < 0 || bottom < 0 || !nd_joins_digits(scan, first + 1, "/|⁄")) return false;
    if (nd_joins_digits(scan, first + 3, "/|.") || nd_joins_digits(scan, first - 1, "/")) return false;
    bool counted = is_counted(scan) || nd_wanted_dimension(scan->want) == ND_PRESSURE;
    /* Two readings, as in 120/80, or a mark out of a maximum, as in 4/5. */
    if (nd_is_divided(scan, first, first + 1, first + 3) || (counted && top > bottom) ||
        (bottom >= 5 && (bottom == scan->want->maximum || scan->want->unit == ND_RATING)))
        return false;
    *value = nd_ratio_of(top, (uint64_t)bottom, 0);
    *at += 3;
    if (nd_token_at(scan, *at).glued) nd_take(scan, at, "rds?|ths?");
    return true;
}

/* "half", "three quarters", 1/2, ½. */
static bool read_fraction(const nd_scan *scan, int *at, nd_ratio *value) {
    if (read_slashed(scan, at, value)) return true;
    int row = nd_lookup(scan, at, vulgar_fractions);
    if (row >= 0) return *value = nd_ratio_of(vulgar_tops[row] - '0', (uint64_t)(vulgar_bottoms[row] - '0'), 0), true;

    int next = *at, top = nd_digits_value(scan, next);
    bool article = false;
    if (top >= 0)
        next++;
    else if ((article = take_joined(scan, &next, "an?")))
        top = 1;
    else
        top = nd_read_small(scan, &next, NULL);

    static const uint16_t bottoms[] = {2, 4, 100, 1000};
    int bottom;
    if ((row = lookup_joined(scan, &next, "half|halves;quarters?;hundredths?;thousandths?")) >= 0) {
        bottom = bottoms[row];
        bool plural = ends_with(scan, next, 's');
        /* "Two half hours" counts halves, "three quarter inch" does not, and "one hundredth" is a rank. */
        if (top < 0 ? plural || row > 1 : !plural && top != 1 && !(top == 3 && row == 1)) return false;
        if (lookup_joined(scan, &(int){next}, "life|lives|marathon|time|term|board") >= 0) return false;
        if (is_counted(scan) && top > bottom) return false; /* "The last six quarters". */
        if (row > 1 && !plural && !nd_starts(scan, next, "of")) return false;
    } else {
        row = lookup_joined(scan, &next, ordinals);
        if (row < 3 || top < 1 || (top != 1 && !ends_with(scan, next, 's'))) return false;
        /* "A third of it" is a fraction, and "a third person" a rank. */
        int noun = next;
        nd_skip_hyphen(scan, &noun);
        if (article && nd_token_at(scan, noun).kind == ND_TOKEN_WORD && !nd_follows(scan, *at, "and") &&
            is_counted(scan) && !nd_starts(scan, next, "of"))
            return false;
        bottom = value_of_row(row);
    }
    *value = nd_ratio_of(top < 0 ? 1 : top, (uint64_t)bottom, 0);
    *at = next;
    return true;
}

/* The rest of "two and a half" or 1 1/2. */
static void add_fraction(const nd_scan *scan, int *at, nd_ratio *value) {
    int next = *at;
    nd_ratio fraction;
    bool joined = take_joined(scan, &next, "and|&");
    if (!joined && nd_joins_digits(scan, next, "-")) next++;
    if (!joined && nd_token_at(scan, next).kind == ND_TOKEN_WORD) return;
    if (!read_fraction(scan, &next, &fraction) || !nd_ratio_less(fraction, nd_whole(1))) return;
    if (nd_starts(scan, next - 1, "half") && nd_follows(scan, next - 1, "and") && nd_starts(scan, next, "of|the|as"))
        return; /* "Take 2 and half of the rest". */
    if (nd_follows(scan, *at - 1, "between") || nd_is_divided(scan, *at - 1, *at, next)) return;
    *value = nd_ratio_add(*value, fraction);
    *at = next;
}

static int read_digit_word(const nd_scan *scan, int *at) {
    int next = *at, digit = take_joined(scan, &next, "oh|o") ? 0 : read_word(scan, &next, NULL);
    if (digit < 0 || digit > 9) return -1;
    *at = next;
    return digit;
}

/* The rest of "two point five", "two point seventy five" or "2 point 5". */
static bool add_decimals(const nd_scan *scan, int *at, nd_ratio *value) {
    int next = *at, digit;
    if (!take_joined(scan, &next, "point|dot")) return false;
    int first = next;
    nd_ratio decimals = {.bottom = 1};
    if (nd_digit_count(scan, next)) {
        nd_str digits = nd_token_text(scan, next++);
        for (size_t i = 0; i < digits.length; i++) nd_ratio_push_digit(&decimals, digits.data[i] - '0', true);
    } else {
        while ((digit = read_digit_word(scan, &next)) >= 0) nd_ratio_push_digit(&decimals, digit, true);
        if (next == first) decimals = nd_ratio_of(nd_read_small(scan, &next, NULL), 1, -2);
    }
    if (next == first) return false;
    *value = nd_ratio_add(*value, decimals);
    *at = next;
    return true;
}

static int read_below_hundred(const nd_scan *scan, int *at, bool before_time, bool *ordinal) {
    int next = *at, value = nd_read_small(scan, &next, ordinal);
    if (*ordinal && before_time && nd_starts(scan, next - 1, "second"))
        return *ordinal = false, nd_read_small(scan, at, NULL);
    *at = next;
    return value;
}

/* "Point five" is a number, and "cue point five" a place. */
static bool starts_with_point(const nd_scan *scan, int at) {
    if (!nd_starts(scan, at, "point|oh point") || is_counted(scan)) return false;
    return nd_token_at(scan, at - 1).kind != ND_TOKEN_WORD || nd_is_pointed(scan, at, at + 1) ||
           nd_follows(scan, at, "to|at|of|by|for|is|be|it|that|and|or|with|about|add|minus|negative|plus");
}

/* What may stand before "thousand": "three hundred and five", "two and a half", "a dozen", 1.5. */
static bool read_group(const nd_scan *scan, int *at, bool before_time, nd_number *number) {
    static const char multipliers[] = HUNDRED "|dozen|thousand|thousandth|million|millionth|billion|trillion";
    int next = *at, small;
    nd_number group = {.value = nd_whole(1), .status = ND_VALUE_OK};
    if (read_fraction(scan, &next, &group.value)) {
        int end = next;
        take_joined(scan, &end, "an?|of an?");
        if (nd_starts(scan, end, multipliers)) next = end;
        group.fraction = true;
    } else if (nd_read_numeral(scan, &next, &group)) {
        if (!group.ordinal && !add_decimals(scan, &next, &group.value)) add_fraction(scan, &next, &group.value);
    } else if ((small = read_below_hundred(scan, &next, before_time, &group.ordinal)) >= 0) {
        group.value = nd_whole(small);
        if (!group.ordinal && !add_decimals(scan, &next, &group.value)) add_fraction(scan, &next, &group.value);
    } else if (nd_take(scan, &next, "a couple|couple|a pair|pair")) {
        group.value = nd_whole(2);
        if (!nd_starts(scan, next + 1, "the|them|these|those|my")) nd_take(scan, &next, "of");
        if (nd_follows(scan, next, "pair of")) return false; /* A pair of shoes is one item or two. */
    } else if (nd_take(scan, &next, "baker'?s dozen|baker’s dozen|a baker'?s dozen|a baker’s dozen")) {
        group.value = nd_whole(13);
    } else if (starts_with_point(scan, next)) {
        nd_take(scan, &next, "oh");
        group.value = nd_whole(0);
        if (!add_decimals(scan, &next, &group.value)) return false;
    } else {
        bool article = nd_take(scan, &next, "a");
        if (!nd_starts(scan, next, multipliers) && !(article && nd_starts(scan, next, scales))) return false;
        if (nd_follows(scan, next, "few|several|many")) return false;
    }

    if (!group.ordinal && take_joined(scan, &next, HUNDRED)) {
        group.value = nd_ratio_multiply(group.value, nd_whole(100));
        group.fraction = false;
        group.ordinal = ends_with(scan, next, 'h');
        int end = next;
        bool ordinal = false, joined = take_joined(scan, &end, "and");
        small = joined && nd_digit_count(scan, end) && nd_digit_count(scan, end) < 3
                    ? nd_digits_value(scan, end++)
                    : read_below_hundred(scan, &end, before_time, &ordinal);
        if (!group.ordinal && small > 0 && !nd_starts(scan, end, "hundred|" PLURAL_PARTS) &&
            !nd_is_divided(scan, *at, next, end)) {
            group.value = nd_ratio_add(group.value, nd_whole(small));
            group.ordinal = ordinal;
            next = end;
        }
        if (!group.ordinal && !add_decimals(scan, &next, &group.value)) add_fraction(scan, &next, &group.value);
    }
    if (!group.ordinal && take_joined(scan, &next, "dozens?")) {
        add_fraction(scan, &next, &group.value);
        group.value = nd_ratio_multiply(group.value, nd_whole(12));
        group.fraction = false;
    }
    *number = group;
    *at = next;
    return true;
}

/* The power of ten that follows a group, or 0. A letter is a scale only where it is no unit. */
static int read_scale(const nd_scan *scan, int *at, int first, nd_ratio group) {
    nd_dimension wanted = nd_wanted_dimension(scan->want);
    bool money = scan->want->money || wanted == ND_MONEY || nd_follows(scan, first, ND_CURRENCY_SIGNS);
    bool measure = wanted == ND_VOLUME || wanted == ND_LENGTH || scan->want->size;
    if (!money && measure && nd_starts(scan, *at, "mil")) return 0;
    if (nd_starts(scan, *at, "m") && nd_starts(scan, *at, scan->want->symbol)) return 0;
    int row = lookup_joined(scan, at, scales);
    if (row >= 0) return scale_exponents[row];
    int next = *at;
    row = nd_lookup(scan, &next, "k;m|mm;b");
    if (row < 0 || nd_starts(scan, next, "=") || (nd_digit_count(scan, next) && nd_token_at(scan, next).glued))
        return 0;
    if (nd_token_at(scan, next).glued && nd_starts(scan, next, "&|-") && nd_token_at(scan, next + 1).glued &&
        nd_token_at(scan, next + 1).kind == ND_TOKEN_WORD && !nd_token_at(scan, *at).glued)
        return 0; /* "20 M&Ms". */
    bool glued = nd_token_at(scan, *at).glued, capital = nd_is_upper(nd_token_text(scan, *at).data[0]);
    if (row == 0) {
        /* A run of 10k is in kilometres, but a height of 10k or "10k miles" is not. */
        bool thousands = scan->want->unit == ND_FOOT || nd_starts(scan, next, "feet|ft|miles|km|meters|metres");
        if (!thousands && (wanted == ND_LENGTH || wanted == ND_SPEED || wanted == ND_DATA_RATE)) return 0;
        /* A lamp may be 2.7k, but 4 K and 300K are kelvins. */
        if (wanted == ND_TEMPERATURE && (capital || !nd_ratio_less(group, nd_whole(10)))) return 0;
        if (!money && ((capital && !glued) || !nd_ratio_less(group, nd_whole(1000)))) return 0;
    } else if (!money && !nd_starts(scan, next, "dollars|euros|pounds|people|users|views|" ND_CURRENCY_CODES)) {
        bool mega = glued && nd_str_is(nd_token_text(scan, *at), "M") && !nd_ratio_less(group, nd_whole(1));
        if (!mega || (wanted && wanted != ND_RESISTANCE)) return 0;
    }
    *at = next;
    return 3 * (row + 1);
}

/* Groups with falling scales: "two million three hundred thousand and five". */
static bool read_scaled(const nd_scan *scan, int *at, bool before_time, nd_number *number) {
    int first = *at, next = first;
    if (!read_group(scan, &next, before_time, number)) return false;
    int scale = number->ordinal ? 0 : read_scale(scan, &next, first, number->value);
    for (int more = scale; more; more = read_scale(scan, &next, first, number->value)) {
        number->value = nd_ratio_multiply(number->value, nd_ratio_of(1, 1, more));
        number->fraction = false;
        number->scale += more;
        number->ordinal = ends_with(scan, next, 'h') && more != 5;
        scale = more;
    }
    while (scale && !number->ordinal && nd_token_text(scan, next - 1).length > 2) {
        int end = next;
        nd_number group;
        bool comma = nd_take(scan, &end, ",");
        take_joined(scan, &end, "and");
        int start = end;
        if (!read_group(scan, &end, before_time, &group) || nd_is_divided(scan, first, next, end)) break;
        if (group.ordinal && nd_follows(scan, first, ND_CURRENCY_SIGNS)) break;
        int lower = group.ordinal ? 0 : read_scale(scan, &end, first, group.value);
        if (group.fraction && !lower) {
            if (!nd_follows(scan, start, "and") || nd_starts(scan, end, "of|an?|the")) break;
            lower = scale;
        } else if (!lower && !nd_starts(scan, start + 1, "hundred") &&
                   (nd_digit_count(scan, start) ? !nd_follows(scan, start, "and") : comma)) {
            break;
        }
        group.value = nd_ratio_multiply(group.value, nd_ratio_of(1, 1, lower));
        if (!nd_ratio_less(group.value, nd_ratio_of(1, 1, scale))) break;
        number->value = nd_ratio_add(number->value, group.value);
        number->ordinal = group.ordinal || (lower && nd_follows(scan, end, "thousandth|millionth"));
        scale = lower;
        next = end;
    }
    *at = next;
    return true;
}

/* Numbers said piece by piece: "four oh two", "one twenty", "nineteen eighty four", "double five". */
static bool read_pieces(const nd_scan *scan, int *at, nd_number *number) {
    nd_number read = {.value.bottom = 1, .status = ND_VALUE_OK};
    int next = *at, pieces = 0, last = 0;
    for (;; pieces++) {
        int end = next, repeats = nd_lookup(scan, &end, "double;triple") + 2, piece = read_digit_word(scan, &end);
        if (piece < 0 && repeats == 1) piece = nd_read_small(scan, &end, NULL);
        if (piece < 0 || (pieces && nd_is_divided(scan, *at, next, end))) break;
        if (!pieces && nd_starts(scan, next, "oh|o")) break;
        /* The second number of "two ten minute timers" belongs to what follows it. */
        int after = end;
        if (pieces == 1 &&
            lookup_joined(scan, &after,
                          "second|minute|hour|day|night|week|month|year|dollar|pound|euro|"
                          "inch|foot|ounce|litre|liter|gallon|kilo|gram|mile|metre|meter|star|person|packs?|"
                          "piece|sided|bed|bedrooms?|seaters?|pointers?|player|page|digit|letter|clock|'") >= 0)
            break;
        if (nd_starts(scan, end, "hundred|thousand|million|" PLURAL_PARTS)) break;
        /* "Twenty, twenty five" is a false start where 2025 is too much. */
        if (pieces == 1 && last >= 20 && piece / 10 * 10 == last && last * 100 > scan->want->maximum &&
            scan->want->kind <= ND_WANT_NUMBER && !scan->want->money && !scan->want->part)
            break;
        for (int i = 0; i < repeats; i++) {
            if (piece > 9) nd_ratio_push_digit(&read.value, piece / 10, false);
            nd_ratio_push_digit(&read.value, piece % 10, false);
        }
        pieces += repeats - 1;
        last = piece;
        next = end;
    }
    if (pieces < 2) return false;
    read.paired = !add_decimals(scan, &next, &read.value) && (pieces == 2 || read.value.top > 9999) && last > 9;
    *number = read;
    *at = next;
    return true;
}

/* The rest of "one over three", and where a share is wanted, of "one in six" and "3 out of 4". */
static void divide_by_rest(const nd_scan *scan, int first, int *at, nd_number *number) {
    bool share = nd_wanted_dimension(scan->want) == ND_SHARE;
    if (!share && (scan->want->kind != ND_WANT_NUMBER || scan->want->unit || scan->want->money)) return;
    int next = *at;
    nd_number bottom;
    if (!nd_take(scan, &next, share ? "over|in|out of" : "over") || !read_scaled(scan, &next, true, &bottom)) return;
    /* "5 over 10 years" has a term, and "120 over 80" two readings. */
    if (nd_dimension_of(nd_lookup_unit(scan, &(int){next}, ND_TIME)) == ND_TIME || bottom.ordinal ||
        bottom.status != ND_VALUE_OK || !nd_ratio_less(number->value, bottom.value) ||
        nd_is_divided(scan, first, *at, next))
        return;
    number->value = nd_ratio_divide(number->value, bottom.value);
    number->fraction = true;
    *at = next;
}

bool nd_read_number(const nd_scan *scan, int *at, bool before_time, nd_number *number) {
    if (nd_starts(scan, *at, "-")) return false;
    int first = *at;
    if (read_pieces(scan, at, number)) return true;
    if (!read_scaled(scan, at, before_time, number)) return false;
    if (!number->ordinal) divide_by_rest(scan, first, at, number);
    return true;
}
