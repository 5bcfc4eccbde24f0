#include "agent/amend.h"

#include "agent/reschedule.h"

static int likeness(const nd_draft *a, const nd_draft *b) {
    int same = 0;
    for (const nd_filler *ours = a->fillers; ours; ours = ours->next)
        for (const nd_filler *theirs = b->fillers; theirs; theirs = theirs->next)
            same +=
                ours->slot == theirs->slot && ours->value && theirs->value && nd_json_equal(ours->value, theirs->value);
    return same;
}

/* The earlier call to the same tool that it most resembles, or null. Of two alike, one that lacked something. */
static const nd_draft *original_of(const nd_draft *before, const nd_draft *draft) {
    const nd_draft *original = NULL;
    int best = 0;
    for (; before; before = before->next) {
        int score = before->form == draft->form ? 2 * likeness(before, draft) + (before->stage == ND_HELD) : -1;
        if (score >= best) original = before, best = score;
    }
    return original;
}

static bool may_be_made(const nd_draft *draft) {
    return draft->stage >= ND_PROPOSED || draft->amends;
}

static bool takes_from_request(const nd_draft *draft) {
    const nd_filler *filler = draft->fillers;
    while (filler && filler->source != ND_FROM_REQUEST) filler = filler->next;
    return filler != NULL;
}

/* The location counts only in a correction that gives nothing else: "no, in here". */
static bool is_said(const nd_draft *draft, int slot) {
    nd_source source = draft->amends && !takes_from_request(draft) ? ND_FROM_FACT : ND_FROM_REQUEST;
    for (const nd_filler *filler = draft->fillers; filler; filler = filler->next)
        if (filler->slot == slot && filler->source == source) return true;
    return false;
}

static void inherit(nd_work *work, const nd_draft *original, nd_draft *draft, int slot, bool alone) {
    const nd_slot *shape = &draft->form->slots[slot];
    const nd_filler *first = nd_draft_find(original, slot);
    if (!first) return;
    if (is_said(draft, slot)) {
        if (!shape->group && !nd_slot_is_list(shape))
            nd_reschedule(work, &shape->want, first, nd_draft_find(draft, slot));
        return;
    }
    /* The items of a list of objects may have moved, so the reader's own account of them stands. */
    for (const nd_filler *filler = draft->fillers; filler && shape->group; filler = filler->next)
        if (draft->form->slots[filler->slot].group == shape->group && filler->source == ND_FROM_REQUEST) return;
    nd_draft_clear(draft, slot);
    for (const nd_filler *old = first; old; old = old->next) {
        nd_filler *copy =
            old->slot == slot && (alone || old->source != ND_FROM_RESULT) ? nd_draft_add(work->kept, draft, old) : NULL;
        if (!copy || copy->source > ND_FROM_EARLIER_TURN) continue;
        copy->source = ND_FROM_EARLIER_TURN;
        copy->text = old->text >= 0 && old->text < ND_MAX_EARLIER_TURNS ? old->text + 1 : -1;
    }
}

/* `alone` says that the turn has no other call, which might look up a value afresh. */
static void amend(nd_work *work, const nd_draft *before, nd_draft *draft, bool alone) {
    const nd_draft *original = original_of(before, draft);
    for (int slot = 0; original && slot < draft->form->slot_count; slot++) inherit(work, original, draft, slot, alone);
    while (!original && before && !may_be_made(before)) before = before->next;
    draft->amends = original ? may_be_made(original) : before != NULL;
}

/* Whether it has nothing but the words of an earlier call to its tool. */
static bool echoes(const nd_draft *before, const nd_draft *draft) {
    return !takes_from_request(draft) && original_of(before, draft) != NULL;
}

void nd_amend(nd_work *work, const nd_draft *before, nd_draft *drafts) {
    bool correcting = false;
    for (const nd_draft *draft = drafts; draft; draft = draft->next) correcting |= draft->amends;
    for (nd_draft *draft = drafts; draft; draft = draft->next)
        if (draft->amends || (correcting && echoes(before, draft))) amend(work, before, draft, !drafts->next);
}
