#include "scanner/content/script/lexer.h"

/* How far back to look for the bracket that a ")" closes. */
enum { MAX_CONDITION = 256 };

const bool WORD_CHARS[256] = {FOR_EACH_BYTE(IS_WORD)};

span script_word_before(span text, size_t end) {
    size_t start = end;
    while (start && is_word_char(text.ptr[start - 1]))
        start--;
    return span_between(text, start, end);
}

static bool is_line_separator(int32_t c) {
    return c == 0x2028 || c == 0x2029;
}

/* The length of the white space character beyond ASCII at `at`, or 0. */
static size_t wide_space_length(span text, size_t at) {
    size_t end = at;
    int32_t c = utf8_next(text, &end);
    bool space = c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || is_line_separator(c) ||
                 c == 0x202F || c == 0x205F || c == 0x3000 || c == 0xFEFF;
    return space ? end - at : 0;
}

static size_t line_end(span text, size_t at, bool basic) {
    for (;; at++) {
        size_t next = at = span_skip_to(text, at, '\n', '\r', 0xE2, 0xE2);
        if (span_at(text, at) != 0xE2 || (!basic && is_line_separator(utf8_next(text, &next))))
            return at;
    }
}

/* In VBScript a line end is a token, unless "_" continues the line. */
static size_t skip_basic_space(span text, size_t at) {
    bool continued = false;
    for (; at < text.len; at++) {
        unsigned char c = text.ptr[at];
        if (c == '_' && span_at(text, at + 1) <= ' ')
            continued = true;
        else if (c > ' ' || (ascii_is_break(c) && !continued))
            break;
        else if (c == '\n' || (c == '\r' && span_at(text, at + 1) != '\n'))
            continued = false;
    }
    return at;
}

static size_t skip_space(span text, size_t at) {
    while (at < text.len) {
        unsigned char c = text.ptr[at];
        size_t length = c <= ' ' ? 1 : c < 0x80 ? 0 : wide_space_length(text, at);
        if (!length)
            break;
        at += length;
    }
    return at;
}

size_t script_skip_space_back(span text, size_t at) {
    for (;;) {
        at = script_skip_back(text, at);
        size_t length = span_at(text, at - 2) == 0xC2 ? 2 : 3;
        if (span_at(text, at - length) < 0xC2 || wide_space_length(text, at - length) != length)
            return at;
        at -= length;
    }
}

static size_t code_before(const struct script_lexer *lexer, size_t at) {
    size_t floor = size_min(at, lexer->comments_end);
    at = floor + script_skip_space_back(span_from(lexer->text, floor), at - floor);
    return at == lexer->comments_end ? lexer->comments_start : at;
}

static void take_comment(struct script_lexer *lexer, struct lexeme *lexeme, size_t end) {
    lexer->comments_start = code_before(lexer, lexeme->start);
    lexer->comments_end = end;
    lexeme->kind = LEXEME_COMMENT;
    lexeme->end = end;
}

static void take_name(struct script_lexer *lexer, struct lexeme *lexeme) {
    span text = lexer->text;
    size_t at = lexeme->start;
    while (at < text.len) {
        unsigned char c = text.ptr[at];
        if (is_word_char(c) || (c >= 0x80 && !wide_space_length(text, at))) {
            at++;
        } else if (c == '\\' && !lexer->basic && span_at(text, at + 1) == 'u') {
            lexer->unsure = lexeme->escaped = true; /* its end may pass for a keyword */
            at += 2;
            if (span_at(text, at) == '{')
                at = size_add(at, span_find_byte(span_sub(text, at, 12), 0, '}') + 1);
        } else {
            break;
        }
    }
    lexeme->kind = LEXEME_NAME;
    lexeme->end = size_max(at, lexeme->end);
}

static void take_number(span text, struct lexeme *lexeme) {
    while (is_word_char(span_at(text, lexeme->end)) || span_at(text, lexeme->end) == '.')
        lexeme->end++;
    lexeme->kind = LEXEME_NUMBER;
}

static void open_brace(struct script_lexer *lexer, bool substitution) {
    lexer->lost |= lexer->braces >> 63;
    lexer->braces = lexer->braces << 1 | substitution;
}

static void take_template_piece(struct script_lexer *lexer, struct lexeme *lexeme) {
    span text = lexer->text;
    size_t at = lexeme->start + 1;
    while (!lexeme->closer && (at = span_skip_to(text, at, '`', '\\', '$', '$')) < text.len) {
        unsigned char c = text.ptr[at];
        lexeme->escaped |= c == '\\';
        lexeme->closer = c == '`' ? 1 : c == '$' && span_at(text, at + 1) == '{' ? 2 : 0;
        at += c == '\\' || lexeme->closer == 2 ? 2 : 1;
    }
    if (lexeme->closer == 2)
        open_brace(lexer, true);
    lexeme->kind = LEXEME_STRING;
    lexeme->end = at;
}

/* What the code before a slash makes of it. */
struct slash {
    bool opens_regex;
    bool sure; /* a parser could not find otherwise */
};

/* Whether the word before `start` could be a property, or the end of a longer name. */
static bool may_be_qualified(span text, size_t start) {
    unsigned char last = span_at(text, script_skip_back(text, start) - 1);
    return last == '.' || last == '#' || last == '/' || last >= 0x80;
}

/* The ")" that ends at `end` may close the head of a statement, as in "if (a) /b/.test(c)". */
static struct slash after_bracket(span text, size_t end) {
    static const span heads[] = {SPAN_INIT("if"), SPAN_INIT("while"), SPAN_INIT("for"),
                                 SPAN_INIT("with"), SPAN_INIT("await")};
    span before = span_between(text, end - size_min(end, MAX_CONDITION), end);
    size_t depth = 0;
    bool sure = true;
    for (size_t at = before.len; at--;) {
        unsigned char c = before.ptr[at];
        sure &= c != '"' && c != '\'' && c != '`' && c != '/' && !ascii_is_break(c);
        depth += c == ')';
        if (c != '(' || --depth)
            continue;
        size_t word_end = script_skip_back(before, at);
        span word = script_word_before(before, word_end);
        bool head = span_in(word, heads, COUNT_OF(heads));
        sure &= !head && word.len < word_end && (word.len || !may_be_qualified(before, at));
        return (struct slash){head, sure};
    }
    return (struct slash){false, false};
}

static struct slash after_word(span text, size_t end) {
    enum { ALSO_NAMES = 3 }; /* the first few */
    static const span keywords[] = {
        SPAN_INIT("of"),     SPAN_INIT("yield"),  SPAN_INIT("await"),   SPAN_INIT("return"),
        SPAN_INIT("typeof"), SPAN_INIT("case"),   SPAN_INIT("in"),      SPAN_INIT("instanceof"),
        SPAN_INIT("new"),    SPAN_INIT("delete"), SPAN_INIT("void"),    SPAN_INIT("throw"),
        SPAN_INIT("do"),     SPAN_INIT("else"),   SPAN_INIT("default"), SPAN_INIT("extends")};
    span word = script_word_before(text, end);
    size_t start = end - word.len;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (span_eq(word, keywords[i]))
            return (struct slash){span_at(text, start - 1) != '.',
                                  i >= ALSO_NAMES && !may_be_qualified(text, start)};
    return (struct slash){false, true};
}

static struct slash slash_after(span text, size_t end) {
    unsigned char last = end ? text.ptr[end - 1] : ';';
    if (is_word_char(last))
        return after_word(text, end);
    if (last == ')')
        return after_bracket(text, end);
    if (last >= 0x80 || last == '.' ||
        ((last == '+' || last == '-') && span_at(text, end - 2) == last))
        return (struct slash){false, false};
    return (struct slash){last != ']' && last != '"' && last != '\'' && last != '`',
                          last != '}' && last != '/'};
}

/* The offset after the flags, or NO_OFFSET if the line ends first. */
static size_t regex_end(struct script_lexer *lexer, size_t start) {
    span text = lexer->text;
    bool in_class = false;
    size_t at = start + 1;
    for (; at < text.len && !ascii_is_break(text.ptr[at]); at++) {
        unsigned char c = text.ptr[at];
        if (c == '\\') {
            at++;
        } else if (c == '[' || c == ']') {
            in_class = c == '[';
        } else if (c == '/' && !in_class) {
            while (ascii_is_alpha(span_at(text, ++at))) {
            }
            return at;
        }
    }
    lexer->no_regex_before = at;
    return NO_OFFSET;
}

/* After "}" either reading is possible, but a statement has no use for a regular expression other
 * than to call a method of it. */
static void take_regex(struct script_lexer *lexer, struct lexeme *lexeme) {
    span text = lexer->text;
    size_t start = lexeme->start, before = code_before(lexer, start);
    struct slash slash = slash_after(text, before);
    /* A line break may end a statement. Without a second slash there is only one reading. */
    if (!lexer->unsure &&
        (!slash.sure || (!slash.opens_regex && span_skip_wsp(text, before) < start)))
        lexer->unsure = span_at(text, span_skip_to(text, start + 1, '/', '\n', '\r', '\r')) == '/';
    if (start < lexer->no_regex_before || !slash.opens_regex)
        return;
    size_t end = regex_end(lexer, start);
    if (end == NO_OFFSET)
        return;
    if (before && text.ptr[before - 1] == '}' && span_at(text, end) != '.') {
        lexer->no_regex_before = end - 1;
        return;
    }
    lexeme->kind = LEXEME_REGEX;
    lexeme->end = end;
}

/* Internet Explorer and Windows Script Host run what stands in a comment that opens like this. */
static bool opens_conditional_code(span text, size_t at) {
    return span_at(text, at + 2) == '@' && (span_starts(span_from(text, at + 2), SPAN("@cc_on")) ||
                                            span_starts(span_from(text, at + 2), SPAN("@if")));
}

static size_t block_comment_end(span text, size_t start) {
    for (size_t at = start + 3; (at = span_find_byte(text, at, '/')) != NO_OFFSET; at++)
        if (text.ptr[at - 1] == '*')
            return at + 1;
    return text.len;
}

/* "<!--" anywhere and "-->" at the start of a line (ECMAScript, annex B.1.1). */
static bool opens_html_comment(span text, size_t at) {
    if (span_starts(span_from(text, at), SPAN("<!--")))
        return true;
    if (!span_starts(span_from(text, at), SPAN("-->")))
        return false;
    while (at && ascii_is_wsp(text.ptr[at - 1]))
        at--;
    return !at || ascii_is_break(text.ptr[at - 1]);
}

/* The end of the JavaScript comment at `at`, or `at` if there is none. */
static size_t comment_end(span text, size_t at) {
    unsigned char next = span_at(text, at + 1);
    if (span_at(text, at) != '/' || (next != '/' && next != '*'))
        return opens_html_comment(text, at) ? line_end(text, at, false) : at;
    if (opens_conditional_code(text, at))
        return at + 2;
    return next == '/' ? line_end(text, at, false) : block_comment_end(text, at);
}

size_t script_skip_comments(span text, size_t at) {
    for (;;) {
        size_t start = skip_space(text, at);
        at = comment_end(text, start);
        if (at == start)
            return at;
    }
}

static void take_slash(struct script_lexer *lexer, struct lexeme *lexeme) {
    span text = lexer->text;
    size_t start = lexeme->start;
    if (span_ends(span_sub(text, 0, start), SPAN("@*")))
        return;
    size_t end = comment_end(text, start);
    if (end == start) {
        take_regex(lexer, lexeme);
    } else {
        lexer->unsure |= opens_conditional_code(text, start);
        take_comment(lexer, lexeme, end);
    }
}

/* Modules have no such comments, and a comment or a wide space may stand before "-->". */
static void take_html_comment(struct script_lexer *lexer, struct lexeme *lexeme, unsigned char c) {
    span text = lexer->text;
    size_t start = lexeme->start, end = comment_end(text, start);
    if (end > start) {
        lexer->unsure |= c == '<' && script_skip_back(text, start);
        take_comment(lexer, lexeme, end);
    } else if (span_starts(span_from(text, start), SPAN("-->"))) {
        lexer->unsure |= !is_word_char(span_at(text, start - 1));
    }
}

static void take_javascript(struct script_lexer *lexer, struct lexeme *lexeme, unsigned char c) {
    if (c == '"' || c == '\'') {
        *lexeme = script_lex_string(lexer->text, lexeme->start);
    } else if (c == '/') {
        take_slash(lexer, lexeme);
    } else if (c == '`') {
        take_template_piece(lexer, lexeme);
    } else if (c == '{' && lexer->braces) {
        open_brace(lexer, false);
    } else if (c == '}') {
        bool resumes = lexer->braces & 1;
        lexer->braces >>= 1;
        if (resumes)
            take_template_piece(lexer, lexeme);
    } else if (ascii_is_digit(c)) {
        take_number(lexer->text, lexeme);
    } else if (is_word_char(c) || c == '\\' || c >= 0x80) {
        take_name(lexer, lexeme);
    } else if (c == '<' || c == '-') {
        take_html_comment(lexer, lexeme, c);
    }
}

/* A doubled quote stands for one. */
static void take_basic_string(span text, struct lexeme *lexeme) {
    size_t at = lexeme->start + 1;
    while (span_starts(span_from(text, at = span_skip_to(text, at, '"', '\n', '\r', '\r')),
                       SPAN("\"\""))) {
        lexeme->escaped = true;
        at += 2;
    }
    lexeme->kind = LEXEME_STRING;
    lexeme->closer = span_at(text, at) == '"';
    lexeme->end = at + lexeme->closer;
}

static void take_basic(struct script_lexer *lexer, struct lexeme *lexeme, unsigned char c) {
    span text = lexer->text, rest = span_from(text, lexeme->start);
    if (c == '"') {
        take_basic_string(text, lexeme);
    } else if (ascii_is_break(c)) {
        lexeme->symbol = ':';
    } else if (ascii_is_digit(c) ||
               (span_istarts(rest, SPAN("&h")) && ascii_hex_value(span_at(rest, 2)) >= 0)) {
        take_number(text, lexeme);
    } else if (c == '\'' || (span_istarts(rest, SPAN("rem")) && span_at(rest, 3) <= ' ' &&
                             span_at(text, lexeme->start - 1) != '.')) {
        take_comment(lexer, lexeme, line_end(text, lexeme->start, true));
    } else if (opens_html_comment(text, lexeme->start)) {
        take_comment(lexer, lexeme, lexeme->start + (c == '<' ? strlen("<!--") : strlen("-->")));
    } else if (is_word_char(c) || c >= 0x80) {
        take_name(lexer, lexeme);
    }
}

struct lexeme script_lex_any(struct script_lexer *lexer) {
    span text = lexer->text;
    size_t at = lexer->basic ? skip_basic_space(text, lexer->at) : skip_space(text, lexer->at);
    if (at >= text.len) {
        lexer->at = text.len;
        return (struct lexeme){.start = text.len, .end = text.len};
    }
    unsigned char c = text.ptr[at];
    struct lexeme lexeme = {.start = at, .end = at + 1, .kind = LEXEME_SYMBOL, .symbol = c};
    if (lexer->basic)
        take_basic(lexer, &lexeme, c);
    else
        take_javascript(lexer, &lexeme, c);
    lexer->at = lexeme.end;
    /* Field by field: a copy of the whole would wait for the stores of its pieces. */
    return (struct lexeme){at,
                           lexeme.end,
                           lexeme.kind,
                           lexeme.kind == LEXEME_SYMBOL ? lexeme.symbol : 0,
                           lexeme.closer,
                           lexeme.escaped};
}

/* What is a token by itself in both languages, wherever it stands. */
#define IS_PLAIN_SYMBOL(c)                                                                         \
    (((c) >= '(' && (c) <= ',') || (c) == '.' || (c) == ':' || (c) == ';' || (c) == '=' ||         \
     (c) == '[' || (c) == ']')
static const bool PLAIN_SYMBOLS[256] = {FOR_EACH_BYTE(IS_PLAIN_SYMBOL)};

struct lexeme script_lex(struct script_lexer *lexer) {
    size_t at = lexer->at;
    unsigned char c = span_at(lexer->text, at);
    if (PLAIN_SYMBOLS[c])
        return (struct lexeme){at, ++lexer->at, LEXEME_SYMBOL, .symbol = c};
    struct lexeme lexeme;
    do
        lexeme = script_lex_any(lexer);
    while (lexeme.kind == LEXEME_COMMENT);
    return lexeme;
}
