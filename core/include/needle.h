/* Needle: turns what a person says into calls to an app's functions.
 *
 * A model is read-only and may be shared by any number of agents on any threads. An agent holds one conversation and
 * takes one call at a time; only needle_cancel may be called beside another. Text is UTF-8 with its length beside it,
 * and needs no terminator. The library keeps no global state, never prints and never exits. */
#ifndef NEEDLE_H
#define NEEDLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NEEDLE_API __attribute__((visibility("default")))

#define NEEDLE_VERSION "0.1.0"

#define NEEDLE_MAX_REQUEST_BYTES 65536
#define NEEDLE_MAX_RESULTS_BYTES 1048576
#define NEEDLE_MAX_TOOLS 4096
#define NEEDLE_MAX_JSON_DEPTH 64

typedef enum {
    NEEDLE_OK = 0,
    NEEDLE_BUFFER_TOO_SMALL = 1, /* The turn is done; needle_fetch gives its output. */
    NEEDLE_INVALID_ARGUMENT = 2, /* A null pointer, a bad option, or a call out of order. */
    NEEDLE_INVALID_SCHEMA = 3,
    NEEDLE_INVALID_MODEL = 4,
    NEEDLE_IO_ERROR = 5,
    NEEDLE_OUT_OF_MEMORY = 6,
} needle_status;

/* Why something could not be constructed. Every `error` parameter may be null. */
typedef struct {
    needle_status status;
    char message[512]; /* UTF-8, terminated. For a schema: the tool, the path within it and the cause. */
} needle_error;

/* Where a call writes its JSON. The library sets `length` to the size of the whole output, which is not terminated.
 * When that exceeds `capacity` it writes nothing and returns NEEDLE_BUFFER_TOO_SMALL. */
typedef struct {
    char *data;
    size_t capacity;
    size_t length;
} needle_output;

/* ---- Models ---- */

typedef struct needle_model needle_model;

/* Maps a model file. The weights are used in place, so the file must not change while the model is open. */
NEEDLE_API needle_status needle_model_open(const char *path, size_t path_length, needle_model **model,
                                           needle_error *error);

/* Maps `length` bytes at any `offset` of an open file, such as an asset in an APK. The caller keeps `descriptor`, and
 * may close it at once. */
NEEDLE_API needle_status needle_model_open_descriptor(int descriptor, uint64_t offset, uint64_t length,
                                                      needle_model **model, needle_error *error);

/* Writes {"name", "version", "kind": "reader" | "generator", "calibrated", "bytes"}. */
NEEDLE_API needle_status needle_model_describe(const needle_model *model, needle_output *output);

/* Gives up the caller's reference. Agents hold their own, so they may outlive this call. Accepts null. */
NEEDLE_API void needle_model_close(needle_model *model);

/* ---- Agents ---- */

typedef struct needle_agent needle_agent;

/* Zero is the default for every field. The agent copies what it needs. */
typedef struct {
    const char *tools; /* A JSON array of tools, or {"tools": [...]}. */
    size_t tools_length;
    const char *facts; /* "date: 2027-03-09 Tue 14:30; locale: en-US; location: garage" */
    size_t facts_length;
    const char *index_path; /* A file that keeps the index of a large catalogue between launches. */
    size_t index_path_length;
    const char *kernels; /* A kernel set by name, in place of the fastest that this processor has. */
    size_t kernels_length;
    needle_model *generator; /* Writes the prose of `answer` and `text` responses. */
    size_t cache_bytes;      /* The bound on encoded tools; 0 is 16 MB. */
    int32_t threads;         /* 0 is 1. The results do not depend on it. */
    double temperature;      /* Of prose, from 0 up. At 0 the likeliest token is always taken. */
    uint64_t seed;           /* Above temperature 0, the same seed and conversation give the same prose. */
} needle_agent_options;

NEEDLE_API needle_status needle_agent_create(needle_model *model, const needle_agent_options *options,
                                             needle_agent **agent, needle_error *error);

/* No other call on the agent may be running. Accepts null. */
NEEDLE_API void needle_agent_free(needle_agent *agent);

/* The name of the kernel set in use. The string is static. */
NEEDLE_API const char *needle_agent_kernels(const needle_agent *agent);

/* Replaces the facts. The conversation goes on. */
NEEDLE_API needle_status needle_set_facts(needle_agent *agent, const char *facts, size_t length, needle_error *error);

typedef enum {
    NEEDLE_PROSE_NEVER = 0,
    NEEDLE_PROSE_SOMETIMES = 1, /* A tool has `allow_text`. */
    NEEDLE_PROSE_ALWAYS = 2,    /* There are no tools. */
} needle_prose_need;

/* When the agent's responses need a generator, for a caller that would rather not fetch one in vain. */
NEEDLE_API needle_prose_need needle_agent_prose_need(const needle_agent *agent);

/* Replaces the generator, or with null gives up it and its memory. What was said to the last one is forgotten. */
NEEDLE_API needle_status needle_set_generator(needle_agent *agent, needle_model *generator, needle_error *error);

/* Forgets the conversation. The tools and facts stay. */
NEEDLE_API void needle_reset(needle_agent *agent);

/* Ends the turn in progress, or else the next one, with the error code CANCELLED. Safe from any thread. */
NEEDLE_API void needle_cancel(needle_agent *agent);

/* Withdraws a cancellation that no turn has taken. */
NEEDLE_API void needle_cancel_clear(needle_agent *agent);

/* ---- Turns ----
 * Each writes an envelope. What goes wrong within a turn (bad UTF-8, too much input, no memory) is reported in the
 * envelope with NEEDLE_OK, and the agent stays usable. */

/* Reads a request. While calls are outstanding, a JSON object or array is taken as their results instead. */
NEEDLE_API needle_status needle_complete(needle_agent *agent, const char *text, size_t length, int32_t max_new_tokens,
                                         needle_output *output);

/* Feeds back the results of the outstanding calls: a JSON array with one item for each call, in order. For a single
 * call, anything but an array of one item is its result as it stands. */
NEEDLE_API needle_status needle_submit(needle_agent *agent, const char *results, size_t length, int32_t max_new_tokens,
                                       needle_output *output);

/* Fills the agent's only tool from a passage of any length up to the request limit. The envelope holds one call, or
 * none when the passage does not give the record. The conversation is left alone. */
NEEDLE_API needle_status needle_extract(needle_agent *agent, const char *text, size_t length, needle_output *output);

/* Writes the last output again. */
NEEDLE_API needle_status needle_fetch(const needle_agent *agent, needle_output *output);

/* ---- Streams ----
 * The same turns, with their prose handed over as it is written. Each call writes the next step:
 *
 *   {"step": "text", "text": "..."}       whole characters, never empty; go on with needle_stream_next
 *   {"step": "done", "envelope": {...}}   as the plain turn gives it; its `text`, if any, is the pieces joined
 *
 * A turn without prose is done at its first step. The work happens within these calls, so a caller may simply stop: any
 * other turn, or a reset, abandons a stream. After needle_cancel the next step is `done`, with CANCELLED. */

NEEDLE_API needle_status needle_stream_complete(needle_agent *agent, const char *text, size_t length,
                                                int32_t max_new_tokens, needle_output *output);

NEEDLE_API needle_status needle_stream_submit(needle_agent *agent, const char *results, size_t length,
                                              int32_t max_new_tokens, needle_output *output);

/* NEEDLE_INVALID_ARGUMENT if the stream is done or abandoned. */
NEEDLE_API needle_status needle_stream_next(needle_agent *agent, needle_output *output);

/* ---- The run loop ----
 * The core decides what is executed and the caller does it. Each call writes the next step:
 *
 *   {"step": "approve", "call": {"name", "arguments"}}   reply `true` or `false`
 *   {"step": "execute", "call": {"name", "arguments"}}   reply with the result, or {"error": "..."} if it failed
 *   {"step": "done", "envelope": {...}}                  the envelope has `results`
 *
 * Any other turn, or a reset, abandons a run. */

typedef struct {
    double min_confidence; /* Calls below it are withheld. */
    int32_t max_steps;     /* The most rounds of calls to execute. */
    int32_t max_new_tokens;
    bool ask_approval; /* Without it, amendments to proposed calls and tools that need confirming are withheld. */
} needle_run_options;

/* min_confidence 0.7, max_steps 8, max_new_tokens 256, no approval. */
NEEDLE_API needle_run_options needle_run_defaults(void);

NEEDLE_API needle_status needle_run_start(needle_agent *agent, const char *text, size_t length,
                                          const needle_run_options *options, needle_output *output);

/* Answers the last step with JSON. */
NEEDLE_API needle_status needle_run_resume(needle_agent *agent, const char *reply, size_t length,
                                           needle_output *output);

#ifdef __cplusplus
}
#endif

#endif
