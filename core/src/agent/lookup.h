/* People say names, and a name is no id. */
#ifndef ND_LOOKUP_H
#define ND_LOOKUP_H

#include "decode/calls.h"

/* Where a draft needs an id, the request gives a name, and the shelf has a search for that kind of thing, hands the
 * name to a call of that search, which goes before it. The drafts are not yet assembled. */
void nd_look_up_names(nd_work *work, nd_shelf *shelf, const nd_heard *heard, nd_draft **drafts);

#endif
