/* The input is tried as a model file, and then as edits to the tiny model: each three bytes of offset and a new byte.
 * Whatever opens must take a turn. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/json.h"
#include "base/platform.h"
#include "base/utf8.h"

static const char TOOLS[] = "{\"name\":\"a\",\"parameters\":{\"properties\":{\"b\":{},\"c\":{\"type\":\"integer\"},"
                            "\"d\":{\"type\":\"array\",\"items\":{\"enum\":[1,2]}}}}}";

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
    if (needle_agent_create(model, &options, &agent, NULL) == NEEDLE_OK) {
        nd_arena arena = {0};
        if (needle_complete(agent, "a 5 é", 6, 0, &output) != NEEDLE_OK) abort();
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static nd_mapping tiny;
    static int descriptor;
    if (!tiny.size) {
        if (nd_map_path(ND_STR(TINY_MODEL), &tiny, NULL) != NEEDLE_OK) abort();
        put(descriptor = fileno(tmpfile()), tiny.data, tiny.size, 0);
    }
    put(descriptor, data, size, tiny.size);
    try_file(descriptor, tiny.size, size);

    for (size_t at = 0; at + 4 <= size; at += 4) put(descriptor, data + at + 3, 1, offset_of(data + at, &tiny));
    try_file(descriptor, 0, tiny.size);
    for (size_t at = 0; at + 4 <= size; at += 4)
        put(descriptor, tiny.data + offset_of(data + at, &tiny), 1, offset_of(data + at, &tiny));
    return 0;
}
