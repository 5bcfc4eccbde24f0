#include "agent/model.h"

#include "base/error.h"

needle_status nd_deliver(nd_str json, needle_output *output) {
    output->length = json.length;
    if (json.length > output->capacity || !output->data) return NEEDLE_BUFFER_TOO_SMALL;
    if (json.length) memcpy(output->data, json.data, json.length);
    return NEEDLE_OK;
}

needle_status nd_deliver_tree(const nd_arena *arena, const nd_json *tree, needle_output *output) {
    nd_buffer json = {0};
    nd_json_write(&json, tree);
    needle_status status =
        arena->failed || json.failed ? NEEDLE_OUT_OF_MEMORY : nd_deliver(nd_buffer_str(&json), output);
    nd_buffer_free(&json);
    return status;
}

static nd_str config_text(const nd_file *file, const char *key) {
    const nd_json *value = nd_json_get(file->config, key);
    return value && value->type == ND_JSON_STRING ? value->text : ND_STR("");
}

static const nd_json *config_object(const nd_file *file, const char *key) {
    const nd_json *value = nd_json_get(file->config, key);
    return value && value->type == ND_JSON_OBJECT ? value : NULL;
}

static needle_status load_generator(needle_model *model, needle_error *error) {
    model->is_generator = true;
#ifdef NEEDLE_NO_GENERATOR
    return nd_fail(error, NEEDLE_INVALID_MODEL, "the file holds a generator, and the library was built without one");
#else
    nd_loader loader = {&model->file, NEEDLE_OK, error};
    nd_decoder_load(&model->decoder, &loader);
    return loader.status;
#endif
}

static needle_status load(needle_model *model, needle_error *error) {
    nd_file *file = &model->file;
    model->name = config_text(file, "name");
    model->version = config_text(file, "version");
    if (nd_str_is(config_text(file, "kind"), "generator")) return load_generator(model, error);
    if (!nd_str_is(config_text(file, "kind"), "reader"))
        return nd_fail(error, NEEDLE_INVALID_MODEL, "the file holds an unknown kind of model");
    nd_loader loader = {file, NEEDLE_OK, error};
    nd_reader_load(&model->reader, &loader);
    model->decoding = config_object(file, "decoding");
    model->calibration = config_object(file, "calibration");
    return loader.status;
}

static needle_status open_mapping(nd_mapping mapping, needle_model **opened, needle_error *error) {
    needle_model *model = nd_alloc(sizeof *model);
    if (!model) {
        nd_unmap(&mapping);
        return nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory");
    }
    memset(model, 0, sizeof *model);
    atomic_init(&model->references, 1);
    needle_status status = nd_file_open(&model->file, mapping, error);
    if (status != NEEDLE_OK) {
        nd_free(model);
        return status;
    }
    status = load(model, error);
    if (status == NEEDLE_OK)
        *opened = model;
    else
        needle_model_close(model);
    return status;
}

needle_status needle_model_open(const char *path, size_t path_length, needle_model **model, needle_error *error) {
    if (!path || !model) return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "the path and the model may not be null");
    *model = NULL;
    nd_mapping mapping;
    needle_status status = nd_map_path((nd_str){path, path_length}, &mapping, error);
    return status == NEEDLE_OK ? open_mapping(mapping, model, error) : status;
}

needle_status needle_model_open_descriptor(int descriptor, uint64_t offset, uint64_t length, needle_model **model,
                                           needle_error *error) {
    if (!model) return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "the model may not be null");
    *model = NULL;
    nd_mapping mapping;
    needle_status status = nd_map_descriptor(descriptor, offset, length, &mapping, error);
    return status == NEEDLE_OK ? open_mapping(mapping, model, error) : status;
}

needle_status needle_model_describe(const needle_model *model, needle_output *output) {
    if (!model || !output) return NEEDLE_INVALID_ARGUMENT;
    nd_arena arena = {0};
    nd_json *tree = nd_json_new(&arena, ND_JSON_OBJECT);
    nd_json_set(tree, "name", nd_json_string(&arena, model->name));
    nd_json_set(tree, "version", nd_json_string(&arena, model->version));
    nd_json_set(tree, "kind", nd_json_string(&arena, config_text(&model->file, "kind")));
    nd_json_set(tree, "calibrated", nd_json_bool(&arena, model->calibration != NULL));
    nd_json_set(tree, "bytes", nd_json_integer(&arena, (int64_t)model->file.mapping.size));
    needle_status status = nd_deliver_tree(&arena, tree, output);
    nd_arena_free(&arena);
    return status;
}

needle_model *nd_model_retain(needle_model *model) {
    if (model) atomic_fetch_add(&model->references, 1);
    return model;
}

void needle_model_close(needle_model *model) {
    if (!model || atomic_fetch_sub(&model->references, 1) > 1) return;
    nd_file_close(&model->file);
    nd_free(model);
}
