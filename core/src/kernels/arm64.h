/* The `multiply` and `score` of the two sets that use ARMv8.2's integer dot products. */
#ifndef ND_ARM64_H
#define ND_ARM64_H

#include "kernels/set.h"

void nd_multiply_dotprod(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums);
nd_score nd_score_dotprod;

void nd_arrange_i8mm(const nd_block *block, int first, int last);
void nd_multiply_i8mm(const uint8_t *quants, const uint16_t *scales, const nd_block *block, float *sums);

#endif
