/* A Llama decoder on int4 weights. docs/generator.md describes its file. */
#ifndef ND_DECODER_H
#define ND_DECODER_H

#include "generate/bpe.h"
#include "kernels/causal.h"

#define ND_BATCH 32   /* The most tokens that are read at once. */
#define ND_CHOICES 40 /* The likeliest tokens, among which the next is chosen. */

/* A matrix, and the gains with which its input is spread. */
typedef struct {
    nd_matrix weight;
    const float *gains;
} nd_projection;

typedef struct {
    nd_projection qkv, out, up, down; /* The rows of `up` are the gate's, and then its own. */
} nd_decoder_layer;

/* A row for each token, as the sum of two matrices: `fine` holds what `coarse` rounded away. */
typedef struct {
    nd_matrix coarse, fine;
} nd_planes;

typedef struct {
    int width, hidden, depth, heads, key_heads, positions;
    float epsilon;
    int32_t open, close; /* The control tokens around a message. */
    nd_bpe tokenizer;
    nd_planes words, head; /* They may be the same. */
    const float *word_gains, *word_bias, *head_gains;
    const float *rotations;
    const nd_decoder_layer *layers;
} nd_decoder;

void nd_decoder_load(nd_decoder *decoder, nd_loader *loader);

/* One sequence's place in a decoder. */
typedef struct {
    uint8_t *cache;
    float *state;  /* [width], after the last token that was read. */
    float *logits; /* [vocabulary] */
} nd_decoding;

/* False if memory ran out. */
bool nd_decoding_open(nd_decoding *decoding, const nd_decoder *decoder);
void nd_decoding_free(nd_decoding *decoding);

/* Reads 1 to ND_BATCH tokens at position `start`, after those that the cache holds there. They must end within
 * `positions`. False if memory ran out. */
bool nd_decoder_read(const nd_decoder *decoder, nd_compute *compute, nd_decoding *decoding, const int32_t *ids,
                     int start, int count);

typedef struct {
    int32_t id;
    float logit;
} nd_choice;

/* Fills `logits` for the next token, and lists the choices with the likeliest first. Only their logits take in the
 * fine plane, so most of it is never read. False if memory ran out. */
bool nd_decoder_predict(const nd_decoder *decoder, nd_compute *compute, nd_decoding *decoding,
                        nd_choice choices[ND_CHOICES]);

#endif
