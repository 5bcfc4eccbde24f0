#include "model/encoder.h"

#include <stdio.h>

#define MAX_WIDTH 2048
#define MAX_NAME 48

nd_matrix nd_load_matrix(nd_loader *loader, int rows, int columns, const char *name) {
    if (columns % ND_GROUP)
        nd_load_reject(loader, "\"%s\" has %d columns, not a multiple of %d", name, columns, ND_GROUP);
    size_t groups = nd_matrix_groups(rows, columns);
    nd_matrix matrix = {.rows = rows, .columns = columns};
    matrix.quants = nd_load_tensor(loader, ND_U8, groups * (ND_GROUP / 2), "%s.quants", name);
    matrix.scales = nd_load_tensor(loader, ND_F16, groups, "%s.scales", name);
    return matrix;
}

nd_linear nd_load_linear(nd_loader *loader, int rows, int columns, const char *name) {
    nd_linear linear = {.weight = nd_load_matrix(loader, rows, columns, name)};
    linear.bias = nd_load_tensor(loader, ND_F32, (size_t)rows, "%s.bias", name);
    return linear;
}

static nd_norm load_norm(nd_loader *loader, int width, const char *name) {
    nd_norm norm = {.gain = nd_load_tensor(loader, ND_F32, (size_t)width, "%s.gain", name)};
    norm.bias = nd_load_tensor(loader, ND_F32, (size_t)width, "%s.bias", name);
    return norm;
}

static const char *name_in_layer(char name[MAX_NAME], int layer, const char *part) {
    snprintf(name, MAX_NAME, "layers.%d.%s", layer, part);
    return name;
}

static void load_layer(nd_layer *layer, nd_loader *loader, int index, int width, int hidden) {
    char name[MAX_NAME];
    layer->qkv = nd_load_linear(loader, 3 * width, width, name_in_layer(name, index, "qkv"));
    layer->out = nd_load_linear(loader, width, width, name_in_layer(name, index, "out"));
    layer->norm1 = load_norm(loader, width, name_in_layer(name, index, "norm1"));
    layer->up = nd_load_linear(loader, hidden, width, name_in_layer(name, index, "up"));
    layer->down = nd_load_linear(loader, width, hidden, name_in_layer(name, index, "down"));
    layer->norm2 = load_norm(loader, width, name_in_layer(name, index, "norm2"));
}

void nd_encoder_load(nd_encoder *encoder, nd_loader *loader) {
    *encoder = (nd_encoder){0};
    int width = encoder->width = nd_load_int(loader, "width", ND_GROUP, MAX_WIDTH);
    int heads = encoder->heads = nd_load_int(loader, "heads", 1, MAX_WIDTH / 32);
    encoder->hidden = nd_load_int(loader, "hidden", ND_GROUP, 8 * MAX_WIDTH);
    encoder->depth = nd_load_int(loader, "depth", 1, 64);
    encoder->vocabulary = nd_load_int(loader, "vocabulary", 1, 1 << 20);
    encoder->positions = nd_load_int(loader, "positions", 1, 8192);
    if (width != heads * 32 && width != heads * 64)
        nd_load_reject(loader, "a width of %d does not give %d heads of size 32 or 64", width, heads);

    encoder->words = nd_load_matrix(loader, encoder->vocabulary, width, "embed.words");
    encoder->places = nd_load_matrix(loader, encoder->positions, width, "embed.places");
    nd_norm norm = load_norm(loader, width, "embed.norm");
    encoder->norm_gain = norm.gain;
    encoder->norm_bias = norm.bias;

    nd_layer *layers = nd_load_alloc(loader, (size_t)encoder->depth, sizeof *layers);
    if (!layers) return;
    for (int i = 0; i < encoder->depth; i++) load_layer(&layers[i], loader, i, width, encoder->hidden);
    encoder->layers = layers;
}

void nd_encoder_embed(const nd_encoder *encoder, const nd_compute *compute, const int32_t *ids, int count, float *x) {
    float place[MAX_WIDTH];
    for (int i = 0; i < count; i++, x += encoder->width) {
        nd_matrix_row(&encoder->words, ids[i], x);
        nd_matrix_row(&encoder->places, i, place);
        nd_add_norm(compute, x, place, encoder->norm_gain, encoder->norm_bias, 1, encoder->width);
    }
}

size_t nd_encoder_memory_size(const nd_encoder *encoder, int count) {
    return nd_attention_memory_size(encoder->heads, encoder->width / encoder->heads, count);
}

static bool apply(nd_compute *compute, const nd_linear *linear, nd_activation activation, const float *x, int count,
                  float *y) {
    return nd_matmul(compute, &linear->weight, linear->bias, activation, x, count, y);
}

enum { CHUNK = 32 }; /* Tokens whose intermediate results fit the cache. */

/* From one layer's attention up to the next one's. Threads meet only there, and pass each other only int8. */
typedef struct {
    const nd_encoder *encoder;
    const nd_layer *ending, *beginning; /* Either may be null. */
    nd_attention attention;             /* Of the layer that ends. */
    uint8_t *rounded;                   /* For the layer that begins. */
    float *x;
} stage;

static bool end_layer(const stage *s, nd_compute *compute, const float *seen, float *x, int count, float *narrow) {
    const nd_layer *weights = s->ending;
    int width = s->encoder->width;
    if (!apply(compute, &weights->out, ND_IDENTITY, seen, count, narrow)) return false;
    nd_add_norm(compute, x, narrow, weights->norm1.gain, weights->norm1.bias, count, width);

    float *wide = narrow + (size_t)count * width;
    if (!apply(compute, &weights->up, ND_GELU, x, count, wide) ||
        !apply(compute, &weights->down, ND_IDENTITY, wide, count, narrow))
        return false;
    nd_add_norm(compute, x, narrow, weights->norm2.gain, weights->norm2.bias, count, width);
    return true;
}

static bool begin_layer(const stage *s, nd_compute *compute, int first, int count, float *qkv) {
    int heads = s->attention.heads, size = s->attention.head_size;
    if (!apply(compute, &s->beginning->qkv, ND_IDENTITY, s->x + (size_t)first * heads * size, count, qkv)) return false;
    nd_round_qkv(compute, heads, size, qkv, count, s->rounded + first * nd_rounded_size(heads, size));
    return true;
}

static bool run_stage(const void *job, nd_compute *compute, int first, int count) {
    const stage *s = job;
    size_t width = (size_t)s->encoder->width, widest = ND_MAX(3 * width, width + (size_t)s->encoder->hidden);
    float *seen = nd_compute_scratch(compute, count * width + ND_MIN(count, CHUNK) * widest);
    if (!seen || (s->ending && !nd_attend(compute, &s->attention, first, count, seen))) return false;
    float *room = seen + count * width;
    for (int at = 0; at < count; at += CHUNK) {
        int part = ND_MIN(CHUNK, count - at);
        if (s->ending && !end_layer(s, compute, seen + at * width, s->x + (first + at) * width, part, room))
            return false;
        if (s->beginning && !begin_layer(s, compute, first + at, part, room)) return false;
    }
    return true;
}

static nd_attention attention_of(const nd_encoder *encoder, int count, const nd_attending *attending, int index) {
    nd_attention attention = {.heads = encoder->heads, .head_size = encoder->width / encoder->heads, .count = count};
    if (attending && attending->memory) {
        attention.memory_count = attending->memory_count;
        attention.memory =
            (const uint8_t *)attending->memory + index * nd_encoder_memory_size(encoder, attending->memory_count);
    }
    if (attending && attending->relations) {
        attention.relations = attending->relations;
        attention.biases = attending->biases + index * encoder->heads * ND_RELATIONS;
    }
    if (attending && attending->keep)
        attention.keep = (uint8_t *)attending->keep + index * nd_encoder_memory_size(encoder, count);
    return attention;
}

bool nd_encoder_layers(const nd_encoder *encoder, nd_compute *compute, int first, int end, float *x, int count,
                       const nd_attending *attending) {
    /* One thread may round the next layer's tokens while another still attends to these, so there is room for both. */
    size_t size = count * nd_rounded_size(encoder->heads, encoder->width / encoder->heads);
    uint8_t *rounded = (uint8_t *)nd_compute_scratch(compute, 2 * size / sizeof(float));
    if (!rounded) return false;
    stage s = {.encoder = encoder, .attention = attention_of(encoder, count, NULL, 0), .x = x};
    for (int layer = first; layer < end; layer++) {
        s.beginning = &encoder->layers[layer];
        s.rounded = rounded + layer % 2 * size;
        if (!nd_share_tokens(compute, run_stage, &s, count)) return false;
        s.ending = s.beginning;
        s.attention = attention_of(encoder, count, attending, layer - first);
        s.attention.rounded = s.rounded;
    }
    s.beginning = NULL;
    return nd_share_tokens(compute, run_stage, &s, count);
}
