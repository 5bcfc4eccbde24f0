/* Ranks the tools for a request, so that only the likely ones are read beside it. */
#ifndef ND_ROUTE_H
#define ND_ROUTE_H

#include "decode/index.h"

#define ND_FEW_TOOLS 8 /* A catalogue of more is crowded. */

typedef struct {
    float share; /* Its largest of any token. Each token is divided among the tools, so every clause has its say. */
    int token;   /* The one that it has that share of. */
    float prior; /* What its likeness to the request adds to its logit. */
} nd_rank;

/* One for each tool. Null if memory ran out. */
nd_rank *nd_route(const nd_index *index, int tool_count, nd_work *work, const nd_utterance *utterance,
                  const nd_gist *gist);

#endif
