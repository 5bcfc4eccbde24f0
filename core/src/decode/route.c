#include "kernels/exact.h"

#include "decode/route.h"

#include "decode/odds.h"

static bool mentions(const nd_work *work, const nd_entry *entry, int32_t word) {
    return word >= work->reader->common && nd_entry_has(entry, word);
}

nd_rank *nd_route(const nd_index *index, int tool_count, nd_work *work, const nd_utterance *utterance,
                  const nd_gist *gist) {
    const nd_sequence *sequence = &utterance->sequence;
    const float *scalars = work->reader->scalars;
    int width = work->reader->encoder.width;
    nd_rank *ranks = ND_NEW(work->scratch, nd_rank, tool_count);
    float *common_ground = ND_NEW(work->scratch, float, tool_count), *logits = ND_NEW(work->scratch, float, tool_count);
    if (!ranks || !common_ground || !logits) return NULL;

    for (int tool = 0; tool < tool_count; tool++) {
        int words = 0;
        ranks[tool].prior = ND_NEVER;
        for (int i = 0; i < sequence->count; i++) words += mentions(work, &index->entries[tool], sequence->ids[i]);
        common_ground[tool] = words ? scalars[ND_ROUTE_WORDS] * nd_log(1 + (float)words) : 0;
    }
    for (int i = utterance->request.start; i < utterance->request.end; i++) {
        float highest = ND_NEVER, sum = 0;
        for (int tool = 0; tool < tool_count; tool++) {
            const nd_entry *entry = &index->entries[tool];
            float cosine = nd_dot(work->compute, gist->queries + (size_t)i * width, entry->vector, width);
            bool shared = common_ground[tool] != 0 && mentions(work, entry, sequence->ids[i]);
            logits[tool] =
                scalars[ND_ROUTE_MEANING] * cosine + (shared ? scalars[ND_ROUTE_WORD] : 0) + common_ground[tool];
            highest = ND_MAX(highest, logits[tool]);
            ranks[tool].prior = ND_MAX(ranks[tool].prior, logits[tool]);
        }
        for (int tool = 0; tool < tool_count; tool++) {
            logits[tool] = logits[tool] - highest > -12 ? nd_exp(logits[tool] - highest) : 0;
            sum += logits[tool];
        }
        for (int tool = 0; tool < tool_count && sum > 0; tool++)
            ranks[tool].share = ND_MAX(ranks[tool].share, logits[tool] / sum);
    }
    for (int tool = 0; tool < tool_count; tool++)
        ranks[tool].prior = scalars[ND_AFFINITY] * (ranks[tool].prior - scalars[ND_AFFINITY_PIVOT]);
    return ranks;
}
