#include "scanner/base/lexicon.h"

size_t lexicon_find(span text, const span *words, const unsigned char *tags, size_t count) {
    if (!text.len)
        return count;
    unsigned char tag = LEXICON_HASH(text.ptr, text.len);
    for (size_t at = 0; (at = span_find_byte(span_of(tags, count), at, tag)) != NO_OFFSET; at++)
        if (words[at].len == text.len && same_but_for_case(text, words[at]))
            return at;
    return count;
}
