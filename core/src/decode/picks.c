#include "kernels/exact.h"

#include "decode/picks.h"

#include "decode/odds.h"

static const float NEGLIGIBLE = 5; /* How far below the best a logit may lie and still be looked at. */

static const nd_slot *slot_at(const nd_sheet *sheet, int at) {
    return &sheet->card->form->slots[nd_sheet_probe(sheet, at)->slot];
}

static nd_range bytes_of(const nd_utterance *utterance, nd_span tokens) {
    return (nd_range){utterance->words[tokens.start].bytes.start, utterance->words[tokens.end - 1].bytes.end};
}

static nd_str words_of(const nd_utterance *utterance, nd_span tokens) {
    return nd_str_slice(utterance->texts[utterance->words[tokens.start].text].text, bytes_of(utterance, tokens));
}

static nd_span whole_words(const nd_utterance *utterance, nd_span tokens) {
    while (!utterance->words[tokens.start].opens) tokens.start--;
    while (!utterance->words[tokens.end - 1].closes) tokens.end++;
    return tokens;
}

static void offer(nd_picks *picks, const nd_pick *pick) {
    int at = picks->count;
    for (; at > 0 && picks->best[at - 1].logit < pick->logit; at--)
        if (at < ND_MAX_PICKS) picks->best[at] = picks->best[at - 1];
    if (at == ND_MAX_PICKS) return;
    picks->best[at] = *pick;
    picks->count = ND_MIN(picks->count + 1, ND_MAX_PICKS);
}

/* ---- Copied words ---- */

static bool joins(nd_str text, size_t at) {
    return at < text.length && text.data[at] && strchr("-._@/:+", text.data[at]) &&
           nd_is_alphanumeric_at(text, at - 1) && nd_is_alphanumeric_at(text, at + 1);
}

/* The bias of an edge before byte `at`. */
static float edge_bias(const nd_work *work, nd_str text, size_t at) {
    return joins(text, at) || joins(text, at - 1) ? work->biases->split : 0;
}

/* A span scores its start, its end and every token in it. */
static void pick_spans(nd_work *work, const nd_sheet *sheet, int at, const bool *taken, float base, nd_picks *picks) {
    const nd_utterance *utterance = sheet->utterance;
    const float *starts = nd_reading_points(&sheet->reading, at, ND_POINT_START);
    const float *ends = nd_reading_points(&sheet->reading, at, ND_POINT_END);
    const float *insides = nd_reading_points(&sheet->reading, at, ND_POINT_INSIDE);
    nd_picks open = {.any = ND_NEVER}; /* The best starts so far, each less the sum of the tokens before it. */
    float sum = 0;
    for (int i = 0; i < utterance->sequence.count; i++) {
        nd_word word = utterance->words[i];
        if (word.text < 0 || taken[i]) {
            open = (nd_picks){.any = ND_NEVER}, sum = 0;
            continue;
        }
        nd_str text = utterance->texts[word.text].text;
        if (word.opens) {
            nd_pick start = {.logit = starts[i] - sum + edge_bias(work, text, word.bytes.start), .tokens = {i, 0}};
            offer(&open, &start);
            open.any = nd_log_add(open.any, start.logit);
        }
        sum += insides[i];
        if (!word.closes) continue;
        float closing = base + ends[i] + sum + edge_bias(work, text, word.bytes.end);
        picks->any = nd_log_add(picks->any, open.any + closing);
        for (const nd_pick *start = open.best; start < open.best + open.count; start++)
            offer(picks, &(nd_pick){.logit = start->logit + closing, .tokens = {start->tokens.start, i + 1}});
    }
}

/* ---- Converted values ---- */

static int likeliest_token(const nd_sheet *sheet, int at, const bool *taken) {
    const float *points = nd_reading_points(&sheet->reading, at, ND_POINT_INSIDE);
    int best = -1;
    for (int i = 0; i < sheet->reading.token_count; i++)
        if (sheet->utterance->words[i].text >= 0 && !(taken && taken[i]) && (best < 0 || points[i] > points[best]))
            best = i;
    return best;
}

/* Whether two tokens of one text are parts of the same digits, as in 4,100 or 2.5. */
static bool in_one_number(const nd_utterance *utterance, int a, int b) {
    nd_str words = words_of(utterance, (nd_span){ND_MIN(a, b), ND_MAX(a, b) + 1});
    size_t at = 0;
    while (at < words.length &&
           (nd_is_digit(words.data[at]) || words.data[at] == '.' || (words.data[at] == ',' && at + 3 < words.length)))
        at++;
    return a == b || at == words.length;
}

static nd_value convert(const nd_work *work, const nd_sheet *sheet, int at, int token) {
    const nd_utterance *utterance = sheet->utterance;
    nd_word word = utterance->words[token];
    nd_str text = utterance->texts[word.text].text;
    size_t others[ND_MAX_SLOTS], other_count = 0;
    for (int other = 1; other < sheet->pairing.probe_count; other++) {
        if (other == at || nd_sheet_probe(sheet, other)->option >= 0 || slot_at(sheet, other)->kind != ND_CONVERTED)
            continue;
        int best = likeliest_token(sheet, other, NULL);
        float logit = nd_reading_points(&sheet->reading, other, ND_POINT_INSIDE)[best] -
                      nd_reading_verdict(&sheet->reading, other, ND_VERDICT_MAIN);
        if (logit > 0 && utterance->words[best].text == word.text && !in_one_number(utterance, token, best))
            others[other_count++] = utterance->words[best].bytes.start;
    }
    bool in_clause = word.text == 0 && nd_ranges_overlap(sheet->clause, word.bytes);
    nd_pointer pointer = {text, word.bytes.start, others, other_count,
                          in_clause ? sheet->clause : (nd_range){0, text.length}};
    const nd_want *want = &slot_at(sheet, at)->want;
    nd_value value = nd_value_read(want, &work->setting, &pointer);
    if (value.status != ND_VALUE_NONE || want->kind != ND_WANT_DATETIME) return value;
    /* A day alone leaves the time open. The call is withheld, unless it amends one that had a time. */
    value = nd_value_read(&(nd_want){.kind = ND_WANT_DATE}, &work->setting, &pointer);
    if (value.status == ND_VALUE_OK) value.status = ND_VALUE_AMBIGUOUS;
    return value;
}

/* The probe points at any token of a value, so the chances of those that give the same value add up. */
static void pick_mentions(nd_work *work, const nd_sheet *sheet, int at, const bool *taken, float base,
                          nd_picks *picks) {
    const nd_utterance *utterance = sheet->utterance;
    const float *points = nd_reading_points(&sheet->reading, at, ND_POINT_INSIDE);
    int top = likeliest_token(sheet, at, taken);
    nd_pick mention = {.logit = ND_NEVER};
    for (int i = 0; i < utterance->sequence.count; i++) {
        if (utterance->words[i].text < 0 || taken[i]) continue;
        picks->any = nd_log_add(picks->any, base + points[i]);
        if (points[i] < points[top] - NEGLIGIBLE || base + points[i] < -NEGLIGIBLE) continue;
        if (i < mention.tokens.end && mention.value.status == ND_VALUE_OK && !slot_at(sheet, at)->want.part) {
            mention.logit = nd_log_add(mention.logit, base + points[i]);
            continue;
        }
        nd_pick pick = {.logit = base + points[i], .value = convert(work, sheet, at, i)};
        if (pick.value.status == ND_VALUE_NONE && !slot_at(sheet, at)->field->or_string) continue;
        pick.tokens = nd_utterance_find(utterance, utterance->words[i].text, pick.value.words);
        if (pick.value.status == ND_VALUE_NONE || !pick.tokens.end)
            pick.tokens = whole_words(utterance, (nd_span){i, i + 1});
        /* The "at" of "at five" leads to a value without being among its words, so it outlasts their being taken. */
        if (!memchr(taken + pick.tokens.start, false, (size_t)(pick.tokens.end - pick.tokens.start))) continue;
        if (pick.tokens.start < mention.tokens.end && pick.value.status == mention.value.status &&
            nd_str_is(nd_str_of(pick.value.text), mention.value.text)) {
            mention.logit = nd_log_add(mention.logit, pick.logit);
            continue;
        }
        if (mention.tokens.end) offer(picks, &mention);
        mention = pick;
    }
    if (mention.tokens.end) offer(picks, &mention);
}

/* ---- Chosen options ---- */

/* The words that an option's probe points at. */
static nd_span evidence_of(const nd_sheet *sheet, int probe) {
    const float *points = nd_reading_points(&sheet->reading, probe, ND_POINT_INSIDE);
    const nd_word *words = sheet->utterance->words;
    int top = likeliest_token(sheet, probe, NULL);
    nd_span span = {top, top + 1};
    while (words[span.start - 1].text >= 0 && points[span.start - 1] > points[top] - 1) span.start--;
    while (words[span.end].text >= 0 && points[span.end] > points[top] - 1) span.end++;
    return whole_words(sheet->utterance, span);
}

static void pick_options(const nd_sheet *sheet, int at, const bool *taken, float base, nd_picks *picks) {
    for (int probe = at + 1; probe < sheet->pairing.probe_count && nd_sheet_probe(sheet, probe)->option >= 0; probe++) {
        if (taken[sheet->pairing.token_count + probe]) continue;
        float logit = base + nd_reading_verdict(&sheet->reading, probe, ND_VERDICT_MAIN);
        picks->any = nd_log_add(picks->any, logit);
        const nd_field *field = slot_at(sheet, at)->field;
        const nd_json *option =
            field->kind == ND_FIELD_CHOICE ? field->options[nd_sheet_probe(sheet, probe)->option] : NULL;
        offer(picks, &(nd_pick){.logit = logit, .tokens = evidence_of(sheet, probe), .probe = probe, .option = option});
    }
}

/* Whether a pick stands just after its parameter's name, but for a mark or two: `subject: "lunch"`. */
static bool is_labelled(const nd_sheet *sheet, int at, const nd_pick *pick) {
    const nd_utterance *utterance = sheet->utterance;
    nd_span label = sheet->card->anchors[sheet->pairing.anchors[at]].label;
    int length = label.end - label.start;
    for (int end = pick->tokens.start; end > length && utterance->words[end - 1].text >= 0; end--) {
        if (!memcmp(utterance->sequence.ids + end - length, sheet->card->sequence.ids + label.start,
                    (size_t)length * sizeof(int32_t)))
            return true;
        char mark = words_of(utterance, (nd_span){end - 1, end}).data[0];
        if (!memchr(":=\"'", mark, 4) && !nd_is_space(mark)) break;
    }
    return false;
}

/* Picks that are labelled, or that fit the schema, gain on the others. The slot's chance of having a value stays as it
 * was, so a value that breaks a rule is never dropped for it. */
static void favour(nd_work *work, const nd_sheet *sheet, int at, float misfit, nd_picks *picks) {
    nd_picks fair = {.any = picks->any};
    float before = ND_NEVER, after = ND_NEVER;
    for (int i = 0; i < picks->count; i++) {
        nd_pick pick = picks->best[i];
        before = nd_log_add(before, pick.logit);
        if (misfit != 0) {
            const nd_json *value = nd_pick_filler(work, sheet, at, &pick).value;
            pick.logit += value && nd_field_accepts(slot_at(sheet, at)->field, value, work->scratch) ? 0 : misfit;
        }
        if (!nd_slot_is_list(slot_at(sheet, at)) && is_labelled(sheet, at, &pick)) pick.logit += work->biases->labelled;
        after = nd_log_add(after, pick.logit);
        offer(&fair, &pick);
    }
    for (int i = 0; i < fair.count; i++) fair.best[i].logit += before - after;
    *picks = fair;
}

nd_picks nd_pick_values(nd_work *work, const nd_sheet *sheet, int at, const bool *taken) {
    const nd_slot *slot = slot_at(sheet, at);
    bool needed = slot->holder->required && !slot->holder->nullable;
    float base = (needed ? work->biases->required : work->biases->optional) -
                 nd_reading_verdict(&sheet->reading, at, ND_VERDICT_MAIN);
    nd_picks picks = {.any = ND_NEVER};
    if (slot->kind == ND_COPIED) pick_spans(work, sheet, at, taken, base, &picks);
    if (slot->kind == ND_CONVERTED) pick_mentions(work, sheet, at, taken, base, &picks);
    if (slot->kind == ND_CHOSEN) pick_options(sheet, at, taken, base, &picks);
    if (slot->kind == ND_CHOSEN || picks.count < 2) return picks;
    /* A length alone must not choose among spans: that would cut a value to fit. */
    bool has_form = slot->field->format.length || slot->field->pattern.length;
    favour(work, sheet, at,
           slot->kind == ND_CONVERTED ? work->biases->unfit
           : has_form                 ? work->biases->malformed
                                      : 0,
           &picks);
    return picks;
}

nd_filler nd_pick_filler(nd_work *work, const nd_sheet *sheet, int at, const nd_pick *pick) {
    const nd_utterance *utterance = sheet->utterance;
    const nd_slot *slot = slot_at(sheet, at);
    int text = utterance->words[pick->tokens.start].text;
    nd_filler filler = {
        .slot = nd_sheet_probe(sheet, at)->slot,
        .option = slot->kind == ND_CHOSEN ? nd_sheet_probe(sheet, pick->probe)->option : -1,
        .source = utterance->texts[text].source,
        .text = text,
        .bytes = bytes_of(utterance, pick->tokens),
        .words = words_of(utterance, pick->tokens),
    };
    nd_str converted = nd_str_of(pick->value.text);
    if (slot->kind == ND_CHOSEN)
        filler.value = nd_slot_option(work->scratch, slot, filler.option);
    else if (pick->value.status == ND_VALUE_NONE)
        filler.value = nd_json_string(work->scratch, filler.words);
    else if (pick->value.status != ND_VALUE_OK)
        filler.trouble = pick->value.status == ND_VALUE_INVALID ? ND_INVALID : ND_AMBIGUOUS;
    else if (slot->field->kind == ND_FIELD_STRING)
        filler.value = nd_json_string(work->scratch, converted);
    else
        filler.value = nd_json_literal(work->scratch, converted);
    return filler;
}
