/* A fixed list of up to a few hundred words, in which a text is looked up without regard to ASCII
 * case. A byte of hash for each word, worked out by the compiler, lets it pass over nearly all
 * of them at once. */
#ifndef MHTSCAN_BASE_LEXICON_H
#define MHTSCAN_BASE_LEXICON_H

#include "scanner/base/span.h"

#define LEXICON_HASH(text, len)                                                                    \
    (unsigned char)((len) * 37 + ((size_t)(text)[0] | 0x20) * 9 +                                  \
                    ((size_t)(text)[(len) / 2] | 0x20) * 5 + ((size_t)(text)[(len) - 1] | 0x20))
#define LEXICON_TAG(literal) LEXICON_HASH(literal, sizeof(literal) - 1)

/* An array of tags is a whole number of blocks. */
enum { LEXICON_BLOCK = 64 };
#define LEXICON_ROOM(count) (((count) + LEXICON_BLOCK - 1) / LEXICON_BLOCK * LEXICON_BLOCK)

/* The index of `text` among `count` words, which have the `tags`; or else `count`. */
size_t lexicon_find(span text, const span *words, const unsigned char *tags, size_t count);

/* Declares the two arrays for a macro that applies its argument to each word and its data. */
#define LEXICON_WORD_OF(literal, ...) SPAN_INIT(literal),
#define LEXICON_TAG_OF(literal, ...) LEXICON_TAG(literal),
#define LEXICON(name, list)                                                                        \
    static const span name[] = {list(LEXICON_WORD_OF)};                                            \
    static const unsigned char name##_tags[LEXICON_ROOM(COUNT_OF(name))] = {list(LEXICON_TAG_OF)}
#define LEXICON_FIND(name, text) lexicon_find(text, name, name##_tags, COUNT_OF(name))

#endif
