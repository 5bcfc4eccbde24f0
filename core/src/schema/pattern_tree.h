/* A parsed pattern, on its way from pattern_parse.c to the program that pattern.c builds and runs. */
#ifndef ND_PATTERN_TREE_H
#define ND_PATTERN_TREE_H

#include <stdint.h>

#include "base/arena.h"

typedef struct nd_characters {
    uint32_t low, high; /* Characters, both included. */
    const struct nd_characters *next;
} nd_characters;

typedef enum {
    ND_NODE_IN,     /* One character within `spans`. */
    ND_NODE_NOT_IN, /* One character outside them. */
    ND_NODE_START,
    ND_NODE_END,
    ND_NODE_BOUNDARY,
    ND_NODE_NOT_BOUNDARY,
    ND_NODE_SEQUENCE,
    ND_NODE_CHOICE,
    ND_NODE_REPEAT,
} nd_node_kind;

#define ND_UNBOUNDED UINT32_MAX

typedef struct nd_node {
    nd_node_kind kind;
    const nd_characters *spans;
    uint32_t least, most; /* Of a repeat. */
    struct nd_node *children, *next;
} nd_node;

/* Nodes are made in `scratch`, and spans in `arena`. Null on failure, with static text in `cause`. */
nd_node *nd_pattern_parse(nd_arena *arena, nd_arena *scratch, nd_str source, const char **cause);

#endif
