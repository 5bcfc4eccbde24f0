/* What tools are ranked by: each one's meaning as a vector, and its uncommon words. */
#ifndef ND_INDEX_H
#define ND_INDEX_H

#include "decode/shelf.h"

typedef struct {
    float *vector;  /* Null until the tool is indexed. */
    int32_t *words; /* Token ids, in ascending order. */
    int word_count;
} nd_entry;

/* A zeroed index is ready for use. */
typedef struct {
    nd_arena arena;
    nd_entry *entries; /* One for each tool of the shelf. */
} nd_index;

/* Indexes the tools that are not yet. What is done before the work stops is kept. */
bool nd_index_fill(nd_index *index, nd_shelf *shelf, nd_work *work);

/* Fills the index, taking from the file at `path` the tools that it has for this model, and rewriting it if it lacks
 * any. A damaged index is rebuilt. A file that is no index is left alone, and is an error. */
needle_status nd_index_persist(nd_index *index, nd_shelf *shelf, nd_work *work, const nd_file *model, nd_str path,
                               needle_error *error);

bool nd_entry_has(const nd_entry *entry, int32_t word);

#endif
