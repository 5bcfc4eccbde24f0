/* What stands behind a needle_agent. */
#ifndef ND_AGENT_H
#define ND_AGENT_H

#include "agent/exchange.h"
#include "agent/prose.h"

typedef enum { ND_IDLE, ND_APPROVING, ND_EXECUTING, ND_STREAMING } nd_step;

/* A run in progress. */
typedef struct {
    nd_step step; /* What the caller was last asked to do: to `draft`, or else to go on with a stream. */
    nd_draft *draft;
    needle_run_options options;
    int rounds;
    float confidence;
    nd_arena arena;
    nd_json *round, *results; /* What this round's calls returned, and what all have. */
    nd_usage usage;
} nd_run;

struct needle_agent {
    needle_model *model;
    nd_compute *compute;
    nd_biases biases;
    nd_shelf shelf;
    nd_index index;
    nd_facts facts;
    atomic_bool cancel;

    nd_exchange exchange; /* The last request that was read. */
    nd_exchange spare;    /* Takes the next, so that a turn which fails loses nothing. */
    nd_run run;
    nd_prose prose;
    nd_outcome streamed; /* So far, while the step is ND_STREAMING. */
    nd_arena scratch;
    nd_buffer buffer;
    nd_str output;    /* The last, in `buffer` or static. */
    nd_doubts doubts; /* Those behind the last confidence. */
};

nd_work nd_agent_work(needle_agent *agent);

/* Ends a call of the API: writes `tree`, or `no_memory` if building or writing it failed, and releases the scratch. */
needle_status nd_agent_reply(needle_agent *agent, const nd_json *tree, nd_str no_memory, needle_output *output);

#endif
