#include "kernels/exact.h"

#include "layout/likeness.h"

#include "layout/features.h"

#define LABELS (ND_BIT(ND_TOOL_NAME) | ND_BIT(ND_SLOT_NAME) | ND_BIT(ND_OPTION_NAME))

enum { LONGEST_ENDING = 3, MOST_INITIALS = 4 };

/* Tokens as the tokenizer sees them: in lower case, without accents, and with one space after each word or mark. */
typedef struct {
    char *text;
    size_t *starts; /* Of each word, and then the end. */
    int *tokens;    /* The first of each word, and then the end. */
    int count;
} spelling;

typedef struct {
    const nd_reader *reader;
    const int32_t *ids; /* The utterance's. */
    spelling said;
    nd_likeness *table;
    int stride;
    nd_span label; /* The card's tokens that are being looked for. */
} search;

static spelling spell(const nd_wordpiece *tokenizer, nd_arena *arena, const nd_sequence *sequence) {
    size_t length = 0;
    for (int i = 0; i < sequence->count; i++) length += nd_wordpiece_text(tokenizer, sequence->ids[i]).length + 1;
    spelling s = {ND_NEW(arena, char, length + 1), ND_NEW(arena, size_t, sequence->count + 1),
                  ND_NEW(arena, int, sequence->count + 1), 0};
    if (arena->failed) return s;
    length = 0;
    for (int i = 0; i < sequence->count; i++) {
        nd_str piece = nd_wordpiece_text(tokenizer, sequence->ids[i]);
        if (s.count && piece.length > 2 && piece.data[0] == '#')
            piece = nd_str_slice(piece, (nd_range){2, piece.length}), length--;
        else
            s.starts[s.count] = length, s.tokens[s.count++] = i;
        memcpy(s.text + length, piece.data, piece.length);
        length += piece.length;
        s.text[length++] = ' ';
    }
    s.starts[s.count] = length, s.tokens[s.count] = sequence->count;
    return s;
}

static nd_str words_of(const spelling *s, int first, int end) {
    return (nd_str){s->text + s->starts[first], s->starts[end] - s->starts[first] - 1};
}

static size_t shared_start(nd_str a, nd_str b) {
    size_t length = 0;
    while (length < a.length && length < b.length && a.data[length] == b.data[length]) length++;
    return length;
}

static void tie(const search *s, int first, int end, nd_tie how, float cosine) {
    for (int i = s->said.tokens[first]; i < s->said.tokens[end]; i++)
        for (int j = s->label.start; j < s->label.end; j++) {
            nd_likeness *like = &s->table[i * s->stride + j];
            like->ties |= how, like->cosine = ND_MAX(like->cosine, cosine);
        }
}

/* ---- By the glossary ---- */

/* Whether the utterance has `phrase` from word `first` on, perhaps with an ending. If so, where it ends. */
static int phrase_end(const spelling *said, int first, nd_str phrase) {
    if (shared_start(phrase, words_of(said, first, said->count)) < phrase.length) return 0;
    int end = first + 1;
    while (words_of(said, first, end).length < phrase.length) end++;
    nd_str words = words_of(said, first, end);
    size_t ending = words.length - phrase.length;
    bool plural = ending == 1 && phrase.length > 2 && words.data[phrase.length] == 's';
    return !ending || plural || (phrase.length > 3 && ending <= LONGEST_ENDING) ? end : 0;
}

static void tie_glosses(const search *s, nd_str label) {
    nd_str phrases = nd_glossary_find(s->reader->glossary, label);
    if (!phrases.length && label.length > 3 && label.data[label.length - 1] == 's')
        phrases = nd_glossary_find(s->reader->glossary, (nd_str){label.data, label.length - 1});
    for (nd_str phrase; (phrase = nd_glossary_next(&phrases)).length;)
        for (int first = 0, end; first < s->said.count; first++)
            if ((end = phrase_end(&s->said, first, phrase))) tie(s, first, end, ND_BY_GLOSSARY, s->reader->same);
}

/* ---- By spelling ---- */

/* Whether one letter was added, dropped or changed, or two were swapped, after the first `shared`. */
static bool is_slip(nd_str a, nd_str b, size_t shared) {
    size_t left = a.length - shared, right = b.length - shared;
    while (left && right && a.data[shared + left - 1] == b.data[shared + right - 1]) left--, right--;
    return (left < 2 && right < 2) ||
           (left == 2 && right == 2 && a.data[shared] == b.data[shared + 1] && a.data[shared + 1] == b.data[shared]);
}

static bool has_initials(const spelling *said, int first, nd_str letters) {
    for (size_t i = 0; i < letters.length; i++)
        if (first + (int)i >= said->count || said->text[said->starts[first + i]] != letters.data[i]) return false;
    return true;
}

/* Only a whole option may be as short as one or two letters, or be initials: elsewhere those mostly match by chance. */
static void tie_spellings(const search *s, nd_str label, bool is_option) {
    for (int at = 0; at < s->said.count && nd_is_lower(label.data[0]); at++) {
        nd_str word = words_of(&s->said, at, at + 1);
        size_t shared = shared_start(label, word), shorter = ND_MIN(label.length, word.length);
        bool common =
            s->ids[s->said.tokens[at]] < s->reader->common && s->said.tokens[at + 1] == s->said.tokens[at] + 1;
        if (is_option && label.length > 1 && label.length <= MOST_INITIALS && has_initials(&s->said, at, label))
            tie(s, at, at + (int)label.length, ND_BY_SPELLING, s->reader->near);
        if (!shared || common || nd_str_equal(label, word)) continue;
        if ((shared == shorter && shared >= 3) || (shared >= 4 && shared + 1 >= shorter) ||
            (shorter >= 5 && is_slip(label, word, shared)))
            tie(s, at, at + 1, ND_BY_SPELLING, s->reader->same);
        else if (is_option && shared == label.length)
            tie(s, at, at + 1, ND_BY_SPELLING, s->reader->near);
    }
}

/* Looks for each word of each label, and for labels of several words whole. */
static void tie_labels(search *s, const spelling *own, const uint64_t *features) {
    for (int first = 0, end = 1; first < own->count; first = end++) {
        uint64_t role = features[own->tokens[first]];
        while (end < own->count && features[own->tokens[end]] == role) end++;
        if (!(role & LABELS)) continue;
        for (int at = first; at < end; at++) {
            s->label = (nd_span){own->tokens[at], own->tokens[at + 1]};
            tie_glosses(s, words_of(own, at, at + 1));
            tie_spellings(s, words_of(own, at, at + 1), role == ND_BIT(ND_OPTION_NAME) && end == first + 1);
        }
        s->label = (nd_span){own->tokens[first], own->tokens[end]};
        if (end > first + 1) tie_glosses(s, words_of(own, first, end));
    }
}

const nd_likeness *nd_compare_words(const nd_reader *reader, const nd_compute *compute, nd_arena *arena,
                                    const nd_utterance *utterance, const nd_sequence *card) {
    int width = reader->encoder.width, count = utterance->sequence.count;
    search s = {
        .reader = reader,
        .ids = utterance->sequence.ids,
        .said = spell(&reader->tokenizer, arena, &utterance->sequence),
        .table = ND_NEW(arena, nd_likeness, (size_t)count * (size_t)card->count),
        .stride = card->count,
    };
    spelling own = spell(&reader->tokenizer, arena, card);
    if (arena->failed) return NULL;
    for (int j = 0; j < card->count; j++) {
        /* A common word counts in a label ("on", "to"), and not in a description. */
        if (!card->features[j] || (card->ids[j] < reader->common && !(card->features[j] & LABELS))) continue;
        const float *word = nd_reader_words(reader, compute, arena, card->ids + j, 1);
        if (!word) return NULL;
        for (int i = 0; i < count; i++)
            if (utterance->words[i].text >= 0)
                s.table[i * card->count + j].cosine = nd_dot(compute, utterance->unit + i * width, word, width);
    }
    tie_labels(&s, &own, card->features);
    return s.table;
}

float nd_label_likeness(const nd_reader *reader, const nd_utterance *utterance, const nd_likeness *table,
                        int card_tokens, nd_span label) {
    float sum = 0;
    for (int j = label.start; j < label.end; j++) {
        float best = 0;
        for (int i = 0; i < utterance->sequence.count; i++) {
            float cosine = table[i * card_tokens + j].cosine;
            if (cosine >= reader->same || utterance->sequence.ids[i] >= reader->common) best = ND_MAX(best, cosine);
        }
        sum += best;
    }
    /* Of two labels that are said in full, the longer is the likelier. */
    return sum / ((float)(label.end - label.start) + 0.02f);
}
