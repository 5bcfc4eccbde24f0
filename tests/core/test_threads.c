/* One model under many agents, cancellation from another thread, and fork. ThreadSanitizer is the main judge. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agents.h"

enum { THREADS = 8, TURNS = 4 };

static const char *const REQUESTS[TURNS] = {"tool1 five", "make it 10", "text the city", "set 4 and 7 tomorrow"};
static const char *tools;
static char *expected[TURNS];

static needle_agent *agent_with(needle_model *model, int threads) {
    needle_agent_options options = with_tools(tools);
    options.threads = threads;
    return create_agent(model, options);
}

static bool answers_as_expected(needle_agent *agent) {
    needle_reset(agent);
    for (int turn = 0; turn < TURNS; turn++)
        if (strcmp(complete(agent, REQUESTS[turn]), expected[turn])) return false;
    return true;
}

typedef struct {
    pthread_t thread;
    needle_model *model;
    needle_agent *agent;
    int threads;
    atomic_int *started;
    bool right;
} worker;

static void start(worker *self, void *(*task)(void *)) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, 4 << 20) ||
        pthread_create(&self->thread, &attributes, task, self))
        abort();
    pthread_attr_destroy(&attributes);
}

static void *converse(void *argument) {
    worker *self = argument;
    needle_agent *agent = agent_with(self->model, self->threads);
    atomic_fetch_add(self->started, 1);
    self->right = answers_as_expected(agent);
    needle_agent_free(agent);
    return NULL;
}

/* The model is closed while they work, so that one of them frees it. */
static void test_eight_agents_on_one_model(void) {
    needle_model *model = open_model(TINY_MODEL);
    worker workers[THREADS];
    atomic_int started = 0;
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.model = model, .threads = 1 + i % 3, .started = &started};
        start(&workers[i], converse);
    }
    while (atomic_load(&started) < THREADS) sched_yield();
    needle_model_close(model);
    for (int i = 0; i < THREADS; i++) CHECK(pthread_join(workers[i].thread, NULL) == 0 && workers[i].right);
}

#ifndef NEEDLE_NO_GENERATOR
static char *expected_prose;

static void *write_prose(void *argument) {
    worker *self = argument;
    needle_agent *agent = create_writer(self->model);
    self->right = !strcmp(stream(agent, REQUESTS[3]), expected_prose);
    needle_agent_free(agent);
    return NULL;
}

static void test_eight_agents_on_one_generator(void) {
    needle_model *generator = open_model(TINY_GENERATOR);
    needle_agent *agent = create_writer(generator);
    CHECK_HAS(expected_prose = strdup(stream(agent, REQUESTS[3])), "'type':'answer'");
    needle_agent_free(agent);
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.model = generator};
        start(&workers[i], write_prose);
    }
    for (int i = 0; i < THREADS; i++) CHECK(pthread_join(workers[i].thread, NULL) == 0 && workers[i].right);
    needle_model_close(generator);
    free(expected_prose);
}
#endif

static void *talk_until_cancelled(void *argument) {
    worker *self = argument;
    do {
        needle_reset(self->agent);
        atomic_fetch_add(self->started, 1);
    } while (!strcmp(complete(self->agent, REQUESTS[0]), expected[0]));
    self->right = has(reply, "'error_code':'CANCELLED','function_calls':[]");
    return NULL;
}

static void test_cancelling_from_another_thread(needle_model *model) {
    needle_agent *agent = agent_with(model, 2);
    for (int round = 0; round < 6; round++) {
        atomic_int started = 0;
        worker talker = {.agent = agent, .started = &started};
        start(&talker, talk_until_cancelled);
        while (atomic_load(&started) <= round % 2) sched_yield();
        needle_cancel(agent);
        CHECK(pthread_join(talker.thread, NULL) == 0 && talker.right);
    }
    CHECK(answers_as_expected(agent));
    needle_agent_free(agent);
}

/* The child has none of the agent's threads. */
static void test_fork_after_use(needle_model *model) {
    needle_agent *agent = agent_with(model, 3);
    CHECK(answers_as_expected(agent));
    pid_t child = fork();
    bool right = answers_as_expected(agent);
    needle_agent_free(agent);
    if (child == 0) _exit(!right);
    int status;
    CHECK(right && waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
    tools = numbered_tools(3);
    needle_model *model = open_model(TINY_MODEL);
    needle_agent *agent = agent_with(model, 1);
    int calls = 0;
    for (int turn = 0; turn < TURNS; turn++)
        calls += has(expected[turn] = strdup(complete(agent, REQUESTS[turn])), "'type':'call'");
    CHECK(calls > 0);
    needle_agent_free(agent);

    test_eight_agents_on_one_model();
#ifndef NEEDLE_NO_GENERATOR
    test_eight_agents_on_one_generator();
#endif
    test_cancelling_from_another_thread(model);
    test_fork_after_use(model);
    needle_model_close(model);
    for (int turn = 0; turn < TURNS; turn++) free(expected[turn]);
    return check_report();
}
