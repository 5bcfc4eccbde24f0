#include "model/glossary.h"

static nd_str take_until(nd_str *text, char mark) {
    const char *end = text->length ? memchr(text->data, mark, text->length) : NULL;
    nd_str first = {text->data, end ? (size_t)(end - text->data) : text->length};
    *text = nd_str_slice(*text, (nd_range){first.length + (end != NULL), text->length});
    return first;
}

nd_str nd_glossary_find(nd_str glossary, nd_str headword) {
    while (glossary.length) {
        size_t start = glossary.length / 2;
        while (start && glossary.data[start - 1] != '\n') start--;
        nd_str after = nd_str_slice(glossary, (nd_range){start, glossary.length}), line = take_until(&after, '\n');
        int order = nd_str_compare(headword, nd_glossary_next(&line));
        if (!order) return line;
        glossary = order < 0 ? (nd_str){glossary.data, start} : after;
    }
    return ND_STR("");
}

nd_str nd_glossary_next(nd_str *phrases) {
    return take_until(phrases, '\t');
}
