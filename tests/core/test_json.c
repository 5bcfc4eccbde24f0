#include <float.h>
#include <math.h>

#include "base/json.h"
#include "check.h"

static nd_arena arena;
static nd_buffer buffer;

static nd_json *parse(const char *text) {
    return nd_json_parse(&arena, nd_str_of(text), NULL);
}

static void check_written(const nd_json *value, const char *expected) {
    nd_buffer_clear(&buffer);
    nd_json_write(&buffer, value);
    CHECK_THAT(nd_str_is(nd_buffer_str(&buffer), expected), "wrote %.*s, not %s", (int)buffer.length, buffer.data,
               expected);
}

static void test_round_trips(void) {
    static const char *const cases[][2] = {
        {"\xEF\xBB\xBF { \"a\" : [ true , false , null ] ,\r\n\t\"\" : { } }", "{\"a\":[true,false,null],\"\":{}}"},
        {"[-0,1.50,1E+400,18446744073709551616]", "[-0,1.50,1E+400,18446744073709551616]"},
        {"\"\\u00e9\\ud83d\\ude00\\/€\"", "\"é😀/€\""},
        {"\"\\\"\\\\\\b\\f\\n\\r\\t\\u0000\\u001F\"", "\"\\\"\\\\\\b\\f\\n\\r\\t\\u0000\\u001f\""},
        {"\"\\ud83d\\u0041\\ude00\"", "\"\uFFFDA\uFFFD\""},
        {"{\"a\":1,\"b\":2,\"a\":3,\"b\":4,\"c\":5}", "{\"a\":3,\"b\":4,\"c\":5}"},
    };
    for (size_t i = 0; i < ND_COUNT(cases); i++) check_written(nd_json_copy(&arena, parse(cases[i][0])), cases[i][1]);
}

static void test_errors(void) {
    static const char *const invalid[] = {
        "",       " ",     "[1,]",     "{\"a\":1,}", "{a:1}",     "{\"a\" 1}", "[1 2]", "01",  "1.",
        ".5",     "+1",    "1e",       "-",          "NaN",       "tru",       "'a'",   "\"a", "\"\\",
        "\"\n\"", "[1] x", "\"\xFF\"", "\"\\x41\"",  "\"\\u12\"", "\"\\é\"",   "[",     "\f1",
    };
    for (size_t i = 0; i < ND_COUNT(invalid); i++) CHECK_THAT(!parse(invalid[i]), "parsed %s", invalid[i]);
    CHECK(!nd_json_parse(&arena, ND_STR("1\0"), NULL) && !nd_json_parse(&arena, (nd_str){0}, NULL) && !arena.failed);

    nd_json_error error;
    CHECK(!nd_json_parse(&arena, ND_STR("{\n \"é\": oops}"), &error));
    CHECK(error.line == 2 && error.column == 7 && error.offset == 9 && !error.too_deep);

    char nested[130];
    memset(nested, '[', 65);
    memset(nested + 65, ']', 65);
    CHECK(nd_json_parse(&arena, (nd_str){nested + 1, 128}, &error));
    CHECK(!nd_json_parse(&arena, (nd_str){nested, 130}, &error) && error.too_deep);
}

static void test_numbers(void) {
/* The compiler's own reading of the literal is the reference. */
#define CHECK_READS(literal) CHECK(parse(#literal)->number == literal)
    CHECK_READS(0.1);
    CHECK_READS(-21.5e-3);
    CHECK_READS(0.30000000000000004);
    CHECK_READS(1e23);
    CHECK_READS(9007199254740993.0);
    CHECK_READS(9007199254740995.0);
    CHECK_READS(9007199254740993.000000000000000000000000000000001);
    CHECK_READS(1.7976931348623157e308);
    CHECK_READS(2.2250738585072011e-308);
    CHECK_READS(4.9e-324);
    CHECK(parse("1.8e308")->number == INFINITY && parse("-1e99999999999999999999")->number == -INFINITY);
    CHECK(parse("2e-324")->number == 0 && parse("0e999")->number == 0);
}

static void test_equality(void) {
    static const struct {
        const char *a, *b;
        bool equal;
    } cases[] = {
        {"3", "3.0", true},
        {"1200", "0.012e5", true},
        {"0", "-0.0", true},
        {"9223372036854775807", "9223372036854775806", false},
        {"1", "-1", false},
        {"1", "true", false},
        {"{\"a\":1,\"b\":[2]}", "{\"b\":[2.0],\"a\":1}", true},
        {"{\"a\":1}", "{\"b\":1}", false},
        {"[1,2]", "[2,1]", false},
    };
    for (size_t i = 0; i < ND_COUNT(cases); i++) {
        const nd_json *a = parse(cases[i].a), *b = parse(cases[i].b);
        CHECK_THAT(nd_json_equal(a, b) == cases[i].equal && (nd_json_hash(a) == nd_json_hash(b)) == cases[i].equal,
                   "%s and %s", cases[i].a, cases[i].b);
    }
}

static void test_building(void) {
    nd_json *object = nd_json_new(&arena, ND_JSON_OBJECT);
    nd_json_set(object, "a", nd_json_bool(&arena, true));
    nd_json_set(object, "b", nd_json_bool(&arena, true));
    nd_json_set(object, "b", nd_json_string(&arena, ND_STR("\xFF")));
    nd_json_set(object, "a", nd_json_integer(&arena, INT64_MAX));
    nd_json_set(object, "lost", NULL);
    nd_json_append(NULL, object);
    check_written(object, "{\"a\":9223372036854775807,\"b\":\"\uFFFD\"}");
    CHECK(object->count == 2 && object->last == nd_json_get(object, "b") && !nd_json_get(parse("[1]"), ""));
    check_written(NULL, "null");

    check_written(nd_json_fixed(&arena, 0.98765, 4), "0.9877");
    check_written(nd_json_fixed(&arena, -0.004, 3), "-0.004");
    check_written(nd_json_fixed(&arena, -0.004, 2), "0.00");
    check_written(nd_json_fixed(&arena, 99.96, 1), "100.0");
    check_written(nd_json_fixed(&arena, 7.4, 0), "7.0");
    check_written(nd_json_fixed(&arena, 1e20, 1), "100000000000000000000.0");
    check_written(nd_json_fixed(&arena, NAN, 1), "0.0");
    CHECK(nd_json_fixed(&arena, -DBL_MAX, 99)->text.length == 1 + 309 + 1 + 17);
}

static void test_large_object(void) {
    enum { NAMES = 50000 };
    nd_buffer_clear(&buffer);
    for (int i = 0; i < 2 * NAMES; i++) {
        nd_buffer_text(&buffer, i ? ",\"" : "{\"");
        nd_buffer_integer(&buffer, i % NAMES);
        nd_buffer_text(&buffer, "\":");
        nd_buffer_integer(&buffer, i);
    }
    nd_buffer_char(&buffer, '}');
    const nd_json *object = nd_json_parse(&arena, nd_buffer_str(&buffer), NULL);
    int expected = NAMES;
    ND_JSON_EACH(member, object) expected += member->number == expected;
    CHECK(object && object->count == NAMES && expected == 2 * NAMES);
}

int main(void) {
    test_round_trips();
    test_errors();
    test_numbers();
    test_equality();
    test_building();
    test_large_object();
    nd_arena_free(&arena);
    nd_buffer_free(&buffer);
    return check_report();
}
