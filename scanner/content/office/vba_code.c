/* Splits VBA source into statements (MS-VBAL 3), and tells code from comments and strings. */
#include "scanner/base/simd.h"
#include "scanner/content/office/office.h"
#include "scanner/content/url.h"

struct lexer {
    span text;
    size_t at;
    /* The statement that was read last. */
    size_t start, end;
    struct buf code, strings;
    size_t string_end; /* the length of `code` after its last string, or NO_OFFSET */
    bool joined;       /* some string was made of several pieces */
    size_t lines;      /* so far, other than blanks and attributes */
};

static bool is_name_byte(unsigned c) {
    return ascii_is_alnum(c) || c == '_' || c >= 0x80;
}

/* What follows " _" and its line break at `at`, or `at` if there is no such thing. */
static size_t skip_continuation(span text, size_t at) {
    if (span_at(text, at) != '_' || !ascii_is_space(span_at(text, at - 1)))
        return at;
    size_t end = span_skip_wsp(text, at + 1);
    if (!ascii_is_break(span_at(text, end)))
        return at;
    return end + 1 + span_starts(span_from(text, end), SPAN("\r\n"));
}

/* A comment is continued as code is. */
static void skip_comment(struct lexer *lexer) {
    while ((lexer->at = span_skip_to(lexer->text, lexer->at, '\r', '\n', '_', '_')) <
               lexer->text.len &&
           lexer->text.ptr[lexer->at] == '_')
        lexer->at = size_max(skip_continuation(lexer->text, lexer->at), lexer->at + 1);
}

/* Starts a string, or goes on with the last if only & or + stands between them. */
static void open_string(struct lexer *lexer) {
    span between = span_trim(span_sub(buf_span(&lexer->code), lexer->string_end, 4));
    if (lexer->code.len - lexer->string_end < 4 &&
        (span_eq(between, SPAN("&")) || span_eq(between, SPAN("+")))) {
        lexer->code.len = lexer->string_end;
        lexer->joined = true;
        return;
    }
    if (lexer->string_end != NO_OFFSET)
        buf_add_byte(&lexer->strings, '\n');
    buf_add(&lexer->code, SPAN("\"\""));
    lexer->string_end = lexer->code.len;
}

static void read_string(struct lexer *lexer) {
    span text = lexer->text;
    open_string(lexer);
    for (;;) {
        size_t end = span_skip_to(text, lexer->at + 1, '"', '\r', '\n', '\n');
        buf_add(&lexer->strings, span_between(text, lexer->at + 1, end));
        lexer->at = end + (span_at(text, end) == '"');
        if (span_at(text, lexer->at) != '"')
            return;
        buf_add_byte(&lexer->strings, '"');
    }
}

/* Reads "$(65)" or "(&H41)" after the name of a Chr function as a string. */
static bool read_character(struct lexer *lexer, size_t at) {
    span text = lexer->text;
    at = span_skip_wsp(text, at + (span_at(text, at) == '$'));
    if (span_at(text, at) != '(')
        return false;
    at = span_skip_wsp(text, at + 1);
    int base = span_istarts(span_from(text, at), SPAN("&h")) ? 16 : 10, value = 0;
    at += base == 16 ? 2 : 0;
    for (int digit;
         value <= 0xFFFF && (digit = ascii_hex_value(span_at(text, at))) >= 0 && digit < base; at++)
        value = value * base + digit;
    at = span_skip_wsp(text, at);
    if (!value || span_at(text, at) != ')')
        return false;
    open_string(lexer);
    buf_add_code_point(&lexer->strings, (uint32_t)value);
    lexer->at = at + 1;
    return true;
}

static void read_name(struct lexer *lexer) {
    static const span character_functions[] = {SPAN_INIT("chr"), SPAN_INIT("chrw"),
                                               SPAN_INIT("chrb")};
    size_t end = lexer->at;
    while (is_name_byte(span_at(lexer->text, end)))
        end++;
    span name = span_between(lexer->text, lexer->at, end);
    if (!lexer->code.len && span_ieq(name, SPAN("rem"))) {
        skip_comment(lexer);
    } else if (!span_in(name, character_functions, COUNT_OF(character_functions)) ||
               !read_character(lexer, end)) {
        buf_add(&lexer->code, name);
        lexer->at = end;
    }
}

static void add_space(struct buf *code) {
    if (code->len && code->ptr[code->len - 1] != ' ')
        buf_add_byte(code, ' ');
}

/* A name in brackets may hold quotes and apostrophes that start nothing. */
static void read_bracketed(struct lexer *lexer) {
    size_t end = span_skip_to(lexer->text, lexer->at, ']', '\r', '\n', '\n');
    buf_add(&lexer->code, span_between(lexer->text, lexer->at, end));
    lexer->at = end;
}

/* False at the end of a statement. */
static bool read_token(struct lexer *lexer) {
    span text = lexer->text;
    unsigned char c = text.ptr[lexer->at];
    size_t continued = skip_continuation(text, lexer->at);
    if (ascii_is_break(c) || (c == ':' && span_at(text, lexer->at + 1) != '='))
        return false;
    if (continued != lexer->at || c <= ' ') {
        add_space(&lexer->code);
        lexer->at = size_max(continued, lexer->at + 1);
    } else if (c == '\'') {
        skip_comment(lexer);
    } else if (c == '"') {
        read_string(lexer);
    } else if (c == '[') {
        read_bracketed(lexer);
    } else if (is_name_byte(c)) {
        read_name(lexer);
    } else {
        buf_add_byte(&lexer->code, c);
        lexer->at++;
    }
    return true;
}

/* Whether `*code` starts with a word, which is then taken off it. */
static bool take_word(span *code, span word) {
    if (!span_istarts(*code, word) || is_name_byte(span_at(*code, word.len)))
        return false;
    *code = span_trim(span_from(*code, word.len));
    return true;
}

/* Reads on to the next statement that does something. False at the end. */
static bool next_statement(struct lexer *lexer) {
    while (lexer->at < lexer->text.len) {
        bool starts_line = !lexer->at || lexer->text.ptr[lexer->at - 1] != ':';
        lexer->start = lexer->at = span_skip_wsp(lexer->text, lexer->at);
        lexer->code.len = lexer->strings.len = 0;
        lexer->string_end = NO_OFFSET;
        lexer->joined = false;
        while (lexer->at < lexer->text.len && read_token(lexer))
            continue;
        lexer->end = lexer->at++;
        span code = span_trim(buf_span(&lexer->code));
        if (take_word(&code, SPAN("attribute")))
            continue;
        lexer->lines += starts_line && lexer->end > lexer->start;
        if (code.len && !take_word(&code, SPAN("option")))
            return true;
    }
    return false;
}

static struct lexer lexer_on(struct arena *arena, span text) {
    return (struct lexer){.text = text, .code = buf_on(arena), .strings = buf_on(arena)};
}

static void lexer_free(struct lexer *lexer) {
    buf_free(&lexer->code);
    buf_free(&lexer->strings);
}

struct vba_line_counts vba_count_lines(struct arena *arena, span source) {
    struct lexer lexer = lexer_on(arena, source);
    size_t statements = 0;
    while (next_statement(&lexer))
        statements++;
    lexer_free(&lexer);
    return (struct vba_line_counts){.code = statements, .typed = lexer.lines};
}

/* Fills in the fact if the statement opens or declares a procedure. */
static bool read_procedure(span code, span strings, struct fact_vba_procedure *procedure) {
    static const span modifiers[] = {SPAN_INIT("public"), SPAN_INIT("private"), SPAN_INIT("friend"),
                                     SPAN_INIT("global"), SPAN_INIT("static")};
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        take_word(&code, modifiers[i]);
    bool declared = take_word(&code, SPAN("declare"));
    take_word(&code, SPAN("ptrsafe"));
    if (take_word(&code, SPAN("property")))
        span_cut(&code, ' ');
    else if (!take_word(&code, SPAN("sub")) && !take_word(&code, SPAN("function")))
        return false;
    size_t end = 0;
    while (is_name_byte(span_at(code, end)))
        end++;
    procedure->name = span_sub(code, 0, end);
    if (declared) {
        procedure->library = span_cut(&strings, '\n');
        procedure->entry = strings.len ? span_cut(&strings, '\n') : procedure->name;
    }
    return true;
}

/* The analyser of text finds those that are written in one piece. */
static void pass_joined_urls(const struct analysis *analysis, span strings, size_t offset) {
    for (size_t at = 0; (at = span_find(strings, at, SPAN("://"))) != NO_OFFSET;) {
        size_t start = at;
        while (ascii_is_alpha(span_at(strings, start - 1)))
            start--;
        at = span_skip_to(strings, at, ' ', '\n', '"', '\'');
        url_analyse(analysis, &(struct url_use){.text = span_between(strings, start, at),
                                                .offset = offset,
                                                .role = ROLE_MACRO,
                                                .element = SPAN("text")});
    }
}

void vba_code_analyse(const struct analysis *analysis) {
    struct lexer lexer = lexer_on(analysis->arena, analysis_bytes(analysis));
    span current = NO_SPAN;
    while (next_statement(&lexer) && !budget_spent(analysis->arena->budget)) {
        span code = span_trim(buf_span(&lexer.code)), strings = buf_span(&lexer.strings);
        struct fact fact = {.kind = FACT_VBA_PROCEDURE,
                            .offset = lexer.start,
                            .evidence = span_between(lexer.text, lexer.start, lexer.end)};
        struct fact_vba_procedure procedure = {.fact = fact};
        if (read_procedure(code, strings, &procedure)) {
            analysis_emit(analysis, &procedure.fact);
            current = procedure.library.ptr ? NO_SPAN : arena_copy(analysis->arena, procedure.name);
        }
        fact.kind = FACT_VBA_STATEMENT;
        struct fact_vba_statement statement = {
            .fact = fact, .code = code, .strings = strings, .procedure = current};
        analysis_emit(analysis, &statement.fact);
        if (lexer.joined)
            pass_joined_urls(analysis, strings, lexer.start);
    }
    lexer_free(&lexer);
}
