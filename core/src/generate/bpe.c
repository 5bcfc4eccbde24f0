#include "generate/bpe.h"

#include "base/utf8.h"
#include "model/unicode.h"

#ifndef NEEDLE_NO_GENERATOR

/* ---- Loading ---- */

static bool is_text_token(const nd_bpe *tokenizer, int32_t id) {
    return id >= 0 && id < tokenizer->size && nd_bpe_bytes(tokenizer, id).length;
}

static bool is_sound(nd_bpe *tokenizer) {
    const int32_t *offsets = tokenizer->offsets;
    if (offsets[0] != 0 || (size_t)offsets[tokenizer->size] != tokenizer->bytes.length) return false;
    for (int32_t id = 0; id < tokenizer->size; id++) {
        if (offsets[id] > offsets[id + 1]) return false;
        tokenizer->longest = ND_MAX(tokenizer->longest, (size_t)(offsets[id + 1] - offsets[id]));
    }
    for (int byte = 0; byte < 256; byte++)
        if (tokenizer->singles[byte] != -1 && !is_text_token(tokenizer, tokenizer->singles[byte])) return false;
    for (size_t i = 0; i < tokenizer->merge_count; i++)
        if (!is_text_token(tokenizer, tokenizer->merges[i].merged)) return false;
    return true;
}

void nd_bpe_load(nd_bpe *tokenizer, nd_loader *loader) {
    *tokenizer = (nd_bpe){.size = nd_load_int(loader, "vocabulary", 1, 1 << 20)};
    tokenizer->merge_count = (size_t)nd_load_int(loader, "merges", 0, 1 << 21);
    tokenizer->bytes = nd_load_bytes(loader, "tokenizer.bytes");
    tokenizer->offsets = nd_load_tensor(loader, ND_I32, (size_t)tokenizer->size + 1, "tokenizer.offsets");
    tokenizer->singles = nd_load_tensor(loader, ND_I32, 256, "tokenizer.singles");
    tokenizer->merges = nd_load_tensor(loader, ND_I32, 4 * tokenizer->merge_count, "tokenizer.merges");
    if (loader->status == NEEDLE_OK && !is_sound(tokenizer))
        nd_load_reject(loader, "the tables of its tokenizer disagree");
}

/* ---- Words ---- */

/* Moves `*offset` past a character. The end of the text counts as a number, since both end a stretch of words. */
static nd_unicode_class next_class(nd_str text, size_t *offset) {
    return *offset < text.length ? nd_unicode_class_of(nd_utf8_next(text, offset)) : ND_CLASS_NUMBER;
}

static size_t contraction_length(nd_str text) {
    static const char *const contractions[] = {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"};
    for (size_t i = 0; i < ND_COUNT(contractions); i++) {
        size_t length = strlen(contractions[i]);
        if (text.length >= length && !memcmp(text.data, contractions[i], length)) return length;
    }
    return 0;
}

/* The first word is a digit, a contraction, letters or symbols with one space before them, or white space. */
static size_t word_length(nd_str text) {
    size_t end = contraction_length(text);
    if (end) return end;
    nd_unicode_class class = next_class(text, &end), next;
    if (class == ND_CLASS_NUMBER) return end;

    size_t last = 0, ahead = end;
    next = next_class(text, &ahead);
    if (text.data[0] == ' ' && next != ND_CLASS_NUMBER) class = next;
    for (; next == class; next = next_class(text, &ahead)) last = end, end = ahead;
    /* White space leaves its last character to the word that follows. */
    return class == ND_CLASS_SPACE && next != ND_CLASS_NUMBER && last ? last : end;
}

/* ---- Merging ---- */

typedef struct {
    int32_t id; /* -1 once it is part of the symbol before it. */
    int32_t previous, next;
} symbol;

/* A merge that applied at `place` when it was queued. */
typedef struct {
    const nd_merge *merge;
    int32_t place;
} candidate;

typedef struct {
    const nd_bpe *tokenizer;
    symbol *symbols;
    candidate *heap; /* Twice as long, since a merge takes one candidate and adds at most two. */
    size_t room, queued;
    int32_t count;
} word;

static const nd_merge *find_merge(const nd_bpe *tokenizer, int32_t left, int32_t right) {
    for (size_t low = 0, high = tokenizer->merge_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const nd_merge *merge = &tokenizer->merges[middle];
        if (merge->left == left && merge->right == right) return merge;
        if (merge->left < left || (merge->left == left && merge->right < right))
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static bool precedes(candidate a, candidate b) {
    return a.merge->rank != b.merge->rank ? a.merge->rank < b.merge->rank : a.place < b.place;
}

static void offer(word *word, int32_t place) {
    if (place < 0 || word->symbols[place].next == word->count) return;
    const symbol *left = &word->symbols[place];
    candidate offered = {find_merge(word->tokenizer, left->id, word->symbols[left->next].id), place};
    if (!offered.merge) return;
    size_t at = word->queued++;
    for (; at && precedes(offered, word->heap[(at - 1) / 2]); at = (at - 1) / 2)
        word->heap[at] = word->heap[(at - 1) / 2];
    word->heap[at] = offered;
}

static candidate take_first(word *word) {
    candidate *heap = word->heap, first = heap[0], last = heap[--word->queued];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < word->queued; at = child) {
        child += child + 1 < word->queued && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static void merge_all(word *word) {
    for (int32_t place = 0; place < word->count; place++) offer(word, place);
    while (word->queued) {
        candidate best = take_first(word);
        symbol *left = &word->symbols[best.place];
        if (left->id < 0 || left->id != best.merge->left || left->next == word->count) continue;
        symbol *right = &word->symbols[left->next];
        if (right->id != best.merge->right) continue;
        left->id = best.merge->merged, right->id = -1;
        left->next = right->next;
        if (left->next < word->count) word->symbols[left->next].previous = best.place;
        offer(word, left->previous);
        offer(word, best.place);
    }
}

static bool spell(word *word, nd_arena *scratch, nd_str text) {
    if (text.length > word->room) {
        word->room = ND_MAX(text.length, 2 * word->room);
        word->symbols = ND_NEW(scratch, symbol, word->room);
        word->heap = ND_NEW(scratch, candidate, 2 * word->room);
        if (!word->symbols || !word->heap) return false;
    }
    int32_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        int32_t id = word->tokenizer->singles[(uint8_t)text.data[i]];
        if (id >= 0) word->symbols[count] = (symbol){id, count - 1, count + 1}, count++;
    }
    word->count = count;
    return true;
}

size_t nd_bpe_encode(const nd_bpe *tokenizer, nd_arena *scratch, nd_str text, int32_t *ids, size_t capacity) {
    word word = {.tokenizer = tokenizer};
    size_t count = 0;
    for (size_t length; text.length; text.data += length, text.length -= length) {
        length = word_length(text);
        if (!spell(&word, scratch, (nd_str){text.data, length})) break;
        merge_all(&word);
        for (int32_t place = 0; place < word.count; place = word.symbols[place].next, count++)
            if (count < capacity) ids[count] = word.symbols[place].id;
    }
    return count;
}

#endif
