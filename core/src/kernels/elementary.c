/* exp and log from series in double precision, which every platform rounds alike. */
#include "kernels/exact.h"

#include "kernels/compute.h"

#define LN2 0.6931471805599453
#define SQRT2 1.4142135623730951
#define FRACTION_BITS 52
#define EXPONENT_BIAS 1023

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

float nd_exp(float x) {
    if (x != x) return x;
    if (x < -104.0f) return 0.0f;
    if (x > 88.7228317f) return __builtin_inff();
    int exponent = (int)(x * (1 / LN2) + (x < 0 ? -0.5 : 0.5));
    double rest = x - exponent * LN2, sum = 0;
    static const double taylor[] = {1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120,
                                    1.0 / 24,     1.0 / 6,     1.0 / 2,    1,         1};
    for (size_t i = 0; i < ND_COUNT(taylor); i++) sum = sum * rest + taylor[i];
    return (float)(sum * power_of_two(exponent));
}

float nd_log(float x) {
    if (x == 0) return -__builtin_inff();
    if (!(x > 0)) return __builtin_nanf("");
    if (x == __builtin_inff()) return x;
    /* x = m 2^exponent with m within a factor of √2 of 1, and log m = 2 atanh((m - 1) / (m + 1)). */
    double raised = x * SQRT2;
    uint64_t bits;
    memcpy(&bits, &raised, sizeof bits);
    int exponent = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS;
    double m = x * power_of_two(-exponent), ratio = (m - 1) / (m + 1), sum = 0;
    for (int odd = 13; odd > 0; odd -= 2) sum = sum * ratio * ratio + 1.0 / odd;
    return (float)(2 * ratio * sum + exponent * LN2);
}
