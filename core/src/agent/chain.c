#include "agent/chain.h"

#include "layout/card.h"

/* Only what names or locates a thing comes from a result unasked. An amount does not: "check my balance and pay Ana"
 * must not pay her the balance. */
static const char HANDLES[] = " id ids uuid guid key code number ref reference handle token uri url link path slug sku "
                              "isbn iata symbol ticker email phone address username lat latitude lon lng longitude ";

/* Lower-case words, with a space before and after each. */
static nd_str words_of(nd_arena *arena, nd_str text) {
    text = nd_spell_out(arena, text);
    char *words = ND_NEW(arena, char, text.length + 2);
    if (!words) return ND_STR(" ");
    size_t length = 1;
    words[0] = ' ';
    for (size_t i = 0; i <= text.length; i++) {
        char c = i < text.length ? text.data[i] : ' ';
        bool in_word = nd_is_alpha(c) || nd_is_digit(c) || (unsigned char)c > 127;
        if (in_word || words[length - 1] != ' ') words[length++] = in_word ? nd_to_lower(c) : ' ';
    }
    return (nd_str){words, length};
}

static bool contains(nd_str text, nd_str part) {
    for (size_t at = 0; part.length > 1 && at + part.length <= text.length; at++)
        if (!memcmp(text.data + at, part.data, part.length)) return true;
    return false;
}

/* A parameter's name, as " contact id ": its kind " id ", and the start of its subject, " contact". */
typedef struct {
    nd_str whole, kind, subject;
} name_parts;

static name_parts parts_of(nd_arena *arena, nd_str name) {
    nd_str whole = words_of(arena, name);
    size_t last = whole.length - 1, subject = 0;
    while (last && whole.data[--last] != ' ') continue;
    for (subject = last; subject && whole.data[--subject] != ' ';) continue;
    return (name_parts){whole, nd_str_slice(whole, (nd_range){last, whole.length}),
                        nd_str_slice(whole, (nd_range){subject, last})};
}

static bool can_supply(nd_arena *arena, const nd_tool *tool, const nd_slot *slot) {
    nd_str name = words_of(arena, tool->name), text = words_of(arena, tool->description);
    if (contains(words_of(arena, slot->holder->description), name)) return true;
    name_parts wanted = parts_of(arena, slot->holder->name);
    return contains(nd_str_of(HANDLES), wanted.kind) &&
           (contains(name, wanted.subject) || contains(text, wanted.subject) || contains(text, wanted.kind) ||
            (!wanted.subject.length && nd_str_is(wanted.kind, " id ")));
}

static bool is_missing(const nd_draft *draft, const nd_slot *slot) {
    ND_JSON_EACH(field, draft->fields) {
        if (nd_str_equal(field->text, slot->path)) return true;
    }
    return false;
}

static bool can_wait(nd_arena *scratch, const nd_draft *drafts, const nd_draft *draft) {
    size_t supplied = 0;
    for (const nd_slot *slot = draft->form->slots; slot < draft->form->slots + draft->form->slot_count; slot++) {
        const nd_draft *other = is_missing(draft, slot) ? drafts : NULL;
        while (other && !((other->stage == ND_PROPOSED || other->stage == ND_WAITING) && other->form != draft->form &&
                          can_supply(scratch, other->form->tool, slot)))
            other = other->next;
        supplied += other != NULL;
    }
    return draft->fields && supplied && supplied == draft->fields->count;
}

void nd_chain_link(nd_arena *scratch, nd_draft *drafts) {
    for (bool changed = true; changed;) {
        changed = false;
        for (nd_draft *draft = drafts; draft; draft = draft->next)
            if (draft->stage == ND_HELD && draft->reason == ND_MISSING && can_wait(scratch, drafts, draft))
                draft->stage = ND_WAITING, changed = true;
    }
}

/* How a key names the parameter. Only the best kind that a result has is used. */
typedef enum { UNRELATED, BY_SUBJECT, BY_KIND, BY_NAME } relation;

typedef struct {
    nd_arena keys;
    name_parts wanted;
    relation best;
    int depth;
    const nd_json *value;
    bool several;
} search;

/* For contact_id: "contactId" by name, and "id" by kind. For phone_number: "phone" by subject. */
static relation relate(search *s, nd_str key) {
    if (key.length > 64) return UNRELATED;
    nd_arena_reset(&s->keys);
    nd_str words = words_of(&s->keys, key);
    s->several |= s->keys.failed;
    if (nd_str_equal(words, s->wanted.whole)) return BY_NAME;
    if (nd_str_equal(words, s->wanted.kind)) return BY_KIND;
    bool is_subject = nd_str_equal((nd_str){words.data, words.length - 1}, s->wanted.subject);
    return is_subject && contains(nd_str_of(HANDLES), words) ? BY_SUBJECT : UNRELATED;
}

/* Of keys that are equally related, the shallowest count: a contact's id, and not that of its employer. */
static void look(search *s, const nd_json *value, relation related, int depth) {
    if (related && (value->type == ND_JSON_STRING || value->type == ND_JSON_NUMBER) && value->text.length) {
        if (related > s->best || (related == s->best && depth < s->depth))
            s->best = related, s->depth = depth, s->value = value, s->several = false;
        else if (related == s->best && depth == s->depth)
            s->several |= !nd_json_equal(value, s->value);
    }
    ND_JSON_EACH(child, value) {
        look(s, child, value->type == ND_JSON_OBJECT ? relate(s, child->key) : related, depth + 1);
    }
}

/* The value as the parameter's type: an id may come as 17 and be wanted as "17", or the other way. */
static nd_json *as_wanted(nd_arena *arena, const nd_field *field, const nd_json *value) {
    if (field->kind == ND_FIELD_STRING) return nd_json_string(arena, value->text);
    bool numeric = field->kind == ND_FIELD_INTEGER || field->kind == ND_FIELD_NUMBER;
    nd_json *number = numeric && !field->or_string ? nd_json_parse(arena, value->text, NULL) : NULL;
    return number && number->type == ND_JSON_NUMBER ? number : nd_json_copy(arena, value);
}

/* Where several look-ups could supply a call ("text Ana and Ben"), they pair up in order with the waiting calls. */
static int rank_among_namesakes(const nd_draft *drafts, const nd_draft *draft, int *count) {
    int rank = 0;
    *count = 0;
    for (; drafts; drafts = drafts->next) {
        if (drafts == draft) rank = *count;
        *count += drafts->form == draft->form && drafts->stage == draft->stage;
    }
    return rank;
}

static void supply(nd_arena *arena, nd_arena *scratch, const nd_draft *drafts, nd_draft *draft, int index,
                   const nd_json *results) {
    const nd_slot *slot = &draft->form->slots[index];
    search s = {.wanted = parts_of(scratch, slot->holder->name)};
    int waiting, looking, rank = rank_among_namesakes(drafts, draft, &waiting);
    const nd_json *result = results->first;
    for (const nd_draft *other = drafts; other && result; other = other->next) {
        if (other->stage != ND_PROPOSED) continue;
        bool is_partner = rank_among_namesakes(drafts, other, &looking) == rank || looking != waiting;
        const nd_json *failure = nd_json_get(result, "error");
        bool failed = failure && failure->type != ND_JSON_NULL && (failure->type != ND_JSON_BOOL || failure->boolean);
        if (is_partner && !failed && other->form != draft->form && can_supply(scratch, other->form->tool, slot))
            look(&s, result, UNRELATED, 0);
        result = result->next;
    }
    nd_arena_free(&s.keys);
    if (!s.value) return;
    nd_filler filler = {.slot = index, .option = -1, .source = ND_FROM_RESULT, .text = -1, .chance = 1};
    if (s.several)
        filler.trouble = ND_AMBIGUOUS;
    else
        filler.value = as_wanted(scratch, slot->field, s.value), filler.words = s.value->text;
    nd_draft_add(arena, draft, &filler);
}

void nd_chain_supply(nd_arena *arena, nd_arena *scratch, nd_draft *drafts, const nd_json *results) {
    for (nd_draft *draft = drafts; draft; draft = draft->next)
        for (int slot = 0; draft->stage == ND_WAITING && slot < draft->form->slot_count; slot++)
            if (is_missing(draft, &draft->form->slots[slot])) supply(arena, scratch, drafts, draft, slot, results);
    for (nd_draft *draft = drafts; draft; draft = draft->next)
        if (draft->stage == ND_PROPOSED)
            draft->stage = ND_ANSWERED;
        else if (draft->stage == ND_WAITING)
            nd_draft_assemble(arena, scratch, draft);
    nd_chain_link(scratch, drafts);
}
