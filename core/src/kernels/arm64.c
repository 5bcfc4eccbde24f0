/* The matrix kernels that phones run: sdot and smmla. They are in assembly so that their schedule, on which an in-order
 * core depends, is the same under every compiler and in a debug build.
 *
 * One group of four rows, a "part", is unpacked into 16 registers and stays there while the tokens pass in fours.
 *
 * A nibble is moved to the top of its byte, so the integer sums count sixteenths. Each starts as the bits of BASE, a
 * float whose last place is a sixteenth, and so ends as the float BASE + product, with no conversion. Then one fused
 * (BASE + product) * scale - BASE * scale, whose second term is exact, rounds just as product * scale does.
 *
 *   v0-v3     integer sums, one for each token t
 *   v10-v13   bank 1: 16 columns of each token, as v1t
 *   v20-v23   bank 2: the next 16, which load while bank 1 is multiplied
 *   v4-v7, v14-v17, v24-v27, v8 v9 v18 v19   the weights of each 16 columns
 *   v28, v29  the scales of even and odd sums
 *   v30, v31  0xF0 bytes, and -BASE */
#include "kernels/arm64.h"

#if ND_ARM64
#include <arm_neon.h>

#define DOTPROD __attribute__((target("arch=armv8.2-a+dotprod")))
#define I8MM __attribute__((target("arch=armv8.2-a+dotprod+i8mm")))

#define BASE 0x1.8p19f

/* Registers are set from here, because the load units have time to spare and the vector units do not. */
typedef struct {
    float32x4_t bases[2];
    float32x4_t corrections[2]; /* -BASE * scale, for even and odd sums. */
} constants;

// clang-format off

/* A line for token t, kept if the pass has that many tokens. */
#define FOR(t, line) ".if " #t " < \\tokens\n" line "\n.endif\n"
#define EACH_TOKEN(op, ...) op(0, __VA_ARGS__) op(1, __VA_ARGS__) op(2, __VA_ARGS__) op(3, __VA_ARGS__)

#define LOAD_X(t, bank, column) FOR(t, "ldr q" #bank #t ", [%[x], #" #t " * 64 + " #column "]")
#define LOAD_SUM(t, bank)       FOR(t, "ldr q" #bank #t ", [%[sum], #" #t " * 64]")
#define ADD_SUM(t, bank, other) FOR(t, "fadd v" #bank #t ".4s, v" #bank #t ".4s, v" #other #t ".4s")
#define STORE_SUM(t, bank)      FOR(t, "str q" #bank #t ", [%[sum], #" #t " * 64]")
#define SCALE(t, scale)         FOR(t, "fmla v1" #t ".4s, v" #t ".4s, v" #scale ".4s")

/* MULTIPLY takes 16 columns, and spreads four loads among its instructions. */
#define MULTIPLY_AND_LOAD(MULTIPLY, bank, a, b, c, d, next, column) \
    MULTIPLY(bank, a, b, c, d, \
             LOAD_X(0, next, column), LOAD_X(1, next, column), LOAD_X(2, next, column), LOAD_X(3, next, column))

#define PASS(MULTIPLY) \
    "ldp q0, q1, [%[constants]]\n" \
    FOR(2, "ldp q2, q3, [%[constants]]") \
    EACH_TOKEN(LOAD_X, 1, 0) \
    MULTIPLY_AND_LOAD(MULTIPLY, 1,  4,  5,  6,  7, 2, 16) \
    MULTIPLY_AND_LOAD(MULTIPLY, 2, 14, 15, 16, 17, 1, 32) \
    MULTIPLY_AND_LOAD(MULTIPLY, 1, 24, 25, 26, 27, 2, 48) \
    MULTIPLY(2, 8, 9, 18, 19, \
             "ldp q10, q11, [%[constants], #32]\n", "", FOR(2, "ldp q12, q13, [%[constants], #32]"), "") \
    SCALE(0, 28) LOAD_SUM(0, 2) SCALE(1, 29) LOAD_SUM(1, 2) SCALE(2, 28) LOAD_SUM(2, 2) SCALE(3, 29) LOAD_SUM(3, 2) \
    EACH_TOKEN(ADD_SUM, 2, 1) \
    EACH_TOKEN(STORE_SUM, 2)

#define LOAD_STEP(to, step) "ldr q" #to ", [%[quants], #" #step " * 64]\n"
#define SPLIT(from, low, high) \
    "shl v" #low ".16b, v" #from ".16b, #4\n" \
    "and v" #high ".16b, v" #from ".16b, v30.16b\n"

/* The whole of a tile by `count` tokens, in passes of the given sizes. */
#define MULTIPLY_TILE(UNPACK, SPREAD_SCALES, MULTIPLY, passes, count) do { \
    constants table = {.bases = {vdupq_n_f32(BASE), vdupq_n_f32(BASE)}}; \
    const int8_t *group_x = block->quants, *x; \
    uintptr_t ahead = (uintptr_t)quants + ND_PREFETCH_BYTES; \
    size_t groups = (size_t)block->groups, part, left; \
    float *sum; \
    __asm__ volatile( \
        "movi v30.16b, #0xF0\n" \
        "ldr q31, [%[constants]]\n" \
        "fneg v31.4s, v31.4s\n" \
    "1:  mov %[part], #0\n" \
    "2:  ldr d0, [%[scales]]\n" \
        LOAD_STEP(10, 0) LOAD_STEP(11, 1) LOAD_STEP(12, 2) LOAD_STEP(13, 3) \
        "fcvtl v0.4s, v0.4h\n" \
        LOAD_STEP(20, 4) LOAD_STEP(21, 5) LOAD_STEP(22, 6) LOAD_STEP(23, 7) \
        SPREAD_SCALES \
        UNPACK(10, 11,  4,  5,  6,  7) "prfm pldl1keep, [%[ahead]]\n" \
        UNPACK(12, 13, 14, 15, 16, 17) "prfm pldl1keep, [%[ahead], #64]\n" \
        "stp q0, q1, [%[constants], #32]\n" \
        UNPACK(20, 21, 24, 25, 26, 27) \
        UNPACK(22, 23,  8,  9, 18, 19) \
        "mov %[x], %[group_x]\n" \
        "add %[sum], %[sums], %[part]\n" \
        "mov %[left], %[tokens]\n" \
    ".irp tokens, " passes "\n" \
        "cmp %[left], #\\tokens\n" \
        "b.lo 4f\n" \
    "3:\n" \
        PASS(MULTIPLY) \
        "sub %[left], %[left], #\\tokens\n" \
        "add %[x], %[x], #64 * \\tokens\n" \
        "add %[sum], %[sum], #64 * \\tokens\n" \
        "cmp %[left], #\\tokens\n" \
        "b.hs 3b\n" \
    "4:\n" \
    ".endr\n" \
        "add %[part], %[part], #16\n" \
        "add %[quants], %[quants], #16\n" \
        "add %[scales], %[scales], #8\n" \
        "add %[ahead], %[ahead], #128\n" \
        "cmp %[part], #64\n" \
        "b.lo 2b\n" \
        "add %[quants], %[quants], #512 - 64\n" \
        "add %[group_x], %[group_x], %[stride], lsl #6\n" \
        "subs %[groups], %[groups], #1\n" \
        "b.hi 1b\n" \
        : [quants] "+&r"(quants), [scales] "+&r"(scales), [group_x] "+&r"(group_x), [ahead] "+&r"(ahead), \
          [groups] "+&r"(groups), [part] "=&r"(part), [left] "=&r"(left), [x] "=&r"(x), [sum] "=&r"(sum) \
        : [sums] "r"(sums), [constants] "r"(&table), [tokens] "r"((size_t)(count)), \
          [stride] "r"((size_t)block->stride) \
        : "cc", "memory", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", \
          "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", \
          "v29", "v30", "v31"); \
} while (0)

/* ---- sdot: a sum is four rows of one token, and a weight register four columns of them. ---- */

#define DOT_UNPACK(first, second, a, b, c, d) SPLIT(first, a, b) SPLIT(second, c, d)

/* From the scales in v0, these set v28 and v29, and leave the corrections in v0 and v1. */
#define DOT_SCALES \
    "mov v28.16b, v0.16b\n" \
    "mov v29.16b, v0.16b\n" \
    "fmul v1.4s, v0.4s, v31.4s\n" \
    "fmul v0.4s, v0.4s, v31.4s\n"

#define SDOT(t, bank, weights, lane) FOR(t, "sdot v" #t ".4s, v" #weights ".16b, v" #bank #t ".4b[" #lane "]")
#define DOT_MULTIPLY(bank, a, b, c, d, load0, load1, load2, load3) \
    load0 EACH_TOKEN(SDOT, bank, a, 0) \
    load1 EACH_TOKEN(SDOT, bank, b, 1) \
    load2 EACH_TOKEN(SDOT, bank, c, 2) \
    load3 EACH_TOKEN(SDOT, bank, d, 3)

/* ---- smmla: a sum is two rows of two tokens, and a weight register eight columns of two rows. ---- */

#define MMLA_UNPACK(first, second, a, b, c, d) \
    "zip1 v2.4s, v" #first ".4s, v" #second ".4s\n" \
    "zip2 v3.4s, v" #first ".4s, v" #second ".4s\n" \
    SPLIT(2, a, b) SPLIT(3, c, d)

#define MMLA_SCALES \
    "zip1 v28.2d, v0.2d, v0.2d\n" \
    "zip2 v29.2d, v0.2d, v0.2d\n" \
    "fmul v0.4s, v28.4s, v31.4s\n" \
    "fmul v1.4s, v29.4s, v31.4s\n"

#define SMMLA(t, bank, operand, weights) FOR(t, "smmla v" #t ".4s, v" #bank #operand ".16b, v" #weights ".16b")
#define MMLA_MULTIPLY(bank, a, b, c, d, load0, load1, load2, load3) \
    load0 SMMLA(0, bank, 0, a) SMMLA(1, bank, 0, c) \
    load1 SMMLA(2, bank, 2, a) SMMLA(3, bank, 2, c) \
    load2 SMMLA(0, bank, 1, b) SMMLA(1, bank, 1, d) \
    load3 SMMLA(2, bank, 3, b) SMMLA(3, bank, 3, d)

/* ---- sdot for one token: all 16 rows at once, with the integer sums in v0-v3 and the float ones in v16-v19. ---- */

#define LOAD_ROWS(step) \
    "ldp q10, q11, [%[quants], #" #step " * 64]\n" \
    "ldp q12, q13, [%[quants], #" #step " * 64 + 32]\n"

#define DOT_ROWS(a, b, c, d, x, lane) \
    "sdot v0.4s, v" #a ".16b, v" #x ".4b[" #lane "]\n" \
    "sdot v1.4s, v" #b ".16b, v" #x ".4b[" #lane "]\n" \
    "sdot v2.4s, v" #c ".16b, v" #x ".4b[" #lane "]\n" \
    "sdot v3.4s, v" #d ".16b, v" #x ".4b[" #lane "]\n"

#define ROWS_STEP(step, x, low_lane, high_lane, next_load) \
    SPLIT(10, 20, 24) SPLIT(11, 21, 25) SPLIT(12, 22, 26) SPLIT(13, 23, 27) \
    next_load \
    DOT_ROWS(20, 21, 22, 23, x, low_lane) \
    "prfm pldl1keep, [%[ahead], #" #step " * 64]\n" \
    DOT_ROWS(24, 25, 26, 27, x, high_lane)

#define EACH_SUM(line) ".irp r, v0.4s, v1.4s, v2.4s, v3.4s\n" line "\n.endr\n"

DOTPROD static void multiply_one_token(const uint8_t *quants, const uint16_t *scales, const nd_block *block,
                                       float *sums) {
    const int8_t *x = block->quants;
    uintptr_t ahead = (uintptr_t)quants + ND_PREFETCH_BYTES;
    size_t groups = (size_t)block->groups;
    __asm__ volatile(
        "movi v30.16b, #0xF0\n"
        "ld1 {v16.4s, v17.4s, v18.4s, v19.4s}, [%[sums]]\n"
    "1:\n"
        LOAD_ROWS(0)
        "ldp q4, q5, [%[x]]\n"
        "ldp q6, q7, [%[x], #32]\n"
        EACH_SUM("movi \\r, #0")
        ROWS_STEP(0, 4, 0, 1, LOAD_ROWS(1)) ROWS_STEP(1, 4, 2, 3, LOAD_ROWS(2))
        ROWS_STEP(2, 5, 0, 1, LOAD_ROWS(3)) ROWS_STEP(3, 5, 2, 3, LOAD_ROWS(4))
        ROWS_STEP(4, 6, 0, 1, LOAD_ROWS(5)) ROWS_STEP(5, 6, 2, 3, LOAD_ROWS(6))
        ROWS_STEP(6, 7, 0, 1, LOAD_ROWS(7)) ROWS_STEP(7, 7, 2, 3, "ldp q10, q11, [%[scales]]\n")
        "fcvtl v20.4s, v10.4h\n"
        "fcvtl2 v21.4s, v10.8h\n"
        "fcvtl v22.4s, v11.4h\n"
        "fcvtl2 v23.4s, v11.8h\n"
        EACH_SUM("scvtf \\r, \\r, #4")
        "fmul v0.4s, v0.4s, v20.4s\n"
        "fmul v1.4s, v1.4s, v21.4s\n"
        "fmul v2.4s, v2.4s, v22.4s\n"
        "fmul v3.4s, v3.4s, v23.4s\n"
        "fadd v16.4s, v16.4s, v0.4s\n"
        "fadd v17.4s, v17.4s, v1.4s\n"
        "fadd v18.4s, v18.4s, v2.4s\n"
        "fadd v19.4s, v19.4s, v3.4s\n"
        "add %[quants], %[quants], #512\n"
        "add %[ahead], %[ahead], #512\n"
        "add %[scales], %[scales], #32\n"
        "add %[x], %[x], %[stride], lsl #6\n"
        "subs %[groups], %[groups], #1\n"
        "b.hi 1b\n"
        "st1 {v16.4s, v17.4s, v18.4s, v19.4s}, [%[sums]]\n"
        : [quants] "+&r"(quants), [scales] "+&r"(scales), [x] "+&r"(x), [ahead] "+&r"(ahead), [groups] "+&r"(groups)
        : [sums] "r"(sums), [stride] "r"((size_t)block->stride)
        : "cc", "memory", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v10", "v11", "v12", "v13", "v16", "v17",
          "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v30");
}

// clang-format on

DOTPROD void nd_multiply_dotprod(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    if (block->count == 1) {
        multiply_one_token(quants, scales, block, sums);
        return;
    }
    MULTIPLY_TILE(DOT_UNPACK, DOT_SCALES, DOT_MULTIPLY, "4, 2, 1", block->count);
}

/* A strip's keys lie as a tile's weights do: each register holds four columns of four of them. */
#define SCORE_COLUMNS(lane)                                                                                            \
    ND_UNROLL for (int part = 0; part < 4; part++) {                                                                   \
        int8x16_t four = vld1q_s8(keys + 64 * (lane) + 16 * part);                                                     \
        ND_UNROLL for (int query = 0; query < ND_SCORED; query++) __asm__(                                             \
            "sdot %0.4s, %1.16b, %2.4b[" #lane "]" : "+w"(sums[query][part]) : "w"(four), "w"(x[query]));              \
    }

DOTPROD void nd_score_dotprod(const int8_t *queries, const uint8_t *strips, int count, int size, float *dots,
                              int stride) {
    for (; count; count--, strips += nd_strip_size(size), dots += stride) {
        const int8_t *keys = ((const nd_strip *)strips)->quants;
        int32x4_t sums[ND_SCORED][4] = {0};
        for (int i = 0; i < size; i += 16, keys += 16 * ND_STRIP) {
            int8x16_t x[ND_SCORED];
            ND_UNROLL for (int query = 0; query < ND_SCORED; query++) x[query] = vld1q_s8(queries + query * size + i);
            SCORE_COLUMNS(0) SCORE_COLUMNS(1) SCORE_COLUMNS(2) SCORE_COLUMNS(3)
        }
        ND_UNROLL for (int i = 0; i < 4 * ND_SCORED; i++) vst1q_f32(dots + 4 * i, vcvtq_f32_s32(sums[i / 4][i % 4]));
    }
}

/* Each 16 columns of a pair of tokens become two operands: the columns that low nibbles hold, and the rest. A lone
 * token is left to sdot. */
void nd_arrange_i8mm(const nd_block *block, int first, int last) {
    if (block->count == 1) return;
    for (int group = 0, groups = block->groups; group < groups; group++) {
        int8_t *x = block->quants + (group * block->stride + first) * ND_GROUP;
        for (int token = first; token < last; token += 2, x += 2 * ND_GROUP)
            ND_UNROLL for (int i = 0; i < ND_GROUP; i += 16) {
                int32x4x2_t operands = vuzpq_s32((int32x4_t)vld1q_s8(x + i), (int32x4_t)vld1q_s8(x + ND_GROUP + i));
                vst1q_s8(x + i, (int8x16_t)operands.val[0]);
                vst1q_s8(x + ND_GROUP + i, (int8x16_t)operands.val[1]);
            }
    }
}

I8MM void nd_multiply_i8mm(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums) {
    if (block->count == 1) {
        multiply_one_token(quants, scales, block, sums);
        return;
    }
    MULTIPLY_TILE(MMLA_UNPACK, MMLA_SCALES, MMLA_MULTIPLY, "4, 2", block->stride);
    /* smmla left rows 0 and 1 of both tokens in the first token's place, and rows 2 and 3 in the second's. */
    for (float *end = sums + block->stride * ND_TILE; sums < end; sums += 2 * ND_TILE)
        ND_UNROLL for (int i = 0; i < ND_TILE; i += 4) {
            float64x2_t first = (float64x2_t)vld1q_f32(sums + i), second = (float64x2_t)vld1q_f32(sums + ND_TILE + i);
            vst1q_f32(sums + i, (float32x4_t)vzip1q_f64(first, second));
            vst1q_f32(sums + ND_TILE + i, (float32x4_t)vzip2q_f64(first, second));
        }
}
#endif
