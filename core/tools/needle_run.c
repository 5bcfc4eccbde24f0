/* needle-run: the library from a shell, for devices and emulators. It reads a request a line and prints an envelope a
 * line. With --script it reads a step a line instead; tests/fixtures/README.md describes the steps. */
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/json.h"
#include "needle.h"

static const char USAGE[] = "usage: needle-run [OPTIONS] MODEL TOOLS.json      a request a line\n"
                            "       needle-run [OPTIONS] --script MODEL [TOOLS.json]   a JSON step a line\n"
                            "\n"
                            "  --system FACTS    such as \"date: 2027-03-09 Tue 14:30; locale: en-US\"\n"
                            "  --generator FILE  a model that writes prose\n"
                            "  --kernels NAME    a kernel set, in place of the fastest\n"
                            "  --threads COUNT   1 unless given\n";

typedef struct {
    needle_model *model;
    needle_agent *agent;
    needle_agent_options options;
    int32_t max_new_tokens;
    nd_arena arena; /* Holds one line's worth. */
    needle_error error;
} runner;

static needle_status no_memory(runner *r) {
    return nd_fail(&r->error, NEEDLE_OUT_OF_MEMORY, "out of memory");
}

/* Reads up to `delimiter`, or to the end. False if nothing was left. */
static bool read_until(FILE *stream, int delimiter, nd_buffer *text) {
    nd_buffer_clear(text);
    int c;
    while ((c = getc(stream)) != EOF && c != delimiter) nd_buffer_char(text, (char)c);
    return c != EOF || text->length || text->failed;
}

static void print_line(nd_str text) {
    fwrite(text.data, 1, text.length, stdout);
    putchar('\n');
    fflush(stdout);
}

/* Every turn is given no room, and is then fetched into exactly as much as it asked for. */
static needle_status fetch(runner *r, needle_status status, needle_output *output) {
    if (status == NEEDLE_BUFFER_TOO_SMALL) {
        output->data = ND_NEW(&r->arena, char, output->length);
        output->capacity = output->length;
        status = output->data ? needle_fetch(r->agent, output) : NEEDLE_OUT_OF_MEMORY;
    }
    return status == NEEDLE_OK ? status : nd_fail(&r->error, status, "the turn failed with status %d", (int)status);
}

static needle_status fetch_json(runner *r, needle_status status, needle_output *output, nd_json **value) {
    if ((status = fetch(r, status, output)) != NEEDLE_OK) return status;
    nd_json_error fault = {0};
    *value = nd_json_parse(&r->arena, (nd_str){output->data, output->length}, &fault);
    if (r->arena.failed) return no_memory(r);
    return *value ? NEEDLE_OK : nd_fail(&r->error, NEEDLE_INVALID_ARGUMENT, "unreadable output: %s", fault.cause);
}

static needle_status open_agent(runner *r, nd_str tools) {
    needle_agent_free(r->agent);
    r->agent = NULL;
    r->options.tools = tools.data;
    r->options.tools_length = tools.length;
    return needle_agent_create(r->model, &r->options, &r->agent, &r->error);
}

static needle_status answer_request(runner *r, nd_str line) {
    needle_output output = {0};
    needle_reset(r->agent);
    needle_status status =
        fetch(r, needle_complete(r->agent, line.data, line.length, r->max_new_tokens, &output), &output);
    if (status == NEEDLE_OK) print_line((nd_str){output.data, output.length});
    return status;
}

/* ---- Scripts ---- */

/* A string's contents, or any other value as JSON. */
static nd_str text_of(runner *r, const nd_json *value, bool quote_strings) {
    if (!quote_strings && value && value->type == ND_JSON_STRING) return value->text;
    nd_buffer buffer = {0};
    nd_json_write(&buffer, value);
    nd_str text = nd_arena_copy(&r->arena, nd_buffer_str(&buffer));
    r->arena.failed |= buffer.failed;
    nd_buffer_free(&buffer);
    return text;
}

static nd_str bytes_of_hex(runner *r, nd_str hex) {
    char *bytes = ND_NEW(&r->arena, char, hex.length / 2);
    if (!bytes) return ND_STR("");
    for (size_t i = 0; i < hex.length / 2; i++)
        bytes[i] = (char)strtol((char[]){hex.data[2 * i], hex.data[2 * i + 1], 0}, NULL, 16);
    return (nd_str){bytes, hex.length / 2};
}

static const nd_json *scripted_result(runner *r, const nd_json *handlers, const nd_json *call) {
    const nd_json *handler = nd_json_member(handlers, nd_json_get(call, "name")->text);
    const nd_json *failure = nd_json_get(handler, "raises");
    if (!failure) return nd_json_get(handler, "returns");
    nd_json *result = nd_json_new(&r->arena, ND_JSON_OBJECT);
    nd_json_set(result, "error", nd_json_copy(&r->arena, failure));
    return result;
}

static int32_t count_option(const nd_json *step, const char *key, int32_t otherwise) {
    const nd_json *option = nd_json_get(step, key);
    return option ? (int32_t)ND_MAX(-1, ND_MIN(option->number, INT32_MAX)) : otherwise;
}

/* Follows a stream from its first step. The outcome is the envelope, with the count of `pieces`. */
static needle_status play_stream(runner *r, needle_status status, needle_output *output, nd_json **outcome) {
    nd_json *next;
    const nd_json *piece;
    nd_buffer joined = {0};
    int pieces = 0;
    for (; (status = fetch_json(r, status, output, &next)) == NEEDLE_OK && (piece = nd_json_get(next, "text"));
         pieces++) {
        nd_buffer_add(&joined, piece->text);
        *output = (needle_output){0};
        status = needle_stream_next(r->agent, output);
    }
    if (status == NEEDLE_OK) {
        *outcome = nd_json_copy(&r->arena, nd_json_get(next, "envelope"));
        nd_json_set(*outcome, "pieces", nd_json_integer(&r->arena, pieces));
        const nd_json *text = nd_json_get(*outcome, "text");
        r->arena.failed |= joined.failed;
        if (text && !nd_str_equal(text->text, nd_buffer_str(&joined)))
            status = nd_fail(&r->error, NEEDLE_INVALID_ARGUMENT, "the pieces do not add up to the text");
    }
    nd_buffer_free(&joined);
    return status;
}

/* The final envelope, with the calls that were `executed` and those that approval was `asked` for. */
static needle_status play_run(runner *r, const nd_json *step, nd_str text, nd_json **outcome) {
    const nd_json *approve = nd_json_get(step, "approve"), *option;
    needle_run_options options = needle_run_defaults();
    options.ask_approval = approve != NULL;
    if ((option = nd_json_get(step, "min_confidence"))) options.min_confidence = option->number;
    options.max_steps = count_option(step, "max_steps", options.max_steps);
    options.max_new_tokens = count_option(step, "max_new_tokens", options.max_new_tokens);

    nd_json *executed = nd_json_new(&r->arena, ND_JSON_ARRAY), *asked = nd_json_new(&r->arena, ND_JSON_ARRAY), *next;
    needle_output output = {0};
    needle_status status = needle_run_start(r->agent, text.data, text.length, &options, &output);
    while ((status = fetch_json(r, status, &output, &next)) == NEEDLE_OK) {
        const nd_json *call = nd_json_get(next, "call");
        if (!call) {
            *outcome = nd_json_copy(&r->arena, nd_json_get(next, "envelope"));
            nd_json_set(*outcome, "executed", executed);
            nd_json_set(*outcome, "asked", asked);
            break;
        }
        bool asking = nd_str_is(nd_json_get(next, "step")->text, "approve");
        nd_json_append(asking ? asked : executed, nd_json_copy(&r->arena, call));
        nd_str reply = text_of(r, asking ? approve : scripted_result(r, nd_json_get(step, "handlers"), call), true);
        output = (needle_output){0};
        status = needle_run_resume(r->agent, reply.data, reply.length, &output);
    }
    return status;
}

/* A schema that is refused is an outcome like any other, so that the script goes on. */
static needle_status play_tools(runner *r, nd_str tools, nd_json *outcome) {
    needle_status status = open_agent(r, tools);
    if (status != NEEDLE_OK && status != NEEDLE_INVALID_SCHEMA) return status;
    const char *text = status == NEEDLE_OK ? needle_agent_kernels(r->agent) : r->error.message;
    nd_json_set(outcome, status == NEEDLE_OK ? "kernels" : "error", nd_json_string(&r->arena, nd_str_of(text)));
    return NEEDLE_OK;
}

/* Leaves `outcome` as it is for a step that has none. */
static needle_status play(runner *r, const nd_json *step, nd_json **outcome) {
    int32_t limit = count_option(step, "max_new_tokens", r->max_new_tokens);
    bool stream = nd_json_get(step, "stream");
    ND_JSON_EACH(member, step) {
        nd_str verb = member->key, text = text_of(r, member, false);
        needle_output output = {0};
        needle_status status;
        if (nd_str_is(verb, "tools")) return play_tools(r, text, *outcome);
        if (!r->agent) break;
        if (nd_str_is(verb, "run")) return play_run(r, step, text, outcome);
        if (nd_str_is(verb, "facts")) return needle_set_facts(r->agent, text.data, text.length, &r->error);
        if (nd_str_is(verb, "reset")) return needle_reset(r->agent), NEEDLE_OK;
        if (nd_str_is(verb, "cancel")) return needle_cancel(r->agent), NEEDLE_OK;

        if (nd_str_is(verb, "query_hex")) verb = ND_STR("query"), text = bytes_of_hex(r, text);
        if (nd_str_is(verb, "query"))
            status =
                (stream ? needle_stream_complete : needle_complete)(r->agent, text.data, text.length, limit, &output);
        else if (nd_str_is(verb, "submit"))
            status = (stream ? needle_stream_submit : needle_submit)(r->agent, text.data, text.length, limit, &output);
        else if (nd_str_is(verb, "extract"))
            return fetch_json(r, needle_extract(r->agent, text.data, text.length, &output), &output, outcome);
        else
            continue;
        return (stream ? play_stream : fetch_json)(r, status, &output, outcome);
    }
    return nd_fail(&r->error, NEEDLE_INVALID_ARGUMENT, "%s",
                   r->agent ? "a step needs one of tools, query, query_hex, submit, run, extract, facts, reset, cancel"
                            : "there is no agent: give TOOLS.json, or a step with tools that compile");
}

static needle_status answer_step(runner *r, nd_str line) {
    if (!nd_str_trim(line).length) return NEEDLE_OK;
    nd_json_error fault = {0};
    const nd_json *step = nd_json_parse(&r->arena, line, &fault);
    nd_json *outcome = nd_json_new(&r->arena, ND_JSON_OBJECT);
    if (r->arena.failed) return no_memory(r);
    if (!step) return nd_fail(&r->error, NEEDLE_INVALID_ARGUMENT, "%s, at column %zu", fault.cause, fault.column);

    needle_status status = play(r, step, &outcome);
    nd_str text = text_of(r, outcome, true);
    if (r->arena.failed) return no_memory(r);
    if (status == NEEDLE_OK) print_line(text);
    return status;
}

/* ---- The command ---- */

typedef struct {
    const char *model, *tools, *generator;
    bool script;
} arguments;

static bool parse_arguments(char **words, arguments *given, needle_agent_options *options) {
    for (; *words; words++) {
        nd_str word = nd_str_of(*words);
        if (nd_str_is(word, "--script")) {
            given->script = true;
        } else if (nd_str_is(word, "--system") && words[1]) {
            options->facts = *++words;
            options->facts_length = strlen(*words);
        } else if (nd_str_is(word, "--generator") && words[1]) {
            given->generator = *++words;
        } else if (nd_str_is(word, "--kernels") && words[1]) {
            options->kernels = *++words;
            options->kernels_length = strlen(*words);
        } else if (nd_str_is(word, "--threads") && words[1]) {
            char *end;
            long threads = strtol(*++words, &end, 10);
            if (*end || threads < 1 || threads > INT16_MAX) return false;
            options->threads = (int32_t)threads;
        } else if (word.data[0] == '-' || given->tools) {
            return false;
        } else {
            *(given->model ? &given->tools : &given->model) = *words;
        }
    }
    return given->model && (given->tools || given->script);
}

static needle_status open_tools(runner *r, const char *path, nd_buffer *text) {
    FILE *file = fopen(path, "rb");
    if (!file) return nd_fail(&r->error, NEEDLE_IO_ERROR, "cannot open %s", path);
    read_until(file, EOF, text);
    bool unread = ferror(file);
    fclose(file);
    if (unread) return nd_fail(&r->error, NEEDLE_IO_ERROR, "cannot read %s", path);
    if (text->failed) return no_memory(r);
    nd_str tools = nd_buffer_str(text);
    return nd_str_trim(tools).length ? open_agent(r, tools)
                                     : nd_fail(&r->error, NEEDLE_INVALID_SCHEMA, "%s is empty; [] is no tools", path);
}

int main(int count, char **words) {
    runner r = {.max_new_tokens = needle_run_defaults().max_new_tokens};
    arguments given = {0};
    if (count < 2 || !parse_arguments(words + 1, &given, &r.options)) {
        bool asked = count == 2 && nd_str_is(nd_str_of(words[1]), "--help");
        fputs(USAGE, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }

    nd_buffer text = {0};
    size_t number = 0;
    needle_status status = needle_model_open(given.model, strlen(given.model), &r.model, &r.error);
    if (status == NEEDLE_OK && given.generator)
        status = needle_model_open(given.generator, strlen(given.generator), &r.options.generator, &r.error);
    if (status == NEEDLE_OK && given.tools) status = open_tools(&r, given.tools, &text);
    while (status == NEEDLE_OK && read_until(stdin, '\n', &text)) {
        number++;
        nd_str line = text.length ? nd_buffer_str(&text) : ND_STR("");
        if (line.length && line.data[line.length - 1] == '\r') line.length--;
        status = text.failed ? no_memory(&r) : given.script ? answer_step(&r, line) : answer_request(&r, line);
        nd_arena_reset(&r.arena);
    }
    if (status != NEEDLE_OK && number)
        fprintf(stderr, "needle-run: line %zu: %s\n", number, r.error.message);
    else if (status != NEEDLE_OK)
        fprintf(stderr, "needle-run: %s\n", r.error.message);

    nd_buffer_free(&text);
    nd_arena_free(&r.arena);
    needle_agent_free(r.agent);
    needle_model_close(r.options.generator);
    needle_model_close(r.model);
    return status != NEEDLE_OK;
}
