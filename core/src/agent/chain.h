/* Look-up chains: a call that lacks an identifier waits for the result of another call that can supply it. */
#ifndef ND_CHAIN_H
#define ND_CHAIN_H

#include "decode/draft.h"

/* Whether a parameter is named as an id. */
bool nd_chain_is_id(nd_arena *scratch, const nd_slot *slot);

/* Whether `search` is named as a search, and as one for what a parameter of `tool` identifies. */
bool nd_chain_finds(nd_arena *scratch, const nd_tool *search, const nd_tool *tool, const nd_slot *slot);

/* Of the assembled drafts, marks as waiting those whose missing arguments the others can supply. */
void nd_chain_link(nd_arena *scratch, nd_draft *drafts);

/* `results` is an array with an item for each proposed draft, which become answered. Each waiting draft takes its
 * values from them, and is then proposed, held, or still waiting. */
void nd_chain_supply(nd_arena *arena, nd_arena *scratch, nd_draft *drafts, const nd_json *results);

#endif
