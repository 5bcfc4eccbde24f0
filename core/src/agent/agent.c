#include "agent/agent.h"

#include <float.h>

#include "base/error.h"

enum { DEFAULT_CACHE_BYTES = 16 << 20 };

nd_work nd_agent_work(needle_agent *agent) {
    return (nd_work){
        .reader = &agent->model->reader,
        .compute = agent->compute,
        .biases = &agent->biases,
        .setting = nd_facts_setting(&agent->facts),
        .scratch = &agent->scratch,
        .kept = &agent->spare.arena,
        .cancel = &agent->cancel,
    };
}

static void tidy(needle_agent *agent) {
    nd_compute_rest(agent->compute);
    nd_shelf_trim(&agent->shelf);
    nd_exchange_clear(&agent->spare);
    nd_arena_reset(&agent->scratch);
}

needle_status nd_agent_reply(needle_agent *agent, const nd_json *tree, nd_str no_memory, needle_output *output) {
    nd_buffer_clear(&agent->buffer);
    nd_json_write(&agent->buffer, tree);
    bool failed = agent->scratch.failed || agent->buffer.failed;
    agent->output = failed ? no_memory : nd_buffer_str(&agent->buffer);
    /* The caller has not seen the calls, so no results can come for them. */
    if (failed) agent->exchange.open = false, agent->run.step = ND_IDLE;
    tidy(agent);
    return nd_deliver(agent->output, output);
}

static bool is_text(const char *data, size_t length) {
    return data || !length;
}

static needle_status equip(needle_agent *agent, const needle_agent_options *options, needle_error *error) {
    needle_status status = nd_compute_create((nd_str){options->kernels, options->kernels_length},
                                             ND_MAX(options->threads, 1), &agent->compute, error);
    agent->prose.chat = (nd_chat){.compute = agent->compute,
                                  .cancel = &agent->cancel,
                                  .temperature = options->temperature,
                                  .seed = options->seed};
    if (status == NEEDLE_OK) status = needle_set_generator(agent, options->generator, error);
    if (status == NEEDLE_OK) status = needle_set_facts(agent, options->facts, options->facts_length, error);
    if (status == NEEDLE_OK)
        status = nd_shelf_open(&agent->shelf, &agent->model->reader, (nd_str){options->tools, options->tools_length},
                               options->cache_bytes ? options->cache_bytes : DEFAULT_CACHE_BYTES, error);
    if (status != NEEDLE_OK || !options->index_path_length) return status;
    nd_work work = nd_agent_work(agent);
    status = nd_index_persist(&agent->index, &agent->shelf, &work, &agent->model->file,
                              (nd_str){options->index_path, options->index_path_length}, error);
    tidy(agent);
    return status;
}

needle_status needle_agent_create(needle_model *model, const needle_agent_options *options, needle_agent **created,
                                  needle_error *error) {
    static const needle_agent_options defaults;
    if (!model || !created) return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "the model and the agent may not be null");
    *created = NULL;
    if (model->is_generator)
        return nd_fail(error, NEEDLE_INVALID_MODEL,
                       "the model is a generator, which cannot read calls: give it as the `generator` option");
    options = options ? options : &defaults;
    if (!is_text(options->tools, options->tools_length) || !is_text(options->index_path, options->index_path_length) ||
        !is_text(options->kernels, options->kernels_length))
        return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "an option has a length and no text");
    if (options->threads < 0) return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "threads may not be negative");
    if (!(options->temperature >= 0 && options->temperature <= DBL_MAX))
        return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "the temperature must be finite, and may not be negative");

    needle_agent *agent = nd_alloc(sizeof *agent);
    if (!agent) return nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory");
    memset(agent, 0, sizeof *agent);
    atomic_init(&agent->cancel, false);
    agent->model = nd_model_retain(model);
    agent->biases = nd_biases_of(model->decoding);
    needle_status status = equip(agent, options, error);
    if (status == NEEDLE_OK)
        *created = agent;
    else
        needle_agent_free(agent);
    return status;
}

void needle_agent_free(needle_agent *agent) {
    if (!agent) return;
    nd_arena *arenas[] = {&agent->index.arena, &agent->exchange.arena, &agent->spare.arena, &agent->run.arena,
                          &agent->scratch};
    for (size_t i = 0; i < ND_COUNT(arenas); i++) nd_arena_free(arenas[i]);
    nd_buffer_free(&agent->buffer);
    nd_prose_set_generator(&agent->prose, NULL);
    nd_shelf_free(&agent->shelf);
    nd_compute_free(agent->compute);
    needle_model_close(agent->model);
    nd_free(agent);
}

const char *needle_agent_kernels(const needle_agent *agent) {
    return agent ? nd_compute_kernels(agent->compute) : "";
}

needle_status needle_set_facts(needle_agent *agent, const char *facts, size_t length, needle_error *error) {
    if (!agent || !is_text(facts, length))
        return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "the agent and the facts may not be null");
    return nd_facts_parse((nd_str){facts, length}, &agent->facts, error);
}

needle_prose_need needle_agent_prose_need(const needle_agent *agent) {
    if (agent && !agent->shelf.count) return NEEDLE_PROSE_ALWAYS;
    return agent && agent->shelf.allows_text ? NEEDLE_PROSE_SOMETIMES : NEEDLE_PROSE_NEVER;
}

needle_status needle_set_generator(needle_agent *agent, needle_model *generator, needle_error *error) {
    if (!agent) return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "the agent may not be null");
    if (generator && !generator->is_generator)
        return nd_fail(error, NEEDLE_INVALID_MODEL,
                       "the generator is a reader, which cannot write prose: `needle convert` makes a generator");
    if (agent->run.step == ND_STREAMING) agent->run.step = ND_IDLE;
    nd_prose_set_generator(&agent->prose, generator);
    return NEEDLE_OK;
}

void needle_reset(needle_agent *agent) {
    if (!agent) return;
    nd_prose_reset(&agent->prose);
    nd_exchange_clear(&agent->exchange);
    agent->run.step = ND_IDLE;
}

void needle_cancel(needle_agent *agent) {
    if (agent) atomic_store(&agent->cancel, true);
}

void needle_cancel_clear(needle_agent *agent) {
    if (agent) atomic_store(&agent->cancel, false);
}

needle_status needle_fetch(const needle_agent *agent, needle_output *output) {
    return agent && output && agent->output.length ? nd_deliver(agent->output, output) : NEEDLE_INVALID_ARGUMENT;
}
