/* Tokens of JavaScript and VBScript. A lexer can start at any offset that lies in code, and can be
 * copied to look ahead. Whether a slash divides or opens a regular expression is decided from the
 * text before it, without parsing. */
#ifndef MHTSCAN_CONTENT_SCRIPT_LEXER_H
#define MHTSCAN_CONTENT_SCRIPT_LEXER_H

#include "scanner/base/simd.h"
#include "scanner/content/script.h"

enum lexeme_kind {
    LEXEME_END,
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_STRING, /* also each piece of a template */
    LEXEME_REGEX,
    LEXEME_COMMENT,
    LEXEME_SYMBOL, /* one byte; in VBScript, a line end gives ":" */
};

struct lexeme {
    size_t start, end;
    enum lexeme_kind kind;
    unsigned char symbol;
    unsigned char closer; /* the length of a string's closing mark: 0, 1, or 2 for "${" */
    bool escaped;         /* a string or name that has escapes */
};

struct script_lexer {
    span text;
    size_t at;
    bool basic;  /* VBScript */
    bool lost;   /* braces nest too deeply inside a template to find its end */
    bool unsure; /* an engine may differ on where literals and comments lie from here on */
    /* The open braces since the outermost template: a set bit for "${", the newest lowest. */
    uint64_t braces;
    size_t comments_start, comments_end; /* the latest run of comments */
    size_t no_regex_before;              /* the end of a line on which one found no end */
};

static inline struct script_lexer script_lexer_at(span text, enum script_language language,
                                                  size_t at) {
    return (struct script_lexer){.text = text, .at = at, .basic = language == SCRIPT_VBSCRIPT};
}

#define IS_WORD(c) (((c) | 0x20U) - 'a' < 26 || (c) + 0U - '0' < 10 || (c) == '_' || (c) == '$')
extern const bool WORD_CHARS[256];

static inline bool is_word_char(unsigned char c) {
    return WORD_CHARS[c];
}

static inline span lexeme_text(span text, const struct lexeme *lexeme) {
    return span_between(text, lexeme->start, lexeme->end);
}

/* A string without its quotes. */
static inline span lexeme_body(span text, const struct lexeme *lexeme) {
    return span_between(text, lexeme->start + 1, lexeme->end - lexeme->closer);
}

/* The JavaScript string whose quote is at `start`. One that is not closed ends with its line. */
static inline struct lexeme script_lex_string(span text, size_t start) {
    unsigned char quote = text.ptr[start];
    size_t at = start + 1;
    bool escaped = false;
    while (span_at(text, at = span_skip_to(text, at, quote, '\\', '\n', '\r')) == '\\') {
        escaped = true;
        at += span_starts(span_from(text, at + 1), SPAN("\r\n")) ? 3 : 2;
    }
    unsigned char closer = span_at(text, at) == quote;
    return (struct lexeme){start, at + closer, LEXEME_STRING, .closer = closer, .escaped = escaped};
}

/* The offset just after the last byte before `at` that is no white space. */
static inline size_t script_skip_back(span text, size_t at) {
    while (at && text.ptr[at - 1] <= ' ')
        at--;
    return at;
}

static inline size_t script_skip_blanks(span text, size_t at) {
    while (at < text.len && text.ptr[at] <= ' ')
        at++;
    return at;
}

/* As script_skip_back, but also over the white space beyond ASCII. */
size_t script_skip_space_back(span text, size_t at);
size_t script_skip_comments(span text, size_t at);

/* Where the JavaScript token at or after `at` starts. */
static inline size_t token_after(span text, size_t at) {
    unsigned char c = span_at(text, at = script_skip_blanks(text, at));
    return c == '/' || c == '<' || c == '-' || c >= 0x80 ? script_skip_comments(text, at) : at;
}

struct lexeme script_lex_any(struct script_lexer *lexer);
/* Skips comments. */
struct lexeme script_lex(struct script_lexer *lexer);
/* The word that ends at `end`, or an empty span. */
span script_word_before(span text, size_t end);

#endif
