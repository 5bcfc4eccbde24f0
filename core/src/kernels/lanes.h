/* Vectors as wide as a set's registers. A set defines three macros and includes this file:
 *
 *   LANES    floats in a register: 4, 8 or 16
 *   QUERIES  how many tokens attend at once, so that QUERIES * PARTS sums fit in registers
 *   TARGET   the attribute that enables its instructions
 *
 * It then defines the functions that are only declared here, and includes steps.h. */
#ifndef ND_LANES_H
#define ND_LANES_H

#include "kernels/set.h"

#define PARTS (ND_STRIP / LANES) /* Registers in a strip. */
#define INLINE static inline __attribute__((always_inline)) TARGET
#define EACH(index, count) ND_UNROLL for (int index = 0; index < (count); index++)

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t bits __attribute__((vector_size(4 * LANES)));
typedef float quad __attribute__((vector_size(16)));

INLINE floats larger(floats a, floats b);
INLINE floats smaller(floats a, floats b);
/* The largest lane. */
INLINE float highest(floats value);
/* sum + a * b. The caller sees to it that the product is exact, so a set may fuse the two or not. */
INLINE floats add_exact_product(floats sum, floats a, float b);
/* Loads a strip of bytes. */
INLINE void widen(const int8_t *bytes, ints out[PARTS]);
/* Stores a strip of values that fit in a byte. */
INLINE void narrow(int8_t *bytes, const ints values[PARTS]);
/* table[index] for a strip of indices, each below ND_RELATIONS. */
INLINE void look_up(const float *table, const uint8_t *indices, floats out[PARTS]);

INLINE floats load(const void *from) {
    floats value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(float *to, floats value) {
    __builtin_memcpy(to, &value, sizeof value);
}

INLINE floats splat(float value) {
    return value - (floats){0};
}

INLINE floats magnitude(floats value) {
    return (floats)((bits)value & 0x7FFFFFFF);
}

INLINE floats to_floats(ints value) {
    return __builtin_convertvector(value, floats);
}

/* The end of one group of a matrix product. */
INLINE floats add_group(floats sums, ints products, floats scales) {
    return sums + to_floats(products) * scales;
}

INLINE void accumulate(float *sums, ints products, floats scales) {
    store(sums, add_group(load(sums), products, scales));
}

/* One group of a block, and the sums that it adds to, from some token on. */
typedef struct {
    const int8_t *x;
    const int32_t *offsets;
    float *sums;
    int left;
} cursor;

INLINE cursor start_group(const nd_block *block, int group, float *sums) {
    int first = group * block->stride;
    return (cursor){block->quants + first * ND_GROUP, block->offsets + first, sums, block->count};
}

INLINE void advance(cursor *at, int tokens) {
    *at = (cursor){at->x + tokens * ND_GROUP, at->offsets + tokens, at->sums + tokens * ND_TILE, at->left - tokens};
}

INLINE void prefetch_weights(const uint8_t *quants) {
    __builtin_prefetch((const void *)((uintptr_t)quants + ND_PREFETCH_BYTES));
}

/* Adding this to a small float leaves the nearest integer, ties to even, in the low bits. */
#define ROUNDER 0x1.8p23f

INLINE ints nearest(floats value) {
    return (ints)((bits)(value + ROUNDER) - (bits)splat(ROUNDER));
}

INLINE quad quad_of(const floats strip[PARTS], int index) {
    floats part = strip[index * 4 / LANES];
    int lane = index * 4 % LANES;
    return (quad){part[lane], part[lane + 1], part[lane + 2], part[lane + 3]};
}

/* The one order of summation: lane i takes lane i + 8, then i + 4, i + 2 and i + 1. */
INLINE float total(const floats strip[PARTS]) {
    quad sum = (quad_of(strip, 0) + quad_of(strip, 2)) + (quad_of(strip, 1) + quad_of(strip, 3));
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

#endif
