/* Finds each tool's name, flags and schema, in whichever of the usual shapes it was declared. */
#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "schema/compiler.h"

/* A tool may take memory in proportion to its JSON, and beyond that from a reserve that all tools share. That is room
 * for any schema written out in full, while one whose references multiply at every level soon runs out. */
enum { BUDGET_PER_BYTE = 256, RESERVE = 16 << 20 };

/* A member that is present and not null. */
static const nd_json *given(const nd_json *object, const char *key) {
    const nd_json *value = nd_json_get(object, key);
    return value && value->type != ND_JSON_NULL ? value : NULL;
}

static bool refuse_member(nd_compiler *c, const nd_json *member, const char *cause) {
    return nd_refuse(c, &(nd_path){.name = member->key}, cause);
}

static bool is_among(nd_str word, const char *const *words) {
    while (*words && !nd_str_is(word, *words)) words++;
    return *words != NULL;
}

static bool read_text(nd_compiler *c, const nd_json *object, const char *key, nd_str *text) {
    const nd_json *value = given(object, key);
    if (value && value->type != ND_JSON_STRING) return refuse_member(c, value, "must be a string");
    if (value && !text->length) *text = nd_arena_copy(c->arena, value->text);
    return nd_compiling(c);
}

static bool read_flag(nd_compiler *c, const nd_json *object, const char *key, bool *flag) {
    const nd_json *value = given(object, key);
    if (value && value->type != ND_JSON_BOOL) return refuse_member(c, value, "must be true or false");
    *flag |= value && value->boolean;
    return true;
}

/* ---- Parameters ---- */

static bool is_extension(nd_str key) {
    return (key.length && key.data[0] == '$') || (key.length > 1 && key.data[0] == 'x' && key.data[1] == '-');
}

/* Whether `schema` is {"city": {...}, "days": {...}}, and cannot be read as an object's schema. */
static bool is_bare_map(const nd_json *schema) {
    static const char *const object_keywords[] = {"properties",
                                                  "additionalProperties",
                                                  "patternProperties",
                                                  "unevaluatedProperties",
                                                  "propertyNames",
                                                  "dependentRequired",
                                                  "dependentSchemas",
                                                  "definitions",
                                                  "not",
                                                  "if",
                                                  NULL};
    ND_JSON_EACH(member, schema) {
        if (member->type != ND_JSON_OBJECT || is_extension(member->key) || is_among(member->key, object_keywords))
            return false;
    }
    return schema->type == ND_JSON_OBJECT && schema->count;
}

/* A parameter written beside the keywords would be taken for an annotation, and never filled. */
static bool check_no_strays(nd_compiler *c, const nd_json *schema, const nd_path *path) {
    static const char *const annotations[] = {"default", "example", "definitions", NULL};
    if (given(schema, "type") && given(schema, "properties")) return true;
    ND_JSON_EACH(member, schema) {
        if (nd_is_keyword(member->key) || is_extension(member->key) || is_among(member->key, annotations)) continue;
        if (given(member, "type") || (member->type == ND_JSON_STRING && nd_type_named(member->text)))
            return nd_refuse_word(c, path, member->key, "looks like a parameter: put its schema under \"properties\"");
    }
    return true;
}

/* Leaves `schema` null for a tool with no parameters. */
static bool find_schema(nd_compiler *c, const nd_json *declaration, const nd_json **schema) {
    static const char *const names[] = {"parameters", "input_schema", "inputSchema", NULL};
    static const char *const slips[] = {"properties", "params", "arguments", "args", "schema", NULL};
    const nd_json *slip = NULL;
    *schema = NULL;
    ND_JSON_EACH(member, declaration) {
        if (member->type == ND_JSON_NULL) continue;
        if (is_among(member->key, slips)) slip = member;
        if (!is_among(member->key, names)) continue;
        if (*schema) return refuse_member(c, member, "the tool already has a schema for its parameters");
        *schema = member;
    }
    return *schema || !slip || refuse_member(c, slip, "a tool's schema belongs under \"parameters\"");
}

static bool read_parameters(nd_compiler *c, const nd_json *declaration, nd_field *parameters) {
    const nd_json *schema;
    if (!find_schema(c, declaration, &schema)) return false;
    nd_path path = {.name = schema ? schema->key : ND_STR("parameters")};
    if (!schema || is_bare_map(schema)) {
        nd_json *wrapper = nd_json_new(&c->scratch, ND_JSON_OBJECT);
        nd_json_set(wrapper, "properties", nd_json_copy(&c->scratch, schema));
        schema = wrapper;
    }
    if (!nd_compiling(c) || !check_no_strays(c, schema, &path)) return false;
    nd_rule *rule = nd_rules_compile(c, schema, &path);
    bool built = rule && nd_parameters_build(c, rule, parameters);
    c->root_path = NULL;
    return built;
}

/* ---- Tools ---- */

static bool read_name(nd_compiler *c, const nd_json *declaration, nd_tool *tool) {
    if (!read_text(c, declaration, "name", &tool->name)) return false;
    if (!nd_str_trim(tool->name).length) return nd_refuse(c, NULL, "needs a name that is not empty");
    for (size_t i = 0; i < tool->name.length; i++)
        if ((uint8_t)tool->name.data[i] < ' ') return nd_refuse(c, NULL, "its name holds a control character");
    c->name = tool->name;
    return true;
}

static bool check_kind(nd_compiler *c, const nd_json *entry) {
    static const char *const kinds[] = {"function", "custom", NULL};
    const nd_json *type = given(entry, "type");
    return !type || is_among(type->text, kinds) || refuse_member(c, type, "must be \"function\"");
}

static bool read_flags(nd_compiler *c, const nd_json *object, nd_tool *tool) {
    return read_flag(c, object, "allow_text", &tool->allow_text) && read_flag(c, object, "confirm", &tool->confirm) &&
           read_flag(c, given(object, "annotations"), "destructiveHint", &tool->confirm);
}

/* Hashes the tool's text, since the order of properties is part of a declaration, and grants its budget. */
static bool weigh_entry(nd_compiler *c, const nd_json *entry, uint64_t *hash) {
    nd_buffer text = {0};
    nd_json_write(&text, entry);
    *hash = nd_hash(nd_buffer_str(&text));
    c->budget += ND_MIN(text.length, SIZE_MAX / 2 / BUDGET_PER_BYTE) * BUDGET_PER_BYTE;
    c->scratch.failed |= text.failed;
    nd_buffer_free(&text);
    return nd_compiling(c);
}

static bool read_tool(nd_compiler *c, const nd_json *entry, nd_tool *tool) {
    const nd_json *wrapped = given(entry, "function"), *declaration = wrapped ? wrapped : entry;
    if (declaration->type != ND_JSON_OBJECT) return nd_refuse(c, NULL, "must be an object with a name");
    tool->description = ND_STR("");
    if (!read_name(c, declaration, tool) || !check_kind(c, entry) || !read_flags(c, entry, tool) ||
        !read_flags(c, declaration, tool) || !read_text(c, declaration, "description", &tool->description) ||
        !read_text(c, declaration, "title", &tool->description))
        return false;
    return weigh_entry(c, entry, &tool->hash) && read_parameters(c, declaration, &tool->parameters);
}

static int by_name(const void *a, const void *b) {
    return nd_str_compare(((const nd_tool *)a)->name, ((const nd_tool *)b)->name);
}

static bool read_tools(nd_compiler *c, const nd_json *first, size_t count, nd_catalogue *catalogue) {
    nd_tool *tools = ND_KEPT(c, nd_tool, count);
    if (!tools) return false;
    for (size_t i = 0; i < count; i++, first = first->next) {
        c->name = (nd_str){0};
        c->position = i + 1;
        size_t reserve = c->budget;
        if (!read_tool(c, first, &tools[i])) return false;
        c->budget = ND_MIN(c->budget, reserve);
        nd_arena_reset(&c->scratch);
    }
    qsort(tools, count, sizeof *tools, by_name);
    for (size_t i = 1; i < count; i++) {
        c->name = tools[i].name;
        if (nd_str_equal(tools[i - 1].name, c->name)) return nd_refuse(c, NULL, "duplicate name: it is declared twice");
    }
    *catalogue = (nd_catalogue){tools, count};
    return true;
}

static needle_status read_document(nd_compiler *c, const nd_json *document, nd_catalogue *catalogue) {
    const nd_json *list = nd_json_get(document, "tools");
    if (!list) list = document;
    bool lone = list == document && document->type == ND_JSON_OBJECT;
    if (!lone && list->type != ND_JSON_ARRAY)
        return nd_fail(c->error, NEEDLE_INVALID_SCHEMA, "tools: must be an array of tools");
    if (!lone && list->count > NEEDLE_MAX_TOOLS)
        return nd_fail(c->error, NEEDLE_INVALID_SCHEMA, "tools: there are %zu, and the limit is %d", list->count,
                       NEEDLE_MAX_TOOLS);
    read_tools(c, lone ? document : list->first, lone ? 1 : list->count, catalogue);
    nd_compiling(c);
    return c->status;
}

needle_status nd_catalogue_compile(nd_arena *arena, nd_str json, nd_catalogue *catalogue, needle_error *error) {
    *catalogue = (nd_catalogue){0};
    if (!nd_str_trim(json).length) return NEEDLE_OK;

    nd_compiler c = {.arena = arena, .budget = RESERVE, .error = error};
    nd_arena source = {0};
    nd_json_error fault;
    const nd_json *document = nd_json_parse(&source, json, &fault);
    needle_status status;
    if (document)
        status = read_document(&c, document, catalogue);
    else if (source.failed)
        status = nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory while reading the tools");
    else
        status = nd_fail(error, NEEDLE_INVALID_SCHEMA, "tools: invalid JSON at line %zu, column %zu: %s", fault.line,
                         fault.column, fault.cause);
    nd_arena_free(&source);
    nd_arena_free(&c.scratch);
    return status;
}
