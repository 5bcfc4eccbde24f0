#include "layout/form.h"

#include "base/error.h"

nd_str nd_path_join(nd_arena *arena, nd_str prefix, nd_str name) {
    if (!prefix.length) return name;
    size_t length = prefix.length + 1 + name.length;
    char *path = ND_NEW(arena, char, length);
    if (!path) return name;
    memcpy(path, prefix.data, prefix.length);
    path[prefix.length] = '.';
    if (name.length) memcpy(path + prefix.length + 1, name.data, name.length);
    return (nd_str){path, length};
}

nd_json *nd_slot_option(nd_arena *arena, const nd_slot *slot, int option) {
    if (slot->field->kind == ND_FIELD_BOOLEAN) return nd_json_bool(arena, option == 0);
    return nd_json_copy(arena, slot->field->options[option]);
}

static bool is_scalar(const nd_field *field) {
    return field->kind <= ND_FIELD_CHOICE;
}

static nd_slot slot_of(const nd_tool *tool, const nd_field *holder, const nd_field *field) {
    nd_slot slot = {.kind = ND_CHOSEN, .field = field, .holder = holder};
    if (field->kind == ND_FIELD_BOOLEAN || field->kind == ND_FIELD_CHOICE) {
        slot.option_count = field->kind == ND_FIELD_BOOLEAN ? 2 : (int)field->option_count;
        return slot;
    }
    nd_parameter parameter = {
        .type = field->kind == ND_FIELD_INTEGER  ? ND_WANT_INTEGER
                : field->kind == ND_FIELD_NUMBER ? ND_WANT_NUMBER
                                                 : ND_WANT_TEXT,
        .name = holder->name,
        .description = holder->description.length ? holder->description : field->description,
        .format = field->format,
        .pattern = field->pattern,
        .minimum = field->minimum,
        .maximum = field->maximum,
        .tool = tool->name,
    };
    slot.want = nd_want_of(&parameter);
    slot.kind = slot.want.kind == ND_WANT_TEXT ? ND_COPIED : ND_CONVERTED;
    return slot;
}

/* Counts the slots and groups under `object`, and records them too once the form has room. */
static void collect(nd_arena *arena, nd_form *form, const nd_field *object, const nd_field *parent, nd_str prefix,
                    int group) {
    for (size_t i = 0; i < object->field_count; i++) {
        const nd_field *field = &object->fields[i];
        const nd_field *item = field->kind == ND_FIELD_ARRAY ? field->fields : field;
        nd_str path = form->slots ? nd_path_join(arena, prefix, field->name) : prefix;
        if (is_scalar(item)) {
            if (form->slots) {
                nd_slot *slot = &form->slots[form->slot_count];
                *slot = slot_of(form->tool, field, item);
                slot->parent = parent, slot->path = path, slot->group = group;
            }
            form->slot_count++;
        } else if (field->kind == ND_FIELD_OBJECT) {
            collect(arena, form, field, field, path, group);
        } else if (item->kind == ND_FIELD_OBJECT && item->field_count && group == 0) {
            if (form->slots) form->groups[form->group_count] = (nd_group){field, path};
            collect(arena, form, item, field, path, form->group_count++);
        }
    }
}

static bool names_a_unit(const nd_slot *slot) {
    nd_str name = slot->holder->name;
    if (name.length && nd_to_lower(name.data[name.length - 1]) == 's') name.length--;
    return slot->kind != ND_CONVERTED && name.length >= 4 &&
           nd_str_equal_fold(nd_str_slice(name, (nd_range){name.length - 4, name.length}), ND_STR("unit"));
}

/* Beside a parameter that takes the unit, a number stays as spoken, whatever unit its description mentions. */
static void leave_units_to_their_slot(nd_form *form) {
    bool has_unit = false;
    for (int i = 0; i < form->slot_count; i++) has_unit |= names_a_unit(&form->slots[i]);
    for (nd_slot *slot = form->slots; has_unit && slot < form->slots + form->slot_count; slot++) {
        nd_parameter by_name = {slot->want.kind, slot->holder->name, .minimum = slot->field->minimum,
                                .maximum = slot->field->maximum};
        if (slot->field->kind != ND_FIELD_STRING && slot->want.unit) slot->want.unit = nd_want_of(&by_name).unit;
    }
}

needle_status nd_form_build(nd_arena *arena, const nd_tool *tool, nd_form *form, needle_error *error) {
    nd_form size = {.group_count = 1};
    collect(arena, &size, &tool->parameters, NULL, ND_STR(""), 0);
    if (size.slot_count > ND_MAX_SLOTS || size.group_count > ND_MAX_SLOTS)
        return nd_fail(error, NEEDLE_INVALID_SCHEMA, "tool \"%.*s\": it has %d parameters in all, and the limit is %d",
                       (int)tool->name.length, tool->name.data, ND_MAX(size.slot_count, size.group_count),
                       ND_MAX_SLOTS);
    *form = (nd_form){tool, ND_NEW(arena, nd_slot, size.slot_count), ND_NEW(arena, nd_group, size.group_count), 0, 1};
    if (!arena->failed) collect(arena, form, &tool->parameters, NULL, ND_STR(""), 0);
    if (arena->failed) return nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory");
    leave_units_to_their_slot(form);
    return NEEDLE_OK;
}
