/* Arithmetic on logits, with the core's own exp and log so that it is the same on every platform. */
#ifndef ND_ODDS_H
#define ND_ODDS_H

#include "kernels/compute.h"

#define ND_NEVER (-1e4f) /* The logit of what cannot be. */

/* log(exp(a) + exp(b)) */
static inline float nd_log_add(float a, float b) {
    float high = ND_MAX(a, b), gap = ND_MIN(a, b) - high;
    return gap > -20 ? high + nd_log(1 + nd_exp(gap)) : high;
}

static inline float nd_log_sigmoid(float logit) {
    return -nd_log_add(0, -logit);
}

static inline float nd_sigmoid(float logit) {
    return nd_exp(nd_log_sigmoid(logit));
}

#endif
