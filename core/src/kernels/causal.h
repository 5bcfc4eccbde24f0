/* The arithmetic that a decoder needs beside nd_matmul. As in compute.h, results are the same to the bit everywhere;
 * nor do they depend on how a sequence is cut into calls. */
#ifndef ND_CAUSAL_H
#define ND_CAUSAL_H

#include "kernels/compute.h"

#define ND_HEAD_SIZE 64

/* A decoder's activations have outliers, beside which int8 would lose the rest of a row. So the input of each matrix is
 * spread: multiplied by `gains`, and then, in each group of 64 columns, by the Hadamard matrix of ±1. The weights are
 * stored with the inverse applied. y: [count][width] in all three; `width` is a multiple of 64. */

/* y = spread(x). They may be the same. */
void nd_spread(nd_compute *compute, const float *x, const float *gains, int count, int width, float *y);

/* x += addend, then y = spread(x / sqrt(mean(x²) + epsilon)). `addend` may be `y`. */
void nd_spread_normed(nd_compute *compute, float *x, const float *addend, float epsilon, const float *gains, int count,
                      int width, float *y);

/* y = spread(SiLU(gate) * up). x: [count][gate, up][width]. */
void nd_spread_gated(nd_compute *compute, const float *x, const float *gains, int count, int width, float *y);

/* Grouped-query attention of `count` new tokens to themselves and to the `start` tokens before them. */
typedef struct {
    int heads, key_heads;
    int start, count;
    int capacity;           /* The tokens that `cache` has room for. */
    float *qkv;             /* [count][heads + 2 * key_heads][ND_HEAD_SIZE], which is overwritten. */
    const float *rotations; /* [capacity][cosines, sines][ND_HEAD_SIZE / 2] */
    void *cache;            /* Keys and values, as int8. The new tokens' are added. */
    float *output;          /* [count][heads][ND_HEAD_SIZE] */
} nd_causal;

/* The bytes of `cache`: a multiple of 64. Only what the tokens so far need is touched. */
size_t nd_causal_cache_size(int key_heads, int capacity);

/* False if memory ran out. */
bool nd_attend_causally(nd_compute *compute, const nd_causal *attention);

#endif
