#include "kernels/exact.h"

#include "generate/decoder.h"

#include <stdio.h>

#include "model/encoder.h"

#ifndef NEEDLE_NO_GENERATOR

#define MAX_WIDTH 8192

/* ---- Loading ---- */

static const float *load_floats(nd_loader *loader, int count, const char *name) {
    return nd_load_tensor(loader, ND_F32, (size_t)count, "%s", name);
}

static nd_projection load_projection(nd_loader *loader, int rows, int columns, int layer, const char *part) {
    char name[32];
    snprintf(name, sizeof name, "layers.%d.%s", layer, part);
    nd_projection projection = {.weight = nd_load_matrix(loader, rows, columns, name)};
    projection.gains = nd_load_tensor(loader, ND_F32, (size_t)columns, "%s.gains", name);
    return projection;
}

static nd_planes load_planes(nd_loader *loader, const nd_decoder *decoder, const char *coarse, const char *fine) {
    nd_planes planes = {.coarse = nd_load_matrix(loader, decoder->tokenizer.size, decoder->width, coarse)};
    planes.fine = nd_load_matrix(loader, decoder->tokenizer.size, decoder->width, fine);
    return planes;
}

static int32_t load_control(nd_loader *loader, const nd_bpe *tokenizer, const char *key) {
    int32_t id = nd_load_int(loader, key, 0, tokenizer->size - 1);
    if (loader->status == NEEDLE_OK && nd_bpe_bytes(tokenizer, id).length)
        nd_load_reject(loader, "its setting \"%s\" is not a control token", key);
    return id;
}

static int qkv_width(const nd_decoder *decoder) {
    return (decoder->heads + 2 * decoder->key_heads) * ND_HEAD_SIZE;
}

void nd_decoder_load(nd_decoder *decoder, nd_loader *loader) {
    *decoder = (nd_decoder){0};
    decoder->heads = nd_load_int(loader, "heads", 1, MAX_WIDTH / ND_HEAD_SIZE);
    decoder->key_heads = nd_load_int(loader, "key_heads", 1, decoder->heads);
    int width = decoder->width = decoder->heads * ND_HEAD_SIZE;
    int hidden = decoder->hidden = nd_load_int(loader, "hidden", ND_GROUP, 4 * MAX_WIDTH);
    decoder->depth = nd_load_int(loader, "depth", 1, 128);
    decoder->positions = nd_load_int(loader, "positions", ND_BATCH, 8192);
    if (decoder->heads % decoder->key_heads)
        nd_load_reject(loader, "%d heads cannot share %d key heads", decoder->heads, decoder->key_heads);

    nd_bpe_load(&decoder->tokenizer, loader);
    if (decoder->tokenizer.size < ND_CHOICES) nd_load_reject(loader, "its vocabulary is too small");
    decoder->open = load_control(loader, &decoder->tokenizer, "open");
    decoder->close = load_control(loader, &decoder->tokenizer, "close");

    decoder->head = load_planes(loader, decoder, "head.coarse", "head.fine");
    decoder->words =
        nd_load_int(loader, "tied", 0, 1) ? decoder->head : load_planes(loader, decoder, "words.coarse", "words.fine");
    decoder->head_gains = load_floats(loader, width, "head.gains");
    decoder->word_gains = load_floats(loader, width, "words.gains");
    decoder->word_bias = load_floats(loader, width, "words.bias");
    decoder->rotations = load_floats(loader, decoder->positions * ND_HEAD_SIZE, "rotations");
    const float *epsilon = load_floats(loader, 1, "epsilon");

    nd_decoder_layer *layers = nd_load_alloc(loader, (size_t)decoder->depth, sizeof *layers);
    if (!layers) return;
    for (int i = 0; i < decoder->depth; i++) {
        layers[i].qkv = load_projection(loader, qkv_width(decoder), width, i, "qkv");
        layers[i].out = load_projection(loader, width, width, i, "out");
        layers[i].up = load_projection(loader, 2 * hidden, width, i, "up");
        layers[i].down = load_projection(loader, width, hidden, i, "down");
    }
    decoder->epsilon = *epsilon;
    decoder->layers = layers;
}

/* ---- Reading ---- */

bool nd_decoding_open(nd_decoding *decoding, const nd_decoder *decoder) {
    uint64_t size = (uint64_t)decoder->depth * nd_causal_cache_size(decoder->key_heads, decoder->positions);
    decoding->cache = size == (size_t)size ? nd_alloc((size_t)size) : NULL;
    decoding->state = nd_alloc((size_t)decoder->width * sizeof(float));
    decoding->logits = nd_alloc((size_t)decoder->tokenizer.size * sizeof(float));
    if (decoding->cache && decoding->state && decoding->logits) return true;
    nd_decoding_free(decoding);
    return false;
}

void nd_decoding_free(nd_decoding *decoding) {
    nd_free(decoding->cache);
    nd_free(decoding->state);
    nd_free(decoding->logits);
    *decoding = (nd_decoding){0};
}

/* The rows are stored spread, and the Hadamard matrix is its own inverse but for a factor, which the gains hold. */
static void embed(const nd_decoder *decoder, nd_compute *compute, int32_t id, float *x, float *spare) {
    int width = decoder->width;
    nd_matrix_row(&decoder->words.coarse, id, x);
    nd_matrix_row(&decoder->words.fine, id, spare);
    for (int i = 0; i < width; i++) x[i] += spare[i], spare[i] = 1;
    nd_spread(compute, x, spare, 1, width, x);
    for (int i = 0; i < width; i++) x[i] = x[i] * decoder->word_gains[i] + decoder->word_bias[i];
}

static bool multiply(nd_compute *compute, const nd_matrix *weight, const float *x, int count, float *y) {
    return nd_matmul(compute, weight, NULL, ND_IDENTITY, x, count, y);
}

bool nd_decoder_read(const nd_decoder *decoder, nd_compute *compute, nd_decoding *decoding, const int32_t *ids,
                     int start, int count) {
    int width = decoder->width, hidden = decoder->hidden;
    size_t narrow = (size_t)count * width, input_size = (size_t)count * ND_MAX(width, hidden);
    size_t wide_size = (size_t)count * ND_MAX(qkv_width(decoder), 2 * hidden);
    /* The residual stream, what a block adds to it, the input of a matrix, and the output of a wide one. */
    float *x = nd_compute_scratch(compute, 2 * narrow + input_size + wide_size);
    if (!x) return false;
    float *added = x + narrow, *input = added + narrow, *wide = input + input_size;

    for (int i = 0; i < count; i++) embed(decoder, compute, ids[i], x + (size_t)i * width, input);
    memset(added, 0, narrow * sizeof(float));
    nd_causal attention = {decoder->heads, decoder->key_heads, start,           count, decoder->positions,
                           wide,           decoder->rotations, decoding->cache, input};

    for (int i = 0; i < decoder->depth; i++) {
        const nd_decoder_layer *layer = &decoder->layers[i];
        attention.cache = decoding->cache + i * nd_causal_cache_size(decoder->key_heads, decoder->positions);
        nd_spread_normed(compute, x, added, decoder->epsilon, layer->qkv.gains, count, width, input);
        if (!multiply(compute, &layer->qkv.weight, input, count, wide) || !nd_attend_causally(compute, &attention))
            return false;
        /* Of the last layer, the other tokens need only their keys and values. */
        size_t skipped = i == decoder->depth - 1 ? narrow - width : 0;
        if (skipped) x += skipped, input += skipped, count = 1;
        nd_spread(compute, input, layer->out.gains, count, width, input);
        if (!multiply(compute, &layer->out.weight, input, count, added)) return false;

        nd_spread_normed(compute, x, added, decoder->epsilon, layer->up.gains, count, width, input);
        if (!multiply(compute, &layer->up.weight, input, count, wide)) return false;
        nd_spread_gated(compute, wide, layer->down.gains, count, hidden, input);
        if (!multiply(compute, &layer->down.weight, input, count, added)) return false;
    }
    nd_spread_normed(compute, x, added, decoder->epsilon, decoder->head_gains, 1, width, decoding->state);
    return true;
}

/* ---- Predicting ---- */

/* Puts a choice among the `count` before it, which are in order. Of equals, the earlier stays first. */
static void insert(nd_choice *choices, int count, nd_choice choice) {
    for (; count && choice.logit > choices[count - 1].logit; count--) choices[count] = choices[count - 1];
    choices[count] = choice;
}

/* The tile of rows that holds `row`. */
static nd_matrix tile_of(const nd_matrix *matrix, int row) {
    size_t groups = nd_matrix_groups(row - row % ND_TILE, matrix->columns);
    return (nd_matrix){matrix->quants + groups * (ND_GROUP / 2), matrix->scales + groups, ND_TILE, matrix->columns};
}

bool nd_decoder_predict(const nd_decoder *decoder, nd_compute *compute, nd_decoding *decoding,
                        nd_choice choices[ND_CHOICES]) {
    float *logits = decoding->logits;
    if (!multiply(compute, &decoder->head.coarse, decoding->state, 1, logits)) return false;
    for (int32_t id = 0; id < ND_CHOICES; id++) insert(choices, id, (nd_choice){id, logits[id]});
    for (int32_t id = ND_CHOICES, size = decoder->tokenizer.size; id < size; id++)
        if (logits[id] > choices[ND_CHOICES - 1].logit) insert(choices, ND_CHOICES - 1, (nd_choice){id, logits[id]});

    for (int i = 0; i < ND_CHOICES; i++) {
        int32_t id = choices[i].id;
        nd_matrix tile = tile_of(&decoder->head.fine, id);
        float rest[ND_TILE];
        if (!multiply(compute, &tile, decoding->state, 1, rest)) return false;
        logits[id] += rest[id % ND_TILE];
        insert(choices, i, (nd_choice){id, logits[id]});
    }
    return true;
}

#endif
