/* The float steps, written once and compiled for each set: see lanes.h. Sums run over ND_STRIP lanes whatever the
 * width of a register, and no step makes a subnormal number from ordinary ones. */
#ifndef ND_STEPS_H
#define ND_STEPS_H

#include "kernels/lanes.h"

/* ---- Quantisation ---- */

#define SMALLEST_RANGE 0x1p-32f

/* The largest magnitude in a row, which becomes 127. */
INLINE float range_of(const float *x, int length) {
    floats range[2 * PARTS];
    EACH(part, 2 * PARTS) range[part] = splat(SMALLEST_RANGE);
    for (int i = 0; i < length; i += 2 * ND_STRIP)
        EACH(part, 2 * PARTS) range[part] = larger(range[part], magnitude(load(x + i + part * LANES)));
    EACH(part, 2 * PARTS - 1) range[0] = larger(range[0], range[part + 1]);
    return highest(range[0]);
}

INLINE void round_to_bytes(int8_t *out, const float *x, int length, float range) {
    float factor = 127.0f / range;
    _Pragma("GCC unroll 4") for (int i = 0; i < length; i += ND_STRIP) {
        ints rounded[PARTS];
        EACH(part, PARTS) rounded[part] = nearest(load(x + i + part * LANES) * factor);
        narrow(out + i, rounded);
    }
}

INLINE float scale_of(float range) {
    return range * (1.0f / 127.0f);
}

TARGET static void quantize(const nd_block *block, const float *x, int first, int last) {
    int groups = block->groups, columns = groups * ND_GROUP;
    size_t stride = (size_t)block->stride * ND_GROUP;
    for (int token = first; token < last; token++) {
        const float *row = x + (size_t)token * columns;
        int8_t *out = block->quants + token * ND_GROUP;
        float range = range_of(row, columns);
        block->scales[token] = scale_of(range);
        for (int group = 0; group < groups; group++)
            round_to_bytes(out + group * stride, row + group * ND_GROUP, ND_GROUP, range);
    }
}

/* ---- The end of a matrix product ---- */

/* x Φ(x) = max(x, 0) - |x| Φ(-|x|), where the 16th root of that tail is close to a quartic. Within 3e-5. */
INLINE floats gelu(floats x) {
    floats a = smaller(magnitude(x), splat(5.0f));
    floats tail =
        (((0.000365232827f * a - 0.000573287552f) * a - 0.0186444018f) * a - 0.0474055944f) * a + 0.957560136f;
    EACH(squaring, 4) tail *= tail;
    return larger(x, splat(0.0f)) - a * tail;
}

TARGET static void finish(const nd_block *block, float *sums, const float *bias, nd_activation activation, float *y,
                          size_t stride) {
    const float *scales = block->scales;
    floats biases[PARTS];
    EACH(part, PARTS) biases[part] = load(bias + part * LANES);
    for (int token = 0, count = block->count; token < count; token++, sums += ND_TILE, y += stride) {
        floats value[PARTS];
        EACH(part, PARTS) value[part] = load(sums + part * LANES) * scales[token] + biases[part];
        EACH(part, PARTS) store(sums + part * LANES, splat(0.0f));
        if (activation == ND_GELU) EACH(part, PARTS) value[part] = gelu(value[part]);
        EACH(part, PARTS) store(y + part * LANES, value[part]);
    }
}

/* ---- Rows ---- */

TARGET static float dot(const float *a, const float *b, int length) {
    floats sum[PARTS] = {0};
    for (int i = 0; i < length; i += ND_STRIP)
        EACH(part, PARTS) sum[part] += load(a + i + part * LANES) * load(b + i + part * LANES);
    return total(sum);
}

TARGET static void add_norm(float *x, const float *addend, const float *gain, const float *bias, int width) {
    floats sum[PARTS] = {0}, squares[PARTS] = {0};
    for (int i = 0; i < width; i += ND_STRIP) {
        floats value[PARTS];
        EACH(part, PARTS) value[part] = load(x + i + part * LANES) + load(addend + i + part * LANES);
        EACH(part, PARTS) store(x + i + part * LANES, value[part]);
        EACH(part, PARTS) sum[part] += value[part];
    }
    float mean = total(sum) / (float)width;
    for (int i = 0; i < width; i += ND_STRIP) EACH(part, PARTS) {
            floats deviation = load(x + i + part * LANES) - mean;
            squares[part] += deviation * deviation;
        }
    float factor = 1.0f / __builtin_sqrtf(total(squares) / (float)width + 1e-12f);
    for (int i = 0; i < width; i += ND_STRIP) {
        floats value[PARTS];
        EACH(part, PARTS) value[part] = (load(x + i + part * LANES) - mean) * factor;
        EACH(part, PARTS) value[part] = value[part] * load(gain + i + part * LANES) + load(bias + i + part * LANES);
        EACH(part, PARTS) store(x + i + part * LANES, value[part]);
    }
}

/* ---- Attention ----
 * Queries, keys and values are int8, and probabilities are cut to 16 significant bits. Every product is then exact
 * in a float, so a fused multiply-add gives the same bits as a multiply and an add. */

/* A head's keys and values as floats, laid out for multiply_strips. */
typedef struct {
    int count;                        /* With padding. */
    float *keys;                      /* [count / ND_STRIP][head size][ND_STRIP], unless the set can `score` */
    float *values;                    /* [head size / ND_STRIP][count][ND_STRIP] */
    float *key_scales, *value_scales; /* [count] */
} context;

/* A strip of columns for each of the tokens that attend together. */
typedef float panel[QUERIES][ND_STRIP];

INLINE floats cut_to_16_bits(floats value) {
    return (floats)((bits)value & 0xFFFFFF00);
}

/* 2^x for x <= 0, within 3e-6 of it, and never less than 2^-56. */
INLINE floats power_of_two(floats x) {
    x = larger(x, splat(-56.0f));
    floats rounded = x + ROUNDER, f = x - (rounded - ROUNDER);
    floats power = (((0.00957012071f * f + 0.0559179167f) * f + 0.240247449f) * f + 0.693121808f) * f + 0.999999261f;
    return (floats)((bits)power + ((bits)rounded << 23));
}

INLINE void round_each(const float *x, int count, int size, int8_t *bytes, float *scales) {
    for (int i = 0; i < count; i++, x += size, bytes += size) {
        float range = range_of(x, size);
        round_to_bytes(bytes, x, size, range);
        scales[i] = scale_of(range);
    }
}

TARGET static void round_heads(const float *x, int count, int size, int8_t *bytes, float *scales) {
    if (size == 32)
        round_each(x, count, 32, bytes, scales);
    else
        round_each(x, count, 64, bytes, scales);
}

enum { QUERY, KEY, VALUE };

INLINE const int8_t *bytes_of(const nd_head *head, int token, int which) {
    return head->bytes + token * head->stride + which * head->heads * head->size;
}

INLINE float scale_at(const nd_head *head, int token, int which) {
    return head->scales[token * (head->stride / sizeof(float)) + which * head->heads];
}

INLINE void keep_tokens(const nd_head *given, int size) {
    const nd_head head = *given; /* A copy, which no store can change. */
    size_t strip_size = nd_strip_size(size);
    if (head.count % ND_STRIP) memset(head.own + head.count / ND_STRIP * strip_size, 0, strip_size);
    for (unsigned token = 0; token < (unsigned)head.count; token++) {
        nd_strip *strip = (nd_strip *)(head.own + token / ND_STRIP * strip_size);
        int place = token % ND_STRIP;
        EACH(i, size / 4) memcpy(strip->quants + (i * ND_STRIP + place) * 4, bytes_of(&head, token, KEY) + i * 4, 4);
        memcpy(strip->quants + (ND_STRIP + place) * size, bytes_of(&head, token, VALUE), size);
        strip->key_scales[place] = scale_at(&head, token, KEY);
        strip->value_scales[place] = scale_at(&head, token, VALUE);
    }
}

/* Puts the strips of `count` tokens into the context, from key `first` on. */
INLINE void expand(const context *context, int first, const uint8_t *strips, int count, int size, bool with_keys) {
    size_t value_stride = (size_t)context->count * ND_STRIP;
    for (int start = first; start < first + count; start += ND_STRIP, strips += nd_strip_size(size)) {
        const nd_strip *strip = (const nd_strip *)strips;
        memcpy(context->key_scales + start, strip->key_scales, sizeof strip->key_scales);
        memcpy(context->value_scales + start, strip->value_scales, sizeof strip->value_scales);
        float *keys = context->keys + (size_t)start * size, *values = context->values + (size_t)start * ND_STRIP;
        for (int i = 0; i < size && with_keys; i += 4) EACH(part, PARTS) {
                bits four = (bits)load(strip->quants + i * ND_STRIP + part * LANES * 4);
                EACH(j, 4)
                store(keys + (i + j) * ND_STRIP + part * LANES, to_floats((ints)(four << (24 - 8 * j)) >> 24));
            }
        for (int place = 0; place < ND_STRIP; place++, values += ND_STRIP) EACH(i, size / ND_STRIP) {
                ints wide[PARTS];
                widen(strip->quants + (ND_STRIP + place) * size + i * ND_STRIP, wide);
                EACH(part, PARTS) store(values + i * value_stride + part * LANES, to_floats(wide[part]));
            }
    }
}

/* sums += a b, where a has `depth` columns in panels and b is [depth][ND_STRIP]. Reads on to a multiple of four. */
INLINE void multiply_strips(panel *a, const float *b, int depth, int queries, floats sums[QUERIES][PARTS]) {
    for (int start = 0; start < depth; start += 4) {
        const float *column = (const float *)(a + (unsigned)start / ND_STRIP) + (unsigned)start % ND_STRIP;
        EACH(i, 4) EACH(part, PARTS) {
            floats row = load(b + (start + i) * ND_STRIP + part * LANES);
            EACH(query, queries)
            sums[query][part] = add_exact_product(sums[query][part], row, column[query * ND_STRIP + i]);
        }
    }
}

INLINE void clear(floats sums[QUERIES][PARTS], int queries) {
    EACH(query, queries) EACH(part, PARTS) sums[query][part] = splat(0.0f);
}

/* The products of some queries' bytes with every key's. The last token stands in for those past the end, whose results
 * are dropped. */
INLINE void score(const nd_head *head, const context *context, int first, int queries, panel *scores) {
    int size = head->size, own = nd_whole_strips(head->count) / ND_STRIP, strips = context->count / ND_STRIP;
    if (QUERIES >= ND_SCORED && head->score) {
        for (int at = 0; at < queries; at += ND_SCORED) {
            int8_t bytes[ND_SCORED * ND_MAX_HEAD_SIZE];
            for (int i = 0; i < size; i += 32) EACH(query, ND_SCORED) {
                    const int8_t *from = bytes_of(head, ND_MIN(first + at + query, head->end - 1), QUERY);
                    memcpy(bytes + query * size + i, from + i, 32);
                }
            head->score(bytes, head->own, own, size, scores[0][at], QUERIES * ND_STRIP);
            if (strips > own) head->score(bytes, head->memory, strips - own, size, scores[own][at], QUERIES * ND_STRIP);
        }
        return;
    }
    panel wide[ND_MAX_HEAD_SIZE / ND_STRIP];
    for (int query = 0; query < queries; query++)
        for (int i = 0; i < size; i += ND_STRIP) {
            ints values[PARTS];
            widen(bytes_of(head, ND_MIN(first + query, head->end - 1), QUERY) + i, values);
            EACH(part, PARTS) store(wide[i / ND_STRIP][query] + part * LANES, to_floats(values[part]));
        }
    for (int strip = 0; strip < strips; strip++) {
        floats sums[QUERIES][PARTS];
        clear(sums, queries);
        multiply_strips(wide, context->keys + (size_t)strip * ND_STRIP * size, size, queries, sums);
        EACH(query, queries) EACH(part, PARTS) store(scores[strip][query] + part * LANES, sums[query][part]);
    }
}

/* Scales one query's products into scores, with the mask and its relations' biases, and returns the highest. */
INLINE float bias_scores(const nd_head *head, const context *context, int token, int query, panel *scores) {
    int keys = context->count;
    const uint8_t *relations = head->relations ? head->relations + (size_t)(token - head->first) * keys : NULL;
    const float *key_scales = context->key_scales, *mask = head->mask;
    float biases[ND_RELATIONS] = {0}; /* A copy, which no store can change, so it may stay in registers. */
    if (relations) memcpy(biases, head->biases, sizeof biases);
    float factor = scale_at(head, token, QUERY) * (head->size == 32 ? 0.176776695f : 0.125f); /* Over its root. */
    floats top = splat(-__builtin_inff());
    for (int key = 0; key < keys; key += ND_STRIP, scores++) {
        floats value[PARTS];
        EACH(part, PARTS) {
            int at = key + part * LANES;
            value[part] = load((*scores)[query] + part * LANES) * load(key_scales + at) * factor + load(mask + at);
        }
        if (relations) {
            floats bias[PARTS];
            look_up(biases, relations + key, bias);
            EACH(part, PARTS) value[part] += bias[part];
        }
        EACH(part, PARTS) store((*scores)[query] + part * LANES, value[part]);
        EACH(part, PARTS - 1) value[0] = larger(value[0], value[part + 1]);
        top = larger(top, value[0]);
    }
    return highest(top);
}

/* Turns one query's scores into weights for the int8 values, and returns the factor that normalises them. */
INLINE float soften(const context *context, float top, int query, panel *scores) {
    floats sum[PARTS] = {0};
    for (int key = 0; key < context->count; key += ND_STRIP, scores++) {
        float *strip = (*scores)[query];
        floats weight[PARTS];
        EACH(part, PARTS) weight[part] = power_of_two((load(strip + part * LANES) - top) * 1.44269504f);
        EACH(part, PARTS) sum[part] += weight[part];
        EACH(part, PARTS) weight[part] *= load(context->value_scales + key + part * LANES);
        EACH(part, PARTS) store(strip + part * LANES, cut_to_16_bits(weight[part]));
    }
    return 1.0f / total(sum);
}

INLINE void prepare(const nd_head *head, const context *context, int size) {
    keep_tokens(head, size);
    expand(context, 0, head->own, head->count, size, !head->score);
    expand(context, nd_whole_strips(head->count), head->memory, head->memory_count, size, !head->score);
}

/* Writes the output of up to `queries` tokens. Padding keys have zeros for values, so skipping them changes nothing. */
INLINE void attend_from(const nd_head *head, const context *context, int first, int queries, panel *scores) {
    int count = ND_MIN(queries, head->end - first), keys = context->count, own_keys = nd_whole_strips(head->count);
    score(head, context, first, queries, scores);

    float tops[QUERIES], factors[QUERIES];
    for (int query = 0; query < count; query++) tops[query] = bias_scores(head, context, first + query, query, scores);
    for (int query = 0; query < count; query++) factors[query] = soften(context, tops[query], query, scores);

    for (int i = 0; i < head->size; i += ND_STRIP) {
        const float *values = context->values + (size_t)i * keys;
        floats sums[QUERIES][PARTS];
        clear(sums, queries);
        multiply_strips(scores, values, head->count, queries, sums);
        multiply_strips(scores + own_keys / ND_STRIP, values + own_keys * ND_STRIP, head->memory_count, queries, sums);
        int width = head->heads * head->size;
        float *output = head->output + (size_t)(first - head->first) * width + i;
        EACH(query, queries) {
            if (query >= count) continue;
            EACH(part, PARTS) store(output + query * width + part * LANES, sums[query][part] * factors[query]);
        }
    }
}

TARGET static void attend(const nd_head *head) {
    int size = head->size, keys = nd_whole_strips(head->count) + nd_whole_strips(head->memory_count);
    context context = {.count = keys, .keys = head->scratch};
    context.values = context.keys + (size_t)keys * size;
    context.key_scales = context.values + (size_t)keys * size;
    context.value_scales = context.key_scales + keys;
    panel *scores = (panel *)(context.value_scales + keys);
    if (size == 32)
        prepare(head, &context, 32);
    else
        prepare(head, &context, 64);

    int first = head->first;
    for (; head->end - first > QUERIES / 2; first += QUERIES) attend_from(head, &context, first, QUERIES, scores);
    if (first < head->end) attend_from(head, &context, first, QUERIES / 2, scores);
}

#ifdef NEEDLE_NO_GENERATOR
#define CAUSAL_STEPS NULL
#else
#include "kernels/causal_steps.h"
#define CAUSAL_STEPS (&causal_steps)
#endif

static const nd_steps steps = {quantize, finish, add_norm, dot, round_heads, attend, CAUSAL_STEPS};

#endif
