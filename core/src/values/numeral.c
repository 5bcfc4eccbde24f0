/* Numbers written in digits. */
#include <stdlib.h>

#include "values/number.h"
#include "values/units.h"

static char mark_at(const nd_scan *scan, int at) {
    return nd_token_text(scan, at).data[0];
}

/* The end of digit groups that are joined by `marks`. Groups and marks alternate. */
static int run_end(const nd_scan *scan, int first, const char *marks) {
    int end = first + 1;
    while (nd_joins_digits(scan, end, marks)) end += 2;
    return end;
}

/* Whether the groups are thousands, all divided by the same mark. India writes 12,34,567. */
static bool is_grouped(const nd_scan *scan, int first, int end) {
    if (nd_digit_count(scan, first) > 3 || mark_at(scan, first) == '0' || nd_digit_count(scan, end - 1) != 3)
        return false;
    for (int at = first + 2; at < end; at += 2) {
        int count = nd_digit_count(scan, at);
        bool lakh = count == 2 && count == nd_digit_count(scan, first + 2) && nd_digit_count(scan, first) < 3 &&
                    mark_at(scan, at - 1) == ',' && end - first <= 7;
        if ((count != 3 && !lakh) || mark_at(scan, at - 1) != mark_at(scan, first + 1)) return false;
    }
    return true;
}

/* Whether the commas of a run divide the items of a list. */
static bool is_listed(const nd_scan *scan, int first, int end) {
    if (nd_joins_digits(scan, first - 1, ",") && nd_digit_count(scan, first - 2)) return true;
    if (nd_starts(scan, first - 1, "[|{") && nd_starts(scan, end, "]|}")) return true;
    for (int at = first + 1; at < end; at += 2)
        if (mark_at(scan, at) == ',' && nd_is_divided(scan, first, at, end)) return true;
    return false;
}

/* Decides what the marks of a run mean. Returns the end of the number, with `*point` at its decimal mark if any. */
static int divide_run(const nd_scan *scan, int first, int *point, nd_value_status *status) {
    int end = run_end(scan, first, ".|,");
    if (end == first + 1) return end;
    if (!is_listed(scan, first, end)) {
        char last = mark_at(scan, end - 2);
        bool single = end == first + 3, local = last == (scan->setting->decimal_comma ? ',' : '.');
        if (!(single && local) && is_grouped(scan, first, end)) return end;
        bool is_decimal = last != mark_at(scan, first + 1) && is_grouped(scan, first, end - 2);
        if (single) {
            int next = end;
            bool measured = nd_follows(scan, first, ND_CURRENCY_SIGNS) ||
                            (nd_lookup_unit(scan, &next, ND_NO_DIMENSION) && !nd_unit_is_doubtful(scan, end, next));
            bool in_list = nd_starts(scan, end, "and|or|&|)");
            is_decimal = local || last == '.' || measured || !in_list;
            if (is_decimal && !local && last == ',' && !measured) *status = ND_VALUE_AMBIGUOUS;
        }
        if (is_decimal) return *point = end - 2, end;
    }
    end = run_end(scan, first, ".");
    if (end == first + 3) *point = first + 1;
    if (end > first + 3) *status = ND_VALUE_NONE;
    return end;
}

/* Thousands that are set off by spaces or apostrophes: 1 250 000. */
static int spaced_end(const nd_scan *scan, int first) {
    int end = first + 1;
    if (nd_digit_count(scan, first) > 3 || mark_at(scan, first) == '0' || nd_digit_count(scan, first - 1)) return end;
    while (nd_joins_digits(scan, end, "'|’") && nd_digit_count(scan, end + 1) == 3) end += 2;
    if (end > first + 1) return end;
    /* "100 200 300" is a list, but no item of a list is 000, and no list is set with no-break spaces. */
    bool grouped = false;
    for (; nd_digit_count(scan, end) == 3; end++)
        grouped |= mark_at(scan, end) == '0' || scan->window.data[scan->tokens[end].start - 1] & 0x80;
    grouped |= end > first + 2 && nd_digit_count(scan, first) == 1;
    return grouped && !nd_digit_count(scan, end) ? end : first + 1;
}

static bool read_power(const nd_scan *scan, int *at, int *power) {
    int next = *at;
    bool negative = nd_take(scan, &next, "-|−|⁻|minus|negative");
    if (!negative) nd_take(scan, &next, "+");
    int size = nd_digits_value(scan, next), digit;
    if (nd_digit_count(scan, next)) {
        if (size < 0 || size > 999) size = 999;
        next++;
    } else {
        while (size < 100 && (digit = nd_lookup(scan, &next, "⁰;¹;²;³;⁴;⁵;⁶;⁷;⁸;⁹")) >= 0)
            size = ND_MAX(size, 0) * 10 + digit;
        if (size < 0) return false;
    }
    *power = negative ? -size : size;
    *at = next;
    return true;
}

static void read_exponent(const nd_scan *scan, int *at, nd_ratio *value) {
    int next = *at, power;
    if (nd_token_at(scan, next).glued && nd_token_at(scan, next + 1).glued && nd_take(scan, &next, "e")) {
        if (!read_power(scan, &next, &power)) return;
    } else {
        bool alone = nd_digits_value(scan, next - 1) == 10 && value->top == 10 && !value->exponent;
        bool scaled = nd_take(scan, &next, "x 10|× 10|* 10|· 10|times 10|times ten");
        if (!scaled && !alone) return;
        bool raised = nd_take(scan, &next, "^|**|to the|to the power|to the power of");
        if (!raised && (nd_digit_count(scan, next) || nd_starts(scan, next, "-|−|+|minus|negative"))) return;
        if (!scaled && nd_follows(scan, next, "to the")) return;
        bool bracket = nd_take(scan, &next, "(|{");
        if (!read_power(scan, &next, &power)) return;
        if (bracket) nd_take(scan, &next, ")|}");
        power -= !scaled;
    }
    *value = nd_ratio_multiply(*value, nd_ratio_of(1, 1, power));
    *at = next;
}

/* The rest of 2^10, unless the base and the power are two arguments. */
static void raise_to_power(const nd_scan *scan, int first, int *at, nd_number *number) {
    enum { MAX_POWER = 64 };
    int next = *at, power;
    if (!nd_take(scan, &next, "^") || !read_power(scan, &next, &power) || nd_is_divided(scan, first, *at, next)) return;
    if (abs(power) > MAX_POWER || nd_joins_digits(scan, next, ".")) number->status = ND_VALUE_INVALID;
    nd_ratio base = number->value;
    number->value = nd_whole(1);
    for (int i = 0; i < ND_MIN(abs(power), MAX_POWER); i++)
        number->value = (power < 0 ? nd_ratio_divide : nd_ratio_multiply)(number->value, base);
    *at = next;
}

bool nd_read_numeral(const nd_scan *scan, int *at, nd_number *number) {
    int first = *at, point = -1, end;
    nd_number read = {.value.bottom = 1, .status = ND_VALUE_OK};
    if (nd_digit_count(scan, first)) {
        end = spaced_end(scan, first);
        if (end == first + 1)
            end = divide_run(scan, first, &point, &read.status);
        else if (nd_joins_digits(scan, end, ".|,"))
            point = end, end += 2;
    } else {
        bool ends_something = nd_token_at(scan, first).glued &&
                              (nd_token_at(scan, first - 1).kind != ND_TOKEN_MARK || nd_starts(scan, first - 1, ".|)"));
        if (!nd_digit_count(scan, first + 1) || !nd_token_at(scan, first + 1).glued || ends_something ||
            !nd_starts(scan, first, "."))
            return false;
        point = first, end = first + 2;
    }
    for (int i = first; i < end; i++) {
        const char *digits = nd_token_text(scan, i).data;
        for (int k = 0; k < nd_digit_count(scan, i); k++)
            nd_ratio_push_digit(&read.value, digits[k] - '0', point >= 0 && i > point);
    }
    read_exponent(scan, &end, &read.value);
    raise_to_power(scan, first, &end, &read);
    if (point < 0 && nd_token_at(scan, end).glued && nd_starts(scan, end, "st|nd|rd|th") &&
        !(nd_starts(scan, end, "st") && nd_dimension_of(scan->want->unit) == ND_MASS))
        read.ordinal = true, end++;
    *number = read;
    *at = end;
    return true;
}
