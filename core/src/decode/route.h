/* Ranks the tools for a request, so that only the likely ones are read beside it. */
#ifndef ND_ROUTE_H
#define ND_ROUTE_H

#include "decode/index.h"

/* For each tool, its largest share of any token of the request: each token is divided among the tools that it may be
 * about, so every clause has its say. Null if memory ran out. */
float *nd_route(const nd_index *index, int tool_count, nd_work *work, const nd_utterance *utterance,
                const nd_gist *gist);

#endif
