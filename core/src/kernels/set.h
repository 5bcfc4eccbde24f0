/* What a kernel set provides. A kernel never allocates, schedules or keeps state, and may assume no alignment beyond
 * that of its element type. */
#ifndef ND_SET_H
#define ND_SET_H

#include "kernels/causal.h"

#if defined(__x86_64__)
#define ND_X86 1
#elif defined(__ARM_NEON)
#define ND_NEON 1
#if defined(__aarch64__)
#define ND_ARM64 1
#endif
#endif

#define ND_UNROLL _Pragma("GCC unroll 16")

/* One group of one tile is ND_STEPS steps of ND_STEP_BYTES. In step s, bytes 4r to 4r + 3 belong to row r: their low
 * nibbles are columns 8s to 8s + 3, and their high nibbles the next four, in two's complement. */
#define ND_STEPS 8
#define ND_STEP_BYTES 64
#define ND_GROUP_BYTES (ND_STEPS * ND_STEP_BYTES)

#define ND_PREFETCH_BYTES                                                                                              \
    (4 * ND_GROUP_BYTES) /* Weights are read once, in order. Asking past their end is harmless.                        \
                          */

#define ND_BLOCK 32 /* The most tokens in a block. */

/* Quantised activations of a few tokens. */
typedef struct {
    int8_t *quants;   /* [groups][stride][ND_GROUP], in [-127, 127] */
    int32_t *offsets; /* [groups][stride], for the use of `arrange` */
    float *scales;    /* [count] */
    int count, groups;
    int stride; /* `count`, rounded up to even. The extra token is zeros. */
} nd_block;

#define ND_STRIP 16      /* Keys in a strip, and lanes in every float reduction. */
#define ND_MAX_QUERIES 8 /* The most that any set attends from at once. */
#define ND_MAX_HEAD_SIZE 64

static inline int nd_whole_strips(int count) {
    return (count + ND_STRIP - 1) / ND_STRIP * ND_STRIP;
}

/* The keys and values of ND_STRIP tokens for one head, with zeros for the tokens past the end. */
typedef struct {
    float key_scales[ND_STRIP], value_scales[ND_STRIP];
    int8_t quants[]; /* Keys [head_size / 4][ND_STRIP][4], then values [ND_STRIP][head_size]. */
} nd_strip;

static inline size_t nd_strip_size(int head_size) {
    return sizeof(nd_strip) + 2 * ND_STRIP * (size_t)head_size;
}

#define ND_SCORED 4 /* Queries that nd_score takes at once. */

/* The exact products of ND_SCORED int8 queries, `size` bytes each, with the keys of `strip_count` strips. Those of a
 * strip are written as [ND_SCORED][ND_STRIP] floats, `stride` floats after the last strip's. */
typedef void nd_score(const int8_t *queries, const uint8_t *strips, int strip_count, int size, float *dots, int stride);

/* One head's share of an nd_attention. Its keys are the sequence's own and then the memory's, each in whole strips. */
typedef struct {
    int size, heads, count, memory_count;
    int first, end;           /* The tokens to attend from. */
    const int8_t *bytes;      /* This head's query for token 0, as nd_round_qkv left it, */
    const float *scales;      /* and its scale. */
    size_t stride;            /* Bytes from one token to the next. */
    float *output;            /* At this head's first column, for token `first`. */
    uint8_t *own;             /* Strips, to be written. */
    const uint8_t *memory;    /* Strips. */
    const float *mask;        /* [keys], added to the scores. */
    const uint8_t *relations; /* [end - first][keys], or null. */
    const float *biases;      /* [ND_RELATIONS] */
    float *scratch;           /* nd_head_scratch floats. */
    nd_score *score;          /* The set's. */
} nd_head;

static inline size_t nd_head_scratch(int head_size, int keys) {
    return (size_t)keys * (size_t)(2 * head_size + 2 + ND_MAX_QUERIES);
}

/* Rows to be spread, as causal.h describes. */
typedef struct nd_spreading {
    void (*step)(const struct nd_spreading *rows, int row);
    const float *x, *gains;
    float *y;
    int count, width;
    float *sums; /* With a norm: what x is added to. */
    float epsilon;
} nd_spreading;

/* A decoder's float steps, which causal_steps.h defines. */
typedef struct {
    void (*spread)(const nd_spreading *rows, int row);
    void (*spread_normed)(const nd_spreading *rows, int row);
    void (*spread_gated)(const nd_spreading *rows, int row);
    /* Adds the new tokens to one key head's cache. */
    void (*keep)(const nd_causal *attention, int head);
    /* Attends from up to ND_MAX_QUERIES of that head's queries. `scratch` has a float for each of them and each key. */
    void (*attend)(const nd_causal *attention, int head, int first, float *scratch);
} nd_causal_steps;

/* The float steps. steps.h defines them once for every set. */
typedef struct {
    /* Fills tokens [first, last) of the block from x, [count][columns]. */
    void (*quantize)(const nd_block *block, const float *x, int first, int last);
    /* y[token * stride + row] = activation(sums[token][row] * the token's scale + bias[row]), for ND_TILE rows. Leaves
     * zeros in `sums`, ready for the next tile. */
    void (*finish)(const nd_block *block, float *sums, const float *bias, nd_activation activation, float *y,
                   size_t stride);
    void (*add_norm)(float *x, const float *addend, const float *gain, const float *bias, int width);
    float (*dot)(const float *a, const float *b, int length);
    /* Rounds `count` vectors of `size`, each to its own scale. */
    void (*round_heads)(const float *x, int count, int size, int8_t *bytes, float *scales);
    void (*attend)(const nd_head *head);
    const nd_causal_steps *causal; /* Null with NEEDLE_NO_GENERATOR. */
} nd_steps;

enum { ND_HAS_AVX2 = 1, ND_HAS_AVX512_VNNI = 2, ND_HAS_DOTPROD = 4, ND_HAS_I8MM = 8 };

typedef struct {
    const char *name;
    unsigned needs;
    const nd_steps *steps;
    /* Readies quantised tokens [first, last) for `multiply`. Both bounds are even. May be null. */
    void (*arrange)(const nd_block *block, int first, int last);
    /* One tile of weights by a block. For each group in order, sums[token][row] += the exact integer product * the
     * row's scale, rounding twice. sums: [stride][ND_TILE], at first zeros. */
    void (*multiply)(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums);
    nd_score *score; /* Null without an instruction for it: floats then give the same bits. */
} nd_set;

extern const nd_set nd_set_reference, nd_set_avx2, nd_set_avx512_vnni, nd_set_neon, nd_set_neon_dotprod,
    nd_set_neon_i8mm;

/* Each set that this processor can run, the fastest first; then null. */
const nd_set *nd_set_available(int index);

/* A finite float16. No step is a float32 subnormal, which ARMv7 would flush to zero. */
static inline float nd_half(uint16_t half) {
    uint32_t exponent = half >> 10 & 31, fraction = half & 1023;
    uint32_t unit_bits = (uint32_t)(half >> 15) << 31 | (ND_MAX(exponent, 1) + 127 - 25) << 23;
    float unit;
    memcpy(&unit, &unit_bits, sizeof unit);
    return unit * (float)(exponent ? fraction + 1024 : fraction);
}

#endif
