/* A trie over the key's hash, two bits a level. It never has to be rebuilt, which suits an arena. */
#include "base/table.h"

#include "base/hash.h"

struct nd_table_entry {
    nd_table_entry *children[4];
    nd_str key;
    void *value;
};

/* The link that leads to the entry for `key`, or that would. */
static nd_table_entry **find(nd_table_entry **link, nd_str key) {
    for (uint64_t hash = nd_hash(key); *link && !nd_str_equal((*link)->key, key); hash >>= 2)
        link = &(*link)->children[hash & 3];
    return link;
}

void *nd_table_get(const nd_table *table, nd_str key) {
    nd_table_entry *root = table->root;
    nd_table_entry *entry = *find(&root, key);
    return entry ? entry->value : NULL;
}

void **nd_table_place(nd_table *table, nd_arena *arena, nd_str key) {
    nd_table_entry **link = find(&table->root, key);
    if (!*link) {
        if (!(*link = ND_NEW(arena, nd_table_entry, 1))) return NULL;
        (*link)->key = key;
    }
    return &(*link)->value;
}

bool nd_table_put(nd_table *table, nd_arena *arena, nd_str key, void *value) {
    nd_str copy = nd_arena_copy(arena, key);
    void **place = copy.length == key.length ? nd_table_place(table, arena, copy) : NULL;
    if (place) *place = value;
    return place != NULL;
}
