#include "kernels/exact.h"

#include "decode/doubts.h"

#include "decode/odds.h"

static const float SUREST = 0.999f;

void nd_doubts_finish(nd_doubts *doubts) {
    float *of = doubts->of;
    for (nd_doubt chance = ND_DOUBT_TOOLS; chance <= ND_DOUBT_VERDICTS; chance++)
        of[chance] = of[chance] > -8 ? ND_MIN(of[chance], 0) : -8;
    float log_score = ND_MIN(of[ND_DOUBT_TOOLS] + of[ND_DOUBT_ARGUMENTS] + of[ND_DOUBT_VERDICTS], -1e-4f);
    of[ND_DOUBT_ONE] = 1;
    of[ND_DOUBT_ODDS] = log_score - nd_log(1 - nd_exp(log_score));
}

float nd_confidence(const nd_doubts *doubts, const nd_json *calibration, bool has_calls) {
    const nd_json *weights = nd_json_get(calibration, has_calls ? "calls" : "refusal");
    float logit = weights ? 0 : doubts->of[ND_DOUBT_ODDS];
    int at = 0;
    ND_JSON_EACH(weight, weights) {
        if (at < ND_DOUBT_COUNT) logit += (float)weight->number * doubts->of[at++];
    }
    float chance = nd_sigmoid(logit);
    return chance > 0 ? ND_MIN(chance, SUREST) : 0;
}
