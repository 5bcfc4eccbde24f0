/* Look-up chains: a call that lacks an identifier waits for the result of another call that can supply it. */
#ifndef ND_CHAIN_H
#define ND_CHAIN_H

#include "decode/draft.h"

/* Of the assembled drafts, marks as waiting those whose missing arguments the others can supply. */
void nd_chain_link(nd_arena *scratch, nd_draft *drafts);

/* `results` is an array with an item for each proposed draft, which become answered. Each waiting draft takes its
 * values from them, and is then proposed, held, or still waiting. */
void nd_chain_supply(nd_arena *arena, nd_arena *scratch, nd_draft *drafts, const nd_json *results);

#endif
