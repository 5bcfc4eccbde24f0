#include "kernels/exact.h"

#include "decode/request.h"

#include "decode/odds.h"
#include "decode/route.h"
#include "layout/features.h"

static const float SURE = 2; /* A logit. */

typedef struct {
    int count;
    nd_candidate candidates[ND_MAX_CANDIDATES];
    float shares[ND_MAX_CANDIDATES];
    bool overflows; /* Another would have been read, had there been room. */
} contest;

bool nd_take_gist(nd_work *work, const nd_heard *heard, nd_gist *gist) {
    double start = nd_seconds();
    bool done =
        nd_reader_gist(work->reader, work->compute, work->scratch, &heard->utterance.sequence, heard->lower, gist);
    work->prefill_seconds += nd_seconds() - start;
    return nd_working(work, done);
}

/* The more tools there are, the more of them resemble some word by chance. */
static float crowding(const nd_shelf *shelf) {
    return shelf->count > ND_FEW_TOOLS ? nd_log((float)shelf->count / ND_FEW_TOOLS) : 0;
}

/* Whether a tool that seems to be meant has this token in its clause. */
static bool is_spoken_for(const contest *c, int token) {
    for (int at = 0; at < c->count; at++)
        if (c->candidates[at].logit > SURE && c->candidates[at].claims[token] > 0.5f) return true;
    return false;
}

/* Reads the best-ranked tool, the others that pass the floor, and those of the turn that the request leans on.
 * In a crowd, the floor is raised for words that are spoken for. More than a few are read only while half of those read
 * are spoken of. */
static bool gather(nd_work *work, nd_shelf *shelf, const nd_heard *heard, nd_rank *ranks, contest *c) {
    for (const nd_draft *draft = heard->before; draft; draft = draft->next) ranks[draft->form - shelf->forms].share = 1;
    float floor = ND_MAX(work->biases->route_floor, 0), raised = floor * (1 + crowding(shelf));
    for (int spoken = 0; c->count < shelf->count && c->count <= ND_MAX(ND_FEW_TOOLS - 1, 2 * spoken);) {
        int best = 0;
        for (int tool = 1; tool < shelf->count; tool++)
            if (ranks[tool].share > ranks[best].share) best = tool;
        if (c->count && !(ranks[best].share >= floor)) break;
        if (ranks[best].share < raised && is_spoken_for(c, ranks[best].token)) {
            ranks[best].share = -1;
            continue;
        }
        if ((c->overflows = c->count == ND_MAX_CANDIDATES)) break;
        c->shares[c->count] = ND_MAX(ranks[best].share, 1e-6f), ranks[best].share = -1;
        if (!nd_consider(work, shelf, heard, &shelf->forms[best], &c->candidates[c->count])) return false;
        c->candidates[c->count].logit += ranks[best].prior;
        spoken += c->candidates[c->count++].logit > 0;
    }
    return true;
}

/* How much of the smaller of two clauses the other claims too. */
static float overlap(const nd_candidate *a, const nd_candidate *b) {
    nd_span request = a->heard->utterance.request;
    float both = 0, ours = 0, theirs = 0;
    for (int i = request.start; i < request.end; i++)
        both += a->claims[i] * b->claims[i], ours += a->claims[i], theirs += b->claims[i];
    return both / (ND_MIN(ours, theirs) + 0.5f);
}

/* The likeliest set of candidates, as bits. A set scores its tools' logits, less a penalty for each pair that claims
 * the same words. */
static unsigned settle(nd_work *work, const contest *c, float bias, float further) {
    float *scores = ND_NEW(work->scratch, float, 1u << c->count), total = 0;
    if (!scores) return 0;
    unsigned best = 0;
    for (int last = 0; last < c->count; last++) {
        float logit = c->candidates[last].logit + bias + work->biases->route_weight * nd_log(c->shares[last]);
        float rivalry[ND_MAX_CANDIDATES];
        for (int other = 0; other < last; other++)
            rivalry[other] = work->reader->scalars[ND_RIVALRY] * overlap(&c->candidates[last], &c->candidates[other]);
        for (unsigned others = 0; others < 1u << last; others++) {
            unsigned set = others | 1u << last;
            scores[set] = scores[others] + logit + (others ? further : 0);
            for (int other = 0; other < last; other++) scores[set] -= others >> other & 1 ? rivalry[other] : 0;
            total = nd_log_add(total, scores[set]);
            if (scores[set] > scores[best]) best = set;
        }
    }
    work->doubts.of[ND_DOUBT_TOOLS] += scores[best] - total;
    return best;
}

static void weigh_claims(nd_work *work, const contest *c, unsigned set, nd_span request) {
    float *of = work->doubts.of;
    for (int i = request.start; i < request.end && set; i++) {
        float claim = 0;
        for (int at = 0; at < c->count; at++) claim = ND_MAX(claim, set >> at & 1 ? c->candidates[at].claims[i] : 0);
        of[ND_DOUBT_UNCLAIMED] += (1 - claim) / (float)(request.end - request.start);
    }
    for (int at = 0; at < c->count; at++)
        if (set >> at & 1) of[ND_DOUBT_SHARE] = ND_MIN(of[ND_DOUBT_SHARE], nd_log(c->shares[at]));
}

static void merge(nd_draft **into, nd_draft *drafts) {
    while (drafts) {
        nd_draft *draft = drafts;
        drafts = draft->next;
        while (*into && (*into)->position <= draft->position) into = &(*into)->next;
        draft->next = *into;
        *into = draft;
    }
}

bool nd_read_request(nd_work *work, nd_shelf *shelf, const nd_index *index, const nd_heard *heard, const nd_gist *gist,
                     nd_draft **drafts) {
    contest *c = ND_NEW(work->scratch, contest, 1);
    nd_rank *ranks = nd_route(index, shelf->count, work, &heard->utterance, gist);
    *drafts = NULL;
    if (!nd_working(work, c && ranks) || !gather(work, shelf, heard, ranks, c)) return false;

    float bias = work->biases->tool + (heard->before ? 0 : work->biases->lean_weight * nd_log_sigmoid(-gist->follows));
    unsigned set = settle(work, c, bias, work->biases->crowd * crowding(shelf));
    if (c->overflows && 2 * __builtin_popcount(set) >= ND_MAX_CANDIDATES)
        nd_exceed(work, "the request speaks of too many tools: at most 16 are read at once");
    weigh_claims(work, c, set, heard->utterance.request);
    work->doubts.of[ND_DOUBT_LEANS] = nd_sigmoid(gist->follows);
    for (int at = 0; at < c->count && nd_working(work, true); at++)
        if (set >> at & 1) merge(drafts, nd_read_calls(work, &c->candidates[at], ND_EVERY_CALL));
    return nd_working(work, true);
}

void nd_weigh_drafts(nd_work *work, const nd_utterance *utterance, const nd_draft *drafts) {
    float *of = work->doubts.of;
    int calls = 0, filled = 0, copied = 0, unused = 0;
    for (const nd_draft *draft = drafts; draft; draft = draft->next, calls++)
        for (const nd_filler *filler = draft->fillers; filler; filler = filler->next) filled++;
    for (int i = utterance->request.start; i < utterance->request.end; i++) {
        bool used = false, is_copied = false;
        for (const nd_draft *draft = drafts; draft; draft = draft->next)
            for (const nd_filler *filler = draft->fillers; filler; filler = filler->next)
                if (filler->text == 0 && nd_ranges_overlap(filler->bytes, utterance->words[i].bytes))
                    used = true, is_copied |= draft->form->slots[filler->slot].kind == ND_COPIED;
        copied += is_copied;
        unused += !used && utterance->sequence.features[i] & (ND_BIT(ND_HAS_DIGIT) | ND_BIT(ND_QUOTED));
    }
    of[ND_DOUBT_CALLS] = nd_log(1 + (float)calls);
    of[ND_DOUBT_WITHHELD] = nd_drafts_count(drafts, ND_HELD) > 0;
    of[ND_DOUBT_FILLED] = nd_log(1 + (float)filled);
    of[ND_DOUBT_COPIED] = nd_log(1 + (float)copied);
    of[ND_DOUBT_UNUSED] = nd_log(1 + (float)unused);
    of[ND_DOUBT_LENGTH] = nd_log(1 + (float)(utterance->request.end - utterance->request.start));
    nd_doubts_finish(&work->doubts);
}
