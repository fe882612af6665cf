/* The lexical tokens of structured fields (RFC 5322 §3.2, RFC 2045 §5.1). It works on raw values,
 * folds included, so every offset is exact. */
#ifndef MHTSCAN_MIME_LEXER_H
#define MHTSCAN_MIME_LEXER_H

#include "scanner/base/buf.h"
#include "scanner/base/lanes.h"

struct lexer {
    span text;
    size_t at;
    bool unclosed; /* the text ended inside a comment or quoted string */
};

static inline struct lexer lexer_on(span text) {
    return (struct lexer){.text = text};
}

static inline bool lex_done(const struct lexer *lexer) {
    return lexer->at >= lexer->text.len;
}

/* 0 at the end. */
static inline unsigned char lex_peek(const struct lexer *lexer) {
    return span_at(lexer->text, lexer->at);
}

/* Moves past `c`, which is not NUL, if it comes next. */
static inline bool lex_take(struct lexer *lexer, unsigned char c) {
    bool found = lex_peek(lexer) == c;
    lexer->at += found;
    return found;
}

/* WSP, or part of a fold. */
static inline bool is_fws(unsigned c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* An atom may also hold UTF-8 (RFC 6532). */
enum lexical_class { IN_TOKEN = 1, IN_ATOM = 2 };
extern const unsigned char LEXICAL_CLASSES[256];

static inline bool is_token_char(unsigned char c) {
    return LEXICAL_CLASSES[c] & IN_TOKEN;
}

LANES_INLINE lane_mask ends_field_name(lanes bytes, lanes) {
    return ~lanes_between(bytes, '!', '~') | (bytes == ':');
}

static inline size_t field_name_end(span text, size_t start) {
    return size_max(start, lanes_find(text, start, ends_field_name));
}

/* Whether `text` is one token. */
bool is_token(span text);

void lex_past_cfws(struct lexer *lexer);

/* These two say whether they skipped anything. */
static inline bool lex_fws(struct lexer *lexer) {
    size_t start = lexer->at, end = start;
    while (is_fws(span_at(lexer->text, end)))
        end++;
    lexer->at = end;
    return end > start;
}

static inline bool lex_cfws(struct lexer *lexer) {
    size_t start = lexer->at;
    unsigned char next = lex_peek(lexer);
    if (next <= ' ' || next == '(')
        lex_past_cfws(lexer);
    return lexer->at > start;
}

/* These give what they moved past, which is empty if something else comes next. */
static inline span lex_run(struct lexer *lexer, enum lexical_class class) {
    span text = lexer->text;
    size_t start = lexer->at, end = start;
    while (end < text.len && LEXICAL_CLASSES[text.ptr[end]] & class)
        end++;
    lexer->at = end;
    return span_sub(text, start, end - start);
}

static inline span lex_token(struct lexer *lexer) {
    return lex_run(lexer, IN_TOKEN);
}

span lex_digits(struct lexer *lexer);
span lex_letters(struct lexer *lexer);
span lex_comment(struct lexer *lexer); /* with its parentheses */

/* What lies between the quotes, still escaped and folded. Absent if no quote comes next. */
span lex_quoted(struct lexer *lexer);
/* That text without its escapes and line breaks. It copies only if there are any. */
span lex_unquote(struct arena *arena, span quoted);
/* `text` without the line breaks of its folds. It copies only if there are any. */
span lex_unfold(struct arena *arena, span text);

#endif
