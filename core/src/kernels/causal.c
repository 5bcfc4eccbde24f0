/* Shares a decoder's float steps among the threads. */
#include "kernels/engine.h"

#ifndef NEEDLE_NO_GENERATOR

#define ROWS_PER_TASK 4

static void spread_rows(const void *job, int task, int thread) {
    (void)thread;
    const nd_spreading *rows = job;
    for (int row = task * ROWS_PER_TASK; row < ND_MIN((task + 1) * ROWS_PER_TASK, rows->count); row++)
        rows->step(rows, row);
}

static void spread(nd_compute *compute, nd_spreading rows) {
    nd_pool_run(compute->pool, spread_rows, &rows, (rows.count + ROWS_PER_TASK - 1) / ROWS_PER_TASK);
}

void nd_spread(nd_compute *compute, const float *x, const float *gains, int count, int width, float *y) {
    spread(compute, (nd_spreading){compute->set->steps->causal->spread, x, gains, y, count, width, NULL, 0});
}

void nd_spread_normed(nd_compute *compute, float *x, const float *addend, float epsilon, const float *gains, int count,
                      int width, float *y) {
    spread(compute,
           (nd_spreading){compute->set->steps->causal->spread_normed, addend, gains, y, count, width, x, epsilon});
}

void nd_spread_gated(nd_compute *compute, const float *x, const float *gains, int count, int width, float *y) {
    spread(compute, (nd_spreading){compute->set->steps->causal->spread_gated, x, gains, y, count, width, NULL, 0});
}

size_t nd_causal_cache_size(int key_heads, int capacity) {
    return nd_attention_memory_size(key_heads, ND_HEAD_SIZE, capacity);
}

typedef struct {
    const nd_causal_steps *steps;
    const nd_causal *attention;
    float *scratch;
    size_t scratch_size; /* Floats for each thread. */
} plan;

static void keep_head(const void *job, int head, int thread) {
    (void)thread;
    const plan *plan = job;
    plan->steps->keep(plan->attention, head);
}

static void attend_queries(const void *job, int task, int thread) {
    const plan *plan = job;
    int heads = plan->attention->key_heads;
    plan->steps->attend(plan->attention, task % heads, task / heads * ND_MAX_QUERIES,
                        plan->scratch + thread * plan->scratch_size);
}

bool nd_attend_causally(nd_compute *compute, const nd_causal *attention) {
    plan plan = {.steps = compute->set->steps->causal,
                 .attention = attention,
                 .scratch_size = (size_t)nd_whole_strips(attention->capacity) * ND_MAX_QUERIES};
    plan.scratch = nd_room_reserve(&compute->work, compute->threads * plan.scratch_size * sizeof(float));
    if (!plan.scratch) return false;
    int queries = attention->count * (attention->heads / attention->key_heads);
    nd_pool_run(compute->pool, keep_head, &plan, attention->key_heads);
    nd_pool_run(compute->pool, attend_queries, &plan,
                attention->key_heads * ((queries + ND_MAX_QUERIES - 1) / ND_MAX_QUERIES));
    return true;
}

#endif
