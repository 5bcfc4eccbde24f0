/* Whole turns, with a reader that does as it is told: limits, runs, cancellation, passages and the API's edges. */
#include "agents.h"
#include "literal_reader.h"

#include "agent/agent.h"

static const char TOOLS[] =
    "[{'name':'find_contact','parameters':{'properties':{'name':{'type':'string'}},'required':['name']}},"
    "{'name':'pay','parameters':{'properties':{'contact_id':{'type':'string'},'sum':{'type':'number'}},"
    "'required':['contact_id','sum']}},"
    "{'name':'ring','parameters':{'properties':{'time':{'type':'array','items':{'type':'string','format':'time'}}}}},"
    "{'name':'order','parameters':{'properties':{'lines':{'type':'array','items':{'properties':"
    "{'n':{'type':'integer'}}}}}}}]";

static needle_model *model;
static needle_agent *agent;

static void begin(const char *tools) {
    needle_agent_free(agent);
    agent = create_agent(model, with_tools(tools));
    agent->biases.route_floor = 0; /* The ranking is random, so every tool must pass it. */
}

/* `pattern` for each number below `count`, between `before` and `after`. */
static const char *repeated(const char *before, const char *pattern, int count, const char *after) {
    static char text[MOST_TEXT];
    strcpy(text, before);
    for (int i = 0; i < count; i++) APPEND(text, pattern, i);
    return strcat(text, after);
}

static void test_nothing_is_cut_at_a_limit(void) {
    begin(TOOLS);
    CHECK(count_of(complete(agent, repeated("order(", "{n=%d}", ND_MAX_REPEATS, ")")), "{'n':") == ND_MAX_REPEATS);
    CHECK_HAS(complete(agent, repeated("order(", "{n=%d}", ND_MAX_REPEATS + 1, ")")), "'INPUT_TOO_LARGE'");

    begin(numbered_tools(1));
    CHECK(count_of(complete(agent, repeated("", "tool0(n=%d) ", ND_MAX_REPEATS, "")), "'name':") == ND_MAX_REPEATS);
    CHECK_HAS(complete(agent, repeated("", "tool0(n=%d) ", ND_MAX_REPEATS + 1, "")), "'INPUT_TOO_LARGE'");

    begin(numbered_tools(ND_MAX_CANDIDATES));
    CHECK(count_of(complete(agent, repeated("", "tool%d(n=1) ", 12, "")), "'name':") == 12);
    begin(numbered_tools(ND_MAX_CANDIDATES + 1));
    CHECK_HAS(complete(agent, repeated("", "tool%d(n=1) ", ND_MAX_CANDIDATES + 1, "")), "'INPUT_TOO_LARGE'");
    CHECK_HAS(complete(agent, "good morning"), "'type':'refuse','success':true");
}

static void test_a_tool_too_long_to_read_is_refused(void) {
    static char options[1024], tools[MOST_TEXT] = "[{'name':'vast','parameters':{'properties':{";
    strcpy(options, repeated("[", "'choice %d',", ND_MAX_CARD_OPTIONS - 1, "'last']"));
    for (int i = 0; i < ND_MAX_SLOTS; i++) APPEND(tools, "%s'p%d':{'enum':%s}", i ? "," : "", i, options);
    needle_agent_options settings = with_tools(strcat(tools, "}}}]"));
    needle_agent *refused;
    needle_error error;
    CHECK(needle_agent_create(model, &settings, &refused, &error) == NEEDLE_INVALID_SCHEMA && !refused);
    CHECK_HAS(error.message, "vast");

    begin(repeated("[{'name':'wide','parameters':{'properties':{", "'p%d':{'type':'integer'},", ND_MAX_SLOTS - 1,
                   "'last':{'type':'integer'}}}}]"));
    CHECK_HAS(complete(agent, "wide(p0=1, last=2)"), "'arguments':{'p0':1,'last':2}");
}

static void test_the_word_before_a_value_does_not_repeat_it(void) {
    begin(TOOLS);
    CHECK_HAS(complete(agent, "ring(time=at 5 pm, time=at 6 pm)"), "'arguments':{'time':['17:00:00','18:00:00']}");
}

/* The literal reader takes `go_to=` for `to=` as well. */
static void test_two_slots_do_not_take_one_option_from_the_same_words(void) {
    begin("[{'name':'move','parameters':{'properties':{'go_to':{'enum':['a','b']},'to':{'enum':['a','b']}}}}]");
    agent->biases.overlap = -SURE;
    CHECK(count_of(complete(agent, "move(go_to=a)"), "to':'a'") == 1);
}

static void test_a_declined_look_up_supplies_no_other_call(void) {
    begin(TOOLS);
    CHECK_HAS(run_asking(agent, "find_contact(name=Ana) pay(sum=5) find_contact(name=Ben) pay(sum=7)"), "Ana");
    CHECK_HAS(resume(agent, "false"), "'step':'approve','call':{'name':'find_contact','arguments':{'name':'Ben'}}");
    CHECK_HAS(resume(agent, "true"), "'step':'execute'");
    CHECK_HAS(resume(agent, "{'id':'ben'}"), "'arguments':{'contact_id':'ben','sum':7}");
    CHECK_HAS(resume(agent, "true"), "'step':'execute'");
    CHECK_HAS(resume(agent, "'paid'"), "'arguments':{'sum':5},'reason':'missing_argument'");
    CHECK_HAS(reply, "'results':[{'id':'ben'},'paid']");
}

static void test_a_run_executes_a_call_once(void) {
    needle_output output = REPLY_OUTPUT;
    begin(TOOLS);
    CHECK_HAS(run(agent, "pay(contact_id=a, sum=5) find_contact()"), "'step':'execute'");
    CHECK_HAS(resume(agent, "null"), "'type':'respond'");
    CHECK(needle_run_resume(agent, "null", 4, &output) == NEEDLE_INVALID_ARGUMENT);
    CHECK_HAS(submit(agent, "[1]"), "'PARSE_ERROR'");

    CHECK_HAS(run(agent, "pay() ^find_contact(name=Ben)"), "'step':'execute','call':{'name':'find_contact'");
    CHECK_HAS(resume(agent, "{'id':'b'}"), "'step':'done'");
    CHECK_HAS(reply, "'reason':'declined'");

    /* A result that is refused ends the run, and the call still counts as made. */
    run(agent, "pay(contact_id=a, sum=5)");
    CHECK_HAS(resume(agent, "not JSON"), "'PARSE_ERROR'");
    CHECK_HAS(run(agent, "^pay(sum=6)"), "'arguments':{'contact_id':'a','sum':6},'reason':'declined'");

    run(agent, "pay(contact_id=a, sum=5)");
    needle_reset(agent);
    CHECK(needle_run_resume(agent, "null", 4, &output) == NEEDLE_INVALID_ARGUMENT);
}

static int passes_left;

static void cancel_when_due(void) {
    if (passes_left-- == 0) needle_cancel(agent);
}

static void test_a_cancelled_turn_loses_nothing(void) {
    begin(TOOLS);
    int cancelled = 0;
    for (;; cancelled++) {
        complete(agent, "pay(contact_id=a, sum=5)");
        passes_left = cancelled, literal.before_each_pass = cancel_when_due;
        complete(agent, "order({n=1} {n=2}) find_contact(name=Ana) find_contact(name=Ben)");
        literal.before_each_pass = NULL;
        if (passes_left >= 0) break;
        CHECK_HAS(reply, "'error_code':'CANCELLED','function_calls':[]");
        CHECK_HAS(complete(agent, "^pay(sum=6)"),
                  "'function_calls':[{'name':'pay','arguments':{'contact_id':'a','sum':6}}]");
    }
    CHECK(cancelled == 7 && count_of(reply, "'arguments'") == 3);

    run(agent, "pay(contact_id=a, sum=5) pay(contact_id=b, sum=6)");
    needle_cancel(agent);
    CHECK_HAS(resume(agent, "'paid'"), "'CANCELLED'");
    CHECK_HAS(reply, "'results':['paid']");
    needle_cancel(agent);
    needle_cancel_clear(agent);
    CHECK_HAS(complete(agent, "pay(contact_id=a, sum=5)"), "'type':'call'");
}

static void test_a_passage_gives_whole_values_wherever_its_windows_end(void) {
    begin("[{'name':'card','parameters':{'properties':{'name':{'type':'string'},"
          "'item':{'type':'array','items':{'type':'string'}}}}}]");
    for (int lead = 112; lead < 160; lead += 5) {
        static char passage[4096];
        strcpy(passage, repeated("", "the ", lead, "name=a b c d e f, item=g h i j k l, "));
        strcat(passage, repeated("", "the ", 140, "item=m"));
        CHECK_HAS(extract(agent, passage), "'arguments':{'name':'a b c d e f','item':['g h i j k l','m']}");
    }
    complete(agent, "card(name=Ana)");
    CHECK_HAS(extract(agent, ""), "'function_calls':[]");
    CHECK_HAS(submit(agent, "{}"), "'type':'respond'");
}

static void test_a_small_buffer(void) {
    static const char request[] = "pay(contact_id=a, sum=5)";
    begin(TOOLS);
    needle_output none = {0};
    CHECK(needle_fetch(agent, &none) == NEEDLE_INVALID_ARGUMENT);
    CHECK(needle_run_start(agent, request, sizeof request - 1, NULL, &none) == NEEDLE_BUFFER_TOO_SMALL);

    char *exact = calloc(none.length, 1);
    needle_output output = {exact, none.length - 1, 0};
    CHECK(needle_fetch(agent, &output) == NEEDLE_BUFFER_TOO_SMALL && output.length == none.length && !exact[0]);
    output.capacity++;
    CHECK(needle_fetch(agent, &output) == NEEDLE_OK && needle_fetch(agent, &output) == NEEDLE_OK);
    CHECK(output.length == none.length && !memcmp(exact, json("{'step':'execute'"), 17));
    free(exact);
    CHECK_HAS(resume(agent, "1"), "'results':[1]");

    CHECK(needle_complete(agent, request, sizeof request - 1, 0, &(needle_output){NULL, 1 << 20, 0}) ==
          NEEDLE_BUFFER_TOO_SMALL);
    CHECK_HAS(submit(agent, "1"), "'type':'respond'");
    CHECK(needle_model_describe(model, &(needle_output){0}) == NEEDLE_BUFFER_TOO_SMALL);
}

static void test_null_arguments(void) {
    begin(TOOLS);
    needle_output output = REPLY_OUTPUT;
    needle_model *opened;
    needle_agent *created;
    needle_status statuses[] = {
        needle_model_open(NULL, 0, &opened, NULL),
        needle_model_open("", 0, NULL, NULL),
        needle_model_open_descriptor(0, 0, 0, NULL, NULL),
        needle_model_describe(NULL, &output),
        needle_model_describe(model, NULL),
        needle_agent_create(NULL, NULL, &created, NULL),
        needle_agent_create(model, NULL, NULL, NULL),
        needle_agent_create(model, &(needle_agent_options){.tools_length = 1}, &created, NULL),
        needle_agent_create(model, &(needle_agent_options){.facts_length = 1}, &created, NULL),
        needle_agent_create(model, &(needle_agent_options){.index_path_length = 1}, &created, NULL),
        needle_agent_create(model, &(needle_agent_options){.kernels_length = 1}, &created, NULL),
        needle_agent_create(model, &(needle_agent_options){.threads = -1}, &created, NULL),
        needle_set_facts(NULL, "", 0, NULL),
        needle_set_facts(agent, NULL, 1, NULL),
        needle_extract(NULL, "", 0, &output),
        needle_extract(agent, "", 0, &output), /* It has more than one tool. */
        needle_fetch(NULL, &output),
        needle_fetch(agent, NULL),
        needle_stream_next(NULL, &output),
        needle_stream_next(agent, &output),
        needle_run_start(NULL, "", 0, NULL, &output),
        needle_run_start(agent, NULL, 1, NULL, &output),
        needle_run_start(agent, "", 0, NULL, NULL),
        needle_run_start(agent, "", 0, &(needle_run_options){.min_confidence = __builtin_nan("")}, &output),
        needle_run_start(agent, "", 0, &(needle_run_options){.max_steps = -1}, &output),
        needle_run_resume(NULL, "1", 1, &output),
        needle_run_resume(agent, "1", 1, &output),
    };
    for (size_t i = 0; i < ND_COUNT(statuses); i++)
        CHECK_THAT(statuses[i] == NEEDLE_INVALID_ARGUMENT, "call %zu gives status %d", i, statuses[i]);

    __typeof__(needle_complete) *turns[] = {needle_complete, needle_submit, needle_stream_complete,
                                            needle_stream_submit};
    for (size_t i = 0; i < ND_COUNT(turns); i++) {
        CHECK(turns[i](NULL, "", 0, 0, &output) == NEEDLE_INVALID_ARGUMENT);
        CHECK(turns[i](agent, NULL, 1, 0, &output) == NEEDLE_INVALID_ARGUMENT);
        CHECK(turns[i](agent, "", 0, -1, &output) == NEEDLE_INVALID_ARGUMENT);
        CHECK(turns[i](agent, "", 0, 0, NULL) == NEEDLE_INVALID_ARGUMENT);
        CHECK(turns[i](agent, NULL, 0, 0, &output) == NEEDLE_OK);
    }
    needle_model_close(NULL), needle_agent_free(NULL), needle_reset(NULL), needle_cancel(NULL),
        needle_cancel_clear(NULL);
    CHECK(!*needle_agent_kernels(NULL) && needle_set_facts(agent, NULL, 0, NULL) == NEEDLE_OK);
    CHECK(needle_agent_create(model, NULL, &created, NULL) == NEEDLE_OK);
    CHECK_HAS(complete(created, "hello"), "'NO_GENERATOR'");
    needle_agent_free(created);
}

int main(void) {
    model = open_model(TINY_MODEL);
    test_nothing_is_cut_at_a_limit();
    test_a_tool_too_long_to_read_is_refused();
    test_the_word_before_a_value_does_not_repeat_it();
    test_two_slots_do_not_take_one_option_from_the_same_words();
    test_a_declined_look_up_supplies_no_other_call();
    test_a_run_executes_a_call_once();
    test_a_cancelled_turn_loses_nothing();
    test_a_passage_gives_whole_values_wherever_its_windows_end();
    test_a_small_buffer();
    test_null_arguments();
    needle_agent_free(agent);
    needle_model_close(model);
    return check_report();
}
