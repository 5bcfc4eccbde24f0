/* A call in the making: the scalars that were read for it, and the arguments that they add up to. */
#ifndef ND_DRAFT_H
#define ND_DRAFT_H

#include "layout/form.h"
#include "layout/utterance.h"

/* Why a call is withheld. Of two reasons, the later is reported. */
typedef enum {
    ND_STANDS,
    ND_MISSING,
    ND_AMBIGUOUS,
    ND_INVALID,
    ND_NEGATED,
    ND_UNSURE,
    ND_DECLINED,
} nd_reason;

/* One scalar, and where it came from. */
typedef struct nd_filler {
    struct nd_filler *next;
    int slot, option; /* -1 where no option was chosen. */
    int item;         /* Which object of a list it is in. */
    nd_json *value;   /* Null where there is `trouble`. */
    nd_reason trouble;
    nd_source source;
    int text; /* Which of the turn's texts, or -1 if none holds it. */
    nd_range bytes;
    nd_str words;
    float chance;
    nd_str place; /* Dotted, with indices. Set by nd_draft_assemble. */
} nd_filler;

typedef enum {
    ND_HELD,     /* For its `reason`. */
    ND_WAITING,  /* For the result of a look-up. */
    ND_PROPOSED, /* And its result has not come back. */
    ND_ANSWERED,
} nd_stage;

typedef struct nd_draft {
    struct nd_draft *next;
    const nd_form *form;
    nd_filler *fillers;
    float position; /* Where in the request it is spoken of. */
    bool negated;
    bool amends; /* It corrects a call that may have been made. */
    nd_stage stage;
    nd_reason reason;
    nd_json *arguments; /* Without what is missing or wrong. */
    nd_json *fields;    /* The places that the reason is about. */
} nd_draft;

/* Appends a copy of `filler`, which then owns its value and words. Null if memory ran out. */
nd_filler *nd_draft_add(nd_arena *arena, nd_draft *draft, const nd_filler *filler);

/* The first filler of a slot, or null. */
nd_filler *nd_draft_find(const nd_draft *draft, int slot);

/* Takes out every filler of a slot. */
void nd_draft_clear(nd_draft *draft, int slot);

/* Builds and validates the arguments. The draft is then proposed, or held with a reason. */
void nd_draft_assemble(nd_arena *arena, nd_arena *scratch, nd_draft *draft);

void nd_draft_hold(nd_draft *draft, nd_reason reason);

int nd_drafts_count(const nd_draft *drafts, nd_stage stage);

#endif
