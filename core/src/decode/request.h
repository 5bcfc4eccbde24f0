/* Turns a request into calls: ranks the tools, reads the likely ones, and settles which of them are meant. */
#ifndef ND_REQUEST_H
#define ND_REQUEST_H

#include "decode/calls.h"
#include "decode/index.h"

#define ND_MAX_CANDIDATES 16 /* Tools that are read beside one request. */

/* The functions here return false if the work has stopped. */
bool nd_take_gist(nd_work *work, const nd_heard *heard, nd_gist *gist);

/* Sets `drafts` to the calls that are spoken of, in spoken order and not yet assembled. The index must be filled. */
bool nd_read_request(nd_work *work, nd_shelf *shelf, const nd_index *index, const nd_heard *heard, const nd_gist *gist,
                     nd_draft **drafts);

/* Notes the doubts that assembled drafts raise, and finishes the rest. */
void nd_weigh_drafts(nd_work *work, const nd_utterance *utterance, const nd_draft *drafts);

#endif
