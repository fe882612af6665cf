#include "scanner/mime/readings/loose_labels.h"

#include "scanner/base/simd.h"
#include "scanner/mime/encoded_word.h"
#include "scanner/mime/lexer.h"
#include "scanner/mime/lone_field.h"

/* Before a parameter's "=", after its value, and in the label of an encoded word. */
enum { LONGEST_GAP = 64 };
enum { MOST_TYPES = 4, MOST_CUTS = 4 };

/* Without line breaks, and without the blanks that would spoil the label of an encoded word. */
static span packed(struct arena *arena, span value) {
    struct buf out = buf_on(arena);
    size_t label_end = 0;
    for (size_t at = 0; at < value.len; at++) {
        size_t plain_end = at < label_end ? at : span_skip_to(value, at, '?', '\r', '\n', '\n');
        buf_add(&out, span_between(value, at, plain_end));
        if ((at = plain_end) == value.len)
            break;
        unsigned char c = value.ptr[at];
        if (c == '?')
            label_end = span_at(value, at - 1) == '=' && at >= label_end ? at + LONGEST_GAP : 0;
        if (!ascii_is_break(c) && !(at < label_end && ascii_is_wsp(c)))
            buf_add_byte(&out, c);
    }
    return buf_span(&out);
}

/* Most readers end a word in base64 at its padding. */
static span without_data_after_padding(struct arena *arena, span text) {
    struct buf out = buf_on(arena);
    size_t done = 0;
    for (struct encoded_word word = {0}; encoded_word_find(text, word.end, &word);) {
        size_t padding = word.base64 ? span_find_byte(word.text, 0, '=') : NO_OFFSET;
        if (padding == NO_OFFSET)
            continue;
        buf_add(&out, span_between(text, done, span_offset(text, word.text) + padding));
        done = word.end - strlen("?=");
    }
    buf_add(&out, span_from(text, done));
    return buf_span(&out);
}

static bool is_in_type(unsigned char c) {
    return ascii_is_alnum(c) || c == '-' || c == '+' || c == '.' || c == '_';
}

void loose_add_types(struct claims *claims, span value) {
    struct arena *arena = claims->types.arena;
    span text = mime_field_text(arena, packed(arena, value));
    text = span_sub(text, 0, span_find_byte(text, 0, '='));
    for (size_t end = 0, count = 0, slash;
         count < MOST_TYPES && (slash = span_find_byte(text, end, '/')) != NO_OFFSET; count++) {
        size_t start = slash;
        while (start && is_in_type(text.ptr[start - 1]))
            start--;
        for (end = slash + 1; is_in_type(span_at(text, end));)
            end++;
        if (start < slash && end > slash + 1)
            claims_add(&claims->types, arena_lower(arena, span_between(text, start, end)));
    }
}

/* A parameter, without its name. */
struct loose_param {
    bool starred, encoded;
    span section, value;
    bool exact; /* every reader ends the value at the same place */
};

/* Reads from the end of a name to its value, with any marks of RFC 2231 on the way. */
static bool take_equals(struct lexer *lexer, struct loose_param *param) {
    struct lexer gap = lexer_on(span_sub(lexer->text, lexer->at, LONGEST_GAP));
    for (unsigned char c; !lex_done(&gap) && (c = lex_peek(&gap)) != ';' && !ascii_is_alpha(c);) {
        if (lex_take(&gap, '=')) {
            lexer->at += gap.at;
            return true;
        }
        if (param->starred && ascii_is_digit(c)) {
            param->section = lex_digits(&gap);
        } else if (!lex_comment(&gap).len) {
            param->encoded |= c == '*' && param->starred;
            param->starred |= c == '*';
            gap.at++;
        }
    }
    return false;
}

/* The lexer stays before a quoted string, in which a naive reader finds further parameters. */
static bool take_quoted(struct lexer lexer, struct loose_param *param) {
    lex_fws(&lexer);
    param->value = lex_quoted(&lexer);
    lexer.text = span_sub(lexer.text, 0, lexer.at + LONGEST_GAP);
    lex_cfws(&lexer);
    param->exact =
        param->value.ptr && !lexer.unclosed && (lex_done(&lexer) || lex_peek(&lexer) == ';');
    return param->exact;
}

static bool is_padding(unsigned char c) {
    return c <= ' ' || c == '"';
}

static void take_to_semicolon(struct lexer *lexer, struct loose_param *param) {
    size_t start = lexer->at;
    lexer->at = span_skip_to(lexer->text, start, ';', ';', ';', ';');
    span value = span_between(lexer->text, start, lexer->at);
    while (value.len && is_padding(value.ptr[0]))
        value = span_from(value, 1);
    while (value.len && is_padding(value.ptr[value.len - 1]))
        value.len--;
    param->value = value;
    param->exact =
        is_token(value) || (span_starts(value, SPAN("=?")) && span_ends(value, SPAN("?=")));
}

static size_t word_end(span text, size_t at) {
    while (ascii_is_alnum(span_at(text, at)) || span_at(text, at) == '-' ||
           span_at(text, at) == '_')
        at++;
    return at;
}

/* A reader of tokens ends the name at the first byte that it does not like. */
static void add_cut_names(struct buf *names, span name) {
    size_t cuts = 0;
    for (size_t at = 0; cuts < MOST_CUTS && (at = span_find_byte(name, at, '.')) != NO_OFFSET;) {
        size_t start = at + 1;
        at = word_end(name, start);
        if (at > start && at < name.len && name.ptr[at] != '.') {
            claims_add(names, span_sub(name, 0, at));
            cuts++;
        }
    }
}

static void add_value(struct claims *claims, bool is_name, span text, bool exact) {
    if (!is_name) {
        text = span_trim(text);
        claims_add(&claims->charsets, span_sub(text, 0, word_end(text, 0)));
        return;
    }
    size_t dot = span_rfind_byte(text, '.');
    if (exact || (dot != NO_OFFSET && word_end(text, dot + 1) == text.len))
        claims_add(&claims->names, text);
    if (!exact)
        add_cut_names(&claims->names, text);
}

static void add_section(struct buf *field, span name, const struct loose_param *param) {
    buf_add_byte(field, ';');
    buf_add(field, name);
    buf_add_byte(field, '*');
    buf_add(field, param->section.len ? param->section : SPAN("0"));
    buf_add(field, param->encoded || !param->section.len ? SPAN("*=\"") : SPAN("=\""));
    for (size_t at = 0; at < param->value.len; at++)
        if (param->value.ptr[at] != '"' && param->value.ptr[at] != '\\')
            buf_add_byte(field, param->value.ptr[at]);
    buf_add_byte(field, '"');
}

/* Starred forms are written out again in good syntax, for the parser to join and decode. */
static void add_params_named(struct claims *claims, span text, span name, bool cuts) {
    struct arena *arena = claims->names.arena;
    struct buf starred = buf_on(arena);
    bool is_name = span_eq(name, SPAN("name")), all_exact = true;
    struct lexer lexer = lexer_on(text);
    for (size_t at; (at = span_ifind(text, lexer.at, name)) != NO_OFFSET;) {
        lexer.at = at + name.len;
        struct loose_param param = {0};
        if (!take_equals(&lexer, &param))
            continue;
        if (!take_quoted(lexer, &param))
            take_to_semicolon(&lexer, &param);
        if (param.starred) {
            add_section(&starred, name, &param);
            all_exact &= param.exact;
            continue;
        }
        struct mime_param plain = {.value = lex_unquote(arena, param.value)};
        add_value(claims, is_name, mime_param_text(arena, &plain), param.exact || !cuts);
    }
    const struct mime_entity *parsed =
        starred.len ? mime_parse_lone_field(arena, SPAN("content-type"), buf_span(&starred)) : NULL;
    if (parsed && parsed->type_params.count)
        add_value(claims, is_name, mime_param_text(arena, parsed->type_params.items),
                  all_exact || !cuts);
}

static void add_params(struct claims *claims, span text, bool cuts) {
    add_params_named(claims, text, SPAN("name"), cuts);
    add_params_named(claims, text, SPAN("charset"), cuts);
}

void loose_add_params(struct claims *claims, span value) {
    struct arena *arena = claims->names.arena;
    span text = packed(arena, value);
    add_params(claims, text, true);
    /* GMime decodes the words of the whole field before it parses that. */
    if (span_find(text, 0, SPAN("=?")) != NO_OFFSET)
        add_params(claims, mime_field_text(arena, without_data_after_padding(arena, text)), false);
}
