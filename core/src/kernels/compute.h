/* The arithmetic that models are written in. Every result is the same to the bit under each kernel set and thread
 * count. */
#ifndef ND_COMPUTE_H
#define ND_COMPUTE_H

#include "base/str.h"
#include "needle.h"

/* Int4 weights, mapped from the file. Rows are outputs. `columns` is a multiple of 64. */
typedef struct {
    const uint8_t *quants;
    const uint16_t *scales;
    int rows, columns;
} nd_matrix;

/* A kernel set, a thread pool and scratch memory. One caller at a time. */
typedef struct nd_compute nd_compute;

/* An empty `kernels` chooses the fastest set that the processor has. */
needle_status nd_compute_create(nd_str kernels, int threads, nd_compute **compute, needle_error *error);
void nd_compute_free(nd_compute *compute);
const char *nd_compute_kernels(const nd_compute *compute);

typedef enum { ND_IDENTITY, ND_GELU } nd_activation;

/* y = activation(x weightᵀ + bias), with x quantised to int8 a row at a time. x: [count][columns], y: [count][rows].
 * `bias` may be null. False if memory ran out. */
bool nd_matmul(nd_compute *compute, const nd_matrix *weight, const float *bias, nd_activation activation,
               const float *x, int count, float *y);

/* One row of a matrix, as floats. */
void nd_matrix_row(const nd_matrix *matrix, int row, float *out);

/* `length` is a multiple of 16. */
float nd_dot(const nd_compute *compute, const float *a, const float *b, int length);

/* Our own, because libm's differ between platforms. */
float nd_exp(float x);
float nd_log(float x);

#endif
