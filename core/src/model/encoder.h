/* A BERT encoder on int4 weights, in which a sequence can attend to another's cached keys. */
#ifndef ND_ENCODER_H
#define ND_ENCODER_H

#include "kernels/compute.h"
#include "model/file.h"

typedef struct nd_layer nd_layer;

typedef struct {
    int width, heads, hidden, depth, vocabulary, positions;
    nd_matrix words, places; /* A row for each token id, and for each position. */
    const float *norm_gain, *norm_bias;
    const nd_layer *layers;
} nd_encoder;

/* A matrix and its bias: the tensors NAME.quants, NAME.scales and NAME.bias. */
typedef struct {
    nd_matrix weight;
    const float *bias;
} nd_linear;

typedef struct {
    const float *gain, *bias;
} nd_norm;

struct nd_layer {
    nd_linear qkv, out, up, down;
    nd_norm norm1, norm2;
};

nd_matrix nd_load_matrix(nd_loader *loader, int rows, int columns, const char *name);
nd_linear nd_load_linear(nd_loader *loader, int rows, int columns, const char *name);

void nd_encoder_load(nd_encoder *encoder, nd_loader *loader);

/* x[i] = LayerNorm(word ids[i] + place i). x: [count][width]. Each id must be below `vocabulary`, and `count` at most
 * `positions`. */
void nd_encoder_embed(const nd_encoder *encoder, const nd_compute *compute, const int32_t *ids, int count, float *x);

/* The bytes that one layer's keys and values take for `count` tokens: a multiple of 64. */
size_t nd_encoder_memory_size(const nd_encoder *encoder, int count);

/* `memory`, `biases` and `keep` have a part for each layer that is run. */
typedef struct {
    const void *memory; /* Another sequence's keys and values, or null. */
    int memory_count;
    const uint8_t *relations; /* [count][count + memory_count], own tokens first; or null. */
    const float *biases;      /* [heads][ND_RELATIONS], added to an attention score by its relation. */
    void *keep;               /* Receives this sequence's keys and values, or null. */
} nd_attending;

/* Runs layers [first, end) over x, [count][width], in place. `attending` may be null. False if memory ran out. */
bool nd_encoder_layers(const nd_encoder *encoder, nd_compute *compute, int first, int end, float *x, int count,
                       const nd_attending *attending);

#endif
