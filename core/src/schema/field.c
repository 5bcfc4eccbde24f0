#include "schema/shape.h"

/* Passes over spaces and ASCII punctuation. */
static size_t next_letter(nd_str text, size_t at) {
    while (at < text.length && (uint8_t)text.data[at] < 0x80 && !nd_is_alphanumeric_at(text, at)) at++;
    return at;
}

/* Generators title the property `room_name` "Room Name", which says nothing new. */
static bool restates(nd_str title, nd_str name) {
    for (size_t i = 0, j = 0;; i++, j++) {
        i = next_letter(title, i);
        j = next_letter(name, j);
        if (i == title.length || j == name.length) return i == title.length;
        if (nd_to_lower(title.data[i]) != nd_to_lower(name.data[j])) return false;
    }
}

/* Where several types would do, the field takes the one that words fill most directly. */
static nd_field_kind kind_of(const nd_shape *shape, bool nullable) {
    if ((shape->open | ND_TYPE_NULL) == ND_TYPE_ANY)
        return shape->member_count ? ND_FIELD_OBJECT : shape->item ? ND_FIELD_ARRAY : ND_FIELD_STRING;
    if (shape->open & ND_TYPE_FRACTION) return ND_FIELD_NUMBER;
    if (shape->open & ND_TYPE_INTEGER) return ND_FIELD_INTEGER;
    if (shape->open & ND_TYPE_STRING) return ND_FIELD_STRING;
    if (shape->option_count == 1 && shape->constant && !nullable) return ND_FIELD_CONST;
    if (shape->option_count) return ND_FIELD_CHOICE;
    if (shape->open & ND_TYPE_BOOLEAN) return ND_FIELD_BOOLEAN;
    if (shape->open & ND_TYPE_ARRAY) return ND_FIELD_ARRAY;
    return shape->open & ND_TYPE_OBJECT ? ND_FIELD_OBJECT : ND_FIELD_OPAQUE;
}

static bool allows_string(const nd_shape *shape) {
    for (size_t i = 0; i < shape->option_count; i++)
        if (shape->options[i]->type == ND_JSON_STRING) return true;
    return shape->open & ND_TYPE_STRING;
}

/* In a union with constants, a boolean is two more of them. */
static bool build_options(nd_compiler *c, const nd_shape *shape, nd_field *field) {
    field->options = shape->options;
    field->option_count = shape->option_count;
    if (!(shape->open & ND_TYPE_BOOLEAN)) return true;

    if (!(field->options = ND_KEPT(c, const nd_json *, shape->option_count + 2))) return false;
    field->options[0] = nd_json_bool(c->arena, true);
    field->options[1] = nd_json_bool(c->arena, false);
    field->option_count = 2;
    for (size_t i = 0; i < shape->option_count; i++)
        if (shape->options[i]->type != ND_JSON_BOOL) field->options[field->option_count++] = shape->options[i];
    return nd_compiling(c);
}

static nd_str or_empty(nd_str text) {
    return text.length ? text : ND_STR("");
}

static nd_field describe(const nd_shape *shape, nd_str name) {
    bool titled = !shape->description.length && !restates(shape->title, name);
    bool nullable = shape->names_null && shape->open & ND_TYPE_NULL;
    return (nd_field){.kind = kind_of(shape, nullable),
                      .name = name,
                      .description = or_empty(titled ? shape->title : shape->description),
                      .format = or_empty(shape->format),
                      .pattern = or_empty(shape->pattern),
                      .nullable = nullable,
                      .minimum = shape->minimum,
                      .maximum = shape->maximum,
                      .rule = shape->rule};
}

static bool build_contents(nd_compiler *c, const nd_shape *shape, nd_field *field, unsigned depth);

static bool build_children(nd_compiler *c, const nd_member *members, size_t count, nd_field *field, unsigned depth) {
    if (depth == NEEDLE_MAX_JSON_DEPTH) return nd_refuse(c, c->root_path, "describes a value more than 64 deep");
    if (!(field->fields = ND_KEPT(c, nd_field, count))) return false;
    field->field_count = count;
    for (size_t i = 0; i < count; i++) {
        field->fields[i] = describe(members[i].shape, members[i].name);
        field->fields[i].required = members[i].required;
        if (!build_contents(c, members[i].shape, &field->fields[i], depth + 1)) return false;
    }
    return true;
}

static bool build_item(nd_compiler *c, const nd_shape *shape, nd_field *field, unsigned depth) {
    nd_member item = {.name = ND_STR(""), .shape = shape->item};
    if (!item.shape) {
        nd_rule *anything = nd_rule_new(c);
        item.shape = anything ? nd_shape_of(c, anything) : NULL;
    }
    return item.shape && build_children(c, &item, 1, field, depth);
}

static bool build_contents(nd_compiler *c, const nd_shape *shape, nd_field *field, unsigned depth) {
    switch (field->kind) {
    case ND_FIELD_INTEGER:
    case ND_FIELD_NUMBER: field->or_string = allows_string(shape); return true;
    case ND_FIELD_CHOICE:
    case ND_FIELD_CONST: return build_options(c, shape, field);
    case ND_FIELD_OBJECT: return build_children(c, shape->members, shape->member_count, field, depth);
    case ND_FIELD_ARRAY: return build_item(c, shape, field, depth);
    default: return true;
    }
}

bool nd_parameters_build(nd_compiler *c, nd_rule *rule, nd_field *parameters) {
    const nd_shape *shape = nd_shape_of(c, rule);
    if (!shape) return false;
    if (!(shape->open & ND_TYPE_OBJECT))
        return nd_refuse(c, c->root_path, "must describe an object, with a property for each argument");
    *parameters = describe(shape, c->name);
    parameters->kind = ND_FIELD_OBJECT;
    parameters->name = ND_STR("");
    parameters->required = true;
    parameters->nullable = false;
    return build_contents(c, shape, parameters, 0);
}
