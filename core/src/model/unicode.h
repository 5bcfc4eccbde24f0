/* What the tokenizers need to know of a character. */
#ifndef ND_UNICODE_H
#define ND_UNICODE_H

#include <stddef.h>
#include <stdint.h>

/* \p{L}, \p{N} and \s, as the split patterns of byte-level BPE use them. */
typedef enum { ND_CLASS_OTHER, ND_CLASS_LETTER, ND_CLASS_NUMBER, ND_CLASS_SPACE } nd_unicode_class;

nd_unicode_class nd_unicode_class_of(uint32_t character);

/* What a character does when BERT splits text into words. */
typedef enum {
    ND_ROLE_WORD,    /* Part of a word. */
    ND_ROLE_ALONE,   /* A word by itself: punctuation, or a CJK ideograph. */
    ND_ROLE_SPACE,   /* Ends a word. */
    ND_ROLE_IGNORED, /* Dropped: controls, format characters and private use. */
    ND_ROLE_MARK,    /* Dropped, but part of the character before it: accents, and the selectors and tags of emoji. */
} nd_unicode_role;

nd_unicode_role nd_unicode_role_of(uint32_t character);

#define ND_MAX_FOLDED 3

/* Decomposes a WORD or ALONE character, strips its accents and lower-cases it. Returns how many characters result. */
size_t nd_unicode_fold(uint32_t character, uint32_t folded[ND_MAX_FOLDED]);

#endif
