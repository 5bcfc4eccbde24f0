#include "kernels/exact.h"

#include "layout/card.h"

#include "base/error.h"
#include "layout/features.h"
#include "layout/likeness.h"

/* The most tokens that are read of each part. docs/tools.md states them. */
enum { NAME_TOKENS = 12, TOOL_TEXT_TOKENS = 56, SLOT_TEXT_TOKENS = 32, OPTION_TOKENS = 10, SHORTLIST = 12 };

typedef struct {
    const nd_reader *reader;
    const nd_compute *compute;
    nd_arena *arena;
    const nd_utterance *utterance;
    nd_card *card;
} card_writer;

nd_str nd_spell_out(nd_arena *arena, nd_str name) {
    char *words = ND_NEW(arena, char, 2 * name.length);
    size_t length = 0;
    for (size_t i = 0; words && i < name.length; i++) {
        char c = name.data[i], before = i ? name.data[i - 1] : ' ',
             after = i + 1 < name.length ? name.data[i + 1] : ' ';
        bool joins = c == '_' || ((c == '.' || c == '-') && (nd_is_alpha(before) || nd_is_alpha(after)));
        if (nd_is_upper(c) && (nd_is_lower(before) || (nd_is_upper(before) && nd_is_lower(after))))
            words[length++] = ' ';
        words[length++] = joins ? ' ' : c;
    }
    return (nd_str){words, length};
}

static int tokenize(const nd_reader *reader, nd_str text, int32_t *ids, int most) {
    nd_token tokens[TOOL_TEXT_TOKENS];
    size_t whole = nd_wordpiece_encode(&reader->tokenizer, text, tokens, (size_t)most);
    int count = (int)ND_MIN(whole, (size_t)most);
    for (int i = 0; i < count; i++) ids[i] = tokens[i].id;
    return count;
}

static void put_token(card_writer *writer, int32_t id) {
    writer->card->sequence.ids[writer->card->sequence.count++] = id;
}

static nd_span put_text(card_writer *writer, nd_str text, int most, uint64_t features) {
    nd_sequence *sequence = &writer->card->sequence;
    int start = sequence->count;
    sequence->count += tokenize(writer->reader, text, sequence->ids + start, most);
    for (int i = start; i < sequence->count; i++) sequence->features[i] = features;
    return (nd_span){start, sequence->count};
}

/* A label has at least one token, for its probe to start from. */
static nd_span put_label(card_writer *writer, nd_str name, int most, nd_role role) {
    nd_span span = put_text(writer, nd_spell_out(writer->arena, name), most, ND_BIT(role));
    return span.end > span.start ? span : put_text(writer, ND_STR("none"), 1, ND_BIT(role));
}

static void put_description(card_writer *writer, nd_str description, int most, nd_role role) {
    if (!description.length) return;
    put_text(writer, ND_STR(":"), 1, 0);
    put_text(writer, description, most, ND_BIT(role));
}

static void put_probe(card_writer *writer, nd_probe probe, nd_span label, int segment_start) {
    nd_card *card = writer->card;
    card->probes[card->probe_count] = probe;
    card->anchors[card->probe_count++] = (nd_anchor){label, {segment_start, card->sequence.count}};
}

static nd_str option_name(const nd_slot *slot, int option) {
    const nd_json *value = slot->field->options[option];
    return value->type == ND_JSON_BOOL ? nd_str_of(value->boolean ? "true" : "false") : value->text;
}

/* How nearly the utterance says an option. */
static float likeness(const card_writer *writer, nd_arena *scratch, nd_str name) {
    int32_t ids[OPTION_TOKENS];
    uint64_t features[OPTION_TOKENS];
    nd_card own = {.sequence = {ids, features, 0}};
    nd_span label = put_label(&(card_writer){.reader = writer->reader, .arena = scratch, .card = &own}, name,
                              OPTION_TOKENS, ND_OPTION_NAME);
    const nd_likeness *table =
        nd_compare_words(writer->reader, writer->compute, scratch, writer->utterance, &own.sequence);
    return table ? nd_label_likeness(writer->reader, writer->utterance, table, label.end, label) : 0;
}

/* Writes which of a slot's options the card shows, and returns how many. */
static int choose_options(const card_writer *writer, const nd_slot *slot, int shown[ND_MAX_CARD_OPTIONS]) {
    int count = 0;
    if (slot->option_count <= ND_MAX_CARD_OPTIONS) {
        for (; count < slot->option_count; count++) shown[count] = count;
        return count;
    }
    float scores[SHORTLIST + 1];
    nd_arena scratch = {0};
    for (int option = 0; writer->utterance && option < slot->option_count; option++) {
        float score = likeness(writer, &scratch, option_name(slot, option));
        int at = count;
        for (; at > 0 && scores[at - 1] < score; at--) scores[at] = scores[at - 1], shown[at] = shown[at - 1];
        scores[at] = score, shown[at] = option;
        count = ND_MIN(count + 1, SHORTLIST);
        writer->arena->failed |= scratch.failed;
        nd_arena_reset(&scratch);
    }
    nd_arena_free(&scratch);
    return count;
}

static uint64_t slot_features(const nd_slot *slot) {
    uint64_t features = (nd_slot_is_list(slot) ? ND_BIT(ND_IS_LIST) : 0) |
                        (slot->holder->required && !slot->holder->nullable ? ND_BIT(ND_IS_REQUIRED) : 0);
    if (slot->kind == ND_CHOSEN)
        return features | ND_BIT(slot->field->kind == ND_FIELD_BOOLEAN ? ND_IS_BOOLEAN : ND_IS_CHOICE);
    switch (slot->want.kind) {
    case ND_WANT_TEXT:
        if (slot->field->format.length || slot->field->pattern.length) features |= ND_BIT(ND_IS_PATTERNED);
        return features | ND_BIT(ND_IS_TEXT);
    case ND_WANT_INTEGER: return features | ND_BIT(ND_IS_NUMBER) | ND_BIT(ND_IS_WHOLE);
    case ND_WANT_DATE: return features | ND_BIT(ND_IS_DAY);
    case ND_WANT_TIME: return features | ND_BIT(ND_IS_CLOCK);
    case ND_WANT_DATETIME: return features | ND_BIT(ND_IS_DAY) | ND_BIT(ND_IS_CLOCK);
    default: return features | ND_BIT(ND_IS_NUMBER);
    }
}

static void put_slot(card_writer *writer, int index) {
    const nd_slot *slot = &writer->card->form->slots[index];
    const nd_field *group = writer->card->form->groups[slot->group].list;
    nd_probe probe = {slot->group, index, -1, slot_features(slot)};
    int start = writer->card->sequence.count;
    bool nested = slot->parent && slot->parent != group;
    if (nested) put_label(writer, slot->parent->name, NAME_TOKENS, ND_SLOT_NAME);
    nd_span label = {start, put_label(writer, slot->holder->name, NAME_TOKENS, ND_SLOT_NAME).end};
    nd_str description = slot->holder->description.length ? slot->holder->description : slot->field->description;
    if (!description.length && nested) description = slot->parent->description;
    put_description(writer, description, SLOT_TEXT_TOKENS, ND_SLOT_TEXT);
    put_probe(writer, probe, label, start);

    int shown[ND_MAX_CARD_OPTIONS], count = choose_options(writer, slot, shown);
    for (int i = 0; i < count; i++) {
        probe.option = shown[i];
        if (slot->field->kind == ND_FIELD_BOOLEAN) {
            probe.features = ND_BIT(i == 0 ? ND_IS_TRUE : ND_IS_FALSE);
            put_probe(writer, probe, label, start);
            continue;
        }
        probe.features = ND_BIT(ND_IS_OPTION);
        put_text(writer, i ? ND_STR(",") : ND_STR(":"), 1, 0);
        nd_span option = put_label(writer, option_name(slot, shown[i]), OPTION_TOKENS, ND_OPTION_NAME);
        put_probe(writer, probe, option, option.start);
    }
    put_token(writer, writer->reader->tokenizer.separator);
}

static void put_group(card_writer *writer, int group) {
    const nd_form *form = writer->card->form;
    const nd_field *list = form->groups[group].list;
    int start = writer->card->sequence.count;
    nd_span label =
        put_label(writer, list ? list->name : form->tool->name, NAME_TOKENS, list ? ND_SLOT_NAME : ND_TOOL_NAME);
    if (list)
        put_description(writer, list->description, SLOT_TEXT_TOKENS, ND_SLOT_TEXT);
    else
        put_description(writer, form->tool->description, TOOL_TEXT_TOKENS, ND_TOOL_TEXT);
    put_probe(writer, (nd_probe){group, -1, -1, ND_BIT(list ? ND_IS_RECORD : ND_IS_TOOL)}, label, start);
    put_token(writer, writer->reader->tokenizer.separator);
    for (int i = 0; i < form->slot_count; i++)
        if (form->slots[i].group == group) put_slot(writer, i);
}

static int most_options(const nd_form *form) {
    int options = 0;
    for (int i = 0; i < form->slot_count; i++) options += ND_MIN(form->slots[i].option_count, ND_MAX_CARD_OPTIONS);
    return options;
}

static int most_tokens(const nd_form *form) {
    return 1 + form->group_count * (NAME_TOKENS + TOOL_TEXT_TOKENS + 2) +
           form->slot_count * (2 * NAME_TOKENS + SLOT_TEXT_TOKENS + 2) + most_options(form) * (OPTION_TOKENS + 1);
}

bool nd_card_build(const nd_reader *reader, const nd_compute *compute, nd_arena *arena, const nd_form *form,
                   const nd_utterance *utterance, nd_card *card) {
    int probes = form->group_count + form->slot_count + most_options(form), tokens = most_tokens(form);
    *card = (nd_card){
        .form = form,
        .sequence = {ND_NEW(arena, int32_t, tokens), ND_NEW(arena, uint64_t, tokens), 0},
        .probes = ND_NEW(arena, nd_probe, probes),
        .anchors = ND_NEW(arena, nd_anchor, probes),
    };
    if (arena->failed) return false;
    card_writer writer = {reader, compute, arena, utterance, card};
    put_token(&writer, reader->tokenizer.start);
    for (int group = 0; group < form->group_count; group++) put_group(&writer, group);
    return !arena->failed;
}

needle_status nd_card_check(const nd_reader *reader, const nd_form *form, needle_error *error) {
    if (most_tokens(form) <= ND_MAX_CARD_TOKENS) return NEEDLE_OK;
    nd_arena arena = {0};
    nd_card card;
    bool built = nd_card_build(reader, NULL, &arena, form, NULL, &card);
    nd_arena_free(&arena);
    if (!built) return nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory");
    int tokens = card.sequence.count;
    for (int i = 0; i < form->slot_count; i++)
        if (form->slots[i].option_count > ND_MAX_CARD_OPTIONS) tokens += SHORTLIST * (OPTION_TOKENS + 1);
    if (tokens <= ND_MAX_CARD_TOKENS) return NEEDLE_OK;
    return nd_fail(error, NEEDLE_INVALID_SCHEMA,
                   "tool \"%.*s\": its parameters, descriptions and options take %d tokens, and the limit is %d",
                   (int)ND_MIN(form->tool->name.length, 80), form->tool->name.data, tokens, ND_MAX_CARD_TOKENS);
}
