/* Shows the tests and the benchmark the generator's tokens and logits. These functions are not part of the public API:
 * scripts/benchmark/probe.py is their caller. */
#include "agent/agent.h"

#ifndef NEEDLE_NO_GENERATOR

/* Returns how many tokens valid UTF-8 has, or -1. */
NEEDLE_API int32_t needle_inspect_bpe(const needle_agent *agent, const char *text, size_t length, int32_t *ids,
                                      int32_t capacity);
/* Reads tokens at position `start`, after those that earlier calls read, and writes the next token's logits. The agent
 * must take no turns. */
NEEDLE_API needle_status needle_inspect_logits(needle_agent *agent, const int32_t *ids, int32_t start, int32_t count,
                                               float *logits);

int32_t needle_inspect_bpe(const needle_agent *agent, const char *text, size_t length, int32_t *ids, int32_t capacity) {
    if (!agent->prose.generator) return -1;
    nd_arena scratch = {0};
    size_t count =
        nd_bpe_encode(&agent->prose.chat.decoder->tokenizer, &scratch, (nd_str){text, length}, ids, (size_t)capacity);
    bool failed = scratch.failed;
    nd_arena_free(&scratch);
    return failed ? -1 : (int32_t)count;
}

needle_status needle_inspect_logits(needle_agent *agent, const int32_t *ids, int32_t start, int32_t count,
                                    float *logits) {
    const nd_decoder *decoder = agent->prose.chat.decoder;
    nd_decoding *decoding = &agent->prose.chat.decoding;
    if (!decoder || start < 0 || count < 1 || count > decoder->positions - start) return NEEDLE_INVALID_ARGUMENT;
    for (int i = 0; i < count; i++)
        if (ids[i] < 0 || ids[i] >= decoder->tokenizer.size) return NEEDLE_INVALID_ARGUMENT;

    bool working = decoding->cache || nd_decoding_open(decoding, decoder);
    for (int i = 0; working && i < count; i += ND_BATCH)
        working = nd_decoder_read(decoder, agent->compute, decoding, ids + i, start + i, ND_MIN(count - i, ND_BATCH));
    nd_choice choices[ND_CHOICES];
    if (!working || !nd_decoder_predict(decoder, agent->compute, decoding, choices)) return NEEDLE_OUT_OF_MEMORY;
    memcpy(logits, decoding->logits, (size_t)decoder->tokenizer.size * sizeof(float));
    return NEEDLE_OK;
}

#endif
