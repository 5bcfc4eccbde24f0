#include "kernels/exact.h"

#include "layout/pairing.h"

#include "layout/features.h"

typedef struct {
    const nd_reader *reader;
    const nd_utterance *utterance;
    const nd_card *card;
    const nd_likeness *likeness;
    nd_pairing *pairing;
    int tokens, own, stride; /* Utterance tokens; those and the probes; those and the card's. */
} pairer;

/* Margins of nd_label_likeness. */
static const float CLEARLY = 0.08f, FAINTLY = 0.22f;

static nd_likeness likeness_of(const pairer *p, int token, int card_token) {
    return p->likeness[token * p->card->sequence.count + card_token];
}

static float cosine(const pairer *p, int token, int card_token) {
    return likeness_of(p, token, card_token).cosine;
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
        p->pairing->features[i] |= (uint64_t)likeness_of(p, i, j).ties << ND_TOKEN_TIED;
        if (like >= p->reader->near) p->pairing->features[i] |= role << ND_NEAR_ROLE;
        if (like >= p->reader->same) p->pairing->features[i] |= role << ND_SAME_ROLE;
    }
}

/* How much of a probe's label the utterance says. Marks the tokens that spell an option exactly. */
static uint64_t coverage(const pairer *p, const nd_probe *probe, nd_span label) {
    int length = label.end - label.start, near = 0, same = 0;
    uint64_t ties = 0;
    for (int j = label.start; j < label.end; j++) {
        float best = 0;
        for (int i = 0; i < p->tokens; i++) best = ND_MAX(best, cosine(p, i, j)), ties |= likeness_of(p, i, j).ties;
        near += best >= p->reader->near;
        same += best >= p->reader->same;
    }
    uint64_t features = (near ? ND_BIT(ND_SOME_NEAR) : 0) | (near == length ? ND_BIT(ND_ALL_NEAR) : 0) |
                        (same ? ND_BIT(ND_SOME_SAME) : 0) | (same == length ? ND_BIT(ND_ALL_SAME) : 0) |
                        ties << ND_PROBE_TIED;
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

/* Sets the options of one parameter, which are the probes from `first` up to `end`, against each other. */
static void rank_options(const pairer *p, int first, int end) {
    float likes[ND_MAX_CARD_OPTIONS], best = 0, second = 0;
    uint64_t *features = p->pairing->features + p->tokens;
    for (int at = first; at < end; at++) {
        nd_span label = p->card->anchors[p->pairing->anchors[at]].label;
        float like = nd_label_likeness(p->reader, p->utterance, p->likeness, p->card->sequence.count, label);
        likes[at - first] = like, second = ND_MAX(second, ND_MIN(like, best)), best = ND_MAX(best, like);
    }
    for (int at = first; at < end; at++) {
        float like = likes[at - first];
        features[at] |=
            (like == best ? ND_BIT(ND_LIKEST) : 0) | (like > second + CLEARLY ? ND_BIT(ND_LIKEST_BY_FAR) : 0) |
            (like < best - CLEARLY ? ND_BIT(ND_LEAST_LIKE) : 0) | (like > FAINTLY ? ND_BIT(ND_FAINTLY_LIKE) : 0);
    }
    /* "Monday" is near every day of the week, and says only one. */
    for (int i = 0; i < p->tokens; i++) {
        best = 0;
        for (int at = first; at < end; at++) {
            likes[at - first] = nearest_in(p, i, p->card->anchors[p->pairing->anchors[at]].label);
            best = ND_MAX(best, likes[at - first]);
        }
        int owners = 0;
        for (int at = first; at < end; at++) owners += likes[at - first] == best;
        for (int at = first; at < end && best >= p->reader->near; at++) {
            uint8_t *relation = &relations_of(p, p->tokens + at)[i];
            if (likes[at - first] == best && owners == 1) features[at] |= ND_BIT(ND_OWNS_A_WORD);
            if (likes[at - first] < best && *relation != ND_PROBE_TO_WORD) *relation = ND_PROBE_TO_DESCRIBED_WORD;
        }
    }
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
                      const nd_likeness *likeness, const nd_pass *pass, nd_pairing *pairing) {
    int tokens = utterance->sequence.count;
    *pairing = (nd_pairing){.token_count = tokens, .anchors = ND_NEW(arena, int, card->probe_count)};
    for (int i = 0; pairing->anchors && i < card->probe_count; i++)
        if (card->probes[i].group == pass->group) pairing->anchors[pairing->probe_count++] = i;
    int own = tokens + pairing->probe_count;
    pairer p = {reader, utterance, card, likeness, pairing, tokens, own, own + card->sequence.count};
    pairing->features = ND_NEW(arena, uint64_t, own);
    pairing->relations = ND_NEW(arena, uint8_t, (size_t)own *(size_t)p.stride);
    if (arena->failed) return false;

    for (int i = 0; i < own; i++)
        pairing->features[i] = ND_BIT(ND_PAIRED) | (pass->repeating ? ND_BIT(ND_REPEATING) : 0) |
                               (i < tokens ? utterance->sequence.features[i] : 0);
    for (int i = 0; i < tokens; i++) relate_word_to_card(&p, i);
    for (int index = 0; index < pairing->probe_count; index++) relate_probe(&p, index);
    for (int first = 0, end = 0; first < pairing->probe_count; first = ++end) {
        while (end < pairing->probe_count && card->probes[pairing->anchors[end]].features & ND_BIT(ND_IS_OPTION)) end++;
        if (end > first) rank_options(&p, first, end);
    }
    for (int i = 0; i < pass->use_count; i++) mark_use(&p, &pass->uses[i]);
    if (pass->called_before) pairing->features[tokens] |= ND_BIT(ND_PROBE_USED + ND_EARLIER_TURN);
    return true;
}
