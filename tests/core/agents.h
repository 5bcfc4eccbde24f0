/* Drives agents through the public API. JSON in the tests has ' for ". */
#ifndef AGENTS_H
#define AGENTS_H

#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "needle.h"

enum { MOST_TEXT = 1 << 18, PROSE_TOKENS = 4 };

/* The last output on this thread, terminated, and without the figures that vary between runs. */
static _Thread_local char reply[MOST_TEXT];

/* Lasts until the next call on this thread. */
static inline const char *json(const char *text) {
    static _Thread_local char quoted[MOST_TEXT];
    size_t at = 0;
    do quoted[at] = text[at] == '\'' ? '"' : text[at];
    while (text[at++]);
    return quoted;
}

#define APPEND(array, ...) snprintf((array) + strlen(array), sizeof(array) - strlen(array), __VA_ARGS__)

static inline void require(needle_status status, const needle_error *error) {
    if (status == NEEDLE_OK) return;
    fprintf(stderr, "status %d: %s\n", status, error ? error->message : "");
    abort();
}

static inline needle_model *open_model(const char *path) {
    needle_model *model;
    needle_error error;
    require(needle_model_open(path, strlen(path), &model, &error), &error);
    return model;
}

static inline needle_agent_options with_tools(const char *tools) {
    static const char facts[] = "date: 2027-03-09 Tue 14:30";
    return (needle_agent_options){
        .tools = json(tools), .tools_length = strlen(tools), .facts = facts, .facts_length = sizeof facts - 1};
}

static inline needle_agent *create_agent(needle_model *model, needle_agent_options options) {
    needle_agent *agent;
    needle_error error;
    require(needle_agent_create(model, &options, &agent, &error), &error);
    return agent;
}

/* An agent with no tools, which samples its answers. */
static inline needle_agent *create_writer(needle_model *generator) {
    needle_model *reader = open_model(TINY_MODEL);
    needle_agent_options options = with_tools("[]");
    options.generator = generator, options.temperature = 1, options.threads = 2;
    needle_agent *agent = create_agent(reader, options);
    needle_model_close(reader);
    return agent;
}

static inline const char *keep_reply(needle_status status, const needle_output *output) {
    require(status, NULL);
    reply[output->length] = '\0';
    char *varying = strstr(reply, "\"prefill_tps\":"), *rest = varying ? strstr(varying, "\"withheld\":") : NULL;
    if (rest) memmove(varying, rest, strlen(rest) + 1);
    return reply;
}

#define REPLY_OUTPUT {reply, sizeof reply - 1, 0}

static inline const char *complete(needle_agent *agent, const char *text) {
    needle_output output = REPLY_OUTPUT;
    return keep_reply(needle_complete(agent, text, strlen(text), PROSE_TOKENS, &output), &output);
}

/* The last step. */
static inline const char *stream(needle_agent *agent, const char *text) {
    needle_output output = REPLY_OUTPUT;
    keep_reply(needle_stream_complete(agent, text, strlen(text), PROSE_TOKENS, &output), &output);
    while (strstr(reply, "\"step\":\"text\"")) keep_reply(needle_stream_next(agent, &output), &output);
    return reply;
}

static inline const char *submit(needle_agent *agent, const char *results) {
    needle_output output = REPLY_OUTPUT;
    return keep_reply(needle_submit(agent, json(results), strlen(results), PROSE_TOKENS, &output), &output);
}

static inline const char *extract(needle_agent *agent, const char *text) {
    needle_output output = REPLY_OUTPUT;
    return keep_reply(needle_extract(agent, text, strlen(text), &output), &output);
}

static inline const char *start_run(needle_agent *agent, const char *text, bool ask_approval) {
    needle_output output = REPLY_OUTPUT;
    needle_run_options options = {.max_steps = 8, .max_new_tokens = PROSE_TOKENS, .ask_approval = ask_approval};
    return keep_reply(needle_run_start(agent, text, strlen(text), &options, &output), &output);
}

static inline const char *run(needle_agent *agent, const char *text) {
    return start_run(agent, text, false);
}

static inline const char *run_asking(needle_agent *agent, const char *text) {
    return start_run(agent, text, true);
}

static inline const char *resume(needle_agent *agent, const char *answer) {
    needle_output output = REPLY_OUTPUT;
    return keep_reply(needle_run_resume(agent, json(answer), strlen(answer), &output), &output);
}

static inline bool has(const char *text, const char *part) {
    return strstr(text, json(part)) != NULL;
}

static inline int count_of(const char *text, const char *part) {
    int count = 0;
    for (part = json(part); (text = strstr(text, part)); text++) count++;
    return count;
}

#define CHECK_HAS(text, part)                                                                                          \
    do {                                                                                                               \
        const char *actual = (text);                                                                                   \
        CHECK_THAT(has(actual, part), "expected %s in %.2000s", part, actual);                                         \
    } while (0)

/* A catalogue of `count` small tools, tool0 and on. Lasts until the next call. */
static inline const char *numbered_tools(int count) {
    static char tools[MOST_TEXT];
    strcpy(tools, "[");
    for (int i = 0; i < count; i++)
        APPEND(tools,
               "%s{'name':'tool%d','parameters':{'properties':{'n':{'type':'integer'},'text':{'type':'string'}}}}",
               i ? "," : "", i);
    return strcat(tools, "]");
}

#endif
