#include "kernels/exact.h"

#include "model/reader.h"

#include <math.h>

#include "base/error.h"

static const float POINT_SCALE = 0.125f;

void nd_reader_load(nd_reader *reader, nd_loader *loader) {
    const nd_encoder *encoder = &reader->encoder;
    nd_encoder_load(&reader->encoder, loader);
    nd_wordpiece_load(&reader->tokenizer, loader);
    if (loader->status != NEEDLE_OK) return;
    if (reader->tokenizer.size > encoder->vocabulary || encoder->width % (16 * ND_POINT_COUNT) ||
        encoder->positions < 512) {
        loader->status = nd_fail(loader->error, NEEDLE_INVALID_MODEL, "the model's sizes do not fit together");
        return;
    }
    int width = encoder->width;
    reader->shared = nd_load_int(loader, "shared", 0, encoder->depth - 1);
    reader->common = nd_load_int(loader, "common", 0, encoder->vocabulary);
    reader->near = (float)nd_load_int(loader, "near_percent", 0, 100) / 100;
    reader->same = (float)nd_load_int(loader, "same_percent", 0, 100) / 100;
    reader->glossary = nd_json_get(loader->file->header, "glossary") ? nd_load_bytes(loader, "glossary") : ND_STR("");
    size_t upper_heads = (size_t)(encoder->depth - reader->shared) * (size_t)encoder->heads;
    reader->features = nd_load_tensor(loader, ND_F32, ND_FEATURE_COUNT * (size_t)width, "features");
    reader->relations = nd_load_tensor(loader, ND_F32, upper_heads * ND_RELATIONS, "relations");
    reader->scalars = nd_load_tensor(loader, ND_F32, ND_SCALAR_COUNT, "scalars");
    reader->token = nd_load_linear(loader, width, width, "token");
    reader->key = nd_load_linear(loader, width, width, "key");
    reader->hidden = nd_load_linear(loader, width, width, "hidden");
    reader->verdict = nd_load_linear(loader, ND_VERDICT_COUNT, width, "verdict");
}

static float *new_rows(nd_arena *arena, int count, int width) {
    return ND_NEW(arena, float, (size_t)count *(size_t)width);
}

/* Blocks of 16 let the compiler vectorise these loops; every width is a multiple of that. */
static void add_scaled(float *restrict to, const float *restrict from, float scale, int width) {
    for (int block = 0; block < width; block += 16)
        for (int i = 0; i < 16; i++) to[block + i] += scale * from[block + i];
}

static void normalise(const nd_compute *compute, float *row, int width) {
    float scale = 1 / sqrtf(nd_dot(compute, row, row, width) + 1e-12f);
    for (int block = 0; block < width; block += 16)
        for (int i = 0; i < 16; i++) row[block + i] *= scale;
}

static void add_mean(float *to, const float *x, nd_span span, float weight, int width) {
    for (int i = span.start; i < span.end; i++)
        add_scaled(to, x + (size_t)i * width, weight / (float)(span.end - span.start), width);
}

static void add_features(const nd_reader *reader, float *x, const uint64_t *features, int count) {
    int width = reader->encoder.width;
    for (int i = 0; i < count; i++)
        for (int bit = 0; bit < ND_FEATURE_COUNT; bit++)
            if (features[i] >> bit & 1) add_scaled(x + (size_t)i * width, reader->features + bit * width, 1, width);
}

static float *apply(nd_compute *compute, nd_arena *arena, const nd_linear *linear, nd_activation activation,
                    const float *x, int count) {
    float *y = x ? new_rows(arena, count, linear->weight.rows) : NULL;
    return y && nd_matmul(compute, &linear->weight, linear->bias, activation, x, count, y) ? y : NULL;
}

static float *verdicts(const nd_reader *reader, nd_compute *compute, nd_arena *arena, const float *x, int count) {
    const float *hidden = apply(compute, arena, &reader->hidden, ND_GELU, x, count);
    return apply(compute, arena, &reader->verdict, ND_IDENTITY, hidden, count);
}

float *nd_reader_lower(const nd_reader *reader, nd_compute *compute, nd_arena *arena, const nd_sequence *sequence) {
    const nd_encoder *encoder = &reader->encoder;
    float *x = new_rows(arena, sequence->count, encoder->width);
    if (!x) return NULL;
    /* Only a card with very many parameters outruns the positions, which then start again. */
    for (int at = 0; at < sequence->count; at += encoder->positions)
        nd_encoder_embed(encoder, compute, sequence->ids + at, ND_MIN(encoder->positions, sequence->count - at),
                         x + (size_t)at * encoder->width);
    return nd_encoder_layers(encoder, compute, 0, reader->shared, x, sequence->count, NULL) ? x : NULL;
}

/* Runs the upper layers on a sequence alone, keeping their keys and values in `memory` unless that is null. */
static bool upper_alone(const nd_reader *reader, nd_compute *compute, const nd_sequence *sequence, float *x,
                        uint8_t *memory) {
    const nd_encoder *encoder = &reader->encoder;
    add_features(reader, x, sequence->features, sequence->count);
    return nd_encoder_layers(encoder, compute, reader->shared, encoder->depth, x, sequence->count,
                             &(nd_attending){.keep = memory});
}

nd_encoded *nd_reader_encode(const nd_reader *reader, nd_compute *compute, nd_arena *scratch, const nd_sequence *card,
                             const nd_anchor *anchors, int anchor_count) {
    enum { HEAD = 64 }; /* Room for the struct that keeps what follows aligned. */
    const nd_encoder *encoder = &reader->encoder;
    int width = encoder->width;
    size_t floats = (size_t)(1 + anchor_count) * (size_t)width * sizeof(float);
    size_t size =
        HEAD + floats + (size_t)(encoder->depth - reader->shared) * nd_encoder_memory_size(encoder, card->count);
    float *x = nd_reader_lower(reader, compute, scratch, card);
    uint8_t *block = x ? nd_alloc(size) : NULL;
    if (!block) return NULL;

    float *vector = memset(block + HEAD, 0, floats), *seeds = vector + width;
    for (int i = 0; i < anchor_count; i++) {
        add_mean(seeds + (size_t)i * width, x, anchors[i].label, 0.5f, width);
        add_mean(seeds + (size_t)i * width, x, anchors[i].segment, 0.5f, width);
    }
    if (!upper_alone(reader, compute, card, x, block + HEAD + floats)) {
        nd_free(block);
        return NULL;
    }
    add_mean(vector, x, anchors[0].segment, 1, width);
    add_mean(vector, x, (nd_span){0, card->count}, 1, width);
    normalise(compute, vector, width);

    nd_encoded *encoded = (void *)block;
    *encoded = (nd_encoded){size, card->count, vector, seeds, block + HEAD + floats};
    return encoded;
}

bool nd_reader_gist(const nd_reader *reader, nd_compute *compute, nd_arena *arena, const nd_sequence *request,
                    const float *lower, nd_gist *gist) {
    int width = reader->encoder.width, count = request->count;
    float *x = new_rows(arena, count, width), *mean = new_rows(arena, 1, width);
    if (!x || !mean) return false;
    memcpy(x, lower, (size_t)count * (size_t)width * sizeof(float));
    if (!upper_alone(reader, compute, request, x, NULL)) return false;
    const float *verdict = verdicts(reader, compute, arena, x, 1);
    if (!verdict) return false;

    add_mean(mean, x, (nd_span){0, count}, 1, width);
    for (int i = 0; i < count; i++) {
        add_scaled(x + (size_t)i * width, mean, 1, width);
        normalise(compute, x + (size_t)i * width, width);
    }
    *gist = (nd_gist){x, verdict[ND_VERDICT_FOLLOWS]};
    return true;
}

bool nd_reader_read(const nd_reader *reader, nd_compute *compute, nd_arena *arena, const float *lower,
                    const nd_encoded *card, const nd_pairing *pairing, nd_reading *reading) {
    const nd_encoder *encoder = &reader->encoder;
    int width = encoder->width, tokens = pairing->token_count, probes = pairing->probe_count;
    float *x = new_rows(arena, tokens + probes, width);
    if (!x) return false;
    float *probe_x = x + (size_t)tokens * width;
    memcpy(x, lower, (size_t)tokens * (size_t)width * sizeof(float));
    for (int p = 0; p < probes; p++)
        memcpy(probe_x + (size_t)p * width, card->seeds + (size_t)pairing->anchors[p] * width, width * sizeof(float));
    add_features(reader, x, pairing->features, tokens + probes);

    nd_attending attending = {card->memory, card->count, pairing->relations, .biases = reader->relations};
    if (!nd_encoder_layers(encoder, compute, reader->shared, encoder->depth, x, tokens + probes, &attending))
        return false;

    /* A probe points at a token by a dot product: one third of the width each for start, end and inside. */
    const float *targets = apply(compute, arena, &reader->token, ND_IDENTITY, x, tokens);
    const float *keys = apply(compute, arena, &reader->key, ND_IDENTITY, probe_x, probes);
    *reading = (nd_reading){tokens, verdicts(reader, compute, arena, probe_x, probes),
                            new_rows(arena, probes * ND_POINT_COUNT, tokens)};
    if (!targets || !keys || !reading->verdicts || !reading->points) return false;
    int part = width / ND_POINT_COUNT;
    float *point = reading->points;
    for (int p = 0; p < probes; p++)
        for (int at = 0; at < width; at += part)
            for (int i = 0; i < tokens; i++)
                *point++ = POINT_SCALE * nd_dot(compute, keys + p * width + at, targets + i * width + at, part);
    return true;
}

float *nd_reader_words(const nd_reader *reader, const nd_compute *compute, nd_arena *arena, const int32_t *ids,
                       int count) {
    int width = reader->encoder.width;
    float *words = new_rows(arena, count, width);
    for (int i = 0; words && i < count; i++) {
        nd_matrix_row(&reader->encoder.words, ids[i], words + (size_t)i * width);
        normalise(compute, words + (size_t)i * width, width);
    }
    return words;
}
