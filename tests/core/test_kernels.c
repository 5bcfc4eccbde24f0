/* The reference set against the mathematics, and every other set and thread count against the reference, to the bit. */
#include "weights.h"

#include <glob.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "kernels/engine.h"

/* Of every result below. It is the same under each compiler and architecture, and changes only with the arithmetic. */
#define DIGEST 0x3E20C4E3u

static nd_compute *computes[MOST_COMPUTES];
static uint32_t digest;

/* Runs `step` on each compute, checks that all write the same bytes, and returns them for the caller to free. */
static void *agreed(const char *what, size_t size, void (*step)(nd_compute *, const void *, void *),
                    const void *input) {
    void *expected = memset(malloc(size), 0xAA, size), *actual = malloc(size);
    step(computes[0], input, expected);
    for (nd_compute **compute = computes + 1; *compute; compute++) {
        step(*compute, input, memset(actual, 0x55, size));
        CHECK_THAT(!memcmp(actual, expected, size), "%s differs under %s", what, nd_compute_kernels(*compute));
    }
    digest = add_to_digest(digest, expected, size);
    free(actual);
    return expected;
}

/* ---- Matrix products ---- */

typedef struct {
    nd_matrix weight;
    float *bias, *x;
    nd_activation activation;
    int count;
} product;

static void multiply(nd_compute *compute, const void *input, void *y) {
    const product *p = input;
    CHECK(nd_matmul(compute, &p->weight, p->bias, p->activation, p->x, p->count, y));
}

static void expect_product(const product *p, double *y) {
    int rows = p->weight.rows, columns = p->weight.columns;
    for (int row = 0; row < rows; row++)
        for (int token = 0; token < p->count; token++) y[token * rows + row] = p->bias ? p->bias[row] : 0;
    for (int token = 0; token < p->count; token++) {
        const float *x = p->x + token * columns;
        float range = 1e-30f;
        for (int i = 0; i < columns; i++) range = fmaxf(range, fabsf(x[i]));
        for (int i = 0; i < columns; i++) {
            double rounded = rintf(x[i] * (127 / range)) * (double)range / 127;
            for (int row = 0; row < rows; row++) y[token * rows + row] += rounded * weight_at(&p->weight, row, i);
        }
    }
    for (int i = 0; p->activation == ND_GELU && i < p->count * rows; i++) y[i] = exact_gelu(y[i]);
}

/* Frees the inputs. */
static void check_product(product p) {
    char what[64];
    snprintf(what, sizeof what, "%d tokens by %d x %d", p.count, p.weight.rows, p.weight.columns);
    size_t size = (size_t)p.count * p.weight.rows;
    float *y = agreed(what, size * sizeof(float), multiply, &p);
    double *expected = malloc(size * sizeof(double));
    expect_product(&p, expected);
    double error = relative_error(y, expected, size);
    CHECK_THAT(error < (p.activation == ND_GELU ? 1e-4 : 1e-6), "%s is off by %g", what, error);
    free(y), free(expected), free(p.bias), free(p.x), free_matrix(p.weight);
}

static product random_product(int count, int rows, int columns, int exponent) {
    product p = {.weight = random_matrix(rows, columns, exponent), .count = count};
    p.x = random_floats((size_t)count * columns, 3);
    return p;
}

static void test_products_of_every_shape(void) {
    for (int count = 1; count <= 18; count++) check_product(random_product(count, 13 + count, 128, -7));
    static const int shapes[][3] = {{1, 1, 64},   {1, 500, 576}, {21, 160, 384},
                                    {64, 32, 64}, {65, 50, 192}, {131, 17, 64}};
    for (size_t i = 0; i < 2 * ND_COUNT(shapes); i++) {
        const int *shape = shapes[i / 2];
        product p = random_product(shape[0], shape[1], shape[2], -7);
        p.bias = random_floats((size_t)shape[1], 1);
        p.activation = i % 2 && shape[1] > 1 ? ND_GELU : ND_IDENTITY;
        check_product(p);
    }
    nd_matrix unread = {.rows = 16, .columns = 64};
    CHECK(nd_matmul(computes[0], &unread, NULL, ND_IDENTITY, NULL, 0, NULL));
}

static void test_the_largest_sums_do_not_overflow(void) {
    static const uint8_t pairs[] = {0x88, 0x77, 0xFF};
    for (size_t i = 0; i < ND_COUNT(pairs); i++) {
        product p = random_product(11, 16, 128, -3);
        memset((void *)p.weight.quants, pairs[i], 16 * 128 / 2);
        for (int j = 0; j < 11 * 128; j++) p.x[j] = j / 128 % 2 ? -1 : 1;
        check_product(p);
    }
}

static void test_a_lone_token_with_the_largest_sums(void) {
    for (int i = 0; i < 4; i++) {
        product p = random_product(1, 16, 128, i % 2 ? 15 : -15);
        memset((void *)p.weight.quants, i % 2 ? 0x88 : 0x77, 16 * 128 / 2);
        for (int j = 0; j < 128; j++) p.x[j] = i / 2 ? -1 : 1;
        check_product(p);
    }
}

static void test_subnormal_scales_and_silent_tokens(void) {
    product p = random_product(3, 16, 128, -15);
    memset(p.x + 128, 0, 128 * sizeof(float));
    check_product(p);
}

static void test_gelu_is_close_everywhere(void) {
    enum { POINTS = 4001 };
    product p = random_product(1, POINTS, 64, 0);
    memset(p.x, 0, 64 * sizeof(float));
    p.activation = ND_GELU;
    p.bias = malloc(POINTS * sizeof(float));
    for (int i = 0; i < POINTS; i++) p.bias[i] = (float)(i - POINTS / 2) / 256;
    p.bias[0] = -1e30f, p.bias[1] = 1e30f;
    float *y = agreed("GELU", POINTS * sizeof(float), multiply, &p);
    double worst = 0;
    for (int i = 0; i < POINTS; i++) worst = fmax(worst, fabs(y[i] - exact_gelu(p.bias[i])));
    CHECK_THAT(worst < 3e-5, "GELU is off by %g", worst);
    free(y), free(p.bias), free(p.x), free_matrix(p.weight);
}

static void test_rows_are_read_exactly(void) {
    for (int exponent = -15; exponent <= 15; exponent += 10) {
        nd_matrix matrix = random_matrix(19, 128, exponent);
        int wrong = 0;
        for (int row = 0; row < matrix.rows; row++) {
            float values[128];
            nd_matrix_row(&matrix, row, values);
            for (int i = 0; i < 128; i++) wrong += values[i] != weight_at(&matrix, row, i);
        }
        CHECK(wrong == 0);
        free_matrix(matrix);
    }
}

/* ---- Rows ---- */

enum { WIDTH = 208 };

static void take_dot(nd_compute *compute, const void *input, void *result) {
    *(float *)result = nd_dot(compute, input, (const float *)input + WIDTH, WIDTH);
}

static void normalize(nd_compute *compute, const void *input, void *x) {
    const float *rows = input;
    nd_add_norm(compute, memcpy(x, rows, WIDTH * sizeof(float)), rows + WIDTH, rows + 2 * WIDTH, rows + 3 * WIDTH, 1,
                WIDTH);
}

static void test_dot_and_norm(void) {
    float *rows = random_floats(4 * WIDTH, 2);
    double dot = 0, mean = 0, variance = 0, expected[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
        rows[i] += 3;
        dot += (double)rows[i] * rows[WIDTH + i];
        expected[i] = (double)rows[i] + rows[WIDTH + i];
        mean += expected[i] / WIDTH;
    }
    for (int i = 0; i < WIDTH; i++) variance += pow(expected[i] - mean, 2) / WIDTH;
    for (int i = 0; i < WIDTH; i++)
        expected[i] = (expected[i] - mean) / sqrt(variance) * rows[2 * WIDTH + i] + rows[3 * WIDTH + i];

    float *result = agreed("a dot product", sizeof(float), take_dot, rows);
    float *normal = agreed("layer norm", WIDTH * sizeof(float), normalize, rows);
    CHECK(fabs(*result - dot) < 1e-4);
    CHECK(relative_error(normal, expected, WIDTH) < 1e-6);

    memset(rows, 0, 2 * WIDTH * sizeof(float));
    float *flat = agreed("layer norm of a constant", WIDTH * sizeof(float), normalize, rows);
    CHECK(!memcmp(flat, rows + 3 * WIDTH, WIDTH * sizeof(float)));
    free(rows), free(result), free(normal), free(flat);
}

static void test_exp_and_log(void) {
    double worst = 0;
    for (int i = -8700; i <= 8800; i++) {
        float x = (float)i / 100, results[] = {nd_exp(x), nd_log(nd_exp(x))};
        worst = fmax(worst, fabs(results[0] / exp(x) - 1));
        if (i) worst = fmax(worst, fabs(results[1] / log(results[0]) - 1));
        digest = add_to_digest(digest, results, sizeof results);
    }
    CHECK_THAT(worst < 0x1p-23, "exp or log is off by %g", worst);
    CHECK(nd_exp(0) == 1 && nd_exp(-INFINITY) == 0 && nd_exp(-200) == 0 && nd_exp(89) == INFINITY &&
          isnan(nd_exp(NAN)));
    CHECK(nd_log(1) == 0 && nd_log(0) == -INFINITY && nd_log(INFINITY) == INFINITY && isnan(nd_log(-1)));
    CHECK(fabs(nd_log(0x1p-149f) + 149 * log(2)) < 1e-5);
}

/* ---- Attention ---- */

/* Takes floats in place of `rounded`. Writes the output, in two runs, and after it the kept keys and values. */
static void attend(nd_compute *compute, const void *input, void *result) {
    nd_attention a = *(const nd_attention *)input;
    int width = a.heads * a.head_size, split = a.count > 17 ? a.count / 3 : 0;
    void *rounded = malloc(a.count * nd_rounded_size(a.heads, a.head_size) + 1);
    nd_round_qkv(compute, a.heads, a.head_size, a.rounded, a.count, rounded);
    float *output = result;
    a.rounded = rounded;
    a.keep = output + a.count * width;
    CHECK(nd_attend(compute, &a, split, a.count - split, output + split * width));
    CHECK(nd_attend(compute, &a, 0, split, output));
    free(rounded);
}

/* In the floats, the memory's tokens follow the sequence's. */
static void expect_attention(const nd_attention *a, double *output) {
    int size = a->head_size, width = a->heads * size, keys = a->count + a->memory_count;
    double *scores = malloc(keys * sizeof(double));
    for (int token = 0; token < a->count; token++)
        for (int head = 0; head < a->heads; head++, output += size) {
            const float *qkv = (const float *)a->rounded + head * size;
            double top = -INFINITY, sum = 0;
            for (int key = 0; key < keys; key++) {
                scores[key] = a->relations ? a->biases[head * ND_RELATIONS + a->relations[token * keys + key]] : 0;
                for (int i = 0; i < size; i++)
                    scores[key] += (double)qkv[token * 3 * width + i] * qkv[(key * 3 + 1) * width + i] / sqrt(size);
                top = fmax(top, scores[key]);
            }
            for (int key = 0; key < keys; key++) sum += scores[key] = exp(scores[key] - top);
            for (int i = 0; i < size; i++) {
                output[i] = 0;
                for (int key = 0; key < keys; key++) output[i] += scores[key] / sum * qkv[(key * 3 + 2) * width + i];
            }
        }
    free(scores);
}

static void check_attention(int heads, int size, int count, int memory_count, bool related, float spread) {
    int width = heads * size, keys = count + memory_count;
    /* Numbers that int8 holds exactly, so that the tolerance can be tight. */
    float *qkv = malloc((size_t)keys * 3 * width * sizeof(float)), *biases = random_floats(heads * ND_RELATIONS, 3);
    for (int i = 0; i < keys * 3 * width; i += size) {
        float unit = (float)(1 + random_below(8)) / 512 * (i / width % 3 ? 1 : spread);
        for (int j = 0; j < size; j++) qkv[i + j] = unit * (float)((int)random_below(255) - 127);
        qkv[i + random_below(size)] = -127 * unit;
    }
    uint8_t *relations = random_relations((size_t)count * keys);
    float *earlier =
        malloc(memory_count * width * sizeof(float) + nd_attention_memory_size(heads, size, memory_count) + 1);
    nd_attention a = {heads, size, memory_count, .rounded = qkv + count * 3 * width};
    attend(computes[1], &a, earlier);
    const void *memory = earlier + memory_count * width;

    a = (nd_attention){heads, size, count, memory_count, qkv, memory, related ? relations : NULL, .biases = biases};
    char what[64];
    snprintf(what, sizeof what, "attention of %d + %d tokens", count, memory_count);
    size_t kept = nd_attention_memory_size(heads, size, count);
    CHECK(kept % 64 == 0);
    float *output = agreed(what, count * width * sizeof(float) + kept, attend, &a);
    double *expected = malloc(count * width * sizeof(double));
    expect_attention(&a, expected);
    double error = relative_error(output, expected, (size_t)count * width);
    CHECK_THAT(error < 1e-4, "%s is off by %g", what, error);
    free(qkv), free(biases), free(relations), free(earlier), free(output), free(expected);
}

static void test_attention(void) {
    check_attention(2, 32, 1, 0, false, 4);
    check_attention(4, 32, 13, 80, true, 4);
    check_attention(3, 64, 21, 7, true, 4);
    check_attention(2, 64, 16, 16, false, 4);
    check_attention(2, 32, 35, 0, true, 4);
    check_attention(2, 32, 9, 33, true, 300); /* Weights far below the smallest float. */
    check_attention(1, 32, 512, 200, true, 4);
}

/* Each way to end a pass of queries, and a run of keys. */
static void test_attention_of_every_length(void) {
    for (int count = 1; count <= 17; count++) check_attention(2, count % 3 ? 32 : 64, count, 18 - count, count % 2, 4);
}

/* ---- Sets and threads ---- */

static void test_choosing_a_set(void) {
    nd_compute *compute;
    needle_error error;
    CHECK(nd_compute_create((nd_str){0}, 0, &compute, NULL) == NEEDLE_OK);
    CHECK(!strcmp(nd_compute_kernels(compute), nd_kernels_available(0)));
    CHECK(!nd_compute_scratch(compute, SIZE_MAX / 2));
    float *scratch = nd_compute_scratch(compute, 100);
    CHECK(scratch && nd_compute_scratch(compute, 50) == scratch);
    nd_compute_free(compute);
    CHECK(nd_compute_create(ND_STR("abacus"), 1, &compute, &error) == NEEDLE_INVALID_ARGUMENT && !compute);
    CHECK(strstr(error.message, "\"abacus\"") && strstr(error.message, "reference"));
    CHECK(nd_compute_create(ND_STR(""), -1, &compute, &error) == NEEDLE_INVALID_ARGUMENT);
    nd_compute_free(NULL);
}

enum { THREADS = 4, TASKS = 40 };

typedef struct {
    int runs[TASKS];
    atomic_int busy[THREADS], clashes, arrived;
} tally;

static void count_run(const void *job, int task, int thread) {
    tally *t = (tally *)job;
    t->clashes += t->busy[thread]++;
    t->runs[task]++;
    t->busy[thread]--;
}

/* Ends only if every thread takes part. */
static void meet(const void *job, int task, int thread) {
    tally *t = (tally *)job;
    count_run(job, task, thread);
    for (t->arrived++; t->arrived < THREADS;) usleep(100);
}

static bool runs_each_task_once(nd_pool *pool, nd_task *task, int count) {
    tally t = {0};
    nd_pool_run(pool, task, &t, count);
    for (int i = 0; i < TASKS; i++)
        if (t.runs[i] != (i < count)) return false;
    return t.clashes == 0;
}

/* By Linux's account; elsewhere zero. A thread that spins counts whether it has a core or not. */
static int count_running_threads(void) {
    glob_t files;
    int running = 0;
    if (glob("/proc/self/task/*/status", 0, NULL, &files) != 0) return 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "r");
        if (!file) continue;
        for (char line[256]; fgets(line, sizeof line, file);) running += !strncmp(line, "State:\tR", 8);
        fclose(file);
    }
    globfree(&files);
    return running;
}

static bool workers_fall_asleep(void) {
    for (int look = 0; look < 30000; look++, usleep(1000))
        if (count_running_threads() <= 1) return true;
    return false;
}

/* The child has the pool but none of its workers. */
static bool works_after_fork(nd_pool *pool) {
    pid_t child = fork();
    if (child == 0) {
        bool works = runs_each_task_once(pool, count_run, TASKS) && runs_each_task_once(pool, count_run, TASKS);
        nd_pool_free(pool);
        _exit(!works);
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void test_the_pool(void) {
    nd_pool *pool = nd_pool_create(THREADS);
    int wrong = 0;
    for (int round = 0; round < 3000; round++) {
        wrong += !runs_each_task_once(pool, count_run, round % TASKS);
        if (round % 7 == 0) nd_pool_rest(pool);
        if (round % 100 == 0) wrong += !runs_each_task_once(pool, meet, THREADS);
    }
    CHECK(wrong == 0);

    for (int rest = 0; rest < 2; rest++) {
        CHECK(runs_each_task_once(pool, meet, THREADS));
        if (rest) nd_pool_rest(pool);
        CHECK(works_after_fork(pool));
        CHECK(workers_fall_asleep());
        CHECK(works_after_fork(pool));
    }
    CHECK(runs_each_task_once(pool, meet, THREADS));
    nd_pool_free(pool);
}

static bool mark_tokens(const void *job, nd_compute *compute, int first, int count) {
    (void)compute;
    for (int token = first; token < first + count; token++) ((int *)job)[token]++;
    return count > 0;
}

static void test_tokens_are_shared_whole_at_any_pace(void) {
    for (int threads = 2; threads <= 8; threads += 3) {
        nd_compute *compute;
        CHECK(nd_compute_create((nd_str){0}, threads, &compute, NULL) == NEEDLE_OK);
        int wrong = 0;
        for (float pace = 0.25f; pace <= 4; pace *= 2)
            for (int count = 1; count <= TASKS; count++) {
                int marks[TASKS + 1] = {0};
                compute->pace = pace;
                wrong += !nd_share_tokens(compute, mark_tokens, marks, count);
                for (int token = 0; token <= TASKS; token++) wrong += marks[token] != (token < count);
            }
        CHECK(wrong == 0);
        nd_compute_free(compute);
    }
}

int main(void) {
    create_computes(computes);
    test_products_of_every_shape();
    test_the_largest_sums_do_not_overflow();
    test_subnormal_scales_and_silent_tokens();
    test_gelu_is_close_everywhere();
    test_rows_are_read_exactly();
    test_dot_and_norm();
    test_exp_and_log();
    test_attention();
    CHECK_THAT(digest == DIGEST, "the digest is 0x%08X", digest);
    test_a_lone_token_with_the_largest_sums();
    test_attention_of_every_length();
    for (nd_compute **compute = computes; *compute; compute++) nd_compute_free(*compute);

    test_choosing_a_set();
    test_the_pool();
    test_tokens_are_shared_whole_at_any_pace();
    for (int i = 0; nd_kernels_available(i); i++) printf("%s: ", nd_kernels_available(i));
    return check_report();
}
