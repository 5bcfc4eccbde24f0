/* Compiles tool declarations into two things: the shape to fill, and the rules that a filled value must pass. */
#ifndef ND_SCHEMA_H
#define ND_SCHEMA_H

#include "base/json.h"
#include "needle.h"

typedef struct nd_rule nd_rule;

typedef enum {
    ND_FIELD_STRING, /* Also a field with no type. */
    ND_FIELD_INTEGER,
    ND_FIELD_NUMBER,
    ND_FIELD_BOOLEAN,
    ND_FIELD_CHOICE, /* `enum`, or a union of constants. */
    ND_FIELD_CONST,  /* Its value is options[0]. */
    ND_FIELD_OBJECT, /* With no `properties`, it has no fields. */
    ND_FIELD_ARRAY,  /* Its item is fields[0]. */
    ND_FIELD_OPAQUE, /* Nothing can fill it: `false`, `type: null`, or the point where a `$ref` recurs. */
} nd_field_kind;

/* A place for a value, with references followed and unions merged. A union of objects has the fields of all its
 * branches, required only where all require them. A union of a number and a string is a number with `or_string`. */
typedef struct nd_field {
    nd_field_kind kind;
    nd_str name;        /* Empty for the root and for an array's item. */
    nd_str description; /* Or else its title, if that says more than its name. */
    nd_str format, pattern;
    bool required, nullable, or_string;
    double minimum, maximum; /* Infinite when there is none. They guide conversion; `rule` enforces them. */
    const nd_json **options; /* As declared, without null. */
    size_t option_count;
    struct nd_field *fields; /* As declared. */
    size_t field_count;
    const nd_rule *rule;
} nd_field;

typedef struct {
    nd_str name, description;
    nd_field parameters; /* Always an object. */
    bool allow_text;
    bool confirm;  /* `confirm: true`, or MCP's `destructiveHint: true`. */
    uint64_t hash; /* Of the declaration. */
} nd_tool;

typedef struct {
    nd_tool *tools; /* Sorted by name, so that nothing depends on the order of declaration. */
    size_t count;
} nd_catalogue;

/* `json` is an array of tools, {"tools": [...]}, one tool, or empty. Everything lives in `arena`. */
needle_status nd_catalogue_compile(nd_arena *arena, nd_str json, nd_catalogue *catalogue, needle_error *error);

/* Whether `value` passes the field's schema. False too when `scratch` runs out, which sets `scratch->failed`. */
bool nd_field_accepts(const nd_field *field, const nd_json *value, nd_arena *scratch);

#endif
