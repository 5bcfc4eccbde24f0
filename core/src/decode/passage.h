/* Fills one record from a passage of any length, a window at a time. */
#ifndef ND_PASSAGE_H
#define ND_PASSAGE_H

#include "decode/draft.h"
#include "decode/index.h"

/* The assembled record for the shelf's only tool, which must be indexed. Null if the passage gives none, or the work
 * has stopped. */
nd_draft *nd_read_passage(nd_work *work, nd_shelf *shelf, const nd_index *index, nd_str passage);

#endif
