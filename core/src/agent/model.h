/* What stands behind a needle_model. */
#ifndef ND_MODEL_H
#define ND_MODEL_H

#include <stdatomic.h>

#include "generate/decoder.h"
#include "model/reader.h"

struct needle_model {
    atomic_int references;
    nd_file file;
    nd_str name, version;
    bool is_generator; /* It has a `decoder`, in place of a `reader`. */
    nd_decoder decoder;
    nd_reader reader;
    const nd_json *decoding;    /* The config's biases for decoding, or null. */
    const nd_json *calibration; /* The config's map from doubts to confidence, or null. */
};

needle_model *nd_model_retain(needle_model *model);

/* Copies `json` to the caller's buffer if it fits. */
needle_status nd_deliver(nd_str json, needle_output *output);

/* Writes and delivers a tree, unless building it ran `arena` out of memory. */
needle_status nd_deliver_tree(const nd_arena *arena, const nd_json *tree, needle_output *output);

#endif
