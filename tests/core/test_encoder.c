/* The encoder, loaded from a file of random weights, against BERT in double precision. */
#include "weights.h"

#include "check.h"
#include "model/encoder.h"

/* Of every result below. It is the same under each compiler and architecture, and changes only with the arithmetic. */
#define DIGEST 0x2E757774u

enum { WIDTH = 128, HIDDEN = 192, DEPTH = 2, VOCABULARY = 50, POSITIONS = 512 };

static nd_compute *computes[MOST_COMPUTES];
static uint32_t digest;

/* ---- A model file ---- */

static struct {
    nd_matrix words, places;
    float *norm; /* The gains, then the biases. */
    struct {
        nd_linear qkv, out, up, down;
        float *norm1, *norm2;
    } layers[DEPTH];
    nd_buffer entries, data;
} model;

static void add_tensor(int layer, const char *name, const char *part, const char *type, const void *data,
                       size_t count) {
    size_t size = count * (size_t)atoi(type + 1) / 8, start = model.data.length;
    char prefix[24] = "embed", entry[160];
    if (layer >= 0) snprintf(prefix, sizeof prefix, "layers.%d", layer);
    snprintf(entry, sizeof entry, ",\"%s.%s.%s\":{\"dtype\":\"%s\",\"shape\":[%zu],\"data_offsets\":[%zu,%zu]}", prefix,
             name, part, type, count, start, start + size);
    nd_buffer_text(&model.entries, entry);
    nd_buffer_add(&model.data, (nd_str){data, size});
}

static nd_matrix add_matrix(int layer, const char *name, int rows, int columns) {
    nd_matrix matrix = random_matrix(rows, columns, -6);
    add_tensor(layer, name, "quants", "U8", matrix.quants, nd_matrix_groups(rows, columns) * 32);
    add_tensor(layer, name, "scales", "F16", matrix.scales, nd_matrix_groups(rows, columns));
    return matrix;
}

static nd_linear add_linear(int layer, const char *name, int rows, int columns) {
    nd_linear linear = {.weight = add_matrix(layer, name, rows, columns)};
    linear.bias = random_floats((size_t)rows, 1);
    add_tensor(layer, name, "bias", "F32", linear.bias, (size_t)rows);
    return linear;
}

static float *add_norm(int layer, const char *name) {
    float *norm = random_floats(2 * WIDTH, 0.5f);
    for (int i = 0; i < WIDTH; i++) norm[i] += 1;
    add_tensor(layer, name, "gain", "F32", norm, WIDTH);
    add_tensor(layer, name, "bias", "F32", norm + WIDTH, WIDTH);
    return norm;
}

static void make_model(void) {
    model.words = add_matrix(-1, "words", VOCABULARY, WIDTH);
    model.places = add_matrix(-1, "places", POSITIONS, WIDTH);
    model.norm = add_norm(-1, "norm");
    for (int i = 0; i < DEPTH; i++) {
        model.layers[i].qkv = add_linear(i, "qkv", 3 * WIDTH, WIDTH);
        model.layers[i].out = add_linear(i, "out", WIDTH, WIDTH);
        model.layers[i].up = add_linear(i, "up", HIDDEN, WIDTH);
        model.layers[i].down = add_linear(i, "down", WIDTH, HIDDEN);
        model.layers[i].norm1 = add_norm(i, "norm1");
        model.layers[i].norm2 = add_norm(i, "norm2");
    }
}

typedef struct {
    nd_buffer bytes;
    nd_file file;
    nd_encoder encoder;
    needle_error error;
    needle_status status;
} loaded;

/* The tensors start 4 bytes past a 64-byte boundary, as they may within an APK. */
static void load(loaded *out, int heads, int hidden, int depth) {
    *out = (loaded){0};
    char text[256] = {0};
    nd_buffer_add(&out->bytes, (nd_str){text, 8});
    snprintf(text, sizeof text,
             "{\"__metadata__\":{\"needle\":\"{'format_version':%d,'width':%d,'heads':%d,'hidden':%d,'depth':%d,"
             "'vocabulary':%d,'positions':%d}\"}",
             ND_FORMAT_VERSION, WIDTH, heads, hidden, depth, VOCABULARY, POSITIONS);
    for (const char *c = text; *c; c++) nd_buffer_add(&out->bytes, *c == '\'' ? ND_STR("\\\"") : (nd_str){c, 1});
    nd_buffer_add(&out->bytes, nd_buffer_str(&model.entries));
    nd_buffer_char(&out->bytes, '}');
    while (out->bytes.length % 64 != 4) nd_buffer_char(&out->bytes, ' ');
    uint64_t header_size = out->bytes.length - 8;
    memcpy(out->bytes.data, &header_size, 8);
    nd_buffer_add(&out->bytes, nd_buffer_str(&model.data));

    nd_mapping mapping = {.data = (const uint8_t *)out->bytes.data, .size = out->bytes.length};
    nd_loader loader = {.file = &out->file, .error = &out->error};
    CHECK_THAT(nd_file_open(&out->file, mapping, &out->error) == NEEDLE_OK, "%s", out->error.message);
    nd_encoder_load(&out->encoder, &loader);
    out->status = loader.status;
}

static void unload(loaded *loaded) {
    nd_file_close(&loaded->file);
    nd_buffer_free(&loaded->bytes);
}

/* ---- BERT in double precision ---- */

typedef double row[WIDTH];
typedef double triple[3][WIDTH];

static void plain_linear(const nd_linear *linear, const double *x, double *y) {
    for (int out = 0; out < linear->weight.rows; out++) {
        y[out] = linear->bias[out];
        for (int in = 0; in < linear->weight.columns; in++) y[out] += weight_at(&linear->weight, out, in) * x[in];
    }
}

static void plain_add_norm(row x, const row addend, const float *norm) {
    double mean = 0, variance = 0;
    for (int i = 0; i < WIDTH; i++) mean += (x[i] += addend[i]) / WIDTH;
    for (int i = 0; i < WIDTH; i++) variance += (x[i] - mean) * (x[i] - mean) / WIDTH;
    for (int i = 0; i < WIDTH; i++) x[i] = (x[i] - mean) / sqrt(variance + 1e-12) * norm[i] + norm[WIDTH + i];
}

static void plain_embed(const int32_t *ids, int count, row *x) {
    for (int token = 0; token < count; token++) {
        row place;
        for (int i = 0; i < WIDTH; i++) {
            x[token][i] = weight_at(&model.words, ids[token], i);
            place[i] = weight_at(&model.places, token, i);
        }
        plain_add_norm(x[token], place, model.norm);
    }
}

/* Writes the first `count` items of qkv, and attends to `keys` of them. */
static void plain_layer(int layer, int heads, row *x, int count, triple *qkv, int keys, const uint8_t *relations,
                        const float *biases) {
    int size = WIDTH / heads;
    for (int token = 0; token < count; token++)
        plain_linear(&model.layers[layer].qkv, x[token], (double *)(qkv + token));
    for (int token = 0; token < count; token++) {
        double context[WIDTH] = {0}, change[WIDTH], hidden[HIDDEN];
        for (int head = 0; head < heads; head++) {
            int first = head * size, last = first + size;
            double sum = 0;
            for (int key = 0; key < keys; key++) {
                double score = relations ? biases[head * ND_RELATIONS + relations[token * keys + key]] : 0;
                for (int i = first; i < last; i++) score += qkv[token][0][i] * qkv[key][1][i] / sqrt(size);
                double weight = exp(score);
                for (int i = first; i < last; i++) context[i] += weight * qkv[key][2][i];
                sum += weight;
            }
            for (int i = first; i < last; i++) context[i] /= sum;
        }
        plain_linear(&model.layers[layer].out, context, change);
        plain_add_norm(x[token], change, model.layers[layer].norm1);
        plain_linear(&model.layers[layer].up, x[token], hidden);
        for (int i = 0; i < HIDDEN; i++) hidden[i] = exact_gelu(hidden[i]);
        plain_linear(&model.layers[layer].down, hidden, change);
        plain_add_norm(x[token], change, model.layers[layer].norm2);
    }
}

/* ---- Tests ---- */

/* A request, which in its last layer attends to a tool's cache. The request's ids come first. */
typedef struct {
    int count, memory_count;
    int32_t ids[2 * POSITIONS];
    uint8_t *relations;
    float *biases;
} pair;

static pair random_pair(int heads, int count, int memory_count) {
    pair p = {.count = count, .memory_count = memory_count};
    for (int i = 0; i < count + memory_count; i++) p.ids[i] = (int32_t)random_below(VOCABULARY);
    p.relations = random_relations((size_t)count * (count + memory_count));
    p.biases = random_floats((size_t)heads * ND_RELATIONS, 3);
    return p;
}

static float *encode(const nd_encoder *encoder, nd_compute *compute, const pair *p) {
    float *x = malloc((p->count + p->memory_count) * WIDTH * sizeof(float)), *tool = x + p->count * WIDTH;
    void *memory = malloc(nd_encoder_memory_size(encoder, p->memory_count) + 1);
    nd_encoder_embed(encoder, compute, p->ids + p->count, p->memory_count, tool);
    CHECK(nd_encoder_layers(encoder, compute, 0, 1, tool, p->memory_count, NULL));
    CHECK(nd_encoder_layers(encoder, compute, 1, 2, tool, p->memory_count, &(nd_attending){.keep = memory}));
    nd_encoder_embed(encoder, compute, p->ids, p->count, x);
    CHECK(nd_encoder_layers(encoder, compute, 0, 1, x, p->count, NULL));
    CHECK(nd_encoder_layers(encoder, compute, 1, 2, x, p->count,
                            &(nd_attending){memory, p->memory_count, p->relations, .biases = p->biases}));
    nd_compute_rest(compute);
    free(memory);
    return x;
}

static double *encode_plainly(int heads, const pair *p) {
    int count = p->count, keys = count + p->memory_count;
    row *x = malloc(keys * sizeof *x);
    triple *qkv = malloc(keys * sizeof *qkv);
    plain_embed(p->ids + count, p->memory_count, x + count);
    for (int layer = 0; layer < DEPTH; layer++)
        plain_layer(layer, heads, x + count, p->memory_count, qkv + count, p->memory_count, NULL, NULL);
    plain_embed(p->ids, count, x);
    plain_layer(0, heads, x, count, qkv, count, NULL, NULL);
    plain_layer(1, heads, x, count, qkv, keys, p->relations, p->biases);
    free(qkv);
    return (double *)x;
}

static void test_encoding(int heads, int count, int memory_count) {
    loaded loaded;
    load(&loaded, heads, HIDDEN, DEPTH);
    CHECK_THAT(loaded.status == NEEDLE_OK, "%s", loaded.error.message);
    pair p = random_pair(heads, count, memory_count);
    size_t size = (size_t)(count + memory_count) * WIDTH;

    float *x = encode(&loaded.encoder, computes[0], &p);
    double *expected = encode_plainly(heads, &p);
    for (size_t start = 0; start < size; start += WIDTH) {
        double error = relative_error(x + start, expected + start, WIDTH);
        CHECK_THAT(error < 0.04, "token %zu of %d + %d is off by %g", start / WIDTH, count, memory_count, error);
    }
    for (nd_compute **compute = computes + 1; *compute; compute++) {
        float *other = encode(&loaded.encoder, *compute, &p);
        CHECK_THAT(!memcmp(other, x, size * sizeof(float)), "%d + %d tokens differ under %s", count, memory_count,
                   nd_compute_kernels(*compute));
        free(other);
    }
    digest = add_to_digest(digest, x, size * sizeof(float));
    free(x), free(expected), free(p.relations), free(p.biases);
    unload(&loaded);
}

static void test_refusal(int heads, int hidden, int depth, const char *cause) {
    loaded loaded;
    load(&loaded, heads, hidden, depth);
    CHECK(loaded.status == NEEDLE_INVALID_MODEL);
    CHECK_THAT(strstr(loaded.error.message, cause), "\"%s\" does not say \"%s\"", loaded.error.message, cause);
    unload(&loaded);
}

int main(void) {
    create_computes(computes);
    make_model();
    test_encoding(4, 1, 0);
    test_encoding(4, 13, 80);
    test_encoding(2, 21, 5);
    test_encoding(4, 70, 17);
    CHECK_THAT(digest == DIGEST, "the digest is 0x%08X", digest);

    test_refusal(8, HIDDEN, DEPTH, "size 32 or 64");
    test_refusal(0, HIDDEN, DEPTH, "heads");
    test_refusal(4, HIDDEN + 64, DEPTH, "layers.0.up.quants");
    test_refusal(4, HIDDEN, DEPTH + 1, "layers.2.qkv.quants");
    for (nd_compute **compute = computes; *compute; compute++) nd_compute_free(*compute);
    return check_report();
}
