#include "agent/chain.h"

#include "layout/card.h"

/* Only what names or locates a thing comes from a result unasked. An amount does not: "check my balance and pay Ana"
 * must not pay her the balance. */
static const char HANDLES[] = " id ids uuid guid key code number ref reference handle token uri url link path slug sku "
                              "isbn iata symbol ticker email phone address username lat latitude lon lng longitude ";

static const char SEARCHES[] = " search find lookup look resolve ";

/* Words that stand for one another, and words of a tool's name that say nothing of its topic. */
static const char PEOPLE[] = " contact contacts user users person people friend recipient receiver payee assignee to ";
static const char VERBS[] = " get set find search look lookup list fetch check create add new update edit delete "
                            "remove cancel send open start stop the for from with and all name ";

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

/* The word after the one that ends at byte `*at`, with both its spaces. Empty past the last. */
static nd_str next_word(nd_str words, size_t *at) {
    size_t start = *at;
    if (start + 1 >= words.length) return (nd_str){0};
    while (words.data[++*at] != ' ') continue;
    return nd_str_slice(words, (nd_range){start, *at + 1});
}

/* Whether `text` has a noun of a tool's name, singular or plural. */
static bool speaks_of(nd_str text, nd_str name) {
    size_t at = 0;
    for (nd_str word; (word = next_word(name, &at)).length;) {
        nd_str stem = {word.data, word.length - 1 - (word.data[word.length - 2] == 's')};
        if (stem.length > 3 && !contains(nd_str_of(VERBS), word) && contains(text, stem)) return true;
    }
    return false;
}

static bool has_any(nd_str words, const char *list) {
    size_t at = 0;
    for (nd_str word; (word = next_word(words, &at)).length;)
        if (contains(nd_str_of(list), word)) return true;
    return false;
}

/* How plainly a look-up offers a parameter. For contact_id: it speaks of some id, of contacts, is named for them, or is
 * named by the parameter's description. */
typedef enum { UNFIT, SAME_KIND, SAME_TOPIC, SAME_NAME, CITED } fitness;

static fitness judge(nd_arena *arena, const nd_tool *look_up, const nd_tool *tool, const nd_slot *slot) {
    nd_str name = words_of(arena, look_up->name), about = words_of(arena, slot->holder->description);
    if (contains(about, name)) return CITED;
    name_parts wanted = parts_of(arena, slot->holder->name);
    if (!contains(nd_str_of(HANDLES), wanted.kind)) return UNFIT;
    if (contains(name, wanted.subject)) return SAME_NAME;
    nd_str text = words_of(arena, look_up->description), own_name = words_of(arena, tool->name);
    if (contains(text, wanted.subject)) return SAME_TOPIC;

    /* Everything has an id, so the forecast's must not be taken for an invoice's. */
    bool bare = !wanted.subject.length, bare_id = bare && nd_str_is(wanted.kind, " id ");
    if (!bare_id && !contains(text, wanted.kind)) return UNFIT;
    bool akin = (bare && !bare_id) || speaks_of(about, name) || speaks_of(own_name, name) ||
                speaks_of(words_of(arena, tool->description), name) || speaks_of(text, own_name) ||
                (has_any(wanted.whole, PEOPLE) && has_any(name, PEOPLE));
    return akin ? SAME_TOPIC : bare ? UNFIT : SAME_KIND;
}

bool nd_chain_is_id(nd_arena *scratch, const nd_slot *slot) {
    return nd_str_is(parts_of(scratch, slot->holder->name).kind, " id ");
}

bool nd_chain_finds(nd_arena *scratch, const nd_tool *search, const nd_tool *tool, const nd_slot *slot) {
    nd_arena arena = {0};
    bool finds = has_any(words_of(&arena, search->name), SEARCHES) && judge(&arena, search, tool, slot) >= SAME_NAME;
    scratch->failed |= arena.failed;
    nd_arena_free(&arena);
    return finds;
}

static fitness fitness_of(nd_arena *scratch, const nd_draft *look_up, const nd_draft *draft, const nd_slot *slot) {
    if (look_up->form == draft->form) return UNFIT;
    nd_arena arena = {0};
    fitness fit = judge(&arena, look_up->form->tool, draft->form->tool, slot);
    scratch->failed |= arena.failed;
    nd_arena_free(&arena);
    return fit;
}

/* The best among the calls whose results are still to come, or among all. */
static fitness best_fitness(nd_arena *scratch, const nd_draft *drafts, const nd_draft *draft, const nd_slot *slot,
                            bool to_come) {
    fitness best = UNFIT;
    for (const nd_draft *other = drafts; other && best < CITED; other = other->next) {
        if (to_come && other->stage != ND_PROPOSED && other->stage != ND_WAITING) continue;
        fitness fit = fitness_of(scratch, other, draft, slot);
        best = ND_MAX(best, fit);
    }
    return best;
}

static bool is_missing(const nd_draft *draft, const nd_slot *slot) {
    ND_JSON_EACH(field, draft->fields) {
        if (nd_str_equal(field->text, slot->path)) return true;
    }
    return false;
}

static bool can_wait(nd_arena *scratch, const nd_draft *drafts, const nd_draft *draft) {
    size_t supplied = 0;
    for (const nd_slot *slot = draft->form->slots; slot < draft->form->slots + draft->form->slot_count; slot++)
        supplied += is_missing(draft, slot) && best_fitness(scratch, drafts, draft, slot, true) != UNFIT;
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
    bool failed; /* Memory ran out. */
    name_parts wanted;
    relation least, best;
    int depth;
    const nd_json *value;
    bool several;
} search;

/* For contact_id: "contactId" by name, and "id" by kind. For phone_number: "phone" by subject. */
static relation relate(search *s, nd_str key) {
    if (key.length > 64) return UNRELATED;
    nd_arena_reset(&s->keys);
    nd_str words = words_of(&s->keys, key);
    s->failed |= s->keys.failed;
    if (nd_str_equal(words, s->wanted.whole)) return BY_NAME;
    if (nd_str_equal(words, s->wanted.kind)) return BY_KIND;
    bool is_subject = nd_str_equal((nd_str){words.data, words.length - 1}, s->wanted.subject);
    return is_subject && contains(nd_str_of(HANDLES), words) ? BY_SUBJECT : UNRELATED;
}

/* Of keys that are equally related, the shallowest count: a contact's id, and not that of its employer. Returns whether
 * there is any within `value`. */
static bool look(search *s, const nd_json *value, relation related, int depth) {
    const nd_json *before = s->value;
    bool found =
        related >= s->least && (value->type == ND_JSON_STRING || value->type == ND_JSON_NUMBER) && value->text.length;
    if (found && (related > s->best || (related == s->best && depth < s->depth)))
        s->best = related, s->depth = depth, s->value = value, s->several = false;
    else if (found && related == s->best && depth == s->depth)
        s->several |= !nd_json_equal(value, s->value);

    bool lacking = false;
    ND_JSON_EACH(child, value) {
        bool within = look(s, child, value->type == ND_JSON_OBJECT ? relate(s, child->key) : related, depth + 1);
        found |= within, lacking |= !within && child->type == ND_JSON_OBJECT;
    }
    /* Two contacts are two matches, though only one has a phone. */
    s->several |= value->type == ND_JSON_ARRAY && lacking && s->value != before;
    return found;
}

/* The value as the parameter's type: an id may come as 17 and be wanted as "17", or the other way. */
static nd_json *as_wanted(nd_arena *arena, const nd_field *field, const nd_json *value) {
    if (field->kind == ND_FIELD_STRING) return nd_json_string(arena, value->text);
    bool numeric = field->kind == ND_FIELD_INTEGER || field->kind == ND_FIELD_NUMBER;
    nd_json *number = numeric && !field->or_string ? nd_json_parse(arena, value->text, NULL) : NULL;
    return number && number->type == ND_JSON_NUMBER ? number : nd_json_copy(arena, value);
}

/* A call's place among those to its tool, whatever became of them; given a slot, among those that must look it up. */
static int rank_among_namesakes(const nd_draft *drafts, const nd_draft *draft, int slot, int *count) {
    int rank = 0;
    *count = 0;
    for (; drafts; drafts = drafts->next) {
        const nd_filler *given = nd_draft_find(drafts, slot);
        if (drafts == draft) rank = *count;
        *count += drafts->form == draft->form && (!given || given->source == ND_FROM_RESULT);
    }
    return rank;
}

static bool reports_failure(const nd_json *result) {
    const nd_json *error = nd_json_get(result, "error");
    return error && error->type != ND_JSON_NULL && (error->type != ND_JSON_BOOL || error->boolean);
}

/* Several look-ups ("text Ana and Ben") pair up in order with as many calls. A bare "id" is trusted only from the
 * fittest look-up, and from the others only the parameter's whole name. */
static search search_results(nd_arena *scratch, const nd_draft *drafts, const nd_draft *draft, int index,
                             const nd_json *results) {
    const nd_slot *slot = &draft->form->slots[index];
    search s = {.wanted = parts_of(scratch, slot->holder->name)};
    fitness best = best_fitness(scratch, drafts, draft, slot, false);
    int waiting, looking, rank = rank_among_namesakes(drafts, draft, index, &waiting);
    const nd_json *result = results->first;
    for (const nd_draft *other = drafts; other && result; other = other->next) {
        if (other->stage != ND_PROPOSED) continue;
        bool is_partner = rank_among_namesakes(drafts, other, -1, &looking) == rank || looking != waiting;
        fitness fit = is_partner && !reports_failure(result) ? fitness_of(scratch, other, draft, slot) : UNFIT;
        s.least = fit == best && fit > SAME_KIND ? BY_SUBJECT : BY_NAME;
        if (fit != UNFIT && (fit == best || s.wanted.subject.length) && look(&s, result, UNRELATED, 0))
            s.several |= looking > 1 && looking != waiting;
        result = result->next;
    }
    scratch->failed |= s.failed;
    nd_arena_free(&s.keys);
    return s;
}

static void supply(nd_arena *arena, nd_arena *scratch, const nd_draft *drafts, nd_draft *draft,
                   const nd_json *results) {
    const nd_json *taken[ND_MAX_SLOTS];
    int count = 0;
    for (int index = 0; index < draft->form->slot_count; index++) {
        const nd_slot *slot = &draft->form->slots[index];
        search s = is_missing(draft, slot) ? search_results(scratch, drafts, draft, index, results) : (search){0};
        if (!s.value) continue;
        /* One account is not both ends of a transfer. */
        for (int i = 0; i < count; i++) s.several |= taken[i] == s.value;
        taken[count++] = s.value;
        nd_filler filler = {.slot = index, .option = -1, .source = ND_FROM_RESULT, .text = -1, .chance = 1};
        if (s.several)
            filler.trouble = ND_AMBIGUOUS;
        else
            filler.value = as_wanted(scratch, slot->field, s.value), filler.words = s.value->text;
        nd_draft_add(arena, draft, &filler);
    }
}

void nd_chain_supply(nd_arena *arena, nd_arena *scratch, nd_draft *drafts, const nd_json *results) {
    for (nd_draft *draft = drafts; draft; draft = draft->next)
        if (draft->stage == ND_WAITING) supply(arena, scratch, drafts, draft, results);
    for (nd_draft *draft = drafts; draft; draft = draft->next)
        if (draft->stage == ND_PROPOSED)
            draft->stage = ND_ANSWERED;
        else if (draft->stage == ND_WAITING)
            nd_draft_assemble(arena, scratch, draft);
    nd_chain_link(scratch, drafts);
}
