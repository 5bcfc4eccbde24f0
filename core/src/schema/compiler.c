#include "schema/compiler.h"

#include "base/error.h"
#include "base/utf8.h"

/* What is quoted from a declaration is cut to these sizes, so that the cause always fits in the message. */
enum { WORD_BYTES = 80, PATH_BYTES = 200 };

static void add_word(nd_buffer *out, nd_str word) {
    nd_str shown = {word.data, ND_MIN(word.length, (size_t)WORD_BYTES)};
    shown.length = nd_utf8_valid_prefix(shown);
    for (size_t i = 0; i < shown.length; i++) nd_buffer_char(out, (uint8_t)shown.data[i] < ' ' ? ' ' : shown.data[i]);
    if (shown.length < word.length) nd_buffer_text(out, "...");
}

static void add_quoted(nd_buffer *out, nd_str word) {
    nd_buffer_char(out, '"');
    add_word(out, word);
    nd_buffer_char(out, '"');
}

/* Writes as many of the innermost steps as fit in `room`. */
static void add_path(nd_buffer *out, const nd_path *path, size_t room) {
    size_t needed = (path->name.data ? ND_MIN(path->name.length, (size_t)WORD_BYTES) : 2) + 4;
    if (needed > room) {
        nd_buffer_text(out, "..");
        return;
    }
    if (path->parent) add_path(out, path->parent, room - needed);
    if (path->name.data) {
        if (path->parent) nd_buffer_char(out, '.');
        add_word(out, path->name);
    } else {
        nd_buffer_char(out, '[');
        nd_buffer_integer(out, (int64_t)path->index);
        nd_buffer_char(out, ']');
    }
}

bool nd_compiling(nd_compiler *c) {
    if (!c->status && (c->arena->failed || c->scratch.failed))
        c->status = nd_fail(c->error, NEEDLE_OUT_OF_MEMORY, "out of memory while compiling the tools");
    return !c->status;
}

bool nd_refuse_word(nd_compiler *c, const nd_path *path, nd_str subject, const char *cause) {
    if (!nd_compiling(c)) return false;
    nd_buffer text = {0};
    nd_buffer_text(&text, "tool ");
    if (c->name.length)
        add_quoted(&text, c->name);
    else
        nd_buffer_integer(&text, (int64_t)c->position);
    nd_buffer_text(&text, ": ");
    if (path) {
        add_path(&text, path, PATH_BYTES);
        nd_buffer_text(&text, ": ");
    }
    if (subject.data) {
        add_quoted(&text, subject);
        nd_buffer_char(&text, ' ');
    }
    c->scratch.failed |= text.failed;
    if (nd_compiling(c))
        c->status = nd_fail(c->error, NEEDLE_INVALID_SCHEMA, "%.*s%s", (int)text.length, text.data, cause);
    nd_buffer_free(&text);
    return false;
}

bool nd_refuse(nd_compiler *c, const nd_path *path, const char *cause) {
    return nd_refuse_word(c, path, (nd_str){0}, cause);
}

bool nd_spend(nd_compiler *c, size_t bytes) {
    if (bytes > c->budget) return nd_refuse(c, c->root_path, "too large once each $ref and pattern is expanded");
    c->budget -= bytes;
    return nd_compiling(c);
}

void *nd_charged_alloc(nd_compiler *c, nd_arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
    void *memory = nd_spend(c, bytes) ? nd_arena_alloc(arena, count, size) : NULL;
    return nd_compiling(c) ? memory : NULL;
}
