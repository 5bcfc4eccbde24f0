/* Settles the slots of one pass together, so that they do not take each other's words. */
#ifndef ND_SLOTS_H
#define ND_SLOTS_H

#include "decode/picks.h"

/* Adds the fillers to `draft`, as its list's object number `item`. Returns the log of their chance. */
float nd_fill_slots(nd_work *work, const nd_sheet *sheet, nd_draft *draft, int item);

#endif
