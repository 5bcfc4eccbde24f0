#include "check.h"
#include "schema/pattern.h"

static nd_arena arena;

static bool matches(const char *source, nd_str text) {
    const char *cause;
    const nd_pattern *pattern = nd_pattern_compile(&arena, nd_str_of(source), &cause);
    CHECK_THAT(pattern, "%s: %s", source, cause);
    return pattern && nd_pattern_matches(pattern, text, &arena.failed);
}

static void test_matching(void) {
    static const struct {
        const char *source, *match, *mismatch;
    } cases[] = {
        {"b", "abc", "ac"},
        {"^$", "", "\n"},
        {"^a$", "a", "a\n"},
        {"\\Aa\\Z", "a", "ba"},
        {"^..$", "é😀", "é"},
        {"a.b", "a b", "a\nb"},
        {"^[A-Z]{3}-\\d{2,4}$", "ABC-123", "ABC-12345"},
        {"^a{2,}$", "aaaa", "a"},
        {"^ab{0}c$", "ac", "abc"},
        {"^(cat|dog|)s?$", "s", "catdog"},
        {"^(?:a|bc)+?$", "abca", "ab"},
        {"^(?<year>\\d+)(?P<rest>x)*$", "20xx", "x"},
        {"^(a*)*(b?)+$", "aab", "ba"},
        {"\\bcat\\b", "a cat!", "concat"},
        {"\\Bcat", "concat", "cat"},
        {"^\\w\\W\\s\\S\\D$", "_é\u00A0xy", "éé xy"},
        {"^[^\\W\\d]+$", "ab_", "a1"},
        {"^[\\w-.]+$", "a-b.c", "a,b"},
        {"^[-a][a-][\\]\\b]$", "--]", "-b]"},
        {"^[à-ü]$", "é", "e"},
        {"^[^]$|a[]", "\n", "ab"},
        {"^\\x41\\u00e9\\u{1F600}\\ud83d\\ude00\\t\\cJ$", "Aé😀😀\t\n", "A"},
        {"^\\+\\.\\/a{x}]$", "+./a{x}]", "+a/a{x}]"},
    };
    for (size_t i = 0; i < ND_COUNT(cases); i++) {
        CHECK_THAT(matches(cases[i].source, nd_str_of(cases[i].match)), "%s misses", cases[i].source);
        CHECK_THAT(!matches(cases[i].source, nd_str_of(cases[i].mismatch)), "%s matches", cases[i].source);
    }
    CHECK(matches("", (nd_str){0}) && matches("^a\\0$", ND_STR("a\0")) && !matches("\\0", ND_STR("a")));
}

/* A matcher that backtracks would never finish these. */
static void test_long_texts(void) {
    static char letters[65536];
    nd_str text = {memset(letters, 'a', sizeof letters), sizeof letters};
    CHECK(!matches("^(a+)+b", text) && !matches("(a|aa)*b", text) && matches("^(a*)*$", text));
    CHECK(matches("^.{1,4096}$", (nd_str){letters, 4096}) && !matches("^.{1,4096}$", (nd_str){letters, 4097}));
}

static void test_refusals(void) {
    static const char *const cases[][2] = {
        {"(a)\\1", "backreference"},
        {"(?<n>a)\\k<n>", "backreference"},
        {"a(?=b)", "lookahead"},
        {"(?<!a)b", "lookbehind"},
        {"\\p{L}", "property"},
        {"(?i)a", "flags"},
        {"[[:alpha:]]", "POSIX"},
        {"a{,3}", "{0,n}"},
        {"(a", "not closed"},
        {"[a-", "not closed"},
        {"a)", "no opening"},
        {"a**", "nothing to repeat"},
        {"^*", "nothing to repeat"},
        {"[z-a]", "backwards"},
        {"a{3,2}", "above"},
        {"a\\", "backslash"},
        {"\\q", "unknown escape"},
        {"\\u{110000}", "hexadecimal"},
        {"(a{1000}){1000}", "too large"},
        {"((){99999}){99999999999}", "too large"},
        {"(((((((((((((((((((((((((((((((((a", "nested"},
    };
    for (size_t i = 0; i < ND_COUNT(cases); i++) {
        const char *cause = "";
        CHECK_THAT(!nd_pattern_compile(&arena, nd_str_of(cases[i][0]), &cause) && strstr(cause, cases[i][1]), "%s: %s",
                   cases[i][0], cause);
    }
}

int main(void) {
    test_matching();
    test_long_texts();
    test_refusals();
    CHECK(!arena.failed);
    nd_arena_free(&arena);
    return check_report();
}
