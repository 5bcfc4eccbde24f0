/* What a turn's confidence is worked out from. A model file holds a weight for each, so add to the end. */
#ifndef ND_DOUBTS_H
#define ND_DOUBTS_H

#include "base/json.h"

typedef enum {
    ND_DOUBT_ONE,       /* Always 1. */
    ND_DOUBT_ODDS,      /* The logit of the raw score. */
    ND_DOUBT_TOOLS,     /* The log of the model's chance for this set of tools, */
    ND_DOUBT_ARGUMENTS, /* for these arguments, */
    ND_DOUBT_VERDICTS,  /* and for its yes-or-no answers. The raw score is the product of the three chances. */
    ND_DOUBT_CALLS,     /* log(1 + calls) */
    ND_DOUBT_WITHHELD,  /* 1 if any is withheld. */
    ND_DOUBT_FILLED,    /* log(1 + arguments) */
    ND_DOUBT_COPIED,    /* log(1 + tokens copied) */
    ND_DOUBT_UNUSED,    /* log(1 + numbers and quoted words that gave no argument) */
    ND_DOUBT_LENGTH,    /* log(1 + tokens of the request) */
    ND_DOUBT_SHARE,     /* The log of the least share of any token that a called tool was ranked with. */
    ND_DOUBT_UNCLAIMED, /* The share of the request that is no called tool's clause. */
    ND_DOUBT_LEANS,     /* The chance that the request leans on an earlier turn. */
    ND_DOUBT_COUNT,
} nd_doubt;

typedef struct {
    float of[ND_DOUBT_COUNT];
} nd_doubts;

/* Sets the doubts that follow from the others. */
void nd_doubts_finish(nd_doubts *doubts);

/* The chance that the response is right. `calibration` has the weights of two logistic models, "calls" and "refusal".
 * Where it is null, this is the raw score. */
float nd_confidence(const nd_doubts *doubts, const nd_json *calibration, bool has_calls);

#endif
