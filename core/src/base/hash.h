/* A 64-bit hash that is the same on every platform. It tells contents apart; it does not resist forgery. */
#ifndef ND_HASH_H
#define ND_HASH_H

#include <stdint.h>

#include "base/str.h"

/* Folds `value` into `hash`. A hash starts from 0, or from another that it should depend on. */
static inline uint64_t nd_hash_mix(uint64_t hash, uint64_t value) {
    const uint64_t golden = 0x9E3779B97F4A7C15u;
    hash = ((hash + golden) ^ value) * golden;
    hash = (hash ^ hash >> 32) * golden;
    return hash ^ hash >> 29;
}

/* Folds in the bytes and their count, so that "ab" then "c" differs from "a" then "bc". */
static inline uint64_t nd_hash_bytes(uint64_t hash, const void *data, size_t size) {
    const uint8_t *bytes = data;
    for (size_t start = 0; start < size; start += 8) {
        uint64_t word = 0;
        for (size_t i = 0; i < 8 && start + i < size; i++) word |= (uint64_t)bytes[start + i] << 8 * i;
        hash = nd_hash_mix(hash, word);
    }
    return nd_hash_mix(hash, size);
}

static inline uint64_t nd_hash(nd_str text) {
    return nd_hash_bytes(0, text.data, text.length);
}

#endif
