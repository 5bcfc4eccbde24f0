/* What every stage of one turn works with. */
#ifndef ND_WORK_H
#define ND_WORK_H

#include <stdatomic.h>

#include "decode/doubts.h"
#include "model/reader.h"
#include "values/values.h"

/* Settings of the decoder that are fitted after training, and kept in the model file under "decoding". All but the
 * first are added to logits. */
typedef struct {
    float route_floor;  /* The share of some token that a tool needs in order to be read. */
    float route_weight; /* Times the log of that share, for a tool. */
    float crowd;        /* Times the log of how many times over 8 tools there are, for each tool after the first. */
    float lean_weight;  /* Times the log of the chance that a request stands alone, where it must. */
    float tool, more, negated;
    float again;              /* Times what a further pass says of there being a further call or item. */
    float optional, required; /* For giving such a parameter a value. */
    float overlap;            /* For two arguments of a call that take the same words. */
    float split;              /* For a string that starts or ends inside a code, an address or a number. */
    float malformed;          /* For a string that breaks its format or pattern. */
    float unfit;              /* For a number or date that breaks the schema, where the words offer another. */
    float labelled;           /* For words that stand just after their parameter's name. */
    float record;             /* For a passage giving its record. */
} nd_biases;

nd_biases nd_biases_of(const nd_json *decoding);

typedef struct {
    const nd_reader *reader;
    nd_compute *compute;
    const nd_biases *biases;
    nd_setting setting;
    nd_arena *scratch; /* Lasts for the turn. */
    nd_arena *kept;    /* Lasts until the turn after. */
    atomic_bool *cancel;
    bool cancelled;
    const char *excess; /* Which limit the input has passed, or null. */
    nd_doubts doubts;
    int input_tokens;
    double prefill_seconds;
} nd_work;

/* Whether to go on. `allocated` is false if the caller has just run out of memory. */
bool nd_working(nd_work *work, bool allocated);

/* Stops the work because the input holds more than can be read, unless it has stopped already. */
void nd_exceed(nd_work *work, const char *excess);

#endif
