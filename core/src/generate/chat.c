#include "kernels/exact.h"

#include "generate/chat.h"

#include "base/hash.h"
#include "base/utf8.h"

#ifndef NEEDLE_NO_GENERATOR

void nd_chat_free(nd_chat *chat) {
    nd_decoding_free(&chat->decoding);
    nd_free(chat->window.ids);
    nd_free(chat->history.ids);
    chat->window = chat->history = (nd_tokens){0};
    nd_buffer_free(&chat->reply);
}

void nd_chat_reset(nd_chat *chat) {
    chat->history.count = 0;
    chat->draws = 0;
}

static bool equip(nd_chat *chat) {
    if (chat->window.ids) return true;
    size_t size = (size_t)chat->decoder->positions * sizeof(int32_t);
    chat->window.ids = nd_alloc(size), chat->history.ids = nd_alloc(size);
    if (nd_decoding_open(&chat->decoding, chat->decoder) && chat->window.ids && chat->history.ids) return true;
    nd_chat_free(chat);
    return false;
}

/* ---- The prompt ---- */

/* Tokens that may outgrow the window. Those past its end are counted and not kept. */
typedef struct {
    const nd_decoder *decoder;
    nd_arena *scratch;
    int32_t *ids;
    int count;
} draft;

static draft new_draft(const nd_decoder *decoder, nd_arena *scratch) {
    return (draft){decoder, scratch, ND_NEW(scratch, int32_t, (size_t)decoder->positions), 0};
}

static void add_control(draft *draft, int32_t id) {
    if (draft->count < draft->decoder->positions) draft->ids[draft->count] = id;
    draft->count++;
}

/* The two texts are tokenized as one. */
static void add_text(draft *draft, nd_str lead, nd_str text) {
    const nd_bpe *tokenizer = &draft->decoder->tokenizer;
    int used = ND_MIN(draft->count, draft->decoder->positions), room = draft->decoder->positions - used;
    if (text.length > (uint64_t)room * tokenizer->longest) {
        draft->count += room + 1;
        return;
    }
    char *joined = ND_NEW(draft->scratch, char, lead.length + text.length);
    if (!joined) return;
    memcpy(joined, lead.data, lead.length);
    if (text.length) memcpy(joined + lead.length, text.data, text.length);
    nd_str whole = {joined, lead.length + text.length};
    draft->count += (int)nd_bpe_encode(tokenizer, draft->scratch, whole, draft->ids + used, (size_t)room);
}

/* Ends the message before, and starts one. So a reply is remembered just as it was written, without an ending. */
static void add_message(draft *draft, nd_str role, nd_str text) {
    add_control(draft, draft->decoder->close);
    add_text(draft, ND_STR("\n"), ND_STR(""));
    add_control(draft, draft->decoder->open);
    add_text(draft, role, text);
}

static void add_exchange(draft *draft, nd_str message, nd_str reply) {
    add_message(draft, ND_STR("user\n"), message);
    add_message(draft, ND_STR("assistant\n"), reply);
}

/* Drops the oldest exchanges until the rest fit `room`. */
static void forget_oldest(nd_chat *chat, int room) {
    nd_tokens *history = &chat->history;
    int first = 0;
    for (int messages = 0; first < history->count; first++)
        if (history->ids[first] == chat->decoder->close && messages++ % 2 == 0 && history->count - first <= room) break;
    history->count -= first;
    memmove(history->ids, history->ids + first, (size_t)history->count * sizeof(int32_t));
}

/* The cache stays good for as long as the window is written over with the same tokens. */
static void extend_window(nd_chat *chat, const int32_t *ids, int count) {
    nd_tokens *window = &chat->window;
    for (int i = 0; i < count; i++) {
        if (window->count < chat->read && window->ids[window->count] != ids[i]) chat->read = window->count;
        window->ids[window->count++] = ids[i];
    }
}

static nd_chat_state read_window(nd_chat *chat) {
    while (chat->read < chat->window.count) {
        if (atomic_exchange(chat->cancel, false)) return ND_CHAT_CANCELLED;
        int count = ND_MIN(chat->window.count - chat->read, ND_BATCH);
        if (!nd_decoder_read(chat->decoder, chat->compute, &chat->decoding, chat->window.ids + chat->read, chat->read,
                             count))
            return ND_CHAT_NO_MEMORY;
        chat->read += count;
    }
    return ND_CHAT_WRITING;
}

nd_chat_state nd_chat_begin(nd_chat *chat, nd_arena *scratch, const nd_prompt *prompt, int max_new_tokens) {
    const nd_decoder *decoder = chat->decoder;
    draft opening = new_draft(decoder, scratch), asking = new_draft(decoder, scratch);
    if (!opening.ids || !asking.ids || !equip(chat)) return ND_CHAT_NO_MEMORY;
    add_control(&opening, decoder->open);
    add_text(&opening, ND_STR("system\n"), prompt->system);
    for (size_t i = 0; i < prompt->example_count; i++)
        add_exchange(&opening, nd_str_of(prompt->examples[i][0]), nd_str_of(prompt->examples[i][1]));
    add_exchange(&asking, prompt->message, ND_STR(""));
    if (scratch->failed) return ND_CHAT_NO_MEMORY;
    int room = decoder->positions - opening.count - asking.count;
    if (room <= 0) return ND_CHAT_TOO_LONG;

    /* What is left of the history has to be read again, so enough goes to make that rare. */
    int room_for_history = room - ND_MIN(max_new_tokens, decoder->positions / 4);
    if (chat->history.count > room_for_history) forget_oldest(chat, room_for_history / 2);
    chat->window.count = 0;
    extend_window(chat, opening.ids, opening.count);
    extend_window(chat, chat->history.ids, chat->history.count);
    extend_window(chat, asking.ids, asking.count);
    chat->read = ND_MIN(chat->read, chat->window.count - 1);

    chat->history_start = opening.count;
    chat->tokens_left = ND_MIN(max_new_tokens, decoder->positions - chat->window.count);
    chat->input_tokens = chat->window.count - chat->read, chat->output_tokens = 0;
    chat->partial_length = 0;
    nd_buffer_clear(&chat->reply);
    return read_window(chat);
}

/* ---- The reply ---- */

static int32_t choose(const nd_chat *chat, const nd_choice choices[ND_CHOICES]) {
    if (chat->temperature == 0) return choices[0].id;
    double sums[ND_CHOICES], sum = 0;
    for (int i = 0; i < ND_CHOICES; i++) {
        double exponent = (choices[i].logit - choices[0].logit) / chat->temperature;
        sums[i] = sum += exponent > -80 ? nd_exp((float)ND_MIN(exponent, 0)) : 0;
    }
    uint64_t random = nd_hash_mix(nd_hash_mix(0, chat->seed), chat->draws + (uint64_t)chat->output_tokens);
    double drawn = (double)(random >> 11) * 0x1p-53 * sum;
    int chosen = 0;
    while (chosen < ND_CHOICES - 1 && sums[chosen] <= drawn) chosen++;
    return choices[chosen].id;
}

/* Bytes that make no character are dropped. */
static void write_byte(nd_chat *chat, char byte) {
    bool continues = ((uint8_t)byte & 0xC0) == 0x80;
    if (!continues || chat->partial_length == sizeof chat->partial) chat->partial_length = 0;
    chat->partial[chat->partial_length++] = byte;
    nd_str character = {chat->partial, chat->partial_length};
    if (!nd_utf8_valid(character)) return;
    nd_buffer_add(&chat->reply, character);
    chat->partial_length = 0;
}

static nd_chat_state finish(nd_chat *chat, nd_chat_state state) {
    chat->history.count = chat->window.count - chat->history_start;
    memcpy(chat->history.ids, chat->window.ids + chat->history_start, (size_t)chat->history.count * sizeof(int32_t));
    chat->draws += (uint64_t)chat->output_tokens + 1;
    return state;
}

nd_chat_state nd_chat_step(nd_chat *chat) {
    if (atomic_exchange(chat->cancel, false)) return ND_CHAT_CANCELLED;
    if (!chat->tokens_left) return finish(chat, ND_CHAT_CUT_SHORT);
    nd_chat_state state = read_window(chat);
    if (state != ND_CHAT_WRITING) return state;
    nd_choice choices[ND_CHOICES];
    if (!nd_decoder_predict(chat->decoder, chat->compute, &chat->decoding, choices)) return ND_CHAT_NO_MEMORY;

    int32_t id = choose(chat, choices);
    nd_str bytes = nd_bpe_bytes(&chat->decoder->tokenizer, id);
    if (!bytes.length) return finish(chat, ND_CHAT_FINISHED);
    for (size_t i = 0; i < bytes.length; i++) write_byte(chat, bytes.data[i]);
    extend_window(chat, &id, 1);
    chat->tokens_left--, chat->output_tokens++;
    return chat->reply.failed ? ND_CHAT_NO_MEMORY : ND_CHAT_WRITING;
}

#endif
