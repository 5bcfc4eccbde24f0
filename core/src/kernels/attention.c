/* Lays out what the heads of an attention step share, and runs each. */
#include "kernels/engine.h"

#define MASKED (-1e30f)

size_t nd_rounded_size(int heads, int head_size) {
    return nd_whole_lines(3 * (size_t)heads * ((size_t)head_size + sizeof(float)));
}

size_t nd_attention_memory_size(int heads, int head_size, int count) {
    return (size_t)heads * (size_t)(nd_whole_strips(count) / ND_STRIP) * nd_strip_size(head_size);
}

/* A token's row is its bytes, [3][heads][head_size], and then their scales, [3][heads]. */
void nd_round_qkv(const nd_compute *compute, int heads, int head_size, const float *qkv, int count, void *rounded) {
    int length = 3 * heads * head_size;
    int8_t *row = rounded;
    for (int token = 0; token < count; token++, qkv += length, row += nd_rounded_size(heads, head_size))
        compute->set->steps->round_heads(qkv, 3 * heads, head_size, row, (float *)(row + length));
}

static void write_mask(float *mask, int count) {
    for (int key = 0; key < nd_whole_strips(count); key++) mask[key] = key < count ? 0 : MASKED;
}

static void pad_relations(const nd_attention *attention, int first, int count, int keys, uint8_t *to) {
    int own = attention->count, memory = attention->memory_count;
    const uint8_t *from = attention->relations + (size_t)first * (size_t)(own + memory);
    for (int token = 0; token < count; token++, from += own + memory, to += keys) {
        memset(to, 0, keys);
        memcpy(to, from, own);
        memcpy(to + nd_whole_strips(own), from + own, memory);
        for (int key = 0; key < keys; key += ND_STRIP)
            for (int i = 0; i < ND_STRIP; i++) to[key + i] %= ND_RELATIONS;
    }
}

bool nd_attend(nd_compute *compute, const nd_attention *all, int first, int count, float *output) {
    if (count == 0) return true;
    int size = all->head_size, own_keys = nd_whole_strips(all->count);
    int keys = own_keys + nd_whole_strips(all->memory_count);
    size_t floats = nd_head_scratch(size, keys) + (size_t)keys, own_size = nd_attention_memory_size(1, size, own_keys);
    size_t relations_size = all->relations ? (size_t)count * (size_t)keys : 0;
    float *mask = nd_room_reserve(&compute->work, floats * sizeof(float) + own_size + relations_size);
    if (!mask) return false;
    uint8_t *own = (uint8_t *)(mask + floats), *relations = all->relations ? own + own_size : NULL;
    write_mask(mask, all->count);
    write_mask(mask + own_keys, all->memory_count);
    if (relations) pad_relations(all, first, count, keys, relations);

    const int8_t *rounded = all->rounded;
    for (int index = 0; index < all->heads; index++) {
        nd_head head = {.size = size,
                        .heads = all->heads,
                        .count = all->count,
                        .memory_count = all->memory_count,
                        .first = first,
                        .end = first + count,
                        .bytes = rounded + index * size,
                        .scales = (const float *)(rounded + 3 * all->heads * size) + index,
                        .stride = nd_rounded_size(all->heads, size),
                        .output = output + index * size,
                        .own = all->keep && first == 0 ? (uint8_t *)all->keep + index * own_size : own,
                        .mask = mask,
                        .relations = relations,
                        .biases = relations ? all->biases + index * ND_RELATIONS : NULL,
                        .scratch = mask + keys,
                        .score = compute->set->score};
        if (all->memory_count)
            head.memory = (const uint8_t *)all->memory + nd_attention_memory_size(index, size, all->memory_count);
        compute->set->steps->attend(&head);
    }
    return true;
}
