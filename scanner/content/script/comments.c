#include "scanner/content/script/comments.h"

bool comments_add(struct comments *comments, struct arena *arena, span text,
                  const struct lexeme *comment) {
    if (!comments->bits && !(comments->bits = ARENA_ARRAY(arena, uint64_t, text.len / 64 + 1)))
        return false;
    for (size_t at = comment->start, count; at < comment->end; at += count) {
        count = size_min(comment->end - at, 64 - at % 64);
        comments->bits[at / 64] |= UINT64_MAX >> (64 - count) << at % 64;
    }
    comments->end = comment->end;
    return true;
}

size_t comments_skip_back(const struct comments *comments, span text, size_t at) {
    /* What the lexer took for a comment is also read as code when it is unsure. */
    if (is_in_comment(comments, at) && is_in_comment(comments, at - 1))
        return script_skip_space_back(text, at);
    while (is_in_comment(comments, (at = script_skip_space_back(text, at)) - 1))
        while (is_in_comment(comments, at - 1))
            at--;
    return at;
}
