/* "Make that four": a call that corrects or completes one of the turn before. */
#ifndef ND_AMEND_H
#define ND_AMEND_H

#include "decode/draft.h"
#include "decode/work.h"

/* Gives each draft that `amends` the earlier call's arguments wherever the request gives none, and leaves `amends` set
 * only if that call may have been made. Beside such a draft, one that only echoes an earlier call counts as amending it
 * too, so that it is not made twice. */
void nd_amend(nd_work *work, const nd_draft *before, nd_draft *drafts);

#endif
