/* The inside of an nd_compute, for the files that schedule kernels. */
#ifndef ND_ENGINE_H
#define ND_ENGINE_H

#include "kernels/pool.h"
#include "kernels/set.h"

typedef struct {
    void *memory;
    size_t size;
} nd_room;

struct nd_compute {
    const nd_set *set;
    nd_pool *pool;
    int threads;
    float pace;        /* How many tokens the caller's thread takes for each that a worker does. */
    nd_room work;      /* For one nd_matmul or nd_attend. */
    nd_room scratch;   /* The caller's. */
    nd_compute *solos; /* One for each thread, with no pool: nd_share_tokens lends them. */
};

/* At least `size` bytes, aligned to 64, whose earlier contents may be lost. Null if memory ran out. */
void *nd_room_reserve(nd_room *room, size_t size);

static inline size_t nd_whole_lines(size_t size) {
    return (size + 63) / 64 * 64;
}

#endif
