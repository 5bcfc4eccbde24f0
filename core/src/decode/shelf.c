#include "decode/shelf.h"

#include "base/error.h"
#include "base/hash.h"

struct nd_shelved {
    nd_encoded *encoded;
    uint64_t tokens; /* Their hash, with the anchors: a card with a long enum changes with the request. */
    uint64_t used;
};

needle_status nd_shelf_open(nd_shelf *shelf, const nd_reader *reader, nd_str tools, size_t budget,
                            needle_error *error) {
    *shelf = (nd_shelf){.budget = budget};
    nd_catalogue catalogue;
    needle_status status = nd_catalogue_compile(&shelf->arena, tools, &catalogue, error);
    if (status != NEEDLE_OK) return status;
    shelf->forms = ND_NEW(&shelf->arena, nd_form, catalogue.count);
    shelf->cache = ND_NEW(&shelf->arena, nd_shelved, catalogue.count);
    if (shelf->arena.failed) return nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory");
    shelf->count = (int)catalogue.count;
    for (int i = 0; i < shelf->count && status == NEEDLE_OK; i++) {
        shelf->allows_text |= catalogue.tools[i].allow_text;
        status = nd_form_build(&shelf->arena, &catalogue.tools[i], &shelf->forms[i], error);
        if (status == NEEDLE_OK) status = nd_card_check(reader, &shelf->forms[i], error);
    }
    return status;
}

static void drop(nd_shelf *shelf, nd_shelved *entry) {
    if (entry->encoded) shelf->bytes -= entry->encoded->size;
    nd_free(entry->encoded);
    entry->encoded = NULL;
}

void nd_shelf_free(nd_shelf *shelf) {
    for (int i = 0; i < shelf->count; i++) drop(shelf, &shelf->cache[i]);
    nd_arena_free(&shelf->arena);
}

const nd_encoded *nd_shelf_take(nd_shelf *shelf, nd_work *work, nd_arena *arena, const nd_form *form,
                                const nd_utterance *utterance, nd_card *card) {
    if (!nd_working(work, nd_card_build(work->reader, work->compute, arena, form, utterance, card))) return NULL;
    nd_shelved *entry = &shelf->cache[form - shelf->forms];
    uint64_t tokens = nd_hash_bytes(0, card->sequence.ids, (size_t)card->sequence.count * sizeof(int32_t));
    tokens = nd_hash_bytes(tokens, card->anchors, (size_t)card->probe_count * sizeof(nd_anchor));
    if (!entry->encoded || entry->tokens != tokens) {
        drop(shelf, entry);
        nd_arena states = {0};
        entry->encoded =
            nd_reader_encode(work->reader, work->compute, &states, &card->sequence, card->anchors, card->probe_count);
        nd_arena_free(&states);
        if (entry->encoded) shelf->bytes += entry->encoded->size;
    }
    entry->tokens = tokens;
    entry->used = ++shelf->clock;
    return nd_working(work, entry->encoded) ? entry->encoded : NULL;
}

void nd_shelf_trim(nd_shelf *shelf) {
    while (shelf->bytes > shelf->budget) {
        nd_shelved *oldest = NULL;
        for (nd_shelved *entry = shelf->cache; entry < shelf->cache + shelf->count; entry++)
            if (entry->encoded && (!oldest || entry->used < oldest->used)) oldest = entry;
        drop(shelf, oldest);
    }
}
