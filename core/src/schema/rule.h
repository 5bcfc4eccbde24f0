/* A schema as the validator sees it: a graph with a node for each subschema. Private to this directory. */
#ifndef ND_RULE_H
#define ND_RULE_H

#include "base/table.h"
#include "schema/format.h"
#include "schema/pattern.h"
#include "schema/schema.h"

/* A set of JSON types. Every value has exactly one. */
enum {
    ND_TYPE_NULL = 1 << 0,
    ND_TYPE_BOOLEAN = 1 << 1,
    ND_TYPE_INTEGER = 1 << 2,
    ND_TYPE_FRACTION = 1 << 3,
    ND_TYPE_STRING = 1 << 4,
    ND_TYPE_ARRAY = 1 << 5,
    ND_TYPE_OBJECT = 1 << 6,
    ND_TYPE_NUMBER = ND_TYPE_INTEGER | ND_TYPE_FRACTION,
    ND_TYPE_ANY = (1 << 7) - 1,
};

unsigned nd_type_of(const nd_json *value);

/* A set of values, under nd_json_equal. Adding returns false if the value was there or memory ran out. */
bool nd_set_add(nd_table *set, nd_arena *arena, const nd_json *value);
bool nd_set_has(const nd_table *set, const nd_json *value);

typedef struct {
    nd_rule **items;
    size_t count;
} nd_rules;

typedef struct {
    const nd_json *value; /* Null when there is no bound. */
    bool exclusive;
} nd_bound;

typedef struct {
    size_t least, most;
} nd_limits;

typedef struct {
    nd_str name;
    nd_rule *rule; /* Null for a name that only `required` lists. */
    bool required;
} nd_property;

/* What only the compiler needs to know of a rule. */
typedef struct nd_notes nd_notes;

struct nd_rule {
    unsigned types;
    bool nullable; /* OpenAPI's keyword: null passes, whatever else the rule says. */
    bool unique_items;

    const nd_json *constant;
    nd_table options; /* The set that `enum` lists; empty without one. */

    nd_bound minimum, maximum;
    const nd_json *multiple_of;

    nd_limits length;
    const nd_pattern *pattern;
    nd_format_check *format;

    nd_limits item_count;
    nd_rules prefix_items;
    nd_rule *items; /* For those after the prefix. */

    nd_limits member_count;
    nd_table properties; /* Of nd_property, by name. */
    size_t required_count;
    nd_rule *other_properties, *property_names;

    nd_rule *reference, *negation;
    nd_rules all_of, any_of, one_of;

    nd_notes *notes; /* Gone once the tool is compiled. */
};

#define ND_UNLIMITED ((nd_limits){0, SIZE_MAX})

/* The rule that every value passes. */
static inline nd_rule nd_rule_open(void) {
    return (nd_rule){
        .types = ND_TYPE_ANY, .length = ND_UNLIMITED, .item_count = ND_UNLIMITED, .member_count = ND_UNLIMITED};
}

#endif
