/* The base model's tokens must be in order, lie on whole characters of the text, and never be control tokens. */
#include <stdlib.h>

#include "agent/model.h"
#include "base/utf8.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static needle_model *model;
    if (!model && needle_model_open(BASE_MODEL, strlen(BASE_MODEL), &model, NULL) != NEEDLE_OK) abort();
    const nd_wordpiece *tokenizer = &model->reader.tokenizer;
    nd_str text = {(const char *)data, size};
    text.length = nd_utf8_valid_prefix(text);

    size_t count = nd_wordpiece_encode(tokenizer, text, NULL, 0), room = size % 2 ? count / 2 : count;
    nd_token *tokens = malloc(room * sizeof *tokens);
    if (nd_wordpiece_encode(tokenizer, text, tokens, room) != count) abort();
    for (const nd_token *token = tokens; token < tokens + room; token++) {
        if (token->id < 0 || token->id >= tokenizer->size) abort();
        if (token->id == tokenizer->start || token->id == tokenizer->separator) abort();
        if (token->start >= token->end || token->end > text.length) abort();
        if (!nd_utf8_valid(nd_str_slice(text, (nd_range){token->start, token->end}))) abort();
        if (token == tokens ? token->continues : token->start < token[-1].start || token->end < token[-1].end) abort();
    }
    free(tokens);
    return 0;
}
