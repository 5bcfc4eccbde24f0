#include "values/ratio.h"

#include <math.h>
#include <stdio.h>

#include "base/str.h"

#define MAX_BOTTOM (UINT64_MAX / 10) /* Long division multiplies a remainder by ten. */

enum { MAX_EXPONENT = 400, MAX_DIGITS = 24, DOUBLE_DIGITS = 15, DOUBLE_EXPONENT = 308, MAX_PLAIN_DIGITS = 40 };

/* 0.digits * 10^point, with no zero at either end of the digits. */
typedef struct {
    char digits[MAX_DIGITS + 1];
    int count, point;
    bool endless;
} decimal;

static uint64_t gcd(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b, b = rest;
    }
    return a;
}

static void cancel(uint64_t *a, uint64_t *b) {
    uint64_t shared = gcd(*a, *b);
    if (shared) *a /= shared, *b /= shared;
}

static nd_ratio normal(nd_ratio value) {
    if (value.overflow || !value.bottom || value.bottom > MAX_BOTTOM || value.exponent > MAX_EXPONENT ||
        value.exponent < -MAX_EXPONENT)
        return (nd_ratio){.bottom = 1, .overflow = true};
    if (!value.top) return (nd_ratio){.bottom = 1, .rounded = value.rounded};
    cancel(&value.top, &value.bottom);
    while (value.top % 10 == 0) value.top /= 10, value.exponent++;
    while (value.bottom % 10 == 0) value.bottom /= 10, value.exponent--;
    return value;
}

nd_ratio nd_ratio_of(int64_t top, uint64_t bottom, int exponent) {
    uint64_t size = top < 0 ? 0 - (uint64_t)top : (uint64_t)top;
    return normal((nd_ratio){.top = size, .bottom = bottom, .exponent = exponent, .negative = top < 0});
}

nd_ratio nd_ratio_from_double(double value) {
    if (!isfinite(value)) return nd_ratio_of(0, 0, 0);
    int exponent = 0;
    while (fabs(value) >= 1e15) value /= 10, exponent++;
    while (value != floor(value) && fabs(value) < 1e14) value *= 10, exponent--;
    return nd_ratio_of(llround(value), 1, exponent);
}

void nd_ratio_push_digit(nd_ratio *value, int digit, bool after_point) {
    if (value->exponent <= 0 && !value->rounded && value->top <= (UINT64_MAX - (uint64_t)digit) / 10) {
        value->top = value->top * 10 + (uint64_t)digit;
        value->exponent -= after_point;
    } else if (after_point) {
        value->rounded |= digit != 0;
    } else {
        value->exponent++;
        value->overflow |= digit != 0;
    }
}

/* Drops digits of the larger factor until the product is within `limit`. Returns how many. */
static int shorten(uint64_t *a, uint64_t *b, uint64_t limit) {
    int dropped = 0;
    for (; *a && *b > limit / *a; dropped++) *(*a > *b ? a : b) /= 10;
    return dropped;
}

nd_ratio nd_ratio_multiply(nd_ratio a, nd_ratio b) {
    a = normal(a), b = normal(b);
    cancel(&a.top, &b.bottom);
    cancel(&b.top, &a.bottom);
    int above = shorten(&a.top, &b.top, UINT64_MAX), below = shorten(&a.bottom, &b.bottom, MAX_BOTTOM);
    return normal((nd_ratio){a.top * b.top, a.bottom * b.bottom, a.exponent + b.exponent + above - below,
                             a.negative != b.negative, a.rounded || b.rounded || above || below,
                             a.overflow || b.overflow});
}

nd_ratio nd_ratio_divide(nd_ratio a, nd_ratio b) {
    return nd_ratio_multiply(a, (nd_ratio){b.bottom, b.top, -b.exponent, b.negative, b.rounded, b.overflow});
}

nd_ratio nd_ratio_add(nd_ratio a, nd_ratio b) {
    a = normal(a), b = normal(b);
    if (a.overflow || (!b.top && !b.overflow)) return a;
    if (!a.top || b.overflow) return b;
    if (a.exponent < b.exponent) {
        nd_ratio larger = b;
        b = a, a = larger;
    }
    nd_ratio sum = {.rounded = a.rounded || b.rounded};
    if (__builtin_mul_overflow(a.top, b.bottom, &a.top) || __builtin_mul_overflow(b.top, a.bottom, &b.top) ||
        __builtin_mul_overflow(a.bottom, b.bottom, &sum.bottom))
        return nd_ratio_of(0, 0, 0);
    while (a.exponent > b.exponent && a.top <= UINT64_MAX / 20) a.top *= 10, a.exponent--;
    while (a.exponent > b.exponent) b.top /= 10, b.exponent++, sum.rounded = true;
    sum.exponent = a.exponent;
    sum.negative = a.top > b.top ? a.negative : b.negative;
    if (a.negative == b.negative)
        sum.overflow = __builtin_add_overflow(a.top, b.top, &sum.top);
    else
        sum.top = a.top > b.top ? a.top - b.top : b.top - a.top;
    return normal(sum);
}

bool nd_ratio_less(nd_ratio a, nd_ratio b) {
    b.negative = !b.negative;
    return nd_ratio_add(a, b).negative;
}

static decimal expand(nd_ratio value) {
    decimal out = {.point = value.exponent};
    uint64_t whole = value.top / value.bottom, rest = value.top % value.bottom;
    if (whole) out.count = snprintf(out.digits, sizeof out.digits, "%llu", (unsigned long long)whole);
    out.point += out.count;
    while (rest && out.count < MAX_DIGITS) {
        char digit = (char)('0' + rest * 10 / value.bottom);
        rest = rest * 10 % value.bottom;
        if (out.count || digit != '0')
            out.digits[out.count++] = digit;
        else
            out.point--;
    }
    out.endless = rest != 0;
    while (out.count && out.digits[out.count - 1] == '0') out.count--;
    return out;
}

nd_ratio nd_ratio_round(nd_ratio value, int decimals, int significant) {
    value = normal(value);
    decimal all = expand(value);
    int keep = ND_MIN(ND_MAX(all.point + decimals, significant), DOUBLE_DIGITS);
    if (value.overflow || (all.count <= keep && !all.endless && !value.rounded)) return value;
    if (!significant && all.point + decimals < 0) return nd_whole(0);
    int64_t top = 0;
    for (int i = 0; i < keep; i++) top = top * 10 + (i < all.count ? all.digits[i] - '0' : 0);
    top += keep < all.count && all.digits[keep] >= '5';
    return nd_ratio_of(value.negative ? -top : top, 1, all.point - keep);
}

/* The size of a whole number, if 64 bits hold it. */
static bool magnitude(nd_ratio value, uint64_t *size) {
    decimal all = expand(value);
    if (value.overflow || value.rounded || all.endless || all.count > all.point) return false;
    *size = 0;
    for (int i = 0; i < all.point; i++) {
        uint64_t digit = i < all.count ? (uint64_t)(all.digits[i] - '0') : 0;
        if (*size > (UINT64_MAX - digit) / 10) return false;
        *size = *size * 10 + digit;
    }
    return true;
}

bool nd_ratio_to_integer(nd_ratio value, int64_t *integer) {
    uint64_t size;
    if (!magnitude(normal(value), &size) || size >= UINT64_C(1000000000000000000)) return false;
    *integer = value.negative ? -(int64_t)size : (int64_t)size;
    return true;
}

bool nd_ratio_print(nd_ratio value, bool integer, char text[ND_RATIO_TEXT]) {
    uint64_t size;
    value = normal(value);
    if (integer && (!magnitude(value, &size) || (value.negative && size > UINT64_C(1) << 63))) return false;
    if (value.rounded || expand(value).endless) value = nd_ratio_round(value, 0, DOUBLE_DIGITS);
    decimal all = expand(value);
    if (value.overflow || all.point > DOUBLE_EXPONENT || all.point < -DOUBLE_EXPONENT) return false;

    if (value.negative) *text++ = '-';
    bool scientific = all.point > MAX_PLAIN_DIGITS || all.point < -5;
    int point = scientific ? 1 : all.point;
    for (int i = ND_MIN(point - 1, 0); i < ND_MAX(point, all.count); i++) {
        if (i == point) *text++ = '.';
        *text++ = i >= 0 && i < all.count ? all.digits[i] : '0';
    }
    *text = '\0';
    if (scientific) snprintf(text, sizeof "e-32768", "e%d", (int16_t)(all.point - 1));
    return true;
}
