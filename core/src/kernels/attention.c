/* Lays out what the heads of an attention step share, and gives each head to a thread. */
#include "kernels/engine.h"

#define MASKED (-1e30f)

typedef struct {
    const nd_steps *steps;
    const nd_attention *attention;
    int own_keys, keys; /* In whole strips. */
    float *mask;
    uint8_t *relations;
    uint8_t *rooms; /* For each thread, a head's scratch and then its strips. */
    size_t scratch_size, room_size;
} plan;

size_t nd_attention_memory_size(int heads, int head_size, int count) {
    return (size_t)heads * (size_t)(nd_whole_strips(count) / ND_STRIP) * nd_strip_size(head_size);
}

static void write_mask(const plan *plan) {
    for (int key = 0; key < plan->own_keys; key++) plan->mask[key] = key < plan->attention->count ? 0 : MASKED;
    for (int key = plan->own_keys; key < plan->keys; key++)
        plan->mask[key] = key - plan->own_keys < plan->attention->memory_count ? 0 : MASKED;
}

static void pad_relations(const plan *plan) {
    int count = plan->attention->count, memory_count = plan->attention->memory_count;
    const uint8_t *from = plan->attention->relations;
    uint8_t *to = plan->relations;
    for (int token = 0; token < count; token++, from += count + memory_count, to += plan->keys) {
        memset(to, 0, plan->keys);
        memcpy(to, from, count);
        memcpy(to + plan->own_keys, from + count, memory_count);
        for (int key = 0; key < plan->keys; key += ND_STRIP)
            for (int i = 0; i < ND_STRIP; i++) to[key + i] %= ND_RELATIONS;
    }
}

static void attend_head(const void *job, int index, int thread) {
    const plan *plan = job;
    const nd_attention *all = plan->attention;
    int size = all->head_size;
    uint8_t *room = plan->rooms + thread * plan->room_size;
    nd_head head = {.size = size,
                    .count = all->count,
                    .memory_count = all->memory_count,
                    .width = all->heads * size,
                    .qkv = all->qkv + index * size,
                    .output = all->output + index * size,
                    .own = room + plan->scratch_size,
                    .mask = plan->mask,
                    .scratch = (float *)room};
    if (all->keep) head.own = (uint8_t *)all->keep + nd_attention_memory_size(index, size, all->count);
    if (all->memory_count)
        head.memory = (const uint8_t *)all->memory + nd_attention_memory_size(index, size, all->memory_count);
    if (all->relations) {
        head.relations = plan->relations;
        head.biases = all->biases + index * ND_RELATIONS;
    }
    plan->steps->attend(&head);
}

bool nd_attend(nd_compute *compute, const nd_attention *attention) {
    if (attention->count == 0) return true;
    plan plan = {.steps = compute->set->steps, .attention = attention, .own_keys = nd_whole_strips(attention->count)};
    plan.keys = plan.own_keys + nd_whole_strips(attention->memory_count);
    plan.scratch_size = nd_head_scratch(attention->head_size, plan.keys) * sizeof(float);
    plan.room_size = plan.scratch_size + nd_attention_memory_size(1, attention->head_size, attention->count);

    size_t rooms_size = compute->threads * plan.room_size, mask_size = plan.keys * sizeof(float);
    size_t relations_size = attention->relations ? (size_t)attention->count * plan.keys : 0;
    plan.rooms = nd_room_reserve(&compute->work, rooms_size + mask_size + relations_size);
    if (!plan.rooms) return false;
    plan.mask = (float *)(plan.rooms + rooms_size);
    plan.relations = plan.rooms + rooms_size + mask_size;

    write_mask(&plan);
    if (attention->relations) pad_relations(&plan);
    nd_pool_run(compute->pool, attend_head, &plan, attention->heads);
    return true;
}
