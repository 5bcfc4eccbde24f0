#include "decode/index.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/table.h"

/* The file: MAGIC; a hash of the model and the records; then for each tool, its hash and its vector. */
static const char MAGIC[8] = "NDINDEX2";
enum { HEADER = sizeof MAGIC + sizeof(uint64_t) };

static size_t vector_size(const nd_work *work) {
    return (size_t)work->reader->encoder.width * sizeof(float);
}

static int place_of(const nd_entry *entry, int32_t word) {
    int low = 0, high = entry->word_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (entry->words[middle] < word)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool nd_entry_has(const nd_entry *entry, int32_t word) {
    int at = place_of(entry, word);
    return at < entry->word_count && entry->words[at] == word;
}

static bool enter(nd_index *index, const nd_work *work, nd_entry *entry, const nd_card *card, const void *vector) {
    *entry = (nd_entry){.words = ND_NEW(&index->arena, int32_t, card->sequence.count)};
    float *copy = entry->words ? nd_arena_alloc(&index->arena, 1, vector_size(work)) : NULL;
    if (!copy) return false;
    for (int i = 0; i < card->sequence.count; i++) {
        int32_t word = card->sequence.ids[i];
        if (word < work->reader->common || nd_entry_has(entry, word)) continue;
        int32_t *at = entry->words + place_of(entry, word), *end = entry->words + entry->word_count++;
        memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
        *at = word;
    }
    entry->vector = memcpy(copy, vector, vector_size(work));
    return true;
}

/* `stored` maps a tool's hash to its vector. Counts the tools that had to be encoded. */
static bool fill(nd_index *index, nd_shelf *shelf, nd_work *work, const nd_table *stored, int *encoded_count) {
    if (!index->entries) index->entries = ND_NEW(&index->arena, nd_entry, shelf->count);
    bool going = nd_working(work, index->entries);
    nd_arena arena = {0};
    for (int i = 0; going && i < shelf->count; i++) {
        if (index->entries[i].vector) continue;
        const nd_form *form = &shelf->forms[i];
        const void *vector = nd_table_get(stored, ND_BYTES_OF(form->tool->hash));
        nd_card card;
        if (vector) {
            going = nd_working(work, nd_card_build(work->reader, work->compute, &arena, form, NULL, &card));
        } else {
            const nd_encoded *encoded = nd_shelf_take(shelf, work, &arena, form, NULL, &card);
            going = encoded, vector = encoded ? encoded->vector : NULL;
            ++*encoded_count;
        }
        going = going && nd_working(work, enter(index, work, &index->entries[i], &card, vector));
        nd_shelf_trim(shelf);
        nd_arena_reset(&arena);
    }
    nd_arena_free(&arena);
    return going;
}

bool nd_index_fill(nd_index *index, nd_shelf *shelf, nd_work *work) {
    return fill(index, shelf, work, &(nd_table){0}, &(int){0});
}

static void read_records(nd_work *work, nd_mapping file, uint64_t model, nd_table *stored) {
    size_t record = sizeof(uint64_t) + vector_size(work);
    if (file.size < HEADER || (file.size - HEADER) % record) return;
    uint64_t hash = nd_hash_bytes(model, file.data + HEADER, file.size - HEADER);
    if (memcmp(file.data + sizeof MAGIC, &hash, sizeof hash)) return;
    for (const uint8_t *at = file.data + HEADER; at < file.data + file.size; at += record)
        nd_table_put(stored, work->scratch, (nd_str){(const char *)at, sizeof hash}, (void *)(at + sizeof hash));
}

static needle_status write_records(const nd_index *index, const nd_shelf *shelf, const nd_work *work, uint64_t model,
                                   nd_str path, needle_error *error) {
    nd_buffer file = {0};
    nd_buffer_add(&file, ND_BYTES_OF(MAGIC));
    nd_buffer_add(&file, ND_BYTES_OF(model));
    for (int i = 0; i < shelf->count; i++) {
        nd_buffer_add(&file, ND_BYTES_OF(shelf->forms[i].tool->hash));
        nd_buffer_add(&file, (nd_str){(const char *)index->entries[i].vector, vector_size(work)});
    }
    if (!file.failed) {
        uint64_t hash = nd_hash_bytes(model, file.data + HEADER, file.length - HEADER);
        memcpy(file.data + sizeof MAGIC, &hash, sizeof hash);
    }
    needle_status status = file.failed ? nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory")
                                       : nd_write_file(path, nd_buffer_str(&file), error);
    nd_buffer_free(&file);
    return status;
}

needle_status nd_index_persist(nd_index *index, nd_shelf *shelf, nd_work *work, const nd_file *model, nd_str path,
                               needle_error *error) {
    nd_mapping file;
    needle_status status = nd_map_path_if_any(path, &file, error);
    if (status != NEEDLE_OK) return status;
    if (file.size && memcmp(file.data, MAGIC, ND_MIN(file.size, sizeof MAGIC - 1))) {
        nd_unmap(&file);
        return nd_fail(error, NEEDLE_IO_ERROR, "%.*s is not a tool index, and will not be overwritten",
                       (int)path.length, path.data);
    }
    uint64_t identity = nd_hash_bytes(nd_hash(ND_BYTES_OF(MAGIC)), model->data, model->data_size);
    nd_table stored = {0};
    int encoded_count = 0;
    read_records(work, file, identity, &stored);
    bool filled = fill(index, shelf, work, &stored, &encoded_count);
    nd_unmap(&file);
    if (!filled) return nd_fail(error, NEEDLE_OUT_OF_MEMORY, "out of memory");
    return encoded_count ? write_records(index, shelf, work, identity, path, error) : NEEDLE_OK;
}
