/* The set that defines the results, and that runs on any processor: no intrinsics. */
#include "kernels/exact.h"

#include "kernels/set.h"

#if ND_NEON /* Only tests then choose this set, so it is built for size. */
#undef ND_UNROLL
#define ND_UNROLL
#endif

#define LANES 4
#define QUERIES 2
#define TARGET
#include "kernels/lanes.h"

INLINE floats choose(ints condition, floats a, floats b) {
    return (floats)((condition & (ints)a) | (~condition & (ints)b));
}

INLINE floats larger(floats a, floats b) {
    return choose(a > b, a, b);
}

INLINE floats smaller(floats a, floats b) {
    return choose(a < b, a, b);
}

INLINE float highest(floats value) {
    return ND_MAX(ND_MAX(value[0], value[1]), ND_MAX(value[2], value[3]));
}

INLINE floats add_exact_product(floats sum, floats a, float b) {
    return sum + a * b;
}

INLINE void widen(const int8_t *bytes, ints out[PARTS]) {
    EACH(part, PARTS) {
        const int8_t *four = bytes + part * LANES;
        out[part] = (ints){four[0], four[1], four[2], four[3]};
    }
}

INLINE void narrow(int8_t *bytes, const ints values[PARTS]) {
    EACH(i, ND_STRIP) bytes[i] = (int8_t)values[i / LANES][i % LANES];
}

INLINE void look_up(const float *table, const uint8_t *indices, floats out[PARTS]) {
    EACH(part, PARTS) {
        const uint8_t *index = indices + part * LANES;
        out[part] = (floats){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
    }
}

#include "kernels/steps.h"

/* The integers of one row of a tile's group. */
static void unpack_row(const uint8_t *group, int row, int8_t out[ND_GROUP]) {
    for (int step = 0; step < ND_STEPS; step++)
        for (int i = 0; i < 4; i++) {
            int pair = group[step * ND_STEP_BYTES + row * 4 + i] ^ 0x88;
            out[step * 8 + i] = (int8_t)((pair & 15) - 8);
            out[step * 8 + i + 4] = (int8_t)((pair >> 4) - 8);
        }
}

static void multiply(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    for (int group = 0; group < block->groups; group++)
        for (int row = 0; row < ND_TILE; row++) {
            int8_t weights[ND_GROUP];
            unpack_row(quants + group * ND_GROUP_BYTES, row, weights);
            float scale = nd_half(scales[group * ND_TILE + row]);
            for (int token = 0; token < block->count; token++) {
                const int8_t *x = block->quants + (group * block->stride + token) * ND_GROUP;
                int32_t product = 0;
                for (int i = 0; i < ND_GROUP; i++) product += weights[i] * x[i];
                sums[token * ND_TILE + row] += (float)product * scale;
            }
        }
}

const nd_set nd_set_reference = {.name = "reference", .steps = &steps, .multiply = multiply};
