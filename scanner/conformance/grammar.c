#include "scanner/conformance/grammar.h"

#include "scanner/base/simd.h"

static bool fail_at(struct parse *parse, size_t offset, const char *cause) {
    parse->fault = (struct fault){cause, offset};
    return false;
}

static bool fail(struct parse *parse, const char *cause) {
    return fail_at(parse, parse->lexer.at, cause);
}

static void note_obsolete(struct parse *parse, size_t offset, const char *cause) {
    if (!parse->obsolete.cause)
        parse->obsolete = (struct fault){cause, offset};
}

static bool is_atext(unsigned char c) {
    return LEXICAL_CLASSES[c] & IN_ATOM;
}

static bool starts_word(unsigned char c) {
    return c == '"' || is_atext(c);
}

/* The next byte that is not CFWS. */
static unsigned char peek(struct parse *parse) {
    lex_cfws(&parse->lexer);
    return lex_peek(&parse->lexer);
}

static bool take(struct parse *parse, unsigned char c) {
    return peek(parse) == c && lex_take(&parse->lexer, c);
}

static bool at_end(struct parse *parse) {
    lex_cfws(&parse->lexer);
    return lex_done(&parse->lexer);
}

static bool finish(struct parse *parse) {
    if (!at_end(parse))
        return fail(parse, peek(parse) == '>' ? "an angle bracket is stray" : "stray text follows");
    return !parse->lexer.unclosed || fail(parse, "a comment or quoted string is not closed");
}

static bool skip_atom(struct lexer *lexer) {
    return lex_run(lexer, IN_ATOM).len > 0;
}

static bool skip_word(struct lexer *lexer) {
    return skip_atom(lexer) || lex_quoted(lexer).ptr;
}

/* CFWS, which is obsolete next to a dot and anywhere inside an id. */
static inline void skip_gap(struct parse *parse, bool after_dot) {
    size_t start = parse->lexer.at;
    if (!lex_cfws(&parse->lexer))
        return;
    if (parse->in_id)
        note_obsolete(parse, start, "white space or a comment inside an id");
    else if (after_dot || lex_peek(&parse->lexer) == '.')
        note_obsolete(parse, start, "white space or a comment next to a dot");
}

/* Atoms, or words if `local`, with dots between them. */
static bool parse_dotted(struct parse *parse, bool local, span *text) {
    struct lexer *lexer = &parse->lexer;
    skip_gap(parse, false);
    size_t start = lexer->at, quote = NO_OFFSET;
    for (bool first = true;; first = false) {
        if (lex_peek(lexer) == '"')
            quote = size_min(quote, lexer->at);
        if (!(local ? skip_word(lexer) : skip_atom(lexer)))
            return fail(parse, local ? "the local part is malformed" : "the domain is malformed");
        if (quote != NO_OFFSET && (!first || parse->in_id))
            note_obsolete(parse, quote, "a quoted word where only atoms may stand");
        *text = span_between(lexer->text, start, lexer->at);
        skip_gap(parse, false);
        if (!lex_take(lexer, '.'))
            return true;
        skip_gap(parse, true);
    }
}

static bool parse_domain(struct parse *parse) {
    struct lexer *lexer = &parse->lexer;
    skip_gap(parse, false);
    size_t start = lexer->at;
    if (!lex_take(lexer, '['))
        return parse_dotted(parse, false, &parse->domain);
    for (; !lex_take(lexer, ']'); lexer->at++) {
        unsigned char c = lex_peek(lexer);
        if (lex_done(lexer) || c == '[')
            return fail_at(parse, start, "the domain's square bracket is not closed");
        if (c == '\\' || (parse->in_id && is_fws(c)))
            note_obsolete(parse, lexer->at, "an escape or white space in a domain literal");
        lexer->at += c == '\\' && lexer->at + 1 < lexer->text.len;
    }
    parse->domain = span_between(lexer->text, start, lexer->at);
    skip_gap(parse, false);
    return true;
}

static bool parse_addr_spec(struct parse *parse) {
    struct lexer *lexer = &parse->lexer;
    if (!parse_dotted(parse, true, &parse->local_part))
        return false;
    if (lex_take(lexer, '@'))
        return parse_domain(parse) &&
               (lex_peek(lexer) != '@' || fail(parse, "there is a second \"@\""));
    size_t stop = span_skip_to(lexer->text, lexer->at, '@', '>', '<', ',');
    return fail(parse, span_at(lexer->text, stop) == '@' ? "the local part is malformed"
                                                         : "there is no \"@\" and domain");
}

static bool parse_route(struct parse *parse) {
    note_obsolete(parse, parse->lexer.at, "a source route");
    bool any = false;
    do {
        if (!take(parse, '@'))
            continue;
        if (!parse_domain(parse))
            return false;
        any = true;
    } while (take(parse, ','));
    return (any && take(parse, ':')) || fail(parse, "the local part is malformed");
}

static bool close_bracket(struct parse *parse, size_t open) {
    if (take(parse, '>'))
        return true;
    if (span_find_byte(parse->lexer.text, parse->lexer.at, '>') == NO_OFFSET)
        return fail_at(parse, open, "an angle bracket is unpaired");
    return fail(parse, "the domain is malformed");
}

/* The opening bracket comes next. */
static bool parse_angle_addr(struct parse *parse) {
    size_t open = parse->lexer.at++;
    unsigned char c = peek(parse);
    if (c == '<')
        return fail(parse, "an angle bracket is stray");
    if (c == '>')
        return fail(parse, "the angle brackets are empty");
    if ((c == '@' || c == ',') && !parse_route(parse))
        return false;
    return parse_addr_spec(parse) && close_bracket(parse, open);
}

/* Moves past words and dots. Gives the offset of the first dot, or NO_OFFSET. */
static size_t skip_phrase(struct parse *parse) {
    size_t dot = NO_OFFSET;
    for (;;) {
        if (peek(parse) == '.')
            dot = size_min(dot, parse->lexer.at++);
        else if (!skip_word(&parse->lexer))
            return dot;
    }
}

static bool accept_phrase(struct parse *parse, size_t start, size_t dot) {
    if (dot == start)
        return fail_at(parse, dot, "a name starts with an unquoted dot");
    if (dot != NO_OFFSET)
        note_obsolete(parse, dot, "an unquoted dot in a name");
    return true;
}

static const char UNQUOTED_SPECIAL[] = "a display name holds an unquoted special character";

/* Words that lead to neither an address nor a group. */
static bool fail_after_phrase(struct parse *parse, size_t start) {
    struct lexer *lexer = &parse->lexer;
    if (lex_peek(lexer) == '>')
        return fail(parse, "an angle bracket is stray");
    if (span_at(lexer->text, span_skip_to(lexer->text, lexer->at, '<', '@', '@', '@')) == '<')
        return fail(parse, UNQUOTED_SPECIAL);
    lexer->at = start;
    return parse_addr_spec(parse);
}

static bool parse_list(struct parse *parse, bool in_group, size_t *count);

static bool parse_group(struct parse *parse, size_t start) {
    size_t count = 0;
    if (parse->lexer.at == start)
        return fail(parse, "a group has no name");
    parse->lexer.at++;
    return parse_list(parse, true, &count) &&
           (take(parse, ';') || fail_at(parse, start, "a group has no closing semicolon"));
}

static bool parse_address(struct parse *parse, bool in_group) {
    lex_cfws(&parse->lexer);
    size_t start = parse->lexer.at, dot = skip_phrase(parse), stop = parse->lexer.at;
    unsigned char next = peek(parse);
    if (next == ':' && !in_group)
        return accept_phrase(parse, start, dot) && parse_group(parse, start);
    parse->mailboxes += !in_group;
    if (next == '<')
        return accept_phrase(parse, start, dot) && parse_angle_addr(parse);
    if (next != '@')
        return fail_after_phrase(parse, start);
    parse->lexer.at = start;
    return parse_addr_spec(parse) && (peek(parse) != '<' || fail_at(parse, stop, UNQUOTED_SPECIAL));
}

static bool ends_list(struct parse *parse, bool in_group) {
    return at_end(parse) || (in_group && peek(parse) == ';');
}

static bool parse_list(struct parse *parse, bool in_group, size_t *count) {
    for (size_t comma = NO_OFFSET;; comma = parse->lexer.at++) {
        if (!ends_list(parse, in_group) && peek(parse) != ',') {
            if (!parse_address(parse, in_group))
                return false;
            ++*count;
        } else if (comma != NO_OFFSET || peek(parse) == ',') {
            note_obsolete(parse, peek(parse) == ',' ? parse->lexer.at : comma,
                          "an empty item in a list");
        }
        if (ends_list(parse, in_group))
            return true;
        unsigned char c = peek(parse);
        if (c != ',')
            return c == '<' || c == ';' || starts_word(c) ? fail(parse, "a comma is missing")
                                                          : finish(parse);
    }
}

static const char EMPTY[] = "the value is empty";

bool parse_optional_address_list(struct parse *parse) {
    size_t count = 0;
    return parse_list(parse, false, &count) && finish(parse);
}

bool parse_address_list(struct parse *parse) {
    size_t count = 0;
    return parse_list(parse, false, &count) && (count ? finish(parse) : fail_at(parse, 0, EMPTY));
}

bool parse_one_address(struct parse *parse) {
    return at_end(parse) ? fail_at(parse, 0, EMPTY) : parse_address(parse, false) && finish(parse);
}

bool parse_bare_address(struct parse *parse) {
    return at_end(parse) ? fail_at(parse, 0, EMPTY) : parse_addr_spec(parse) && finish(parse);
}

bool parse_id(struct parse *parse) {
    if (at_end(parse))
        return fail_at(parse, 0, EMPTY);
    size_t open = parse->lexer.at;
    if (!take(parse, '<'))
        return fail(parse, "an id does not start with \"<\"");
    parse->in_id = true;
    bool parsed = parse_addr_spec(parse) && close_bracket(parse, open);
    parse->in_id = false;
    if (parsed)
        lex_cfws(&parse->lexer);
    return parsed;
}

bool parse_one_id(struct parse *parse) {
    return parse_id(parse) && finish(parse);
}

bool parse_id_list(struct parse *parse) {
    if (at_end(parse))
        note_obsolete(parse, 0, "an empty list of ids");
    while (starts_word(peek(parse)) || peek(parse) == '<') {
        if (peek(parse) != '<') {
            note_obsolete(parse, parse->lexer.at, "words among the ids");
            skip_phrase(parse);
        } else if (!parse_id(parse)) {
            return false;
        }
    }
    return finish(parse);
}

bool parse_keywords(struct parse *parse) {
    do {
        lex_cfws(&parse->lexer);
        size_t start = parse->lexer.at;
        if (!accept_phrase(parse, start, skip_phrase(parse)))
            return false;
        if (parse->lexer.at == start)
            note_obsolete(parse, start, "an empty item in a list");
    } while (take(parse, ','));
    return finish(parse);
}

bool parse_return_path(struct parse *parse) {
    if (peek(parse) != '<')
        return fail(parse, "the path does not start with \"<\"");
    struct parse empty = *parse;
    if (take(&empty, '<') && take(&empty, '>'))
        *parse = empty;
    else if (!parse_angle_addr(parse))
        return false;
    return finish(parse);
}

static bool parse_received_token(struct parse *parse) {
    unsigned char c = peek(parse);
    if (c == '<')
        return parse_angle_addr(parse);
    if (c == '[')
        return parse_domain(parse);
    if (!starts_word(c))
        return fail(parse, "a special character stands outside any address or comment");
    if (!parse_dotted(parse, true, &parse->local_part))
        return fail(parse, "a name ends in a dot");
    return !take(parse, '@') || parse_domain(parse);
}

bool parse_received(struct parse *parse) {
    while (!take(parse, ';')) {
        if (at_end(parse)) {
            note_obsolete(parse, parse->lexer.at, "no semicolon and date at its end");
            return finish(parse);
        }
        if (!parse_received_token(parse))
            return false;
    }
    return true;
}

static span without_cfws(struct arena *arena, span text) {
    unsigned char *copy = arena_bytes(arena, text.len);
    if (!copy)
        return NO_SPAN;
    size_t len = 0;
    for (struct lexer lexer = lexer_on(text); lex_cfws(&lexer), !lex_done(&lexer);) {
        size_t start = lexer.at;
        if (!lex_quoted(&lexer).ptr)
            lexer.at++;
        for (size_t at = start; at < size_min(lexer.at, text.len); at++)
            if (text.ptr[at] != '\r' && text.ptr[at] != '\n')
                copy[len++] = text.ptr[at];
    }
    return span_of(copy, len);
}

span id_key(struct arena *arena, span text) {
    span key = span_trim(text);
    if (span_skip_to(key, 0, ' ', '\t', '\r', '(') < key.len)
        key = without_cfws(arena, key);
    return span_at(key, 0) == '<' ? span_between(key, 1, span_rfind_byte(key, '>'))
                                  : span_sub(key, 0, key.len - span_ends(key, SPAN(">")));
}
