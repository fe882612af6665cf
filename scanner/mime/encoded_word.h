/* Finding and decoding encoded words (RFC 2047), as leniently as mail programs do. */
#ifndef MHTSCAN_MIME_ENCODED_WORD_H
#define MHTSCAN_MIME_ENCODED_WORD_H

#include "scanner/base/buf.h"

struct encoded_word {
    size_t start, end;
    span charset;
    span language; /* absent without a "*" */
    bool base64;
    span text; /* may be empty, or hold "?" or white space, but not both */
};

/* Reads the word that starts at `at`. */
bool encoded_word_at(span value, size_t at, struct encoded_word *word);
/* Finds the first word at or after `from`. */
bool encoded_word_find(span value, size_t from, struct encoded_word *word);
/* Adds the word's octets, with no charset conversion. */
void encoded_word_decode(struct buf *out, const struct encoded_word *word);
/* Adds `value` with each word replaced by its octets, and no white space between two words. */
void encoded_words_decode(struct buf *out, span value);

#endif
