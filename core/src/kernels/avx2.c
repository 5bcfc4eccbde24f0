/* AVX2. One group of a tile is unpacked to the stack, and the tokens pass it four at a time. */
#include "kernels/exact.h"

#include "kernels/set.h"

#if ND_X86
#include <immintrin.h>

#define LANES 8
#define QUERIES 4
#define TARGET __attribute__((target("avx2,fma,f16c")))
#include "kernels/lanes.h"

INLINE floats larger(floats a, floats b) {
    return _mm256_max_ps(a, b);
}

INLINE floats smaller(floats a, floats b) {
    return _mm256_min_ps(a, b);
}

INLINE float highest(floats value) {
    __m128 top = _mm_max_ps(_mm256_castps256_ps128(value), _mm256_extractf128_ps(value, 1));
    top = _mm_max_ps(top, _mm_movehl_ps(top, top));
    return _mm_max_ss(top, _mm_movehdup_ps(top))[0];
}

INLINE floats add_exact_product(floats sum, floats a, float b) {
    return _mm256_fmadd_ps(a, splat(b), sum);
}

INLINE void widen(const int8_t *bytes, ints out[PARTS]) {
    EACH(part, PARTS) out[part] = (ints)_mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)(bytes + part * LANES)));
}

INLINE void narrow(int8_t *bytes, const ints values[PARTS]) {
    __m256i words = _mm256_packs_epi32((__m256i)values[0], (__m256i)values[1]);
    __m128i mixed = _mm_packs_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    _mm_storeu_si128((void *)bytes, _mm_shuffle_epi32(mixed, _MM_SHUFFLE(3, 1, 2, 0)));
}

INLINE void look_up(const float *table, const uint8_t *indices, floats out[PARTS]) {
    ints wide[PARTS];
    widen((const int8_t *)indices, wide);
    EACH(part, PARTS) {
        bits index = (bits)wide[part];
        out[part] =
            _mm256_blendv_ps(_mm256_permutevar8x32_ps(load(table), (__m256i)index),
                             _mm256_permutevar8x32_ps(load(table + LANES), (__m256i)index), (floats)(index << 28));
    }
}

#include "kernels/steps.h"

/* pmaddubsw wants unsigned weights, so they go in as q + 8, and each 16-bit sum starts at -8 times its activations. A
 * sum may wrap on the way, but it ends as 32 products of at most 8 * 127, which fit. */
TARGET static void arrange(const nd_block *block, int first, int last) {
    for (int group = 0; group < block->groups; group++)
        for (int i = group * block->stride + first; i < group * block->stride + last; i++) {
            const int8_t *x = block->quants + i * ND_GROUP;
            __m256i eights = _mm256_set1_epi8(8);
            __m256i both = _mm256_add_epi16(_mm256_maddubs_epi16(eights, (__m256i)load(x)),
                                            _mm256_maddubs_epi16(eights, (__m256i)load(x + 32)));
            __m128i sum = _mm_add_epi16(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1));
            sum = _mm_add_epi16(sum, _mm_srli_si128(sum, 8));
            sum = _mm_add_epi16(sum, _mm_srli_si128(sum, 4));
            block->offsets[i] = _mm_cvtsi128_si32(_mm_sub_epi16(_mm_setzero_si128(), sum));
        }
}

INLINE __m256i spread(const int8_t *four) {
    int32_t word;
    memcpy(&word, four, sizeof word);
    return _mm256_set1_epi32(word);
}

INLINE __m256i add_dots(__m256i sum, __m256i weights, __m256i x) {
    sum = _mm256_add_epi16(sum, _mm256_maddubs_epi16(weights, x));
    __asm__("" : "+x"(sum)); /* Or the compiler regroups the sums, and spills them. */
    return sum;
}

INLINE ints add_pairs(__m256i sums) {
    return (ints)_mm256_madd_epi16(sums, _mm256_set1_epi16(1));
}

INLINE void split_nibbles(const uint8_t *quants, __m256i *low, __m256i *high) {
    bits pairs = (bits)load(quants) ^ 0x88888888;
    *low = (__m256i)(pairs & 0x0F0F0F0F);
    *high = (__m256i)(pairs >> 4 & 0x0F0F0F0F);
}

INLINE floats load_scales(const uint16_t *halves) {
    return _mm256_cvtph_ps(_mm_loadu_si128((const void *)halves));
}

typedef struct {
    __m256i quads[16][PARTS];
    floats scales[PARTS];
} unpacked;

INLINE void multiply_tokens(const unpacked *weights, cursor *at, int count) {
    __m256i products[4][PARTS];
    __asm__("" : "+r"(weights) : "m"(*weights)); /* Or GCC copies them about the stack. */
    EACH(token, count) EACH(part, PARTS) products[token][part] = _mm256_set1_epi32(at->offsets[token]);
    EACH(i, 16) EACH(token, count) {
        __m256i x = spread(at->x + token * ND_GROUP + 4 * i);
        EACH(part, PARTS) products[token][part] = add_dots(products[token][part], weights->quads[i][part], x);
    }
    EACH(token, count) EACH(part, PARTS) {
        accumulate(at->sums + token * ND_TILE + part * LANES, add_pairs(products[token][part]), weights->scales[part]);
    }
    advance(at, count);
}

/* With one token the weights are used once, so they never leave the registers. */
INLINE void multiply_one_token(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    for (int group = 0; group < block->groups; group++, quants += ND_GROUP_BYTES, scales += ND_TILE) {
        cursor at = start_group(block, group, sums);
        __m256i products[PARTS];
        EACH(part, PARTS) products[part] = _mm256_set1_epi32(*at.offsets);
        EACH(step, ND_STEPS) {
            prefetch_weights(quants + step * ND_STEP_BYTES);
            __m256i first = spread(at.x + 8 * step), second = spread(at.x + 8 * step + 4), low, high;
            EACH(part, PARTS) {
                split_nibbles(quants + step * ND_STEP_BYTES + part * 32, &low, &high);
                products[part] = add_dots(add_dots(products[part], low, first), high, second);
            }
        }
        EACH(part, PARTS)
        accumulate(sums + part * LANES, add_pairs(products[part]), load_scales(scales + part * LANES));
    }
}

TARGET static void multiply(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    const nd_block b = *block;
    if (b.count == 1) {
        multiply_one_token(quants, scales, &b, sums);
        return;
    }
    for (int group = 0; group < b.groups; group++, quants += ND_GROUP_BYTES, scales += ND_TILE) {
        unpacked weights;
        EACH(step, ND_STEPS) {
            prefetch_weights(quants + step * ND_STEP_BYTES);
            EACH(part, PARTS) {
                split_nibbles(quants + step * ND_STEP_BYTES + part * 32, &weights.quads[2 * step][part],
                              &weights.quads[2 * step + 1][part]);
            }
        }
        EACH(part, PARTS)
        weights.scales[part] = load_scales(scales + part * LANES);
        cursor at = start_group(&b, group, sums);
        while (at.left >= 4) multiply_tokens(&weights, &at, 4);
        if (at.left >= 2) multiply_tokens(&weights, &at, 2);
        if (at.left) multiply_tokens(&weights, &at, 1);
    }
}

const nd_set nd_set_avx2 = {"avx2", ND_HAS_AVX2, &steps, arrange, multiply, NULL};
#endif
