/* The turns of a conversation, which the run loop takes too. */
#ifndef ND_TURN_H
#define ND_TURN_H

#include "agent/agent.h"

/* An outcome that is prose comes back still `writing`. */
nd_outcome nd_turn_request(needle_agent *agent, nd_str request, int max_new_tokens);

/* `results` is an array with an item for each proposed call. */
nd_outcome nd_turn_results(needle_agent *agent, const nd_json *results, int max_new_tokens);

/* What follows results: the calls that are now proposed, or else prose or `respond`. */
nd_outcome nd_turn_sequel(needle_agent *agent, int max_new_tokens);

/* The conversation as it stands: its proposed calls, or else `otherwise`. */
nd_outcome nd_turn_standing(needle_agent *agent, nd_type otherwise);

/* Parses results into the scratch arena. Null on failure, which `failure` then describes. */
nd_json *nd_parse_results(needle_agent *agent, nd_str text, nd_outcome *failure);

/* Takes a pending cancellation, and describes it. */
bool nd_take_cancellation(needle_agent *agent, nd_outcome *failure);

#endif
