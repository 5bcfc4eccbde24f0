#include "base/arena.h"

#include "base/platform.h"

/* Under AddressSanitizer, what has not been handed out is poisoned, so that an overrun within a block is caught. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

/* Blocks double from the first size to the last, which is also the most that a reset keeps. */
enum { ALIGNMENT = 16, FIRST_BLOCK = 4 << 10, LAST_BLOCK = 256 << 10 };

struct nd_arena_block {
    nd_arena_block *next;
    size_t used, capacity;
    _Alignas(ALIGNMENT) char data[];
};

static nd_arena_block *add_block(nd_arena *arena, size_t needed) {
    nd_arena_block *current = arena->blocks;
    size_t usual = current ? ND_MIN(current->capacity, LAST_BLOCK / 2) * 2 : FIRST_BLOCK;
    size_t capacity = ND_MAX(usual, needed);
    nd_arena_block *block = nd_alloc(sizeof *block + capacity);
    if (!block) return NULL;
    block->used = 0;
    block->capacity = capacity;
    ASAN_POISON_MEMORY_REGION(block->data, capacity);

    /* A block that one piece fills goes behind the current one, whose room is still of use. */
    nd_arena_block **place = current && needed >= usual ? &current->next : &arena->blocks;
    block->next = *place;
    return *place = block;
}

void *nd_arena_alloc(nd_arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        arena->failed = true;
        return NULL;
    }
    size_t padded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    nd_arena_block *block = arena->blocks;
    if (!block || block->capacity - block->used < padded) block = add_block(arena, padded);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    char *memory = block->data + block->used;
    block->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memset(memory, 0, bytes);
}

nd_str nd_arena_copy(nd_arena *arena, nd_str text) {
    char *copy = ND_NEW(arena, char, text.length + 1);
    if (!copy) return ND_STR("");
    if (text.length) memcpy(copy, text.data, text.length);
    return (nd_str){copy, text.length};
}

void nd_arena_reset(nd_arena *arena) {
    nd_arena_block *kept = arena->blocks && arena->blocks->capacity <= LAST_BLOCK ? arena->blocks : NULL;
    if (kept) {
        arena->blocks = kept->next;
        kept->next = NULL;
        kept->used = 0;
        ASAN_POISON_MEMORY_REGION(kept->data, kept->capacity);
    }
    nd_arena_free(arena);
    arena->blocks = kept;
}

void nd_arena_free(nd_arena *arena) {
    for (nd_arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        nd_free(block);
    }
    *arena = (nd_arena){0};
}

size_t nd_arena_size(const nd_arena *arena) {
    size_t size = 0;
    for (const nd_arena_block *block = arena->blocks; block; block = block->next)
        size += sizeof *block + block->capacity;
    return size;
}
