/* The input is tools, a newline and a value. Every field must be well formed, and able to judge the value. */
#include <stdlib.h>

#include "base/utf8.h"
#include "schema/schema.h"

static void visit(const nd_field *field, const nd_json *value, nd_arena *scratch) {
    bool listed = field->kind == ND_FIELD_CHOICE || field->kind == ND_FIELD_CONST;
    if (!field->rule || listed != (field->option_count > 0)) abort();
    if (field->kind == ND_FIELD_ARRAY && field->field_count != 1) abort();
    if (!nd_utf8_valid(field->name) || !nd_utf8_valid(field->description)) abort();
    nd_field_accepts(field, value, scratch);
    if (listed) nd_field_accepts(field, field->options[field->option_count - 1], scratch);
    nd_arena_reset(scratch);
    for (size_t i = 0; i < field->field_count; i++) visit(&field->fields[i], value, scratch);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *newline = size ? memchr(data, '\n', size) : NULL;
    nd_str tools = {(const char *)data, newline ? (size_t)(newline - data) : size};
    nd_str rest = newline ? (nd_str){(const char *)newline, size - tools.length} : ND_STR("{}");

    nd_arena arena = {0}, scratch = {0};
    nd_catalogue catalogue;
    needle_error error = {0};
    if (nd_catalogue_compile(&arena, tools, &catalogue, &error) != NEEDLE_OK &&
        (!error.message[0] || !nd_utf8_valid(nd_str_of(error.message))))
        abort();
    const nd_json *value = nd_json_parse(&arena, rest, NULL);
    for (size_t i = 0; i < catalogue.count; i++) visit(&catalogue.tools[i].parameters, value, &scratch);
    nd_arena_free(&scratch);
    nd_arena_free(&arena);
    return 0;
}
