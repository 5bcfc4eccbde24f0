#include "base/json.h"
#include "base/utf8.h"

static void write_character(nd_buffer *out, uint32_t character) {
    static const char short_escapes[] = {['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f',
                                         ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\'};
    char bytes[4];
    if (character < sizeof short_escapes && short_escapes[character]) {
        nd_buffer_char(out, '\\');
        nd_buffer_char(out, short_escapes[character]);
    } else if (character < ' ') {
        nd_buffer_text(out, character < 16 ? "\\u000" : "\\u001");
        nd_buffer_char(out, "0123456789abcdef"[character % 16]);
    } else {
        nd_buffer_add(out, (nd_str){bytes, nd_utf8_encode(character, bytes)});
    }
}

static void write_string(nd_buffer *out, nd_str text) {
    nd_buffer_char(out, '"');
    for (size_t offset = 0; offset < text.length;) write_character(out, nd_utf8_next(text, &offset));
    nd_buffer_char(out, '"');
}

static void write_children(nd_buffer *out, const nd_json *parent) {
    bool object = parent->type == ND_JSON_OBJECT;
    nd_buffer_char(out, object ? '{' : '[');
    ND_JSON_EACH(child, parent) {
        if (child != parent->first) nd_buffer_char(out, ',');
        if (object) {
            write_string(out, child->key);
            nd_buffer_char(out, ':');
        }
        nd_json_write(out, child);
    }
    nd_buffer_char(out, object ? '}' : ']');
}

void nd_json_write(nd_buffer *out, const nd_json *value) {
    switch (value ? value->type : ND_JSON_NULL) {
    case ND_JSON_NULL: nd_buffer_text(out, "null"); break;
    case ND_JSON_BOOL: nd_buffer_text(out, value->boolean ? "true" : "false"); break;
    case ND_JSON_NUMBER: nd_buffer_add(out, value->text); break;
    case ND_JSON_STRING: write_string(out, value->text); break;
    case ND_JSON_ARRAY:
    case ND_JSON_OBJECT: write_children(out, value); break;
    }
}
