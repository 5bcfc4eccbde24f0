/* AVX-512 with VNNI. One group of a tile fills 16 registers and stays there while the tokens pass. */
#include "kernels/exact.h"

#include "kernels/set.h"

#if ND_X86
#include <immintrin.h>

#define LANES 16
#define QUERIES 8
#define TARGET __attribute__((target("avx512f,avx512bw,avx512vnni")))
#include "kernels/lanes.h"

INLINE floats larger(floats a, floats b) {
    return _mm512_max_ps(a, b);
}

INLINE floats smaller(floats a, floats b) {
    return _mm512_min_ps(a, b);
}

INLINE float highest(floats value) {
    return _mm512_reduce_max_ps(value);
}

INLINE floats add_exact_product(floats sum, floats a, float b) {
    return _mm512_fmadd_ps(a, splat(b), sum);
}

INLINE void widen(const int8_t *bytes, ints out[PARTS]) {
    out[0] = (ints)_mm512_cvtepi8_epi32(_mm_loadu_si128((const void *)bytes));
}

INLINE void narrow(int8_t *bytes, const ints values[PARTS]) {
    _mm_storeu_si128((void *)bytes, _mm512_cvtepi32_epi8((__m512i)values[0]));
}

INLINE void look_up(const float *table, const uint8_t *indices, floats out[PARTS]) {
    ints wide;
    widen((const int8_t *)indices, &wide);
    out[0] = _mm512_permutexvar_ps((__m512i)wide, load(table));
}

#include "kernels/steps.h"

/* vpdpbusd wants unsigned weights, so they go in as q + 8, and each sum starts at -8 times its activations. */
TARGET static void arrange(const nd_block *block, int first, int last) {
    for (int group = 0; group < block->groups; group++)
        for (int i = group * block->stride + first; i < group * block->stride + last; i++) {
            __m512i x = _mm512_loadu_si512(block->quants + i * ND_GROUP);
            block->offsets[i] =
                -_mm512_reduce_add_epi32(_mm512_dpbusd_epi32(_mm512_setzero_si512(), _mm512_set1_epi8(8), x));
        }
}

/* In assembly because GCC 12 neither folds the broadcast into the instruction nor keeps the sum in its register. */
INLINE __m512i add_dots(__m512i sum, __m512i weights, const int8_t *four) {
    __asm__("vpdpbusd %2%{1to16%}, %1, %0" : "+v"(sum) : "v"(weights), "m"(*(const int8_t (*)[4])four));
    return sum;
}

INLINE floats load_scales(const uint16_t *halves) {
    return _mm512_cvtph_ps(_mm256_loadu_si256((const void *)halves));
}

INLINE void multiply_tokens(const __m512i weights[16], floats scale, cursor *at, int count) {
    __m512i products[11];
    EACH(token, count) products[token] = _mm512_set1_epi32(at->offsets[token]);
    EACH(i, 16)
    EACH(token, count) products[token] = add_dots(products[token], weights[i], at->x + token * ND_GROUP + 4 * i);
    EACH(token, count) accumulate(at->sums + token * ND_TILE, (ints)products[token], scale);
    advance(at, count);
}

/* With one token nothing shares the unpacking, so high nibbles stay where they are and their sum is shifted instead. */
INLINE void multiply_one_token(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    floats sum = load(sums);
    for (int group = 0; group < block->groups; group++, quants += ND_GROUP_BYTES, scales += ND_TILE) {
        cursor at = start_group(block, group, sums);
        __m512i low = _mm512_set1_epi32(*at.offsets), high = _mm512_setzero_si512();
        EACH(step, ND_STEPS) {
            bits pairs = (bits)load(quants + step * ND_STEP_BYTES);
            prefetch_weights(quants + step * ND_STEP_BYTES);
            low = add_dots(low, (__m512i)((pairs & 0x0F0F0F0F) ^ 0x08080808), at.x + 8 * step);
            high = add_dots(high, (__m512i)((pairs & 0xF0F0F0F0) ^ 0x80808080), at.x + 8 * step + 4);
        }
        sum = add_group(sum, (ints)low + ((ints)high >> 4), load_scales(scales));
    }
    store(sums, sum);
}

TARGET static void multiply(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    const nd_block b = *block;
    if (b.count == 1) {
        multiply_one_token(quants, scales, &b, sums);
        return;
    }
    for (int group = 0; group < b.groups; group++, quants += ND_GROUP_BYTES, scales += ND_TILE) {
        __m512i weights[16];
        EACH(step, ND_STEPS) {
            bits pairs = (bits)load(quants + step * ND_STEP_BYTES);
            prefetch_weights(quants + step * ND_STEP_BYTES);
            weights[2 * step] = (__m512i)((pairs & 0x0F0F0F0F) ^ 0x08080808);
            weights[2 * step + 1] = (__m512i)((pairs >> 4 & 0x0F0F0F0F) ^ 0x08080808);
        }
        EACH(i, 16) __asm__("" : "+v"(weights[i])); /* Or GCC keeps a second copy of each, on the stack. */
        floats scale = load_scales(scales);
        cursor at = start_group(&b, group, sums);
        /* A pass of fewer than four tokens would wait on its own sums, so the last pass takes those too. */
        while (at.left >= 12) multiply_tokens(weights, scale, &at, 8);
#define LAST_PASS(count)                                                                                               \
    case count: multiply_tokens(weights, scale, &at, count); break
        switch (at.left) {
            LAST_PASS(2);
            LAST_PASS(3);
            LAST_PASS(4);
            LAST_PASS(5);
            LAST_PASS(6);
            LAST_PASS(7);
            LAST_PASS(8);
            LAST_PASS(9);
            LAST_PASS(10);
            LAST_PASS(11);
        }
    }
}

/* Keys go in as k + 128, and each sum starts at -128 times its query's bytes. */
INLINE void score_strips(const int8_t *queries, const uint8_t *strips, int count, int size, float *dots, int stride) {
    __m512i starts[ND_SCORED];
    EACH(query, ND_SCORED) {
        __m512i bytes = _mm512_maskz_loadu_epi32((__mmask16)((1u << size / 4) - 1), queries + query * size);
        __m512i sums = _mm512_dpbusd_epi32(_mm512_setzero_si512(), _mm512_set1_epi8(-128), bytes);
        starts[query] = _mm512_set1_epi32(-_mm512_reduce_add_epi32(sums));
    }
    for (; count; count--, strips += nd_strip_size(size), dots += stride) {
        __m512i sums[ND_SCORED];
        EACH(query, ND_SCORED) sums[query] = starts[query];
        EACH(i, size / 4) {
            __m512i keys = (__m512i)((bits)load(((const nd_strip *)strips)->quants + 64 * i) ^ 0x80808080);
            EACH(query, ND_SCORED) sums[query] = add_dots(sums[query], keys, queries + query * size + 4 * i);
        }
        EACH(query, ND_SCORED) store(dots + query * ND_STRIP, to_floats((ints)sums[query]));
    }
}

TARGET static void score_vnni(const int8_t *queries, const uint8_t *strips, int count, int size, float *dots,
                              int stride) {
    if (size == 32)
        score_strips(queries, strips, count, 32, dots, stride);
    else
        score_strips(queries, strips, count, 64, dots, stride);
}

const nd_set nd_set_avx512_vnni = {"avx512-vnni", ND_HAS_AVX512_VNNI, &steps, arrange, multiply, score_vnni};
#endif
