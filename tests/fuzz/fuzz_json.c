/* Whatever parses must be written as UTF-8 that parses to an equal value. */
#include <stdlib.h>

#include "base/json.h"
#include "base/utf8.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    nd_arena arena = {0};
    nd_buffer written = {0};
    nd_json_error error;
    const nd_json *value = nd_json_parse(&arena, (nd_str){(const char *)data, size}, &error);
    if (value) {
        nd_json_write(&written, nd_json_copy(&arena, value));
        const nd_json *again = nd_json_parse(&arena, nd_buffer_str(&written), NULL);
        if (!nd_utf8_valid(nd_buffer_str(&written)) || !nd_json_equal(value, again)) abort();
        if (nd_json_hash(value) != nd_json_hash(again)) abort();
    } else if (!error.cause || error.offset > size) {
        abort();
    }
    nd_buffer_free(&written);
    nd_arena_free(&arena);
    return 0;
}
