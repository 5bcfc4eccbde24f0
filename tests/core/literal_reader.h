/* Stands in for the reader's judgement, so that a test can say exactly what was understood and check what the decoder
 * and the agent make of it. The linker's --wrap sends the core's calls here. The language:
 *
 *     send(to=Ana, body=hi there) find(name=Ben)    calls
 *     !send(to=Ana)   ^send(body=bye)               a negated call, and one that amends the turn before
 *     tag(label=a, label=b)                         a list
 *     order({dish=soup, count=2} {dish=tea})        a list of objects
 *     some words, name=Ana, more words              a passage, which has no brackets */
#ifndef LITERAL_READER_H
#define LITERAL_READER_H

#include "layout/features.h"
#include "layout/pairing.h"

#define SURE 20.0f

static struct {
    const nd_utterance *utterance;
    const nd_card *card;
    nd_pass pass;
    void (*before_each_pass)(void); /* Or null. */
} literal;

static nd_span literal_tokens(nd_range bytes) {
    return nd_utterance_find(literal.utterance, 0, bytes);
}

/* The next stretch in `within` from after `name` and `opener` up to one of `closers`. Its end is 0 if there is none. */
static nd_range literal_find(nd_range within, nd_str name, char opener, const char *closers) {
    const char *text = literal.utterance->texts[0].text.data;
    for (size_t at = within.start; at + name.length < within.end; at++) {
        if (text[at + name.length] != opener || memcmp(text + at, name.data, name.length)) continue;
        if (name.length && at && nd_is_alpha(text[at - 1])) continue;
        nd_range found = {at + name.length + 1, at + name.length + 1};
        while (found.end < within.end && !strchr(closers, text[found.end])) found.end++;
        return found;
    }
    return (nd_range){0, 0};
}

/* The next call or item, from byte `start` on, that has given no argument yet. */
static nd_range literal_clause(size_t start) {
    nd_str text = literal.utterance->texts[0].text;
    nd_range rest = {start, text.length};
    if (!literal.pass.group && !memchr(text.data, '(', text.length))
        return !start && memchr(text.data, '=', text.length) ? rest : (nd_range){0, 0};
    nd_range clause = literal.pass.group ? literal_find(rest, ND_STR(""), '{', "}")
                                         : literal_find(rest, literal.card->form->tool->name, '(', ")");
    for (const nd_use *use = literal.pass.uses; use < literal.pass.uses + literal.pass.use_count; use++)
        if (use->when != ND_EARLIER_TURN &&
            nd_ranges_overlap(literal.utterance->words[use->tokens.start].bytes, clause))
            return literal_clause(clause.end);
    return clause;
}

static void literal_point(const nd_reading *reading, int probe, nd_point point, nd_span tokens, float logit) {
    for (int i = tokens.start; i < tokens.end; i++) ((float *)nd_reading_points(reading, probe, point))[i] = logit;
}

static void literal_judge_call(const nd_reading *reading, nd_range clause) {
    size_t lead = literal.card->form->tool->name.length + 2;
    char mark = clause.start >= lead ? literal.utterance->texts[0].text.data[clause.start - lead] : ' ';
    reading->verdicts[ND_VERDICT_MAIN] = SURE;
    if (mark == '!') reading->verdicts[ND_VERDICT_NEGATED] = SURE;
    if (mark == '^') reading->verdicts[ND_VERDICT_AMENDS] = SURE;
    if (literal_clause(clause.end).end) reading->verdicts[ND_VERDICT_MORE] = SURE;
    literal_point(reading, 0, ND_POINT_INSIDE, literal_tokens((nd_range){clause.start, clause.end + 1}), SURE);
}

static void literal_judge_slot(const nd_reading *reading, int at, const nd_probe *probe, nd_range clause) {
    const nd_slot *slot = &literal.card->form->slots[probe->slot];
    float *verdict = &reading->verdicts[at * ND_VERDICT_COUNT + ND_VERDICT_MAIN];
    if (probe->option < 0) *verdict = SURE / 2;
    for (nd_range value; (value = literal_find(clause, slot->holder->name, '=', ",)}")).end; clause.start = value.end) {
        nd_span tokens = literal_tokens(value);
        if (!tokens.end) continue;
        if (probe->option >= 0) {
            nd_str words = nd_str_slice(literal.utterance->texts[0].text, value);
            if (slot->field->kind == ND_FIELD_BOOLEAN ? !nd_str_is(words, probe->option ? "false" : "true")
                                                      : !nd_str_equal(words, slot->field->options[probe->option]->text))
                continue;
            *verdict = SURE;
        }
        literal_point(reading, at, ND_POINT_START, (nd_span){tokens.start, tokens.start + 1}, SURE);
        literal_point(reading, at, ND_POINT_END, (nd_span){tokens.end - 1, tokens.end}, SURE);
        literal_point(reading, at, ND_POINT_INSIDE, tokens, slot->kind == ND_COPIED ? 0 : SURE);
    }
}

__typeof__(nd_pairing_build) __real_nd_pairing_build, __wrap_nd_pairing_build;
__typeof__(nd_reader_gist) __real_nd_reader_gist, __wrap_nd_reader_gist;
__typeof__(nd_reader_read) __wrap_nd_reader_read;

bool __wrap_nd_pairing_build(const nd_reader *reader, nd_arena *arena, const nd_utterance *utterance,
                             const nd_card *card, const nd_likeness *likeness, const nd_pass *pass,
                             nd_pairing *pairing) {
    literal.utterance = utterance, literal.card = card, literal.pass = *pass;
    return __real_nd_pairing_build(reader, arena, utterance, card, likeness, pass, pairing);
}

bool __wrap_nd_reader_gist(const nd_reader *reader, nd_compute *compute, nd_arena *arena, const nd_sequence *request,
                           const float *lower, nd_gist *gist) {
    nd_token caret;
    nd_wordpiece_encode(&reader->tokenizer, ND_STR("^"), &caret, 1);
    if (!__real_nd_reader_gist(reader, compute, arena, request, lower, gist)) return false;
    gist->follows = -SURE;
    for (int i = 0; i < request->count; i++)
        if (request->ids[i] == caret.id && !(request->features[i] & ND_BIT(ND_IN_EARLIER_TURN))) gist->follows = SURE;
    return true;
}

bool __wrap_nd_reader_read(const nd_reader *reader, nd_compute *compute, nd_arena *arena, const float *lower,
                           const nd_encoded *card, const nd_pairing *pairing, nd_reading *reading) {
    (void)reader, (void)compute, (void)lower, (void)card;
    if (literal.before_each_pass) literal.before_each_pass();
    int verdicts = pairing->probe_count * ND_VERDICT_COUNT;
    int points = pairing->probe_count * ND_POINT_COUNT * pairing->token_count;
    *reading = (nd_reading){pairing->token_count, ND_NEW(arena, float, verdicts), ND_NEW(arena, float, points)};
    if (!reading->verdicts || !reading->points) return false;
    for (int i = 0; i < verdicts; i++) reading->verdicts[i] = -SURE;
    for (int i = 0; i < points; i++) reading->points[i] = -2 * SURE;

    nd_range clause = literal_clause(0);
    if (clause.end) literal_judge_call(reading, clause);
    for (int at = 1; at < pairing->probe_count; at++)
        literal_judge_slot(reading, at, &literal.card->probes[pairing->anchors[at]], clause);
    return true;
}

#endif
