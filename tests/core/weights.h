/* Random inputs for the kernels, the same to the bit on every platform. */
#ifndef WEIGHTS_H
#define WEIGHTS_H

#include "kernels/exact.h"

#include <math.h>
#include <stdlib.h>

#include "kernels/compute.h"

static uint32_t random_state = 1;

static inline uint32_t random_below(uint32_t limit) {
    random_state = random_state * 1664525u + 1013904223u;
    return (random_state >> 8) % limit;
}

/* Triangular in (-spread, spread). The caller frees them. */
static inline float *random_floats(size_t count, float spread) {
    float *values = malloc(count * sizeof(float) + 1);
    for (size_t i = 0; i < count; i++) {
        int32_t up = (int32_t)random_below(1 << 20), down = (int32_t)random_below(1 << 20);
        values[i] = (float)(up - down) * 0x1p-20f * spread;
    }
    return values;
}

static inline uint8_t *random_relations(size_t count) {
    uint8_t *relations = malloc(count);
    for (size_t i = 0; i < count; i++) relations[i] = (uint8_t)random_below(ND_RELATIONS);
    return relations;
}

/* Any bytes are valid quants. The scales have either sign and a magnitude in [1, 2) * 2^exponent. */
static inline nd_matrix random_matrix(int rows, int columns, int exponent) {
    size_t groups = nd_matrix_groups(rows, columns);
    uint8_t *quants = malloc(groups * 32);
    uint16_t *scales = malloc(groups * sizeof(uint16_t));
    for (size_t i = 0; i < groups * 32; i++) quants[i] = (uint8_t)random_below(256);
    for (size_t i = 0; i < groups; i++) {
        uint32_t draw = random_below(2048);
        scales[i] = (uint16_t)(draw / 1024 << 15 | (uint32_t)(exponent + 15) << 10 | draw % 1024);
    }
    return (nd_matrix){quants, scales, rows, columns};
}

static inline void free_matrix(nd_matrix matrix) {
    free((void *)matrix.quants);
    free((void *)matrix.scales);
}

/* One weight, read as docs/kernels.md describes the layout. */
static inline double weight_at(const nd_matrix *matrix, int row, int column) {
    size_t group = (size_t)(row / 16) * (size_t)(matrix->columns / 64) + (size_t)(column / 64);
    int pair = matrix->quants[group * 512 + column % 64 / 8 * 64 + row % 16 * 4 + column % 4];
    int nibble = column % 8 < 4 ? pair & 15 : pair >> 4;
    int half = matrix->scales[group * 16 + row % 16], exponent = half >> 10 & 31;
    double scale = exponent ? ldexp(1024 + (half & 1023), exponent - 25) : ldexp(half & 1023, -24);
    return (nibble < 8 ? nibble : nibble - 16) * (half >> 15 ? -scale : scale);
}

static inline double exact_gelu(double x) {
    return 0.5 * x * erfc(-x / sqrt(2.0));
}

/* |actual - expected| / |expected|, as vectors. */
static inline double relative_error(const float *actual, const double *expected, size_t count) {
    double error = 0, norm = 1e-300;
    for (size_t i = 0; i < count; i++) {
        error += (actual[i] - expected[i]) * (actual[i] - expected[i]);
        norm += expected[i] * expected[i];
    }
    return sqrt(error / norm);
}

/* FNV-1a, to compare the bits of results between platforms. */
static inline uint32_t add_to_digest(uint32_t digest, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) digest = (digest ^ ((const uint8_t *)data)[i]) * 16777619u;
    return digest;
}

#define MOST_COMPUTES 32

/* Every kernel set that runs here with each of several thread counts, the reference with one first. Ends with null. */
static inline void create_computes(nd_compute *computes[MOST_COMPUTES]) {
    static const int threads[] = {1, 2, 3, 8};
    int sets = 0;
    while (nd_kernels_available(sets)) sets++;
    while (sets--)
        for (size_t i = 0; i < ND_COUNT(threads); i++)
            if (nd_compute_create(nd_str_of(nd_kernels_available(sets)), threads[i], computes++, NULL)) abort();
    *computes = NULL;
}

#endif
