#include "model/unicode.h"

#include "base/str.h"
#include "model/unicode_tables.h"

enum { HANGUL_FIRST = 0xAC00, HANGUL_LAST = 0xD7A3, LEAD_FIRST = 0x1100, VOWEL_FIRST = 0x1161, TAIL_NONE = 0x11A7 };
enum { VOWELS = 21, TAILS = 28 };

/* The last of `count` keys, each `first << 8 | payload`, that starts at or before `character`. The first starts at 0.
 */
static size_t find_run(const uint32_t *keys, size_t count, uint32_t character) {
    size_t low = 0;
    while (count > 1) {
        size_t half = count / 2;
        if (keys[low + half] >> 8 <= character) low += half;
        count -= half;
    }
    return low;
}

static uint32_t properties(uint32_t character) {
    return PROPERTIES[find_run(PROPERTIES, ND_COUNT(PROPERTIES), character)];
}

nd_unicode_class nd_unicode_class_of(uint32_t character) {
    return (nd_unicode_class)(properties(character) >> 4 & 15);
}

nd_unicode_role nd_unicode_role_of(uint32_t character) {
    return (nd_unicode_role)(properties(character) & 15);
}

static size_t split_hangul(uint32_t syllable, uint32_t jamo[ND_MAX_FOLDED]) {
    jamo[0] = LEAD_FIRST + syllable / (VOWELS * TAILS);
    jamo[1] = VOWEL_FIRST + syllable / TAILS % VOWELS;
    jamo[2] = TAIL_NONE + syllable % TAILS;
    return jamo[2] == TAIL_NONE ? 2 : 3;
}

size_t nd_unicode_fold(uint32_t character, uint32_t folded[ND_MAX_FOLDED]) {
    if (character < 0x80) {
        folded[0] = (uint32_t)nd_to_lower((char)character);
        return 1;
    }
    if (character >= HANGUL_FIRST && character <= HANGUL_LAST) return split_hangul(character - HANGUL_FIRST, folded);
    for (size_t i = 0; i < ND_COUNT(EXPANSIONS) && EXPANSIONS[i][0] <= character; i++) {
        if (EXPANSIONS[i][0] != character) continue;
        memcpy(folded, &EXPANSIONS[i][1], ND_MAX_FOLDED * sizeof *folded);
        return folded[2] ? 3 : 2;
    }
    size_t run = find_run(FOLD_RUNS, ND_COUNT(FOLD_RUNS), character);
    uint32_t place = character - (FOLD_RUNS[run] >> 8), target = FOLD_TARGETS[run];
    folded[0] = place < (FOLD_RUNS[run] & 255) ? (target >> 8) + (place & target & 255) : character;
    return 1;
}
