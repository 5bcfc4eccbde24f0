/* Memory that is handed out piece by piece and released all at once. A zeroed arena is ready for use. */
#ifndef ND_ARENA_H
#define ND_ARENA_H

#include "base/str.h"

typedef struct nd_arena_block nd_arena_block;

typedef struct {
    nd_arena_block *blocks;
    bool failed; /* Some allocation failed since the last reset, so a run of them can be checked once. */
} nd_arena;

/* Zeroed room for `count` items, aligned to 16 bytes. Null only on failure: a count of 0 succeeds. */
void *nd_arena_alloc(nd_arena *arena, size_t count, size_t size);
#define ND_NEW(arena, type, count) ((type *)nd_arena_alloc((arena), (count), sizeof(type)))

/* A copy, followed by a terminator. Empty on failure. */
nd_str nd_arena_copy(nd_arena *arena, nd_str text);

/* Releases everything, keeping a bounded amount of memory for the next use. */
void nd_arena_reset(nd_arena *arena);
void nd_arena_free(nd_arena *arena);

/* The bytes that the arena holds. */
size_t nd_arena_size(const nd_arena *arena);

#endif
