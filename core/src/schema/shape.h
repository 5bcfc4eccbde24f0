/* What can stand in a place, with `$ref`, allOf, anyOf and oneOf worked out. Private to this directory.
 *
 * A shape only guides the filling of a value, so it may allow more than the schema does. Rules have the last word. */
#ifndef ND_SHAPE_H
#define ND_SHAPE_H

#include "schema/compiler.h"

typedef struct {
    nd_str name;
    const nd_shape *shape;
    bool required;
    bool partial; /* Some branch of a union does not speak of it. */
} nd_member;

struct nd_shape {
    /* The values: any of the `open` types, and the `options` besides. Null is never an option; it is open or not. */
    unsigned open;
    const nd_json **options;
    size_t option_count;
    bool constant;   /* The options come from `const`. */
    bool names_null; /* Null was asked for, rather than left open by a schema with no type. */

    nd_str description, title, format, pattern;
    double minimum, maximum;
    const nd_member *members;
    size_t member_count;
    const nd_shape *item; /* Null when nothing is said of items. */
    nd_rule *rule;
};

/* Shapes live in the compiler's scratch, but their options, texts and rules are kept. */
const nd_shape *nd_shape_of(nd_compiler *c, nd_rule *rule);

#endif
