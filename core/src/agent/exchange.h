/* A request and what became of its calls. An agent remembers one, so its memory does not grow. */
#ifndef ND_EXCHANGE_H
#define ND_EXCHANGE_H

#include "decode/request.h"

typedef struct {
    nd_arena arena;
    nd_str turns[ND_MAX_EARLIER_TURNS]; /* The request, then the turns that it leans on, from the latest back. */
    int turn_count;
    nd_draft *drafts;
    bool open; /* Results for the proposed calls are still welcome. */
    nd_doubts doubts;
} nd_exchange;

void nd_exchange_clear(nd_exchange *exchange);

/* Whether a request and the location fit the window. */
bool nd_request_fits(const nd_reader *reader, nd_str request, nd_str location);

/* Reads a request that fits into `next`, whose arena is `work->kept`: in the light of `last` if it leans on that, and
 * otherwise exactly as a fresh agent would. False if the work has stopped. */
bool nd_exchange_read(nd_work *work, nd_shelf *shelf, const nd_index *index, const nd_exchange *last, nd_str request,
                      nd_str location, nd_exchange *next);

#endif
