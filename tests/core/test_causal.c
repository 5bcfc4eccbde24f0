/* A decoder's steps: near to the exact result, and the same to the bit under every kernel set and way of batching. */
#include "weights.h"

#include "check.h"
#include "kernels/causal.h"

enum { WIDTH = 192, ROWS = 9, HEADS = 6, KEY_HEADS = 2, TOKENS = 53, CAPACITY = 60, SIZE = ND_HEAD_SIZE };
enum { QKV = (HEADS + 2 * KEY_HEADS) * SIZE, OUTPUT = HEADS * SIZE };

static nd_compute *computes[MOST_COMPUTES];
static uint32_t digest = 2166136261u;

static void exact_spread(const double *x, const float *gains, double *y) {
    for (int i = 0; i < WIDTH; i++) {
        y[i] = 0;
        for (int j = i - i % 64; j < i - i % 64 + 64; j++)
            y[i] += (__builtin_parity(i & j & 63) ? -1 : 1) * x[j] * gains[j];
    }
}

static void test_spreading(void) {
    float *x = random_floats(ROWS * 2 * WIDTH, 9), *addend = random_floats(ROWS * WIDTH, 1);
    float *gains = random_floats(WIDTH, 2);
    x[0] = 3000, x[1] = -3000;
    static double exact[3][ROWS * WIDTH];
    for (int row = 0; row < ROWS; row++) {
        double inputs[3][WIDTH], squares = 0;
        for (int i = 0; i < WIDTH; i++) {
            double gate = x[row * 2 * WIDTH + i];
            inputs[0][i] = x[row * WIDTH + i];
            inputs[1][i] = inputs[0][i] + addend[row * WIDTH + i];
            inputs[2][i] = gate / (1 + exp(-gate)) * x[(row * 2 + 1) * WIDTH + i];
            squares += inputs[1][i] * inputs[1][i];
        }
        for (int i = 0; i < WIDTH; i++) inputs[1][i] /= sqrt(squares / WIDTH + 0.25);
        for (int kind = 0; kind < 3; kind++) exact_spread(inputs[kind], gains, exact[kind] + row * WIDTH);
    }

    static float first[3][ROWS * WIDTH], y[3][ROWS * WIDTH], sums[ROWS * WIDTH];
    for (nd_compute **compute = computes; *compute; compute++) {
        memcpy(sums, x, sizeof sums);
        nd_spread(*compute, x, gains, ROWS, WIDTH, y[0]);
        nd_spread_normed(*compute, sums, addend, 0.25f, gains, ROWS, WIDTH, y[1]);
        nd_spread_gated(*compute, x, gains, ROWS, WIDTH, y[2]);
        if (compute == computes) memcpy(first, y, sizeof y);
        CHECK_THAT(!memcmp(first, y, sizeof y), "%s differs", nd_compute_kernels(*compute));
        CHECK(sums[WIDTH + 5] == x[WIDTH + 5] + addend[WIDTH + 5]);
    }
    for (int kind = 0; kind < 3; kind++)
        for (int row = 0; row < ROWS; row++)
            CHECK(relative_error(first[kind] + row * WIDTH, exact[kind] + row * WIDTH, WIDTH) < 1e-5);
    digest = add_to_digest(digest, first, sizeof first);
    free(x), free(addend), free(gains);
}

static double rotated(const float *qkv, const float *rotations, int token, int vector, int i) {
    const float *x = qkv + token * QKV + vector * SIZE, *cosines = rotations + token * SIZE;
    double partner = i < SIZE / 2 ? -x[i + SIZE / 2] : x[i - SIZE / 2];
    return (double)x[i] * cosines[i % (SIZE / 2)] + partner * cosines[SIZE / 2 + i % (SIZE / 2)];
}

static void exact_attention(const float *qkv, const float *rotations, int token, int head, double *output) {
    int key_head = HEADS + head / (HEADS / KEY_HEADS);
    double total = 0;
    for (int key = 0; key <= token; key++) {
        double score = 0;
        for (int i = 0; i < SIZE; i++)
            score += rotated(qkv, rotations, token, head, i) * rotated(qkv, rotations, key, key_head, i);
        double weight = exp(score / sqrt(SIZE));
        total += weight;
        for (int i = 0; i < SIZE; i++) output[i] += weight * qkv[key * QKV + (key_head + KEY_HEADS) * SIZE + i];
    }
    for (int i = 0; i < SIZE; i++) output[i] /= total;
}

static void test_attention(void) {
    float *qkv = random_floats(TOKENS * QKV, 4), *rotations = random_floats(CAPACITY * SIZE, 1.7f);
    size_t cache_size = nd_causal_cache_size(KEY_HEADS, CAPACITY);
    void *cache = malloc(cache_size);
    static float first[TOKENS * OUTPUT], output[TOKENS * OUTPUT], copy[TOKENS * QKV];
    static const int batches[] = {TOKENS, 1, 7, 18};
    for (nd_compute **compute = computes; *compute; compute++) {
        int batch = batches[(compute - computes) * 5 / 4 % ND_COUNT(batches)];
        memset(cache, 0xFF, cache_size);
        /* The second pass goes back over the end of the first, as a conversation does that takes another turn. */
        for (int from = 0; from <= 21; from += 21) {
            memcpy(copy, qkv, sizeof copy);
            for (int start = from; start < TOKENS; start += batch) {
                nd_causal step = {HEADS,
                                  KEY_HEADS,
                                  start,
                                  ND_MIN(batch, TOKENS - start),
                                  CAPACITY,
                                  copy + start * QKV,
                                  rotations,
                                  cache,
                                  output + start * OUTPUT};
                CHECK(nd_attend_causally(*compute, &step));
            }
            if (compute == computes && !from) memcpy(first, output, sizeof first);
            CHECK_THAT(!memcmp(first, output, sizeof first), "%s differs in batches of %d",
                       nd_compute_kernels(*compute), batch);
        }
    }
    for (int token = 0; token < TOKENS; token++) {
        double exact[OUTPUT] = {0};
        for (int head = 0; head < HEADS; head++) exact_attention(qkv, rotations, token, head, exact + head * SIZE);
        double error = relative_error(first + token * OUTPUT, exact, OUTPUT);
        CHECK_THAT(error < 0.025, "token %d is off by %g", token, error);
    }
    digest = add_to_digest(digest, first, sizeof first);
    free(qkv), free(rotations), free(cache);
}

int main(void) {
    create_computes(computes);
    test_spreading();
    test_attention();
    CHECK_THAT(digest == 0x1806dc26, "the results differ from those of other platforms: %#x", digest);
    for (nd_compute **compute = computes; *compute; compute++) nd_compute_free(*compute);
    return check_report();
}
