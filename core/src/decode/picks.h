/* The likeliest values of one slot, from the reader's logits. python/needle/train/losses.py trains the same
 * distributions. */
#ifndef ND_PICKS_H
#define ND_PICKS_H

#include "decode/draft.h"
#include "decode/work.h"
#include "layout/pairing.h"

#define ND_MAX_PICKS 6

/* One pass of the reader: an utterance beside one group of a card. */
typedef struct {
    const nd_utterance *utterance;
    const nd_card *card;
    nd_pairing pairing;
    nd_reading reading;
    nd_range clause; /* The tool's part of the request. */
} nd_sheet;

static inline const nd_probe *nd_sheet_probe(const nd_sheet *sheet, int at) {
    return &sheet->card->probes[sheet->pairing.anchors[at]];
}

typedef struct {
    float logit; /* Against the slot being absent. */
    nd_span tokens;
    int probe;             /* Of a chosen option. */
    const nd_json *option; /* That option, unless it is a boolean. */
    nd_value value;        /* Of a converted slot. */
} nd_pick;

typedef struct {
    nd_pick best[ND_MAX_PICKS]; /* The likeliest first. */
    int count;
    float any; /* The logit that the slot has some value, among these or not. */
} nd_picks;

/* For the slot whose probe is `at`. `taken` marks the tokens, and after them the probes, that are ruled out. */
nd_picks nd_pick_values(nd_work *work, const nd_sheet *sheet, int at, const bool *taken);

/* A pick as a filler, whose value is in the scratch arena. */
nd_filler nd_pick_filler(nd_work *work, const nd_sheet *sheet, int at, const nd_pick *pick);

#endif
