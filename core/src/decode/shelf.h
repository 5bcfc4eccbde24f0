/* An agent's tools, and a bounded cache of their encoded cards. */
#ifndef ND_SHELF_H
#define ND_SHELF_H

#include "decode/work.h"
#include "layout/card.h"

typedef struct nd_shelved nd_shelved;

typedef struct {
    nd_arena arena;
    nd_form *forms; /* In order of name. */
    int count;
    bool allows_text; /* Some tool does. */
    nd_shelved *cache;
    size_t bytes, budget;
    uint64_t clock;
} nd_shelf;

/* The shelf must be freed, also on failure. */
needle_status nd_shelf_open(nd_shelf *shelf, const nd_reader *reader, nd_str tools, size_t budget, needle_error *error);
void nd_shelf_free(nd_shelf *shelf);

/* Lays out a tool's card in `arena`, and encodes it unless the cache has it. The result lasts until the next trim, or
 * the next call for this tool. Null if the work has stopped. */
const nd_encoded *nd_shelf_take(nd_shelf *shelf, nd_work *work, nd_arena *arena, const nd_form *form,
                                const nd_utterance *utterance, nd_card *card);

/* Drops the cards that were used longest ago, until the rest fit the budget. */
void nd_shelf_trim(nd_shelf *shelf);

#endif
