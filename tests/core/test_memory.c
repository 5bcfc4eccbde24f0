/* Fails each allocation in turn, and weighs what an agent holds. The linker's --wrap sends the core's calls here. */
#include <pthread.h>
#include <unistd.h>

#include "agents.h"
#include "literal_reader.h"

#include "agent/agent.h"

/* Most allocations are pieces of an arena's block, so failing only the blocks would leave most checks untried. */
typedef enum { ONE_BLOCK, ALL_BLOCKS_FROM, ONE_PIECE } failing;

static struct {
    failing kind;
    long countdown; /* To the allocation that fails; 0 for none. */
    bool struck;
    size_t bytes, peak, pieces;
} heap;

static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER; /* An agent's workers take blocks too. */

static bool strikes(bool piece) {
    if (piece != (heap.kind == ONE_PIECE) || !heap.countdown || --heap.countdown) return false;
    heap.countdown = heap.kind == ALL_BLOCKS_FROM;
    return heap.struck = true;
}

__typeof__(nd_alloc) __real_nd_alloc, __wrap_nd_alloc;
__typeof__(nd_free) __real_nd_free, __wrap_nd_free;
__typeof__(nd_arena_alloc) __real_nd_arena_alloc, __wrap_nd_arena_alloc;
__typeof__(nd_encoder_layers) __real_nd_encoder_layers, __wrap_nd_encoder_layers;

enum { PREFIX = 64 }; /* Holds the size, and keeps the alignment. */

void *__wrap_nd_alloc(size_t size) {
    pthread_mutex_lock(&heap_lock);
    size_t *block = strikes(false) ? NULL : __real_nd_alloc(PREFIX + size);
    if (block) heap.bytes += *block = size;
    heap.peak = ND_MAX(heap.peak, heap.bytes);
    pthread_mutex_unlock(&heap_lock);
    return block ? (char *)block + PREFIX : NULL;
}

void __wrap_nd_free(void *memory) {
    if (!memory) return;
    size_t *block = (void *)((char *)memory - PREFIX);
    pthread_mutex_lock(&heap_lock);
    heap.bytes -= *block;
    pthread_mutex_unlock(&heap_lock);
    __real_nd_free(block);
}

void *__wrap_nd_arena_alloc(nd_arena *arena, size_t count, size_t size) {
    heap.pieces++;
    return strikes(true) ? __real_nd_arena_alloc(arena, SIZE_MAX, 2) : __real_nd_arena_alloc(arena, count, size);
}

/* A layer takes no pieces, and most of the time. */
bool __wrap_nd_encoder_layers(const nd_encoder *encoder, nd_compute *compute, int first, int end, float *x, int count,
                              const nd_attending *attending) {
    return heap.kind == ONE_PIECE || __real_nd_encoder_layers(encoder, compute, first, end, x, count, attending);
}

/* ---- Conversations ---- */

typedef struct {
    const char *(*take)(needle_agent *, const char *);
    const char *text, *expected;
} step;

typedef struct {
    const char *tools;
    step steps[6];
} conversation;

#define CHAIN                                                                                                          \
    "[{'name':'find','description':'a contact','parameters':{'properties':{'name':{}}}},{'name':'text','parameters':"  \
    "{'properties':{'contact_id':{'type':'integer'},'at':{'format':'date-time'}},'required':['contact_id']}}]"
#define ORDER                                                                                                          \
    "[{'name':'order','parameters':{'properties':{'item':{'type':'array','items':{'pattern':'^[a-z]$'}},"              \
    "'lines':{'type':'array','items':{'properties':{'n':{'enum':[1,2]}}}}}}}]"
#define SKY "[{'name':'sky','allow_text':true,'parameters':{'properties':{'city':{}}}}]"
#define ANSWERED "the generator answered; the text was cut short"
#define WORDED "the generator put them in words; the text was cut short"

static const conversation CONVERSATIONS[] = {
    {CHAIN,
     {{complete, "find(name=A) text(at=tomorrow 7 am)", "'name':'A'"},
      {submit, "{'id':'7'}", "'contact_id':7"},
      {complete, "^text(at=6:30)", "'contact_id':7,'at':'2027-03-10T06:30:00'"}}},
    {CHAIN,
     {{run_asking, "find(name=A) text()", "'approve'"},
      {resume, "true", "'execute'"},
      {resume, "[{'id':7},{'id':8}]", "'ambiguous'"}}},
    {ORDER, {{extract, "item=a, item=b, {n=1} {n=2}", "{'item':['a','b'],'lines':[{'n':1},{'n':2}]}"}}},
    {"[{'name':'set','parameters':{'properties':{'n':{'enum':[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,"
     "22,23,24,25,26,27,28,29,30,31,32]}}}}]",
     {{complete, "set(n=7)", "{'n':7}"}}},
#ifndef NEEDLE_NO_GENERATOR
    {"[]", {{complete, "a banana", ANSWERED}, {stream, "and 2 nuts", ANSWERED}}},
    {SKY, {{complete, "sky(city=A)", "'city':'A'"}, {submit, "{'rain':7}", WORDED}, {stream, "anna", ANSWERED}}},
    {SKY, {{run, "sky(city=A)", "'execute'"}, {resume, "{'rain':[7,true]}", WORDED}}},
#endif
};

static needle_model *model, *generator;

static needle_agent *agent_for(const conversation *talk) {
    needle_agent_options options = with_tools(talk->tools);
    options.generator = generator;
    needle_agent *agent = create_agent(model, options);
    agent->biases.route_floor = 0; /* The ranking is random, so every tool must pass it. */
    return agent;
}

/* Up to the step in which an allocation fails, which must say so. */
static void play(needle_agent *agent, const conversation *talk) {
    for (const step *next = talk->steps; next->take && !heap.struck; next++) {
        next->take(agent, next->text);
        CHECK_HAS(reply, heap.struck ? "'error_code':'OUT_OF_MEMORY','function_calls':[]" : next->expected);
    }
}

static void arm(failing kind, long countdown) {
    heap.kind = kind, heap.countdown = countdown, heap.struck = false;
}

static bool disarm(void) {
    bool struck = heap.struck;
    heap.countdown = 0, heap.struck = false;
    return struck;
}

static void test_each_failure_in_a_conversation(const conversation *talk, failing kind) {
    size_t before = heap.bytes;
    needle_agent *agent = agent_for(talk);
    play(agent, talk);
    char *undisturbed = strdup(reply);
    needle_agent_free(agent);
    long count = 0;
    for (bool struck = true; struck && !checks_failed;) {
        agent = agent_for(talk);
        arm(kind, ++count);
        play(agent, talk);
        struck = disarm();
        /* The generator goes on from what it has said, and so repeats itself only after a reset. */
        if (needle_agent_prose_need(agent) != NEEDLE_PROSE_NEVER) play(agent, talk), needle_reset(agent);
        play(agent, talk);
        CHECK_THAT(!strcmp(reply, undisturbed), "after failure %ld of kind %d: %s", count, kind, reply);
        needle_agent_free(agent);
        CHECK_THAT(heap.bytes == before, "failure %ld of kind %d leaks", count, kind);
    }
    CHECK(count > 10);
    free(undisturbed);
}

static void test_each_failure_in_construction(failing kind, bool index_exists) {
    char path[] = "index-XXXXXX";
    close(mkstemp(path));
    needle_agent_options options = with_tools(ORDER);
    options.index_path = path, options.index_path_length = strlen(path), options.threads = 2;
    if (index_exists) needle_agent_free(create_agent(model, options));
    size_t before = heap.bytes;
    for (long count = 1, struck = true; struck && !checks_failed; count++) {
        needle_model *opened = NULL;
        needle_agent *agent = NULL;
        needle_error error = {0};
        needle_output output = REPLY_OUTPUT;
        arm(kind, count);
        needle_status status = needle_model_open(TINY_MODEL, strlen(TINY_MODEL), &opened, &error);
        if (status == NEEDLE_OK) status = needle_model_describe(opened, &output);
        if (status == NEEDLE_OK) status = needle_agent_create(opened, &options, &agent, &error);
        struck = disarm();
        CHECK_THAT(status == (struck ? NEEDLE_OUT_OF_MEMORY : NEEDLE_OK) && (agent == NULL) == struck,
                   "failure %ld of kind %d gives status %d: %s", count, kind, status, error.message);
        needle_model_close(opened);
        needle_agent_free(agent);
        CHECK_THAT(heap.bytes == before, "failure %ld of kind %d leaks", count, kind);
    }
    unlink(path);
}

static void test_each_failure_in_opening_a_generator(failing kind) {
    size_t before = heap.bytes;
    for (long count = 1, struck = true; struck && !checks_failed; count++) {
        needle_model *opened = NULL;
        arm(kind, count);
        needle_status status = needle_model_open(TINY_GENERATOR, strlen(TINY_GENERATOR), &opened, NULL);
        struck = disarm();
        CHECK_THAT(status == (struck ? NEEDLE_OUT_OF_MEMORY : NEEDLE_OK) && (opened == NULL) == struck,
                   "failure %ld of kind %d gives status %d", count, kind, status);
        needle_model_close(opened);
        CHECK_THAT(heap.bytes == before, "failure %ld of kind %d leaks", count, kind);
    }
}

static bool have_the_same_keys(const nd_json *a, const nd_json *b) {
    if (!a || !b) return false;
    if (a->type != ND_JSON_OBJECT || b->type != ND_JSON_OBJECT)
        return a->type != ND_JSON_OBJECT && b->type != ND_JSON_OBJECT;
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next)
        if (!nd_str_equal(a->key, b->key) || !have_the_same_keys(a, b)) return false;
    return !a && !b;
}

/* The out-of-memory envelope is a constant, and the Swift binding reads an envelope's members in order. */
static void test_both_envelopes_have_the_same_keys(const char *(*take)(needle_agent *, const char *)) {
    nd_arena arena = {0};
    needle_agent *agent = agent_for(CONVERSATIONS);
    CHECK_HAS(take(agent, "good morning"), "'success':true");
    nd_str ordinary = nd_arena_copy(&arena, agent->output);
    arm(ONE_PIECE, 1);
    take(agent, "good morning");
    disarm();
    nd_str constant = nd_arena_copy(&arena, agent->output);
    CHECK_HAS(constant.data, ND_NO_MEMORY_MEMBERS);
    CHECK_THAT(have_the_same_keys(nd_json_parse(&arena, ordinary, NULL), nd_json_parse(&arena, constant, NULL)),
               "%s and %s", ordinary.data, constant.data);
    needle_agent_free(agent);
    nd_arena_free(&arena);
}

/* ---- What is held ---- */

static void test_memory_is_flat(void) {
    needle_agent *agent = agent_for(CONVERSATIONS);
    size_t settled = 0;
    for (int round = 0; round < 60; round++) {
        play(agent, &CONVERSATIONS[round % 2]);
        complete(agent, "text(contact_id=1)");
        for (int amendment = 0; amendment < 6; amendment++) complete(agent, "^text(contact_id=2)");
        if (round < 20) settled = ND_MAX(settled, heap.bytes);
        CHECK_THAT(heap.bytes <= settled, "%zu bytes after round %d, and %zu at first", heap.bytes, round, settled);
    }
    needle_agent_free(agent);
}

static void test_the_cache_keeps_its_bound(void) {
    enum { BOUND = 32 << 10 };
    size_t held[2];
    for (int bounded = 0; bounded < 2; bounded++) {
        needle_agent_options options = with_tools(numbered_tools(100));
        options.cache_bytes = bounded ? BOUND : SIZE_MAX;
        needle_agent *agent = create_agent(model, options);
        complete(agent, "tool7(n=1)");
        CHECK((agent->shelf.bytes <= BOUND) == bounded);
        held[bounded] = heap.bytes - agent->shelf.bytes;
        needle_agent_free(agent);
    }
    CHECK(held[0] == held[1]);
}

/* ---- Growth ---- */

static const char *repeated(const char *opening, const char *part, int count, const char *closing) {
    static char text[MOST_TEXT];
    char *end = stpcpy(text, opening);
    while (count--) end = stpcpy(end, part);
    strcpy(end, closing);
    return text;
}

static void take_tools(int size) {
    needle_agent *agent = create_agent(model, with_tools(numbered_tools(20 * size)));
    CHECK_HAS(complete(agent, "tool7(n=1)"), "'success':true");
    needle_agent_free(agent);
}

static void take_an_enum(int size) {
    char tools[1 << 16] = "[{'name':'set','parameters':{'properties':{'n':{'enum':[0";
    for (int i = 1; i < 200 * size; i++) APPEND(tools, ",%d", i);
    needle_agent *agent = create_agent(model, with_tools(strcat(tools, "]}}}}]")));
    CHECK_HAS(complete(agent, "set(n=7)"), "'success':true");
    needle_agent_free(agent);
}

static void take_a_passage(int size) {
    needle_agent *agent = create_agent(model, with_tools(ORDER));
    CHECK_HAS(extract(agent, repeated("item=a, ", "and the 5 ", 300 * size, "")), "'item':['a']");
    needle_agent_free(agent);
}

static void take_results(int size) {
    needle_agent *agent = agent_for(CONVERSATIONS);
    complete(agent, "find(name=A) text()");
    CHECK_HAS(submit(agent, repeated("{'id':7,'calls':[", "{'at':1},", 1000 * size, "0]}")), "'contact_id':7");
    needle_agent_free(agent);
}

/* Pieces stand for time, which is not measured: every stage takes some. Buffers double, so memory may overshoot. */
static void test_ten_times_the_input(void (*take)(int size)) {
    size_t peaks[2], pieces[2];
    for (int large = 0; large < 2; large++) {
        heap.peak = heap.pieces = 0;
        take(large ? 10 : 1);
        peaks[large] = heap.peak - heap.bytes, pieces[large] = heap.pieces;
    }
    CHECK_THAT(peaks[1] <= 15 * peaks[0] && pieces[1] <= 12 * pieces[0], "from %zu bytes and %zu pieces to %zu and %zu",
               peaks[0], pieces[0], peaks[1], pieces[1]);
}

int main(void) {
    model = open_model(TINY_MODEL);
#ifndef NEEDLE_NO_GENERATOR
    generator = open_model(TINY_GENERATOR);
#endif
    for (failing kind = ONE_BLOCK; kind <= ONE_PIECE; kind++) {
        test_each_failure_in_construction(kind, false);
        test_each_failure_in_construction(kind, true);
        if (generator) test_each_failure_in_opening_a_generator(kind);
        for (size_t i = 0; i < ND_COUNT(CONVERSATIONS); i++)
            test_each_failure_in_a_conversation(&CONVERSATIONS[i], kind);
    }
    test_both_envelopes_have_the_same_keys(complete);
    test_both_envelopes_have_the_same_keys(stream);
    test_both_envelopes_have_the_same_keys(run);
    void (*const inputs[])(int) = {take_tools, take_an_enum, take_a_passage, take_results};
    for (size_t i = 0; i < ND_COUNT(inputs); i++) test_ten_times_the_input(inputs[i]);
    test_memory_is_flat();
    test_the_cache_keeps_its_bound();
    needle_model_close(generator);
    needle_model_close(model);
    CHECK(heap.bytes == 0);
    return check_report();
}
