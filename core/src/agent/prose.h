/* The prose of `answer` and `text` responses: what the generator is asked, and the outcome of its reply. */
#ifndef ND_PROSE_H
#define ND_PROSE_H

#include "agent/envelope.h"
#include "agent/facts.h"
#include "generate/chat.h"

typedef struct {
    needle_model *generator; /* Or null. */
    nd_chat chat;
    nd_buffer findings; /* What tools that allow text have returned for the last request. */
} nd_prose;

/* Takes a generator, or null, in place of the last one, whose conversation is forgotten. */
void nd_prose_set_generator(nd_prose *prose, needle_model *generator);

void nd_prose_reset(nd_prose *prose);

/* Notes the results, an item for each proposed call, of the tools that allow text. */
void nd_prose_note(nd_prose *prose, const nd_draft *drafts, const nd_json *results);

/* Has the generator read a request and the findings. The outcome is a failure, or is `writing`. */
nd_outcome nd_prose_begin(nd_prose *prose, nd_arena *scratch, const nd_facts *facts, nd_type type, nd_str request,
                          int max_new_tokens);

/* Takes an outcome that is `writing` a token further. */
void nd_prose_step(nd_prose *prose, nd_outcome *outcome);

#endif
