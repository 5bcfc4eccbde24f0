/* Measures the processor's int8 peak, the matrix kernel and whole encoder layers of the shipped shape.
 *
 *   bench_kernels [KERNELS]              prints the figures
 *   bench_kernels KERNELS TOKENS MEMORY  runs one layer once, for estimate_kernels.py to trace
 *
 * Each figure is the median of short runs, so that other work on the machine does little harm. docs/kernels.md says
 * how to build it. */
#include "../tests/core/weights.h"

#include <stdio.h>
#include <time.h>

#include "model/encoder.h"

enum { WIDTH = 384, HEADS = 12, HIDDEN = 1536, DEPTH = 12, MOST_TOKENS = 512, MEMORY = 60 };
enum { DECODER_ROWS = 230400, DECODER_WIDTH = 576 }; /* As many weights as a decoder of 135M has. */

/* Leaves out the time that this thread spent off its core, so it suits one thread only. */
static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_seconds(double (*clock)(void), void (*run)(const void *), const void *input) {
    enum { SAMPLES = 15 };
    double samples[SAMPLES], start = clock();
    run(input);
    int runs = 1 + (int)(2e-3 / fmax(clock() - start, 1e-6));
    for (int sample = 0; sample < SAMPLES; sample++) {
        start = clock();
        for (int i = 0; i < runs; i++) run(input);
        samples[sample] = (clock() - start) / runs;
    }
    qsort(samples, SAMPLES, sizeof *samples, compare);
    return samples[SAMPLES / 2];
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
            return 12.0 * ROUNDS * loops[i].products / median_seconds(thread_seconds, loops[i].spin, NULL);
    return NAN;
}

/* ---- The work ---- */

typedef struct {
    nd_compute *compute;
    nd_encoder encoder;
    const nd_matrix *matrix;
    nd_activation activation;
    int count;
    nd_attending attending;
    const float *x;
    void *rounded;
    float *y;
} work;

static nd_linear random_linear(int rows, int columns) {
    return (nd_linear){random_matrix(rows, columns, -7), random_floats((size_t)rows, 0.1f)};
}

static nd_encoder random_encoder(int depth) {
    static nd_layer layers[DEPTH];
    nd_norm norm = {random_floats(WIDTH, 2), random_floats(WIDTH, 0.1f)};
    for (int i = 0; i < depth; i++)
        layers[i] = (nd_layer){random_linear(3 * WIDTH, WIDTH),
                               random_linear(WIDTH, WIDTH),
                               random_linear(HIDDEN, WIDTH),
                               random_linear(WIDTH, HIDDEN),
                               norm,
                               norm};
    return (nd_encoder){.width = WIDTH, .heads = HEADS, .hidden = HIDDEN, .depth = depth, .layers = layers};
}

/* The memory holds zeros: no step's time depends on its values. */
static work random_work(nd_compute *compute, int depth, int count, int memory_count) {
    work w = {.compute = compute, .encoder = random_encoder(depth), .count = count};
    size_t x_size = (size_t)count * HIDDEN * sizeof(float);
    size_t memory_size = depth * nd_encoder_memory_size(&w.encoder, memory_count);
    float *x = random_floats((size_t)count * HIDDEN, 2);
    w.x = memcpy(nd_alloc(x_size), x, x_size); /* Aligned, as the encoder's own rows are. */
    w.y = nd_alloc(ND_MAX(x_size, DECODER_ROWS * sizeof(float)));
    w.rounded = nd_alloc(count * nd_rounded_size(HEADS, WIDTH / HEADS));
    free(x);
    w.attending = (nd_attending){memset(nd_alloc(memory_size + 1), 0, memory_size), memory_count,
                                 random_relations((size_t)count * (count + memory_count)),
                                 .biases = random_floats(DEPTH * HEADS * ND_RELATIONS, 1)};
    return w;
}

static void run_matmul(const void *input) {
    const work *w = input;
    if (!nd_matmul(w->compute, w->matrix, NULL, w->activation, w->x, w->count, w->y)) abort();
}

static void run_attention(const void *input) {
    const work *w = input;
    const nd_attending *a = &w->attending;
    nd_attention attention = {HEADS,      WIDTH / HEADS, w->count,     a->memory_count,
                              w->rounded, a->memory,     a->relations, .biases = a->biases};
    for (int layer = 0; layer < DEPTH; layer++) {
        nd_round_qkv(w->compute, HEADS, WIDTH / HEADS, w->x, w->count, w->rounded);
        if (!nd_attend(w->compute, &attention, 0, w->count, w->y)) abort();
    }
}

static void run_layers(const void *input) {
    const work *w = input;
    memcpy(w->y, w->x, (size_t)w->count * WIDTH * sizeof(float));
    if (!nd_encoder_layers(&w->encoder, w->compute, 0, w->encoder.depth, w->y, w->count, &w->attending)) abort();
}

static void report_matmuls(work w, double peak) {
    static const int counts[] = {1, 10, 13, 16, 21, 32, 40, 128};
    const nd_matrix *matrices[] = {&w.encoder.layers->up.weight, &w.encoder.layers->down.weight};
    printf("\nnd_matmul, in cache\ntokens      1536 x 384      384 x 1536\n");
    for (size_t i = 0; i < ND_COUNT(counts); i++) {
        printf("%6d", w.count = counts[i]);
        for (size_t j = 0; j < ND_COUNT(matrices); j++) {
            w.matrix = matrices[j];
            double rate = (double)w.count * WIDTH * HIDDEN / median_seconds(thread_seconds, run_matmul, &w);
            printf("  %6.1f G/s %2.0f%%", rate / 1e9, 100 * rate / peak);
        }
        printf("\n");
    }
}

static void report_streaming(work w) {
    nd_matrix matrix = random_matrix(DECODER_ROWS, DECODER_WIDTH, -7);
    double bytes = (double)nd_matrix_groups(matrix.rows, matrix.columns) * (ND_GROUP / 2 + sizeof(uint16_t));
    w.matrix = &matrix;
    w.count = 1;
    double seconds = median_seconds(thread_seconds, run_matmul, &w);
    printf("\none token by %.0f MB of weights: %.2f ms, %.1f GB/s\n", bytes / 1e6, seconds * 1e3,
           bytes / seconds / 1e9);
    free_matrix(matrix);
}

static void report_layers(work w, nd_compute *two) {
    static const int counts[][2] = {{16, 0}, {32, 0}, {128, 0}, {10, MEMORY}, {20, MEMORY}, {40, MEMORY}};
    printf("\n%d layers\ntokens  memory  one thread  attention   two threads\n", DEPTH);
    for (size_t i = 0; i < ND_COUNT(counts); i++) {
        work alone = w;
        alone.count = counts[i][0];
        if (!counts[i][1]) alone.attending = (nd_attending){0};
        work shared = alone;
        shared.compute = two;
        double seconds = median_seconds(thread_seconds, run_layers, &alone);
        double attention = median_seconds(thread_seconds, run_attention, &alone);
        double shared_seconds = median_seconds(nd_seconds, run_layers, &shared);
        nd_compute_rest(two);
        printf("%6d  %6d  %7.3f ms  %8.0f%%  %7.3f ms %.2fx\n", counts[i][0], counts[i][1], seconds * 1e3,
               100 * attention / seconds, shared_seconds * 1e3, seconds / shared_seconds);
    }
}

static nd_compute *create(const char *kernels, int threads) {
    nd_compute *compute;
    needle_error error;
    if (nd_compute_create(nd_str_of(kernels), threads, &compute, &error) == NEEDLE_OK) return compute;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

int main(int argc, char **argv) {
    const char *kernels = argc > 1 ? argv[1] : "";
    int count = argc == 4 ? atoi(argv[2]) : 0, memory_count = argc == 4 ? atoi(argv[3]) : 0;
    if (argc > 2 && (count < 1 || count > MOST_TOKENS || memory_count < 0 || memory_count > MOST_TOKENS)) {
        fprintf(stderr, "usage: bench_kernels [KERNELS [TOKENS MEMORY]], with at most %d of each\n", MOST_TOKENS);
        return 2;
    }
    nd_compute *one = create(kernels, 1);
    if (count) {
        work w = random_work(one, 1, count, memory_count);
        run_layers(&w);
        return 0;
    }
    double peak = measure_peak(nd_compute_kernels(one));
    printf("%s: the peak is %.1f G multiply-adds a second\n", nd_compute_kernels(one), peak / 1e9);
    work w = random_work(one, DEPTH, MOST_TOKENS, MEMORY);
    report_matmuls(w, peak);
    report_streaming(w);
    report_layers(w, create(kernels, 2));
    return 0;
}
