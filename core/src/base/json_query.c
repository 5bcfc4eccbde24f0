#include "base/decimal.h"
#include "base/hash.h"
#include "base/json.h"

const nd_json *nd_json_member(const nd_json *object, nd_str key) {
    if (!object || object->type != ND_JSON_OBJECT) return NULL;
    ND_JSON_EACH(member, object) {
        if (nd_str_equal(member->key, key)) return member;
    }
    return NULL;
}

const nd_json *nd_json_get(const nd_json *object, const char *key) {
    return nd_json_member(object, nd_str_of(key));
}

static bool children_equal(const nd_json *a, const nd_json *b) {
    if (a->count != b->count) return false;
    for (const nd_json *x = a->first, *y = b->first; x && y; x = x->next, y = y->next) {
        bool aligned = a->type == ND_JSON_ARRAY || nd_str_equal(x->key, y->key);
        if (!nd_json_equal(x, aligned ? y : nd_json_member(b, x->key))) return false;
    }
    return true;
}

bool nd_json_equal(const nd_json *a, const nd_json *b) {
    if (!a || !b) return a == b;
    if (a->type != b->type) return false;
    switch (a->type) {
    case ND_JSON_NULL: return true;
    case ND_JSON_BOOL: return a->boolean == b->boolean;
    case ND_JSON_NUMBER: return nd_decimal_compare(nd_decimal_of(a->text), nd_decimal_of(b->text)) == 0;
    case ND_JSON_STRING: return nd_str_equal(a->text, b->text);
    default: return children_equal(a, b);
    }
}

static uint64_t hash_number(uint64_t hash, nd_decimal number) {
    for (size_t i = 0; i < nd_decimal_length(number); i++)
        hash = nd_hash_mix(hash, nd_decimal_digit(number, i) * 2 + number.negative);
    return nd_hash_mix(hash, (uint64_t)number.exponent);
}

uint64_t nd_json_hash(const nd_json *value) {
    uint64_t hash = nd_hash_mix(0, value->type);
    if (value->type == ND_JSON_BOOL) return nd_hash_mix(hash, value->boolean);
    if (value->type == ND_JSON_NUMBER) return hash_number(hash, nd_decimal_of(value->text));
    if (value->type == ND_JSON_STRING) return nd_hash_bytes(hash, value->text.data, value->text.length);
    ND_JSON_EACH(child, value) {
        if (value->type == ND_JSON_ARRAY)
            hash = nd_hash_mix(hash, nd_json_hash(child));
        else /* A sum, so that the order of members does not count. */
            hash += nd_hash_mix(nd_hash(child->key), nd_json_hash(child));
    }
    return hash;
}
