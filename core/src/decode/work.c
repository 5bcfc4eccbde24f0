#include "decode/work.h"

static float bias(const nd_json *decoding, const char *key, float otherwise) {
    const nd_json *value = nd_json_get(decoding, key);
    bool usable = value && value->type == ND_JSON_NUMBER && value->number >= -100 && value->number <= 100;
    return usable ? (float)value->number : otherwise;
}

nd_biases nd_biases_of(const nd_json *decoding) {
    return (nd_biases){
        .route_floor = bias(decoding, "route_floor", 0.05f),
        .route_weight = bias(decoding, "route_weight", 1),
        .crowd = bias(decoding, "crowd", -1),
        .lean_weight = bias(decoding, "lean_weight", 1),
        .tool = bias(decoding, "tool", 0),
        .more = bias(decoding, "more", 0),
        .again = bias(decoding, "again", 0),
        .negated = bias(decoding, "negated", 0),
        .optional = bias(decoding, "optional", 0),
        .required = bias(decoding, "required", 0),
        .overlap = bias(decoding, "overlap", -4),
        .split = bias(decoding, "split", -2),
        .malformed = bias(decoding, "malformed", -3),
        .unfit = bias(decoding, "unfit", -2),
        .labelled = bias(decoding, "labelled", 2.5f),
        .record = bias(decoding, "record", 3),
    };
}

bool nd_working(nd_work *work, bool allocated) {
    work->scratch->failed |= !allocated;
    work->cancelled |= atomic_exchange(work->cancel, false);
    return !work->cancelled && !work->excess && !work->scratch->failed && !work->kept->failed;
}

void nd_exceed(nd_work *work, const char *excess) {
    if (nd_working(work, true)) work->excess = excess;
}
