#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/platform.h"
#include "base/table.h"
#include "base/utf8.h"
#include "check.h"

static void test_arena(void) {
    nd_arena arena = {0};
    CHECK(nd_arena_alloc(&arena, 0, 8));
    for (int round = 0; round < 2; round++) {
        for (size_t size = 1; size < 4000000; size = size * 3 + 1) {
            char *memory = ND_NEW(&arena, char, size);
            CHECK(memory && (uintptr_t)memory % 16 == 0 && !memory[0] && !memory[size - 1]);
            if (memory) memset(memory, 0xFF, size);
        }
        CHECK(!arena.failed && nd_arena_size(&arena) > 3000000);
        CHECK(!nd_arena_alloc(&arena, SIZE_MAX / 2, 4) && arena.failed);
        nd_arena_reset(&arena);
        CHECK(!arena.failed && nd_arena_size(&arena) < 300000);
    }
    nd_str copy = nd_arena_copy(&arena, ND_STR("a\0b"));
    CHECK(copy.length == 3 && memcmp(copy.data, "a\0b", 4) == 0);
    nd_arena_free(&arena);
    CHECK(nd_arena_size(&arena) == 0);
}

static void test_buffer(void) {
    nd_buffer buffer = {0};
    nd_buffer_integer(&buffer, INT64_MIN);
    nd_buffer_char(&buffer, ' ');
    nd_buffer_integer(&buffer, 0);
    CHECK(nd_str_is(nd_buffer_str(&buffer), "-9223372036854775808 0"));

    for (int i = 0; i < 10; i++) nd_buffer_add(&buffer, nd_buffer_str(&buffer));
    CHECK(buffer.length == 22 << 10 && memcmp(buffer.data, buffer.data + buffer.length - 22, 22) == 0);

    nd_buffer_add(&buffer, (nd_str){"", SIZE_MAX});
    nd_buffer_text(&buffer, "more");
    CHECK(buffer.failed && buffer.length == 22 << 10);
    nd_buffer_clear(&buffer);
    CHECK(!buffer.failed && buffer.length == 0);
    nd_buffer_free(&buffer);
}

static void test_utf8(void) {
    size_t wrong = 0;
    for (uint32_t character = 0; character <= 0x110000; character++) {
        char bytes[4];
        nd_str text = {bytes, nd_utf8_encode(character, bytes)};
        bool scalar = character < 0xD800 || (character > 0xDFFF && character <= 0x10FFFF);
        size_t offset = 0;
        wrong += nd_utf8_next(text, &offset) != (scalar ? character : 0xFFFD) || offset != text.length;
    }
    CHECK(wrong == 0);

    const char *malformed[] = {"a\x80",         "a\xC0\xAF",         "a\xE0\x9F\xBF", "a\xED\xA0\x80",
                               "a\xF0\x9F\x98", "a\xF4\x90\x80\x80", "a\xC3z",        "a\xFF"};
    for (size_t i = 0; i < ND_COUNT(malformed); i++) {
        nd_str text = nd_str_of(malformed[i]);
        size_t offset = nd_utf8_valid_prefix(text);
        CHECK_THAT(offset == 1 && nd_utf8_next(text, &offset) == 0xFFFD && offset == 2, "malformed text %zu", i);
    }
    CHECK(nd_utf8_count(ND_STR("aé€😀")) == 4);
}

static void test_error(void) {
    needle_error error;
    CHECK(nd_fail(NULL, NEEDLE_IO_ERROR, "unheard") == NEEDLE_IO_ERROR);
    nd_fail(&error, NEEDLE_INVALID_MODEL, "%s %d", "a\xFF", 3);
    CHECK(error.status == NEEDLE_INVALID_MODEL && strcmp(error.message, "a\xEF\xBF\xBD 3") == 0);
    for (int padding = 505; padding < 515; padding++) {
        nd_fail(&error, NEEDLE_IO_ERROR, "%*s😀😀", padding, "");
        CHECK(strlen(error.message) == (size_t)(padding <= 507 ? padding + 4 : ND_MIN(padding, 511)));
    }
}

static void test_hash_and_table(void) {
    CHECK(nd_hash(ND_STR("")) != nd_hash(ND_STR("\0")));
    CHECK(nd_hash_bytes(nd_hash(ND_STR("ab")), "c", 1) != nd_hash_bytes(nd_hash(ND_STR("a")), "bc", 2));

    nd_arena arena = {0};
    nd_table table = {0};
    char values[1000];
    for (size_t i = 0; i < sizeof values; i++) nd_table_put(&table, &arena, ND_BYTES_OF(i), &values[i]);
    size_t found = 0;
    for (size_t i = 0; i < sizeof values; i++) found += nd_table_get(&table, ND_BYTES_OF(i)) == &values[i];
    CHECK(found == sizeof values && !nd_table_get(&table, ND_STR("absent")));
    nd_arena_free(&arena);
}

static bool maps(const nd_mapping *mapping, const char *expected, size_t size) {
    return mapping->size == size && memcmp(mapping->data, expected, size) == 0;
}

static void test_files(void) {
    static char contents[70000];
    for (size_t i = 0; i < sizeof contents; i++) contents[i] = (char)(i % 251);
    char name[] = "test_base_XXXXXX";
    close(mkstemp(name));
    nd_str path = nd_str_of(name);
    nd_mapping mapping;
    needle_error error;
    CHECK(nd_map_path(path, &mapping, &error) == NEEDLE_OK && mapping.size == 0);
    nd_unmap(&mapping);

    CHECK(nd_write_file(path, (nd_str){contents, sizeof contents}, &error) == NEEDLE_OK);
    CHECK(nd_map_path(path, &mapping, &error) == NEEDLE_OK && maps(&mapping, contents, sizeof contents));
    nd_unmap(&mapping);

    int descriptor = open(name, O_RDONLY);
    CHECK(nd_map_descriptor(descriptor, 69000, 1001, &mapping, &error) == NEEDLE_IO_ERROR);
    CHECK(nd_map_descriptor(descriptor, 2, UINT64_MAX, &mapping, &error) == NEEDLE_IO_ERROR);
    CHECK(nd_map_descriptor(descriptor, 66001, 3999, &mapping, &error) == NEEDLE_OK);
    close(descriptor);
    /* A mapping outlives both its descriptor and the file's replacement. */
    CHECK(nd_write_file(path, ND_STR("new"), &error) == NEEDLE_OK && maps(&mapping, contents + 66001, 3999));
    nd_unmap(&mapping);
    CHECK(nd_map_path((nd_str){name, sizeof name}, &mapping, &error) == NEEDLE_IO_ERROR);

    unlink(name);
    CHECK(nd_map_path(path, &mapping, &error) == NEEDLE_IO_ERROR);
    CHECK(strstr(error.message, name) && strstr(error.message, "no such file"));
    CHECK(nd_map_path(ND_STR("."), &mapping, &error) == NEEDLE_IO_ERROR);
    CHECK(nd_map_descriptor(-1, 0, 1, &mapping, &error) == NEEDLE_IO_ERROR);
    CHECK(nd_write_file(ND_STR("no/such/directory"), ND_STR("text"), &error) == NEEDLE_IO_ERROR);
}

static void test_clocks_and_memory(void) {
    double start = nd_seconds(), before = nd_peak_ram_mb();
    size_t size = 64 << 20;
    volatile char *memory = nd_alloc(size);
    CHECK(memory && (uintptr_t)memory % 64 == 0);
    for (size_t i = 0; memory && i < size; i += 1024) memory[i] = 1;
    nd_free((void *)memory);
    CHECK(before > 0 && nd_peak_ram_mb() > 60 && nd_peak_ram_mb() < before + 1024);
    CHECK(nd_seconds() > start);

    nd_datetime now = nd_local_time();
    CHECK(now.year >= 2020 && now.month >= 1 && now.month <= 12 && now.day >= 1);
}

int main(void) {
    test_arena();
    test_buffer();
    test_utf8();
    test_error();
    test_hash_and_table();
    test_files();
    test_clocks_and_memory();
    return check_report();
}
