#include "base/json.h"
#include "base/scanner.h"
#include "base/table.h"
#include "base/utf8.h"
#include "needle.h"

/* Up to this many members, a repeated name is found by walking the object. */
enum { SMALL_OBJECT = 16 };

typedef struct {
    nd_arena *arena;
    nd_scanner in;
    const char *cause; /* Stays null when it is memory that fails. */
    bool too_deep;
} parser;

static nd_json *parse_value(parser *p, int depth);

static void *fail(parser *p, const char *cause) {
    p->cause = nd_scan_done(&p->in) ? "the text ends too soon" : cause;
    return NULL;
}

static void skip_space(parser *p) {
    while (nd_scan_any(&p->in, " \n\r\t")) continue;
}

static bool take(parser *p, char wanted) {
    skip_space(p);
    return nd_scan_char(&p->in, wanted);
}

/* Reads what follows a backslash. */
static bool parse_escape(nd_scanner *in, uint32_t *character) {
    static const char names[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; names[i]; i++) {
        *character = (uint8_t)meanings[i];
        if (nd_scan_char(in, names[i])) return true;
    }
    return nd_scan_char(in, 'u') && nd_scan_utf16(in, character);
}

/* Reads what follows an opening quote. The result has no data on failure. */
static nd_str parse_string(parser *p) {
    nd_scanner *in = &p->in;
    size_t end = in->offset;
    while (end < in->text.length && in->text.data[end] != '"') end += in->text.data[end] == '\\' ? 2 : 1;
    end = ND_MIN(end, in->text.length);
    size_t valid_end = in->offset + nd_utf8_valid_prefix(nd_str_slice(in->text, (nd_range){in->offset, end}));

    /* No escape is shorter than what it stands for. */
    char *out = ND_NEW(p->arena, char, end - in->offset + 1);
    size_t length = 0;
    while (out && !nd_scan_char(in, '"')) {
        uint32_t character;
        if (in->offset >= valid_end)
            out = fail(p, "a string is not UTF-8");
        else if ((uint8_t)nd_scan_peek(in) < ' ')
            out = fail(p, "a control character in a string must be escaped");
        else if (!nd_scan_char(in, '\\'))
            out[length++] = in->text.data[in->offset++];
        else if (parse_escape(in, &character))
            length += nd_utf8_encode(character, out + length);
        else
            out = fail(p, "unknown escape in a string");
    }
    return (nd_str){out, length};
}

static nd_json *parse_number(parser *p) {
    nd_scanner *in = &p->in;
    size_t start = in->offset;
    nd_scan_char(in, '-');
    bool whole = nd_scan_char(in, '0') || nd_scan_digits(in).length;
    if (whole && nd_scan_char(in, '.')) whole = nd_scan_digits(in).length;
    if (whole && nd_scan_any(in, "eE")) {
        nd_scan_any(in, "+-");
        whole = nd_scan_digits(in).length;
    }
    if (!whole) return fail(p, in->offset == start ? "expected a value" : "expected a digit");
    return nd_json_literal(p->arena, nd_str_slice(in->text, (nd_range){start, in->offset}));
}

static nd_json *parse_array(parser *p, int depth) {
    nd_json *array = nd_json_new(p->arena, ND_JSON_ARRAY);
    if (!array || take(p, ']')) return array;
    do {
        nd_json *item = parse_value(p, depth);
        if (!item) return NULL;
        nd_json_append(array, item);
    } while (take(p, ','));
    return take(p, ']') ? array : fail(p, "expected ',' or ']'");
}

/* Does what nd_json_put does, but a large object finds its members through `index`. */
static bool add_member(parser *p, nd_json *object, nd_table *index, nd_str key, nd_json *value) {
    if (object->count < SMALL_OBJECT) {
        nd_json_put(object, key, value);
        return true;
    }
    for (nd_json *member = index->root ? NULL : object->first; member; member = member->next) {
        void **place = nd_table_place(index, p->arena, member->key);
        if (!place) return false;
        *place = member;
    }
    void **place = nd_table_place(index, p->arena, key);
    if (!place) return false;
    nd_json *earlier = *place;
    value->key = key;
    if (earlier) {
        value->next = earlier->next;
        *earlier = *value;
    } else {
        nd_json_append(object, *place = value);
    }
    return true;
}

static nd_json *parse_object(parser *p, int depth) {
    nd_json *object = nd_json_new(p->arena, ND_JSON_OBJECT);
    nd_table index = {0};
    if (!object || take(p, '}')) return object;
    do {
        if (!take(p, '"')) return fail(p, "expected a name in double quotes");
        nd_str key = parse_string(p);
        if (!key.data) return NULL;
        if (!take(p, ':')) return fail(p, "expected ':'");
        nd_json *value = parse_value(p, depth);
        if (!value || !add_member(p, object, &index, key, value)) return NULL;
    } while (take(p, ','));
    return take(p, '}') ? object : fail(p, "expected ',' or '}'");
}

/* `depth` counts the arrays and objects around the value. */
static nd_json *parse_value(parser *p, int depth) {
    if (take(p, '"')) {
        nd_str text = parse_string(p);
        nd_json *string = text.data ? nd_json_new(p->arena, ND_JSON_STRING) : NULL;
        if (string) string->text = text;
        return string;
    }
    char next = nd_scan_peek(&p->in);
    if (next == '[' || next == '{') {
        p->too_deep = depth == NEEDLE_MAX_JSON_DEPTH;
        if (p->too_deep) return fail(p, "nested more than 64 deep");
        p->in.offset++;
        return next == '[' ? parse_array(p, depth + 1) : parse_object(p, depth + 1);
    }
    if (nd_scan_word(&p->in, "true")) return nd_json_bool(p->arena, true);
    if (nd_scan_word(&p->in, "false")) return nd_json_bool(p->arena, false);
    if (nd_scan_word(&p->in, "null")) return nd_json_new(p->arena, ND_JSON_NULL);
    return parse_number(p);
}

/* Lines and columns count from 1, and columns count characters from `start` on. */
static nd_json_error describe_failure(const parser *p, size_t start) {
    nd_json_error error = {p->cause ? p->cause : "out of memory", p->in.offset, 1, 1, p->too_deep};
    for (size_t offset = start; offset < error.offset;) {
        bool newline = nd_utf8_next(p->in.text, &offset) == '\n';
        error.line += newline;
        error.column = newline ? 1 : error.column + 1;
    }
    return error;
}

nd_json *nd_json_parse(nd_arena *arena, nd_str text, nd_json_error *error) {
    parser p = {.arena = arena, .in = {text.length ? text : ND_STR(""), 0}};
    nd_scan_word(&p.in, "\xEF\xBB\xBF");
    size_t start = p.in.offset;
    nd_json *value = parse_value(&p, 0);
    if (value) skip_space(&p);
    if (value && !nd_scan_done(&p.in)) value = fail(&p, "unexpected text after the value");
    if (error) *error = value ? (nd_json_error){0} : describe_failure(&p, start);
    return value;
}
