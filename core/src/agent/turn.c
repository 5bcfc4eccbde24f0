#include "agent/turn.h"

#include "agent/chain.h"
#include "base/utf8.h"
#include "decode/passage.h"

static nd_outcome failure_of(const nd_work *work) {
    return work->excess && !work->cancelled ? nd_failure(ND_INPUT_TOO_LARGE, work->excess)
                                            : nd_stoppage(work->cancelled);
}

bool nd_take_cancellation(needle_agent *agent, nd_outcome *failure) {
    bool cancelled = atomic_exchange(&agent->cancel, false);
    if (cancelled) *failure = nd_stoppage(true);
    return cancelled;
}

static bool admit(needle_agent *agent, nd_str text, nd_outcome *failure) {
    if (nd_take_cancellation(agent, failure)) return false;
    if (text.length > NEEDLE_MAX_REQUEST_BYTES)
        *failure = nd_failure(ND_INPUT_TOO_LARGE, "the request is longer than 64 KB");
    else if (!nd_utf8_valid(text))
        *failure = nd_failure(ND_INVALID_UTF8, "the request is not valid UTF-8");
    else
        return true;
    return false;
}

static nd_outcome outcome_of(needle_agent *agent, const nd_draft *drafts, const nd_doubts *doubts, nd_type otherwise) {
    bool proposes = nd_drafts_count(drafts, ND_PROPOSED) > 0;
    bool has_calls = proposes || nd_drafts_count(drafts, ND_ANSWERED);
    agent->doubts = *doubts;
    return (nd_outcome){
        .type = proposes ? ND_CALL : otherwise,
        .drafts = drafts,
        .confidence = nd_confidence(doubts, agent->model->calibration, has_calls),
    };
}

nd_outcome nd_turn_standing(needle_agent *agent, nd_type otherwise) {
    return outcome_of(agent, agent->exchange.drafts, &agent->exchange.doubts, otherwise);
}

static nd_usage usage_of(const nd_work *work, double start) {
    return (nd_usage){.start = start,
                      .prefill_seconds = work->prefill_seconds,
                      .decode_seconds = nd_seconds() - start - work->prefill_seconds,
                      .input_tokens = work->input_tokens};
}

/* Prose for an `answer` or `text` response. */
static nd_outcome speak(needle_agent *agent, nd_type type, nd_str request, int max_new_tokens) {
    nd_outcome outcome = nd_prose_begin(&agent->prose, &agent->scratch, &agent->facts, type, request, max_new_tokens);
    if (outcome.writing) outcome.drafts = agent->exchange.drafts;
    return outcome;
}

nd_outcome nd_turn_request(needle_agent *agent, nd_str request, int max_new_tokens) {
    nd_outcome outcome;
    nd_str location = {agent->facts.location, agent->facts.location_length};
    agent->exchange.open = false;
    nd_buffer_free(&agent->prose.findings);
    if (!admit(agent, request, &outcome)) return outcome;
    if (!agent->shelf.count) return speak(agent, ND_ANSWER, request, max_new_tokens);
    if (!nd_request_fits(&agent->model->reader, request, location))
        return nd_failure(ND_INPUT_TOO_LARGE,
                          "the request is longer than the model's window of 512 tokens; extract reads longer text");

    nd_work work = nd_agent_work(agent);
    if (!nd_index_fill(&agent->index, &agent->shelf, &work)) return failure_of(&work);
    double start = nd_seconds();
    if (!nd_exchange_read(&work, &agent->shelf, &agent->index, &agent->exchange, request, location, &agent->spare))
        return failure_of(&work);
    nd_exchange last = agent->exchange;
    agent->exchange = agent->spare, agent->spare = last;

    if (!agent->exchange.drafts && agent->shelf.allows_text) return speak(agent, ND_TEXT, request, max_new_tokens);
    outcome = nd_turn_standing(agent, ND_REFUSE);
    outcome.usage = usage_of(&work, start);
    return outcome;
}

nd_outcome nd_turn_results(needle_agent *agent, const nd_json *results, int max_new_tokens) {
    nd_exchange *exchange = &agent->exchange;
    nd_prose_note(&agent->prose, exchange->drafts, results);
    nd_chain_supply(&exchange->arena, &agent->scratch, exchange->drafts, results);
    if (exchange->arena.failed || agent->scratch.failed) {
        nd_exchange_clear(exchange);
        return nd_stoppage(false);
    }
    return nd_turn_sequel(agent, max_new_tokens);
}

nd_outcome nd_turn_sequel(needle_agent *agent, int max_new_tokens) {
    const nd_exchange *exchange = &agent->exchange;
    nd_outcome outcome = nd_turn_standing(agent, ND_RESPOND);
    for (const nd_draft *draft = exchange->drafts; draft && outcome.type == ND_RESPOND; draft = draft->next)
        if (draft->stage == ND_ANSWERED && draft->form->tool->allow_text)
            return speak(agent, ND_TEXT, exchange->turns[0], max_new_tokens);
    return outcome;
}

nd_json *nd_parse_results(needle_agent *agent, nd_str text, nd_outcome *failure) {
    nd_json_error error;
    nd_json *results = NULL;
    if (text.length > NEEDLE_MAX_RESULTS_BYTES)
        *failure = nd_failure(ND_INPUT_TOO_LARGE, "the results are longer than 1 MB");
    else if (!nd_utf8_valid(text))
        *failure = nd_failure(ND_INVALID_UTF8, "the results are not valid UTF-8");
    else if (!(results = nd_json_parse(&agent->scratch, text, &error)))
        *failure = agent->scratch.failed ? nd_stoppage(false)
                   : error.too_deep      ? nd_failure(ND_INPUT_TOO_LARGE, "the results are nested more than 64 deep")
                                         : nd_failure(ND_PARSE_ERROR, "the results are not JSON");
    return results;
}

static size_t outstanding(const needle_agent *agent) {
    return agent->exchange.open ? (size_t)nd_drafts_count(agent->exchange.drafts, ND_PROPOSED) : 0;
}

/* Results that are refused, or null for `failure`, leave the calls outstanding. */
static nd_outcome take_results(needle_agent *agent, nd_json *results, nd_outcome failure, int max_new_tokens) {
    size_t count = outstanding(agent);
    if (nd_take_cancellation(agent, &failure) || !results) return failure;
    if (!count) return nd_failure(ND_PARSE_ERROR, "results came, and no call is outstanding");
    if (results->type != ND_JSON_ARRAY || results->count != count) {
        if (count > 1) return nd_failure(ND_PARSE_ERROR, "the results must be an array with one item for each call");
        nd_json *only = results;
        nd_json_append(results = nd_json_new(&agent->scratch, ND_JSON_ARRAY), only);
    }
    return results ? nd_turn_results(agent, results, max_new_tokens) : nd_stoppage(false);
}

static nd_outcome submit(needle_agent *agent, nd_str text, int max_new_tokens) {
    nd_outcome failure = {0};
    nd_json *results = nd_parse_results(agent, text, &failure);
    return take_results(agent, results, failure, max_new_tokens);
}

/* Text that only starts as JSON does, such as "[urgent] call Ana", is a request. */
static nd_outcome complete(needle_agent *agent, nd_str text, int max_new_tokens) {
    nd_str trimmed = nd_str_trim(text);
    if (outstanding(agent) && trimmed.length && (trimmed.data[0] == '{' || trimmed.data[0] == '[')) {
        nd_outcome failure = {0};
        nd_json *results = nd_parse_results(agent, text, &failure);
        if (results || failure.fault != ND_PARSE_ERROR) return take_results(agent, results, failure, max_new_tokens);
    }
    return nd_turn_request(agent, text, max_new_tokens);
}

static nd_outcome extract(needle_agent *agent, nd_str passage, int max_new_tokens) {
    (void)max_new_tokens;
    nd_outcome outcome;
    if (!admit(agent, passage, &outcome)) return outcome;
    double start = nd_seconds();
    nd_work work = nd_agent_work(agent);
    if (!nd_index_fill(&agent->index, &agent->shelf, &work)) return failure_of(&work);
    const nd_draft *record = nd_read_passage(&work, &agent->shelf, &agent->index, passage);
    if (!nd_working(&work, true)) return failure_of(&work);
    outcome = outcome_of(agent, record, &work.doubts, ND_REFUSE);
    outcome.usage = usage_of(&work, start);
    return outcome;
}

static needle_status reply_whole(needle_agent *agent, nd_outcome outcome, needle_output *output) {
    while (outcome.writing) nd_prose_step(&agent->prose, &outcome);
    return nd_agent_reply(agent, nd_envelope(&agent->scratch, agent->model, &outcome),
                          ND_STR("{" ND_NO_MEMORY_MEMBERS "}"), output);
}

/* Writes on until there is more text, or the end. */
static needle_status reply_step(needle_agent *agent, nd_outcome outcome, needle_output *output) {
    nd_arena *arena = &agent->scratch;
    size_t handed = outcome.text.length;
    while (outcome.writing && outcome.text.length == handed) nd_prose_step(&agent->prose, &outcome);
    agent->streamed = outcome;
    agent->run.step = outcome.writing ? ND_STREAMING : ND_IDLE;

    nd_json *step = nd_json_new(arena, ND_JSON_OBJECT);
    nd_json_set(step, "step", nd_json_string(arena, outcome.writing ? ND_STR("text") : ND_STR("done")));
    if (outcome.writing)
        nd_json_set(step, "text",
                    nd_json_string(arena, nd_str_slice(outcome.text, (nd_range){handed, outcome.text.length})));
    else
        nd_json_set(step, "envelope", nd_envelope(arena, agent->model, &outcome));
    return nd_agent_reply(agent, step, ND_STR("{\"step\":\"done\",\"envelope\":{" ND_NO_MEMORY_MEMBERS "}}"), output);
}

static needle_status take_turn(nd_outcome (*turn)(needle_agent *, nd_str, int),
                               needle_status (*reply)(needle_agent *, nd_outcome, needle_output *), needle_agent *agent,
                               const char *text, size_t length, int32_t max_new_tokens, needle_output *output) {
    if (!agent || !output || (!text && length) || max_new_tokens < 0) return NEEDLE_INVALID_ARGUMENT;
    double start = nd_seconds();
    agent->run.step = ND_IDLE;
    nd_outcome outcome = turn(agent, (nd_str){text ? text : "", length}, max_new_tokens);
    outcome.usage.start = start;
    return reply(agent, outcome, output);
}

needle_status needle_complete(needle_agent *agent, const char *text, size_t length, int32_t max_new_tokens,
                              needle_output *output) {
    return take_turn(complete, reply_whole, agent, text, length, max_new_tokens, output);
}

needle_status needle_submit(needle_agent *agent, const char *results, size_t length, int32_t max_new_tokens,
                            needle_output *output) {
    return take_turn(submit, reply_whole, agent, results, length, max_new_tokens, output);
}

needle_status needle_extract(needle_agent *agent, const char *text, size_t length, needle_output *output) {
    return agent && agent->shelf.count == 1 ? take_turn(extract, reply_whole, agent, text, length, 0, output)
                                            : NEEDLE_INVALID_ARGUMENT;
}

needle_status needle_stream_complete(needle_agent *agent, const char *text, size_t length, int32_t max_new_tokens,
                                     needle_output *output) {
    return take_turn(complete, reply_step, agent, text, length, max_new_tokens, output);
}

needle_status needle_stream_submit(needle_agent *agent, const char *results, size_t length, int32_t max_new_tokens,
                                   needle_output *output) {
    return take_turn(submit, reply_step, agent, results, length, max_new_tokens, output);
}

needle_status needle_stream_next(needle_agent *agent, needle_output *output) {
    if (!agent || !output || agent->run.step != ND_STREAMING) return NEEDLE_INVALID_ARGUMENT;
    return reply_step(agent, agent->streamed, output);
}
