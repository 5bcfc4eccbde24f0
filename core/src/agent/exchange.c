#include "agent/exchange.h"

#include "agent/amend.h"
#include "agent/chain.h"
#include "agent/lookup.h"

/* A request is read again with the turn before if its own logit of leaning on one passes this. */
static const float MAY_LEAN = -3.5f;

void nd_exchange_clear(nd_exchange *exchange) {
    nd_arena_reset(&exchange->arena);
    *exchange = (nd_exchange){.arena = exchange->arena};
}

/* With its separator. */
static size_t tokens_of(const nd_reader *reader, nd_str text) {
    return text.length ? nd_wordpiece_encode(&reader->tokenizer, text, NULL, 0) + 1 : 0;
}

bool nd_request_fits(const nd_reader *reader, nd_str request, nd_str location) {
    return tokens_of(reader, request) + tokens_of(reader, location) < ND_WINDOW;
}

/* The request, as many of `last`'s turns as fit (if it is given), and the location. Returns how many they are. */
static int gather_texts(const nd_reader *reader, const nd_exchange *last, nd_str request, nd_str location,
                        nd_text texts[ND_MAX_TEXTS]) {
    int count = 0;
    texts[count++] = (nd_text){request, ND_FROM_REQUEST};
    size_t tokens = last ? tokens_of(reader, request) + tokens_of(reader, location) : 0;
    for (int i = 0; last && i < last->turn_count && (tokens += tokens_of(reader, last->turns[i])) < ND_WINDOW; i++)
        texts[count++] = (nd_text){last->turns[i], ND_FROM_EARLIER_TURN};
    if (location.length) texts[count++] = (nd_text){location, ND_FROM_FACT};
    return count;
}

static bool awaits_an_answer(const nd_draft *drafts) {
    while (drafts && !(drafts->stage == ND_HELD && drafts->reason < ND_NEGATED)) drafts = drafts->next;
    return drafts != NULL;
}

bool nd_exchange_read(nd_work *work, nd_shelf *shelf, const nd_index *index, const nd_exchange *last, nd_str request,
                      nd_str location, nd_exchange *next) {
    nd_text texts[ND_MAX_TEXTS];
    nd_heard heard, in_context;
    nd_gist gist, context_gist;
    int count = gather_texts(work->reader, NULL, request, location, texts);
    if (!nd_hear(work, texts, count, NULL, &heard) || !nd_take_gist(work, &heard, &gist)) return false;
    bool spoken = heard.utterance.request.end > heard.utterance.request.start;

    if (spoken && last->drafts && (gist.follows > MAY_LEAN || awaits_an_answer(last->drafts)) &&
        (count = gather_texts(work->reader, last, request, location, texts)) > heard.utterance.text_count) {
        if (!nd_hear(work, texts, count, last->drafts, &in_context) || !nd_take_gist(work, &in_context, &context_gist))
            return false;
        if (context_gist.follows > 0) heard = in_context, gist = context_gist;
    }
    if (spoken && !nd_read_request(work, shelf, index, &heard, &gist, &next->drafts)) return false;

    nd_look_up_names(work, shelf, &heard, &next->drafts);
    nd_amend(work, last->drafts, next->drafts);
    for (nd_draft *draft = next->drafts; draft; draft = draft->next)
        nd_draft_assemble(work->kept, work->scratch, draft);
    nd_chain_link(work->scratch, next->drafts);
    nd_weigh_drafts(work, &heard.utterance, next->drafts);
    for (int i = 0; i < ND_MIN(heard.utterance.text_count, ND_MAX_EARLIER_TURNS); i++)
        if (heard.utterance.texts[i].source != ND_FROM_FACT)
            next->turns[next->turn_count++] = nd_arena_copy(work->kept, heard.utterance.texts[i].text);
    next->doubts = work->doubts;
    next->open = true;
    return nd_working(work, true);
}
