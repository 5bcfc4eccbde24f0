#include "kernels/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/platform.h"

#define SPIN_SECONDS 200e-6 /* Longer than the gaps within a request. */
#define SPINS_PER_CHECK 64

typedef struct {
    nd_pool *pool;
    pthread_t thread;
    int index;
} worker;

struct nd_pool {
    /* Tasks are claimed by counting `unclaimed` down. A job cannot end while a claimed task is unfinished, so a claim
     * is the right to read the fields that describe the job. */
    atomic_int unclaimed, unfinished;
    atomic_int from_end; /* Workers take the last tasks and the caller the first, so data tends to stay with a core. */
    nd_task *task;
    const void *job;
    int count;

    _Alignas(64) atomic_int sleepers;
    atomic_bool resting;
    bool closing; /* Under the mutex. */
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    pid_t process; /* A forked child has no workers, and must not touch a mutex that one of them may have held. */
    int worker_count;
    worker workers[];
};

static void relax(void) {
#if defined(__x86_64__)
    __asm__ volatile("pause");
#elif defined(__aarch64__) || defined(__ARM_NEON)
    __asm__ volatile("yield");
#endif
}

static int run_tasks(nd_pool *pool, int thread) {
    int left = atomic_load(&pool->unclaimed), done = 0;
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
        pool->task(pool->job, thread ? pool->count - 1 - atomic_fetch_add(&pool->from_end, 1) : done, thread);
        done++;
        left = atomic_load(&pool->unclaimed);
    }
    if (done) atomic_fetch_sub(&pool->unfinished, done);
    return done;
}

/* False if no task came in time. */
static bool spin_for_tasks(nd_pool *pool) {
    double deadline = 0;
    while (!atomic_load(&pool->resting)) {
        for (int spin = 0; spin < SPINS_PER_CHECK; spin++) {
            if (atomic_load(&pool->unclaimed) > 0) return true;
            relax();
        }
        double now = nd_seconds();
        if (deadline == 0) deadline = now + SPIN_SECONDS;
        if (now > deadline) break;
        sched_yield(); /* The caller may be waiting for this core. */
    }
    return false;
}

/* False if the pool is closing. The worker counts itself before it looks for tasks, and the caller posts tasks before
 * it counts sleepers, so one of them sees the other. */
static bool sleep_until_woken(nd_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleepers, 1);
    if (!pool->closing && atomic_load(&pool->unclaimed) == 0) pthread_cond_wait(&pool->wake, &pool->mutex);
    bool open = !pool->closing;
    pthread_mutex_unlock(&pool->mutex);
    return open;
}

static void *work(void *argument) {
    const worker *self = argument;
    while (spin_for_tasks(self->pool) || sleep_until_woken(self->pool)) run_tasks(self->pool, self->index);
    return NULL;
}

static void wake_workers(nd_pool *pool, bool closing) {
    pthread_mutex_lock(&pool->mutex);
    pool->closing = closing;
    atomic_store(&pool->sleepers, 0);
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_broadcast(&pool->wake);
}

nd_pool *nd_pool_create(int threads) {
    nd_pool *pool = nd_alloc(sizeof *pool + (size_t)(threads - 1) * sizeof(worker));
    if (!pool) return NULL;
    memset(pool, 0, sizeof *pool);
    atomic_store(&pool->resting, true);
    pool->process = getpid();
    if (pthread_mutex_init(&pool->mutex, NULL) != 0) {
        nd_free(pool);
        return NULL;
    }
    if (pthread_cond_init(&pool->wake, NULL) != 0) {
        pthread_mutex_destroy(&pool->mutex);
        nd_free(pool);
        return NULL;
    }
    for (; pool->worker_count < threads - 1; pool->worker_count++) {
        worker *next = &pool->workers[pool->worker_count];
        *next = (worker){.pool = pool, .index = pool->worker_count + 1};
        if (pthread_create(&next->thread, NULL, work, next) != 0) break;
    }
    return pool;
}

void nd_pool_free(nd_pool *pool) {
    if (pool && pool->process == getpid()) {
        nd_pool_rest(pool);
        wake_workers(pool, true);
        for (int i = 0; i < pool->worker_count; i++) pthread_join(pool->workers[i].thread, NULL);
        pthread_cond_destroy(&pool->wake);
        pthread_mutex_destroy(&pool->mutex);
    }
    nd_free(pool);
}

bool nd_pool_run(nd_pool *pool, nd_task *task, const void *job, int count) {
    if (count == 1 || !pool || pool->worker_count == 0) {
        for (int i = 0; i < count; i++) task(job, i, 0);
        return true;
    }
    pool->task = task;
    pool->job = job;
    pool->count = count;
    if (atomic_load(&pool->resting)) atomic_store(&pool->resting, false);
    atomic_store_explicit(&pool->from_end, 0, memory_order_relaxed);
    atomic_store_explicit(&pool->unfinished, count, memory_order_relaxed);
    atomic_store(&pool->unclaimed, count);
    if (atomic_load(&pool->sleepers) > 0 && pool->process == getpid()) wake_workers(pool, false);

    bool ahead = run_tasks(pool, 0) > 1 || atomic_load(&pool->unfinished) > 0;
    /* A long wait means that a worker lost its core, perhaps to this thread. */
    for (unsigned spin = 1; atomic_load(&pool->unfinished) > 0; spin++) {
        relax();
        if (spin % (16 * SPINS_PER_CHECK) == 0) sched_yield();
    }
    return ahead;
}

void nd_pool_rest(nd_pool *pool) {
    atomic_store(&pool->resting, true);
}
