/* Byte-level BPE as SmolLM2 has it: every digit stands alone, and GPT-2's pattern splits the rest into words. */
#ifndef ND_BPE_H
#define ND_BPE_H

#include "model/file.h"

typedef struct {
    int32_t left, right, rank, merged;
} nd_merge;

/* A control token is one that has no bytes. No text yields one. */
typedef struct {
    int32_t size; /* Ids are below it. */
    nd_str bytes;
    const int32_t *offsets; /* [size + 1], into `bytes`. */
    const int32_t *singles; /* [256]: the token of each byte, or -1 for a byte that is left out. */
    const nd_merge *merges; /* In order of `left`, then `right`. */
    size_t merge_count;
    size_t longest; /* The most bytes in a token. */
} nd_bpe;

void nd_bpe_load(nd_bpe *tokenizer, nd_loader *loader);

/* Tokenizes valid UTF-8 in O(n log n) time. Writes at most `capacity` ids and returns how many the whole text has. Sets
 * `scratch->failed` if memory ran out. */
size_t nd_bpe_encode(const nd_bpe *tokenizer, nd_arena *scratch, nd_str text, int32_t *ids, size_t capacity);

/* They may begin or end within a character. */
static inline nd_str nd_bpe_bytes(const nd_bpe *tokenizer, int32_t id) {
    return nd_str_slice(tokenizer->bytes,
                        (nd_range){(size_t)tokenizer->offsets[id], (size_t)tokenizer->offsets[id + 1]});
}

#endif
