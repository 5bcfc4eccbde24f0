#include "values/scan.h"

#include "base/utf8.h"

enum { LONGEST_PHRASE = 4 }; /* In tokens, of those that nd_follows is asked about. */

/* END stands for white space. A line break is a mark, so that no value runs across one. */
static nd_token_kind classify(uint32_t c) {
    if (c < 0x80) {
        if (nd_is_digit((char)c)) return ND_TOKEN_DIGITS;
        if (nd_is_alpha((char)c)) return ND_TOKEN_WORD;
        return nd_is_space((char)c) && c != '\n' ? ND_TOKEN_END : ND_TOKEN_MARK;
    }
    if (c == 0xA0 || c == 0x202F || (c >= 0x2000 && c <= 0x200A)) return ND_TOKEN_END;
    return c >= 0xC0 && c < 0x530 && c != 0xD7 && c != 0xF7 ? ND_TOKEN_WORD : ND_TOKEN_MARK;
}

static void tokenize(nd_scan *scan) {
    nd_token_kind previous = ND_TOKEN_END;
    scan->count = 0;
    for (size_t at = 0; at < scan->window.length;) {
        size_t start = at;
        nd_token_kind kind = classify(nd_utf8_next(scan->window, &at));
        if (kind != ND_TOKEN_END) {
            if (kind != previous || kind == ND_TOKEN_MARK)
                scan->tokens[scan->count++] =
                    (nd_token){.start = (uint16_t)start, .kind = (uint8_t)kind, .glued = previous != ND_TOKEN_END};
            scan->tokens[scan->count - 1].end = (uint16_t)at;
        }
        previous = kind;
    }
}

/* The first token that ends after a byte of the text. */
static int token_after(const nd_scan *scan, size_t offset) {
    int at = 0;
    while (at < scan->count && scan->base + scan->tokens[at].end <= offset) at++;
    return at;
}

void nd_scan_around(nd_scan *scan, const nd_pointer *pointer) {
    size_t start = pointer->offset - ND_MIN(pointer->offset, (size_t)ND_REACH);
    size_t end = ND_MIN(pointer->text.length, start + 2 * ND_REACH);
    scan->window = nd_str_slice(pointer->text, (nd_range){start, end});
    scan->base = start;
    scan->cut_before = start > 0;
    scan->cut_after = end < pointer->text.length;
    tokenize(scan);
    scan->pointed = token_after(scan, pointer->offset);

    bool has_clause = pointer->clause.start < pointer->clause.end;
    scan->clause_first = has_clause ? token_after(scan, pointer->clause.start) : 0;
    scan->clause_end = has_clause ? token_after(scan, pointer->clause.end) : scan->count;
    for (size_t i = 0; i < pointer->other_count; i++) {
        int at = pointer->others[i] >= start ? token_after(scan, pointer->others[i]) : scan->count;
        if (at < scan->count) scan->tokens[at].claimed = true;
    }
}

void nd_scan_text(nd_scan *scan, nd_str text) {
    nd_scan_around(scan, &(nd_pointer){.text = text.length ? text : ND_STR("")});
}

nd_token nd_token_at(const nd_scan *scan, int at) {
    return at >= 0 && at < scan->count ? scan->tokens[at] : (nd_token){0};
}

nd_str nd_token_text(const nd_scan *scan, int at) {
    nd_token token = nd_token_at(scan, at);
    return nd_str_slice(scan->window, (nd_range){token.start, token.end});
}

int nd_digit_count(const nd_scan *scan, int at) {
    nd_token token = nd_token_at(scan, at);
    return token.kind == ND_TOKEN_DIGITS ? token.end - token.start : 0;
}

int nd_digits_value(const nd_scan *scan, int at) {
    int count = nd_digit_count(scan, at), value = 0;
    if (count < 1 || count > 9) return -1;
    const char *digits = nd_token_text(scan, at).data;
    for (int i = 0; i < count; i++) value = value * 10 + (digits[i] - '0');
    return value;
}

bool nd_joins_digits(const nd_scan *scan, int at, const char *marks) {
    return nd_token_at(scan, at).glued && nd_digit_count(scan, at + 1) && nd_token_at(scan, at + 1).glued &&
           nd_starts(scan, at, marks);
}

static bool ends_phrase(char c) {
    return c == '|' || c == ';' || c == '\0';
}

static int match_phrase(const nd_scan *scan, int first, const char *phrase) {
    int at = first;
    size_t byte = scan->tokens[at].start;
    for (; !ends_phrase(*phrase); phrase++) {
        bool between = byte == scan->tokens[at].end;
        if (*phrase == ' ') {
            if (!between) return first;
            at++;
            nd_skip_hyphen(scan, &at);
            if (at >= scan->count) return first;
            byte = scan->tokens[at].start;
            continue;
        }
        char c = byte < scan->window.length ? scan->window.data[byte] : '\0';
        if (c == *phrase || nd_to_lower(c) == *phrase) {
            if (between && ++at >= scan->count) return first;
            byte++;
        } else if (phrase[1] != '?') {
            return first;
        }
        if (phrase[1] == '?') phrase++;
    }
    return byte == scan->tokens[at].end ? at + 1 : first;
}

bool nd_next_match(const nd_scan *scan, int at, const char *table, nd_match *match) {
    char initial = at >= 0 && at < scan->count ? scan->window.data[scan->tokens[at].start] : '\0';
    if (!initial) return false;
    /* Few phrases start as the token does, and libc finds those faster than a walk through the table. */
    const char either[] = {initial, nd_to_lower(initial), '\0'};
    const char *from = match->phrase ? match->phrase + 1 : table, *phrase;
    for (; (phrase = nd_is_upper(initial) ? strpbrk(from, either) : strchr(from, initial)); from = phrase + 1) {
        int end = phrase == table || ends_phrase(phrase[-1]) ? match_phrase(scan, at, phrase) : at;
        if (end == at) continue;
        for (const char *c = match->phrase ? match->phrase : table; c < phrase; c++) match->row += *c == ';';
        match->phrase = phrase, match->end = end;
        return true;
    }
    return false;
}

int nd_lookup(const nd_scan *scan, int *at, const char *table) {
    int first = *at, best = -1;
    for (nd_match match = {0}; nd_next_match(scan, first, table, &match);)
        if (match.end > *at) *at = match.end, best = match.row;
    return best;
}

bool nd_take(const nd_scan *scan, int *at, const char *phrases) {
    return nd_lookup(scan, at, phrases) >= 0;
}

bool nd_starts(const nd_scan *scan, int at, const char *phrases) {
    return nd_take(scan, &at, phrases);
}

bool nd_follows(const nd_scan *scan, int at, const char *phrases) {
    for (int first = at - 1; first >= 0 && first >= at - LONGEST_PHRASE; first--) {
        int end = first;
        if (nd_take(scan, &end, phrases) && end == at) return true;
    }
    return false;
}

/* One copy serves its callers here. */
__attribute__((noinline)) bool nd_contains(const nd_scan *scan, int first, int end, const char *phrases) {
    for (int at = first; at < end; at++)
        if (nd_starts(scan, at, phrases)) return true;
    return false;
}

bool nd_mentions(const nd_scan *scan, const char *phrases) {
    return nd_contains(scan, 0, scan->count, phrases);
}

bool nd_clause_has(const nd_scan *scan, const char *phrases) {
    return nd_contains(scan, scan->clause_first, scan->clause_end, phrases);
}

void nd_skip_hyphen(const nd_scan *scan, int *at) {
    nd_token next = nd_token_at(scan, *at + 1);
    if (nd_token_at(scan, *at).glued && next.glued && next.kind == ND_TOKEN_WORD &&
        nd_str_is(nd_token_text(scan, *at), "-"))
        ++*at;
}

bool nd_is_pointed(const nd_scan *scan, int first, int end) {
    return first <= scan->pointed && scan->pointed < end;
}

bool nd_is_claimed(const nd_scan *scan, int first, int end) {
    for (int at = first; at < end; at++)
        if (nd_token_at(scan, at).claimed) return true;
    return false;
}

bool nd_is_divided(const nd_scan *scan, int first, int middle, int end) {
    return (nd_is_pointed(scan, first, middle) || nd_is_claimed(scan, first, middle)) &&
           (nd_is_pointed(scan, middle, end) || nd_is_claimed(scan, middle, end));
}

nd_value nd_value_at(const nd_scan *scan, int first, int end, nd_value_status status) {
    if (status == ND_VALUE_NONE) return (nd_value){0};
    /* Words that reach the edge of the window may go on unseen. */
    if ((first == 0 && scan->cut_before) || (end == scan->count && scan->cut_after)) status = ND_VALUE_INVALID;
    return (nd_value){.status = status,
                      .words = {scan->base + scan->tokens[first].start, scan->base + scan->tokens[end - 1].end}};
}
