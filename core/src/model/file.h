/* A model file: safetensors, mapped and used in place. */
#ifndef ND_FILE_H
#define ND_FILE_H

#include "base/json.h"
#include "base/platform.h"

#define ND_FORMAT_VERSION 1

typedef enum { ND_U8, ND_I32, ND_F16, ND_F32 } nd_dtype;

typedef struct {
    nd_mapping mapping;
    nd_arena arena;
    const nd_json *header;
    const nd_json *config; /* The JSON object under the metadata key "needle". */
    const uint8_t *data;
    size_t data_size;
} nd_file;

/* Takes over `mapping`, also on failure. Checks the header, the format version, and that every tensor is in the file.
 */
needle_status nd_file_open(nd_file *file, nd_mapping mapping, needle_error *error);
void nd_file_close(nd_file *file);

/* Looks things up in a file and keeps the first failure, so that a whole model is loaded and then checked once. */
typedef struct {
    nd_file *file;
    needle_status status;
    needle_error *error;
} nd_loader;

/* Records that the file is corrupt, unless a failure is recorded already. */
void nd_load_reject(nd_loader *loader, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Zeroed memory that lasts as long as the file. Null on failure, this one or an earlier one. */
void *nd_load_alloc(nd_loader *loader, size_t count, size_t size);

/* The config's integer `key`, which must lie in [low, high]. `low` on failure. */
int nd_load_int(nd_loader *loader, const char *key, int low, int high);

/* The tensor that `format` names, which must hold exactly `count` items. It is aligned to the size of an
 * item, and no more than that can be assumed. Null on failure, this one or an earlier one. */
const void *nd_load_tensor(nd_loader *loader, nd_dtype type, size_t count, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* A U8 tensor of any length. */
nd_str nd_load_bytes(nd_loader *loader, const char *name);

#endif
