#include "agent/envelope.h"

static const char *const TYPES[] = {"call", "refuse", "respond", "text", "answer"};
static const char *const FAULTS[] = {NULL,           "PARSE_ERROR", "INVALID_UTF8", "INPUT_TOO_LARGE",
                                     "NO_GENERATOR", "CANCELLED",   "OUT_OF_MEMORY"};
static const char *const REASONS[] = {NULL,      "missing_argument", "ambiguous", "invalid_argument",
                                      "negated", "low_confidence",   "declined"};
static const char *const SOURCES[] = {"request", "earlier_turn", "fact", "tool_result"};

nd_outcome nd_failure(nd_fault fault, const char *error) {
    return (nd_outcome){.type = ND_REFUSE, .fault = fault, .error = error};
}

nd_outcome nd_stoppage(bool cancelled) {
    return cancelled ? nd_failure(ND_CANCELLED, "the turn was cancelled")
                     : nd_failure(ND_OUT_OF_MEMORY, "out of memory");
}

static nd_json *text_or_null(nd_arena *arena, const char *text) {
    return text ? nd_json_string(arena, nd_str_of(text)) : nd_json_new(arena, ND_JSON_NULL);
}

nd_json *nd_call_json(nd_arena *arena, const nd_draft *draft) {
    nd_json *call = nd_json_new(arena, ND_JSON_OBJECT);
    nd_json_set(call, "name", nd_json_string(arena, draft->form->tool->name));
    nd_json_set(call, "arguments", nd_json_copy(arena, draft->arguments));
    return call;
}

static nd_json *withheld_json(nd_arena *arena, const nd_draft *draft) {
    nd_json *call = nd_call_json(arena, draft);
    nd_json_set(call, "reason", text_or_null(arena, REASONS[draft->reason]));
    nd_json_set(call, "fields", nd_json_copy(arena, draft->fields));
    return call;
}

static nd_json *evidence_json(nd_arena *arena, const nd_draft *draft) {
    nd_json *evidence = nd_json_new(arena, ND_JSON_OBJECT);
    for (const nd_filler *filler = draft->fillers; filler; filler = filler->next) {
        if (!filler->place.length) continue;
        nd_json *item = nd_json_new(arena, ND_JSON_OBJECT);
        nd_json_set(item, "source", text_or_null(arena, SOURCES[filler->source]));
        nd_json_set(item, "text", nd_json_string(arena, filler->words));
        if (filler->source != ND_FROM_RESULT) {
            nd_json_set(item, "start", nd_json_integer(arena, (int64_t)filler->bytes.start));
            nd_json_set(item, "end", nd_json_integer(arena, (int64_t)filler->bytes.end));
        }
        nd_json_set(item, "probability", nd_json_fixed(arena, filler->chance, 3));
        nd_json_put(evidence, filler->place, item);
    }
    return evidence;
}

/* set_timer: 'ten minutes' → minutes 10 */
static void explain(nd_buffer *out, const nd_draft *draft) {
    if (out->length) nd_buffer_text(out, "; ");
    nd_buffer_add(out, draft->form->tool->name);
    if (draft->stage == ND_HELD || draft->stage == ND_WAITING) {
        nd_buffer_text(out, draft->stage == ND_HELD ? " (withheld: " : " (waits for a look-up: ");
        nd_buffer_text(out, REASONS[draft->reason]);
        ND_JSON_EACH(field, draft->fields) {
            nd_buffer_char(out, ' ');
            nd_buffer_add(out, field->text);
        }
        nd_buffer_char(out, ')');
    }
    for (const nd_filler *filler = draft->fillers; filler; filler = filler->next) {
        nd_buffer_text(out, filler == draft->fillers ? ": '" : ", '");
        nd_buffer_add(out, filler->words);
        nd_buffer_text(out, "' → ");
        nd_buffer_add(out, filler->place);
        if (!filler->value ||
            (filler->value->type == ND_JSON_STRING && nd_str_equal(filler->value->text, filler->words)))
            continue;
        nd_buffer_char(out, ' ');
        nd_json_write(out, filler->value);
    }
}

static nd_json *reasoning_json(nd_arena *arena, const nd_outcome *outcome) {
    nd_buffer out = {0};
    if (outcome->fault) nd_buffer_text(&out, outcome->error);
    if (outcome->type == ND_RESPOND) nd_buffer_text(&out, "the results came back, and nothing is left to call");
    if (outcome->type == ND_ANSWER) nd_buffer_text(&out, "no tools are declared, so the generator answered");
    if (outcome->type == ND_TEXT)
        nd_buffer_text(&out, outcome->drafts ? "the results came back, and the generator put them in words"
                                             : "no tool serves the request, so the generator answered");
    if (outcome->cut_short) nd_buffer_text(&out, "; the text was cut short by max_new_tokens or by the window");
    for (const nd_draft *draft = outcome->drafts; draft; draft = draft->next)
        if (draft->stage != ND_ANSWERED) explain(&out, draft);
    if (!out.length) nd_buffer_text(&out, "no tool serves the request");
    nd_json *reasoning = nd_json_string(arena, nd_buffer_str(&out));
    arena->failed |= out.failed;
    nd_buffer_free(&out);
    return reasoning;
}

static int count_tokens(nd_arena *arena, const needle_model *model, const nd_json *calls) {
    nd_buffer text = {0};
    if (calls && calls->count) nd_json_write(&text, calls);
    size_t count = text.failed ? 0 : nd_wordpiece_encode(&model->reader.tokenizer, nd_buffer_str(&text), NULL, 0);
    arena->failed |= text.failed;
    nd_buffer_free(&text);
    return (int)count;
}

static nd_json *rate_json(nd_arena *arena, int tokens, double seconds) {
    return nd_json_fixed(arena, seconds > 0 ? tokens / seconds : 0, 1);
}

nd_json *nd_envelope(nd_arena *arena, const needle_model *model, const nd_outcome *outcome) {
    nd_json *calls = nd_json_new(arena, ND_JSON_ARRAY), *evidence = nd_json_new(arena, ND_JSON_ARRAY);
    nd_json *withheld = nd_json_new(arena, ND_JSON_ARRAY);
    bool amends = false;
    for (const nd_draft *draft = outcome->drafts; draft; draft = draft->next) {
        if (draft->stage == ND_HELD) nd_json_append(withheld, withheld_json(arena, draft));
        if (draft->stage != ND_PROPOSED) continue;
        nd_json_append(calls, nd_call_json(arena, draft));
        nd_json_append(evidence, evidence_json(arena, draft));
        amends |= draft->amends;
    }
    const nd_usage *used = &outcome->usage;
    int output_tokens = outcome->writer ? used->output_tokens : count_tokens(arena, model, calls);
    if (outcome->writer) model = outcome->writer;

    nd_json *envelope = nd_json_new(arena, ND_JSON_OBJECT);
    nd_json *name = nd_json_new(arena, ND_JSON_OBJECT), *usage = nd_json_new(arena, ND_JSON_OBJECT);
    nd_json_set(envelope, "type", text_or_null(arena, TYPES[outcome->type]));
    nd_json_set(envelope, "success", nd_json_bool(arena, !outcome->fault));
    nd_json_set(envelope, "error", text_or_null(arena, outcome->error));
    nd_json_set(envelope, "error_code", text_or_null(arena, FAULTS[outcome->fault]));
    nd_json_set(envelope, "function_calls", calls);
    nd_json_set(envelope, "reasoning", reasoning_json(arena, outcome));
    nd_json_set(envelope, "confidence",
                outcome->confidence < 0 || !model->calibration ? nd_json_new(arena, ND_JSON_NULL)
                                                               : nd_json_fixed(arena, outcome->confidence, 3));
    nd_json_set(envelope, "prefill_tps", rate_json(arena, used->input_tokens, used->prefill_seconds));
    nd_json_set(envelope, "decode_tps", rate_json(arena, output_tokens, used->decode_seconds));
    nd_json_set(envelope, "peak_ram_mb", nd_json_fixed(arena, nd_peak_ram_mb(), 1));
    nd_json_set(name, "name", nd_json_string(arena, model->name));
    nd_json_set(name, "version", nd_json_string(arena, model->version));
    nd_json_set(envelope, "model", name);
    nd_json_set(usage, "input_tokens", nd_json_integer(arena, used->input_tokens));
    nd_json_set(usage, "output_tokens", nd_json_integer(arena, output_tokens));
    nd_json_set(usage, "latency_ms", nd_json_fixed(arena, (nd_seconds() - used->start) * 1000, 3));
    nd_json_set(envelope, "usage", usage);
    nd_json_set(envelope, "withheld", withheld);
    nd_json_set(envelope, "amends", nd_json_bool(arena, amends));
    nd_json_set(envelope, "evidence", evidence);
    if (outcome->writer) nd_json_set(envelope, "text", nd_json_string(arena, outcome->text));
    return envelope;
}
