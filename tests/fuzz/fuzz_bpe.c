/* The tokens of any text must spell it again and hold no control token, and no merge may be left undone in a word. */
#include <stdlib.h>

#include "base/utf8.h"
#include "generate/bpe.h"

/* Token 0 is a control token, 1 to 256 are the bytes, and then come the merges, which overlap and build on each other.
 */
#define BYTE(c) (1 + (uint8_t)(c))
enum { AA = 257, AB, SPACES, AAAA, AAB, SPACE_AA, E_ACUTE, SIZE };
static const char *const MERGED[] = {"aa", "ab", "  ", "aaaa", "aab", " aa", "\xC3\xA9"};
static const nd_merge MERGES[] = {
    {BYTE(' '), BYTE(' '), 2, SPACES},
    {BYTE(' '), AA, 5, SPACE_AA},
    {BYTE('a'), BYTE('a'), 1, AA},
    {BYTE('a'), BYTE('b'), 0, AB},
    {BYTE('a'), AB, 4, AAB},
    {BYTE(0xC3), BYTE(0xA9), 6, E_ACUTE},
    {AA, AA, 3, AAAA},
};

static nd_bpe toy_tokenizer(void) {
    static char bytes[512];
    static int32_t offsets[SIZE + 1], singles[256];
    for (int id = 1; id < SIZE; id++) {
        char byte = (char)(id - 1);
        nd_str piece = id < AA ? (nd_str){&byte, 1} : nd_str_of(MERGED[id - AA]);
        memcpy(bytes + offsets[id], piece.data, piece.length);
        offsets[id + 1] = offsets[id] + (int32_t)piece.length;
        if (id < AA) singles[id - 1] = id;
    }
    return (nd_bpe){SIZE, {bytes, (size_t)offsets[SIZE]}, offsets, singles, MERGES, ND_COUNT(MERGES), 4};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    nd_bpe tokenizer = toy_tokenizer();
    nd_str text = {(const char *)data, size};
    text.length = nd_utf8_valid_prefix(text);
    nd_arena arena = {0};
    int32_t *ids = ND_NEW(&arena, int32_t, text.length);
    size_t count = nd_bpe_encode(&tokenizer, &arena, text, ids, text.length), spelt = 0;
    if (count > text.length || count != nd_bpe_encode(&tokenizer, &arena, text, NULL, 0)) abort();
    for (size_t i = 0; i < count; i++) {
        nd_str piece = nd_bpe_bytes(&tokenizer, ids[i]);
        if (!piece.length || piece.length > text.length - spelt || memcmp(piece.data, data + spelt, piece.length))
            abort();
        spelt += piece.length;
        for (size_t j = 0; i && ids[i] != BYTE(' ') && j < ND_COUNT(MERGES); j++) /* A space may begin a word. */
            if (MERGES[j].left == ids[i - 1] && MERGES[j].right == ids[i]) abort();
    }
    if (spelt != text.length) abort();
    nd_arena_free(&arena);
    return 0;
}
