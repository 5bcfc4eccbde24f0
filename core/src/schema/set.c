#include "schema/rule.h"

/* Values are filed under their hash. Leaves `key` at the value's entry, or at the first vacant key from its hash on. */
static bool find(const nd_table *set, const nd_json *value, uint64_t *key) {
    for (*key = nd_json_hash(value);; ++*key) {
        const nd_json *held = nd_table_get(set, ND_BYTES_OF(*key));
        if (!held || nd_json_equal(held, value)) return held != NULL;
    }
}

bool nd_set_has(const nd_table *set, const nd_json *value) {
    uint64_t key;
    return find(set, value, &key);
}

bool nd_set_add(nd_table *set, nd_arena *arena, const nd_json *value) {
    uint64_t key;
    return !find(set, value, &key) && nd_table_put(set, arena, ND_BYTES_OF(key), (void *)value);
}
