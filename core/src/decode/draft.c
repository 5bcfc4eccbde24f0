#include "decode/draft.h"

#include "base/decimal.h"

nd_filler *nd_draft_add(nd_arena *arena, nd_draft *draft, const nd_filler *filler) {
    nd_filler **end = &draft->fillers, *copy = ND_NEW(arena, nd_filler, 1);
    if (!copy) return NULL;
    *copy = *filler;
    copy->next = NULL;
    copy->value = filler->value ? nd_json_copy(arena, filler->value) : NULL;
    copy->words = nd_arena_copy(arena, filler->words);
    copy->place = ND_STR("");
    while (*end) end = &(*end)->next;
    return *end = copy;
}

nd_filler *nd_draft_find(const nd_draft *draft, int slot) {
    nd_filler *filler = draft->fillers;
    while (filler && filler->slot != slot) filler = filler->next;
    return filler;
}

void nd_draft_clear(nd_draft *draft, int slot) {
    for (nd_filler **link = &draft->fillers; *link;)
        if ((*link)->slot == slot)
            *link = (*link)->next;
        else
            link = &(*link)->next;
}

void nd_draft_hold(nd_draft *draft, nd_reason reason) {
    draft->stage = ND_HELD;
    draft->reason = reason;
}

int nd_drafts_count(const nd_draft *drafts, nd_stage stage) {
    int count = 0;
    for (; drafts; drafts = drafts->next) count += drafts->stage == stage;
    return count;
}

typedef struct {
    nd_arena *arena, *scratch;
    nd_draft *draft;
} assembler;

/* A field within the arguments. */
typedef struct {
    nd_str path;  /* As a slot has it. */
    nd_str shown; /* With indices. */
    int item;     /* -1 outside any list of objects. */
} place;

static void object_to(const assembler *a, nd_reason reason, nd_str field) {
    nd_draft *draft = a->draft;
    if (reason > draft->reason) draft->reason = reason, draft->fields = nd_json_new(a->arena, ND_JSON_ARRAY);
    if (reason != draft->reason || !field.length || !draft->fields) return;
    if (!draft->fields->last || !nd_str_equal(draft->fields->last->text, field))
        nd_json_append(draft->fields, nd_json_string(a->arena, field));
}

static nd_str indexed(nd_arena *arena, nd_str prefix, size_t index) {
    char room[ND_INTEGER_BYTES];
    return nd_path_join(arena, prefix, nd_arena_copy(arena, nd_integer_text((int64_t)index, room)));
}

static bool is_within(const assembler *a, const nd_filler *filler, place at) {
    nd_str path = a->draft->form->slots[filler->slot].path;
    return (at.item < 0 || filler->item == at.item) && path.length > at.path.length &&
           path.data[at.path.length] == '.' && !memcmp(path.data, at.path.data, at.path.length);
}

/* One more than the last item that has a filler within a place; 0 if nothing there is filled. */
static int items_within(const assembler *a, place at) {
    int count = 0;
    for (const nd_filler *filler = a->draft->fillers; filler; filler = filler->next)
        if (is_within(a, filler, at)) count = ND_MAX(count, filler->item + 1);
    return count;
}

/* A scalar or a list of them. Null if nothing was said of it, or nothing right; `said` tells which. */
static nd_json *scalars(const assembler *a, const nd_field *field, place at, bool *said) {
    nd_json *list = nd_json_new(a->arena, ND_JSON_ARRAY);
    for (nd_filler *filler = a->draft->fillers; filler && list; filler = filler->next) {
        const nd_slot *slot = &a->draft->form->slots[filler->slot];
        if (slot->holder != field || filler->item != ND_MAX(at.item, 0) || !nd_str_equal(slot->path, at.path)) continue;
        *said = true;
        filler->place = nd_slot_is_list(slot) ? indexed(a->arena, at.shown, list->count) : at.shown;
        if (filler->value && nd_field_accepts(slot->field, filler->value, a->scratch))
            nd_json_append(list, nd_json_copy(a->arena, filler->value));
        else
            object_to(a, filler->value ? ND_INVALID : filler->trouble, at.shown);
    }
    if (!list || !list->count) return NULL;
    return field->kind == ND_FIELD_ARRAY ? list : nd_json_copy(a->arena, list->first);
}

static nd_json *object(const assembler *a, const nd_field *field, place at);

static nd_json *objects(const assembler *a, const nd_field *field, place at) {
    int count = at.item < 0 ? items_within(a, at) : 0;
    nd_json *list = count ? nd_json_new(a->arena, ND_JSON_ARRAY) : NULL;
    for (int item = 0; list && item < count; item++) {
        place inner = {at.path, indexed(a->arena, at.shown, list->count), item};
        if (items_within(a, inner)) nd_json_append(list, object(a, field->fields, inner));
    }
    return list;
}

static nd_json *member(const assembler *a, const nd_field *field, place at) {
    bool said = false, needed = field->required && !field->nullable;
    nd_reason before = a->draft->reason;
    nd_json *value;
    if (field->kind == ND_FIELD_CONST)
        value = field->required ? nd_json_copy(a->arena, field->options[0]) : NULL;
    else if (field->kind == ND_FIELD_OBJECT)
        value = (needed && field->field_count) || items_within(a, at) ? object(a, field, at) : NULL;
    else if (field->kind == ND_FIELD_ARRAY && field->fields->kind == ND_FIELD_OBJECT)
        value = objects(a, field, at);
    else
        value = scalars(a, field, at, &said);

    /* What holds of the whole, such as a list's length, is checked only once its parts have passed. */
    bool whole = value && value->type >= ND_JSON_ARRAY && before == ND_STANDS && a->draft->reason == ND_STANDS;
    if (whole && !nd_field_accepts(field, value, a->scratch)) object_to(a, ND_INVALID, at.shown);
    if (value || said || !field->required) return value;
    if (field->nullable) return nd_json_new(a->arena, ND_JSON_NULL);
    object_to(a, ND_MISSING, at.shown);
    return NULL;
}

static nd_json *object(const assembler *a, const nd_field *field, place at) {
    nd_json *members = nd_json_new(a->arena, ND_JSON_OBJECT);
    for (const nd_field *child = field->fields; child < field->fields + field->field_count; child++) {
        place inner = {nd_path_join(a->scratch, at.path, child->name), nd_path_join(a->arena, at.shown, child->name),
                       at.item};
        nd_json *value = member(a, child, inner);
        if (value) nd_json_put(members, child->name, value);
    }
    return members;
}

void nd_draft_assemble(nd_arena *arena, nd_arena *scratch, nd_draft *draft) {
    const nd_field *parameters = &draft->form->tool->parameters;
    assembler a = {arena, scratch, draft};
    draft->reason = draft->negated ? ND_NEGATED : ND_STANDS;
    draft->fields = nd_json_new(arena, ND_JSON_ARRAY);
    draft->arguments = object(&a, parameters, (place){ND_STR(""), ND_STR(""), -1});
    if (draft->reason == ND_STANDS && !(draft->arguments && nd_field_accepts(parameters, draft->arguments, scratch)))
        object_to(&a, ND_INVALID, ND_STR(""));
    draft->stage = draft->reason == ND_STANDS ? ND_PROPOSED : ND_HELD;
}
