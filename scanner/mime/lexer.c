#include "scanner/mime/lexer.h"

#include "scanner/base/simd.h"

#define IS_SPECIAL(c)                                                                              \
    ((c) == '(' || (c) == ')' || (c) == '<' || (c) == '>' || (c) == '@' || (c) == ',' ||           \
     (c) == ';' || (c) == ':' || (c) == '\\' || (c) == '"' || (c) == '[' || (c) == ']')
#define IS_IN_ATOM(c) ((c) > ' ' && (c) != 127 && (c) != '.' && !IS_SPECIAL(c))
#define IS_IN_TOKEN(c)                                                                             \
    ((c) > ' ' && (c) < 127 && (c) != '/' && (c) != '?' && (c) != '=' && !IS_SPECIAL(c))
#define CLASSES_OF(c) (IS_IN_TOKEN(c) * IN_TOKEN | IS_IN_ATOM(c) * IN_ATOM)
const unsigned char LEXICAL_CLASSES[256] = {FOR_EACH_BYTE(CLASSES_OF)};

bool is_token(span text) {
    struct lexer lexer = lexer_on(text);
    return lex_token(&lexer).len && lex_done(&lexer);
}

static span taken_since(const struct lexer *lexer, size_t start) {
    return span_between(lexer->text, start, lexer->at);
}

void lex_past_cfws(struct lexer *lexer) {
    do
        lex_fws(lexer);
    while (lex_peek(lexer) == '(' && lex_comment(lexer).len);
}

span lex_digits(struct lexer *lexer) {
    size_t start = lexer->at;
    while (ascii_is_digit(lex_peek(lexer)))
        lexer->at++;
    return taken_since(lexer, start);
}

span lex_letters(struct lexer *lexer) {
    size_t start = lexer->at;
    while (ascii_is_alpha(lex_peek(lexer)))
        lexer->at++;
    return taken_since(lexer, start);
}

/* Moves past the next `open` or `close` that no backslash protects, and gives it, or else 0. */
static unsigned char pass_next(struct lexer *lexer, unsigned char open, unsigned char close) {
    span text = lexer->text;
    size_t at = span_skip_to(text, lexer->at, open, close, '\\', '\\');
    while (span_at(text, at) == '\\')
        at = span_skip_to(text, at + 2, open, close, '\\', '\\');
    lexer->unclosed |= at == text.len;
    lexer->at = size_min(at + 1, text.len);
    return span_at(text, at);
}

span lex_comment(struct lexer *lexer) {
    size_t start = lexer->at;
    for (size_t depth = lex_take(lexer, '('); depth;) {
        unsigned char mark = pass_next(lexer, '(', ')');
        if (!mark)
            break;
        depth = mark == '(' ? depth + 1 : depth - 1;
    }
    return taken_since(lexer, start);
}

span lex_quoted(struct lexer *lexer) {
    if (!lex_take(lexer, '"'))
        return NO_SPAN;
    size_t start = lexer->at;
    bool closed = pass_next(lexer, '"', '"');
    return span_between(lexer->text, start, lexer->at - closed);
}

/* Without line breaks, and without each `escape` that protects the next byte. */
static span strip(struct arena *arena, span text, unsigned char escape) {
    if (span_skip_to(text, 0, '\n', '\n', escape, escape) == text.len)
        return text;
    unsigned char *copy = arena_bytes(arena, text.len);
    if (!copy)
        return text;
    size_t len = 0;
    bool protected = false;
    for (size_t at = 0; at < text.len; at++) {
        unsigned char c = text.ptr[at];
        if (c == '\n' || (c == '\r' && span_at(text, at + 1) == '\n'))
            continue;
        protected = !protected && c == escape && at + 1 < text.len;
        if (!protected)
            copy[len++] = c;
    }
    return span_of(copy, len);
}

span lex_unquote(struct arena *arena, span quoted) {
    return strip(arena, quoted, '\\');
}

span lex_unfold(struct arena *arena, span text) {
    return strip(arena, text, '\n');
}
