/* The regular expressions of `pattern`: the part of ECMA-262 that can be matched in time linear in the text. They work
 * on characters, as with JavaScript's `u` flag. */
#ifndef ND_PATTERN_H
#define ND_PATTERN_H

#include "base/arena.h"

typedef struct nd_pattern nd_pattern;

/* Null on failure, with static text in `cause`, and `arena->failed` set if memory ran out. */
const nd_pattern *nd_pattern_compile(nd_arena *arena, nd_str source, const char **cause);

/* What it took to build, in bytes of program. Counted repeats can make that far more than its source. */
size_t nd_pattern_cost(const nd_pattern *pattern);

/* Whether it matches anywhere in `text`. False too when memory runs out, which sets `*failed`. */
bool nd_pattern_matches(const nd_pattern *pattern, nd_str text, bool *failed);

#endif
