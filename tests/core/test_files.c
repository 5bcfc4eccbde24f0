/* Model files and index files: whole, truncated and corrupt. */
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents.h"

#include "agent/model.h"

static const char TOOLS[] =
    "[{'name':'get_weather','parameters':{'properties':{'city':{'type':'string'}},'required':['city']}},"
    "{'name':'order','parameters':{'properties':{'at':{'type':'array','items':{'type':'integer'}},'hot':{'type':"
    "'boolean'},'lines':{'type':'array','items':{'properties':{'name':{'type':'string','pattern':'a'}}}}}}}]";
static const char REQUEST[] = "weather in Oslo at 5";

static char model_path[64], index_path[64];
static int encoded_count;

__typeof__(nd_reader_encode) __real_nd_reader_encode, __wrap_nd_reader_encode;

nd_encoded *__wrap_nd_reader_encode(const nd_reader *reader, nd_compute *compute, nd_arena *scratch,
                                    const nd_sequence *card, const nd_anchor *anchors, int anchor_count) {
    encoded_count++;
    return __real_nd_reader_encode(reader, compute, scratch, card, anchors, anchor_count);
}

static nd_buffer read_file(const char *path) {
    nd_mapping mapping;
    nd_buffer contents = {0};
    require(nd_map_path(nd_str_of(path), &mapping, NULL), NULL);
    nd_buffer_add(&contents, (nd_str){(const char *)mapping.data, mapping.size});
    nd_unmap(&mapping);
    return contents;
}

static void write_at(const char *path, long offset, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fseek(file, offset, SEEK_SET) || fwrite(data, 1, size, file) != size || fclose(file)) abort();
}

/* What a fresh agent makes of the request. The caller frees it. */
static char *answer_of(needle_model *model, needle_agent_options options) {
    needle_agent *agent = create_agent(model, options);
    char *answer = strdup(complete(agent, REQUEST));
    needle_agent_free(agent);
    return answer;
}

/* ---- Models ---- */

/* A model that opens must hold a conversation, whatever it makes of it. */
static needle_status try_model(const char *data, size_t size) {
    write_at(model_path, 0, data, size);
    needle_model *model;
    needle_error error = {0};
    needle_status status = needle_model_open(model_path, strlen(model_path), &model, &error);
    CHECK(status == NEEDLE_OK ? model != NULL : status == NEEDLE_INVALID_MODEL && !model && error.message[0]);
    if (status != NEEDLE_OK) return status;
    needle_agent *agent = model->is_generator ? create_writer(model) : create_agent(model, with_tools(TOOLS));
    needle_model_close(model); /* The agent has its own reference. */
    for (int turn = 0; turn < 2; turn++) {
        nd_arena arena = {0};
        const nd_json *confidence =
            nd_json_get(nd_json_parse(&arena, nd_str_of(complete(agent, REQUEST)), NULL), "confidence");
        CHECK_THAT(confidence && confidence->number >= 0 && confidence->number <= 1, "%s", reply);
        nd_arena_free(&arena);
    }
    needle_agent_free(agent);
    return status;
}

static void test_damaged_models(const char *path) {
    nd_buffer file = read_file(path);
    needle_model *whole = open_model(path);
    size_t data_start = file.length - whole->file.data_size;
    /* A generator's data starts with its tokenizer's tables, which hold indices. */
    const nd_json *merges = nd_json_get(nd_json_get(whole->file.header, "tokenizer.merges"), "data_offsets");
    size_t tables = merges ? (size_t)merges->last->number : 0;
    for (size_t size = 0; size < file.length; size += 1 + size / 4) CHECK(try_model(file.data, size) != NEEDLE_OK);
    CHECK(try_model(file.data, file.length - 1) != NEEDLE_OK);
    for (size_t at = 0; at < data_start + tables; at += 11) {
        file.data[at] ^= 1 << at % 7;
        try_model(file.data, file.length);
        file.data[at] ^= 1 << at % 7;
    }

    /* Each float tensor in turn is filled with what arithmetic likes least. */
    static const float floats[] = {NAN, INFINITY, -3e38f};
    static const uint16_t halves[] = {0x7E00, 0x7C00, 0xFBFF};
    ND_JSON_EACH(tensor, whole->file.header) {
        const nd_json *type = nd_json_get(tensor, "dtype"), *offsets = nd_json_get(tensor, "data_offsets");
        if (!type || type->text.data[0] != 'F') continue;
        size_t start = (size_t)offsets->first->number, end = (size_t)offsets->last->number;
        bool half = nd_str_is(type->text, "F16");
        for (size_t i = 0; i < ND_COUNT(floats); i++) {
            for (size_t at = start; at < end; at += half ? 2 : 4)
                memcpy(file.data + data_start + at, half ? (const void *)&halves[i] : &floats[i], half ? 2 : 4);
            CHECK(try_model(file.data, file.length) == NEEDLE_OK);
        }
        memcpy(file.data + data_start + start, whole->file.data + start, end - start);
    }
    needle_model_close(whole);
    nd_buffer_free(&file);
}

/* Bytes of a text tensor become each kind of mark in turn. The tool's labels are the glossary's headwords. */
static void test_damaged_text(const char *name, size_t stride) {
    static const char tools[] = "[{'name':'set_light','parameters':{'properties':{'rooms':{'enum':['off','light']}}}}]";
    static const char marks[] = {'\n', '\t', ' ', '#', '\0', '\xFF'};
    nd_buffer file = read_file(TINY_MODEL);
    needle_model *whole = open_model(TINY_MODEL), *model;
    const nd_json *offsets = nd_json_get(nd_json_get(whole->file.header, name), "data_offsets");
    char *data = file.data + file.length - whole->file.data_size;
    int opened = 0;
    for (size_t at = (size_t)offsets->first->number; at < (size_t)offsets->last->number; at += stride) {
        for (size_t i = 0; i < ND_COUNT(marks); i++) {
            data[at] = marks[i];
            write_at(model_path, 0, file.data, file.length);
            needle_status status = needle_model_open(model_path, strlen(model_path), &model, NULL);
            CHECK(status == NEEDLE_OK || status == NEEDLE_INVALID_MODEL);
            if (status != NEEDLE_OK) continue;
            opened++;
            needle_agent *agent = create_agent(model, with_tools(tools));
            CHECK_HAS(complete(agent, "dim lamps\nshut down"), "'success':true");
            needle_agent_free(agent);
            needle_model_close(model);
        }
        data[at] = (char)whole->file.data[at];
    }
    CHECK(opened > 0);
    needle_model_close(whole);
    nd_buffer_free(&file);
}

/* As an asset lies within an APK. */
static void test_a_model_within_a_file(const char *path, long offset) {
    static const char tools[] = "[{'name':'get_weather','parameters':{'properties':{'city':{'type':'string'}}}}]";
    nd_buffer file = read_file(path);
    write_at(model_path, offset, file.data, file.length);
    needle_model *alone = open_model(path), *within;
    int descriptor = open(model_path, O_RDONLY);
    CHECK(needle_model_open_descriptor(descriptor, offset, file.length + 1, &within, NULL) == NEEDLE_IO_ERROR);
    CHECK(needle_model_open_descriptor(descriptor, UINT64_MAX, file.length, &within, NULL) == NEEDLE_IO_ERROR);
    CHECK(needle_model_open_descriptor(descriptor, offset, file.length - 1, &within, NULL) == NEEDLE_INVALID_MODEL);
    require(needle_model_open_descriptor(descriptor, offset, file.length, &within, NULL), NULL);
    close(descriptor);
    char *expected = answer_of(alone, with_tools(tools)), *actual = answer_of(within, with_tools(tools));
    CHECK_THAT(has(expected, "'success':true") && !strcmp(expected, actual), "%s and %s", expected, actual);
    free(expected), free(actual);
    needle_model_close(alone), needle_model_close(within);
    nd_buffer_free(&file);
}

/* ---- The index and the cache ---- */

static needle_agent_options indexed(const char *tools, const char *path) {
    needle_agent_options options = with_tools(tools);
    options.index_path = path, options.index_path_length = strlen(path);
    return options;
}

/* How many tools a launch encodes. With the index, it must answer as it does without. */
static int launch(needle_model *model, const char *tools) {
    char *expected = answer_of(model, with_tools(tools));
    encoded_count = 0;
    needle_agent *agent = create_agent(model, indexed(tools, index_path));
    int count = encoded_count;
    CHECK_THAT(!strcmp(complete(agent, REQUEST), expected), "%s and %s", reply, expected);
    needle_agent_free(agent);
    free(expected);
    return count;
}

static ino_t identity_of(const char *path) {
    struct stat status;
    return stat(path, &status) ? 0 : status.st_ino;
}

static void test_the_index(needle_model *model) {
    enum { COUNT = 12 };
    CHECK(launch(model, numbered_tools(COUNT)) == COUNT);
    ino_t written = identity_of(index_path);
    CHECK(launch(model, numbered_tools(COUNT)) == 0 && launch(model, numbered_tools(COUNT - 1)) == 0);
    CHECK(written && identity_of(index_path) == written);
    CHECK(launch(model, numbered_tools(COUNT + 1)) == 1);
    char *changed = strdup(numbered_tools(COUNT));
    memcpy(strstr(changed, "text"), "city", 4);
    CHECK(launch(model, changed) == 1 && launch(model, changed) == 0);

    nd_buffer file = read_file(TINY_MODEL);
    file.data[file.length / 2] ^= 1;
    write_at(model_path, 0, file.data, file.length);
    needle_model *other = open_model(model_path);
    CHECK(launch(other, changed) == COUNT && launch(model, changed) == COUNT);
    needle_model_close(other);
    nd_buffer_free(&file);
    free(changed);
}

static void test_damaged_indexes(needle_model *model) {
    enum { MAGIC = 8 };
    unlink(index_path);
    launch(model, TOOLS);
    nd_buffer file = read_file(index_path);
    for (size_t at = 0; at < file.length; at += 1 + at / 2) {
        write_at(index_path, 0, file.data, at);
        CHECK(launch(model, TOOLS) == 2);
        file.data[MAGIC + at % (file.length - MAGIC)] ^= 0x40;
        write_at(index_path, 0, file.data, file.length);
        file.data[MAGIC + at % (file.length - MAGIC)] ^= 0x40;
        CHECK(launch(model, TOOLS) == 2);
    }
    CHECK(launch(model, TOOLS) == 0);
    nd_buffer_free(&file);
}

static void check_left_alone(needle_model *model, const char *path) {
    needle_agent_options options = indexed(TOOLS, path);
    needle_agent *agent;
    needle_error error;
    ino_t before = identity_of(path);
    CHECK(needle_agent_create(model, &options, &agent, &error) == NEEDLE_IO_ERROR && identity_of(path) == before);
    CHECK_HAS(error.message, path);
}

static void test_what_is_no_index_is_left_alone(needle_model *model, const char *folder) {
    write_at(index_path, 0, "a diary", 7);
    check_left_alone(model, index_path);
    CHECK(unlink(index_path) == 0 && mkfifo(index_path, 0600) == 0);
    check_left_alone(model, index_path);
    check_left_alone(model, folder);
    check_left_alone(model, "no such folder/index");
}

static void test_the_cache_changes_no_call(needle_model *model) {
    static const char *const requests[] = {"tool3 five", "text the city", "make it 10", "tool3 five", "set 4 and 7"};
    needle_agent_options options = with_tools(numbered_tools(12));
    needle_agent *roomy = create_agent(model, options);
    options.cache_bytes = 1;
    needle_agent *cramped = create_agent(model, options);
    int calls = 0;
    for (size_t i = 0; i < ND_COUNT(requests); i++) {
        char *expected = strdup(complete(roomy, requests[i]));
        calls += has(expected, "'type':'call'");
        encoded_count = 0;
        CHECK(!strcmp(complete(cramped, requests[i]), expected) && encoded_count > 0);
        free(expected);
    }
    encoded_count = 0;
    complete(roomy, requests[0]);
    CHECK(calls > 0 && encoded_count == 0);
    needle_agent_free(roomy), needle_agent_free(cramped);
}

int main(void) {
    char folder[] = "files-XXXXXX";
    if (!mkdtemp(folder)) abort();
    APPEND(model_path, "%s/model", folder), APPEND(index_path, "%s/index", folder);
    test_damaged_models(TINY_MODEL);
#ifndef NEEDLE_NO_GENERATOR
    test_damaged_models(TINY_GENERATOR);
#endif
    test_damaged_text("glossary", 1);
    test_damaged_text("tokenizer.vocabulary", 13);
    test_a_model_within_a_file(TINY_MODEL, 4101);
    test_a_model_within_a_file(BASE_MODEL, 4100);

    needle_model *model = open_model(TINY_MODEL);
    test_the_index(model);
    test_damaged_indexes(model);
    test_what_is_no_index_is_left_alone(model, folder);
    test_the_cache_changes_no_call(model);
    needle_model_close(model);
    CHECK(unlink(model_path) == 0 && unlink(index_path) == 0 && rmdir(folder) == 0); /* No draft is left behind. */
    return check_report();
}
