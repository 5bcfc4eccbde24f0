/* Reads a request beside one tool: once to judge the tool, then again for each further call and each item of a list of
 * objects. python/needle/train/targets.py makes the same passes. */
#ifndef ND_CALLS_H
#define ND_CALLS_H

#include "decode/picks.h"
#include "decode/shelf.h"

#define ND_MAX_REPEATS 32 /* Calls to one tool, and items of one list of objects. */

/* An utterance after the lower layers. */
typedef struct {
    nd_utterance utterance;
    const float *lower;
    const nd_draft *before; /* The calls of the turn before, if the utterance has that turn. */
} nd_heard;

/* The functions here return false, or null, if the work has stopped. */
bool nd_hear(nd_work *work, const nd_text *texts, int text_count, const nd_draft *before, nd_heard *heard);

typedef struct {
    const nd_heard *heard;
    nd_card card;
    const nd_encoded *encoded;
    const nd_likeness *likeness;
    nd_sheet first;
    float logit;   /* That the tool is spoken of. */
    float *claims; /* For each token, the chance that it is in the tool's clause; 0 outside the request. */
} nd_candidate;

/* Makes the first pass. The candidate must not move afterwards. */
bool nd_consider(nd_work *work, nd_shelf *shelf, const nd_heard *heard, const nd_form *form, nd_candidate *candidate);

typedef enum { ND_EVERY_CALL, ND_FIRST_CALL, ND_FIRST_WITHOUT_ITEMS } nd_extent;

/* The tool's calls in spoken order, not yet assembled. Adds to the work's doubts. */
nd_draft *nd_read_calls(nd_work *work, const nd_candidate *candidate, nd_extent extent);

#endif
