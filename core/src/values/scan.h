/* The tokens around a pointer, and the phrase matching that every grammar is written with.
 *
 * A phrase list is one string: `|` divides alternatives, and `;` divides the rows of a table. Within a phrase a small
 * letter matches either case and a capital only itself, `?` makes the byte before it optional, and a space matches
 * white space or a hyphen. A phrase must cover whole tokens, and the longest one wins. */
#ifndef ND_VALUES_SCAN_H
#define ND_VALUES_SCAN_H

#include "values/values.h"

#define ND_REACH 256 /* The bytes that are read on each side of the pointer. */
#define ND_DASH "-|–|—|−"

typedef enum { ND_TOKEN_END, ND_TOKEN_WORD, ND_TOKEN_DIGITS, ND_TOKEN_MARK } nd_token_kind;

typedef struct {
    uint16_t start, end; /* Within the window. */
    uint8_t kind;
    bool glued;   /* No space comes before it. */
    bool claimed; /* Another argument is read here. */
} nd_token;

typedef struct {
    const nd_want *want;
    const nd_setting *setting;
    nd_str window;
    size_t base;                  /* Where the window starts in the text. */
    bool cut_before, cut_after;   /* The text goes on beyond the window. */
    int count, pointed;           /* Tokens, and the one pointed at. */
    int clause_first, clause_end; /* The tokens of the clause. */
    nd_token tokens[2 * ND_REACH];
} nd_scan;

/* Fills all but `want` and `setting`. */
void nd_scan_around(nd_scan *scan, const nd_pointer *pointer);

/* The start of `text`, as far as a window holds. */
void nd_scan_text(nd_scan *scan, nd_str text);

/* Any index is allowed: those outside the window give an END token. */
nd_token nd_token_at(const nd_scan *scan, int at);
nd_str nd_token_text(const nd_scan *scan, int at);

/* The count of digits in a token, or 0 if it is something else. */
int nd_digit_count(const nd_scan *scan, int at);

/* The value of a token of one to nine digits, or -1. */
int nd_digits_value(const nd_scan *scan, int at);

/* Whether the token is one of `marks` with digits directly after it and no space before: the colon of 7:30. */
bool nd_joins_digits(const nd_scan *scan, int at, const char *marks);

typedef struct {
    const char *phrase;
    int row, end; /* The phrase's row, and the token after its words. */
} nd_match;

/* Moves `match`, which starts zeroed, to the table's next phrase that matches at `at`. False if there is none. */
bool nd_next_match(const nd_scan *scan, int at, const char *table, nd_match *match);

/* The row with the longest match at `*at`, which moves past it; or -1. */
int nd_lookup(const nd_scan *scan, int *at, const char *table);

bool nd_take(const nd_scan *scan, int *at, const char *phrases);
bool nd_starts(const nd_scan *scan, int at, const char *phrases);

/* Whether one of the phrases ends just before token `at`. */
bool nd_follows(const nd_scan *scan, int at, const char *phrases);

/* Whether one of the phrases starts within tokens [first, end). */
bool nd_contains(const nd_scan *scan, int first, int end, const char *phrases);

/* The same within the whole window, and within the clause. */
bool nd_mentions(const nd_scan *scan, const char *phrases);
bool nd_clause_has(const nd_scan *scan, const char *phrases);

/* Moves past the hyphen of "twenty-one" or "10-minute". */
void nd_skip_hyphen(const nd_scan *scan, int *at);

bool nd_is_pointed(const nd_scan *scan, int first, int end);
bool nd_is_claimed(const nd_scan *scan, int first, int end);

/* Whether two arguments are read from different sides of `middle`, so that the sides must stay apart. */
bool nd_is_divided(const nd_scan *scan, int first, int middle, int end);

/* A value with no text yet, whose words are tokens [first, end). */
nd_value nd_value_at(const nd_scan *scan, int first, int end, nd_value_status status);

#endif
