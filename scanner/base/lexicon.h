/* A fixed list of up to a few hundred words, in which a text is looked up without regard to ASCII
 * case. A byte of hash for each word, worked out by the compiler, lets one memchr pass over nearly
 * all of them. */
#ifndef MHTSCAN_BASE_LEXICON_H
#define MHTSCAN_BASE_LEXICON_H

#include "scanner/base/span.h"

#define LEXICON_HASH(text, len)                                                                    \
    (unsigned char)((len)*37 + ((size_t)(text)[0] | 0x20) * 29 +                                   \
                    ((size_t)(text)[(len) / 2] | 0x20) * 7 + ((size_t)(text)[(len)-1] | 0x20))
#define LEXICON_TAG(literal) LEXICON_HASH(literal, sizeof(literal) - 1)

/* The index of `text` among `count` words, which have the `tags`; or else `count`. */
size_t lexicon_find(span text, const span *words, const unsigned char *tags, size_t count);

#endif
