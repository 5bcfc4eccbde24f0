/* The input is six bytes of choices, a description, a newline and a text. A value must lie within the text, and one
 * that is read must be written in its kind's form. */
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "values/values.h"

enum { KIND, FACTS, POINTER, OTHER, CLAUSE, MAXIMUM, CHOICES };

static nd_want want_of(const uint8_t *choices, nd_str description) {
    static const char *const formats[] = {"", "", "", "date", "time", "date-time", "duration"};
    size_t kind = choices[KIND] % ND_COUNT(formats);
    return nd_want_of(&(nd_parameter){
        .type = kind <= ND_WANT_NUMBER ? (nd_want_kind)kind : ND_WANT_TEXT,
        .name = choices[KIND] & 0x80 ? description : ND_STR("value"),
        .description = description,
        .format = nd_str_of(formats[kind]),
        .pattern = choices[KIND] & 0x40 ? description : ND_STR(""),
        .minimum = choices[MAXIMUM] ? 0 : -INFINITY,
        .maximum = choices[MAXIMUM] ? choices[MAXIMUM] : INFINITY,
    });
}

static bool is_well_written(const nd_want *want, nd_str text) {
    nd_datetime date;
    if (want->kind == ND_WANT_DATE || want->kind == ND_WANT_DATETIME)
        return text.length >= 10 && nd_parse_date_fact((nd_str){text.data, 10}, &date);
    if (want->kind == ND_WANT_TIME) return text.length == (want->short_time ? 5 : 8) && text.data[2] == ':';
    if (want->kind == ND_WANT_DURATION) return text.data[0] == 'P';
    nd_arena arena = {0};
    const nd_json *number = nd_json_parse(&arena, text, NULL);
    bool written = number && number->type == ND_JSON_NUMBER;
    nd_arena_free(&arena);
    return written && (want->kind == ND_WANT_NUMBER || !strpbrk(text.data, ".e"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const nd_datetime clocks[] = {
        {2027, 3, 9, 14, 30, 0}, {2028, 2, 29, 0, 0, 0}, {1, 1, 1, 0, 0, 0}, {9999, 12, 31, 23, 59, 59}};
    const uint8_t *newline = size > CHOICES ? memchr(data + CHOICES, '\n', size - CHOICES) : NULL;
    if (!newline) return 0;
    nd_str description = {(const char *)data + CHOICES, (size_t)(newline - data) - CHOICES};
    nd_str text = {(const char *)newline + 1, size - CHOICES - description.length - 1};

    nd_want want = want_of(data, description);
    nd_setting setting = {.now = clocks[data[FACTS] % ND_COUNT(clocks)], .day_first = data[FACTS] & 4};
    if (data[FACTS] & 8) nd_setting_locale(&setting, description);
    if (data[FACTS] & 16) nd_parse_date_fact(description, &setting.now);

    size_t other = text.length * data[OTHER] / 256;
    nd_pointer pointer = {text, text.length * data[POINTER] / 256, &other, data[OTHER] != 0,
                          (nd_range){text.length * data[CLAUSE] / 256, text.length}};
    nd_value value = nd_value_read(&want, &setting, &pointer);
    if (value.status != ND_VALUE_NONE && (value.words.start >= value.words.end || value.words.end > text.length))
        abort();
    if (value.status == ND_VALUE_OK ? !is_well_written(&want, nd_str_of(value.text)) : value.text[0] != '\0') abort();
    return 0;
}
