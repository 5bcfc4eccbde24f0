#include "base/scanner.h"
#include "base/utf8.h"
#include "schema/pattern_tree.h"

enum { DEEPEST_GROUP = 32, LAST_CHARACTER = 0x10FFFF, LARGEST_COUNT = 1000000 };

/* The ranges of the built-in classes, as pairs in rising order and then a zero. */
static const uint32_t digits[] = {'0', '9', 0};
static const uint32_t word_characters[] = {'0', '9', 'A', 'Z', '_', '_', 'a', 'z', 0};
static const uint32_t line_ends[] = {'\n', '\n', '\r', '\r', 0x2028, 0x2029, 0};
static const uint32_t spaces[] = {'\t',   '\r',   ' ',    ' ',    0xA0,   0xA0,   0x1680,
                                  0x1680, 0x2000, 0x200A, 0x2028, 0x2029, 0x202F, 0x202F,
                                  0x205F, 0x205F, 0x3000, 0x3000, 0xFEFF, 0xFEFF, 0};

typedef struct {
    nd_arena *arena, *scratch;
    nd_scanner in;
    const char *cause;
} parser;

static nd_node *parse_choice(parser *p, int depth);

static bool fail(parser *p, const char *cause) {
    if (!p->cause) p->cause = cause;
    return false;
}

static nd_node *new_node(parser *p, nd_node_kind kind) {
    nd_node *node = ND_NEW(p->scratch, nd_node, 1);
    if (node) node->kind = kind;
    return node;
}

/* ---- Characters ---- */

static bool add_span(parser *p, nd_node *set, uint32_t low, uint32_t high) {
    nd_characters *span = ND_NEW(p->arena, nd_characters, 1);
    if (!span) return false;
    *span = (nd_characters){low, high, set->spans};
    set->spans = span;
    return true;
}

static bool add_class(parser *p, nd_node *set, const uint32_t *ranges, bool inverted) {
    uint32_t gap = 0;
    for (; *ranges; gap = ranges[1] + 1, ranges += 2)
        if (!add_span(p, set, inverted ? gap : ranges[0], inverted ? ranges[0] - 1 : ranges[1])) return false;
    return !inverted || add_span(p, set, gap, LAST_CHARACTER);
}

/* One character, or a built-in class. */
typedef struct {
    uint32_t character;
    const uint32_t *ranges;
    bool inverted;
} element;

static bool add_element(parser *p, nd_node *set, element e) {
    return e.ranges ? add_class(p, set, e.ranges, e.inverted) : add_span(p, set, e.character, e.character);
}

/* Reads what follows \u: four digits, or any number of them in braces. */
static bool parse_code_point(nd_scanner *in, uint32_t *character) {
    if (!nd_scan_char(in, '{')) return nd_scan_utf16(in, character);
    size_t start = in->offset;
    *character = 0;
    for (uint32_t digit; *character <= LAST_CHARACTER && nd_scan_number(in, 1, 16, &digit);)
        *character = *character * 16 + digit;
    return in->offset > start && *character <= LAST_CHARACTER && nd_scan_char(in, '}');
}

/* Reads what follows a backslash. */
static bool parse_escape(parser *p, element *e) {
    nd_scanner *in = &p->in;
    if (nd_scan_done(in)) return fail(p, "it ends in a backslash");
    char name = nd_scan_peek(in);
    *e = (element){.character = nd_utf8_next(in->text, &in->offset), .inverted = nd_is_upper(name)};
    switch (name) {
    case 'd':
    case 'D': e->ranges = digits; return true;
    case 'w':
    case 'W': e->ranges = word_characters; return true;
    case 's':
    case 'S': e->ranges = spaces; return true;
    case 'b': e->character = '\b'; return true; /* Only within a class: elsewhere it is a boundary. */
    case 't': e->character = '\t'; return true;
    case 'n': e->character = '\n'; return true;
    case 'v': e->character = '\v'; return true;
    case 'f': e->character = '\f'; return true;
    case 'r': e->character = '\r'; return true;
    case '0': e->character = 0; return !nd_is_digit(nd_scan_peek(in)) || fail(p, "octal escapes are not supported");
    case 'x': return nd_scan_number(in, 2, 16, &e->character) || fail(p, "\\x needs two hexadecimal digits");
    case 'u': return parse_code_point(in, &e->character) || fail(p, "\\u needs a character's code in hexadecimal");
    case 'c':
        if (!nd_is_alpha(nd_scan_peek(in))) return fail(p, "\\c needs a letter");
        e->character = (uint32_t)in->text.data[in->offset++] % 32;
        return true;
    case 'p':
    case 'P': return fail(p, "Unicode property escapes (\\p) are not supported");
    default:
        if (name == 'k' || nd_is_digit(name)) return fail(p, "backreferences are not supported");
        return !nd_is_alpha(name) || fail(p, "unknown escape");
    }
}

static bool parse_element(parser *p, element *e) {
    if (nd_scan_char(&p->in, '\\')) return parse_escape(p, e);
    *e = (element){.character = nd_utf8_next(p->in.text, &p->in.offset)};
    return true;
}

/* Reads one element or range of a class. A hyphen that cannot make a range stands for itself. */
static bool parse_class_part(parser *p, nd_node *set) {
    element low, high;
    if (nd_scan_done(&p->in)) return fail(p, "a [ is not closed");
    if (!parse_element(p, &low)) return false;
    nd_scanner ahead = p->in;
    if (!nd_scan_char(&ahead, '-') || nd_scan_done(&ahead) || nd_scan_peek(&ahead) == ']')
        return add_element(p, set, low);
    p->in = ahead;
    if (!parse_element(p, &high)) return false;
    if (low.ranges || high.ranges)
        return add_element(p, set, low) && add_span(p, set, '-', '-') && add_element(p, set, high);
    if (low.character > high.character) return fail(p, "a range runs backwards");
    return add_span(p, set, low.character, high.character);
}

/* [:alpha:] means a class in other dialects and a few letters in this one, so it is refused rather than misread. */
static bool at_posix_class(nd_scanner ahead) {
    if (!nd_scan_word(&ahead, "[:") || !nd_is_lower(nd_scan_peek(&ahead))) return false;
    while (nd_is_lower(nd_scan_peek(&ahead))) ahead.offset++;
    return nd_scan_word(&ahead, ":]");
}

static bool parse_set(parser *p, nd_node *set) {
    element e;
    if (nd_scan_char(&p->in, '.')) return add_class(p, set, line_ends, true);
    if (!nd_scan_char(&p->in, '[')) return parse_element(p, &e) && add_element(p, set, e);
    if (nd_scan_char(&p->in, '^')) set->kind = ND_NODE_NOT_IN;
    while (!nd_scan_char(&p->in, ']')) {
        if (at_posix_class(p->in)) return fail(p, "POSIX classes are not supported");
        if (!parse_class_part(p, set)) return false;
    }
    return true;
}

/* ---- Structure ---- */

static bool take_count(nd_scanner *in, uint32_t *count) {
    nd_str text = nd_scan_digits(in);
    if (text.length) *count = 0;
    for (size_t i = 0; i < text.length; i++)
        *count = ND_MIN(*count * 10 + (uint32_t)(text.data[i] - '0'), (uint32_t)LARGEST_COUNT);
    return text.length;
}

/* Takes a quantifier if there is one. A brace that starts none is an ordinary character. */
static bool take_quantifier(parser *p, uint32_t *least, uint32_t *most) {
    *least = nd_scan_peek(&p->in) == '+';
    *most = nd_scan_peek(&p->in) == '?' ? 1 : ND_UNBOUNDED;
    if (nd_scan_any(&p->in, "*+?")) return true;

    nd_scanner ahead = p->in;
    if (!nd_scan_char(&ahead, '{')) return false;
    bool has_least = take_count(&ahead, least), has_most = false;
    if (nd_scan_char(&ahead, ','))
        has_most = take_count(&ahead, most);
    else
        *most = *least;
    if (!nd_scan_char(&ahead, '}') || (!has_least && !has_most)) return false;
    if (!has_least) fail(p, "{,n} differs between dialects: write {0,n}");
    if (*least > *most) fail(p, "a repeat's minimum is above its maximum");
    p->in = ahead;
    return true;
}

/* Reads what may follow the opening parenthesis. Nothing is captured, so a group's name is passed over. */
static bool parse_group_kind(parser *p) {
    nd_scanner *in = &p->in;
    if (!nd_scan_char(in, '?') || nd_scan_char(in, ':')) return true;
    if (nd_scan_any(in, "=!")) return fail(p, "lookaround (lookahead) is not supported");
    if (nd_scan_word(in, "<=") || nd_scan_word(in, "<!")) return fail(p, "lookaround (lookbehind) is not supported");
    if (nd_scan_word(in, "P=")) return fail(p, "backreferences are not supported");
    if (!nd_scan_char(in, '<') && !nd_scan_word(in, "P<"))
        return fail(p, "inline flags and other (? groups are not supported");
    size_t start = in->offset;
    while (nd_is_alphanumeric_at(in->text, in->offset) || nd_scan_peek(in) == '_') in->offset++;
    return (in->offset > start && nd_scan_char(in, '>')) || fail(p, "a group's name is malformed");
}

static nd_node *parse_atom(parser *p, int depth) {
    if (!nd_scan_char(&p->in, '(')) {
        nd_node *set = new_node(p, ND_NODE_IN);
        return set && parse_set(p, set) ? set : NULL;
    }
    if (depth == DEEPEST_GROUP) fail(p, "groups are nested more than 32 deep");
    nd_node *group = !p->cause && parse_group_kind(p) ? parse_choice(p, depth + 1) : NULL;
    return group && (nd_scan_char(&p->in, ')') || fail(p, "a ( is not closed")) ? group : NULL;
}

static nd_node *parse_term(parser *p, int depth) {
    /* \A, \Z and \z are not ECMA-262, but they reach schemas from Python and have no other meaning. */
    static const struct {
        const char *text;
        nd_node_kind kind;
    } assertions[] = {{"^", ND_NODE_START},         {"\\A", ND_NODE_START}, {"$", ND_NODE_END},
                      {"\\Z", ND_NODE_END},         {"\\z", ND_NODE_END},   {"\\b", ND_NODE_BOUNDARY},
                      {"\\B", ND_NODE_NOT_BOUNDARY}};
    for (size_t i = 0; i < ND_COUNT(assertions); i++)
        if (nd_scan_word(&p->in, assertions[i].text)) return new_node(p, assertions[i].kind);

    uint32_t least, most;
    if (take_quantifier(p, &least, &most)) fail(p, "a quantifier has nothing to repeat");
    nd_node *atom = p->cause ? NULL : parse_atom(p, depth);
    if (!atom || !take_quantifier(p, &least, &most)) return atom;
    nd_scan_char(&p->in, '?'); /* Laziness changes which match is found, not whether there is one. */
    nd_node *repeat = p->cause ? NULL : new_node(p, ND_NODE_REPEAT);
    if (repeat) *repeat = (nd_node){ND_NODE_REPEAT, .least = least, .most = most, .children = atom};
    return repeat;
}

static nd_node *parse_sequence(parser *p, int depth) {
    nd_node *sequence = new_node(p, ND_NODE_SEQUENCE);
    if (!sequence) return NULL;
    nd_node **link = &sequence->children;
    for (; !nd_scan_done(&p->in) && nd_scan_peek(&p->in) != '|' && nd_scan_peek(&p->in) != ')'; link = &(*link)->next)
        if (!(*link = parse_term(p, depth))) return NULL;
    return sequence;
}

static nd_node *parse_choice(parser *p, int depth) {
    nd_node *choice = new_node(p, ND_NODE_CHOICE);
    if (!choice) return NULL;
    for (nd_node **link = &choice->children; (*link = parse_sequence(p, depth)); link = &(*link)->next)
        if (!nd_scan_char(&p->in, '|')) return choice;
    return NULL;
}

nd_node *nd_pattern_parse(nd_arena *arena, nd_arena *scratch, nd_str source, const char **cause) {
    parser p = {arena, scratch, {source.length ? source : ND_STR(""), 0}, NULL};
    nd_node *tree = parse_choice(&p, 0);
    if (tree && !nd_scan_done(&p.in)) fail(&p, "a ) has no opening (");
    *cause = p.cause ? p.cause : "out of memory";
    return p.cause ? NULL : tree;
}
