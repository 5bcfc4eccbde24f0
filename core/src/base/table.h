/* A map from byte strings to pointers, in an arena. A zeroed table is ready for use. */
#ifndef ND_TABLE_H
#define ND_TABLE_H

#include "base/arena.h"

typedef struct nd_table_entry nd_table_entry;

typedef struct {
    nd_table_entry *root;
} nd_table;

/* The value under `key`, or null. */
void *nd_table_get(const nd_table *table, nd_str key);

/* Where the value under `key` is kept, for as long as the arena lasts; a new place holds null. The key is not copied.
 * Null when memory runs out. */
void **nd_table_place(nd_table *table, nd_arena *arena, nd_str key);

/* Sets the value under a copy of `key`. False when memory runs out. */
bool nd_table_put(nd_table *table, nd_arena *arena, nd_str key, void *value);

/* A variable's bytes, as a key. It must have no padding. */
#define ND_BYTES_OF(variable) ((nd_str){(const char *)&(variable), sizeof(variable)})

#endif
