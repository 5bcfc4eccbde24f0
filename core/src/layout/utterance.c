#include "layout/utterance.h"

#include "layout/features.h"

static bool starts_with(nd_str text, size_t at, nd_str prefix) {
    return text.length - at >= prefix.length && !memcmp(text.data + at, prefix.data, prefix.length);
}

static uint64_t shape_of(nd_str text, nd_range bytes, size_t previous_end) {
    uint64_t features = 0;
    size_t capitals = 0;
    for (size_t i = bytes.start; i < bytes.end; i++) {
        capitals += nd_is_upper(text.data[i]);
        if (nd_is_digit(text.data[i])) features |= ND_BIT(ND_HAS_DIGIT);
    }
    if (nd_is_upper(text.data[bytes.start])) features |= ND_BIT(ND_CAPITAL);
    if (capitals > 1 && capitals == bytes.end - bytes.start) features |= ND_BIT(ND_ALL_CAPITALS);
    if (bytes.start == 0) features |= ND_BIT(ND_AFTER_SPACE);
    for (size_t i = previous_end; i < bytes.start; i++)
        features |= ND_BIT(ND_AFTER_SPACE) | (text.data[i] == '\n' ? ND_BIT(ND_AFTER_NEWLINE) : 0);
    return features;
}

/* '"' or '\'' for a straight or curly quotation mark, or else 0. */
static char quote_at(nd_str text, size_t at) {
    if (text.data[at] == '"' || starts_with(text, at, ND_STR("“")) || starts_with(text, at, ND_STR("”"))) return '"';
    if (text.data[at] == '\'' || starts_with(text, at, ND_STR("‘")) || starts_with(text, at, ND_STR("’"))) return '\'';
    return 0;
}

/* Marks what stands between a pair of quotation marks. An apostrophe within a word is not one. */
static void mark_quoted(nd_utterance *utterance, nd_str text, nd_span span) {
    int opened = -1;
    char kind = 0;
    for (int i = span.start; i < span.end; i++) {
        nd_range bytes = utterance->words[i].bytes;
        char quote = quote_at(text, bytes.start);
        if (!quote) continue;
        if (opened < 0 && !(bytes.start && nd_is_alphanumeric_at(text, bytes.start - 1))) {
            opened = i, kind = quote;
        } else if (opened >= 0 && quote == kind && !nd_is_alphanumeric_at(text, bytes.end)) {
            while (++opened < i) utterance->sequence.features[opened] |= ND_BIT(ND_QUOTED);
            opened = -1;
        }
    }
}

static void add_token(nd_utterance *utterance, int32_t id, uint64_t features, nd_word word) {
    int at = utterance->sequence.count++;
    utterance->sequence.ids[at] = id;
    utterance->sequence.features[at] = features;
    utterance->words[at] = word;
}

static void add_text(const nd_wordpiece *tokenizer, nd_utterance *utterance, int index, nd_token *tokens,
                     size_t capacity, size_t *spare) {
    static const nd_word none = {.text = -1};
    nd_text text = utterance->texts[index];
    uint64_t place = text.source == ND_FROM_EARLIER_TURN ? ND_BIT(ND_IN_EARLIER_TURN)
                     : text.source == ND_FROM_FACT       ? ND_BIT(ND_IN_FACT)
                                                         : 0;
    size_t count = nd_wordpiece_encode(tokenizer, text.text, tokens, capacity);
    nd_span span = {utterance->sequence.count, 0};
    for (size_t i = 0; i < count; i++) {
        nd_range bytes = {tokens[i].start, tokens[i].end};
        nd_word word = {index, bytes, !tokens[i].continues, i + 1 == count || !tokens[i + 1].continues};
        size_t previous_end = i ? tokens[i - 1].end : 0;
        uint64_t shape = shape_of(text.text, bytes, previous_end);
        /* The tokenizer drops line breaks, so the lower layers would run one line of a receipt into the next. */
        if (i && *spare && shape & ND_BIT(ND_AFTER_NEWLINE) && !memchr(".!?,;:", text.text.data[previous_end - 1], 6)) {
            --*spare;
            add_token(utterance, tokenizer->line_break, place,
                      (nd_word){index, {previous_end, bytes.start}, false, false});
        }
        add_token(utterance, tokens[i].id, place | shape, word);
    }
    span.end = utterance->sequence.count;
    mark_quoted(utterance, text.text, span);
    add_token(utterance, tokenizer->separator, place, none);
    if (index == 0) utterance->request = span;
}

bool nd_utterance_build(const nd_reader *reader, const nd_compute *compute, nd_arena *arena, const nd_text *texts,
                        int text_count, nd_utterance *utterance) {
    size_t count = 1;
    for (int i = 0; i < text_count; i++) count += nd_wordpiece_encode(&reader->tokenizer, texts[i].text, NULL, 0) + 1;
    size_t spare = count < ND_WINDOW ? ND_MIN(count, ND_WINDOW - count) : 0; /* For line breaks. */
    count += spare;
    *utterance = (nd_utterance){
        .text_count = text_count,
        .sequence = {ND_NEW(arena, int32_t, count), ND_NEW(arena, uint64_t, count), 0},
        .words = ND_NEW(arena, nd_word, count),
    };
    nd_token *tokens = ND_NEW(arena, nd_token, count);
    if (arena->failed) return false;

    add_token(utterance, reader->tokenizer.start, 0, (nd_word){.text = -1});
    for (int i = 0; i < text_count; i++) {
        utterance->texts[i] = texts[i];
        add_text(&reader->tokenizer, utterance, i, tokens, count, &spare);
    }
    utterance->unit = nd_reader_words(reader, compute, arena, utterance->sequence.ids, utterance->sequence.count);
    return utterance->unit != NULL;
}

nd_span nd_utterance_find(const nd_utterance *utterance, int text, nd_range bytes) {
    nd_span span = {0, 0};
    for (int i = 0; i < utterance->sequence.count; i++) {
        if (utterance->words[i].text != text || !nd_ranges_overlap(utterance->words[i].bytes, bytes)) continue;
        span = (nd_span){span.end ? span.start : i, i + 1};
    }
    return span;
}
