/* The arithmetic that models are written in. Every result is the same to the bit under each kernel set and thread
 * count. */
#ifndef ND_COMPUTE_H
#define ND_COMPUTE_H

#include "base/str.h"
#include "needle.h"

#define ND_GROUP 64 /* Columns that share a scale. */
#define ND_TILE 16  /* Rows that are stored interleaved. docs/kernels.md draws the layout. */

/* Int4 weights, mapped from the file. Rows are outputs. `columns` is a multiple of 64. */
typedef struct {
    const uint8_t *quants;
    const uint16_t *scales;
    int rows, columns;
} nd_matrix;

/* How many scales a matrix has. Each stands for ND_GROUP / 2 bytes of quants. */
static inline size_t nd_matrix_groups(int rows, int columns) {
    return (size_t)((rows + ND_TILE - 1) / ND_TILE * ND_TILE) * (size_t)(columns / ND_GROUP);
}

/* A kernel set, a thread pool and scratch memory. One caller at a time. */
typedef struct nd_compute nd_compute;

/* An empty `kernels` chooses the fastest set that the processor has. */
needle_status nd_compute_create(nd_str kernels, int threads, nd_compute **compute, needle_error *error);
void nd_compute_free(nd_compute *compute);
const char *nd_compute_kernels(const nd_compute *compute);

/* The name of each set that this processor can run, the fastest first; then null. */
const char *nd_kernels_available(int index);

/* Call when a request ends: the workers, which spin briefly between the steps of a request, sleep at once. */
void nd_compute_rest(nd_compute *compute);

/* Room for the caller's intermediate results, which the next call replaces. Null if memory ran out. */
float *nd_compute_scratch(nd_compute *compute, size_t floats);

/* Work on tokens [first, first + count) that needs no others. False if memory ran out. */
typedef bool nd_token_work(const void *job, nd_compute *compute, int first, int count);

/* Shares `count` tokens among the threads. A run's intermediate results stay with its core,
 * where sharing each product would pass them all between cores. False if memory ran out. */
bool nd_share_tokens(nd_compute *compute, nd_token_work *work, const void *job, int count);

typedef enum { ND_IDENTITY, ND_GELU } nd_activation;

/* y = activation(x weightᵀ + bias), with x quantised to int8 a row at a time. x: [count][columns], y: [count][rows].
 * `bias` may be null. False if memory ran out. */
bool nd_matmul(nd_compute *compute, const nd_matrix *weight, const float *bias, nd_activation activation,
               const float *x, int count, float *y);

/* x = LayerNorm(x + addend) over each row, with an epsilon of 1e-12. x and addend: [count][width]; `width` is a
 * multiple of 16. */
void nd_add_norm(const nd_compute *compute, float *x, const float *addend, const float *gain, const float *bias,
                 int count, int width);

#define ND_RELATIONS 16

/* The bytes that a token's query, key and value take once they are rounded to int8: a multiple of 64. */
size_t nd_rounded_size(int heads, int head_size);

/* qkv: [count][3][heads][head_size]. `rounded` is aligned to 4 bytes. */
void nd_round_qkv(const nd_compute *compute, int heads, int head_size, const float *qkv, int count, void *rounded);

/* Unmasked attention of a sequence to itself and to a memory. */
typedef struct {
    int heads, head_size; /* 32 or 64 */
    int count, memory_count;
    const void *rounded;      /* From nd_round_qkv. */
    const void *memory;       /* What another attention kept, of `memory_count` tokens. */
    const uint8_t *relations; /* [count][count + memory_count], each below ND_RELATIONS; or null. */
    const float *biases;      /* [heads][ND_RELATIONS] */
    void *keep;               /* Receives the keys and values, or null. Aligned to 4 bytes, as is `memory`. */
} nd_attention;

/* The bytes that `keep` receives: a multiple of 64. */
size_t nd_attention_memory_size(int heads, int head_size, int count);

/* Attends from tokens [first, first + count), on the caller's thread. output: [count][heads][head_size]. `keep` is
 * written by the call that has token 0. False if memory ran out. */
bool nd_attend(nd_compute *compute, const nd_attention *attention, int first, int count, float *output);

/* One row of a matrix, as floats. */
void nd_matrix_row(const nd_matrix *matrix, int row, float *out);

/* `length` is a multiple of 16. */
float nd_dot(const nd_compute *compute, const float *a, const float *b, int length);

/* Our own, because libm's differ between platforms. */
float nd_exp(float x);
float nd_log(float x);

#endif
