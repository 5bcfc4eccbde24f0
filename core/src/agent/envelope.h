/* The JSON object that every turn returns. docs/contract.md describes it. */
#ifndef ND_ENVELOPE_H
#define ND_ENVELOPE_H

#include "agent/model.h"
#include "decode/draft.h"

typedef enum { ND_CALL, ND_REFUSE, ND_RESPOND, ND_TEXT, ND_ANSWER } nd_type;

typedef enum {
    ND_FINE,
    ND_PARSE_ERROR,
    ND_INVALID_UTF8,
    ND_INPUT_TOO_LARGE,
    ND_NO_GENERATOR,
    ND_CANCELLED,
    ND_OUT_OF_MEMORY,
} nd_fault;

typedef struct {
    double start; /* By nd_seconds. */
    double prefill_seconds, decode_seconds;
    int input_tokens;
    int output_tokens; /* Of prose. Those of calls are counted for the envelope. */
} nd_usage;

typedef struct {
    nd_type type;
    nd_fault fault;
    const char *error; /* Set with `fault`. */
    const nd_draft *drafts;
    float confidence; /* Negative for none. */
    nd_usage usage;
    const needle_model *writer; /* The generator, if the response is prose. */
    nd_str text;
    bool writing;   /* The text is not finished. */
    bool cut_short; /* It ended at a limit. */
} nd_outcome;

nd_outcome nd_failure(nd_fault fault, const char *error);

/* The failure of work that was cancelled, or else ran out of memory. */
nd_outcome nd_stoppage(bool cancelled);

/* {"name", "arguments"} */
nd_json *nd_call_json(nd_arena *arena, const nd_draft *draft);

nd_json *nd_envelope(nd_arena *arena, const needle_model *model, const nd_outcome *outcome);

/* The members of the envelope for when there is no memory to build one, for use between braces. */
#define ND_NO_MEMORY_MEMBERS                                                                                           \
    "\"type\":\"refuse\",\"success\":false,\"error\":\"out of memory\",\"error_code\":\"OUT_OF_MEMORY\","              \
    "\"function_calls\":[],\"reasoning\":\"out of memory\",\"confidence\":0.0,\"prefill_tps\":0.0,"                    \
    "\"decode_tps\":0.0,\"peak_ram_mb\":0.0,\"model\":{\"name\":\"\",\"version\":\"\"},"                               \
    "\"usage\":{\"input_tokens\":0,\"output_tokens\":0,\"latency_ms\":0.0},\"withheld\":[],\"amends\":false,"          \
    "\"evidence\":[]"

#endif
