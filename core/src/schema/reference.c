/* Each schema that a `$ref` names is read once, from a queue, so that a long chain of them needs no stack. */
#include "base/decimal.h"
#include "base/scanner.h"
#include "schema/compiler.h"

enum { LONGEST_CHAIN = 64 };

struct nd_target {
    nd_target *next;
    const nd_json *schema;
    const nd_path *path;
    nd_rule *rule;
};

static nd_rule *rule_for(nd_compiler *c, const nd_json *schema, const nd_path *path) {
    nd_target *target = nd_table_get(&c->targets, ND_BYTES_OF(schema));
    if (target) return target->rule;
    target = ND_PASSING(c, nd_target, 1);
    if (!target || !nd_table_put(&c->targets, &c->scratch, ND_BYTES_OF(schema), target)) return NULL;
    *target = (nd_target){NULL, schema, path, nd_rule_new(c)};
    *(c->last_target ? &c->last_target->next : &c->first_target) = target;
    c->last_target = target;
    return target->rule;
}

/* A member by name, or an item by its index in decimal. A parent is indexed when it is first looked into. */
static const nd_json *child_named(nd_compiler *c, const nd_json *parent, nd_str name) {
    nd_table *children = nd_table_get(&c->children, ND_BYTES_OF(parent));
    if (!children) {
        children = ND_PASSING(c, nd_table, 1);
        if (!children || !nd_table_put(&c->children, &c->scratch, ND_BYTES_OF(parent), children)) return NULL;
        int64_t index = 0;
        ND_JSON_EACH(child, parent) {
            char room[ND_INTEGER_BYTES];
            nd_str key = parent->type == ND_JSON_ARRAY ? nd_integer_text(index++, room) : child->key;
            if (!nd_table_put(children, &c->scratch, key, (void *)child)) return NULL;
        }
    }
    return nd_table_get(children, name);
}

/* Reads one step of a JSON pointer into `out`, undoing the escapes of both the pointer and the URI around it. */
static nd_str read_step(nd_scanner *in, char *out) {
    size_t length = 0;
    while (!nd_scan_done(in) && nd_scan_peek(in) != '/') {
        uint32_t byte;
        char next = in->text.data[in->offset++];
        if (next == '%' && nd_scan_number(in, 2, 16, &byte)) next = (char)byte;
        if (next == '~' && !nd_scan_char(in, '0') && nd_scan_char(in, '1')) next = '/';
        out[length++] = next;
    }
    return (nd_str){out, length};
}

nd_rule *nd_reference(nd_compiler *c, nd_str uri, const nd_path *path) {
    nd_scanner in = {uri, 0};
    if (!nd_scan_char(&in, '#') || !(nd_scan_done(&in) || nd_scan_peek(&in) == '/')) {
        nd_refuse_word(c, path, uri, "is not supported: a $ref must point within this schema, as #/$defs/Name does");
        return NULL;
    }
    char *names = ND_PASSING(c, char, uri.length);
    const nd_json *schema = names ? c->root : NULL;
    const nd_path *place = c->root_path;
    while (schema && nd_scan_char(&in, '/')) {
        nd_path *step = ND_PASSING(c, nd_path, 1);
        if (!step) return NULL;
        *step = (nd_path){place, .name = read_step(&in, names + in.offset)};
        schema = child_named(c, schema, step->name);
        place = step;
    }
    if (schema) return rule_for(c, schema, place);
    nd_refuse_word(c, path, uri, "points at nothing");
    return NULL;
}

/* Sets the rule's height. A rule may come back to itself only by way of a property or an item: otherwise it would be
 * applied to the same value without end. `depth` is the length of the chain so far. */
static bool measure(nd_compiler *c, nd_rule *rule, unsigned depth, const nd_path *path) {
    nd_notes *notes = rule->notes;
    if (notes->entered) return nd_refuse(c, path, "a $ref leads back to itself without entering a property or item");
    if (depth + ND_MAX(notes->height, 1) > LONGEST_CHAIN)
        return nd_refuse(c, path, "$ref, allOf, anyOf, oneOf and not are chained more than 64 deep");
    if (notes->height) return true;

    const nd_rules lists[] = {{&rule->reference, rule->reference != NULL},
                              {&rule->negation, rule->negation != NULL},
                              rule->all_of,
                              rule->any_of,
                              rule->one_of};
    unsigned below = 0;
    notes->entered = true;
    for (size_t i = 0; i < ND_COUNT(lists); i++) {
        for (size_t j = 0; j < lists[i].count; j++) {
            if (!measure(c, lists[i].items[j], depth + 1, path)) return false;
            below = ND_MAX(below, lists[i].items[j]->notes->height);
        }
    }
    notes->entered = false;
    notes->height = below + 1;
    return true;
}

nd_rule *nd_rules_compile(nd_compiler *c, const nd_json *schema, const nd_path *path) {
    c->root = schema;
    c->root_path = path;
    c->targets = c->children = (nd_table){0};
    c->first_target = c->last_target = NULL;

    nd_rule *root = rule_for(c, schema, path);
    for (nd_target *target = c->first_target; target && nd_compiling(c); target = target->next)
        nd_rule_read(c, target->rule, target->schema, target->path);
    for (nd_target *target = c->first_target; target && nd_compiling(c); target = target->next)
        measure(c, target->rule, 0, target->path);
    return nd_compiling(c) ? root : NULL;
}
