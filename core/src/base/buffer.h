/* Text that grows. A zeroed buffer is ready for use. Once an append fails, `failed` is set and the rest do nothing. */
#ifndef ND_BUFFER_H
#define ND_BUFFER_H

#include <stdint.h>

#include "base/str.h"

typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} nd_buffer;

void nd_buffer_add(nd_buffer *buffer, nd_str text);
void nd_buffer_text(nd_buffer *buffer, const char *terminated);
void nd_buffer_char(nd_buffer *buffer, char c);
void nd_buffer_integer(nd_buffer *buffer, int64_t value);

static inline nd_str nd_buffer_str(const nd_buffer *buffer) {
    return (nd_str){buffer->data, buffer->length};
}

/* Empties the buffer and clears `failed`. The memory stays. */
void nd_buffer_clear(nd_buffer *buffer);
void nd_buffer_free(nd_buffer *buffer);

#endif
