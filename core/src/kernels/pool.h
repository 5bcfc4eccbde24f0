/* Threads that share out numbered tasks. The caller works too, and waits only for tasks that a worker has begun. */
#ifndef ND_POOL_H
#define ND_POOL_H

#include <stdbool.h>

#define ND_MAX_THREADS 64

typedef struct nd_pool nd_pool;

/* `thread` is below the pool's thread count, and no two tasks run on one at a time. */
typedef void nd_task(const void *job, int task, int thread);

/* `threads` counts the caller. Null if memory ran out; if the system refuses a thread, the pool does without it. */
nd_pool *nd_pool_create(int threads);
void nd_pool_free(nd_pool *pool);

/* Runs tasks 0 to count - 1 in any order. Without a pool, or in the child of a fork, the caller runs them all.
 * Returns whether the caller was ahead of the workers: it took several tasks, or had to wait. */
bool nd_pool_run(nd_pool *pool, nd_task *task, const void *job, int count);

/* Workers spin for a moment after a job, in case another follows. This sends them to sleep now. */
void nd_pool_rest(nd_pool *pool);

#endif
