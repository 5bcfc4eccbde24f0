#include "model/wordpiece.h"

#include "base/utf8.h"
#include "model/unicode.h"

#define MAX_WORD 100 /* Characters, once folded. A longer word is one [UNK]. */
#define MAX_VOCABULARY_BYTES (1u << 24)

/* An open-addressed hash table of the pieces, which stay in the mapped file. */
struct nd_wordpiece_tables {
    const char *text;
    uint32_t *starts; /* Where each piece starts in `text`; it ends one byte before the next. */
    int32_t *slots;   /* An id plus one, or 0. */
    uint32_t mask;
    size_t longest; /* In bytes. */
};

static nd_str piece_of(const nd_wordpiece_tables *tables, int32_t id) {
    return (nd_str){tables->text + tables->starts[id], tables->starts[id + 1] - tables->starts[id] - 1};
}

nd_str nd_wordpiece_text(const nd_wordpiece *tokenizer, int32_t id) {
    return piece_of(tokenizer->tables, id);
}

/* The slot that holds `piece`, or else the empty one where it belongs. */
static int32_t *find_slot(const nd_wordpiece_tables *tables, nd_str piece) {
    uint32_t hash = 2166136261u; /* FNV-1a */
    for (size_t i = 0; i < piece.length; i++) hash = (hash ^ (uint8_t)piece.data[i]) * 16777619u;
    for (hash ^= hash >> 16;; hash++) {
        int32_t *slot = &tables->slots[hash & tables->mask];
        if (!*slot || nd_str_equal(piece_of(tables, *slot - 1), piece)) return slot;
    }
}

/* Negative if there is no such piece. */
static int32_t find_id(const nd_wordpiece_tables *tables, nd_str piece) {
    return piece.length > tables->longest ? -1 : *find_slot(tables, piece) - 1;
}

static int32_t load_control(const nd_wordpiece_tables *tables, nd_loader *loader, const char *name) {
    int32_t id = find_id(tables, nd_str_of(name));
    if (id < 0) nd_load_reject(loader, "its vocabulary lacks %s", name);
    return id;
}

void nd_wordpiece_load(nd_wordpiece *tokenizer, nd_loader *loader) {
    *tokenizer = (nd_wordpiece){0};
    nd_str text = nd_load_bytes(loader, "tokenizer.vocabulary");
    if (text.length > MAX_VOCABULARY_BYTES) nd_load_reject(loader, "its vocabulary is too large");
    if (loader->status != NEEDLE_OK) return;
    if (text.length && text.data[text.length - 1] == '\n') text.length--;

    uint32_t size = 1, slots = 2;
    for (size_t i = 0; i < text.length; i++) size += text.data[i] == '\n';
    while (slots < 2 * size) slots *= 2;

    nd_wordpiece_tables *tables = nd_load_alloc(loader, 1, sizeof *tables);
    if (!tables) return;
    tables->text = text.data;
    tables->starts = nd_load_alloc(loader, size + 1, sizeof *tables->starts);
    tables->slots = nd_load_alloc(loader, slots, sizeof *tables->slots);
    tables->mask = slots - 1;
    if (loader->status != NEEDLE_OK) return;

    for (uint32_t i = 0, line = 1; i < text.length; i++) {
        tables->starts[line] = i + 1; /* Overwritten until the line ends, which spares a branch. */
        line += text.data[i] == '\n';
    }
    tables->starts[size] = (uint32_t)text.length + 1;
    for (int32_t id = 0; id < (int32_t)size; id++) {
        nd_str piece = piece_of(tables, id);
        tables->longest = ND_MAX(tables->longest, piece.length);
        *find_slot(tables, piece) = id + 1;
    }

    tokenizer->size = (int32_t)size;
    tokenizer->unknown = load_control(tables, loader, "[UNK]");
    tokenizer->line_break = load_control(tables, loader, ";");
    tokenizer->start = load_control(tables, loader, "[CLS]");
    tokenizer->separator = load_control(tables, loader, "[SEP]");
    tokenizer->tables = tables;
}

/* The folded characters of one word, and where each came from. */
typedef struct {
    size_t count; /* Past MAX_WORD, the last entry only follows the word's end. */
    bool alone;   /* It takes no more characters. */
    char text[4 * (MAX_WORD + 1)];
    uint16_t offsets[MAX_WORD + 2]; /* Character i is text[offsets[i], offsets[i + 1]). */
    uint32_t starts[MAX_WORD + 1], ends[MAX_WORD + 1];
} word;

static void add_character(word *w, uint32_t character, size_t start, size_t end) {
    if (w->count <= MAX_WORD) {
        uint16_t offset = w->offsets[w->count];
        w->starts[w->count++] = (uint32_t)start;
        w->offsets[w->count] = (uint16_t)(offset + nd_utf8_encode(character, w->text + offset));
    }
    w->ends[w->count - 1] = (uint32_t)end;
}

/* Splits a word greedily, longest piece first. Returns 0 if some part of it is no piece. */
static size_t split_word(const nd_wordpiece_tables *tables, const word *w, nd_token pieces[MAX_WORD]) {
    size_t count = 0;
    char marked[2 + sizeof w->text] = "##";
    for (size_t first = 0, last; first < w->count; first = last) {
        size_t from = w->offsets[first], prefix = first ? 2 : 0;
        memcpy(marked + 2, w->text + from, w->offsets[w->count] - from);
        int32_t id = -1;
        for (last = w->count; last > first; last--) {
            id = find_id(tables, (nd_str){marked + 2 - prefix, prefix + w->offsets[last] - from});
            if (id >= 0) break;
        }
        if (id < 0) return 0;
        pieces[count++] = (nd_token){id, w->starts[first], w->ends[last - 1], first > 0};
    }
    return count;
}

typedef struct {
    nd_token *tokens;
    size_t capacity, count;
} token_list;

static void end_word(const nd_wordpiece *tokenizer, word *w, token_list *out) {
    if (!w->count) return;
    nd_token pieces[MAX_WORD];
    size_t count = w->count > MAX_WORD ? 0 : split_word(tokenizer->tables, w, pieces);
    if (!count) pieces[count++] = (nd_token){tokenizer->unknown, w->starts[0], w->ends[w->count - 1], false};
    for (size_t i = 0; i < count; i++, out->count++)
        if (out->count < out->capacity) out->tokens[out->count] = pieces[i];
    w->count = 0;
}

size_t nd_wordpiece_encode(const nd_wordpiece *tokenizer, nd_str text, nd_token *tokens, size_t capacity) {
    token_list out = {tokens, capacity, 0};
    word w = {0};
    for (size_t end = 0; end < text.length;) {
        size_t start = end;
        uint32_t character = nd_utf8_next(text, &end), folded[ND_MAX_FOLDED];
        nd_unicode_role role = nd_unicode_role_of(character);
        switch (role) {
        case ND_ROLE_IGNORED: break;
        case ND_ROLE_MARK:
            if (w.count) w.ends[w.count - 1] = (uint32_t)end;
            break;
        case ND_ROLE_SPACE: end_word(tokenizer, &w, &out); break;
        case ND_ROLE_ALONE:
        case ND_ROLE_WORD:
            if (w.alone || role == ND_ROLE_ALONE) end_word(tokenizer, &w, &out);
            w.alone = role == ND_ROLE_ALONE;
            for (size_t i = 0, count = nd_unicode_fold(character, folded); i < count; i++)
                add_character(&w, folded[i], start, end);
            break;
        }
    }
    end_word(tokenizer, &w, &out);
    return out.count;
}
