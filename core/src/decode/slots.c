#include "kernels/exact.h"

#include "decode/slots.h"

#include "decode/odds.h"

enum { BEAM = 8, ABSENT = ND_MAX_PICKS };

/* A slot that holds one value. */
typedef struct {
    int probe;
    const nd_slot *slot;
    nd_picks picks;
} single;

/* A choice for each single so far. */
typedef struct {
    float score;
    uint8_t chosen[ND_MAX_SLOTS];
} plan;

static bool overlap(nd_span a, nd_span b) {
    return a.start < b.end && b.start < a.end;
}

/* "Friday at 7:30" may give a date, a time, an hour and a minute; and an option's evidence is no claim on words,
 * unless the other slot takes the same option from them, as a `from` and a `to` might. */
static bool clash(const single *a, const nd_pick *ours, const single *b, const nd_pick *theirs) {
    if (!overlap(ours->tokens, theirs->tokens)) return false;
    if (a->slot->kind == ND_CHOSEN || b->slot->kind == ND_CHOSEN)
        return ours->option && theirs->option && nd_json_equal(ours->option, theirs->option);
    if (a->slot->kind == ND_COPIED || b->slot->kind == ND_COPIED) return true;
    const nd_want *x = &a->slot->want, *y = &b->slot->want;
    bool of_moment = (x->kind > ND_WANT_NUMBER || x->part) && (y->kind > ND_WANT_NUMBER || y->part);
    return !of_moment || (x->kind == y->kind && x->part == y->part) || (x->plural && y->plural);
}

/* Words that the probe points at and that give no value count for the slot being absent. */
static float absent_logit(const single *s) {
    float readable = ND_NEVER;
    if (s->slot->kind != ND_CONVERTED) return 0;
    for (int i = 0; i < s->picks.count; i++) readable = nd_log_add(readable, s->picks.best[i].logit);
    float unread = 1 - nd_exp(readable - s->picks.any);
    return unread > 0.9f ? nd_log_add(0, s->picks.any + nd_log(unread)) : 0;
}

static void keep(plan *beam, int *count, const plan *candidate) {
    int at = *count;
    for (; at > 0 && beam[at - 1].score < candidate->score; at--)
        if (at < BEAM) beam[at] = beam[at - 1];
    if (at == BEAM) return;
    beam[at] = *candidate;
    *count = ND_MIN(*count + 1, BEAM);
}

static plan best_plan(const nd_work *work, const single *singles, int single_count) {
    plan beam[BEAM] = {0}, next[BEAM];
    int count = 1;
    for (int at = 0; at < single_count; at++) {
        const single *s = &singles[at];
        float absent = absent_logit(s);
        int next_count = 0;
        for (const plan *so_far = beam; so_far < beam + count; so_far++) {
            plan candidate = *so_far;
            candidate.chosen[at] = ABSENT, candidate.score += absent;
            keep(next, &next_count, &candidate);
            for (int i = 0; i < s->picks.count; i++) {
                candidate.chosen[at] = (uint8_t)i, candidate.score = so_far->score + s->picks.best[i].logit;
                for (int other = 0; other < at; other++)
                    if (so_far->chosen[other] != ABSENT &&
                        clash(s, &s->picks.best[i], &singles[other], &singles[other].picks.best[so_far->chosen[other]]))
                        candidate.score += work->biases->overlap;
                keep(next, &next_count, &candidate);
            }
        }
        memcpy(beam, next, (size_t)next_count * sizeof *beam);
        count = next_count;
    }
    return beam[0];
}

static void add(nd_work *work, const nd_sheet *sheet, int probe, const nd_pick *pick, float log_chance, nd_draft *draft,
                int item) {
    nd_filler filler = nd_pick_filler(work, sheet, probe, pick);
    filler.item = item, filler.chance = nd_exp(log_chance);
    nd_draft_add(work->kept, draft, &filler);
}

/* Takes items for as long as one more is likelier than not, and adds them in spoken order. */
static float fill_list(nd_work *work, const nd_sheet *sheet, int probe, nd_draft *draft, int item) {
    int tokens = sheet->pairing.token_count, room = tokens + sheet->pairing.probe_count, count = 0;
    bool *taken = ND_NEW(work->scratch, bool, room);
    nd_pick *items = ND_NEW(work->scratch, nd_pick, room);
    if (!taken || !items) return 0;
    float log_chance = 0;
    nd_picks picks = nd_pick_values(work, sheet, probe, taken);
    for (; count < room && picks.count && picks.any > 0 && picks.best->logit > -1 && nd_working(work, true); count++) {
        nd_pick pick = *picks.best;
        int at = count;
        for (; at > 0 && items[at - 1].tokens.start > pick.tokens.start; at--) items[at] = items[at - 1];
        items[at] = pick;
        if (pick.probe) taken[tokens + pick.probe] = true;
        for (int i = pick.tokens.start; i < pick.tokens.end && !pick.probe; i++) taken[i] = true;
        picks = nd_pick_values(work, sheet, probe, taken);
    }
    for (int i = 0; i < count; i++) {
        add(work, sheet, probe, &items[i], nd_log_sigmoid(items[i].logit), draft, item);
        log_chance += nd_log_sigmoid(items[i].logit);
    }
    return log_chance + nd_log_sigmoid(-picks.any);
}

float nd_fill_slots(nd_work *work, const nd_sheet *sheet, nd_draft *draft, int item) {
    const nd_pairing *pairing = &sheet->pairing;
    single *singles = ND_NEW(work->scratch, single, draft->form->slot_count);
    bool *none_taken = ND_NEW(work->scratch, bool, pairing->token_count + pairing->probe_count);
    if (!singles || !none_taken) return 0;
    float log_chance = 0;
    int count = 0;
    for (int probe = 1; probe < pairing->probe_count && nd_working(work, true); probe++) {
        if (nd_sheet_probe(sheet, probe)->option >= 0) continue;
        const nd_slot *slot = &draft->form->slots[nd_sheet_probe(sheet, probe)->slot];
        if (nd_slot_is_list(slot))
            log_chance += fill_list(work, sheet, probe, draft, item);
        else
            singles[count++] = (single){probe, slot, nd_pick_values(work, sheet, probe, none_taken)};
    }
    plan best = best_plan(work, singles, count);
    for (int at = 0; at < count; at++) {
        const nd_pick *pick = best.chosen[at] == ABSENT ? NULL : &singles[at].picks.best[best.chosen[at]];
        float own = (pick ? pick->logit : 0) + nd_log_sigmoid(-singles[at].picks.any);
        if (pick) add(work, sheet, singles[at].probe, pick, own, draft, item);
        log_chance += own;
    }
    return log_chance;
}
