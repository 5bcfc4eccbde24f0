/* The functions of Native.kt. Text crosses as UTF-8 bytes, because JNI's strings are in a modified UTF-8 that mangles
 * emoji. Nothing here calls Kotlin or looks up a name, so an app's shrinker has only that one class to keep. */
#include <jni.h>
#include <string.h>

#include "needle.h"

#define NATIVE(result, name) JNIEXPORT result JNICALL Java_needle_sdk_Native_##name
#define UNUSED __attribute__((unused))
#define POINTER(address) ((void *)(uintptr_t)(address))

typedef struct {
    jbyteArray array;
    char *data;
    size_t length;
} bytes;

/* `data` is null if an OutOfMemoryError is pending, after which JNI allows nothing but giving back. */
static bytes borrow(JNIEnv *env, jbyteArray array) {
    if ((*env)->ExceptionCheck(env)) return (bytes){0};
    size_t length = (size_t)(*env)->GetArrayLength(env, array);
    return (bytes){array, (char *)(*env)->GetByteArrayElements(env, array, NULL), length};
}

static void give_back(JNIEnv *env, bytes borrowed) {
    if (borrowed.data) (*env)->ReleaseByteArrayElements(env, borrowed.array, (jbyte *)borrowed.data, JNI_ABORT);
}

/* Returns the status, and leaves the cause of a failure in `message`. */
static jint report(JNIEnv *env, needle_status status, const needle_error *error, jbyteArray message) {
    if (status != NEEDLE_OK && !(*env)->ExceptionCheck(env))
        (*env)->SetByteArrayRegion(env, message, 0, (jsize)strlen(error->message), (const jbyte *)error->message);
    return (jint)status;
}

/* Android tags the top byte of a pointer, so no range of addresses is left over for statuses. */
static void hand_over(JNIEnv *env, void *object, jlongArray address) {
    if (object) (*env)->SetLongArrayRegion(env, address, 0, 1, &(jlong){(jlong)(uintptr_t)object});
}

typedef needle_status writer(const void *source, needle_output *output);

/* Takes a call that was given no room, and has `write` put its JSON straight into an array of the size it asked for.
 * Null if the call failed. */
static jbyteArray collect(JNIEnv *env, needle_status status, needle_output asked, writer *write, const void *source) {
    jbyteArray array = status == NEEDLE_BUFFER_TOO_SMALL ? (*env)->NewByteArray(env, (jsize)asked.length) : NULL;
    char *data = array ? (*env)->GetPrimitiveArrayCritical(env, array, NULL) : NULL;
    if (!data) return NULL;
    status = write(source, &(needle_output){.data = data, .capacity = asked.length});
    (*env)->ReleasePrimitiveArrayCritical(env, array, data, 0);
    return status == NEEDLE_OK ? array : NULL;
}

/* ---- Models ---- */

NATIVE(jint, modelOpen)(JNIEnv *env, UNUSED jobject self, jbyteArray path, jlongArray address, jbyteArray message) {
    needle_model *model = NULL;
    needle_error error = {0};
    bytes name = borrow(env, path);
    needle_status status = name.data ? needle_model_open(name.data, name.length, &model, &error) : NEEDLE_OUT_OF_MEMORY;
    give_back(env, name);
    hand_over(env, model, address);
    return report(env, status, &error, message);
}

NATIVE(jint, modelOpenDescriptor)(JNIEnv *env, UNUSED jobject self, jint descriptor, jlong offset, jlong length,
                                  jlongArray address, jbyteArray message) {
    needle_model *model = NULL;
    needle_error error = {0};
    needle_status status = needle_model_open_descriptor(descriptor, (uint64_t)offset, (uint64_t)length, &model, &error);
    hand_over(env, model, address);
    return report(env, status, &error, message);
}

static needle_status describe(const void *model, needle_output *output) {
    return needle_model_describe(model, output);
}

NATIVE(jbyteArray, modelDescribe)(JNIEnv *env, UNUSED jobject self, jlong model) {
    needle_output output = {0};
    needle_status status = describe(POINTER(model), &output);
    return collect(env, status, output, describe, POINTER(model));
}

NATIVE(void, modelClose)(UNUSED JNIEnv *env, UNUSED jobject self, jlong model) {
    needle_model_close(POINTER(model));
}

/* ---- Agents ---- */

NATIVE(jint, agentCreate)(JNIEnv *env, UNUSED jobject self, jlong model, jlong generator, jbyteArray tools,
                          jbyteArray facts, jbyteArray index_path, jbyteArray kernels, jint cache_bytes, jint threads,
                          jdouble temperature, jlong seed, jlongArray address, jbyteArray message) {
    enum { TOOLS, FACTS, INDEX_PATH, KERNELS, COUNT };
    const jbyteArray arrays[COUNT] = {tools, facts, index_path, kernels};
    bytes texts[COUNT];
    for (int i = 0; i < COUNT; i++) texts[i] = borrow(env, arrays[i]);
    needle_agent_options options = {
        .tools = texts[TOOLS].data,
        .tools_length = texts[TOOLS].length,
        .facts = texts[FACTS].data,
        .facts_length = texts[FACTS].length,
        .index_path = texts[INDEX_PATH].data,
        .index_path_length = texts[INDEX_PATH].length,
        .kernels = texts[KERNELS].data,
        .kernels_length = texts[KERNELS].length,
        .generator = POINTER(generator),
        .cache_bytes = (size_t)cache_bytes,
        .threads = threads,
        .temperature = temperature,
        .seed = (uint64_t)seed,
    };
    needle_agent *agent = NULL;
    needle_error error = {0};
    needle_status status = (*env)->ExceptionCheck(env) ? NEEDLE_OUT_OF_MEMORY
                                                       : needle_agent_create(POINTER(model), &options, &agent, &error);
    for (int i = 0; i < COUNT; i++) give_back(env, texts[i]);
    hand_over(env, agent, address);
    return report(env, status, &error, message);
}

NATIVE(void, agentFree)(UNUSED JNIEnv *env, UNUSED jobject self, jlong agent) {
    needle_agent_free(POINTER(agent));
}

/* The name is ASCII. */
NATIVE(jstring, agentKernels)(JNIEnv *env, UNUSED jobject self, jlong agent) {
    return (*env)->NewStringUTF(env, needle_agent_kernels(POINTER(agent)));
}

NATIVE(jint, setFacts)(JNIEnv *env, UNUSED jobject self, jlong agent, jbyteArray facts, jbyteArray message) {
    needle_error error = {0};
    bytes text = borrow(env, facts);
    needle_status status =
        text.data ? needle_set_facts(POINTER(agent), text.data, text.length, &error) : NEEDLE_OUT_OF_MEMORY;
    give_back(env, text);
    return report(env, status, &error, message);
}

NATIVE(void, reset)(UNUSED JNIEnv *env, UNUSED jobject self, jlong agent) {
    needle_reset(POINTER(agent));
}

NATIVE(void, cancel)(UNUSED JNIEnv *env, UNUSED jobject self, jlong agent) {
    needle_cancel(POINTER(agent));
}

NATIVE(void, cancelClear)(UNUSED JNIEnv *env, UNUSED jobject self, jlong agent) {
    needle_cancel_clear(POINTER(agent));
}

/* ---- Turns ---- */

static needle_status fetch(const void *agent, needle_output *output) {
    return needle_fetch(agent, output);
}

/* The body of a function that gives `input` to one of the core's turns, and returns what that writes. The rest are the
 * turn's last arguments, which end with `&output`. */
#define TURN(function, ...)                                                                                            \
    bytes text = borrow(env, input);                                                                                   \
    if (!text.data) return NULL;                                                                                       \
    needle_output output = {0};                                                                                        \
    needle_status status = function(POINTER(agent), text.data, text.length, __VA_ARGS__);                              \
    give_back(env, text);                                                                                              \
    return collect(env, status, output, fetch, POINTER(agent))

NATIVE(jbyteArray, complete)(JNIEnv *env, UNUSED jobject self, jlong agent, jbyteArray input, jint max_tokens) {
    TURN(needle_complete, max_tokens, &output);
}

NATIVE(jbyteArray, submit)(JNIEnv *env, UNUSED jobject self, jlong agent, jbyteArray input, jint max_tokens) {
    TURN(needle_submit, max_tokens, &output);
}

NATIVE(jbyteArray, extract)(JNIEnv *env, UNUSED jobject self, jlong agent, jbyteArray input) {
    TURN(needle_extract, &output);
}

NATIVE(jbyteArray, streamComplete)(JNIEnv *env, UNUSED jobject self, jlong agent, jbyteArray input, jint max_tokens) {
    TURN(needle_stream_complete, max_tokens, &output);
}

NATIVE(jbyteArray, streamSubmit)(JNIEnv *env, UNUSED jobject self, jlong agent, jbyteArray input, jint max_tokens) {
    TURN(needle_stream_submit, max_tokens, &output);
}

NATIVE(jbyteArray, streamNext)(JNIEnv *env, UNUSED jobject self, jlong agent) {
    needle_output output = {0};
    needle_status status = needle_stream_next(POINTER(agent), &output);
    return collect(env, status, output, fetch, POINTER(agent));
}

NATIVE(jbyteArray, runStart)(JNIEnv *env, UNUSED jobject self, jlong agent, jbyteArray input, jdouble min_confidence,
                             jint max_steps, jint max_tokens, jboolean ask_approval) {
    needle_run_options options = {
        .min_confidence = min_confidence,
        .max_steps = max_steps,
        .max_new_tokens = max_tokens,
        .ask_approval = ask_approval,
    };
    TURN(needle_run_start, &options, &output);
}

NATIVE(jbyteArray, runResume)(JNIEnv *env, UNUSED jobject self, jlong agent, jbyteArray input) {
    TURN(needle_run_resume, &output);
}
