/* BERT's uncased WordPiece tokenizer, with byte offsets. Text never yields a control token such as [SEP]. */
#ifndef ND_WORDPIECE_H
#define ND_WORDPIECE_H

#include "model/file.h"

typedef struct {
    int32_t id;
    uint32_t start, end; /* Bytes of the original text, with any accents that follow. */
    bool continues;      /* A ## piece: not the start of a word. */
} nd_token;

typedef struct nd_wordpiece_tables nd_wordpiece_tables;

typedef struct {
    int32_t size;                      /* Ids are below it. */
    int32_t unknown, start, separator; /* [UNK], [CLS], [SEP] */
    int32_t line_break;                /* The semicolon, which stands in for one. */
    const nd_wordpiece_tables *tables;
} nd_wordpiece;

/* Reads the tensor "tokenizer.vocabulary": one piece a line, in order of id. Its tables live in the file's arena. */
void nd_wordpiece_load(nd_wordpiece *tokenizer, nd_loader *loader);

/* Tokenizes valid UTF-8 in linear time, without allocating. Writes at most `capacity` tokens (`tokens` may be null if
 * that is 0) and returns how many the whole text has. */
size_t nd_wordpiece_encode(const nd_wordpiece *tokenizer, nd_str text, nd_token *tokens, size_t capacity);

/* A piece as the vocabulary spells it, with ## if it continues a word. `id` must be below `size`. */
nd_str nd_wordpiece_text(const nd_wordpiece *tokenizer, int32_t id);

#endif
