#include "base/decimal.h"

#include <math.h>

#include "base/scanner.h"

/* An exponent stops growing here, far beyond any that a double or a real schema holds. */
#define EXPONENT_LIMIT INT64_C(100000000000000000)

static void drop_leading_zeros(nd_str *digits) {
    while (digits->length && digits->data[0] == '0') digits->data++, digits->length--;
}

static void drop_trailing_zeros(nd_str *digits, int64_t *exponent) {
    while (digits->length && digits->data[digits->length - 1] == '0') digits->length--, ++*exponent;
}

nd_decimal nd_decimal_of(nd_str literal) {
    nd_decimal value = {0};
    nd_scanner in = {literal, 0};
    value.negative = nd_scan_char(&in, '-');
    value.head = nd_scan_digits(&in);
    if (nd_scan_char(&in, '.')) value.tail = nd_scan_digits(&in);
    if (nd_scan_any(&in, "eE")) {
        bool down = !nd_scan_char(&in, '+') && nd_scan_char(&in, '-');
        nd_str digits = nd_scan_digits(&in);
        for (size_t i = 0; i < digits.length && value.exponent < EXPONENT_LIMIT; i++)
            value.exponent = value.exponent * 10 + (digits.data[i] - '0');
        if (down) value.exponent = -value.exponent;
    }
    value.exponent -= (int64_t)value.tail.length;
    drop_trailing_zeros(&value.tail, &value.exponent);
    if (!value.tail.length) drop_trailing_zeros(&value.head, &value.exponent);
    drop_leading_zeros(&value.head);
    if (!value.head.length) drop_leading_zeros(&value.tail);
    if (!nd_decimal_length(value)) value.exponent = 0;
    return value;
}

static int sign(nd_decimal value) {
    return !nd_decimal_length(value) ? 0 : value.negative ? -1 : 1;
}

/* The least n for which the value is below 10^n. */
static int64_t magnitude(nd_decimal value) {
    return value.exponent + (int64_t)nd_decimal_length(value);
}

int nd_decimal_compare(nd_decimal a, nd_decimal b) {
    if (sign(a) != sign(b)) return sign(a) - sign(b);
    if (magnitude(a) != magnitude(b)) return magnitude(a) > magnitude(b) ? sign(a) : -sign(a);
    for (size_t i = 0; i < ND_MAX(nd_decimal_length(a), nd_decimal_length(b)); i++) {
        int order = (int)nd_decimal_digit(a, i) - (int)nd_decimal_digit(b, i);
        if (order) return order * sign(a);
    }
    return 0;
}

/* The digits as one integer. There must be no more than 19. */
static uint64_t digits_value(nd_decimal value) {
    uint64_t result = 0;
    for (size_t i = 0; i < nd_decimal_length(value); i++) result = result * 10 + nd_decimal_digit(value, i);
    return result;
}

bool nd_decimal_is_multiple(nd_decimal value, nd_decimal divisor) {
    if (!sign(value)) return true;
    if (value.exponent < divisor.exponent) return false;
    /* Zeros only supply twos and fives, and the divisor has fewer than 64 of either. */
    size_t zeros = (size_t)ND_MIN(value.exponent - divisor.exponent, 64);
    uint64_t modulus = digits_value(divisor), remainder = 0;
    for (size_t i = 0; i < nd_decimal_length(value) + zeros; i++) {
        remainder = remainder * 10 + nd_decimal_digit(value, i);
        while (remainder >= modulus) remainder -= modulus;
    }
    return remainder == 0;
}

/* ---- Conversion to binary: long division of one wide integer by another ---- */

enum { KEPT_DIGITS = 40, LARGEST_MAGNITUDE = 309, SMALLEST_MAGNITUDE = -323 };
enum { LIMBS = 40 }; /* Room for twice 10^(KEPT_DIGITS - SMALLEST_MAGNITUDE). */

typedef struct {
    uint32_t limbs[LIMBS];
    size_t count;
} wide;

static void multiply_add(wide *value, uint32_t factor, uint64_t carry) {
    for (size_t i = 0; i < value->count; i++, carry >>= 32) {
        carry += (uint64_t)value->limbs[i] * factor;
        value->limbs[i] = (uint32_t)carry;
    }
    if (carry) value->limbs[value->count++] = (uint32_t)carry;
}

static int compare(const wide *a, const wide *b) {
    for (size_t i = ND_MAX(a->count, b->count); i--;)
        if (a->limbs[i] != b->limbs[i]) return a->limbs[i] > b->limbs[i] ? 1 : -1;
    return 0;
}

static void subtract(wide *from, const wide *amount) {
    uint64_t borrow = 0;
    for (size_t i = 0; i < from->count; i++) {
        uint64_t difference = (uint64_t)from->limbs[i] - amount->limbs[i] - borrow;
        from->limbs[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
}

static double divide_out(nd_decimal value) {
    wide top = {.count = 0}, bottom = {.limbs = {1}, .count = 1};
    size_t kept = ND_MIN(nd_decimal_length(value), (size_t)KEPT_DIGITS);
    for (size_t i = 0; i < kept; i++) multiply_add(&top, 10, nd_decimal_digit(value, i));
    int tens = (int)magnitude(value) - (int)kept;
    for (int i = 0; i < tens; i++) multiply_add(&top, 10, 0);
    for (int i = 0; i > tens; i--) multiply_add(&bottom, 10, 0);

    /* The value is top / bottom * 2^twos throughout. Bring the quotient below 1, then take its bits until a double is
     * full or the last place of a subnormal is reached. */
    int twos = 0;
    for (; compare(&top, &bottom) >= 0; twos++) multiply_add(&bottom, 2, 0);
    uint64_t bits = 0;
    for (; bits < UINT64_C(1) << 52 && twos > -1074; twos--) {
        multiply_add(&top, 2, 0);
        bool one = compare(&top, &bottom) >= 0;
        if (one) subtract(&top, &bottom);
        bits = bits * 2 + one;
    }
    multiply_add(&top, 2, 0);
    int half = compare(&top, &bottom);
    bits += half > 0 || (half == 0 && (bits & 1 || kept < nd_decimal_length(value)));
    return ldexp((double)bits, twos);
}

static double absolute(nd_decimal value) {
    if (magnitude(value) > LARGEST_MAGNITUDE) return INFINITY;
    if (magnitude(value) < SMALLEST_MAGNITUDE) return 0;
    if (nd_decimal_length(value) > 15 || value.exponent < -22 || value.exponent > 22) return divide_out(value);

    /* Both operands are exact as doubles, so the result is rounded once. */
    double digits = (double)digits_value(value), scale = 1;
    for (int64_t i = ND_MAX(value.exponent, -value.exponent); i > 0; i--) scale *= 10;
    return value.exponent < 0 ? digits / scale : digits * scale;
}

double nd_decimal_to_double(nd_decimal value) {
    return value.negative ? -absolute(value) : absolute(value);
}

nd_str nd_integer_text(int64_t value, char room[ND_INTEGER_BYTES]) {
    size_t start = ND_INTEGER_BYTES;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do room[--start] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) room[--start] = '-';
    return (nd_str){room + start, ND_INTEGER_BYTES - start};
}
