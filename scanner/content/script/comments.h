/* Where a script's comments lie. They can only be found going forwards, and must be known to look
 * back from a token to the one before it. */
#ifndef MHTSCAN_CONTENT_SCRIPT_COMMENTS_H
#define MHTSCAN_CONTENT_SCRIPT_COMMENTS_H

#include "scanner/content/script/lexer.h"

struct comments {
    uint64_t *bits; /* one for each byte of the text; NULL before the first comment */
    size_t end;     /* of the last */
};

/* They must come in order. False without memory. */
bool comments_add(struct comments *comments, struct arena *arena, span text,
                  const struct lexeme *comment);
size_t comments_skip_back(const struct comments *comments, span text, size_t at);

static inline bool is_in_comment(const struct comments *comments, size_t at) {
    return at < comments->end && comments->bits[at / 64] >> at % 64 & 1;
}

/* The offset just after the token before `at`, or 0. */
static inline size_t token_before(const struct comments *comments, span text, size_t at) {
    size_t end = script_skip_back(text, at);
    bool is_code = span_at(text, end - 1) < 0x80 && !is_in_comment(comments, end - 1);
    return is_code ? end : comments_skip_back(comments, text, at);
}

#endif
