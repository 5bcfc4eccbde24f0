/* The float steps of the three ARM sets, and the matrix kernel of the baseline one. */
#include "kernels/exact.h"

#include "kernels/arm64.h"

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

INLINE void widen(const int8_t *bytes, ints out[PARTS]) {
    int8x16_t all = vld1q_s8(bytes);
    int16x8_t halves[2] = {vmovl_s8(vget_low_s8(all)), vmovl_s8(vget_high_s8(all))};
    EACH(i, 2) {
        out[2 * i] = (ints)vmovl_s16(vget_low_s16(halves[i]));
        out[2 * i + 1] = (ints)vmovl_s16(vget_high_s16(halves[i]));
    }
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

INLINE uint8x16_t pick_bytes(uint8x16_t table, uint8x16_t indices) {
    return vqtbl1q_u8(table, indices);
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

INLINE uint8x16_t pick_bytes(uint8x16_t table, uint8x16_t indices) {
    uint8x8x2_t halves = {{vget_low_u8(table), vget_high_u8(table)}};
    return vcombine_u8(vtbl2_u8(halves, vget_low_u8(indices)), vtbl2_u8(halves, vget_high_u8(indices)));
}

INLINE floats load_scales(const uint16_t *halves) {
    return (floats){nd_half(halves[0]), nd_half(halves[1]), nd_half(halves[2]), nd_half(halves[3])};
}

INLINE int16x8_t add_pairs(int16x8_t a, int16x8_t b) {
    return vcombine_s16(vpadd_s16(vget_low_s16(a), vget_high_s16(a)), vpadd_s16(vget_low_s16(b), vget_high_s16(b)));
}
#endif

/* Each of a float's four bytes is looked up in a register of its own. */
INLINE void look_up(const float *table, const uint8_t *indices, floats out[PARTS]) {
    uint8x16x4_t bytes = vld4q_u8((const uint8_t *)table);
    EACH(i, 4) bytes.val[i] = pick_bytes(bytes.val[i], vld1q_u8(indices));
    uint8x16x2_t low = vzipq_u8(bytes.val[0], bytes.val[1]), high = vzipq_u8(bytes.val[2], bytes.val[3]);
    EACH(i, 2) {
        uint16x8x2_t whole = vzipq_u16((uint16x8_t)low.val[i], (uint16x8_t)high.val[i]);
        EACH(j, 2) out[2 * i + j] = (floats)whole.val[j];
    }
}

#include "kernels/steps.h"

INLINE int8x16_t low_nibbles(int8x16_t pairs) {
    return vshrq_n_s8(vshlq_n_s8(pairs, 4), 4);
}

INLINE int8x16_t high_nibbles(int8x16_t pairs) {
    return vshrq_n_s8(pairs, 4);
}

/* One step of four rows. */
INLINE int8x16_t load_step(const uint8_t *quants, int part, int step) {
    if (step < ND_STEPS / PARTS) prefetch_weights(quants + (part * ND_STEPS / PARTS + step) * ND_STEP_BYTES);
    return vld1q_s8((const int8_t *)quants + step * ND_STEP_BYTES + part * 16);
}

/* A 16-bit lane gathers 32 products of at most 8 * 127, which fit. */
INLINE void multiply_tokens(int8x16_t weights[4][4], floats scale, cursor *at, int count) {
    int16x8_t products[2][4];
    EACH(i, 4) EACH(token, count) {
        int8x16_t columns = vld1q_s8(at->x + token * ND_GROUP + 16 * i);
        int16x8_t *rows = products[token];
        EACH(row, 4) {
            int8x8_t a = vget_low_s8(weights[row][i]), b = vget_low_s8(columns);
            rows[row] = i ? vmlal_s8(rows[row], a, b) : vmull_s8(a, b);
        }
        EACH(row, 4) rows[row] = vmlal_s8(rows[row], vget_high_s8(weights[row][i]), vget_high_s8(columns));
    }
    floats sums[2]; /* All loads come before any store, so that the tokens' steps can overlap. */
    EACH(token, count) {
        const int16x8_t *rows = products[token];
        ints product = (ints)vpaddlq_s16(add_pairs(add_pairs(rows[0], rows[1]), add_pairs(rows[2], rows[3])));
        sums[token] = add_group(load(at->sums + token * ND_TILE), product, scale);
    }
    EACH(token, count) store(at->sums + token * ND_TILE, sums[token]);
    advance(at, count);
}

/* With one token it is cheaper to repeat its columns for two rows than to bring each row's weights together. */
INLINE void multiply_one_token(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    for (int group = 0; group < block->groups; group++, quants += ND_GROUP_BYTES, scales += ND_TILE) {
        const int8_t *x = start_group(block, group, sums).x;
        int16x8_t products[PARTS][2] = {0};
        _Pragma("GCC unroll 2") for (int step = 0; step < ND_STEPS; step++) {
            const uint8_t *bytes = quants + step * ND_STEP_BYTES;
            prefetch_weights(bytes);
            int32x2_t columns = (int32x2_t)vld1_s8(x + 8 * step);
            int8x16_t fours[2] = {(int8x16_t)vdupq_lane_s32(columns, 0), (int8x16_t)vdupq_lane_s32(columns, 1)};
            EACH(half, 2) EACH(part, PARTS) {
                int8x16_t pairs = (int8x16_t)load(bytes + part * 16);
                int8x16_t weights = half ? high_nibbles(pairs) : low_nibbles(pairs);
                products[part][0] = vmlal_s8(products[part][0], vget_low_s8(weights), vget_low_s8(fours[half]));
                products[part][1] = vmlal_s8(products[part][1], vget_high_s8(weights), vget_high_s8(fours[half]));
            }
        }
        EACH(part, PARTS) {
            ints product = (ints)vpaddlq_s16(add_pairs(products[part][0], products[part][1]));
            accumulate(sums + part * LANES, product, load_scales(scales + part * LANES));
        }
    }
}

/* One group of four rows fills 16 registers and stays there while the tokens pass. */
static void multiply(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    const nd_block b = *block;
    if (b.count == 1) {
        multiply_one_token(quants, scales, &b, sums);
        return;
    }
    for (int group = 0; group < b.groups; group++, quants += ND_GROUP_BYTES, scales += ND_TILE)
        for (int part = 0; part < PARTS; part++) {
            int8x16_t weights[4][4]; /* [row][16 columns] */
            EACH(i, 4) {
                int32x4x2_t steps =
                    vzipq_s32((int32x4_t)load_step(quants, part, 2 * i), (int32x4_t)load_step(quants, part, 2 * i + 1));
                EACH(half, 2) {
                    int8x16_t pairs = (int8x16_t)steps.val[half];
                    int32x4x2_t rows = vzipq_s32((int32x4_t)low_nibbles(pairs), (int32x4_t)high_nibbles(pairs));
                    EACH(row, 2) weights[2 * half + row][i] = (int8x16_t)rows.val[row];
                }
            }
            floats scale = load_scales(scales + part * LANES);
            cursor at = start_group(&b, group, sums + part * LANES);
#if ND_ARM64
            while (at.left >= 2) multiply_tokens(weights, scale, &at, 2);
#endif
            while (at.left) multiply_tokens(weights, scale, &at, 1);
        }
}

const nd_set nd_set_neon = {"neon", 0, &steps, NULL, multiply, NULL};

#if ND_ARM64
const nd_set nd_set_neon_dotprod = {"neon-dotprod", ND_HAS_DOTPROD,      &steps,
                                    NULL,           nd_multiply_dotprod, nd_score_dotprod};
const nd_set nd_set_neon_i8mm = {
    "neon-i8mm", ND_HAS_DOTPROD | ND_HAS_I8MM, &steps, nd_arrange_i8mm, nd_multiply_i8mm, nd_score_dotprod};
#endif
#endif
