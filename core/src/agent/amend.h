/* "Make that four": a call that corrects or completes one of the turn before. */
#ifndef ND_AMEND_H
#define ND_AMEND_H

#include "decode/draft.h"
#include "decode/work.h"

/* Gives `draft` the earlier call's arguments wherever the request gives none, and leaves `amends` set only if that call
 * may have been made. `alone` says that the turn has no other call, which might look up a value afresh. */
void nd_amend(nd_work *work, const nd_draft *before, nd_draft *draft, bool alone);

#endif
