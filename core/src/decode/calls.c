#include "kernels/exact.h"

#include "decode/calls.h"

#include "decode/odds.h"
#include "decode/slots.h"

static const float REMOTE = -3; /* A logit. */

bool nd_hear(nd_work *work, const nd_text *texts, int text_count, const nd_draft *before, nd_heard *heard) {
    double start = nd_seconds();
    *heard = (nd_heard){.before = before};
    if (nd_utterance_build(work->reader, work->compute, work->scratch, texts, text_count, &heard->utterance)) {
        heard->lower = nd_reader_lower(work->reader, work->compute, work->scratch, &heard->utterance.sequence);
        work->input_tokens += heard->utterance.sequence.count;
    }
    work->prefill_seconds += nd_seconds() - start;
    return nd_working(work, heard->lower);
}

/* ---- What a pass is told of the arguments that are already given ---- */

static size_t count_fillers(const nd_draft *drafts) {
    size_t count = 0;
    for (; drafts; drafts = drafts->next)
        for (const nd_filler *filler = drafts->fillers; filler; filler = filler->next) count++;
    return count;
}

static nd_use use_of(const nd_utterance *utterance, const nd_filler *filler, nd_when when) {
    int last = utterance->text_count - 1;
    int text = filler->source == ND_FROM_FACT ? last : filler->text + (when == ND_EARLIER_TURN);
    bool shown = filler->text >= 0 && text <= last &&
                 (utterance->texts[text].source == ND_FROM_FACT) == (filler->source == ND_FROM_FACT);
    nd_span tokens = shown ? nd_utterance_find(utterance, text, filler->bytes) : (nd_span){0, 0};
    return (nd_use){when, filler->slot, filler->option, tokens};
}

/* For a further call after `drafts`; or, in a group, for item `item` of the last of them. */
static nd_pass pass_of(nd_arena *arena, const nd_candidate *candidate, const nd_draft *drafts, int group, int item) {
    const nd_heard *heard = candidate->heard;
    const nd_form *form = candidate->card.form;
    nd_use *uses = ND_NEW(arena, nd_use, count_fillers(heard->before) + count_fillers(drafts));
    nd_pass pass = {.group = group, .repeating = group ? item > 0 : drafts != NULL, .uses = uses};
    for (const nd_draft *draft = heard->before; draft && uses; draft = draft->next) {
        pass.called_before |= draft->form == form;
        for (const nd_filler *filler = draft->fillers; filler; filler = filler->next) {
            nd_use *use = &uses[pass.use_count++];
            *use = use_of(&heard->utterance, filler, ND_EARLIER_TURN);
            if (draft->form != form) use->slot = use->option = -1;
        }
    }
    for (const nd_draft *draft = drafts; draft && uses; draft = draft->next)
        for (const nd_filler *filler = draft->fillers; filler; filler = filler->next) {
            bool is_last = !draft->next && (!group || filler->item == item - 1);
            if (form->slots[filler->slot].group == group)
                uses[pass.use_count++] = use_of(&heard->utterance, filler, is_last ? ND_LAST_CALL : ND_EARLIER_CALL);
            else if (!form->slots[filler->slot].group && !draft->next) /* A receipt's total is no item's price. */
                uses[pass.use_count++] = use_of(&heard->utterance, filler, ND_EARLIER_CALL);
        }
    return pass;
}

static bool read_sheet(nd_work *work, nd_arena *arena, const nd_candidate *candidate, const nd_draft *drafts, int group,
                       int item, nd_sheet *sheet) {
    const nd_heard *heard = candidate->heard;
    nd_pass pass = pass_of(arena, candidate, drafts, group, item);
    *sheet = (nd_sheet){.utterance = &heard->utterance, .card = &candidate->card, .clause = candidate->first.clause};
    return nd_working(work, nd_pairing_build(work->reader, arena, sheet->utterance, sheet->card, candidate->likeness,
                                             &pass, &sheet->pairing) &&
                                nd_reader_read(work->reader, work->compute, arena, heard->lower, candidate->encoded,
                                               &sheet->pairing, &sheet->reading));
}

bool nd_consider(nd_work *work, nd_shelf *shelf, const nd_heard *heard, const nd_form *form, nd_candidate *candidate) {
    const nd_utterance *utterance = &heard->utterance;
    *candidate = (nd_candidate){.heard = heard, .claims = ND_NEW(work->scratch, float, utterance->sequence.count)};
    candidate->encoded = nd_shelf_take(shelf, work, work->scratch, form, utterance, &candidate->card);
    if (!candidate->encoded) return false;
    candidate->likeness =
        nd_compare_words(work->reader, work->compute, work->scratch, utterance, &candidate->card.sequence);
    if (!nd_working(work, candidate->likeness) ||
        !read_sheet(work, work->scratch, candidate, NULL, 0, 0, &candidate->first))
        return false;

    const float *points = nd_reading_points(&candidate->first.reading, 0, ND_POINT_INSIDE);
    nd_range *clause = &candidate->first.clause;
    candidate->logit = nd_reading_verdict(&candidate->first.reading, 0, ND_VERDICT_MAIN);
    for (int i = utterance->request.start; i < utterance->request.end; i++) {
        nd_range bytes = utterance->words[i].bytes;
        candidate->claims[i] = nd_sigmoid(points[i]);
        if (points[i] > -1) *clause = (nd_range){clause->end ? clause->start : bytes.start, bytes.end};
    }
    return true;
}

/* ---- Calls and items ---- */

static bool settle(nd_work *work, float logit) {
    work->doubts.of[ND_DOUBT_VERDICTS] += nd_log_sigmoid(logit > 0 ? logit : -logit);
    return logit > 0;
}

static bool decide(nd_work *work, const nd_sheet *sheet, nd_verdict verdict, float bias) {
    return settle(work, nd_reading_verdict(&sheet->reading, 0, verdict) + bias);
}

/* A pass foresees a further call or item before it knows which words its own has taken. The next pass does know, so
 * that is made unless the chance is remote, and has a say. */
static bool may_be_more(nd_work *work, const nd_sheet *sheet, float *foreseen) {
    *foreseen = nd_reading_verdict(&sheet->reading, 0, ND_VERDICT_MORE) + work->biases->more;
    return *foreseen > REMOTE || settle(work, *foreseen);
}

static bool is_more(nd_work *work, const nd_sheet *next, float foreseen) {
    return settle(work, foreseen + work->biases->again * nd_reading_verdict(&next->reading, 0, ND_VERDICT_MAIN));
}

static bool same_filler(const nd_filler *a, const nd_filler *b) {
    return a->slot == b->slot && (a->value && b->value ? nd_json_equal(a->value, b->value) : a->value == b->value);
}

/* Whether a filler from `old` up to `end` gives the same value from the same words. */
static bool is_echo(const nd_filler *filler, const nd_filler *old, const nd_filler *end) {
    while (old != end && !(same_filler(old, filler) && nd_ranges_overlap(old->bytes, filler->bytes))) old = old->next;
    return old != end;
}

/* Whether some filler from `fresh` on takes words of the request that no filler of `draft` before it took. */
static bool takes_new_words(const nd_draft *draft, const nd_filler *fresh) {
    for (const nd_filler *filler = fresh; filler; filler = filler->next)
        if (!is_echo(filler, draft->fillers, fresh)) return true;
    return false;
}

static bool read_items(nd_work *work, const nd_candidate *candidate, const nd_draft *drafts, nd_draft *draft,
                       int group) {
    nd_arena arena = {0};
    float foreseen = 0;
    for (int item = 0;; item++, nd_arena_reset(&arena)) {
        nd_sheet sheet;
        if (!read_sheet(work, &arena, candidate, drafts, group, item, &sheet)) break;
        if (!(item ? is_more(work, &sheet, foreseen) : decide(work, &sheet, ND_VERDICT_MAIN, 0))) break;
        if (item == ND_MAX_REPEATS) {
            nd_exceed(work, "a list has more than 32 objects");
            break;
        }
        nd_filler **fresh = &draft->fillers;
        while (*fresh) fresh = &(*fresh)->next;
        work->doubts.of[ND_DOUBT_ARGUMENTS] += nd_fill_slots(work, &sheet, draft, item);
        if (!takes_new_words(draft, *fresh)) *fresh = NULL;
        if (!*fresh || !may_be_more(work, &sheet, &foreseen)) break;
    }
    nd_arena_free(&arena);
    return nd_working(work, true);
}

/* Whether `draft` says nothing that an earlier one of `drafts` does not. */
static bool repeats(const nd_draft *drafts, const nd_draft *draft) {
    for (; drafts != draft; drafts = drafts->next) {
        const nd_filler *filler = draft->fillers;
        for (; filler; filler = filler->next) {
            const nd_filler *old = drafts->fillers;
            while (old && !same_filler(old, filler)) old = old->next;
            if (!old) break;
        }
        if (!filler && drafts->negated == draft->negated) return true;
    }
    return false;
}

/* Whether `draft` only reads on in a list of `previous`, from an item that both have. */
static bool continues_list(const nd_draft *previous, const nd_draft *draft) {
    bool shares_item = false;
    for (const nd_filler *filler = draft->fillers; filler; filler = filler->next) {
        bool echoes = is_echo(filler, previous->fillers, NULL);
        bool in_list = nd_slot_is_list(&draft->form->slots[filler->slot]);
        if (in_list ? filler->slot != draft->fillers->slot : !echoes) return false;
        shares_item |= echoes && in_list && filler->option < 0;
    }
    return shares_item && draft->negated == previous->negated && draft->form->group_count == 1;
}

static void extend_list(nd_arena *arena, nd_draft *previous, const nd_draft *draft) {
    for (const nd_filler *filler = draft->fillers; filler; filler = filler->next) {
        const nd_filler *old = previous->fillers;
        while (old && !(old->slot == filler->slot && nd_ranges_overlap(old->bytes, filler->bytes))) old = old->next;
        if (!old) nd_draft_add(arena, previous, filler);
    }
}

/* The middle of the tool's clause; for a further call, its last argument. */
static float position_of(const nd_candidate *candidate, const nd_draft *previous, const nd_draft *draft, bool alone) {
    const nd_utterance *utterance = &candidate->heard->utterance;
    float sum = 0, weight = 1e-6f, last = -1;
    for (int i = utterance->request.start; i < utterance->request.end; i++) {
        float claim = candidate->claims[i] * candidate->claims[i];
        sum += claim * (float)utterance->words[i].bytes.start, weight += claim;
    }
    for (const nd_filler *filler = draft->fillers; filler && !alone; filler = filler->next)
        if (filler->source == ND_FROM_REQUEST) last = ND_MAX(last, (float)filler->bytes.start);
    float position = last < 0 ? sum / weight : last;
    return previous ? ND_MAX(position, previous->position) : position;
}

nd_draft *nd_read_calls(nd_work *work, const nd_candidate *candidate, nd_extent extent) {
    const nd_form *form = candidate->card.form;
    bool once = extent != ND_EVERY_CALL;
    int groups = extent == ND_FIRST_WITHOUT_ITEMS ? 1 : form->group_count;
    nd_draft *drafts = NULL, *previous = NULL;
    nd_arena arena = {0};
    nd_sheet sheet = candidate->first;
    float foreseen = 0;
    for (int count = 0;; count++, nd_arena_reset(&arena)) {
        if (count && !(read_sheet(work, &arena, candidate, drafts, 0, 0, &sheet) && is_more(work, &sheet, foreseen)))
            break;
        if (count == ND_MAX_REPEATS) {
            nd_exceed(work, "the request has more than 32 calls to one tool");
            break;
        }
        nd_draft *draft = ND_NEW(work->kept, nd_draft, 1), **link = previous ? &previous->next : &drafts;
        if (!draft) break;
        *link = draft;
        draft->form = form;
        draft->negated = !once && decide(work, &sheet, ND_VERDICT_NEGATED, work->biases->negated);
        draft->amends = candidate->heard->before && decide(work, &sheet, ND_VERDICT_AMENDS, 0);
        float log_chance = nd_fill_slots(work, &sheet, draft, 0);
        if (!draft->negated) work->doubts.of[ND_DOUBT_ARGUMENTS] += log_chance;
        for (int group = 1; group < groups && read_items(work, candidate, drafts, draft, group);) group++;
        bool goes_on = previous && continues_list(previous, draft);
        if (goes_on) extend_list(work->kept, previous, draft);
        if (goes_on || repeats(drafts, draft)) {
            *link = NULL;
            work->doubts.of[ND_DOUBT_VERDICTS] -= 1; /* The model foresaw another call, and found none. */
            break;
        }
        previous = draft;
        if (once || !may_be_more(work, &sheet, &foreseen)) break;
    }
    previous = NULL;
    for (nd_draft *draft = drafts; draft; previous = draft, draft = draft->next)
        draft->position = position_of(candidate, previous, draft, !drafts->next);
    nd_arena_free(&arena);
    return nd_working(work, true) ? drafts : NULL;
}
