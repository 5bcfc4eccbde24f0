#include <stdatomic.h>

#include "base/error.h"
#include "base/platform.h"
#include "kernels/engine.h"

#define PACE_STEP 1.02f
#define MOST_PACE 4.0f

const char *nd_kernels_available(int index) {
    const nd_set *set = nd_set_available(index);
    return set ? set->name : NULL;
}

static needle_status fail_to_find(nd_str kernels, needle_error *error) {
    nd_buffer names = {0};
    const char *name;
    for (int i = 0; (name = nd_kernels_available(i)); i++) {
        if (i) nd_buffer_text(&names, ", ");
        nd_buffer_text(&names, name);
    }
    nd_fail(error, NEEDLE_INVALID_ARGUMENT, "this processor has no kernel set named \"%.*s\"; it has %.*s",
            (int)ND_MIN(kernels.length, 64), kernels.data, (int)names.length, names.length ? names.data : "");
    nd_buffer_free(&names);
    return NEEDLE_INVALID_ARGUMENT;
}

needle_status nd_compute_create(nd_str kernels, int threads, nd_compute **compute, needle_error *error) {
    *compute = NULL;
    if (threads < 0) return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "threads is %d, but cannot be negative", threads);
    threads = ND_MIN(ND_MAX(threads, 1), ND_MAX_THREADS);

    const nd_set *set = nd_set_available(0);
    for (int i = 1; set && kernels.length && !nd_str_is(kernels, set->name); i++) set = nd_set_available(i);
    if (!set) return fail_to_find(kernels, error);

    nd_compute *created = nd_alloc((size_t)(1 + threads) * sizeof *created);
    nd_pool *pool = created ? nd_pool_create(threads) : NULL;
    if (!pool) {
        nd_free(created);
        return nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory");
    }
    *created = (nd_compute){.set = set, .pool = pool, .threads = threads, .pace = 1, .solos = created + 1};
    for (int i = 0; i < threads; i++) created->solos[i] = (nd_compute){.set = set, .threads = 1};
    *compute = created;
    return NEEDLE_OK;
}

void nd_compute_free(nd_compute *compute) {
    if (!compute) return;
    nd_pool_free(compute->pool);
    for (nd_compute *each = compute; each < compute->solos + compute->threads; each++) {
        nd_free(each->work.memory);
        nd_free(each->scratch.memory);
    }
    nd_free(compute);
}

const char *nd_compute_kernels(const nd_compute *compute) {
    return compute->set->name;
}

void nd_compute_rest(nd_compute *compute) {
    nd_pool_rest(compute->pool);
}

void *nd_room_reserve(nd_room *room, size_t size) {
    if (room->memory && size <= room->size) return room->memory;
    nd_free(room->memory);
    room->size = ND_MAX(size, 64);
    return room->memory = nd_alloc(room->size);
}

float *nd_compute_scratch(nd_compute *compute, size_t floats) {
    return floats <= SIZE_MAX / sizeof(float) ? nd_room_reserve(&compute->scratch, floats * sizeof(float)) : NULL;
}

typedef struct {
    nd_compute *solos;
    nd_token_work *work;
    const void *job;
    int count, runs;
    int own; /* Tokens in the first run, which is the caller's. */
    atomic_bool *failed;
} sharing;

static int run_start(const sharing *s, int run) {
    return run ? s->own + (int)((int64_t)(s->count - s->own) * (run - 1) / (s->runs - 1)) : 0;
}

static void work_on_run(const void *job, int run, int thread) {
    const sharing *s = job;
    int first = run_start(s, run);
    if (!s->work(s->job, &s->solos[thread], first, run_start(s, run + 1) - first)) atomic_store(s->failed, true);
}

/* Cores differ in speed, so the caller's run grows while it ends first, and shrinks while it ends last. */
bool nd_share_tokens(nd_compute *compute, nd_token_work *work, const void *job, int count) {
    enum { SHORTEST_RUN = 4 }; /* Each run unpacks all the weights for itself. */
    int runs = ND_MIN(compute->threads, count / SHORTEST_RUN);
    if (runs < 2) return work(job, compute->solos, 0, count);
    int own = (int)((float)count * compute->pace / (compute->pace + (float)(runs - 1)) + 0.5f);
    atomic_bool failed = false;
    sharing s = {compute->solos, work, job, count, runs, ND_MAX(own, 1), &failed};
    bool ahead = nd_pool_run(compute->pool, work_on_run, &s, runs);
    compute->pace =
        ahead ? ND_MIN(compute->pace * PACE_STEP, MOST_PACE) : ND_MAX(compute->pace / PACE_STEP, 1 / MOST_PACE);
    return !atomic_load(&failed);
}

void nd_add_norm(const nd_compute *compute, float *x, const float *addend, const float *gain, const float *bias,
                 int count, int width) {
    for (int token = 0; token < count; token++, x += width, addend += width)
        compute->set->steps->add_norm(x, addend, gain, bias, width);
}

float nd_dot(const nd_compute *compute, const float *a, const float *b, int length) {
    return compute->set->steps->dot(a, b, length);
}
