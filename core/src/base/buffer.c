#include "base/buffer.h"

#include "base/decimal.h"
#include "base/platform.h"

enum { FIRST_CAPACITY = 256 };

void nd_buffer_add(nd_buffer *buffer, nd_str text) {
    if (buffer->failed || !text.length) return;
    char *data = buffer->data;
    if (text.length > buffer->capacity - buffer->length) {
        bool fits = text.length <= SIZE_MAX / 2 - buffer->length;
        size_t capacity = ND_MAX(ND_MAX(buffer->capacity * 2, FIRST_CAPACITY), buffer->length + text.length);
        data = fits ? nd_alloc(capacity) : NULL;
        if (!data) {
            buffer->failed = true;
            return;
        }
        if (buffer->length) memcpy(data, buffer->data, buffer->length);
        buffer->capacity = capacity;
    }
    /* The old memory goes last, because `text` may lie within it. */
    memcpy(data + buffer->length, text.data, text.length);
    if (data != buffer->data) nd_free(buffer->data);
    buffer->data = data;
    buffer->length += text.length;
}

void nd_buffer_text(nd_buffer *buffer, const char *terminated) {
    nd_buffer_add(buffer, nd_str_of(terminated));
}

void nd_buffer_char(nd_buffer *buffer, char c) {
    nd_buffer_add(buffer, (nd_str){&c, 1});
}

void nd_buffer_integer(nd_buffer *buffer, int64_t value) {
    char room[ND_INTEGER_BYTES];
    nd_buffer_add(buffer, nd_integer_text(value, room));
}

void nd_buffer_clear(nd_buffer *buffer) {
    buffer->length = 0;
    buffer->failed = false;
}

void nd_buffer_free(nd_buffer *buffer) {
    nd_free(buffer->data);
    *buffer = (nd_buffer){0};
}
