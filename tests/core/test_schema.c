/* JSON here is written with single quotes, to spare the backslashes. */
#include <math.h>
#include <stdarg.h>

#include "check.h"
#include "schema/schema.h"

static nd_arena arena;
static nd_buffer draft;
static nd_catalogue catalogue;
static needle_error error;

__attribute__((format(printf, 1, 2))) static void add(const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *c = text; *c; c++) nd_buffer_char(&draft, *c == '\'' ? '"' : *c);
}

/* Takes what has been added so far. */
static nd_str finish(void) {
    nd_str text = nd_arena_copy(&arena, nd_buffer_str(&draft));
    nd_buffer_clear(&draft);
    return text;
}

static bool compiles(const char *ending) {
    add("%s", ending);
    error = (needle_error){0};
    return nd_catalogue_compile(&arena, finish(), &catalogue, &error) == NEEDLE_OK;
}

static void check_refused(const char *ending, const char *message) {
    bool refused = !compiles(ending) && error.status == NEEDLE_INVALID_SCHEMA;
    CHECK_THAT(refused && strstr(error.message, message), "%s gave \"%s\", not \"%s\"", ending, error.message, message);
}

/* One tool with one parameter, `v`, whose schema goes between these. */
#define OPEN                                                                                                           \
    "{'name':'t','parameters':{'$defs':{'unit':{'enum':['c','f'],'description':'Scale'},'a/b c':{'type':'integer'},"   \
    "'node':{'type':'object','properties':{'n':{'type':'integer'},'next':{'$ref':'#/$defs/"                            \
    "node'}}}},'properties':{'v':"
#define CLOSE "}}}"

static const nd_field *finish_field(void) {
    static const nd_field missing = {.kind = ND_FIELD_OPAQUE};
    bool compiled = compiles(CLOSE);
    CHECK_THAT(compiled, "%s", error.message);
    return compiled ? catalogue.tools[0].parameters.fields : &missing;
}

static const nd_field *field_of(const char *schema) {
    add(OPEN "%s", schema);
    return finish_field();
}

static void check_values(const nd_field *field, bool valid, const char *values) {
    add("[%s]", values);
    const nd_json *list = nd_json_parse(&arena, finish(), NULL);
    CHECK_THAT(list, "not JSON: %s", values);
    int position = 0;
    ND_JSON_EACH(value, list) {
        position++;
        CHECK_THAT(nd_field_accepts(field, value, &arena) == valid, "value %d of %s", position, values);
    }
}

/* Writes `name* kind?`: a star if required, and a question mark if nullable. */
static void outline(const nd_field *field) {
    static const char *const kinds[] = {"str", "int", "num", "bool", "choice", "const", "object", "array", "opaque"};
    if (field->name.length) add("%s%s ", field->name.data, field->required ? "*" : "");
    add("%s%s%s", kinds[field->kind], field->or_string ? "|str" : "", field->nullable ? "?" : "");
    for (size_t i = 0; i < field->option_count + field->field_count; i++) {
        add(i ? ", " : "(");
        if (field->option_count)
            nd_json_write(&draft, field->options[i]);
        else
            outline(&field->fields[i]);
    }
    if (field->option_count + field->field_count) add(")");
}

static void check_outline(const nd_field *field, const char *expected) {
    outline(field);
    nd_str actual = finish();
    add("%s", expected);
    CHECK_THAT(nd_str_equal(actual, finish()), "got %s, not %s", actual.data, expected);
}

static void test_tool_shapes(void) {
#define NAMED "'name':'t','description':'Does it',"
#define SCHEMA "{'type':'object','properties':{'type':{'type':'string'}},'required':['type']}"
    static const char *const shapes[] = {
        "[{" NAMED "'parameters':" SCHEMA "}]",
        "{'tools':[{'type':'function','function':{" NAMED "'strict':true,'parameters':" SCHEMA "}}]}",
        "{'type':'function'," NAMED "'parameters':" SCHEMA "}",
        "{" NAMED "'input_schema':" SCHEMA "}",
        "{" NAMED "'title':'T','inputSchema':" SCHEMA ",'outputSchema':{'if':{}},'annotations':{'readOnlyHint':true}}",
        "{" NAMED "'parameters':{'type':{'type':'str','required':true}}}",
    };
    for (size_t i = 0; i < ND_COUNT(shapes); i++) {
        CHECK_THAT(compiles(shapes[i]) && catalogue.count == 1, "%s: %s", shapes[i], error.message);
        const nd_tool *tool = catalogue.tools;
        if (!tool) continue;
        CHECK(nd_str_is(tool->name, "t") && nd_str_is(tool->description, "Does it"));
        CHECK(!tool->confirm && !tool->allow_text);
        check_outline(&tool->parameters, "object(type* str)");
    }
    CHECK(compiles(" ") && !catalogue.count && compiles("[]") && !catalogue.count);

    CHECK(compiles("[{'name':'c','annotations':{'destructiveHint':true},'parameters':null},"
                   "{'confirm':true,'function':{'name':'a','parameters':{}}},"
                   "{'function':{'name':'b','allow_text':true}}]"));
    const nd_tool *tools = catalogue.tools;
    CHECK(nd_str_is(tools[0].name, "a") && tools[0].confirm && tools[1].allow_text && tools[2].confirm);
    for (size_t i = 0; i < 3; i++) check_outline(&tools[i].parameters, "object");
    CHECK(compiles("{ 'function': {'name':'b', 'allow_text':true} }") && catalogue.tools[0].hash == tools[1].hash);
    CHECK(tools[0].hash != tools[1].hash);
}

static void test_fields(void) {
    static const char *const cases[][2] = {
        {"{}", "v str"},
        {"false", "v opaque"},
        {"{'type':'null'}", "v opaque?"},
        {"{'type':'float','nullable':true}", "v num?"},
        {"{'type':['integer','string','null']}", "v int|str?"},
        {"{'type':'list'}", "v array(str)"},
        {"{'type':'dict'}", "v object"},
        {"{'items':{'type':'bool'}}", "v array(bool)"},
        {"{'type':'tuple','prefixItems':[{'type':'int'},{'type':'str'}]}", "v array(int)"},
        {"{'enum':['a',null,2,'a',2.0]}", "v choice?('a', 2)"},
        {"{'type':['string','null'],'enum':['a',1]}", "v choice('a')"},
        {"{'const':'a','enum':['a']}", "v const('a')"},
        {"{'oneOf':[{'const':1},{'const':2},{'type':'null'}]}", "v choice?(1, 2)"},
        {"{'anyOf':[{'const':'auto'},{'type':'boolean'}]}", "v choice(true, false, 'auto')"},
        {"{'anyOf':[{'const':'auto'},{'type':'number'}]}", "v num|str"},
        {"{'anyOf':[{'not':{}},{'type':'integer'}]}", "v int"},
        {"{'anyOf':[{},{'type':'null'}]}", "v str?"},
        {"{'anyOf':[{'$ref':'#/$defs/unit'},{'type':'null'}],'default':null}", "v choice?('c', 'f')"},
        {"{'$ref':'#/$defs/unit','enum':['f','k']}", "v choice('f')"},
        {"{'$ref':'#/$defs/node'}", "v object(n int, next opaque)"},
        {"{'allOf':[{'$ref':'#/$defs/node'},{'properties':{'twin':{'$ref':'#/$defs/node'}}}],'required':['twin','n']}",
         "v object(n* int, next opaque, twin* object(n int, next opaque))"},
        {"{'oneOf':[{'properties':{'k':{'const':'a'},'x':{'type':'int'}},'required':['k','x']},"
         "{'properties':{'k':{'const':'b'}},'required':['k']},{'type':'null'}]}",
         "v object?(k* choice('a', 'b'), x int)"},
        {"{'properties':{'k':{'enum':[1,2]},'x':{'type':'int'}},"
         "'anyOf':[{'properties':{'k':{'const':1}}},{'required':['x']}]}",
         "v object(k choice(1, 2), x int)"},
        {"{'required':['x'],'additionalProperties':{'type':'int'}}", "v object(x* int)"},
    };
    for (size_t i = 0; i < ND_COUNT(cases); i++) check_outline(field_of(cases[i][0]), cases[i][1]);

    CHECK(nd_str_is(field_of("{'title':'V'}")->description, ""));
    CHECK(nd_str_is(field_of("{'title':'Volume'}")->description, "Volume"));
    CHECK(nd_str_is(field_of("{'title':'T','allOf':[{'$ref':'#/$defs/unit'}]}")->description, "Scale"));
    CHECK(nd_str_is(field_of("{'description':'Mine','$ref':'#/$defs/unit'}")->description, "Mine"));
    CHECK(nd_str_is(field_of("{'anyOf':[{'type':'null'},{'type':'string','format':'date'}]}")->format, "date"));
    const nd_field *field = field_of("{'anyOf':[{'type':'null'},{'type':'int','minimum':1}]}");
    CHECK(field->minimum == 1 && field->maximum == INFINITY);

    field = field_of("{'anyOf':[{'properties':{'x':{'maximum':1}}},{'properties':{'x':{'minimum':5}}}]}");
    check_values(field->fields, true, "1, 5");
    check_values(field->fields, false, "3");
}

static void test_validation(void) {
    /* A schema, values that pass, and values that do not. */
    static const char *const cases[][3] = {
        {"{'type':'integer','x-unit':'s','examples':[1],'enum':null}", "1, 2.0, 1e30", "1.5, 1e-30, '1', true, null"},
        {"{'enum':[1,{'a':[2]}],'nullable':true}", "1.0, {'a':[2]}, null", "true, {'a':[]}"},
        {"{'const':null}", "null", "0"},
        {"{'minimum':-9223372036854775807,'maximum':9223372036854775806}",
         "-9223372036854775807, 9223372036854775806, 'x'", "-9223372036854775808, 9223372036854775807"},
        {"{'minimum':0,'exclusiveMinimum':0,'maximum':1,'exclusiveMaximum':2}", "1e-400, 1", "0, -0.0, 1.5"},
        {"{'minimum':0,'exclusiveMinimum':false,'maximum':1,'exclusiveMaximum':true}", "0, 0.99", "1"},
        {"{'multipleOf':0.1}", "0, 0.3, -21.7, 1e300", "0.35, 0.30000000000000004"},
        {"{'multipleOf':15}", "45, 3e100", "5, 1e100, 1.5"},
        {"{'minLength':2,'maxLength':2}", "'é😀', 1", "'é', 'abc'"},
        {"{'pattern':'^2','format':'date'}", "'2027-03-10'", "'1999-03-10', '2027-02-30'"},
        {"{'format':'colour'}", "'any'", ""},
        {"{'minItems':1,'maxItems':2,'uniqueItems':true}", "[1], [1,true]", "[], [1,2,3], [1,1.0]"},
        {"{'prefixItems':[{'type':'int'}],'items':{'type':'str'}}", "[], [1,'a']", "['a'], [1,2]"},
        {"{'items':[{'type':'int'}],'additionalItems':false}", "[1]", "['a'], [1,2]"},
        {"{'properties':{'a':{'type':'int'}},'required':['a','a'],'additionalProperties':false}", "{'a':1}",
         "{}, {'a':'x'}, {'a':1,'b':1}"},
        {"{'minProperties':1,'maxProperties':1,'propertyNames':{'$ref':'#/$defs/unit'}}", "{'c':1}",
         "{}, {'k':1}, {'c':1,'f':1}"},
        {"{'$ref':'#/$defs/a~1b%20c','maximum':3}", "3", "4, 2.5"},
        {"{'$ref':'#/$defs/node'}", "{'next':{'next':{'n':1}}}", "{'next':{'next':{'n':'x'}}}"},
        {"{'prefixItems':[{'type':'int'},{'$ref':'#/properties/v/prefixItems/0'}]}", "[1,2]", "[1,'a']"},
        {"{'oneOf':[{'multipleOf':2},{'multipleOf':3}]}", "2, 9", "6, 7"},
        {"{'allOf':[{'minimum':1},{'not':{'const':2}}]}", "1, 3", "0, 2"},
    };
    for (size_t i = 0; i < ND_COUNT(cases); i++) {
        const nd_field *field = field_of(cases[i][0]);
        check_values(field, true, cases[i][1]);
        check_values(field, false, cases[i][2]);
    }
    nd_arena exhausted = {.failed = true};
    CHECK(!nd_field_accepts(field_of("{'not':false}"), nd_json_bool(&arena, true), &exhausted));
}

static void test_refusals(void) {
    static const char *const tools[][2] = {
        {"[\n {'name': t}]", "line 2, column 11"},
        {"3", "array of tools"},
        {"[{'name':'a'},3]", "tool 2: must be an object"},
        {"[{'name':' '}]", "tool 1: needs a name"},
        {"[{'name':'a'},{'name':'b'},{'name':'a'}]", "tool \"a\": duplicate name"},
        {"{'name':'a','confirm':'yes'}", "confirm: must be true or false"},
        {"{'name':'a','type':'web_search'}", "type: must be \"function\""},
        {"{'name':'a','params':{}}", "params: a tool's schema belongs under"},
        {"{'name':'a','parameters':{},'inputSchema':{}}", "already has a schema"},
        {"{'name':'a','input_schema':{'type':'string'}}", "input_schema: must describe an object"},
        {"{'name':'a','parameters':{'city':'string'}}", "\"city\" looks like a parameter"},
        {"{'name':'a','parameters':{'city':{'type':'str'},'required':['city']}}", "\"city\" looks like a parameter"},
        {"{'name':'a','parameters':{'$ref':'#/definitions/x','definitions':{'x':{'type':'thing'}}}}",
         "parameters.definitions.x.type: \"thing\" is not a type"},
    };
    for (size_t i = 0; i < ND_COUNT(tools); i++) check_refused(tools[i][0], tools[i][1]);

    static const char *const schemas[][2] = {
        {"{'anyOf':[{},{'minimum':2,'maximum':1}]}",
         "tool \"t\": parameters.properties.v.anyOf[1]: minimum is above maximum"},
        {"{'exclusiveMinimum':1,'maximum':1}", "no number"},
        {"{'minLength':2,'maxLength':1}", "minLength is above"},
        {"{'minItems':-1}", "minItems: must be a whole number"},
        {"{'maximum':'3'}", "maximum: must be a number"},
        {"{'multipleOf':0}", "above zero"},
        {"{'enum':[]}", "enum: must not be empty"},
        {"{'type':'integer','enum':['1']}", "declared type"},
        {"{'required':['x'],'additionalProperties':false}", "\"x\" is not among the properties"},
        {"'string'", "v: must be a schema"},
        {"{'pattern':'(?=a)'}", "pattern: lookaround"},
        {"{'contains':{}}", "\"contains\" is not supported"},
        {"{'patternProperties':{}}", "\"patternProperties\" is not supported"},
        {"{'$ref':'#/$defs/none'}", "points at nothing"},
        {"{'$ref':'other.json#/a'}", "within this schema"},
        {"{'not':{'$ref':'#/properties/v'}}", "leads back to itself"},
    };
    for (size_t i = 0; i < ND_COUNT(schemas); i++) {
        add(OPEN "%s", schemas[i][0]);
        check_refused(CLOSE, schemas[i][1]);
    }

    add("{'name':'%0600d','parameters':{'%0600d':{'enum':[]}}}", 1, 2);
    check_refused("", "enum: must not be empty");
}

/* Adds a schema of `levels` definitions, each referring `width` times to the next, by allOf or by properties. */
static void add_ladder(int levels, int width, bool in_place) {
    add(OPEN "{'$ref':'#/properties/v/d/0','d':[");
    for (int level = 1; level <= levels; level++) {
        add(in_place ? "{'allOf':[" : "{'properties':{");
        for (int i = 0; i < width; i++) {
            if (i) add(",");
            if (!in_place) add("'%d':", i);
            add("{'$ref':'#/properties/v/d/%d'}", level);
        }
        add(in_place ? "]}," : "}},");
    }
    add("{'type':'integer'}]}");
}

static void test_sizes(void) {
    for (int count = NEEDLE_MAX_TOOLS; count <= NEEDLE_MAX_TOOLS + 1; count++) {
        for (int i = 0; i < count; i++) add("%c{'name':'t%d','parameters':" SCHEMA "}", i ? ',' : '[', i);
        CHECK(count > NEEDLE_MAX_TOOLS ? !compiles("]") && strstr(error.message, "4096") : compiles("]"));
    }

    add(OPEN "{'enum':[0");
    for (int i = 1; i < 10000; i++) add(",%d", i);
    add("]}");
    const nd_field *field = finish_field();
    CHECK(field->option_count == 10000);
    check_values(field, true, "9999");
    check_values(field, false, "10000");

    add_ladder(30, 4, false);
    check_refused(CLOSE, "too large");
    add_ladder(5000, 1, false);
    check_refused(CLOSE, "too deep");
    add_ladder(5000, 1, true);
    check_refused(CLOSE, "chained more than 64 deep");

    /* 4^30 paths lead to one rule, which is applied once. */
    add_ladder(30, 4, true);
    field = finish_field();
    check_values(field, true, "1");
    check_values(field, false, "1.5");
}

int main(void) {
    test_tool_shapes();
    test_fields();
    test_validation();
    test_refusals();
    test_sizes();
    nd_arena_free(&arena);
    nd_buffer_free(&draft);
    return check_report();
}
