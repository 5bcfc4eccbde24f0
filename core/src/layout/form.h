/* A tool as a flat list of slots to fill. A nested object's fields are slots of their own. Each list of objects is a
 * group, filled once for each item; group 0 is the tool itself, filled once for each call. */
#ifndef ND_FORM_H
#define ND_FORM_H

#include "schema/schema.h"
#include "values/values.h"

#define ND_MAX_SLOTS 128

typedef enum {
    ND_COPIED,    /* The words themselves. */
    ND_CONVERTED, /* A number, date or time that the words give. */
    ND_CHOSEN,    /* One of the options. A boolean's are true, then false. */
} nd_slot_kind;

typedef struct {
    nd_slot_kind kind;
    const nd_field *field;  /* The scalar. */
    const nd_field *holder; /* The named field: the scalar, or a list of them. */
    const nd_field *parent; /* The nearest named field around it, or null. */
    nd_str path;            /* Dotted, without indices. */
    nd_want want;
    int group, option_count;
} nd_slot;

typedef struct {
    const nd_field *list; /* Null for group 0. */
    nd_str path;
} nd_group;

typedef struct {
    const nd_tool *tool;
    nd_slot *slots;
    nd_group *groups;
    int slot_count, group_count;
} nd_form;

needle_status nd_form_build(nd_arena *arena, const nd_tool *tool, nd_form *form, needle_error *error);

static inline bool nd_slot_is_list(const nd_slot *slot) {
    return slot->holder != slot->field;
}

/* A copy of an option's value. */
nd_json *nd_slot_option(nd_arena *arena, const nd_slot *slot, int option);

/* `prefix.name`, or `name` at the root. */
nd_str nd_path_join(nd_arena *arena, nd_str prefix, nd_str name);

#endif
