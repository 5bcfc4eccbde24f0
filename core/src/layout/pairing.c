#include "layout/pairing.h"

#include "layout/features.h"

typedef struct {
    const nd_reader *reader;
    const nd_utterance *utterance;
    const nd_card *card;
    const float *cosines;
    nd_pairing *pairing;
    int tokens, own, stride; /* Utterance tokens; those and the probes; those and the card's. */
} pairer;

const float *nd_compare_words(const nd_reader *reader, const nd_compute *compute, nd_arena *arena,
                              const nd_utterance *utterance, const nd_card *card) {
    const uint64_t labels = ND_BIT(ND_TOOL_NAME) | ND_BIT(ND_SLOT_NAME) | ND_BIT(ND_OPTION_NAME);
    const nd_sequence *theirs = &card->sequence;
    int width = reader->encoder.width, count = utterance->sequence.count;
    float *cosines = ND_NEW(arena, float, (size_t)count *(size_t)theirs->count);
    for (int j = 0; cosines && j < theirs->count; j++) {
        /* A common word counts in a label ("on", "to"), and not in a description. */
        if (!theirs->features[j] || (theirs->ids[j] < reader->common && !(theirs->features[j] & labels))) continue;
        const float *word = nd_reader_words(reader, compute, arena, theirs->ids + j, 1);
        if (!word) return NULL;
        for (int i = 0; i < count; i++)
            if (utterance->words[i].text >= 0)
                cosines[i * theirs->count + j] = nd_dot(compute, utterance->unit + i * width, word, width);
    }
    return cosines;
}

static float cosine(const pairer *p, int token, int card_token) {
    return p->cosines[token * p->card->sequence.count + card_token];
}

static float nearest_in(const pairer *p, int token, nd_span card_tokens) {
    float best = 0;
    for (int j = card_tokens.start; j < card_tokens.end; j++) best = ND_MAX(best, cosine(p, token, j));
    return best;
}

static uint8_t *relations_of(const pairer *p, int row) {
    return p->pairing->relations + (size_t)row * (size_t)p->stride;
}

static void relate_word_to_card(const pairer *p, int i) {
    uint8_t *relations = relations_of(p, i) + p->own;
    for (int j = 0; j < p->card->sequence.count; j++) {
        float like = cosine(p, i, j);
        uint64_t role = p->card->sequence.features[j];
        relations[j] = like >= p->reader->near ? ND_WORD_TO_LIKE_CARD : ND_WORD_TO_CARD;
        if (like >= p->reader->near) p->pairing->features[i] |= role << ND_NEAR_ROLE;
        if (like >= p->reader->same) p->pairing->features[i] |= role << ND_SAME_ROLE;
    }
}

/* How much of a probe's label the utterance says. Marks the tokens that spell an option exactly. */
static uint64_t coverage(const pairer *p, const nd_probe *probe, nd_span label) {
    int length = label.end - label.start, near = 0, same = 0;
    for (int j = label.start; j < label.end; j++) {
        float best = 0;
        for (int i = 0; i < p->tokens; i++) best = ND_MAX(best, cosine(p, i, j));
        near += best >= p->reader->near;
        same += best >= p->reader->same;
    }
    uint64_t features = (near ? ND_BIT(ND_SOME_NEAR) : 0) | (near == length ? ND_BIT(ND_ALL_NEAR) : 0) |
                        (same ? ND_BIT(ND_SOME_SAME) : 0) | (same == length ? ND_BIT(ND_ALL_SAME) : 0);
    for (int i = 0; same == length && i + length <= p->tokens; i++) {
        if (memcmp(p->utterance->sequence.ids + i, p->card->sequence.ids + label.start, length * sizeof(int32_t)))
            continue;
        features |= ND_BIT(ND_SPELLED);
        for (int k = i; k < i + length && probe->features & ND_BIT(ND_IS_OPTION); k++)
            p->pairing->features[k] |= ND_BIT(ND_SPELLS_OPTION);
    }
    return features;
}

static nd_relation between_probes(const nd_probe *from, const nd_probe *to) {
    if (from == to) return ND_PROBE_TO_SELF;
    if (from->slot != to->slot) return ND_PROBE_TO_PROBE;
    return from->option < 0 || to->option < 0 ? ND_PROBE_TO_KIN : ND_PROBE_TO_SIBLING;
}

static void relate_probe(const pairer *p, int index) {
    const nd_probe *probe = &p->card->probes[p->pairing->anchors[index]];
    nd_anchor anchor = p->card->anchors[p->pairing->anchors[index]];
    int row = p->tokens + index;
    uint8_t *relations = relations_of(p, row);
    p->pairing->features[row] |= probe->features | coverage(p, probe, anchor.label);

    for (int i = 0; i < p->tokens; i++) {
        float like = nearest_in(p, i, anchor.label);
        relations[i] = like >= p->reader->same                               ? ND_PROBE_TO_SAME_WORD
                       : like >= p->reader->near                             ? ND_PROBE_TO_NEAR_WORD
                       : nearest_in(p, i, anchor.segment) >= p->reader->same ? ND_PROBE_TO_DESCRIBED_WORD
                                                                             : ND_PROBE_TO_WORD;
        relations_of(p, i)[row] = relations[i] == ND_PROBE_TO_WORD ? ND_WORD_TO_PROBE : ND_WORD_TO_LIKE_PROBE;
    }
    for (int other = 0; other < p->pairing->probe_count; other++)
        relations[p->tokens + other] = between_probes(probe, &p->card->probes[p->pairing->anchors[other]]);
    for (int j = 0; j < p->card->sequence.count; j++)
        relations[p->own + j] =
            j >= anchor.segment.start && j < anchor.segment.end ? ND_PROBE_TO_OWN_CARD : ND_PROBE_TO_CARD;
}

static void mark_use(const pairer *p, const nd_use *use) {
    for (int i = use->tokens.start; i < use->tokens.end; i++)
        p->pairing->features[i] |= ND_BIT(ND_TOKEN_USED + use->when);
    for (int index = 0; use->slot >= 0 && index < p->pairing->probe_count; index++) {
        const nd_probe *probe = &p->card->probes[p->pairing->anchors[index]];
        if (probe->slot != use->slot || (probe->option >= 0 && probe->option != use->option)) continue;
        p->pairing->features[p->tokens + index] |= ND_BIT(ND_PROBE_USED + use->when);
        for (int i = use->tokens.start; i < use->tokens.end && use->when != ND_EARLIER_CALL; i++)
            relations_of(p, p->tokens + index)[i] = ND_PROBE_TO_USED_WORD;
    }
}

bool nd_pairing_build(const nd_reader *reader, nd_arena *arena, const nd_utterance *utterance, const nd_card *card,
                      const float *cosines, const nd_pass *pass, nd_pairing *pairing) {
    int tokens = utterance->sequence.count;
    *pairing = (nd_pairing){.token_count = tokens, .anchors = ND_NEW(arena, int, card->probe_count)};
    for (int i = 0; pairing->anchors && i < card->probe_count; i++)
        if (card->probes[i].group == pass->group) pairing->anchors[pairing->probe_count++] = i;
    int own = tokens + pairing->probe_count;
    pairer p = {reader, utterance, card, cosines, pairing, tokens, own, own + card->sequence.count};
    pairing->features = ND_NEW(arena, uint64_t, own);
    pairing->relations = ND_NEW(arena, uint8_t, (size_t)own *(size_t)p.stride);
    if (arena->failed) return false;

    for (int i = 0; i < own; i++)
        pairing->features[i] = ND_BIT(ND_PAIRED) | (pass->repeating ? ND_BIT(ND_REPEATING) : 0) |
                               (i < tokens ? utterance->sequence.features[i] : 0);
    for (int i = 0; i < tokens; i++) relate_word_to_card(&p, i);
    for (int index = 0; index < pairing->probe_count; index++) relate_probe(&p, index);
    for (int i = 0; i < pass->use_count; i++) mark_use(&p, &pass->uses[i]);
    if (pass->called_before) pairing->features[tokens] |= ND_BIT(ND_PROBE_USED + ND_EARLIER_TURN);
    return true;
}
