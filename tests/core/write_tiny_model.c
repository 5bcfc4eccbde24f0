/* Writes a reader and a generator, each of one small layer with random weights, for tests in which language does not
 * matter. The reader is biased towards calls and arguments, so that it gives the decoder plenty to do. */
#include "weights.h"

#include <stdio.h>

#include "generate/decoder.h"
#include "model/reader.h"

enum { WIDTH = 192, HEADS = 3, HIDDEN = 64, POSITIONS = 512, COMMON = 64 };
enum { CONTROLS = 2, TOKENS = CONTROLS + ('~' - ' ' + 1) + 1 }; /* The generator's. The last is a merge. */

static const char WORDS[] = "the to and for of at on in is it set get find send text name city contact message time "
                            "tomorrow five ten minutes hours id number tool order item count level volume";

static char header[8192], data[1 << 20];
static size_t header_size, data_size;

/* `config` has ' for ". */
static void begin(const char *config) {
    data_size = 0;
    header_size = (size_t)sprintf(header, "{\"__metadata__\":{\"needle\":\"");
    for (const char *c = config; *c; c++)
        header_size += (size_t)sprintf(header + header_size, *c == '\'' ? "\\\"" : "%c", *c);
    header_size += (size_t)sprintf(header + header_size, "\"}");
}

static bool save(const char *path) {
    header[header_size++] = '}';
    while ((sizeof(uint64_t) + header_size) % 64) header[header_size++] = ' ';
    FILE *file = fopen(path, "wb");
    return file && fwrite(&(uint64_t){header_size}, sizeof(uint64_t), 1, file) &&
           fwrite(header, header_size, 1, file) && fwrite(data, data_size, 1, file) && !fclose(file);
}

static void add(const char *name, const char *part, const char *type, const void *values, size_t count) {
    size_t size = count * (size_t)atoi(type + 1) / 8;
    header_size += (size_t)snprintf(header + header_size, sizeof header - header_size,
                                    ",\"%s%s\":{\"dtype\":\"%s\",\"shape\":[%zu],\"data_offsets\":[%zu,%zu]}", name,
                                    part, type, count, data_size, data_size + size);
    memcpy(data + data_size, values, size);
    data_size += size;
}

static void add_floats(const char *name, const char *part, size_t count, float mean, float spread) {
    float *values = random_floats(count, spread);
    for (size_t i = 0; i < count; i++) values[i] += mean;
    add(name, part, "F32", values, count);
    free(values);
}

static void add_matrix(const char *name, int rows, int columns) {
    nd_matrix matrix = random_matrix(rows, columns, -6);
    add(name, ".quants", "U8", matrix.quants, nd_matrix_groups(rows, columns) * ND_GROUP / 2);
    add(name, ".scales", "F16", matrix.scales, nd_matrix_groups(rows, columns));
    free_matrix(matrix);
}

static void add_linear(const char *name, int rows, int columns) {
    add_matrix(name, rows, columns);
    add_floats(name, ".bias", (size_t)rows, 0, 0.1f);
}

static void add_norm(const char *name) {
    add_floats(name, ".gain", WIDTH, 1, 0.2f);
    add_floats(name, ".bias", WIDTH, 0, 0.1f);
}

/* Every ASCII character, alone and within a word, then the words. Returns how many pieces they are. */
static int write_vocabulary(char *text) {
    char *end = text + sprintf(text, "[UNK]\n[CLS]\n[SEP]\n");
    for (char c = '!'; c <= '~'; c++)
        if (!nd_is_upper(c)) end += sprintf(end, nd_is_lower(c) || nd_is_digit(c) ? "%c\n##%c\n" : "%c\n", c, c);
    for (const char *c = WORDS; *c; c++) *end++ = *c == ' ' ? '\n' : *c;
    int count = 1;
    for (; text < end; text++) count += *text == '\n';
    return count;
}

static void add_reader(void) {
    static char vocabulary[1024];
    static const float scalars[ND_SCALAR_COUNT] = {
        [ND_ROUTE_MEANING] = 4, [ND_ROUTE_WORD] = 2, [ND_ROUTE_WORDS] = 1, [ND_RIVALRY] = 2};
    int pieces = write_vocabulary(vocabulary);
    char config[512];
    snprintf(config, sizeof config,
             "{'format_version':%d,'kind':'reader','name':'tiny','version':'1','width':%d,'heads':%d,'hidden':%d,"
             "'depth':1,'shared':0,'vocabulary':%d,'positions':%d,'common':%d,'near_percent':33,'same_percent':68,"
             "'decoding':{'tool':4,'negated':-6,'more':-1,'lean_weight':0,'required':2,'optional':-4},"
             "'calibration':{'calls':[0,1],'refusal':[0,1]}}",
             ND_FORMAT_VERSION, WIDTH, HEADS, HIDDEN, pieces, POSITIONS, COMMON);
    begin(config);
    add_matrix("embed.words", pieces, WIDTH);
    add_matrix("embed.places", POSITIONS, WIDTH);
    add_norm("embed.norm");
    add_linear("layers.0.qkv", 3 * WIDTH, WIDTH);
    add_linear("layers.0.out", WIDTH, WIDTH);
    add_norm("layers.0.norm1");
    add_linear("layers.0.up", HIDDEN, WIDTH);
    add_linear("layers.0.down", WIDTH, HIDDEN);
    add_norm("layers.0.norm2");
    add_floats("features", "", ND_FEATURE_COUNT * WIDTH, 0, 1);
    add_floats("relations", "", HEADS * ND_RELATIONS, 0, 2);
    add("scalars", "", "F32", scalars, ND_SCALAR_COUNT);
    add_linear("token", WIDTH, WIDTH);
    add_linear("key", WIDTH, WIDTH);
    add_linear("hidden", WIDTH, WIDTH);
    add_linear("verdict", ND_VERDICT_COUNT, WIDTH);
    add("tokenizer.vocabulary", "", "U8", vocabulary, strlen(vocabulary));
    static const char glossary[] = "light\tlamp\tbulb\noff\tout\tshut down\nroom\nset light\tdim\n";
    add("glossary", "", "U8", glossary, strlen(glossary));
}

/* It reads only `a`, `n` and digits, so that a prompt is short, and it writes any printable ASCII. */
static void add_tokenizer(void) {
    char bytes[TOKENS - CONTROLS + 1];
    int32_t offsets[TOKENS + 1] = {0}, singles[256];
    memset(singles, -1, sizeof singles);
    for (int id = CONTROLS; id < TOKENS - 1; id++) {
        char c = bytes[id - CONTROLS] = (char)(' ' + id - CONTROLS);
        offsets[id + 1] = offsets[id] + 1;
        if (c == 'a' || c == 'n' || nd_is_digit(c)) singles[(int)c] = id;
    }
    memcpy(bytes + sizeof bytes - 2, "an", 2);
    offsets[TOKENS] = sizeof bytes;
    nd_merge merge = {.left = singles['a'], .right = singles['n'], .merged = TOKENS - 1};
    add("tokenizer.bytes", "", "U8", bytes, sizeof bytes);
    add("tokenizer.offsets", "", "I32", offsets, ND_COUNT(offsets));
    add("tokenizer.singles", "", "I32", singles, ND_COUNT(singles));
    add("tokenizer.merges", "", "I32", &merge, sizeof merge / sizeof(int32_t));
}

static void add_projection(const char *name, int rows, int columns) {
    add_matrix(name, rows, columns);
    add_floats(name, ".gains", (size_t)columns, 0.125f, 0.02f);
}

static void add_generator(void) {
    char config[512];
    snprintf(config, sizeof config,
             "{'format_version':%d,'kind':'generator','name':'tiny-generator','version':'1','heads':1,'key_heads':1,"
             "'hidden':%d,'depth':1,'positions':%d,'vocabulary':%d,'merges':1,'open':0,'close':1,'tied':1}",
             ND_FORMAT_VERSION, HIDDEN, POSITIONS, TOKENS);
    begin(config);
    add_tokenizer();
    add_matrix("head.coarse", TOKENS, ND_HEAD_SIZE);
    add_matrix("head.fine", TOKENS, ND_HEAD_SIZE);
    add_floats("head", ".gains", ND_HEAD_SIZE, 0, 1);
    add_floats("words", ".gains", ND_HEAD_SIZE, 0, 0.01f);
    add_floats("words", ".bias", ND_HEAD_SIZE, 0, 0.001f);
    add_floats("rotations", "", POSITIONS * ND_HEAD_SIZE, 0, 1);
    add_floats("epsilon", "", 1, 1e-5f, 0);
    add_projection("layers.0.qkv", 3 * ND_HEAD_SIZE, ND_HEAD_SIZE);
    add_projection("layers.0.out", ND_HEAD_SIZE, ND_HEAD_SIZE);
    add_projection("layers.0.up", 2 * HIDDEN, ND_HEAD_SIZE);
    add_projection("layers.0.down", ND_HEAD_SIZE, HIDDEN);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    add_reader();
    if (!save(argv[1])) return 1;
    add_generator();
    return !save(argv[2]);
}
