/* What the stages of compilation share. Private to this directory.
 *
 *   catalogue.c   finds each tool's name and schema, whatever shape it was declared in
 *   keywords.c    reads a schema into rules
 *   reference.c   links `$ref`s, and refuses those that would never finish
 *   shape.c       merges references, intersections and unions into one shape for each place
 *   field.c       turns shapes into fields
 *
 * The first failure is kept in the compiler, and the function that met it returns false or null. */
#ifndef ND_COMPILER_H
#define ND_COMPILER_H

#include "schema/rule.h"

/* A place in a declaration, from the inside out. */
typedef struct nd_path {
    const struct nd_path *parent;
    nd_str name; /* With no data, the step is `index`. */
    size_t index;
} nd_path;

typedef struct nd_shape nd_shape;
typedef struct nd_target nd_target;

struct nd_notes {
    nd_str description, title, format, pattern;
    const nd_json **options; /* Without repeats. */
    size_t option_count;
    nd_property *properties; /* Those of `properties`, then those that only `required` lists. */
    size_t property_count;
    bool beyond_type; /* Some keyword other than `type` restricts the value. */

    bool entered;          /* A walk of the graph is inside this rule. */
    unsigned height;       /* The longest chain of rules that it applies to one value; 0 until known. */
    const nd_shape *shape; /* Once known, unless it depends on where a recursion began. */
};

typedef struct {
    nd_arena *arena;  /* What the catalogue keeps. */
    nd_arena scratch; /* Emptied after each tool. */
    size_t budget;    /* Bytes left to take from either. It bounds time too, since every step takes some. */
    needle_status status;
    needle_error *error;

    /* The tool in hand. */
    nd_str name;
    size_t position; /* From 1; names the tool until `name` is known. */
    const nd_json *root;
    const nd_path *root_path;
    nd_table targets, children;
    nd_target *first_target, *last_target;
} nd_compiler;

/* Records a failure and returns false. `subject` is quoted before `cause`. */
bool nd_refuse(nd_compiler *c, const nd_path *path, const char *cause);
bool nd_refuse_word(nd_compiler *c, const nd_path *path, nd_str subject, const char *cause);

/* Whether all is well so far. Records a failure if an arena has run out. */
bool nd_compiling(nd_compiler *c);

bool nd_spend(nd_compiler *c, size_t bytes);
void *nd_charged_alloc(nd_compiler *c, nd_arena *arena, size_t count, size_t size);
#define ND_KEPT(c, type, count) ((type *)nd_charged_alloc((c), (c)->arena, (count), sizeof(type)))
#define ND_PASSING(c, type, count) ((type *)nd_charged_alloc((c), &(c)->scratch, (count), sizeof(type)))

/* ---- keywords.c ---- */

nd_rule *nd_rule_new(nd_compiler *c);
bool nd_rule_read(nd_compiler *c, nd_rule *rule, const nd_json *schema, const nd_path *path);
bool nd_is_keyword(nd_str name);
unsigned nd_type_named(nd_str name); /* 0 if there is no such type. */

/* ---- reference.c ---- */

/* Reads `schema` and all that it refers to. */
nd_rule *nd_rules_compile(nd_compiler *c, const nd_json *schema, const nd_path *path);

/* The rule that a `$ref` names. It may not have been read yet. */
nd_rule *nd_reference(nd_compiler *c, nd_str uri, const nd_path *path);

/* ---- field.c ---- */

bool nd_parameters_build(nd_compiler *c, nd_rule *rule, nd_field *parameters);

#endif
