/* What the reader is told besides the words. A model is trained on these numbers, so they are part of the file format:
 * add to the end, and never renumber. */
#ifndef ND_FEATURES_H
#define ND_FEATURES_H

#include <stdint.h>

#define ND_BIT(feature) ((uint64_t)1 << (feature))

/* The parts of a card. Each is also the feature of its tokens. */
typedef enum { ND_TOOL_NAME, ND_TOOL_TEXT, ND_SLOT_NAME, ND_SLOT_TEXT, ND_OPTION_NAME, ND_ROLE_COUNT } nd_role;

typedef enum {
    /* A request's token: how it is written, and where. */
    ND_CAPITAL = ND_ROLE_COUNT,
    ND_ALL_CAPITALS,
    ND_HAS_DIGIT,
    ND_AFTER_SPACE,
    ND_AFTER_NEWLINE,
    ND_QUOTED,
    ND_IN_EARLIER_TURN,
    ND_IN_FACT,
    /* How like it is to the card's words, by role. */
    ND_NEAR_ROLE,
    ND_SAME_ROLE = ND_NEAR_ROLE + ND_ROLE_COUNT,
    ND_SPELLS_OPTION = ND_SAME_ROLE + ND_ROLE_COUNT,
    /* A token that gave an argument, or a probe that was filled, by nd_when. */
    ND_TOKEN_USED,
    ND_PROBE_USED = ND_TOKEN_USED + 3,
    /* Every token of a pass beside a card, and of one for a second or later call. */
    ND_PAIRED = ND_PROBE_USED + 3,
    ND_REPEATING,
    /* A probe: what it stands for. */
    ND_IS_TOOL,
    ND_IS_RECORD,
    ND_IS_TEXT,
    ND_IS_PATTERNED,
    ND_IS_NUMBER,
    ND_IS_WHOLE,
    ND_IS_DAY,
    ND_IS_CLOCK,
    ND_IS_CHOICE,
    ND_IS_BOOLEAN,
    ND_IS_LIST,
    ND_IS_REQUIRED,
    ND_IS_OPTION,
    ND_IS_TRUE,
    ND_IS_FALSE,
    /* How much of its label the request says. */
    ND_SOME_NEAR,
    ND_SOME_SAME,
    ND_ALL_NEAR,
    ND_ALL_SAME,
    ND_SPELLED,
    /* A request's token or a probe that a tie joins to the other, by nd_tie. */
    ND_TOKEN_TIED,
    ND_PROBE_TIED = ND_TOKEN_TIED + 2,
    /* An option, against the others of its parameter. */
    ND_LIKEST = ND_PROBE_TIED + 2,
    ND_LIKEST_BY_FAR,
    ND_LEAST_LIKE,   /* Far behind the likest. */
    ND_OWNS_A_WORD,  /* Some word is near it, and nearer to no other. */
    ND_FAINTLY_LIKE, /* More like some word than chance would make it, if not near. */
} nd_feature;

/* How one token stands to another. Each has a learnt attention bias. */
typedef enum {
    ND_WORD_TO_WORD,
    ND_WORD_TO_PROBE,
    ND_WORD_TO_LIKE_PROBE,
    ND_WORD_TO_CARD,
    ND_WORD_TO_LIKE_CARD,
    ND_PROBE_TO_WORD,
    ND_PROBE_TO_NEAR_WORD,
    ND_PROBE_TO_SAME_WORD,
    ND_PROBE_TO_DESCRIBED_WORD, /* The word is like one in the probe's description. */
    ND_PROBE_TO_USED_WORD,      /* The word filled this parameter in the call before. */
    ND_PROBE_TO_OWN_CARD,
    ND_PROBE_TO_CARD,
    ND_PROBE_TO_SELF,
    ND_PROBE_TO_KIN, /* A parameter and one of its options. */
    ND_PROBE_TO_SIBLING,
    ND_PROBE_TO_PROBE,
} nd_relation;

#endif
