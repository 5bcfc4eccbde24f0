#include <math.h>

#include "base/decimal.h"
#include "base/json.h"

nd_json *nd_json_new(nd_arena *arena, nd_json_type type) {
    nd_json *value = ND_NEW(arena, nd_json, 1);
    if (value) *value = (nd_json){.type = type, .text = type == ND_JSON_NUMBER ? ND_STR("0") : ND_STR("")};
    return value;
}

nd_json *nd_json_bool(nd_arena *arena, bool value) {
    nd_json *result = nd_json_new(arena, ND_JSON_BOOL);
    if (result) result->boolean = value;
    return result;
}

static nd_json *with_text(nd_arena *arena, nd_json_type type, nd_str text) {
    nd_json *value = nd_json_new(arena, type);
    if (!value || !text.length) return value;
    value->text = nd_arena_copy(arena, text);
    return value->text.length ? value : NULL;
}

nd_json *nd_json_string(nd_arena *arena, nd_str text) {
    return with_text(arena, ND_JSON_STRING, text);
}

nd_json *nd_json_literal(nd_arena *arena, nd_str number) {
    nd_json *value = with_text(arena, ND_JSON_NUMBER, number);
    if (value) value->number = nd_decimal_to_double(nd_decimal_of(value->text));
    return value;
}

nd_json *nd_json_integer(nd_arena *arena, int64_t value) {
    char room[ND_INTEGER_BYTES];
    return nd_json_literal(arena, nd_integer_text(value, room));
}

nd_json *nd_json_fixed(nd_arena *arena, double value, int decimals) {
    enum { MOST_DECIMALS = 17, MOST_WHOLE_DIGITS = 309 };
    const double most_units = 1e18;
    decimals = ND_MIN(ND_MAX(decimals, 0), MOST_DECIMALS);

    /* The number is units * 10^zeros / 10^places. Digits that do not fit in `units` are beyond a double's precision. */
    double units = !isfinite(value) ? 0 : value < 0 ? -value : value, scale = 1;
    int places = 0, zeros = 0;
    for (; units >= most_units; zeros++) units /= 10;
    for (; places < decimals && !zeros && units * scale * 10 < most_units; places++) scale *= 10;
    units *= scale;
    int64_t rounded = (int64_t)units;
    rounded += units - (double)rounded >= 0.5;

    char room[ND_INTEGER_BYTES], text[1 + MOST_WHOLE_DIGITS + 1 + MOST_DECIMALS];
    nd_str digits = nd_integer_text(rounded, room);
    int whole = (int)digits.length + zeros - places;
    size_t length = 0;
    if (value < 0 && rounded) text[length++] = '-';
    for (int i = ND_MIN(whole - 1, 0); i < whole + ND_MAX(decimals, 1); i++) {
        if (i == whole) text[length++] = '.';
        text[length++] = i >= 0 && i < (int)digits.length ? digits.data[i] : '0';
    }
    return nd_json_literal(arena, (nd_str){text, length});
}

nd_json *nd_json_copy(nd_arena *arena, const nd_json *value) {
    nd_json *copy = value ? with_text(arena, value->type, value->text) : NULL;
    if (!copy) return NULL;
    copy->boolean = value->boolean;
    copy->number = value->number;
    ND_JSON_EACH(child, value) {
        nd_json *item = nd_json_copy(arena, child);
        if (!item) return NULL;
        if (value->type == ND_JSON_OBJECT) {
            item->key = nd_arena_copy(arena, child->key);
            if (item->key.length != child->key.length) return NULL;
        }
        nd_json_append(copy, item);
    }
    return copy;
}

void nd_json_append(nd_json *array, nd_json *item) {
    if (!array || !item) return;
    item->next = NULL;
    *(array->last ? &array->last->next : &array->first) = item;
    array->last = item;
    array->count++;
}

void nd_json_put(nd_json *object, nd_str key, nd_json *value) {
    if (!object || !value) return;
    nd_json **link = &object->first;
    while (*link && !nd_str_equal((*link)->key, key)) link = &(*link)->next;
    value->key = key;
    value->next = *link ? (*link)->next : NULL;
    object->count += !*link;
    if (!value->next) object->last = value;
    *link = value;
}

void nd_json_set(nd_json *object, const char *key, nd_json *value) {
    nd_json_put(object, nd_str_of(key), value);
}
