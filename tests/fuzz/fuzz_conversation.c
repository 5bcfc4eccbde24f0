/* The input is tools, then a step a line: a letter for what to do, and its text. The tiny models read and answer
 * them. Every output must be JSON, and every call in it must pass its schema. */
#include <stdlib.h>

#include "agent/agent.h"

enum { PROSE_TOKENS = 3 };

static void check_call(const needle_agent *agent, const nd_json *call, nd_arena *arena) {
    const nd_form *form = agent->shelf.forms, *end = form + agent->shelf.count;
    while (form < end && !nd_str_equal(form->tool->name, nd_json_get(call, "name")->text)) form++;
    if (form == end || call->count != 2) abort();
    if (!nd_field_accepts(&form->tool->parameters, nd_json_get(call, "arguments"), arena)) abort();
}

static void check_envelope(const needle_agent *agent, const nd_json *envelope, nd_arena *arena) {
    const nd_json *calls = nd_json_get(envelope, "function_calls"), *code = nd_json_get(envelope, "error_code");
    if (nd_str_is(nd_json_get(envelope, "type")->text, "call") != (calls->count > 0)) abort();
    if (nd_json_get(envelope, "success")->boolean != (code->type == ND_JSON_NULL)) abort();
    if (nd_str_is(code->text, "OUT_OF_MEMORY") || nd_json_get(envelope, "evidence")->count != calls->count) abort();
    ND_JSON_EACH(call, calls) check_call(agent, call, arena);
}

static void check_output(const needle_agent *agent) {
    nd_arena arena = {0};
    nd_json_error error;
    const nd_json *output = nd_json_parse(&arena, agent->output, &error);
    if (!output && !error.too_deep) abort(); /* Results at the limit of depth lie deeper within an envelope. */
    const nd_json *step = nd_json_get(output, "step");
    if (nd_json_get(output, "call"))
        check_call(agent, nd_json_get(output, "call"), &arena);
    else if (output && !(step && nd_str_is(step->text, "text")))
        check_envelope(agent, step ? nd_json_get(output, "envelope") : output, &arena);
    nd_arena_free(&arena);
}

static void take_step(needle_agent *agent, char letter, const char *text, size_t length) {
    needle_output output = {0};
    needle_run_options options = {.max_steps = 2, .max_new_tokens = PROSE_TOKENS, .ask_approval = letter == 'a'};
    switch (letter) {
    case 's': needle_submit(agent, text, length, PROSE_TOKENS, &output); break;
    case 'e': needle_extract(agent, text, length, &output); break;
    case 't': needle_stream_complete(agent, text, length, PROSE_TOKENS, &output); break;
    case 'n': needle_stream_next(agent, &output); break;
    case 'a':
    case 'r': needle_run_start(agent, text, length, &options, &output); break;
    case '>': needle_run_resume(agent, text, length, &output); break;
    case 'f': needle_set_facts(agent, text, length, NULL); break;
    case 'x': needle_cancel(agent); break;
    case '0': needle_reset(agent); break;
    default: needle_complete(agent, text, length, PROSE_TOKENS, &output);
    }
    if (output.length) check_output(agent);
}

static nd_str next_line(nd_str *rest) {
    const char *newline = memchr(rest->data, '\n', rest->length);
    nd_str line = {rest->data, newline ? (size_t)(newline - rest->data) : rest->length};
    *rest = nd_str_slice(*rest, (nd_range){line.length + (newline != NULL), rest->length});
    return line;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static needle_model *model, *generator;
    if (!model && needle_model_open(TINY_MODEL, strlen(TINY_MODEL), &model, NULL) != NEEDLE_OK) abort();
    if (!generator && needle_model_open(TINY_GENERATOR, strlen(TINY_GENERATOR), &generator, NULL) != NEEDLE_OK) abort();
    nd_str rest = {(const char *)data, size}, tools = next_line(&rest), facts = ND_STR("date: 2027-03-09 Tue 14:30");
    needle_agent_options options = {.tools = tools.data,
                                    .tools_length = tools.length,
                                    .facts = facts.data,
                                    .facts_length = facts.length,
                                    .generator = generator};
    needle_agent *agent;
    if (needle_agent_create(model, &options, &agent, NULL) != NEEDLE_OK) return -1;
    while (rest.length) {
        nd_str line = next_line(&rest);
        if (line.length) take_step(agent, line.data[0], line.data + 1, line.length - 1);
    }
    needle_agent_free(agent);
    return 0;
}
