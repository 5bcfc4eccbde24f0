/* llama.cpp's tokenizer and grammar, for llama_peer.py. The model itself runs through llama_probe.c. */
#include <math.h>
#include <stdlib.h>

#include "llama.h"

const struct llama_vocab *open_vocabulary(const char *path) {
    struct llama_model_params options = llama_model_default_params();
    options.vocab_only = true;
    struct llama_model *model = llama_model_load_from_file(path, options);
    return model ? llama_model_get_vocab(model) : NULL;
}

static bool allows(struct llama_sampler *grammar, llama_token token) {
    llama_token_data only = {.id = token};
    llama_sampler_apply(grammar, &(llama_token_data_array){.data = &only, .size = 1, .selected = -1});
    return only.logit != -INFINITY;
}

/* Advances the grammar by the likeliest token that it allows, and returns that; or -1 if memory ran out. As in
 * llama.cpp's own programs, the whole vocabulary is checked only when the likeliest of all is refused. */
llama_token pick_token(struct llama_sampler *grammar, const float *logits, int size, llama_token likeliest) {
    if (!allows(grammar, likeliest)) {
        llama_token_data *all = malloc((size_t)size * sizeof *all);
        if (!all) return -1;
        for (int id = 0; id < size; id++) all[id] = (llama_token_data){.id = id, .logit = logits[id]};
        llama_sampler_apply(grammar, &(llama_token_data_array){.data = all, .size = (size_t)size, .selected = -1});
        for (int id = 0; id < size; id++)
            if (all[id].logit > all[likeliest].logit) likeliest = id;
        free(all);
    }
    llama_sampler_accept(grammar, likeliest);
    return likeliest;
}
