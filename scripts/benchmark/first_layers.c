/* The embeddings and the first layers of a model, with nothing around them: the work that a plain encoder does. */
#include "agent/agent.h"

/* `states`: [count][width]. False if the model has fewer layers or another shape, or if memory ran out. */
bool first_layers(needle_agent *agent, int depth, int width, int hidden, const int32_t *ids, int count, float *states) {
    const nd_encoder *encoder = &agent->model->reader.encoder;
    if (encoder->depth < depth || encoder->width != width || encoder->hidden != hidden) return false;
    nd_encoder_embed(encoder, agent->compute, ids, count, states);
    return nd_encoder_layers(encoder, agent->compute, 0, depth, states, count, NULL);
}
