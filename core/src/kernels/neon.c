/* The three ARM sets, which share their float steps. In each, one group of four rows fills 16 registers and stays there
 * while the tokens pass, so unpacking is paid once and any number of tokens is as efficient as the next. */
#include "kernels/exact.h"

#include "kernels/set.h"

#if ND_NEON
#include <arm_neon.h>

#define LANES 4
#if ND_ARM64
#define QUERIES 4
#else
#define QUERIES 2
#endif
#define TARGET
#include "kernels/lanes.h"

INLINE floats larger(floats a, floats b) {
    return (floats)vmaxq_f32((float32x4_t)a, (float32x4_t)b);
}

INLINE floats smaller(floats a, floats b) {
    return (floats)vminq_f32((float32x4_t)a, (float32x4_t)b);
}

INLINE ints widen(const int8_t *bytes) {
    int32_t four;
    memcpy(&four, bytes, sizeof four);
    return (ints)vmovl_s16(vget_low_s16(vmovl_s8(vreinterpret_s8_s32(vdup_n_s32(four)))));
}

INLINE void narrow(int8_t *bytes, const ints values[PARTS]) {
    int16x8_t low = vuzpq_s16((int16x8_t)values[0], (int16x8_t)values[1]).val[0];
    int16x8_t high = vuzpq_s16((int16x8_t)values[2], (int16x8_t)values[3]).val[0];
    vst1q_s8(bytes, vuzpq_s8((int8x16_t)low, (int8x16_t)high).val[0]);
}

#if ND_ARM64
INLINE float highest(floats value) {
    return vmaxvq_f32((float32x4_t)value);
}

INLINE floats add_exact_product(floats sum, floats a, float b) {
    return (floats)vfmaq_n_f32((float32x4_t)sum, (float32x4_t)a, b);
}

INLINE void look_up(const float *table, const uint8_t *indices, floats out[PARTS]) {
    uint8x16x4_t entries = vld1q_u8_x4((const uint8_t *)table);
    EACH(part, PARTS) {
        bits places = (bits)widen((const int8_t *)indices + part * LANES) * 0x04040404 + 0x03020100;
        out[part] = (floats)vqtbl4q_u8(entries, (uint8x16_t)places);
    }
}

INLINE floats load_scales(const uint16_t *halves) {
    return (floats)vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(halves)));
}

INLINE int16x8_t add_pairs(int16x8_t a, int16x8_t b) {
    return vpaddq_s16(a, b);
}
#else
INLINE float highest(floats value) {
    float32x2_t top = vmax_f32(vget_low_f32((float32x4_t)value), vget_high_f32((float32x4_t)value));
    return vget_lane_f32(vpmax_f32(top, top), 0);
}

INLINE floats add_exact_product(floats sum, floats a, float b) {
    return (floats)vmlaq_n_f32((float32x4_t)sum, (float32x4_t)a, b);
}

INLINE void look_up(const float *table, const uint8_t *indices, floats out[PARTS]) {
    EACH(i, ND_STRIP) out[i / LANES][i % LANES] = table[indices[i]];
}

INLINE floats load_scales(const uint16_t *halves) {
    return (floats){nd_half(halves[0]), nd_half(halves[1]), nd_half(halves[2]), nd_half(halves[3])};
}

INLINE int16x8_t add_pairs(int16x8_t a, int16x8_t b) {
    return vcombine_s16(vpadd_s16(vget_low_s16(a), vget_high_s16(a)), vpadd_s16(vget_low_s16(b), vget_high_s16(b)));
}
#endif

#include "kernels/steps.h"

/* One step of four rows. */
INLINE int8x16_t load_step(const uint8_t *quants, int part, int step) {
    if (step < ND_STEPS / PARTS) prefetch_weights(quants + (part * ND_STEPS / PARTS + step) * ND_STEP_BYTES);
    return vld1q_s8((const int8_t *)quants + step * ND_STEP_BYTES + part * 16);
}

/* ---- Baseline: smlal. A 16-bit lane gathers 32 products of at most 8 * 127, which fit. ---- */

static void multiply(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    const nd_block b = *block;
    for (int group = 0; group < b.groups; group++, quants += ND_GROUP_BYTES, scales += ND_TILE)
        for (int part = 0; part < PARTS; part++) {
            int8x16_t weights[4][4]; /* [row][16 columns] */
            EACH(i, 4) {
                int32x4x2_t steps =
                    vzipq_s32((int32x4_t)load_step(quants, part, 2 * i), (int32x4_t)load_step(quants, part, 2 * i + 1));
                EACH(half, 2) {
                    int8x16_t pairs = (int8x16_t)steps.val[half];
                    int32x4x2_t rows =
                        vzipq_s32((int32x4_t)vshrq_n_s8(vshlq_n_s8(pairs, 4), 4), (int32x4_t)vshrq_n_s8(pairs, 4));
                    EACH(row, 2) weights[2 * half + row][i] = (int8x16_t)rows.val[row];
                }
            }
            floats scale = load_scales(scales + part * LANES);
            const int8_t *x = b.quants + group * b.stride * ND_GROUP;
            for (int token = 0; token < b.count; token++, x += ND_GROUP) {
                int16x8_t products[4];
                EACH(i, 4) {
                    int8x16_t columns = vld1q_s8(x + 16 * i);
                    EACH(row, 4)
                    products[row] = i ? vmlal_s8(products[row], vget_low_s8(weights[row][i]), vget_low_s8(columns))
                                      : vmull_s8(vget_low_s8(weights[row][i]), vget_low_s8(columns));
                    EACH(row, 4)
                    products[row] = vmlal_s8(products[row], vget_high_s8(weights[row][i]), vget_high_s8(columns));
                }
                int16x8_t halves = add_pairs(add_pairs(products[0], products[1]), add_pairs(products[2], products[3]));
                accumulate(sums + token * ND_TILE + part * LANES, (ints)vpaddlq_s16(halves), scale);
            }
        }
}

const nd_set nd_set_neon = {"neon", 0, &steps, NULL, multiply};

#if ND_ARM64
#define DOTPROD __attribute__((target("arch=armv8.2-a+dotprod")))
#define I8MM __attribute__((target("arch=armv8.2-a+dotprod+i8mm")))

/* Each nibble at the top of a byte is 16 times its weight, which takes one instruction. The scales undo it, exactly. */
INLINE void split_nibbles(int8x16_t pairs, int8x16_t *low, int8x16_t *high) {
    *low = vshlq_n_s8(pairs, 4);
    *high = vandq_s8(pairs, vdupq_n_s8(-16));
}

INLINE floats load_sixteenths(const uint16_t *halves) {
    return load_scales(halves) * 0.0625f;
}

/* ---- sdot ---- */

INLINE DOTPROD void dot_tokens(const int8x16_t weights[16], floats scale, const int8_t *x, float *sums, int count) {
    int32x4_t products[4];
    EACH(token, count) products[token] = vdupq_n_s32(0);
    EACH(i, 4) {
        int8x16_t columns[4];
        EACH(token, count) columns[token] = vld1q_s8(x + token * ND_GROUP + 16 * i);
        EACH(token, count) products[token] = vdotq_laneq_s32(products[token], weights[4 * i], columns[token], 0);
        EACH(token, count) products[token] = vdotq_laneq_s32(products[token], weights[4 * i + 1], columns[token], 1);
        EACH(token, count) products[token] = vdotq_laneq_s32(products[token], weights[4 * i + 2], columns[token], 2);
        EACH(token, count) products[token] = vdotq_laneq_s32(products[token], weights[4 * i + 3], columns[token], 3);
    }
    EACH(token, count) accumulate(sums + token * ND_TILE, (ints)products[token], scale);
}

DOTPROD static void multiply_dotprod(const uint8_t *quants, const uint16_t *scales, const nd_block *block,
                                     float *sums) {
    const nd_block b = *block;
    for (int group = 0; group < b.groups; group++, quants += ND_GROUP_BYTES, scales += ND_TILE)
        for (int part = 0; part < PARTS; part++) {
            int8x16_t weights[16];
            EACH(step, ND_STEPS)
            split_nibbles(load_step(quants, part, step), &weights[2 * step], &weights[2 * step + 1]);
            floats scale = load_sixteenths(scales + part * LANES);
            const int8_t *x = b.quants + group * b.stride * ND_GROUP;
            float *out = sums + part * LANES;
            int left = b.count;
            for (; left >= 4; left -= 4, x += 4 * ND_GROUP, out += 4 * ND_TILE) dot_tokens(weights, scale, x, out, 4);
            for (; left > 0; left--, x += ND_GROUP, out += ND_TILE) dot_tokens(weights, scale, x, out, 1);
        }
}

const nd_set nd_set_neon_dotprod = {"neon-dotprod", ND_HAS_DOTPROD, &steps, NULL, multiply_dotprod};

/* ---- smmla: two tokens by two rows by eight columns. A lone token is left to sdot. ---- */

/* Each 16 columns of a pair of tokens become two operands: the columns that low nibbles hold, and the rest. */
static void arrange_pairs(const nd_block *block, int first, int last) {
    if (block->count == 1) return;
    for (int group = 0; group < block->groups; group++)
        for (int token = first; token < last; token += 2) EACH(i, 4) {
                int8_t *x = block->quants + (group * block->stride + token) * ND_GROUP + 16 * i;
                int32x4x2_t operands = vuzpq_s32((int32x4_t)vld1q_s8(x), (int32x4_t)vld1q_s8(x + ND_GROUP));
                EACH(half, 2) vst1q_s8(x + half * ND_GROUP, (int8x16_t)operands.val[half]);
            }
}

/* Until the end, a pair's sums stay as smmla leaves them: rows 0 and 1 of both tokens in the first token's place, and
 * rows 2 and 3 in the second's. */
INLINE I8MM void multiply_pairs(int8x16_t weights[4][2][2], const floats scales[2], const int8_t *x, float *sums,
                                int count) {
    int32x4_t products[4];
    EACH(i, 2 * count) products[i] = vdupq_n_s32(0);
    EACH(i, 4) EACH(half, 2) EACH(pair, count) {
        int8x16_t columns = vld1q_s8(x + (2 * pair + half) * ND_GROUP + 16 * i);
        EACH(rows, 2)
        products[2 * pair + rows] = vmmlaq_s32(products[2 * pair + rows], columns, weights[i][rows][half]);
    }
    EACH(i, 2 * count) accumulate(sums + i * ND_TILE, (ints)products[i], scales[i % 2]);
}

I8MM static void multiply_i8mm(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    const nd_block b = *block;
    if (b.count == 1) {
        multiply_dotprod(quants, scales, block, sums);
        return;
    }
    for (int group = 0; group < b.groups; group++, quants += ND_GROUP_BYTES, scales += ND_TILE)
        for (int part = 0; part < PARTS; part++) {
            int8x16_t weights[4][2][2]; /* [16 columns][two rows][low or high nibbles] */
            EACH(i, 4) {
                int32x4x2_t steps =
                    vzipq_s32((int32x4_t)load_step(quants, part, 2 * i), (int32x4_t)load_step(quants, part, 2 * i + 1));
                EACH(rows, 2) split_nibbles((int8x16_t)steps.val[rows], &weights[i][rows][0], &weights[i][rows][1]);
            }
            int64x2_t scale = (int64x2_t)load_sixteenths(scales + part * LANES);
            floats doubled[2] = {(floats)vzip1q_s64(scale, scale), (floats)vzip2q_s64(scale, scale)};
            const int8_t *x = b.quants + group * b.stride * ND_GROUP;
            float *out = sums + part * LANES;
            int left = b.stride;
            for (; left >= 4; left -= 4, x += 4 * ND_GROUP, out += 4 * ND_TILE)
                multiply_pairs(weights, doubled, x, out, 2);
            if (left) multiply_pairs(weights, doubled, x, out, 1);
        }
    for (int token = 0; token < b.stride; token += 2) EACH(part, PARTS) {
            float *out = sums + token * ND_TILE + part * LANES;
            int64x2_t first = (int64x2_t)load(out), second = (int64x2_t)load(out + ND_TILE);
            store(out, (floats)vzip1q_s64(first, second));
            store(out + ND_TILE, (floats)vzip2q_s64(first, second));
        }
}

const nd_set nd_set_neon_i8mm = {"neon-i8mm", ND_HAS_DOTPROD | ND_HAS_I8MM, &steps, arrange_pairs, multiply_i8mm};
#endif
#endif
