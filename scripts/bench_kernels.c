/* Measures the processor's int8 peak, the matrix kernel and whole encoder layers of the shipped shape.
 *
 *   bench_kernels [KERNELS]
 *
 * Each figure is the best of many short runs, so that other work on the machine does little harm. docs/kernels.md says
 * how to build it. */
#include "../tests/core/weights.h"

#include <stdio.h>
#include <time.h>

#include "model/encoder.h"

enum { WIDTH = 384, HEADS = 12, HIDDEN = 1536, DEPTH = 12, MOST_TOKENS = 512, MOST_MEMORY = 200 };

/* Leaves out the time that this thread spent off its core, so it suits one thread only. */
static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double best_seconds(double (*clock)(void), void (*run)(const void *), const void *input) {
    double best = INFINITY, start = nd_seconds();
    for (int runs = 0; runs < 3 || nd_seconds() < start + 0.1; runs++) {
        double before = clock();
        run(input);
        best = fmin(best, clock() - before);
    }
    return best;
}

/* ---- The peak: a set's multiply-add on twelve independent registers, with no loads ---- */

#define ROUNDS 20000
#define TWELVE(instruction) ".irp r,0,1,2,3,4,5,6,7,8,9,10,11\n" instruction "\n.endr\n"

#if defined(__x86_64__)
#define SPIN(name, instruction)                                                                                        \
    static void name(const void *unused) {                                                                             \
        (void)unused;                                                                                                  \
        for (int i = 0; i < ROUNDS; i++)                                                                               \
            __asm__ volatile(TWELVE(instruction)::                                                                     \
                                 : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",     \
                                   "xmm10", "xmm11", "xmm12");                                                         \
        __asm__ volatile("vzeroupper");                                                                                \
    }
SPIN(spin_vnni, "vpdpbusd %%zmm14, %%zmm15, %%zmm\\r")
SPIN(spin_avx2, "vpmaddubsw %%ymm14, %%ymm15, %%ymm12\nvpaddw %%ymm12, %%ymm\\r, %%ymm\\r")
#elif defined(__aarch64__)
#define SPIN(name, features, instruction)                                                                              \
    __attribute__((target("arch=armv8.2-a" features))) static void name(const void *unused) {                          \
        (void)unused;                                                                                                  \
        for (int i = 0; i < ROUNDS; i++)                                                                               \
            __asm__ volatile(TWELVE(instruction)::                                                                     \
                                 : "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11");          \
    }
SPIN(spin_i8mm, "+i8mm", "smmla v\\r\\().4s, v14.16b, v15.16b")
SPIN(spin_dotprod, "+dotprod", "sdot v\\r\\().4s, v14.16b, v15.16b")
SPIN(spin_neon, "", "smlal v\\r\\().8h, v14.8b, v15.8b")
#endif

/* Multiply-adds a second, or NaN for a set that has no one instruction. */
static double measure_peak(const char *kernels) {
    static const struct {
        const char *kernels;
        void (*spin)(const void *);
        int products;
    } loops[] = {
#if defined(__x86_64__)
        {"avx512-vnni", spin_vnni, 64},
        {"avx2", spin_avx2, 32},
#elif defined(__aarch64__)
        {"neon-i8mm", spin_i8mm, 32},
        {"neon-dotprod", spin_dotprod, 16},
        {"neon", spin_neon, 8},
#endif
        {NULL, NULL, 0},
    };
    for (int i = 0; loops[i].kernels; i++)
        if (!strcmp(kernels, loops[i].kernels))
            return 12.0 * ROUNDS * loops[i].products / best_seconds(nd_seconds, loops[i].spin, NULL);
    return NAN;
}

/* ---- The work ---- */

typedef struct {
    nd_compute *compute;
    nd_encoder encoder;
    const nd_matrix *matrix;
    int count;
    nd_attending attending;
    const float *x;
    float *y;
} work;

static nd_linear random_linear(int rows, int columns) {
    return (nd_linear){random_matrix(rows, columns, -7), random_floats((size_t)rows, 0.1f)};
}

static nd_encoder random_encoder(void) {
    static nd_layer layers[DEPTH];
    nd_norm norm = {random_floats(WIDTH, 2), random_floats(WIDTH, 0.1f)};
    for (int i = 0; i < DEPTH; i++)
        layers[i] = (nd_layer){random_linear(3 * WIDTH, WIDTH),
                               random_linear(WIDTH, WIDTH),
                               random_linear(HIDDEN, WIDTH),
                               random_linear(WIDTH, HIDDEN),
                               norm,
                               norm};
    return (nd_encoder){.width = WIDTH, .heads = HEADS, .hidden = HIDDEN, .depth = DEPTH, .layers = layers};
}

static void run_matmul(const void *input) {
    const work *w = input;
    if (!nd_matmul(w->compute, w->matrix, NULL, ND_IDENTITY, w->x, w->count, w->y)) abort();
}

static void run_layers(const void *input) {
    const work *w = input;
    memcpy(w->y, w->x, (size_t)w->count * WIDTH * sizeof(float));
    for (int layer = 0; layer < DEPTH; layer++)
        if (!nd_encoder_layer(&w->encoder, w->compute, layer, w->y, w->count, &w->attending)) abort();
}

static void report_matmuls(work w) {
    static const int counts[] = {1, 13, 16, 21, 32, 64, 128};
    const nd_matrix *matrices[] = {&w.encoder.layers->up.weight, &w.encoder.layers->down.weight};
    double peak = measure_peak(nd_compute_kernels(w.compute));
    printf("%s: the peak is %.1f G multiply-adds a second\n\n", nd_compute_kernels(w.compute), peak / 1e9);
    printf("nd_matmul, one thread\ntokens      1536 x 384      384 x 1536\n");
    for (size_t i = 0; i < ND_COUNT(counts); i++) {
        printf("%6d", w.count = counts[i]);
        for (size_t j = 0; j < ND_COUNT(matrices); j++) {
            w.matrix = matrices[j];
            double rate = (double)w.count * WIDTH * HIDDEN / best_seconds(nd_seconds, run_matmul, &w);
            printf("  %6.1f G/s %2.0f%%", rate / 1e9, 100 * rate / peak);
        }
        printf("\n");
    }
}

static void report_layers(work w, nd_compute *one, nd_compute *two) {
    static const int counts[][2] = {{13, 0},  {16, 0},  {21, 0},  {32, 0},
                                    {128, 0}, {13, 80}, {21, 80}, {MOST_TOKENS, MOST_MEMORY}};
    void *memory = malloc(nd_encoder_memory_size(&w.encoder, MOST_MEMORY));
    uint8_t *relations = random_relations(MOST_TOKENS * (MOST_TOKENS + MOST_MEMORY));
    float *biases = random_floats(HEADS * ND_MAX_RELATIONS, 1);
    printf("\n%d layers\ntokens  memory  one thread   two threads\n", DEPTH);
    for (size_t i = 0; i < ND_COUNT(counts); i++) {
        int remembered = w.count = counts[i][1];
        w.compute = one;
        w.attending = (nd_attending){.keep = memory};
        run_layers(&w);
        w.count = counts[i][0];
        w.attending = (nd_attending){memory, remembered, remembered ? relations : NULL, .biases = biases};
        double alone = best_seconds(thread_seconds, run_layers, &w);
        w.compute = two;
        double shared = best_seconds(nd_seconds, run_layers, &w);
        nd_compute_rest(two);
        printf("%6d  %6d  %7.3f ms  %7.3f ms %.2fx\n", w.count, remembered, alone * 1e3, shared * 1e3, alone / shared);
    }
    free(memory), free(relations), free(biases);
}

int main(int argc, char **argv) {
    nd_str kernels = nd_str_of(argc > 1 ? argv[1] : "");
    nd_compute *one, *two;
    needle_error error;
    if (nd_compute_create(kernels, 1, &one, &error) || nd_compute_create(kernels, 2, &two, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    work w = {.compute = one, .encoder = random_encoder(), .x = random_floats(MOST_TOKENS * HIDDEN, 2)};
    w.y = nd_alloc(MOST_TOKENS * HIDDEN * sizeof(float));
    report_matmuls(w);
    report_layers(w, one, two);
    nd_compute_free(one);
    nd_compute_free(two);
    return 0;
}
