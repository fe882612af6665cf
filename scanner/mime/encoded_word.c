#include "scanner/mime/encoded_word.h"

#include "scanner/base/codec.h"
#include "scanner/mime/lexer.h"

LANES_INLINE lane_mask is_mark_or_blank(lanes bytes, lanes) {
    return (bytes == '?') | lanes_between(bytes, 0, ' ');
}

/* The offset of the "?=" that closes a word's text, or NO_OFFSET. The search gives up where
 * another word could start, which keeps a run of unclosed words linear. */
static size_t find_close(span value, size_t from) {
    bool spaced = false, inner_mark = false;
    for (size_t at = from;
         (at = lanes_find(value, at, is_mark_or_blank)) < value.len && !(spaced && inner_mark);
         at++) {
        spaced |= is_fws(value.ptr[at]);
        if (value.ptr[at] != '?')
            continue;
        if (span_at(value, at + 1) == '=')
            return at;
        if (value.ptr[at - 1] == '=')
            break;
        inner_mark = true;
    }
    return NO_OFFSET;
}

bool encoded_word_at(span value, size_t at, struct encoded_word *word) {
    if (!span_starts(span_from(value, at), SPAN("=?")))
        return false;
    size_t mark = at + 2;
    while (span_at(value, mark) > ' ' && value.ptr[mark] != '?')
        mark++;
    unsigned char encoding = ascii_lower(span_at(value, mark + 1));
    if (span_at(value, mark) != '?' || (encoding != 'b' && encoding != 'q') ||
        span_at(value, mark + 2) != '?')
        return false;
    size_t close = find_close(value, mark + 3);
    if (close == NO_OFFSET)
        return false;
    span label = span_between(value, at + 2, mark);
    size_t star = span_find_byte(label, 0, '*');
    *word = (struct encoded_word){
        .start = at,
        .end = close + 2,
        .charset = span_sub(label, 0, star),
        .language = star == NO_OFFSET ? NO_SPAN : span_from(label, star + 1),
        .base64 = encoding == 'b',
        .text = span_between(value, mark + 3, close),
    };
    return true;
}

bool encoded_word_find(span value, size_t from, struct encoded_word *word) {
    for (size_t mark = from; (mark = span_find_byte(value, mark + 1, '?')) != NO_OFFSET;)
        if (encoded_word_at(value, mark - 1, word))
            return true;
    return false;
}

void encoded_word_decode(struct buf *out, const struct encoded_word *word) {
    span text = word->text;
    if (word->base64) {
        base64_decode(out, text, PADDING_RESTARTS);
        return;
    }
    for (size_t at = 0; at < text.len; at++) {
        unsigned char c = text.ptr[at];
        int escaped = c == '=' ? hex_pair_value(text, at + 1) : -1;
        if (escaped >= 0) {
            buf_add_byte(out, (unsigned char)escaped);
            at += 2;
        } else if (c != '\r' && c != '\n') {
            buf_add_byte(out, c == '_' ? ' ' : c);
        }
    }
}

void encoded_words_decode(struct buf *out, span value) {
    struct encoded_word word;
    size_t at = 0;
    for (; encoded_word_find(value, at, &word); at = word.end) {
        span between = span_between(value, at, word.start);
        if (at == 0 || span_trim(between).len)
            buf_add(out, between);
        encoded_word_decode(out, &word);
    }
    buf_add(out, span_from(value, at));
}
