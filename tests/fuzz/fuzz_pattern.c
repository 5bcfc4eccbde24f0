/* The input is a pattern, a newline and a text. Making a pattern optional must make it match everything. */
#include <stdlib.h>

#include "base/buffer.h"
#include "schema/pattern.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *newline = size ? memchr(data, '\n', size) : NULL;
    if (!newline) return 0;
    nd_str source = {(const char *)data, (size_t)(newline - data)};
    nd_str text = {(const char *)newline + 1, size - source.length - 1};

    nd_arena arena = {0};
    nd_buffer optional = {0};
    const char *cause = NULL;
    const nd_pattern *pattern = nd_pattern_compile(&arena, source, &cause);
    if (pattern) {
        nd_pattern_matches(pattern, text, &arena.failed);
        nd_buffer_char(&optional, '(');
        nd_buffer_add(&optional, source);
        nd_buffer_text(&optional, ")?$");
        pattern = nd_pattern_compile(&arena, nd_buffer_str(&optional), &cause);
    }
    if (pattern ? !nd_pattern_matches(pattern, text, &arena.failed) : !cause) abort();
    nd_buffer_free(&optional);
    nd_arena_free(&arena);
    return 0;
}
