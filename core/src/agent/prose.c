#include "agent/prose.h"

#ifndef NEEDLE_NO_GENERATOR

#include <stdio.h>

#include "values/calendar.h"

void nd_prose_set_generator(nd_prose *prose, needle_model *generator) {
    nd_chat *chat = &prose->chat;
    nd_chat_free(chat);
    *chat = (nd_chat){.decoder = generator ? &generator->decoder : NULL,
                      .compute = chat->compute,
                      .cancel = chat->cancel,
                      .temperature = chat->temperature,
                      .seed = chat->seed};
    nd_buffer_free(&prose->findings);
    nd_model_retain(generator);
    needle_model_close(prose->generator);
    prose->generator = generator;
}

void nd_prose_reset(nd_prose *prose) {
    nd_chat_reset(&prose->chat);
}

static void describe(nd_buffer *out, const nd_json *value);

/* Small models misread JSON, and take "locked": false for locked. So it is put as "not locked, battery level: 80". */
static void describe_item(nd_buffer *out, const nd_json *item, bool named) {
    bool is_flag = named && item->type == ND_JSON_BOOL, is_nested = item->count > 0;
    if (is_flag && !item->boolean) nd_buffer_text(out, "not ");
    for (size_t i = 0; named && i < item->key.length; i++)
        nd_buffer_char(out, item->key.data[i] == '_' ? ' ' : item->key.data[i]);
    if (is_flag) return;
    if (named) nd_buffer_text(out, ": ");
    if (is_nested) nd_buffer_char(out, '(');
    describe(out, item);
    if (is_nested) nd_buffer_char(out, ')');
}

static void describe(nd_buffer *out, const nd_json *value) {
    if (value->type == ND_JSON_BOOL)
        nd_buffer_text(out, value->boolean ? "yes" : "no");
    else if (!value->count)
        nd_buffer_add(out, value->text.length ? value->text : ND_STR("none"));
    ND_JSON_EACH(item, value) {
        if (item != value->first) nd_buffer_text(out, ", ");
        describe_item(out, item, value->type == ND_JSON_OBJECT);
    }
}

void nd_prose_note(nd_prose *prose, const nd_draft *drafts, const nd_json *results) {
    if (!prose->generator) return;
    nd_buffer *out = &prose->findings;
    const nd_json *result = results->first;
    for (const nd_draft *draft = drafts; draft && result; draft = draft->next) {
        if (draft->stage != ND_PROPOSED) continue;
        if (draft->form->tool->allow_text) {
            if (out->length) nd_buffer_text(out, "; ");
            if (results->count > 1 && draft->arguments->count) { /* They tell the results apart. */
                describe(out, draft->arguments);
                nd_buffer_text(out, ", ");
            }
            describe(out, result);
        }
        result = result->next;
    }
}

/* It has the day and not the time, or each minute would make the whole conversation be read again. */
static void write_system(nd_buffer *out, const nd_facts *facts) {
    static const char *const days[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
    nd_datetime now = nd_facts_setting(facts).now;
    char today[64];
    snprintf(today, sizeof today, " Today is %s, %04d-%02d-%02d.",
             days[nd_weekday(nd_serial(now.year, now.month, now.day)) - ND_MONDAY], now.year, now.month, now.day);
    nd_buffer_text(out, "You are a helpful assistant. Keep your answers short.");
    nd_buffer_text(out, today);
    if (!facts->location_length) return;
    nd_buffer_text(out, " The user's location: ");
    nd_buffer_add(out, (nd_str){facts->location, facts->location_length});
    nd_buffer_char(out, '.');
}

/* A small model follows examples, where it would repeat or ignore an instruction. The last ones weigh most. */
static const char *const EXAMPLES[][2] = {
    {"Question: cost of a ticket to Rome\nAnswer: error: service offline", "There was an error."},
    {"Question: turn up the volume\nAnswer: ok", "The volume is turned up."},
    {"Question: who is coming tonight\nAnswer: Ben, Mia, Omar", "Ben, Mia and Omar are coming tonight."},
    {"Question: is the fan on\nAnswer: not running", "The fan is not running."},
    {"Question: when is my bus\nAnswer: line: 7, minutes: 4, stop: Mill Road",
     "Your bus is line 7, and it comes in 4 minutes at Mill Road."},
};

static void write_message(nd_buffer *out, nd_str request, const nd_buffer *findings) {
    if (findings->length) nd_buffer_text(out, "Question: ");
    nd_buffer_add(out, request);
    if (findings->length) nd_buffer_text(out, "\nAnswer: ");
    nd_buffer_add(out, nd_buffer_str(findings));
    out->failed |= findings->failed;
}

static void report(const nd_chat *chat, nd_chat_state state, nd_outcome *outcome) {
    outcome->writing = state == ND_CHAT_WRITING;
    outcome->cut_short = state == ND_CHAT_CUT_SHORT;
    outcome->text = chat->reply.length ? nd_buffer_str(&chat->reply) : ND_STR("");
    outcome->usage.input_tokens = chat->input_tokens;
    outcome->usage.output_tokens = chat->output_tokens;
    double start = outcome->usage.start;
    if (state == ND_CHAT_TOO_LONG)
        *outcome = nd_failure(ND_INPUT_TOO_LARGE, "the request or its results are longer than the generator's window");
    if (state == ND_CHAT_CANCELLED || state == ND_CHAT_NO_MEMORY) *outcome = nd_stoppage(state == ND_CHAT_CANCELLED);
    outcome->usage.start = start;
}

nd_outcome nd_prose_begin(nd_prose *prose, nd_arena *scratch, const nd_facts *facts, nd_type type, nd_str request,
                          int max_new_tokens) {
    if (!prose->generator)
        return nd_failure(ND_NO_GENERATOR, "this response needs prose, and the agent has no generator");
    double start = nd_seconds();
    nd_buffer system = {0}, message = {0};
    write_system(&system, facts);
    write_message(&message, request, &prose->findings);
    /* Every `text` turn has the examples, needed or not, so that they are read only once. */
    nd_prompt prompt = {nd_buffer_str(&system), EXAMPLES, type == ND_TEXT ? ND_COUNT(EXAMPLES) : 0,
                        nd_buffer_str(&message)};
    nd_chat_state state = system.failed || message.failed
                              ? ND_CHAT_NO_MEMORY
                              : nd_chat_begin(&prose->chat, scratch, &prompt, max_new_tokens);
    nd_buffer_free(&system);
    nd_buffer_free(&message);
    nd_outcome outcome = {
        .type = type, .confidence = -1, .writer = prose->generator, .usage.prefill_seconds = nd_seconds() - start};
    report(&prose->chat, state, &outcome);
    return outcome;
}

void nd_prose_step(nd_prose *prose, nd_outcome *outcome) {
    double start = nd_seconds();
    nd_chat_state state = nd_chat_step(&prose->chat);
    outcome->usage.decode_seconds += nd_seconds() - start;
    report(&prose->chat, state, outcome);
}

#else /* No generator can be opened, so there is never one to set. */

#pragma GCC diagnostic ignored "-Wunused-parameter"

void nd_prose_set_generator(nd_prose *prose, needle_model *generator) {}
void nd_prose_reset(nd_prose *prose) {}
void nd_prose_note(nd_prose *prose, const nd_draft *drafts, const nd_json *results) {}
void nd_prose_step(nd_prose *prose, nd_outcome *outcome) {}

nd_outcome nd_prose_begin(nd_prose *prose, nd_arena *scratch, const nd_facts *facts, nd_type type, nd_str request,
                          int max_new_tokens) {
    return nd_failure(ND_NO_GENERATOR, "this response needs prose, and the library was built without the generator");
}

#endif
