/* The rules of `run`, as steps that a binding carries out. */
#include "agent/turn.h"

needle_run_options needle_run_defaults(void) {
    return (needle_run_options){.min_confidence = 0.7, .max_steps = 8, .max_new_tokens = 256};
}

static needle_status reply(needle_agent *agent, const char *step, const char *key, nd_json *value,
                           needle_output *output) {
    nd_json *tree = nd_json_new(&agent->scratch, ND_JSON_OBJECT);
    nd_json_set(tree, "step", nd_json_string(&agent->scratch, nd_str_of(step)));
    nd_json_set(tree, key, value);
    agent->scratch.failed |= agent->run.arena.failed;
    return nd_agent_reply(agent, tree,
                          ND_STR("{\"step\":\"done\",\"envelope\":{" ND_NO_MEMORY_MEMBERS ",\"results\":[]}}"), output);
}

static needle_status finish(needle_agent *agent, nd_outcome outcome, needle_output *output) {
    nd_run *run = &agent->run;
    while (outcome.writing) nd_prose_step(&agent->prose, &outcome);
    if (outcome.fault) agent->exchange.open = false;
    if (!outcome.usage.input_tokens) outcome.usage = run->usage;
    outcome.usage.start = run->usage.start;
    nd_json *envelope = nd_envelope(&agent->scratch, agent->model, &outcome);
    nd_json_set(envelope, "results", run->results);
    run->step = ND_IDLE;
    needle_status status = reply(agent, "done", "envelope", envelope, output);
    nd_arena_reset(&run->arena);
    return status;
}

static needle_status ask(needle_agent *agent, nd_step step, nd_draft *draft, needle_output *output) {
    nd_outcome failure;
    if (nd_take_cancellation(agent, &failure)) return finish(agent, failure, output);
    agent->run.step = step, agent->run.draft = draft;
    return reply(agent, step == ND_APPROVING ? "approve" : "execute", "call", nd_call_json(&agent->scratch, draft),
                 output);
}

/* Nothing was executed in this round, so the calls that waited for it wait in vain. */
static nd_outcome give_up(needle_agent *agent, float confidence) {
    for (nd_draft *draft = agent->exchange.drafts; draft; draft = draft->next)
        if (draft->stage == ND_WAITING) nd_draft_hold(draft, ND_MISSING);
    nd_outcome outcome = agent->run.rounds ? nd_turn_sequel(agent, agent->run.options.max_new_tokens)
                                           : nd_turn_standing(agent, ND_REFUSE);
    if (!outcome.writing && !outcome.fault) outcome.confidence = confidence;
    return outcome;
}

static needle_status begin_round(needle_agent *agent, nd_outcome outcome, needle_output *output);

/* Goes on to the first call from `draft` on that may be made, or else ends the round. */
static needle_status advance(needle_agent *agent, nd_draft *draft, needle_output *output) {
    nd_run *run = &agent->run;
    for (; draft; draft = draft->next) {
        if (draft->stage != ND_PROPOSED) continue;
        if (run->confidence < run->options.min_confidence)
            nd_draft_hold(draft, ND_UNSURE);
        else if (run->options.ask_approval)
            return ask(agent, ND_APPROVING, draft, output);
        else if (draft->amends || draft->form->tool->confirm)
            nd_draft_hold(draft, ND_DECLINED);
        else
            return ask(agent, ND_EXECUTING, draft, output);
    }
    nd_outcome failure;
    if (nd_take_cancellation(agent, &failure)) return finish(agent, failure, output);
    if (!run->round || !run->round->count) return finish(agent, give_up(agent, run->confidence), output);
    run->rounds++;
    return begin_round(agent, nd_turn_results(agent, run->round, run->options.max_new_tokens), output);
}

static needle_status begin_round(needle_agent *agent, nd_outcome outcome, needle_output *output) {
    nd_run *run = &agent->run;
    if (outcome.type != ND_CALL || run->rounds == run->options.max_steps) return finish(agent, outcome, output);
    run->confidence = outcome.confidence;
    run->round = nd_json_new(&run->arena, ND_JSON_ARRAY);
    return advance(agent, agent->exchange.drafts, output);
}

needle_status needle_run_start(needle_agent *agent, const char *text, size_t length, const needle_run_options *given,
                               needle_output *output) {
    needle_run_options options = given ? *given : needle_run_defaults();
    if (!agent || !output || (!text && length) || options.max_steps < 0 || options.max_new_tokens < 0 ||
        !(options.min_confidence >= 0 && options.min_confidence <= 1))
        return NEEDLE_INVALID_ARGUMENT;
    nd_run *run = &agent->run;
    double start = nd_seconds();
    nd_arena_reset(&run->arena);
    *run = (nd_run){.options = options, .arena = run->arena};
    run->results = nd_json_new(&run->arena, ND_JSON_ARRAY);
    nd_outcome outcome = nd_turn_request(agent, (nd_str){text ? text : "", length}, options.max_new_tokens);
    run->usage = outcome.usage, run->usage.start = start;
    return begin_round(agent, outcome, output);
}

needle_status needle_run_resume(needle_agent *agent, const char *text, size_t length, needle_output *output) {
    if (!agent || !output || (!text && length)) return NEEDLE_INVALID_ARGUMENT;
    nd_run *run = &agent->run;
    if (run->step != ND_APPROVING && run->step != ND_EXECUTING) return NEEDLE_INVALID_ARGUMENT;
    nd_outcome failure;
    const nd_json *answer = nd_parse_results(agent, (nd_str){text ? text : "", length}, &failure);
    if (!answer) return finish(agent, failure, output);
    if (run->step == ND_EXECUTING) {
        nd_json_append(run->round, nd_json_copy(&run->arena, answer));
        nd_json_append(run->results, nd_json_copy(&run->arena, answer));
    } else if (answer->type == ND_JSON_BOOL && answer->boolean) {
        return ask(agent, ND_EXECUTING, run->draft, output);
    } else {
        nd_draft_hold(run->draft, ND_DECLINED);
    }
    return advance(agent, run->draft->next, output);
}
