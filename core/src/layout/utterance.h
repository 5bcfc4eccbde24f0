/* A request as the reader takes it: [CLS] request [SEP], then each earlier turn and the location, each with a [SEP]. */
#ifndef ND_UTTERANCE_H
#define ND_UTTERANCE_H

#include "model/reader.h"

#define ND_WINDOW 512 /* The most tokens that the reader takes at once. */
#define ND_MAX_EARLIER_TURNS 4
#define ND_MAX_TEXTS (ND_MAX_EARLIER_TURNS + 2)

typedef enum { ND_FROM_REQUEST, ND_FROM_EARLIER_TURN, ND_FROM_FACT, ND_FROM_RESULT } nd_source;

typedef struct {
    nd_str text;
    nd_source source;
} nd_text;

typedef struct {
    int text; /* Which text it is from; -1 for a token that none gave. */
    nd_range bytes;
    bool opens, closes; /* A value may start, or end, with it. */
} nd_word;

typedef struct {
    nd_text texts[ND_MAX_TEXTS]; /* The request, then earlier turns from the latest back, then the location. */
    int text_count;
    nd_sequence sequence;
    nd_word *words;    /* One for each token. */
    nd_span request;   /* The tokens of texts[0]. */
    const float *unit; /* The tokens' word embeddings. */
} nd_utterance;

/* False if memory ran out. The caller keeps the texts within the model's window. */
bool nd_utterance_build(const nd_reader *reader, const nd_compute *compute, nd_arena *arena, const nd_text *texts,
                        int text_count, nd_utterance *utterance);

/* The tokens that overlap some bytes of one text. Empty if there are none. */
nd_span nd_utterance_find(const nd_utterance *utterance, int text, nd_range bytes);

#endif
