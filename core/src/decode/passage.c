#include "kernels/exact.h"

#include "decode/passage.h"

#include "decode/odds.h"
#include "decode/request.h"
#include "decode/route.h"

/* In tokens. The reader is surest on lengths like those that it was trained on, so windows are well within its limit.
 */
enum { WHOLE = 256, WINDOW = 160, OVERLAP = 48, LEEWAY = 24 };

typedef struct {
    nd_draft *record;
    float logit;      /* The best window's, that it gives the record. */
    nd_doubts doubts; /* That window's. */
    int items;        /* Objects of lists so far. */
    size_t end;       /* The byte at which the window before stopped. */
} gathering;

static bool starts_sentence(nd_str text, const nd_token *token) {
    size_t end = token[-1].end;
    if (memchr(text.data + end, '\n', token->start > end ? token->start - end : 0)) return true;
    return token->start > end && memchr(".?!", text.data[end - 1], 3);
}

/* A place to cut at or shortly before token `at`: the start of a sentence, or else of a word. */
static size_t cut_near(nd_str text, const nd_token *tokens, size_t at) {
    for (size_t i = at; i > at - LEEWAY; i--)
        if (starts_sentence(text, tokens + i)) return i;
    for (size_t i = at; i > at - LEEWAY; i--)
        if (tokens[i].start > tokens[i - 1].end) return i;
    return at;
}

/* The filler of the record that a window's repeats: the same slot, and unless that holds several, the same words. */
static nd_filler *counterpart(const nd_draft *record, const nd_filler *filler) {
    const nd_slot *slot = &record->form->slots[filler->slot];
    bool several = slot->group || nd_slot_is_list(slot), by_option = !slot->group && filler->option >= 0;
    for (nd_filler *old = record->fillers; old; old = old->next)
        if (old->slot == filler->slot &&
            (!several || (by_option ? old->option == filler->option : nd_ranges_overlap(old->bytes, filler->bytes))))
            return old;
    return NULL;
}

/* The record's number for a window's item: that of an item which the window before saw too, or else a new one. */
static int item_of(const gathering *g, const nd_draft *window, const nd_filler *filler) {
    const nd_slot *slots = window->form->slots;
    for (const nd_filler *mate = window->fillers; mate; mate = mate->next) {
        bool together = mate->item == filler->item && slots[mate->slot].group == slots[filler->slot].group;
        const nd_filler *old = together && mate->option < 0 ? counterpart(g->record, mate) : NULL;
        if (old && old->item < g->items) return old->item;
    }
    return g->items + filler->item;
}

static bool item_has(const nd_draft *record, const nd_filler *filler, int item) {
    for (const nd_filler *old = record->fillers; old; old = old->next)
        if (old->slot == filler->slot && old->item == item &&
            (!nd_slot_is_list(&record->form->slots[old->slot]) || nd_ranges_overlap(old->bytes, filler->bytes)))
            return true;
    return false;
}

/* Whether the edge of its window may have cut `part` out of `whole`. */
static bool is_cut_from(const nd_filler *part, const nd_filler *whole, size_t edge) {
    nd_range inner = part->bytes, outer = whole->bytes;
    return part->option < 0 && outer.start <= inner.start && inner.end <= outer.end &&
           ((inner.end == edge && outer.end > edge) || (inner.start == edge && outer.start < edge));
}

/* A window that seems not to give the record still lends it what is required. */
static void absorb(nd_arena *arena, gathering *g, nd_draft *window, size_t offset, float logit) {
    int items = g->items;
    for (nd_filler *filler = window->fillers; filler; filler = filler->next)
        filler->bytes.start += offset, filler->bytes.end += offset, filler->chance *= nd_sigmoid(logit);
    for (const nd_filler *filler = window->fillers; filler; filler = filler->next) {
        const nd_slot *slot = &window->form->slots[filler->slot];
        nd_filler placed = *filler, *old = counterpart(g->record, filler);
        if (logit < 0 && (slot->group || nd_slot_is_list(slot) || !slot->holder->required)) continue;
        if (old && is_cut_from(filler, old, offset)) continue;
        if (old && is_cut_from(old, filler, g->end)) {
            old->value = nd_json_copy(arena, filler->value), old->trouble = filler->trouble;
            old->words = nd_arena_copy(arena, filler->words), old->bytes = filler->bytes;
        }
        if (slot->group) {
            placed.item = item_of(g, window, filler);
            items = ND_MAX(items, placed.item + 1);
            if (item_has(g->record, filler, placed.item)) continue;
        } else if (old) {
            if (nd_slot_is_list(slot) || old->chance >= filler->chance) continue;
            nd_draft_clear(g->record, filler->slot);
        }
        nd_draft_add(arena, g->record, &placed);
    }
    g->items = items;
}

static bool read_window(nd_work *work, nd_shelf *shelf, const nd_index *index, nd_str passage, nd_range bytes,
                        gathering *g) {
    nd_arena arena = {0};
    nd_work own = *work;
    own.scratch = own.kept = &arena;
    nd_heard heard;
    nd_candidate candidate;
    nd_gist gist;
    const nd_rank *rank = NULL;
    nd_draft *window = NULL;
    float logit = 0;
    if (nd_hear(&own, &(nd_text){nd_str_slice(passage, bytes), ND_FROM_REQUEST}, 1, NULL, &heard) &&
        nd_take_gist(&own, &heard, &gist) && (rank = nd_route(index, 1, &own, &heard.utterance, &gist)) &&
        nd_consider(&own, shelf, &heard, shelf->forms, &candidate)) {
        logit = candidate.logit + rank->prior + work->biases->record;
        window = nd_read_calls(&own, &candidate, logit < 0 ? ND_FIRST_WITHOUT_ITEMS : ND_FIRST_CALL);
    }
    if (window) {
        own.doubts.of[ND_DOUBT_TOOLS] = nd_log_sigmoid(logit > 0 ? logit : -logit);
        nd_draft_assemble(&arena, &arena, window);
        nd_weigh_drafts(&own, &heard.utterance, logit > 0 ? window : NULL);
        if (logit > g->logit) g->logit = logit, g->doubts = own.doubts;
        absorb(work->kept, g, window, bytes.start, logit);
        g->end = bytes.end;
    }
    work->cancelled = own.cancelled, work->excess = own.excess;
    work->input_tokens = own.input_tokens, work->prefill_seconds = own.prefill_seconds;
    bool allocated = !arena.failed;
    nd_arena_free(&arena);
    return nd_working(work, allocated);
}

nd_draft *nd_read_passage(nd_work *work, nd_shelf *shelf, const nd_index *index, nd_str passage) {
    size_t count = nd_wordpiece_encode(&work->reader->tokenizer, passage, NULL, 0);
    nd_token *tokens = ND_NEW(work->scratch, nd_token, count);
    gathering g = {.record = ND_NEW(work->kept, nd_draft, 1), .logit = ND_NEVER};
    if (!nd_working(work, tokens && g.record)) return NULL;
    g.record->form = shelf->forms;
    nd_wordpiece_encode(&work->reader->tokenizer, passage, tokens, count);
    nd_doubts_finish(&g.doubts);

    for (size_t start = 0, end = 0; end < count;) {
        end = count <= WHOLE || count - start <= WINDOW ? count : cut_near(passage, tokens, start + WINDOW);
        nd_range bytes = {start ? tokens[start].start : 0, end < count ? tokens[end - 1].end : passage.length};
        if (!read_window(work, shelf, index, passage, bytes, &g)) return NULL;
        if (end < count) start = cut_near(passage, tokens, end - OVERLAP);
    }
    work->doubts = g.doubts;
    if (g.logit < 0 || !g.record->fillers) return NULL;
    nd_draft_assemble(work->kept, work->scratch, g.record);
    return g.record;
}
