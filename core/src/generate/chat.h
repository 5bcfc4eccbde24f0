/* A conversation with a decoder, in the ChatML format. It keeps the latest exchanges that fit the decoder's window, and
 * reads no token again whose keys and values it still has. A reply that is not finished is not remembered. */
#ifndef ND_CHAT_H
#define ND_CHAT_H

#include <stdatomic.h>

#include "generate/decoder.h"

typedef enum {
    ND_CHAT_WRITING,
    ND_CHAT_FINISHED,
    ND_CHAT_CUT_SHORT, /* Finished too, by `max_new_tokens` or by the end of the window. */
    ND_CHAT_TOO_LONG,
    ND_CHAT_CANCELLED,
    ND_CHAT_NO_MEMORY,
} nd_chat_state;

typedef struct {
    int32_t *ids; /* Room for the whole window. */
    int count;
} nd_tokens;

/* Set the fields of the first paragraph and zero the rest. Memory is taken at the first message. */
typedef struct {
    const nd_decoder *decoder;
    nd_compute *compute;
    atomic_bool *cancel; /* Taken, when it is set. */
    double temperature;
    uint64_t seed;

    nd_decoding decoding;
    nd_tokens window; /* The system message, the examples, the history, the new message and the reply so far. */
    nd_tokens history;
    int read;          /* The tokens of `window` that the cache holds. */
    int history_start; /* In `window`. */
    int tokens_left;
    uint64_t draws; /* Random numbers that finished replies have used. */

    nd_buffer reply; /* Valid UTF-8. */
    char partial[4]; /* The start of a character that the next token goes on with. */
    size_t partial_length;
    int input_tokens, output_tokens; /* Read for this reply, and written. */
} nd_chat;

void nd_chat_free(nd_chat *chat);

/* Forgets the history. */
void nd_chat_reset(nd_chat *chat);

/* What the model is shown. All of it is valid UTF-8. */
typedef struct {
    nd_str system;
    const char *const (*examples)[2]; /* Messages with their replies, which stand before the history. */
    size_t example_count;
    nd_str message;
} nd_prompt;

nd_chat_state nd_chat_begin(nd_chat *chat, nd_arena *scratch, const nd_prompt *prompt, int max_new_tokens);

/* While the state is ND_CHAT_WRITING: adds a token to the reply, which grows only by whole characters. */
nd_chat_state nd_chat_step(nd_chat *chat);

#endif
