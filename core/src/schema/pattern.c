/* Thompson's construction, run on every path at once: each character costs at most one visit to each instruction. */
#include "schema/pattern.h"

#include "base/platform.h"
#include "base/utf8.h"
#include "schema/pattern_tree.h"

enum { LONGEST_PROGRAM = 20000 };

typedef enum { TEST, FORK, JUMP } operation;

/* A program has matched when it runs off its end. */
typedef struct {
    uint8_t operation;
    uint8_t test;    /* The kind of leaf that a TEST stands for. */
    uint32_t target; /* A FORK goes both there and on. */
    const nd_characters *spans;
} instruction;

struct nd_pattern {
    instruction *code;
    uint32_t length, visits;
};

/* ---- Building ---- */

typedef struct {
    instruction *code; /* Null on a first pass that only measures. */
    uint32_t length;
    uint32_t visits; /* Bounds the work of repeating what adds no instructions. */
} builder;

#define NOWHERE UINT32_MAX

static uint32_t emit(builder *b, instruction step) {
    if (b->code) b->code[b->length] = step;
    return b->length++;
}

/* Forward branches that wait for one target are chained through their `target`. This sends them all here. */
static void land(builder *b, uint32_t chain) {
    for (uint32_t next; b->code && chain != NOWHERE; chain = next) {
        next = b->code[chain].target;
        b->code[chain].target = b->length;
    }
}

static bool build(builder *b, const nd_node *node);

static bool build_choice(builder *b, const nd_node *option) {
    uint32_t exits = NOWHERE;
    for (; option->next; option = option->next) {
        uint32_t fork = emit(b, (instruction){FORK, .target = NOWHERE});
        if (!build(b, option)) return false;
        exits = emit(b, (instruction){JUMP, .target = exits});
        land(b, fork);
    }
    if (!build(b, option)) return false;
    land(b, exits);
    return true;
}

static bool build_repeat(builder *b, const nd_node *node) {
    bool loops = node->most == ND_UNBOUNDED;
    uint32_t copies = loops ? ND_MAX(node->least, 1) : node->most, exits = NOWHERE, last = 0;
    for (uint32_t i = 0; i < copies; i++) {
        if (i >= node->least) exits = emit(b, (instruction){FORK, .target = exits});
        last = b->length;
        if (!build(b, node->children)) return false;
    }
    if (loops) emit(b, (instruction){FORK, .target = last});
    land(b, exits);
    return true;
}

/* False if the program grows too long. */
static bool build(builder *b, const nd_node *node) {
    if (b->length > LONGEST_PROGRAM || ++b->visits > 4 * LONGEST_PROGRAM) return false;
    switch (node->kind) {
    case ND_NODE_CHOICE: return build_choice(b, node->children);
    case ND_NODE_REPEAT: return build_repeat(b, node);
    case ND_NODE_SEQUENCE:
        for (const nd_node *child = node->children; child; child = child->next)
            if (!build(b, child)) return false;
        return true;
    default: emit(b, (instruction){TEST, .test = (uint8_t)node->kind, .spans = node->spans}); return true;
    }
}

static nd_pattern *assemble(nd_arena *arena, const nd_node *tree, const char **cause) {
    builder measure = {0};
    if (!build(&measure, tree) || measure.length > LONGEST_PROGRAM) {
        *cause = "too large once its repeats are written out";
        return NULL;
    }
    nd_pattern *pattern = ND_NEW(arena, nd_pattern, 1);
    builder program = {.code = ND_NEW(arena, instruction, measure.length)};
    if (!pattern || !program.code) return NULL;
    build(&program, tree);
    *pattern = (nd_pattern){program.code, program.length, program.visits};
    return pattern;
}

const nd_pattern *nd_pattern_compile(nd_arena *arena, nd_str source, const char **cause) {
    nd_arena scratch = {0};
    const nd_node *tree = nd_pattern_parse(arena, &scratch, source, cause);
    const nd_pattern *pattern = tree ? assemble(arena, tree, cause) : NULL;
    arena->failed |= scratch.failed;
    nd_arena_free(&scratch);
    return pattern;
}

size_t nd_pattern_cost(const nd_pattern *pattern) {
    return ND_MAX(pattern->length, pattern->visits) * sizeof *pattern->code;
}

/* ---- Matching ---- */

/* The instructions that some path has reached at one position in the text. */
typedef struct {
    uint32_t *list, count;
    bool *listed;
} threads;

static void reach(threads *set, uint32_t at) {
    if (set->listed[at]) return;
    set->listed[at] = true;
    set->list[set->count++] = at;
}

static bool contains(const nd_characters *span, uint32_t character) {
    while (span && (character < span->low || character > span->high)) span = span->next;
    return span != NULL;
}

static bool is_word_at(nd_str text, size_t offset) {
    return nd_is_alphanumeric_at(text, offset) || (offset < text.length && text.data[offset] == '_');
}

static bool holds(nd_node_kind assertion, nd_str text, size_t offset) {
    if (assertion == ND_NODE_START) return offset == 0;
    if (assertion == ND_NODE_END) return offset == text.length;
    bool boundary = (offset && is_word_at(text, offset - 1)) != is_word_at(text, offset);
    return boundary == (assertion == ND_NODE_BOUNDARY);
}

static bool run(const nd_pattern *pattern, nd_str text, threads *now, threads *next) {
    for (size_t offset = 0, after = 0; offset <= text.length; offset = after) {
        uint32_t character = nd_utf8_next(text, &after);
        reach(now, 0); /* A match may start anywhere. */

        /* The list grows as it is walked, until it holds all that can be reached without taking a character. */
        for (uint32_t i = 0; i < now->count; i++) {
            uint32_t at = now->list[i];
            if (at == pattern->length) return true;
            const instruction *step = &pattern->code[at];
            if (step->operation != TEST) {
                reach(now, step->target);
                if (step->operation == FORK) reach(now, at + 1);
            } else if (step->test == ND_NODE_IN || step->test == ND_NODE_NOT_IN) {
                if (contains(step->spans, character) == (step->test == ND_NODE_IN)) reach(next, at + 1);
            } else if (holds(step->test, text, offset)) {
                reach(now, at + 1);
            }
        }
        while (now->count) now->listed[now->list[--now->count]] = false;
        threads *spent = now;
        now = next;
        next = spent;
    }
    return false;
}

bool nd_pattern_matches(const nd_pattern *pattern, nd_str text, bool *failed) {
    size_t states = pattern->length + 1;
    uint32_t *lists = nd_alloc(2 * states * (sizeof(uint32_t) + sizeof(bool)));
    if (!lists) {
        *failed = true;
        return false;
    }
    bool *flags = memset(lists + 2 * states, 0, 2 * states * sizeof(bool));
    bool matched = run(pattern, text, &(threads){lists, 0, flags}, &(threads){lists + states, 0, flags + states});
    nd_free(lists);
    return matched;
}
