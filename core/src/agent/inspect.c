/* Shows the trainer and the tests what the reader is given, so that the layout is written once. These functions are
 * not part of the public API: python/needle/train/layout.py is their caller, and documents the JSON. */
#include "agent/agent.h"
#include "layout/pairing.h"

NEEDLE_API int32_t needle_inspect_tokens(const needle_model *model, const char *text, size_t length, int32_t *rows,
                                         int32_t capacity);
NEEDLE_API needle_status needle_inspect_layout(const needle_model *model, const char *query, size_t length,
                                               needle_output *output);
/* What the last confidence was worked out from, for calibration. Returns how many doubts there are. */
NEEDLE_API int32_t needle_inspect_doubts(const needle_agent *agent, float *doubts, int32_t capacity);

int32_t needle_inspect_tokens(const needle_model *model, const char *text, size_t length, int32_t *rows,
                              int32_t capacity) {
    nd_token *tokens = nd_alloc(((size_t)capacity + 1) * sizeof *tokens);
    if (!tokens) return -1;
    size_t count = nd_wordpiece_encode(&model->reader.tokenizer, (nd_str){text, length}, tokens, (size_t)capacity);
    for (size_t i = 0; i < ND_MIN(count, (size_t)capacity); i++) {
        *rows++ = tokens[i].id;
        *rows++ = (int32_t)tokens[i].start;
        *rows++ = (int32_t)tokens[i].end;
    }
    nd_free(tokens);
    return (int32_t)count;
}

typedef struct {
    const nd_reader *reader;
    nd_compute *compute;
    nd_arena arena;
    const nd_json *query;
    nd_json *answer;
    nd_form form;
    nd_card card;
    nd_utterance utterance;
} inspection;

/* An array in memory, as two letters from 'a' to 'p' for each byte. */
static void show(inspection *in, const char *key, const void *array, size_t size) {
    char *letters = ND_NEW(&in->arena, char, 2 * size);
    if (!letters || !array) return;
    for (size_t i = 0; i < size; i++) {
        letters[2 * i] = (char)('a' + (((const uint8_t *)array)[i] >> 4));
        letters[2 * i + 1] = (char)('a' + (((const uint8_t *)array)[i] & 15));
    }
    nd_json_set(in->answer, key, nd_json_string(&in->arena, (nd_str){letters, 2 * size}));
}

static int integer(const nd_json *object, const char *key) {
    const nd_json *value = nd_json_get(object, key);
    return !value ? 0 : value->type == ND_JSON_BOOL ? value->boolean : (int)value->number;
}

static nd_json *add_list(inspection *in, nd_json *object, const char *key) {
    nd_json *list = nd_json_new(&in->arena, ND_JSON_ARRAY);
    nd_json_set(object, key, list);
    return list;
}

static void show_card(inspection *in) {
    nd_arena *arena = &in->arena;
    const nd_card *card = &in->card;
    show(in, "ids", card->sequence.ids, card->sequence.count * sizeof(int32_t));
    show(in, "features", card->sequence.features, card->sequence.count * sizeof(uint64_t));
    show(in, "anchors", card->anchors, card->probe_count * sizeof(nd_anchor));
    nd_json *probes = add_list(in, in->answer, "probes");
    for (const nd_probe *probe = card->probes; probe < card->probes + card->probe_count; probe++) {
        const nd_slot *slot = probe->slot < 0 ? NULL : &in->form.slots[probe->slot];
        nd_json *shown = nd_json_new(arena, ND_JSON_OBJECT);
        nd_json_set(shown, "path", nd_json_string(arena, slot ? slot->path : in->form.groups[probe->group].path));
        nd_json_set(shown, "group", nd_json_integer(arena, probe->group));
        nd_json_set(shown, "slot", nd_json_integer(arena, probe->slot));
        nd_json_set(shown, "option", nd_json_integer(arena, probe->option));
        if (slot) nd_json_set(shown, "kind", nd_json_integer(arena, slot->kind));
        if (slot) nd_json_set(shown, "is_list", nd_json_bool(arena, nd_slot_is_list(slot)));
        if (probe->option >= 0) nd_json_set(shown, "value", nd_slot_option(arena, slot, probe->option));
        nd_json_append(probes, shown);
    }
}

static void show_utterance(inspection *in) {
    const nd_sequence *sequence = &in->utterance.sequence;
    int32_t (*words)[5] = nd_arena_alloc(&in->arena, (size_t)sequence->count, sizeof *words);
    for (int i = 0; words && i < sequence->count; i++) {
        nd_word word = in->utterance.words[i];
        int32_t row[5] = {word.text, (int32_t)word.bytes.start, (int32_t)word.bytes.end, word.opens, word.closes};
        memcpy(words[i], row, sizeof row);
    }
    show(in, "ids", sequence->ids, sequence->count * sizeof(int32_t));
    show(in, "features", sequence->features, sequence->count * sizeof(uint64_t));
    show(in, "words", words, sequence->count * sizeof *words);
}

static bool show_logits(inspection *in, const nd_pairing *pairing) {
    const nd_reader *reader = in->reader;
    const nd_sequence *request = &in->utterance.sequence;
    size_t row = (size_t)reader->encoder.width * sizeof(float);
    nd_encoded *encoded =
        nd_reader_encode(reader, in->compute, &in->arena, &in->card.sequence, in->card.anchors, in->card.probe_count);
    const float *lower = nd_reader_lower(reader, in->compute, &in->arena, request);
    nd_gist gist;
    nd_reading reading;
    bool done = encoded && lower && nd_reader_gist(reader, in->compute, &in->arena, request, lower, &gist) &&
                nd_reader_read(reader, in->compute, &in->arena, lower, encoded, pairing, &reading);
    if (done) {
        size_t probes = (size_t)pairing->probe_count;
        show(in, "vector", encoded->vector, row);
        show(in, "queries", gist.queries, request->count * row);
        show(in, "verdicts", reading.verdicts, probes * ND_VERDICT_COUNT * sizeof(float));
        show(in, "points", reading.points, probes * ND_POINT_COUNT * request->count * sizeof(float));
    }
    nd_free(encoded);
    return done;
}

static bool show_pairing(inspection *in) {
    const nd_json *listed = nd_json_get(in->query, "uses");
    nd_use *uses = ND_NEW(&in->arena, nd_use, listed ? listed->count : 0);
    const nd_likeness *likeness =
        nd_compare_words(in->reader, in->compute, &in->arena, &in->utterance, &in->card.sequence);
    if (!uses || !likeness) return false;
    nd_pass pass = {integer(in->query, "group"), integer(in->query, "repeating"), integer(in->query, "called_before"),
                    uses, 0};
    ND_JSON_EACH(use, listed) {
        nd_span tokens = {ND_MAX(integer(use, "start"), 0), ND_MIN(integer(use, "end"), in->utterance.sequence.count)};
        uses[pass.use_count++] =
            (nd_use){(nd_when)integer(use, "when"), integer(use, "slot"), integer(use, "option"), tokens};
    }
    nd_pairing pairing;
    if (pass.group < 0 || pass.group >= in->form.group_count ||
        !nd_pairing_build(in->reader, &in->arena, &in->utterance, &in->card, likeness, &pass, &pairing))
        return false;
    size_t own = (size_t)(pairing.token_count + pairing.probe_count);
    show(in, "features", pairing.features, own * sizeof(uint64_t));
    show(in, "relations", pairing.relations, own * (own + (size_t)in->card.sequence.count));
    return !integer(in->query, "logits") || show_logits(in, &pairing);
}

static bool inspect(inspection *in) {
    const nd_json *tool = nd_json_get(in->query, "tool"), *listed = nd_json_get(in->query, "texts");
    nd_text texts[ND_MAX_TEXTS];
    int count = 0;
    ND_JSON_EACH(text, listed) {
        const nd_json *words = nd_json_get(text, "text");
        if (count == ND_MAX_TEXTS || !words) return false;
        texts[count++] = (nd_text){words->text, (nd_source)integer(text, "source")};
    }
    if (count && !nd_utterance_build(in->reader, in->compute, &in->arena, texts, count, &in->utterance)) return false;
    nd_catalogue catalogue;
    if (tool && (nd_catalogue_compile(&in->arena, tool->text, &catalogue, NULL) != NEEDLE_OK || catalogue.count != 1 ||
                 nd_form_build(&in->arena, catalogue.tools, &in->form, NULL) != NEEDLE_OK ||
                 !nd_card_build(in->reader, in->compute, &in->arena, &in->form, NULL, &in->card)))
        return false;
    if (tool && count) return show_pairing(in);
    if (tool) show_card(in);
    if (count) show_utterance(in);
    return true;
}

needle_status needle_inspect_layout(const needle_model *model, const char *query, size_t length,
                                    needle_output *output) {
    inspection in = {.reader = &model->reader};
    in.query = nd_json_parse(&in.arena, (nd_str){query, length}, NULL);
    in.answer = nd_json_new(&in.arena, ND_JSON_OBJECT);
    const nd_json *kernels = nd_json_get(in.query, "kernels");
    needle_status status = nd_compute_create(kernels ? kernels->text : ND_STR(""),
                                             ND_MAX(integer(in.query, "threads"), 1), &in.compute, NULL);
    if (status == NEEDLE_OK) {
        status = inspect(&in) ? nd_deliver_tree(&in.arena, in.answer, output) : NEEDLE_INVALID_ARGUMENT;
        nd_compute_free(in.compute);
    }
    nd_arena_free(&in.arena);
    return status;
}

int32_t needle_inspect_doubts(const needle_agent *agent, float *doubts, int32_t capacity) {
    memcpy(doubts, agent->doubts.of, (size_t)ND_MIN(capacity, ND_DOUBT_COUNT) * sizeof(float));
    return ND_DOUBT_COUNT;
}
