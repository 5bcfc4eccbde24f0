/* Reads one schema, keyword by keyword, into a rule. */
#include "base/decimal.h"
#include "schema/compiler.h"

/* A keyword that is being read. */
typedef struct {
    nd_compiler *c;
    nd_rule *rule;
    const nd_json *schema, *value;
    const nd_path *path;
    void *slot; /* The member of `rule` that the table gives for it. */
} keyword;

static bool expect(const keyword *k, nd_json_type type) {
    static const char *const causes[] = {
        [ND_JSON_BOOL] = "must be true or false", [ND_JSON_NUMBER] = "must be a number",
        [ND_JSON_STRING] = "must be a string",    [ND_JSON_ARRAY] = "must be an array",
        [ND_JSON_OBJECT] = "must be an object",
    };
    return k->value->type == type || nd_refuse(k->c, k->path, causes[type]);
}

static bool expect_list(const keyword *k) {
    return expect(k, ND_JSON_ARRAY) && (k->value->count || nd_refuse(k->c, k->path, "must not be empty"));
}

static bool is_true(const nd_json *value) {
    return value && value->type == ND_JSON_BOOL && value->boolean;
}

static int compare(const nd_json *a, const nd_json *b) {
    return nd_decimal_compare(nd_decimal_of(a->text), nd_decimal_of(b->text));
}

nd_rule *nd_rule_new(nd_compiler *c) {
    nd_rule *rule = ND_KEPT(c, nd_rule, 1);
    if (!rule) return NULL;
    *rule = nd_rule_open();
    return (rule->notes = ND_PASSING(c, nd_notes, 1)) ? rule : NULL;
}

static nd_rule *subschema(nd_compiler *c, const nd_json *schema, const nd_path *path) {
    nd_rule *rule = nd_rule_new(c);
    return rule && nd_rule_read(c, rule, schema, path) ? rule : NULL;
}

/* ---- Any type ---- */

unsigned nd_type_named(nd_str name) {
    static const struct {
        const char *name;
        unsigned types;
    } names[] = {
        {"string", ND_TYPE_STRING}, {"str", ND_TYPE_STRING},   {"integer", ND_TYPE_INTEGER}, {"int", ND_TYPE_INTEGER},
        {"number", ND_TYPE_NUMBER}, {"float", ND_TYPE_NUMBER}, {"boolean", ND_TYPE_BOOLEAN}, {"bool", ND_TYPE_BOOLEAN},
        {"object", ND_TYPE_OBJECT}, {"dict", ND_TYPE_OBJECT},  {"array", ND_TYPE_ARRAY},     {"list", ND_TYPE_ARRAY},
        {"tuple", ND_TYPE_ARRAY},   {"null", ND_TYPE_NULL},    {"any", ND_TYPE_ANY},
    };
    for (size_t i = 0; i < ND_COUNT(names); i++)
        if (nd_str_equal_fold(name, nd_str_of(names[i].name))) return names[i].types;
    return 0;
}

static bool add_type(const keyword *k, const nd_json *name) {
    if (name->type != ND_JSON_STRING) return nd_refuse(k->c, k->path, "must be a type's name, or an array of them");
    unsigned types = nd_type_named(name->text);
    k->rule->types |= types;
    return types || nd_refuse_word(k->c, k->path, name->text, "is not a type");
}

static bool read_type(const keyword *k) {
    k->rule->types = 0;
    if (k->value->type != ND_JSON_ARRAY) return add_type(k, k->value);
    ND_JSON_EACH(name, k->value) {
        if (!add_type(k, name)) return false;
    }
    return expect_list(k);
}

static bool read_text(const keyword *k, nd_str *text) {
    if (!expect(k, ND_JSON_STRING) || !nd_spend(k->c, k->value->text.length)) return false;
    *text = nd_arena_copy(k->c->arena, k->value->text);
    return nd_compiling(k->c);
}

static bool read_description(const keyword *k) {
    return read_text(k, &k->rule->notes->description);
}

static bool read_title(const keyword *k) {
    return read_text(k, &k->rule->notes->title);
}

static bool read_flag(const keyword *k) {
    *(bool *)k->slot = is_true(k->value);
    return expect(k, ND_JSON_BOOL);
}

static bool read_value(const keyword *k) {
    return (*(const nd_json **)k->slot = nd_json_copy(k->c->arena, k->value)) != NULL;
}

static bool read_enum(const keyword *k) {
    nd_notes *notes = k->rule->notes;
    if (!expect_list(k) || !(notes->options = ND_KEPT(k->c, const nd_json *, k->value->count))) return false;
    ND_JSON_EACH(item, k->value) {
        const nd_json *option = nd_json_copy(k->c->arena, item);
        if (!option) return false;
        if (nd_set_add(&k->rule->options, k->c->arena, option)) notes->options[notes->option_count++] = option;
    }
    return true;
}

static bool read_rule(const keyword *k) {
    return (*(nd_rule **)k->slot = subschema(k->c, k->value, k->path)) != NULL;
}

static bool read_rules(const keyword *k) {
    nd_rules *rules = k->slot;
    if (!expect_list(k) || !(rules->items = ND_KEPT(k->c, nd_rule *, k->value->count))) return false;
    ND_JSON_EACH(schema, k->value) {
        nd_path path = {k->path, .index = rules->count};
        if (!(rules->items[rules->count++] = subschema(k->c, schema, &path))) return false;
    }
    return true;
}

static bool read_reference(const keyword *k) {
    return expect(k, ND_JSON_STRING) && (k->rule->reference = nd_reference(k->c, k->value->text, k->path));
}

static bool read_count(const keyword *k) {
    if (!expect(k, ND_JSON_NUMBER)) return false;
    if (k->value->number < 0 || nd_type_of(k->value) != ND_TYPE_INTEGER)
        return nd_refuse(k->c, k->path, "must be a whole number, zero or more");
    *(size_t *)k->slot = (size_t)ND_MIN(k->value->number, (double)INT32_MAX);
    return true;
}

static bool read_unsupported(const keyword *k) {
    return nd_refuse_word(k->c, k->path->parent, k->value->key, "is not supported, and cannot be ignored safely");
}

/* ---- Numbers and strings ---- */

/* Of an inclusive and an exclusive bound on the same side, the tighter stays. */
static bool tighten(const keyword *k, bool exclusive) {
    nd_bound *bound = k->slot;
    if (!expect(k, ND_JSON_NUMBER)) return false;
    int inward = bound == &k->rule->minimum ? 1 : -1;
    int order = bound->value ? compare(k->value, bound->value) * inward : 1;
    if (order > 0 || (order == 0 && exclusive)) *bound = (nd_bound){nd_json_copy(k->c->arena, k->value), exclusive};
    return bound->value != NULL;
}

/* In draft 4, exclusiveMinimum and exclusiveMaximum are flags on the plain bounds. */
static bool read_bound(const keyword *k) {
    const char *flag = k->slot == &k->rule->minimum ? "exclusiveMinimum" : "exclusiveMaximum";
    return tighten(k, is_true(nd_json_get(k->schema, flag)));
}

static bool read_exclusive_bound(const keyword *k) {
    return k->value->type == ND_JSON_BOOL || tighten(k, true);
}

static bool read_multiple(const keyword *k) {
    if (!expect(k, ND_JSON_NUMBER)) return false;
    nd_decimal divisor = nd_decimal_of(k->value->text);
    if (divisor.negative || !nd_decimal_length(divisor)) return nd_refuse(k->c, k->path, "must be above zero");
    if (nd_decimal_length(divisor) > ND_DIVISOR_DIGITS)
        return nd_refuse(k->c, k->path, "has more than 18 significant digits");
    return read_value(k);
}

static bool read_pattern(const keyword *k) {
    const char *cause;
    if (!read_text(k, &k->rule->notes->pattern)) return false;
    k->rule->pattern = nd_pattern_compile(k->c->arena, k->value->text, &cause);
    return k->rule->pattern ? nd_spend(k->c, nd_pattern_cost(k->rule->pattern)) : nd_refuse(k->c, k->path, cause);
}

static bool read_format(const keyword *k) {
    k->rule->format = nd_format_named(k->value->text);
    return read_text(k, &k->rule->notes->format);
}

/* ---- Arrays and objects ---- */

/* Before draft 2020-12, a tuple was an array under `items`, and `additionalItems` covered what follows it. */
static bool read_items(const keyword *k) {
    if (k->value->type != ND_JSON_ARRAY) return read_rule(k);
    if (k->rule->prefix_items.count) return nd_refuse(k->c, k->path, "must be one schema beside prefixItems");
    keyword tuple = *k;
    tuple.slot = &k->rule->prefix_items;
    return read_rules(&tuple);
}

static bool read_additional_items(const keyword *k) {
    const nd_json *items = nd_json_get(k->schema, "items");
    return !items || items->type != ND_JSON_ARRAY || read_rule(k);
}

/* The entry for `name`, which is made if there is none. */
static nd_property *property_named(const keyword *k, nd_str name) {
    nd_notes *notes = k->rule->notes;
    nd_property *property = nd_table_get(&k->rule->properties, name);
    if (property) return property;
    if (!notes->properties) {
        const nd_json *declared = nd_json_get(k->schema, "properties"), *required = nd_json_get(k->schema, "required");
        size_t most = (declared ? declared->count : 0) + (required ? required->count : 0);
        if (!(notes->properties = ND_KEPT(k->c, nd_property, most))) return NULL;
    }
    property = &notes->properties[notes->property_count++];
    property->name = nd_arena_copy(k->c->arena, name);
    void **place = nd_table_place(&k->rule->properties, k->c->arena, property->name);
    return nd_compiling(k->c) ? (*place = property) : NULL;
}

static void require(nd_rule *rule, nd_property *property) {
    rule->required_count += !property->required;
    property->required = true;
}

static bool read_properties(const keyword *k) {
    if (!expect(k, ND_JSON_OBJECT)) return false;
    ND_JSON_EACH(schema, k->value) {
        nd_path path = {k->path, .name = schema->key};
        nd_property *property = property_named(k, schema->key);
        if (!property || !(property->rule = subschema(k->c, schema, &path))) return false;
        if (is_true(nd_json_get(schema, "required"))) require(k->rule, property);
    }
    return true;
}

static bool read_required(const keyword *k) {
    if (k->value->type == ND_JSON_BOOL) return true; /* A property's own flag, which its parent has read. */
    if (!expect(k, ND_JSON_ARRAY)) return false;
    bool closed = k->rule->other_properties && !k->rule->other_properties->types;
    ND_JSON_EACH(name, k->value) {
        if (name->type != ND_JSON_STRING) return nd_refuse(k->c, k->path, "must list names");
        nd_property *property = property_named(k, name->text);
        if (!property) return false;
        if (closed && !property->rule)
            return nd_refuse_word(k->c, k->path, name->text, "is not among the properties, and no others are allowed");
        require(k->rule, property);
    }
    return true;
}

/* ---- The whole schema ---- */

#define SLOT(member) offsetof(nd_rule, member)

/* Keywords are read in this order, whatever order they are written in. */
static const struct {
    const char *name;
    bool (*read)(const keyword *);
    size_t slot;
} keywords[] = {
    {"description", read_description, 0},
    {"title", read_title, 0},
    {"type", read_type, 0},
    {"nullable", read_flag, SLOT(nullable)},
    {"const", read_value, SLOT(constant)},
    {"enum", read_enum, 0},
    {"minimum", read_bound, SLOT(minimum)},
    {"maximum", read_bound, SLOT(maximum)},
    {"exclusiveMinimum", read_exclusive_bound, SLOT(minimum)},
    {"exclusiveMaximum", read_exclusive_bound, SLOT(maximum)},
    {"multipleOf", read_multiple, SLOT(multiple_of)},
    {"minLength", read_count, SLOT(length.least)},
    {"maxLength", read_count, SLOT(length.most)},
    {"pattern", read_pattern, 0},
    {"format", read_format, 0},
    {"minItems", read_count, SLOT(item_count.least)},
    {"maxItems", read_count, SLOT(item_count.most)},
    {"uniqueItems", read_flag, SLOT(unique_items)},
    {"prefixItems", read_rules, SLOT(prefix_items)},
    {"items", read_items, SLOT(items)},
    {"additionalItems", read_additional_items, SLOT(items)},
    {"minProperties", read_count, SLOT(member_count.least)},
    {"maxProperties", read_count, SLOT(member_count.most)},
    {"properties", read_properties, 0},
    {"additionalProperties", read_rule, SLOT(other_properties)},
    {"propertyNames", read_rule, SLOT(property_names)},
    {"required", read_required, 0},
    {"$ref", read_reference, 0},
    {"allOf", read_rules, SLOT(all_of)},
    {"anyOf", read_rules, SLOT(any_of)},
    {"oneOf", read_rules, SLOT(one_of)},
    {"not", read_rule, SLOT(negation)},
    {"if", read_unsupported, 0},
    {"then", read_unsupported, 0},
    {"else", read_unsupported, 0},
    {"contains", read_unsupported, 0},
    {"minContains", read_unsupported, 0},
    {"maxContains", read_unsupported, 0},
    {"unevaluatedItems", read_unsupported, 0},
    {"unevaluatedProperties", read_unsupported, 0},
    {"patternProperties", read_unsupported, 0},
    {"dependencies", read_unsupported, 0},
    {"dependentRequired", read_unsupported, 0},
    {"dependentSchemas", read_unsupported, 0},
    {"$dynamicRef", read_unsupported, 0},
    {"$recursiveRef", read_unsupported, 0},
    {"divisibleBy", read_unsupported, 0},
    {"disallow", read_unsupported, 0},
    {"extends", read_unsupported, 0},
};

/* The keywords before this one in the table restrict nothing but the type. */
enum { FIRST_RESTRICTION = 3 };

bool nd_is_keyword(nd_str name) {
    for (size_t i = 0; i < ND_COUNT(keywords); i++)
        if (nd_str_is(name, keywords[i].name)) return true;
    return false;
}

/* Why the rule cannot be what its author meant, or null. */
static const char *contradiction(const nd_rule *rule) {
    if (rule->minimum.value && rule->maximum.value) {
        int order = compare(rule->minimum.value, rule->maximum.value);
        if (order > 0) return "minimum is above maximum";
        if (order == 0 && (rule->minimum.exclusive || rule->maximum.exclusive))
            return "no number lies between minimum and maximum";
    }
    if (rule->length.least > rule->length.most) return "minLength is above maxLength";
    if (rule->item_count.least > rule->item_count.most) return "minItems is above maxItems";
    if (rule->member_count.least > rule->member_count.most) return "minProperties is above maxProperties";
    if (rule->required_count > rule->member_count.most) return "more properties are required than maxProperties allows";

    unsigned allowed = rule->types | (rule->nullable ? ND_TYPE_NULL : 0), listed = 0;
    for (size_t i = 0; i < rule->notes->option_count; i++) listed |= nd_type_of(rule->notes->options[i]);
    if (listed && !(listed & allowed)) return "no value of enum has the declared type";
    if (rule->constant && !(nd_type_of(rule->constant) & allowed)) return "const does not have the declared type";
    if (rule->constant && listed && !nd_set_has(&rule->options, rule->constant)) return "const is not in enum";
    return NULL;
}

bool nd_rule_read(nd_compiler *c, nd_rule *rule, const nd_json *schema, const nd_path *path) {
    if (schema->type == ND_JSON_BOOL) {
        rule->types = schema->boolean ? ND_TYPE_ANY : 0;
        return true;
    }
    if (schema->type != ND_JSON_OBJECT) return nd_refuse(c, path, "must be a schema, such as {\"type\": \"string\"}");

    for (size_t i = 0; i < ND_COUNT(keywords); i++) {
        nd_path step = {path, .name = nd_str_of(keywords[i].name)};
        const nd_json *value = nd_json_member(schema, step.name);
        /* Serialisers write null for a keyword that is not set. */
        if (!value || (value->type == ND_JSON_NULL && keywords[i].read != read_value)) continue;
        rule->notes->beyond_type |= i >= FIRST_RESTRICTION;
        bool read = keywords[i].read(&(keyword){c, rule, schema, value, &step, (char *)rule + keywords[i].slot});
        if (!nd_compiling(c) || !read) return false;
    }
    const char *cause = contradiction(rule);
    return !cause || nd_refuse(c, path, cause);
}
