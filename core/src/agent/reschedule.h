/* A corrected time keeps what the correction leaves unsaid: "make it 6:30" the day and the morning, "no, on Friday" the
 * time of day. */
#ifndef ND_RESCHEDULE_H
#define ND_RESCHEDULE_H

#include "decode/draft.h"
#include "decode/work.h"

/* Does nothing unless a time, or a date and time, is wanted. */
void nd_reschedule(nd_work *work, const nd_want *want, const nd_filler *old, nd_filler *filler);

#endif
