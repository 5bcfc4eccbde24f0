/* JSON values in an arena. Numbers keep their digits, so nothing is lost between reading and writing. */
#ifndef ND_JSON_H
#define ND_JSON_H

#include "base/arena.h"
#include "base/buffer.h"

typedef enum { ND_JSON_NULL, ND_JSON_BOOL, ND_JSON_NUMBER, ND_JSON_STRING, ND_JSON_ARRAY, ND_JSON_OBJECT } nd_json_type;

typedef struct nd_json {
    nd_json_type type;
    bool boolean;
    double number;
    nd_str text;                  /* A string's contents, or a number's literal. */
    nd_str key;                   /* Its name within an object. */
    struct nd_json *first, *last; /* Items or members, in order. */
    struct nd_json *next;
    size_t count;
} nd_json;

#define ND_JSON_EACH(item, parent)                                                                                     \
    for (const nd_json *item = (parent) ? (parent)->first : NULL; item; item = item->next)

typedef struct {
    const char *cause; /* Static text. */
    size_t offset, line, column;
    bool too_deep;
} nd_json_error;

/* Strict RFC 8259, at most NEEDLE_MAX_JSON_DEPTH deep; a leading byte-order mark is skipped. The value does not refer
 * to `text`. Null on failure, with `arena->failed` set if memory ran out. `error` may be null. Of members with the
 * same name, the last stands in the place of the first. An escape of half a surrogate pair reads as U+FFFD. */
nd_json *nd_json_parse(nd_arena *arena, nd_str text, nd_json_error *error);

/* Compact JSON; always valid UTF-8. A null pointer is written as null. */
void nd_json_write(nd_buffer *out, const nd_json *value);

/* The member named `key`, or null. `object` may be null or of any type. */
const nd_json *nd_json_get(const nd_json *object, const char *key);
const nd_json *nd_json_member(const nd_json *object, nd_str key);

/* Equality as JSON Schema has it: 3 equals 3.0, 64-bit integers are exact, and members are unordered. */
bool nd_json_equal(const nd_json *a, const nd_json *b);

/* Equal values have equal hashes. */
uint64_t nd_json_hash(const nd_json *value);

/* Constructors copy their text and return null when memory runs out. The functions below accept that null and do
 * nothing, so a whole tree can be built and `arena->failed` checked once. */
nd_json *nd_json_new(nd_arena *arena, nd_json_type type);
nd_json *nd_json_bool(nd_arena *arena, bool value);
nd_json *nd_json_string(nd_arena *arena, nd_str text);
nd_json *nd_json_integer(nd_arena *arena, int64_t value);
nd_json *nd_json_literal(nd_arena *arena, nd_str number);            /* From a valid JSON number. */
nd_json *nd_json_fixed(nd_arena *arena, double value, int decimals); /* Always with a point; 0.0 if not finite. */
nd_json *nd_json_copy(nd_arena *arena, const nd_json *value);

/* A value has one parent. Keys are not copied: they must outlive the tree. */
void nd_json_append(nd_json *array, nd_json *item);
void nd_json_put(nd_json *object, nd_str key, nd_json *value); /* Replaces a member of that name, in its place. */
void nd_json_set(nd_json *object, const char *key, nd_json *value);

#endif
