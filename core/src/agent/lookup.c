#include "agent/lookup.h"

#include "agent/chain.h"

static const float SURE = 0.6f;

/* Words alone, which are not all capitals and which the request does not call an id. */
static bool is_name(nd_str request, const nd_filler *filler) {
    bool has_lower = false;
    if (filler->source != ND_FROM_REQUEST) return false;
    for (size_t i = 0; i < filler->words.length; i++) {
        char c = filler->words.data[i];
        if (!nd_is_alpha(c) && c != ' ' && c != '\'' && (unsigned char)c < 128) return false;
        has_lower |= nd_is_lower(c);
    }
    for (size_t end = 2; end <= filler->bytes.start; end++) {
        bool alone = (end == 2 || !nd_is_alpha(request.data[end - 3])) && !nd_is_alpha(request.data[end]);
        if (alone && nd_str_equal_fold(nd_str_slice(request, (nd_range){end - 2, end}), ND_STR("id"))) return false;
    }
    return has_lower;
}

/* The one string that a search is called with, or -1 if it has none or needs more. */
static int query_slot(const nd_form *form) {
    int query = -1, required = 0, strings = 0;
    for (int i = 0; i < form->slot_count; i++) {
        const nd_slot *slot = &form->slots[i];
        bool is_string = slot->kind == ND_COPIED && !slot->parent && !nd_slot_is_list(slot);
        required += slot->holder->required, strings += is_string;
        if (slot->holder->required || (is_string && !required)) query = is_string ? i : -1;
    }
    return required == 1 || (!required && strings == 1) ? query : -1;
}

static const nd_form *search_for(nd_work *work, const nd_shelf *shelf, const nd_form *form, const nd_slot *slot) {
    for (const nd_form *search = shelf->forms; search < shelf->forms + shelf->count; search++)
        if (search != form && query_slot(search) >= 0 && nd_chain_finds(work->scratch, search->tool, form->tool, slot))
            return search;
    return NULL;
}

static bool is_taken(const nd_draft *draft, const nd_filler *name) {
    for (const nd_filler *filler = draft->fillers; filler; filler = filler->next)
        if (filler->text == name->text && nd_ranges_overlap(filler->bytes, name->bytes)) return true;
    return false;
}

static bool is_searched(const nd_draft *drafts, const nd_form *search, const nd_filler *name) {
    while (drafts && !(drafts->form == search && is_taken(drafts, name))) drafts = drafts->next;
    return drafts != NULL;
}

/* Reads the request for what the search would be given. Null unless the reader is sure of words that are still free. */
static const nd_filler *read_name(nd_work *work, nd_shelf *shelf, const nd_heard *heard, const nd_form *search,
                                  const nd_draft *draft) {
    nd_candidate candidate;
    nd_doubts doubts = work->doubts;
    const nd_draft *call =
        nd_consider(work, shelf, heard, search, &candidate) ? nd_read_calls(work, &candidate, ND_FIRST_CALL) : NULL;
    const nd_filler *name = call ? nd_draft_find(call, query_slot(search)) : NULL;
    if (name && name->source == ND_FROM_REQUEST && name->chance > SURE && !is_taken(draft, name)) return name;
    work->doubts = doubts;
    return NULL;
}

static bool is_called(const nd_draft *drafts, const nd_form *form) {
    while (drafts && drafts->form != form) drafts = drafts->next;
    return drafts != NULL;
}

/* The call to a search that a slot needs and the drafts lack, or null. A name in the slot is taken out of it. */
static nd_draft *look_up(nd_work *work, nd_shelf *shelf, const nd_heard *heard, const nd_draft *drafts, nd_draft *draft,
                         int index) {
    const nd_slot *slot = &draft->form->slots[index];
    const nd_filler *name = nd_draft_find(draft, index);
    if (slot->group || nd_slot_is_list(slot) || !slot->holder->required || !nd_chain_is_id(work->scratch, slot))
        return NULL;
    if (name ? slot->kind != ND_COPIED || !is_name(heard->utterance.texts[0].text, name) : heard->before != NULL)
        return NULL;
    const nd_form *search = search_for(work, shelf, draft->form, slot);
    if (!search) return NULL;
    nd_draft_clear(draft, index);
    if (!name && !is_called(drafts, search)) name = read_name(work, shelf, heard, search, draft);
    nd_draft *call = name && !is_searched(drafts, search, name) ? ND_NEW(work->kept, nd_draft, 1) : NULL;
    if (!call) return NULL;
    nd_filler query = *name;
    query.slot = query_slot(search);
    *call = (nd_draft){.form = search, .position = draft->position};
    nd_draft_add(work->kept, call, &query);
    return call;
}

void nd_look_up_names(nd_work *work, nd_shelf *shelf, const nd_heard *heard, nd_draft **drafts) {
    for (nd_draft **link = drafts; *link; link = &(*link)->next) {
        nd_draft *draft = *link;
        for (int index = 0; index < draft->form->slot_count && !draft->negated; index++) {
            nd_draft *call = look_up(work, shelf, heard, *drafts, draft, index);
            if (call) call->next = draft, *link = call, link = &call->next;
        }
    }
}
