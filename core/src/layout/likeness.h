/* How like an utterance's words are to a card's: by their embeddings, their spelling and the model's glossary. */
#ifndef ND_LIKENESS_H
#define ND_LIKENESS_H

#include "layout/utterance.h"

/* What ties a word to a label, besides its embedding. */
typedef enum {
    ND_BY_SPELLING = 1, /* An abbreviation, initials, an inflection or a slip: `mon`, `DND`, `slow`, `kitchen`. */
    ND_BY_GLOSSARY = 2,
} nd_tie;

typedef struct {
    float cosine; /* Of the embeddings, but raised by a tie. 0 where the card's token is not worth matching. */
    uint8_t ties;
} nd_likeness;

/* [utterance tokens][card tokens]. Null if memory ran out. */
const nd_likeness *nd_compare_words(const nd_reader *reader, const nd_compute *compute, nd_arena *arena,
                                    const nd_utterance *utterance, const nd_sequence *card);

/* How nearly the utterance says a label, from 0 to 1: the mean over its tokens of the cosine with the likest word. */
float nd_label_likeness(const nd_reader *reader, const nd_utterance *utterance, const nd_likeness *table,
                        int card_tokens, nd_span label);

#endif
