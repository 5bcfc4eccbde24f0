#include "base/decimal.h"
#include "base/utf8.h"
#include "schema/rule.h"

/* Rules within rules, on the stack. A value at the JSON depth limit may pass through eight at each level. */
enum { DEEPEST = 8 * NEEDLE_MAX_JSON_DEPTH };

typedef struct {
    nd_arena *scratch;
    nd_table verdicts; /* By reference and value, so that rules which share others do not multiply the work. */
    unsigned depth;
    bool abandoned; /* Out of memory or stack. No verdict counts after that, since `not` would invert it. */
} validator;

static bool passes(validator *v, const nd_rule *rule, const nd_json *value);

unsigned nd_type_of(const nd_json *value) {
    switch (value->type) {
    case ND_JSON_NULL: return ND_TYPE_NULL;
    case ND_JSON_BOOL: return ND_TYPE_BOOLEAN;
    case ND_JSON_NUMBER: return nd_decimal_is_integer(nd_decimal_of(value->text)) ? ND_TYPE_INTEGER : ND_TYPE_FRACTION;
    case ND_JSON_STRING: return ND_TYPE_STRING;
    case ND_JSON_ARRAY: return ND_TYPE_ARRAY;
    default: return ND_TYPE_OBJECT;
    }
}

static bool within(nd_limits limits, size_t count) {
    return count >= limits.least && count <= limits.most;
}

/* `inward` is 1 for a minimum and -1 for a maximum. */
static bool respects(nd_bound bound, int inward, nd_decimal number) {
    if (!bound.value) return true;
    int order = nd_decimal_compare(number, nd_decimal_of(bound.value->text)) * inward;
    return order > 0 || (order == 0 && !bound.exclusive);
}

/* Not inlined, to keep its large locals out of the recursion. */
__attribute__((noinline)) static bool number_passes(const nd_rule *rule, nd_str literal) {
    nd_decimal number = nd_decimal_of(literal);
    return respects(rule->minimum, 1, number) && respects(rule->maximum, -1, number) &&
           (!rule->multiple_of || nd_decimal_is_multiple(number, nd_decimal_of(rule->multiple_of->text)));
}

static bool string_passes(validator *v, const nd_rule *rule, nd_str text) {
    return within(rule->length, nd_utf8_count(text)) && (!rule->format || rule->format(text)) &&
           (!rule->pattern || nd_pattern_matches(rule->pattern, text, &v->scratch->failed));
}

static bool array_passes(validator *v, const nd_rule *rule, const nd_json *array) {
    if (!within(rule->item_count, array->count)) return false;
    nd_table seen = {0};
    size_t index = 0;
    ND_JSON_EACH(item, array) {
        const nd_rule *inner = index < rule->prefix_items.count ? rule->prefix_items.items[index++] : rule->items;
        if (!passes(v, inner, item) || (rule->unique_items && !nd_set_add(&seen, v->scratch, item))) return false;
    }
    return true;
}

static bool name_passes(validator *v, const nd_rule *rule, nd_str name) {
    if (!rule) return true;
    const nd_json *value = nd_json_string(v->scratch, name); /* Verdicts go by address, so it needs its own. */
    return value && passes(v, rule, value);
}

static bool object_passes(validator *v, const nd_rule *rule, const nd_json *object) {
    if (!within(rule->member_count, object->count)) return false;
    size_t required = 0;
    ND_JSON_EACH(member, object) {
        const nd_property *property = nd_table_get(&rule->properties, member->key);
        required += property && property->required;
        if (!passes(v, property && property->rule ? property->rule : rule->other_properties, member) ||
            !name_passes(v, rule->property_names, member->key))
            return false;
    }
    return required == rule->required_count;
}

static bool own_keywords_pass(validator *v, const nd_rule *rule, const nd_json *value) {
    if (!(rule->types & nd_type_of(value))) return false;
    if (rule->constant && !nd_json_equal(rule->constant, value)) return false;
    if (rule->options.root && !nd_set_has(&rule->options, value)) return false;
    switch (value->type) {
    case ND_JSON_NUMBER: return number_passes(rule, value->text);
    case ND_JSON_STRING: return string_passes(v, rule, value->text);
    case ND_JSON_ARRAY: return array_passes(v, rule, value);
    case ND_JSON_OBJECT: return object_passes(v, rule, value);
    default: return true;
    }
}

static bool reference_passes(validator *v, const nd_rule *target, const nd_json *value) {
    static const bool verdicts[] = {false, true};
    const void *const key[] = {target, value};
    const bool *verdict = nd_table_get(&v->verdicts, ND_BYTES_OF(key));
    if (!verdict) {
        verdict = &verdicts[passes(v, target, value)];
        nd_table_put(&v->verdicts, v->scratch, ND_BYTES_OF(key), (void *)verdict);
    }
    return *verdict;
}

/* Stops counting at `enough`. */
static size_t count_passing(validator *v, nd_rules rules, const nd_json *value, size_t enough) {
    size_t count = 0;
    for (size_t i = 0; i < rules.count && count < enough; i++) count += passes(v, rules.items[i], value);
    return count;
}

static bool applied_rules_pass(validator *v, const nd_rule *rule, const nd_json *value) {
    return (!rule->reference || reference_passes(v, rule->reference, value)) &&
           count_passing(v, rule->all_of, value, SIZE_MAX) == rule->all_of.count &&
           (!rule->any_of.count || count_passing(v, rule->any_of, value, 1) == 1) &&
           (!rule->one_of.count || count_passing(v, rule->one_of, value, 2) == 1) &&
           (!rule->negation || !passes(v, rule->negation, value));
}

/* Where there is no rule, anything passes. */
static bool passes(validator *v, const nd_rule *rule, const nd_json *value) {
    if (!rule || (rule->nullable && value->type == ND_JSON_NULL)) return true;
    v->abandoned |= v->depth == DEEPEST || v->scratch->failed;
    if (v->abandoned) return false;
    v->depth++;
    bool passed = own_keywords_pass(v, rule, value) && applied_rules_pass(v, rule, value);
    v->depth--;
    return passed;
}

bool nd_field_accepts(const nd_field *field, const nd_json *value, nd_arena *scratch) {
    validator v = {.scratch = scratch};
    return value && passes(&v, field->rule, value) && !v.abandoned && !scratch->failed;
}
