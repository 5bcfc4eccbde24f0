/* The input is tried as a model file, and then as edits to the tiny reader and the tiny generator: each three bytes of
 * offset and a new byte. Whatever opens must take a turn. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "agent/model.h"
#include "base/utf8.h"

static const char TOOLS[] = "{\"name\":\"a\",\"parameters\":{\"properties\":{\"b\":{},\"c\":{\"type\":\"integer\"},"
                            "\"d\":{\"type\":\"array\",\"items\":{\"enum\":[1,2]}}}}}";

static needle_model *reader; /* Sound, to go with a generator. */

static void try_file(int descriptor, size_t offset, size_t size) {
    static char reply[1 << 16];
    needle_model *model;
    needle_agent *agent;
    needle_error error = {0};
    if (needle_model_open_descriptor(descriptor, offset, size, &model, &error) != NEEDLE_OK) {
        if (error.status != NEEDLE_INVALID_MODEL || !nd_utf8_valid(nd_str_of(error.message))) abort();
        return;
    }
    needle_output output = {reply, sizeof reply, 0};
    needle_agent_options options = {.tools = TOOLS, .tools_length = sizeof TOOLS - 1};
    if (model->is_generator) options = (needle_agent_options){.generator = model, .temperature = 1};
    if (needle_agent_create(model->is_generator ? reader : model, &options, &agent, NULL) == NEEDLE_OK) {
        nd_arena arena = {0};
        if (needle_complete(agent, "a 5 é", 6, 4, &output) != NEEDLE_OK) abort();
        if (!nd_json_parse(&arena, (nd_str){reply, output.length}, NULL)) abort();
        nd_arena_free(&arena);
        needle_agent_free(agent);
    }
    needle_model_close(model);
}

static void put(int descriptor, const void *data, size_t size, size_t offset) {
    if (pwrite(descriptor, data, size, (off_t)offset) != (ssize_t)size) abort();
}

/* Half of the edits fall in the header, and the others anywhere. */
static size_t offset_of(const uint8_t *edit, const nd_mapping *tiny) {
    size_t header = 8 + (tiny->data[0] | (size_t)tiny->data[1] << 8);
    return (edit[0] | (size_t)edit[1] << 8 | (size_t)edit[2] << 16) % (edit[2] & 0x80 ? tiny->size : header);
}

typedef struct {
    nd_mapping sound;
    int descriptor; /* Of a copy. */
} subject;

static subject copy_of(nd_str path) {
    subject copy = {.descriptor = fileno(tmpfile())};
    if (nd_map_path(path, &copy.sound, NULL) != NEEDLE_OK) abort();
    put(copy.descriptor, copy.sound.data, copy.sound.size, 0);
    return copy;
}

static void try_edits(const subject *model, const uint8_t *data, size_t size) {
    const nd_mapping *sound = &model->sound;
    for (size_t at = 0; at + 4 <= size; at += 4) put(model->descriptor, data + at + 3, 1, offset_of(data + at, sound));
    try_file(model->descriptor, 0, sound->size);
    for (size_t at = 0; at + 4 <= size; at += 4)
        put(model->descriptor, sound->data + offset_of(data + at, sound), 1, offset_of(data + at, sound));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static subject models[2];
    if (!reader) {
        if (needle_model_open(TINY_MODEL, strlen(TINY_MODEL), &reader, NULL) != NEEDLE_OK) abort();
        models[0] = copy_of(ND_STR(TINY_MODEL)), models[1] = copy_of(ND_STR(TINY_GENERATOR));
    }
    put(models->descriptor, data, size, models->sound.size);
    try_file(models->descriptor, models->sound.size, size);
    for (size_t i = 0; i < ND_COUNT(models); i++) try_edits(&models[i], data, size);
    return 0;
}
