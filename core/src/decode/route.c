#include "kernels/exact.h"

#include "decode/route.h"

#include "decode/odds.h"

static bool mentions(const nd_work *work, const nd_entry *entry, int32_t word) {
    return word >= work->reader->common && nd_entry_has(entry, word);
}

/* What it counts for that a tool has this word: 1 among the few tools of training, and more if it picks one of many.
 * Adds that to the `words` of each tool that has it. */
static float weigh_word(const nd_index *index, int tool_count, const nd_work *work, int32_t word, float *words) {
    int holders = 0;
    for (int tool = 0; tool < tool_count; tool++) holders += mentions(work, &index->entries[tool], word);
    if (!holders) return 0;
    float weight = ND_MAX(1, nd_log((float)tool_count / (float)holders) / nd_log(ND_FEW_TOOLS));
    for (int tool = 0; tool < tool_count; tool++)
        words[tool] += mentions(work, &index->entries[tool], word) ? weight : 0;
    return weight;
}

nd_rank *nd_route(const nd_index *index, int tool_count, nd_work *work, const nd_utterance *utterance,
                  const nd_gist *gist) {
    const nd_sequence *sequence = &utterance->sequence;
    const float *scalars = work->reader->scalars;
    int width = work->reader->encoder.width;
    nd_rank *ranks = ND_NEW(work->scratch, nd_rank, tool_count);
    float *common_ground = ND_NEW(work->scratch, float, tool_count), *logits = ND_NEW(work->scratch, float, tool_count);
    float *rarities = ND_NEW(work->scratch, float, sequence->count);
    if (!ranks || !common_ground || !logits || !rarities) return NULL;

    for (int i = 0; i < sequence->count; i++)
        rarities[i] = weigh_word(index, tool_count, work, sequence->ids[i], common_ground);
    for (int tool = 0; tool < tool_count; tool++) {
        ranks[tool].prior = ND_NEVER;
        if (common_ground[tool] != 0) common_ground[tool] = scalars[ND_ROUTE_WORDS] * nd_log(1 + common_ground[tool]);
    }
    for (int i = utterance->request.start; i < utterance->request.end; i++) {
        float highest = ND_NEVER, sum = 0;
        for (int tool = 0; tool < tool_count; tool++) {
            const nd_entry *entry = &index->entries[tool];
            float cosine = nd_dot(work->compute, gist->queries + (size_t)i * width, entry->vector, width);
            bool shared = common_ground[tool] != 0 && mentions(work, entry, sequence->ids[i]);
            logits[tool] = scalars[ND_ROUTE_MEANING] * cosine + (shared ? scalars[ND_ROUTE_WORD] * rarities[i] : 0) +
                           common_ground[tool];
            highest = ND_MAX(highest, logits[tool]);
            ranks[tool].prior = ND_MAX(ranks[tool].prior, logits[tool]);
        }
        for (int tool = 0; tool < tool_count; tool++) {
            logits[tool] = logits[tool] - highest > -12 ? nd_exp(logits[tool] - highest) : 0;
            sum += logits[tool];
        }
        for (int tool = 0; tool < tool_count && sum > 0; tool++)
            if (logits[tool] / sum > ranks[tool].share) ranks[tool].share = logits[tool] / sum, ranks[tool].token = i;
    }
    for (int tool = 0; tool < tool_count; tool++)
        ranks[tool].prior = scalars[ND_AFFINITY] * (ranks[tool].prior - scalars[ND_AFFINITY_PIVOT]);
    return ranks;
}
