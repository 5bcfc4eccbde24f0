/* A tool as the reader takes it: [CLS] name : description [SEP], then name : description : options [SEP] for each
 * parameter, with the place of each probe. */
#ifndef ND_CARD_H
#define ND_CARD_H

#include "layout/form.h"
#include "layout/utterance.h"

/* A longer enum is shortlisted for each request. */
#define ND_MAX_CARD_OPTIONS 32

/* Encoding a card takes time that grows with the square of its length, and cannot be cancelled. */
#define ND_MAX_CARD_TOKENS 4096

/* A group's probe is followed by each of its slots' probes, and a slot's by those of its options. */
typedef struct {
    int group;
    int slot, option; /* -1 where it stands for no slot, or no option. */
    uint64_t features;
} nd_probe;

typedef struct {
    const nd_form *form;
    nd_sequence sequence;
    nd_probe *probes;
    nd_anchor *anchors; /* One for each probe. */
    int probe_count;
} nd_card;

/* With a null `utterance`, a long enum shows no options. False if memory ran out. */
bool nd_card_build(const nd_reader *reader, const nd_compute *compute, nd_arena *arena, const nd_form *form,
                   const nd_utterance *utterance, nd_card *card);

/* Fails if, for some request, the tool's card could be longer than ND_MAX_CARD_TOKENS. */
needle_status nd_card_check(const nd_reader *reader, const nd_form *form, needle_error *error);

/* A name as words: `setLight_level` gives `set Light level`. */
nd_str nd_spell_out(nd_arena *arena, nd_str name);

#endif
