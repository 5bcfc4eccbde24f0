/* The float steps of a decoder. steps.h includes them, so they too are compiled for each set. */
#ifndef ND_CAUSAL_STEPS_H
#define ND_CAUSAL_STEPS_H

#define GROUP_PARTS (ND_GROUP / LANES) /* Registers in a group, or in a head. */
#define LOG2_E 1.44269504f

_Static_assert(ND_HEAD_SIZE == ND_GROUP, "a head is spread as one group");

/* A vector's worth of lane numbers, each put through `op`. */
#define FOUR_LANES(op, first) (first) op, (first + 1) op, (first + 2) op, (first + 3) op
#if LANES == 4
#define ALL_LANES(op) FOUR_LANES(op, 0)
#elif LANES == 8
#define ALL_LANES(op) FOUR_LANES(op, 0), FOUR_LANES(op, 4)
#else
#define ALL_LANES(op) FOUR_LANES(op, 0), FOUR_LANES(op, 4), FOUR_LANES(op, 8), FOUR_LANES(op, 12)
#endif

/* ---- Spreading ---- */

/* Lanes that are `distance` apart, a and b, become a + b and a - b. */
#define BUTTERFLY(value, distance)                                                                                     \
    (__builtin_shufflevector(value, value, ALL_LANES(^distance)) +                                                     \
     (floats)((bits)(value) ^ (bits){ALL_LANES(/ distance * 0x80000000u)}))

/* The Hadamard transform of a group. Neighbours are paired first, whatever the width of a register. */
INLINE void store_spread(float *y, floats group[GROUP_PARTS]) {
    EACH(part, GROUP_PARTS) {
        group[part] = BUTTERFLY(group[part], 1);
        group[part] = BUTTERFLY(group[part], 2);
#if LANES > 4
        group[part] = BUTTERFLY(group[part], 4);
#endif
#if LANES > 8
        group[part] = BUTTERFLY(group[part], 8);
#endif
    }
    EACH(stage, __builtin_ctz(GROUP_PARTS)) EACH(part, GROUP_PARTS) {
        if (part >> stage & 1) continue;
        floats a = group[part], b = group[part | 1 << stage];
        group[part] = a + b, group[part | 1 << stage] = a - b;
    }
    EACH(part, GROUP_PARTS) store(y + part * LANES, group[part]);
}

INLINE void spread_scaled(const float *x, float factor, const float *gains, int width, float *y) {
    for (int i = 0; i < width; i += ND_GROUP) {
        floats group[GROUP_PARTS];
        EACH(part, GROUP_PARTS) group[part] = load(x + i + part * LANES) * factor * load(gains + i + part * LANES);
        store_spread(y + i, group);
    }
}

TARGET static void spread_plain(const nd_spreading *rows, int row) {
    size_t first = (size_t)row * rows->width;
    spread_scaled(rows->x + first, 1.0f, rows->gains, rows->width, rows->y + first);
}

TARGET static void spread_normed(const nd_spreading *rows, int row) {
    int width = rows->width;
    float *sum = rows->sums + (size_t)row * width;
    const float *addend = rows->x + (size_t)row * width;
    for (int i = 0; i < width; i += LANES) store(sum + i, load(sum + i) + load(addend + i));
    float factor = 1.0f / __builtin_sqrtf(dot(sum, sum, width) / (float)width + rows->epsilon);
    spread_scaled(sum, factor, rows->gains, width, rows->y + (size_t)row * width);
}

/* x / (1 + e^-x), from a power that cannot overflow. */
INLINE floats silu(floats x) {
    floats power = power_of_two(magnitude(x) * -LOG2_E);
    return (larger(x, splat(0.0f)) + smaller(x, splat(0.0f)) * power) / (1.0f + power);
}

TARGET static void spread_gated(const nd_spreading *rows, int row) {
    int width = rows->width;
    const float *gate = rows->x + (size_t)row * 2 * width, *up = gate + width, *gains = rows->gains;
    float *y = rows->y + (size_t)row * width;
    for (int i = 0; i < width; i += ND_GROUP) {
        floats group[GROUP_PARTS];
        EACH(part, GROUP_PARTS) {
            int at = i + part * LANES;
            group[part] = silu(load(gate + at)) * load(up + at) * load(gains + at);
        }
        store_spread(y + i, group);
    }
}

/* ---- Causal attention ----
 * The arithmetic is that of steps.h, but the bytes are widened as they are used, since a token alone reads them once.
 * Within a strip, keys are [ND_HEAD_SIZE][ND_STRIP]. The queries of a key head are numbered token by token. */

INLINE nd_strip *strip_of(const nd_causal *all, int head, int position) {
    size_t index = (size_t)head * (nd_whole_strips(all->capacity) / ND_STRIP) + position / ND_STRIP;
    return (nd_strip *)((uint8_t *)all->cache + index * nd_strip_size(ND_HEAD_SIZE));
}

/* Queries, then keys, then values. */
INLINE float *vector_of(const nd_causal *all, int token, int index) {
    return all->qkv + ((size_t)token * (all->heads + 2 * all->key_heads) + index) * ND_HEAD_SIZE;
}

/* Applies the rotary embedding, then spreads, which multiplies the product of a query and a key by ND_HEAD_SIZE. */
INLINE void rotate(const nd_causal *all, int token, const float *x, float *y) {
    enum { HALF = ND_HEAD_SIZE / 2 };
    const float *cosines = all->rotations + (size_t)(all->start + token) * ND_HEAD_SIZE;
    floats group[GROUP_PARTS];
    EACH(part, GROUP_PARTS / 2) {
        floats a = load(x + part * LANES), b = load(x + HALF + part * LANES);
        floats cosine = load(cosines + part * LANES), sine = load(cosines + HALF + part * LANES);
        group[part] = a * cosine - b * sine;
        group[part + GROUP_PARTS / 2] = b * cosine + a * sine;
    }
    store_spread(y, group);
}

TARGET static void keep_causally(const nd_causal *all, int head) {
    for (int token = 0; token < all->count; token++) {
        int place = (all->start + token) % ND_STRIP;
        nd_strip *strip = strip_of(all, head, all->start + token);
        if (place == 0) memset(strip, 0, nd_strip_size(ND_HEAD_SIZE));
        float *key = vector_of(all, token, all->heads + head);
        const float *value = vector_of(all, token, all->heads + all->key_heads + head);
        rotate(all, token, key, key);
        float key_range = range_of(key, ND_HEAD_SIZE), value_range = range_of(value, ND_HEAD_SIZE);
        int8_t bytes[ND_HEAD_SIZE];
        round_to_bytes(bytes, key, ND_HEAD_SIZE, key_range);
        for (int i = 0; i < ND_HEAD_SIZE; i++) strip->quants[i * ND_STRIP + place] = bytes[i];
        round_to_bytes(strip->quants + (ND_STRIP + place) * ND_HEAD_SIZE, value, ND_HEAD_SIZE, value_range);
        strip->key_scales[place] = scale_of(key_range);
        strip->value_scales[place] = scale_of(value_range);
    }
}

/* sums += a b, where b is ND_STRIP rows of ND_STRIP bytes. */
INLINE void multiply_bytes(panel *a, const int8_t *b, int stride, int queries, floats sums[QUERIES][PARTS]) {
    for (int start = 0; start < ND_STRIP; start += 4) EACH(i, 4) {
            ints row[PARTS];
            widen(b + (start + i) * stride, row);
            EACH(part, PARTS) EACH(query, queries) {
                sums[query][part] = add_exact_product(sums[query][part], to_floats(row[part]), (*a)[query][start + i]);
            }
        }
}

/* Scores in powers of two, against the first `keys` keys and the rest of their last strip. */
INLINE void score_causally(const nd_causal *all, int head, panel *vectors, int queries, int keys, panel *scores) {
    const float factor = LOG2_E / (ND_HEAD_SIZE * __builtin_sqrtf(ND_HEAD_SIZE));
    for (int key = 0; key < keys; key += ND_STRIP, scores++) {
        const nd_strip *strip = strip_of(all, head, key);
        floats sums[QUERIES][PARTS];
        clear(sums, queries);
        for (int i = 0; i < ND_HEAD_SIZE / ND_STRIP; i++)
            multiply_bytes(vectors + i, strip->quants + i * ND_STRIP * ND_STRIP, ND_STRIP, queries, sums);
        EACH(part, PARTS) {
            floats scale = load(strip->key_scales + part * LANES) * factor;
            EACH(query, queries) store((*scores)[query] + part * LANES, sums[query][part] * scale);
        }
    }
}

/* Turns one query's scores into weights for the int8 values, and returns the factor that normalises them. Past its
 * `seen` keys they are exactly zero, so the tokens that attend with it make no difference. */
INLINE float soften_causally(const nd_causal *all, int head, int query, int seen, int keys, panel *scores) {
    for (int key = seen; key < nd_whole_strips(seen); key++) scores[key / ND_STRIP][query][key % ND_STRIP] = -0x1p100f;
    floats tops = splat(-0x1p100f), sum[PARTS] = {0};
    for (int key = 0; key < seen; key += ND_STRIP)
        EACH(part, PARTS) tops = larger(tops, load(scores[key / ND_STRIP][query] + part * LANES));
    float top = highest(tops);
    for (int key = 0; key < keys; key += ND_STRIP, scores++) EACH(part, PARTS) {
            float *at = (*scores)[query] + part * LANES;
            ints visible = ((ints){ALL_LANES(+0)} + (key + part * LANES - seen)) >> 31;
            floats weight = (floats)((ints)power_of_two(load(at) - top) & visible);
            sum[part] += weight;
            store(at, cut_to_16_bits(weight * load(strip_of(all, head, key)->value_scales + part * LANES)));
        }
    return 1.0f / total(sum);
}

/* Writes the output of `count` queries, which the last of them pads to `queries`. */
INLINE void attend_together(const nd_causal *all, int head, int first, int count, int queries, panel *scores) {
    int sharing = all->heads / all->key_heads, keys = all->start + (first + count - 1) / sharing + 1;
    panel vectors[ND_HEAD_SIZE / ND_STRIP];
    float rotated[ND_HEAD_SIZE], factors[QUERIES], *outputs[QUERIES];
    for (int query = 0; query < queries; query++) {
        int number = first + ND_MIN(query, count - 1), token = number / sharing;
        int index = head * sharing + number % sharing;
        outputs[query] = all->output + ((size_t)token * all->heads + index) * ND_HEAD_SIZE;
        rotate(all, token, vector_of(all, token, index), rotated);
        EACH(i, GROUP_PARTS)
        store(vectors[i / PARTS][query] + i % PARTS * LANES, cut_to_16_bits(load(rotated + i * LANES)));
    }
    score_causally(all, head, vectors, queries, keys, scores);
    for (int query = 0; query < count; query++)
        factors[query] = soften_causally(all, head, query, all->start + (first + query) / sharing + 1, keys, scores);

    for (int i = 0; i < ND_HEAD_SIZE; i += ND_STRIP) {
        floats sums[QUERIES][PARTS];
        clear(sums, queries);
        for (int key = 0; key < keys; key += ND_STRIP) {
            const int8_t *values = strip_of(all, head, key)->quants + ND_STRIP * ND_HEAD_SIZE;
            multiply_bytes(scores + key / ND_STRIP, values + i, ND_HEAD_SIZE, queries, sums);
        }
        EACH(query, queries) {
            if (query >= count) continue;
            EACH(part, PARTS) store(outputs[query] + i + part * LANES, sums[query][part] * factors[query]);
        }
    }
}

TARGET static void attend_causally(const nd_causal *all, int head, int first, float *scratch) {
    int end = ND_MIN(first + ND_MAX_QUERIES, all->count * (all->heads / all->key_heads));
    for (; end - first > QUERIES / 2; first += QUERIES)
        attend_together(all, head, first, ND_MIN(end - first, QUERIES), QUERIES, (panel *)scratch);
    if (first < end) attend_together(all, head, first, end - first, QUERIES / 2, (panel *)scratch);
}

static const nd_causal_steps causal_steps = {spread_plain, spread_normed, spread_gated, keep_causally, attend_causally};

#endif
