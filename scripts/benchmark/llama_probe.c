/* What generator.py needs of llama.cpp, with its default settings, behind signatures that ctypes can call. */
#include <string.h>

#include "llama.h"

static void ignore(enum ggml_log_level level, const char *text, void *data) {
    (void)level, (void)text, (void)data;
}

int probe_quantize(const char *from, const char *to) {
    llama_log_set(ignore, NULL);
    llama_model_quantize_params options = llama_model_quantize_default_params();
    options.ftype = LLAMA_FTYPE_MOSTLY_Q4_0;
    options.nthread = 1;
    return (int)llama_model_quantize(from, to, &options);
}

struct llama_context *probe_open(const char *path, int window, int threads) {
    llama_log_set(ignore, NULL);
    llama_backend_init();
    struct llama_model *model = llama_model_load_from_file(path, llama_model_default_params());
    struct llama_context_params options = llama_context_default_params();
    options.n_ctx = (uint32_t)window;
    options.n_threads = options.n_threads_batch = threads;
    return model ? llama_init_from_model(model, options) : NULL;
}

/* As needle_inspect_logits. */
int probe_logits(struct llama_context *context, llama_token *ids, int start, int count, float *logits, int size) {
    llama_memory_seq_rm(llama_get_memory(context), 0, start, -1);
    struct llama_batch_ext *batch = llama_batch_ext_init(context);
    for (llama_pos position = start; position < start + count; position++)
        llama_batch_ext_set_pos(batch, llama_batch_ext_add_token(batch, 0, *ids++), &position);
    llama_batch_ext_set_output_logits(batch, count - 1, true);
    int status = llama_process(context, LLAMA_PROCESS_TYPE_DECODE, batch);
    llama_batch_ext_free(batch);
    if (status == 0) memcpy(logits, llama_get_logits_ith(context, -1), (size_t)size * sizeof(float));
    return status;
}
