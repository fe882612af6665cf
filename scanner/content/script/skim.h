/* One quick pass over a script, which marks the few places that deserve a closer look. */
#ifndef MHTSCAN_CONTENT_SCRIPT_SKIM_H
#define MHTSCAN_CONTENT_SCRIPT_SKIM_H

#include "scanner/content/script/comments.h"
#include "scanner/content/script/vocabulary.h"

enum mark_kind {
    MARK_NAME,    /* from the vocabulary, or spelt with escapes */
    MARK_LITERAL, /* long, escaped, combined with others, or like a URL */
    MARK_NUMBERS, /* somewhere in a long list of them */
};

/* Packed, since a script can have one for every three bytes. */
struct __attribute__((packed)) mark {
    size_t offset;
    unsigned char kind;
    bool decodes; /* it is the plain name of a decoder */
};

struct skim {
    struct buf marks;         /* struct mark, by offset */
    uint64_t *equals;         /* a bit for each byte of the text: set for "=" in code */
    struct comments comments; /* of JavaScript */
    size_t code_size, symbols;
    bool lost; /* as in the lexer */
};

/* False without memory. */
bool script_skim(struct skim *skim, struct arena *arena, span text, enum script_language language,
                 const struct vocabulary *vocabulary, enum vectors vectors);

#endif
