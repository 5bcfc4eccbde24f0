/* The reader: an encoder that reads a request against a tool's cached description, and points at the arguments.
 *
 * A tool's card is encoded once. A request goes through the lower layers once. It then goes through the upper layers
 * alone, to rank the tools, and once for each call, beside probes: a token for the tool, each parameter and each
 * option. The heads read the probes. python/needle/train/network.py is the same arithmetic in PyTorch. */
#ifndef ND_READER_H
#define ND_READER_H

#include "model/encoder.h"
#include "model/glossary.h"
#include "model/wordpiece.h"

#define ND_FEATURE_COUNT 64

/* Tokens [start, end). */
typedef struct {
    int start, end;
} nd_span;

/* A bit of `features` adds a learnt vector to a token as it enters the upper layers. */
typedef struct {
    int32_t *ids;
    uint64_t *features;
    int count;
} nd_sequence;

/* Where a probe stands in its card. */
typedef struct {
    nd_span label;   /* The name of the tool, parameter or option. */
    nd_span segment; /* That, with its description. */
} nd_anchor;

typedef struct {
    nd_encoder encoder;
    nd_wordpiece tokenizer;
    nd_str glossary;
    int shared;             /* The lower layers. */
    int32_t common;         /* Ids below it are single characters and the commonest words. */
    float near, same;       /* Cosines from which two word embeddings are related, and much the same. */
    const float *features;  /* [ND_FEATURE_COUNT][width] */
    const float *relations; /* [depth - shared][heads][ND_RELATIONS] */
    nd_linear token, key, hidden, verdict;
    const float *scalars; /* By nd_scalar. */
} nd_reader;

typedef enum {
    ND_ROUTE_MEANING,
    ND_ROUTE_WORD,
    ND_ROUTE_WORDS,
    ND_RIVALRY,
    ND_AFFINITY, /* A tool's logit gains this times how far its best ranking logit exceeds the pivot. */
    ND_AFFINITY_PIVOT,
    ND_SCALAR_COUNT,
} nd_scalar;

/* What the verdict head says of a token. Each is a logit. */
typedef enum {
    ND_VERDICT_MAIN, /* Of a tool or list: it is spoken of, or again. Of a parameter: it is absent. Of an option: it is
                        chosen. */
    ND_VERDICT_NEGATED, /* The call is forbidden or taken back. */
    ND_VERDICT_MORE,    /* Another call to this tool follows. */
    ND_VERDICT_AMENDS,  /* The call corrects the turn before. */
    ND_VERDICT_FOLLOWS, /* Of the request alone: it leans on an earlier turn. */
    ND_VERDICT_COUNT = 16,
} nd_verdict;

typedef enum { ND_POINT_START, ND_POINT_END, ND_POINT_INSIDE, ND_POINT_COUNT } nd_point;

void nd_reader_load(nd_reader *reader, nd_loader *loader);

/* An encoded card: one block, released with nd_free. */
typedef struct {
    size_t size;
    int count;
    const float *vector; /* [width], of unit length: the tool's meaning, for ranking. */
    const float *seeds;  /* [anchors][width]: what each probe starts from. */
    const uint8_t *memory;
} nd_encoded;

/* Here and below, null or false means that memory ran out. */
nd_encoded *nd_reader_encode(const nd_reader *reader, nd_compute *compute, nd_arena *scratch, const nd_sequence *card,
                             const nd_anchor *anchors, int anchor_count);

/* The states after the lower layers: [count][width]. */
float *nd_reader_lower(const nd_reader *reader, nd_compute *compute, nd_arena *arena, const nd_sequence *sequence);

typedef struct {
    float *queries; /* [count][width], of unit length: what each token is about, to compare with a tool's vector. */
    float follows;
} nd_gist;

bool nd_reader_gist(const nd_reader *reader, nd_compute *compute, nd_arena *arena, const nd_sequence *request,
                    const float *lower, nd_gist *gist);

/* A request beside some probes of one card. */
typedef struct {
    int token_count, probe_count;
    int *anchors;       /* [probe_count] */
    uint64_t *features; /* [token_count + probe_count] */
    uint8_t *relations; /* [token_count + probe_count][token_count + probe_count + card tokens] */
} nd_pairing;

typedef struct {
    int token_count;
    float *verdicts; /* [probe_count][ND_VERDICT_COUNT] */
    float *points;   /* [probe_count][ND_POINT_COUNT][token_count] */
} nd_reading;

bool nd_reader_read(const nd_reader *reader, nd_compute *compute, nd_arena *arena, const float *lower,
                    const nd_encoded *card, const nd_pairing *pairing, nd_reading *reading);

static inline float nd_reading_verdict(const nd_reading *reading, int probe, nd_verdict verdict) {
    return reading->verdicts[probe * ND_VERDICT_COUNT + (int)verdict];
}

static inline const float *nd_reading_points(const nd_reading *reading, int probe, nd_point point) {
    return reading->points + (size_t)(probe * ND_POINT_COUNT + (int)point) * (size_t)reading->token_count;
}

/* Word embeddings of unit length, for comparing words: [count][width]. */
float *nd_reader_words(const nd_reader *reader, const nd_compute *compute, nd_arena *arena, const int32_t *ids,
                       int count);

#endif
