#include "model/file.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"

#define LENGTH_BYTES 8 /* A safetensors file opens with the length of its JSON header. */
#define MAX_HEADER_BYTES (1u << 20)
#define MAX_NAME_BYTES 128

/* Arguments for "%.*s". */
#define SHOWN(text) (int)ND_MIN((text).length, MAX_NAME_BYTES), (text).data

static const struct {
    const char *name;
    size_t size;
} DTYPES[] = {[ND_U8] = {"U8", 1}, [ND_I32] = {"I32", 4}, [ND_F16] = {"F16", 2}, [ND_F32] = {"F32", 4}};

typedef struct {
    nd_dtype type;
    uint64_t count, start, end;
} tensor;

static bool read_whole(const nd_json *value, double low, double high, int64_t *whole) {
    if (!value || value->type != ND_JSON_NUMBER || !(value->number >= low && value->number <= high)) return false;
    *whole = (int64_t)value->number;
    return (double)*whole == value->number;
}

static bool read_size(const nd_json *value, uint64_t *size) {
    int64_t whole;
    if (!read_whole(value, 0, 0x1p48, &whole)) return false;
    *size = (uint64_t)whole;
    return true;
}

static bool read_dtype(const nd_json *value, nd_dtype *type) {
    if (!value || value->type != ND_JSON_STRING) return false;
    for (size_t i = 0; i < ND_COUNT(DTYPES); i++) {
        *type = (nd_dtype)i;
        if (nd_str_is(value->text, DTYPES[i].name)) return true;
    }
    return false;
}

/* Reads a header entry. False unless its type, shape and extent agree. */
static bool read_tensor(const nd_json *entry, tensor *out) {
    const nd_json *shape = nd_json_get(entry, "shape"), *offsets = nd_json_get(entry, "data_offsets");
    if (!read_dtype(nd_json_get(entry, "dtype"), &out->type)) return false;
    if (!shape || shape->type != ND_JSON_ARRAY) return false;
    if (!offsets || offsets->type != ND_JSON_ARRAY || offsets->count != 2) return false;
    if (!read_size(offsets->first, &out->start) || !read_size(offsets->last, &out->end)) return false;

    out->count = 1;
    ND_JSON_EACH(dimension, shape) {
        uint64_t length;
        if (!read_size(dimension, &length) || (double)length * (double)out->count > 0x1p48) return false;
        out->count *= length;
    }
    return out->start + out->count * DTYPES[out->type].size == out->end;
}

static needle_status no_memory(needle_error *error) {
    return nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory while opening the model file");
}

static needle_status refuse_foreign(nd_str bytes, needle_error *error) {
    nd_str pointer = ND_STR("version https://git-lfs");
    if (bytes.length >= pointer.length && memcmp(bytes.data, pointer.data, pointer.length) == 0)
        return nd_fail(error, NEEDLE_INVALID_MODEL, "not a Needle model file, but a Git LFS pointer to one");
    return nd_fail(error, NEEDLE_INVALID_MODEL,
                   "not a Needle model file: models are .safetensors files exported by this project, and other "
                   "formats, such as .cact and GGUF, are not read");
}

static needle_status read_header(nd_file *file, needle_error *error) {
    const uint8_t *bytes = file->mapping.data;
    size_t size = file->mapping.size;
    if (size <= LENGTH_BYTES)
        return nd_fail(error, NEEDLE_INVALID_MODEL, "the model file is truncated: it has only %zu bytes", size);

    uint64_t length = 0;
    for (int i = 0; i < LENGTH_BYTES; i++) length |= (uint64_t)bytes[i] << (8 * i);
    if (length > MAX_HEADER_BYTES || bytes[LENGTH_BYTES] != '{')
        return refuse_foreign((nd_str){(const char *)bytes, size}, error);
    if (length > size - LENGTH_BYTES)
        return nd_fail(error, NEEDLE_INVALID_MODEL, "the model file is truncated: it ends within its header");

    nd_json_error fault = {0};
    file->header = nd_json_parse(&file->arena, (nd_str){(const char *)bytes + LENGTH_BYTES, (size_t)length}, &fault);
    if (file->arena.failed) return no_memory(error);
    if (!file->header)
        return nd_fail(error, NEEDLE_INVALID_MODEL, "the model file is corrupt: %s, at byte %zu of its header",
                       fault.cause, fault.offset);
    file->data = bytes + LENGTH_BYTES + length;
    file->data_size = size - LENGTH_BYTES - (size_t)length;
    return NEEDLE_OK;
}

static needle_status read_config(nd_file *file, needle_error *error) {
    const nd_json *text = nd_json_get(nd_json_get(file->header, "__metadata__"), "needle");
    if (!text || text->type != ND_JSON_STRING)
        return nd_fail(error, NEEDLE_INVALID_MODEL,
                       "not a Needle model file: it is a safetensors file without the \"needle\" metadata");

    file->config = nd_json_parse(&file->arena, text->text, NULL);
    if (file->arena.failed) return no_memory(error);
    int64_t version;
    if (!read_whole(nd_json_get(file->config, "format_version"), 0, INT32_MAX, &version))
        return nd_fail(error, NEEDLE_INVALID_MODEL, "the model file is corrupt: its format version cannot be read");
    if (version != ND_FORMAT_VERSION)
        return nd_fail(error, NEEDLE_INVALID_MODEL,
                       "the model file has format version %d, and this library reads version %d", (int)version,
                       ND_FORMAT_VERSION);
    return NEEDLE_OK;
}

/* The tensors must lie in the file and account for all of it, as safetensors demands. */
static needle_status check_tensors(const nd_file *file, needle_error *error) {
    uint64_t total = 0, end = 0;
    ND_JSON_EACH(entry, file->header) {
        if (nd_str_is(entry->key, "__metadata__")) continue;
        tensor found;
        if (!read_tensor(entry, &found))
            return nd_fail(error, NEEDLE_INVALID_MODEL,
                           "the model file is corrupt: the tensor \"%.*s\" has a bad type, shape or extent",
                           SHOWN(entry->key));
        total += found.end - found.start;
        end = ND_MAX(end, found.end);
    }
    if (end > file->data_size)
        return nd_fail(error, NEEDLE_INVALID_MODEL, "the model file is truncated: its last %llu bytes are missing",
                       (unsigned long long)(end - file->data_size));
    if (total != file->data_size)
        return nd_fail(error, NEEDLE_INVALID_MODEL,
                       "the model file is corrupt: its tensors take %llu bytes, and it holds %zu",
                       (unsigned long long)total, file->data_size);
    return NEEDLE_OK;
}

needle_status nd_file_open(nd_file *file, nd_mapping mapping, needle_error *error) {
    *file = (nd_file){.mapping = mapping};
    needle_status status = read_header(file, error);
    if (status == NEEDLE_OK) status = read_config(file, error);
    if (status == NEEDLE_OK) status = check_tensors(file, error);
    if (status != NEEDLE_OK) nd_file_close(file);
    return status;
}

void nd_file_close(nd_file *file) {
    nd_arena_free(&file->arena);
    if (file->mapping.base) nd_unmap(&file->mapping);
    *file = (nd_file){0};
}

void nd_load_reject(nd_loader *loader, const char *format, ...) {
    if (loader->status != NEEDLE_OK) return;
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    loader->status = nd_fail(loader->error, NEEDLE_INVALID_MODEL, "the model file is corrupt: %s", cause);
}

void *nd_load_alloc(nd_loader *loader, size_t count, size_t size) {
    if (loader->status != NEEDLE_OK) return NULL;
    void *memory = nd_arena_alloc(&loader->file->arena, count, size);
    if (!memory) loader->status = no_memory(loader->error);
    return memory;
}

int nd_load_int(nd_loader *loader, const char *key, int low, int high) {
    int64_t value;
    if (read_whole(nd_json_get(loader->file->config, key), low, high, &value)) return (int)value;
    nd_load_reject(loader, "its setting \"%s\" must be an integer from %d to %d", key, low, high);
    return low;
}

static bool find_tensor(nd_loader *loader, const char *name, nd_dtype type, tensor *found) {
    if (loader->status != NEEDLE_OK) return false;
    if (nd_str_is(nd_str_of(name), "__metadata__") || !read_tensor(nd_json_get(loader->file->header, name), found))
        nd_load_reject(loader, "it has no tensor \"%s\"", name);
    else if (found->type != type)
        nd_load_reject(loader, "the tensor \"%s\" is %s, not %s", name, DTYPES[found->type].name, DTYPES[type].name);
    return loader->status == NEEDLE_OK;
}

const void *nd_load_tensor(nd_loader *loader, nd_dtype type, size_t count, const char *format, ...) {
    char name[MAX_NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);

    tensor found = {0};
    if (!find_tensor(loader, name, type, &found)) return NULL;
    if (found.count != count) {
        nd_load_reject(loader, "the tensor \"%s\" has %llu items, not %zu", name, (unsigned long long)found.count,
                       count);
        return NULL;
    }
    const uint8_t *data = loader->file->data + found.start;
    size_t item = DTYPES[type].size;
    if ((uintptr_t)data % item == 0) return data;

    /* The file was mapped at an odd offset. Only floats and scales are copied; the int4 weights are bytes. */
    void *copy = nd_load_alloc(loader, count, item);
    return copy ? memcpy(copy, data, count * item) : NULL;
}

nd_str nd_load_bytes(nd_loader *loader, const char *name) {
    tensor found = {0};
    if (!find_tensor(loader, name, ND_U8, &found)) return ND_STR("");
    return (nd_str){(const char *)loader->file->data + found.start, (size_t)found.count};
}
