/* Sets an utterance beside one group of a card: the features of every token, and how each stands to each other. */
#ifndef ND_PAIRING_H
#define ND_PAIRING_H

#include "layout/card.h"
#include "layout/likeness.h"

typedef enum { ND_EARLIER_CALL, ND_LAST_CALL, ND_EARLIER_TURN } nd_when;

/* An argument of a call that is already made, in this turn or the one before. */
typedef struct {
    nd_when when;
    int slot, option; /* -1 for none. An argument of another tool has no slot. */
    nd_span tokens;
} nd_use;

typedef struct {
    int group;
    bool repeating;     /* This is for a second or later call, or item. */
    bool called_before; /* The turn before spoke of this tool. */
    const nd_use *uses;
    int use_count;
} nd_pass;

/* False if memory ran out. */
bool nd_pairing_build(const nd_reader *reader, nd_arena *arena, const nd_utterance *utterance, const nd_card *card,
                      const nd_likeness *likeness, const nd_pass *pass, nd_pairing *pairing);

#endif
