#include "values/inspect.h"

#include <math.h>

#include "base/json.h"
#include "values/values.h"

enum { MAX_OTHERS = 32 };

static nd_str string_of(const nd_json *object, const char *key) {
    const nd_json *member = nd_json_get(object, key);
    return member && member->type == ND_JSON_STRING ? member->text : ND_STR("");
}

static double number_of(const nd_json *value, double otherwise) {
    return value && value->type == ND_JSON_NUMBER ? value->number : otherwise;
}

static size_t position_of(const nd_json *value, nd_str text) {
    return (size_t)fmin(fmax(number_of(value, 0), 0), (double)text.length);
}

static double bound_of(const nd_json *schema, const char *inclusive, const char *exclusive, double otherwise) {
    return number_of(nd_json_get(schema, inclusive), number_of(nd_json_get(schema, exclusive), otherwise));
}

static nd_want want_of(const nd_json *request) {
    const nd_json *schema = nd_json_get(request, "schema"), *types = nd_json_get(schema, "type");
    nd_str type = string_of(schema, "type");
    ND_JSON_EACH(item, types)
    if (!type.length && item->type == ND_JSON_STRING && !nd_str_is(item->text, "null")) type = item->text;
    return nd_want_of(&(nd_parameter){
        .type = nd_str_is(type, "integer")  ? ND_WANT_INTEGER
                : nd_str_is(type, "number") ? ND_WANT_NUMBER
                                            : ND_WANT_TEXT,
        .name = string_of(request, "name"),
        .tool = string_of(request, "tool"),
        .description = string_of(schema, "description"),
        .format = string_of(schema, "format"),
        .pattern = string_of(schema, "pattern"),
        .minimum = bound_of(schema, "minimum", "exclusiveMinimum", -INFINITY),
        .maximum = bound_of(schema, "maximum", "exclusiveMaximum", INFINITY),
    });
}

static void add_mention(nd_arena *arena, nd_json *mentions, const nd_want *want, const nd_value *value) {
    static const char statuses[][10] = {"none", "ok", "invalid", "ambiguous"};
    nd_json *mention = nd_json_new(arena, ND_JSON_OBJECT);
    nd_json_set(mention, "start", nd_json_integer(arena, (int64_t)value->words.start));
    nd_json_set(mention, "end", nd_json_integer(arena, (int64_t)value->words.end));
    nd_json_set(mention, "status", nd_json_string(arena, nd_str_of(statuses[value->status])));
    if (value->status == ND_VALUE_OK) {
        bool number = want->kind == ND_WANT_INTEGER || want->kind == ND_WANT_NUMBER;
        nd_json_set(mention, "value", (number ? nd_json_literal : nd_json_string)(arena, nd_str_of(value->text)));
    }
    nd_json_append(mentions, mention);
}

static bool starts_token(nd_str text, size_t offset) {
    char c = text.data[offset], before = offset ? text.data[offset - 1] : ' ';
    return !nd_is_space(c) && (c & 0xC0) != 0x80 && !(nd_is_alpha(c) && nd_is_alpha(before)) &&
           !(nd_is_digit(c) && nd_is_digit(before));
}

static nd_json *inspect(nd_arena *arena, const nd_json *request, const nd_setting *setting) {
    static const char kinds[][10] = {"text", "integer", "number", "date", "time", "date-time", "duration"};
    nd_want want = want_of(request);
    nd_str text = string_of(request, "text");
    size_t others[MAX_OTHERS];
    nd_pointer pointer = {.text = text, .others = others, .clause = {0, text.length}};
    const nd_json *offset = nd_json_get(request, "offset"), *clause = nd_json_get(request, "clause");
    if (clause) pointer.clause = (nd_range){position_of(clause->first, text), position_of(clause->last, text)};
    ND_JSON_EACH(other, nd_json_get(request, "others"))
    if (pointer.other_count < MAX_OTHERS) others[pointer.other_count++] = position_of(other, text);

    nd_json *mentions = nd_json_new(arena, ND_JSON_ARRAY), *reply = nd_json_new(arena, ND_JSON_OBJECT);
    nd_range last = {0};
    size_t first = position_of(offset, text), end = offset ? ND_MIN(first + 1, text.length) : text.length;
    for (pointer.offset = first; pointer.offset < end; pointer.offset++) {
        if (!offset && (pointer.offset < last.end || !starts_token(text, pointer.offset))) continue;
        nd_value value = nd_value_read(&want, setting, &pointer);
        if (value.status == ND_VALUE_NONE || (value.words.start == last.start && value.words.end == last.end)) continue;
        add_mention(arena, mentions, &want, &value);
        last = value.words;
    }
    nd_json_set(reply, "kind", nd_json_string(arena, nd_str_of(kinds[want.kind])));
    nd_json_set(reply, "mentions", mentions);
    return reply;
}

__attribute__((cold)) int32_t needle_inspect_value(const char *request, size_t length, needle_output *output) {
    if (!request || !output) return NEEDLE_INVALID_ARGUMENT;
    nd_arena arena = {0};
    nd_buffer reply = {0};
    nd_setting setting = {.now = nd_local_time()};
    needle_status status = NEEDLE_INVALID_ARGUMENT;
    const nd_json *parsed = nd_json_parse(&arena, (nd_str){request, length}, NULL);
    nd_str date = string_of(parsed, "date");
    if (parsed && parsed->type == ND_JSON_OBJECT && (!date.length || nd_parse_date_fact(date, &setting.now))) {
        nd_setting_locale(&setting, string_of(parsed, "locale"));
        nd_json_write(&reply, inspect(&arena, parsed, &setting));
        output->length = reply.length;
        status = output->data && reply.length <= output->capacity ? NEEDLE_OK : NEEDLE_BUFFER_TOO_SMALL;
    }
    if (arena.failed || reply.failed) status = NEEDLE_OUT_OF_MEMORY;
    if (status == NEEDLE_OK) memcpy(output->data, reply.data, reply.length);
    nd_buffer_free(&reply);
    nd_arena_free(&arena);
    return status;
}
