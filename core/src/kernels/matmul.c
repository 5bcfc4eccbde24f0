/* Cuts a matrix product into blocks of tokens and tiles of rows, and shares them among the threads. */
#include "kernels/exact.h"

#include "kernels/engine.h"

#define TOKENS_PER_TASK 8     /* When quantising. It divides ND_BLOCK. */
#define TASKS_PER_THREAD 6    /* More than one, so that a slow core takes fewer. */
#define SMALLEST_TASK 100000u /* Multiply-adds that repay handing them to another thread. */

typedef struct {
    const nd_set *set;
    const nd_matrix *weight;
    const float *bias, *x;
    float *y;
    nd_activation activation;
    int count, tiles;
    int slices; /* Tasks for each block. */
    uint8_t *blocks;
} product;

static size_t block_size(int groups, int stride) {
    return nd_whole_lines((size_t)stride * (groups * (ND_GROUP + sizeof(int32_t)) + sizeof(float)));
}

static nd_block block_of(const product *product, int index) {
    nd_block block = {.count = ND_MIN(ND_BLOCK, product->count - index * ND_BLOCK),
                      .groups = product->weight->columns / ND_GROUP};
    block.stride = block.count + block.count % 2;
    block.quants = (int8_t *)product->blocks + index * block_size(block.groups, ND_BLOCK);
    block.offsets = (int32_t *)(block.quants + block.groups * block.stride * ND_GROUP);
    block.scales = (float *)(block.offsets + block.groups * block.stride);
    return block;
}

static void quantize_tokens(const void *job, int task, int thread) {
    (void)thread;
    const product *product = job;
    int index = task * TOKENS_PER_TASK / ND_BLOCK;
    nd_block block = block_of(product, index);
    int first = task * TOKENS_PER_TASK % ND_BLOCK, last = ND_MIN(first + TOKENS_PER_TASK, block.count);
    product->set->steps->quantize(&block, product->x + (size_t)index * ND_BLOCK * product->weight->columns, first,
                                  last);
    if (last % 2) {
        for (int group = 0; group < block.groups; group++)
            memset(block.quants + (group * block.stride + last) * ND_GROUP, 0, ND_GROUP);
        last++;
    }
    if (product->set->arrange) product->set->arrange(&block, first, last);
}

static void multiply_tile(const product *product, const nd_block *block, int tile, float *sums, float *y) {
    static const float no_bias[ND_TILE];
    const nd_set *set = product->set;
    const nd_matrix *weight = product->weight;
    size_t first_group = (size_t)tile * block->groups;
    set->multiply(weight->quants + first_group * ND_GROUP_BYTES, weight->scales + first_group * ND_TILE, block, sums);

    int row = tile * ND_TILE, rows = weight->rows - row;
    const float *bias = product->bias ? product->bias + row : no_bias;
    if (rows >= ND_TILE) {
        set->steps->finish(block, sums, bias, product->activation, y + row, weight->rows);
        return;
    }
    float padded_bias[ND_TILE] = {0}, padded_y[ND_BLOCK * ND_TILE];
    memcpy(padded_bias, bias, rows * sizeof(float));
    set->steps->finish(block, sums, padded_bias, product->activation, padded_y, ND_TILE);
    for (int token = 0; token < block->count; token++)
        memcpy(y + (size_t)token * weight->rows + row, padded_y + token * ND_TILE, rows * sizeof(float));
}

static void multiply_slice(const void *job, int task, int thread) {
    (void)thread;
    const product *product = job;
    int index = task / product->slices, slice = task % product->slices;
    nd_block block = block_of(product, index);
    float *y = product->y + (size_t)index * ND_BLOCK * product->weight->rows;
    int first = product->tiles * slice / product->slices, last = product->tiles * (slice + 1) / product->slices;
    _Alignas(64) float sums[ND_BLOCK * ND_TILE] = {0};
    for (int tile = first; tile < last; tile++) multiply_tile(product, &block, tile, sums, y);
}

static int count_slices(const product *product, int threads) {
    if (threads == 1) return 1;
    unsigned tile_work = (unsigned)(ND_TILE * product->weight->columns * ND_MIN(product->count, ND_BLOCK));
    int worthwhile = product->tiles / (int)(SMALLEST_TASK / tile_work + 1);
    return ND_MAX(1, ND_MIN(worthwhile, threads * TASKS_PER_THREAD));
}

bool nd_matmul(nd_compute *compute, const nd_matrix *weight, const float *bias, nd_activation activation,
               const float *x, int count, float *y) {
    if (count == 0) return true;
    int groups = weight->columns / ND_GROUP, blocks = (count + ND_BLOCK - 1) / ND_BLOCK;
    product product = {.set = compute->set,
                       .weight = weight,
                       .bias = bias,
                       .x = x,
                       .y = y,
                       .activation = activation,
                       .count = count,
                       .tiles = (weight->rows + ND_TILE - 1) / ND_TILE,
                       .blocks = nd_room_reserve(&compute->work, blocks * block_size(groups, ND_BLOCK))};
    if (!product.blocks) return false;
    product.slices = count_slices(&product, compute->threads);
    nd_pool_run(compute->pool, quantize_tokens, &product, (count + TOKENS_PER_TASK - 1) / TOKENS_PER_TASK);
    nd_pool_run(compute->pool, multiply_slice, &product, blocks * product.slices);
    return true;
}

/* Four nibbles are masked where they lie in their word, and brought down by an exact product. */
void nd_matrix_row(const nd_matrix *matrix, int row, float *out) {
    typedef int32_t ints __attribute__((vector_size(16)));
    typedef float floats __attribute__((vector_size(16)));
    const ints nibbles = {0xF, 0xF00, 0xF0000, 0xF000000};
    const floats places = {1, 0x1p-8f, 0x1p-16f, 0x1p-24f};
    int groups = matrix->columns / ND_GROUP;
    size_t first = (size_t)(row / ND_TILE) * groups;
    for (size_t group = first; group < first + groups; group++) {
        float scale = nd_half(matrix->scales[group * ND_TILE + row % ND_TILE]);
        for (int step = 0; step < ND_STEPS; step++) {
            uint32_t word;
            memcpy(&word, matrix->quants + group * ND_GROUP_BYTES + step * ND_STEP_BYTES + row % ND_TILE * 4, 4);
            for (int half = 0; half < 2; half++, out += 4) {
                ints raised = nibbles & (int32_t)((word ^ 0x88888888) >> 4 * half);
                floats values = (__builtin_convertvector(raised, floats) * places - 8) * scale;
                memcpy(out, &values, sizeof values);
            }
        }
    }
}
