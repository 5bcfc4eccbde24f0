#include "schema/shape.h"

#include <math.h>

enum { DEEPEST = 160 };

typedef enum { MEET, JOIN } merge_kind; /* An intersection, or a union. */

typedef struct {
    const nd_shape **items;
    size_t count;
} shapes;

typedef struct {
    nd_compiler *c;
    unsigned depth;
    size_t cuts; /* How often a recursion has been cut short. */
} walk;

static const nd_shape *shape_of(walk *w, nd_rule *rule);
static const nd_shape *merge(walk *w, merge_kind kind, shapes parts, nd_rule *rule);

static bool descend(walk *w) {
    return ++w->depth <= DEEPEST || nd_refuse(w->c, w->c->root_path, "nested too deep once each $ref is expanded");
}

static nd_shape *new_shape(walk *w, nd_rule *rule, unsigned open) {
    nd_shape *shape = rule ? ND_PASSING(w->c, nd_shape, 1) : NULL;
    if (shape) *shape = (nd_shape){.open = open, .minimum = -INFINITY, .maximum = INFINITY, .rule = rule};
    return shape;
}

static bool reserve(walk *w, shapes *list, size_t most) {
    *list = (shapes){ND_PASSING(w->c, const nd_shape *, most), 0};
    return list->items != NULL;
}

static bool add(shapes *list, const nd_shape *shape) {
    list->items[list->count++] = shape;
    return shape != NULL;
}

/* ---- Merging ---- */

static bool is_empty(const nd_shape *shape) {
    return !(shape->open & ~ND_TYPE_NULL) && !shape->option_count;
}

static void prefer(nd_str *text, nd_str fallback) {
    if (!text->length) *text = fallback;
}

static void meet_facets(nd_shape *shape, shapes parts) {
    for (size_t i = 0; i < parts.count; i++) {
        const nd_shape *part = parts.items[i];
        shape->open &= part->open;
        shape->constant |= part->constant;
        shape->names_null |= part->names_null;
        shape->minimum = ND_MAX(shape->minimum, part->minimum);
        shape->maximum = ND_MIN(shape->maximum, part->maximum);
        prefer(&shape->description, part->description);
        prefer(&shape->title, part->title);
        prefer(&shape->format, part->format);
        prefer(&shape->pattern, part->pattern);
    }
}

/* A branch speaks only for the types that it leaves open. */
static void join_facets(nd_shape *shape, shapes parts) {
    const nd_shape *only = NULL;
    size_t filled = 0;
    shape->open = 0;
    shape->constant = true;
    for (size_t i = 0; i < parts.count; i++) {
        const nd_shape *part = parts.items[i];
        if (part->open & ND_TYPE_NUMBER) {
            bool first = !(shape->open & ND_TYPE_NUMBER);
            shape->minimum = first ? part->minimum : ND_MIN(shape->minimum, part->minimum);
            shape->maximum = first ? part->maximum : ND_MAX(shape->maximum, part->maximum);
        }
        bool plain = !part->format.length && !part->pattern.length;
        if (part->open & ND_TYPE_STRING && (plain || !(shape->open & ND_TYPE_STRING))) {
            shape->format = part->format;
            shape->pattern = part->pattern;
        }
        shape->open |= part->open;
        shape->names_null |= part->names_null;
        if (is_empty(part)) continue;
        shape->constant &= part->constant;
        only = part;
        filled++;
    }
    /* What is said of one branch among several does not describe the whole. */
    if (filled != 1) return;
    shape->description = only->description;
    shape->title = only->title;
    shape->format = only->format;
}

/* Drops the options that `part` rules out. */
static bool narrow_options(walk *w, nd_shape *shape, const nd_shape *part) {
    nd_table listed = {0};
    for (size_t i = 0; i < part->option_count; i++) nd_set_add(&listed, &w->c->scratch, part->options[i]);
    size_t count = shape->option_count;
    shape->option_count = 0;
    for (size_t i = 0; i < count; i++) {
        const nd_json *option = shape->options[i];
        if (nd_type_of(option) & part->open || nd_set_has(&listed, option))
            shape->options[shape->option_count++] = option;
    }
    return nd_spend(w->c, count * sizeof *shape->options);
}

static bool merge_options(walk *w, merge_kind kind, shapes parts, nd_shape *shape) {
    size_t total = 0, listing = 0, narrowing = 0;
    for (size_t i = 0; i < parts.count; i++) {
        const nd_shape *part = parts.items[i];
        narrowing += kind == MEET && !part->option_count && part->open != ND_TYPE_ANY;
        if (!part->option_count) continue;
        total += part->option_count;
        listing++;
        shape->options = part->options;
        shape->option_count = part->option_count;
    }
    /* An enum that is only referred to, or made optional, is shared. */
    if (!listing || (listing == 1 && !narrowing)) return true;

    nd_table seen = {0};
    shape->option_count = 0;
    if (!nd_spend(w->c, total * sizeof(nd_json)) || !(shape->options = ND_KEPT(w->c, const nd_json *, total)))
        return false;
    for (size_t i = 0; i < parts.count; i++) {
        for (size_t j = 0; j < parts.items[i]->option_count; j++) {
            const nd_json *option = parts.items[i]->options[j];
            if (nd_set_add(&seen, &w->c->scratch, option)) shape->options[shape->option_count++] = option;
        }
    }
    for (size_t i = 0; kind == MEET && i < parts.count; i++)
        if (parts.items[i]->open != ND_TYPE_ANY && !narrow_options(w, shape, parts.items[i])) return false;
    return nd_compiling(w->c);
}

/* Merges what several schemas say of one member or item, under a rule made for the purpose. */
static const nd_shape *merge_inner(walk *w, merge_kind kind, shapes parts) {
    if (parts.count == 1) return parts.items[0];
    nd_rule *rule = nd_rule_new(w->c);
    nd_rules rules = {ND_KEPT(w->c, nd_rule *, parts.count), parts.count};
    if (!rule || !rules.items) return NULL;
    for (size_t i = 0; i < parts.count; i++) rules.items[i] = parts.items[i]->rule;
    *(kind == MEET ? &rule->all_of : &rule->any_of) = rules;
    return merge(w, kind, parts, rule);
}

/* The mentions of one name among the parts of a merge, latest first. */
typedef struct mention {
    const nd_member *member;
    const struct mention *earlier;
} mention;

/* `objects` counts the parts that allow an object. */
static bool merge_member(walk *w, merge_kind kind, const mention *latest, size_t objects, nd_member *member) {
    size_t count = 0, required = 0, partial = 0;
    for (const mention *m = latest; m; m = m->earlier) {
        count++;
        required += m->member->required;
        partial += m->member->partial;
    }
    member->required = kind == MEET ? required > 0 : required == objects;
    member->partial = kind == MEET ? partial == count : partial > 0 || count < objects;

    /* What only some branches of a union ask must not narrow what is declared beside the union. */
    shapes parts;
    if (!reserve(w, &parts, count)) return false;
    for (const mention *m = latest; m; m = m->earlier)
        if (member->partial || !m->member->partial) parts.items[count - ++parts.count] = m->member->shape;
    parts.items += count - parts.count;
    return (member->shape = merge_inner(w, kind, parts)) != NULL;
}

static bool merge_members(walk *w, merge_kind kind, shapes parts, nd_shape *shape) {
    size_t total = 0, objects = 0;
    for (size_t i = 0; i < parts.count; i++) total += parts.items[i]->member_count;
    nd_member *members = ND_PASSING(w->c, nd_member, total);
    mention *next = ND_PASSING(w->c, mention, total);
    nd_table latest = {0};
    if (!members || !next) return false;

    for (size_t i = 0; i < parts.count; i++) {
        if (!(parts.items[i]->open & ND_TYPE_OBJECT)) continue;
        objects++;
        for (size_t j = 0; j < parts.items[i]->member_count; j++) {
            const nd_member *member = &parts.items[i]->members[j];
            void **place = nd_table_place(&latest, &w->c->scratch, member->name);
            if (!place) return false;
            if (!*place) members[shape->member_count++].name = member->name;
            *next = (mention){member, *place};
            *place = next++;
        }
    }
    shape->members = members;
    for (size_t i = 0; i < shape->member_count; i++)
        if (!merge_member(w, kind, nd_table_get(&latest, members[i].name), objects, &members[i])) return false;
    return true;
}

static bool merge_items(walk *w, merge_kind kind, shapes parts, nd_shape *shape) {
    shapes items;
    if (!reserve(w, &items, parts.count)) return false;
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i]->open & ND_TYPE_ARRAY && parts.items[i]->item) add(&items, parts.items[i]->item);
    return !items.count || (shape->item = merge_inner(w, kind, items));
}

static const nd_shape *merge(walk *w, merge_kind kind, shapes parts, nd_rule *rule) {
    nd_shape *shape = descend(w) ? new_shape(w, rule, ND_TYPE_ANY) : NULL;
    if (!shape) return NULL;
    (kind == MEET ? meet_facets : join_facets)(shape, parts);
    bool merged = merge_options(w, kind, parts, shape) && merge_members(w, kind, parts, shape) &&
                  merge_items(w, kind, parts, shape);
    w->depth--;
    return merged ? shape : NULL;
}

/* ---- From rules ---- */

/* `const` and `enum` close every type, and leave their own values. */
static bool list_options(walk *w, const nd_rule *rule, nd_shape *shape) {
    const nd_json *const *listed = rule->constant ? &rule->constant : rule->notes->options;
    size_t count = rule->constant ? 1 : rule->notes->option_count;
    if (!count) return true;
    if (!(shape->options = ND_KEPT(w->c, const nd_json *, count))) return false;
    unsigned allowed = shape->open;
    shape->open = 0;
    shape->constant = rule->constant != NULL;
    for (size_t i = 0; i < count; i++) {
        unsigned type = nd_type_of(listed[i]) & allowed;
        if (type == ND_TYPE_NULL)
            shape->open = ND_TYPE_NULL;
        else if (type)
            shape->options[shape->option_count++] = listed[i];
    }
    return true;
}

/* Gives `shape` the properties that have a schema, or else those that only `required` lists. */
static bool list_members(walk *w, const nd_rule *rule, bool declared, nd_shape *shape) {
    nd_member *members = ND_PASSING(w->c, nd_member, rule->notes->property_count);
    if (!(shape->members = members)) return false;
    for (size_t i = 0; i < rule->notes->property_count; i++) {
        const nd_property *property = &rule->notes->properties[i];
        if (declared != (property->rule != NULL)) continue;
        nd_rule *inner = declared ? property->rule : rule->other_properties;
        const nd_shape *place = inner ? shape_of(w, inner) : new_shape(w, nd_rule_new(w->c), ND_TYPE_ANY);
        if (!place) return false;
        members[shape->member_count++] = (nd_member){property->name, place, property->required, false};
    }
    return true;
}

/* What the rule says by itself, apart from the rules that it applies to the same value. */
static nd_shape *own_shape(walk *w, nd_rule *rule) {
    const nd_notes *notes = rule->notes;
    bool negates_types = rule->negation && !rule->negation->notes->beyond_type;
    nd_shape *shape = new_shape(w, rule, rule->types & ~(negates_types ? rule->negation->types : 0));
    if (!shape || !list_options(w, rule, shape) || !list_members(w, rule, true, shape)) return NULL;
    shape->names_null = shape->open & ND_TYPE_NULL && (rule->types != ND_TYPE_ANY || shape->open == ND_TYPE_NULL);
    shape->description = notes->description;
    shape->title = notes->title;
    shape->format = notes->format;
    shape->pattern = notes->pattern;
    if (rule->minimum.value) shape->minimum = rule->minimum.value->number;
    if (rule->maximum.value) shape->maximum = rule->maximum.value->number;
    nd_rule *item = rule->prefix_items.count ? rule->prefix_items.items[0] : rule->items;
    return !item || (shape->item = shape_of(w, item)) ? shape : NULL;
}

static bool add_each(walk *w, shapes *list, nd_rules rules) {
    for (size_t i = 0; i < rules.count; i++)
        if (!add(list, shape_of(w, rules.items[i]))) return false;
    return true;
}

static bool add_union(walk *w, shapes *list, nd_rules rules, nd_rule *owner) {
    shapes branches;
    return !rules.count || (reserve(w, &branches, rules.count) && add_each(w, &branches, rules) &&
                            add(list, merge(w, JOIN, branches, owner)));
}

static const nd_shape *whole_shape(walk *w, nd_rule *rule) {
    enum { OTHER_PARTS = 5 }; /* Its own, `$ref`, anyOf, oneOf and the undeclared names. */
    shapes parts;
    nd_shape *own = own_shape(w, rule);
    if (!own || !reserve(w, &parts, rule->all_of.count + OTHER_PARTS) || !add(&parts, own) ||
        !add_each(w, &parts, (nd_rules){&rule->reference, rule->reference != NULL}) ||
        !add_each(w, &parts, rule->all_of) || !add_union(w, &parts, rule->any_of, rule) ||
        !add_union(w, &parts, rule->one_of, rule))
        return NULL;

    /* Names that are only required come last, so that members keep the order of their declarations. */
    if (own->member_count < rule->notes->property_count) {
        nd_shape *undeclared = new_shape(w, rule, ND_TYPE_ANY);
        if (!add(&parts, undeclared) || !list_members(w, rule, false, undeclared)) return NULL;
    }
    if (parts.count > 1) {
        const nd_shape *merged = merge(w, MEET, parts, rule);
        if (!merged) return NULL;
        *own = *merged;
    }
    if (rule->nullable) {
        own->open |= ND_TYPE_NULL;
        own->names_null = true;
    }
    return own;
}

static const nd_shape *shape_of(walk *w, nd_rule *rule) {
    nd_notes *notes = rule->notes;
    if (notes->shape) return notes->shape;
    if (notes->entered) {
        w->cuts++;
        return new_shape(w, rule, 0);
    }
    if (!descend(w)) return NULL;
    size_t cuts = w->cuts;
    notes->entered = true;
    const nd_shape *shape = whole_shape(w, rule);
    notes->entered = false;
    w->depth--;
    if (cuts == w->cuts) notes->shape = shape;
    return shape;
}

const nd_shape *nd_shape_of(nd_compiler *c, nd_rule *rule) {
    return shape_of(&(walk){.c = c}, rule);
}
