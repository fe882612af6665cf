#include "scanner/conformance/location.h"

#include "scanner/base/lanes.h"
#include "scanner/conformance/uri.h"
#include "scanner/mime/encoded_word.h"
#include "scanner/mime/lexer.h"

struct location {
    span enclosed; /* the value without CFWS */
    span raw;      /* and without quotes or angle brackets */
    span packed;   /* and without white space */
    span uri;      /* and with encoded words decoded */
    bool encoded;
};

/* White space other than that of a fold, which may fall anywhere in a URI. */
static bool has_blank(span text) {
    for (struct lexer lexer = lexer_on(text); !lex_done(&lexer); lexer.at++) {
        size_t start = lexer.at;
        if (lex_fws(&lexer) &&
            span_find_byte(span_sub(text, 0, lexer.at), start, '\n') == NO_OFFSET)
            return true;
    }
    return false;
}

/* Parentheses are also URI characters. A run of groups is a comment only as far as one that holds
 * white space, is set off by it, or comes before a scheme. */
static span after_leading_comments(span text) {
    size_t cut = 0;
    for (struct lexer lexer = lexer_on(text); lex_peek(&lexer) == '(';) {
        span group = lex_comment(&lexer);
        if (lexer.unclosed)
            break;
        if (lex_fws(&lexer) || has_blank(group) || uri_scheme(span_from(text, lexer.at)).ptr)
            cut = lexer.at;
    }
    return span_from(text, cut);
}

/* Where the group that ends `text` opens, or NO_OFFSET. */
static size_t last_group(span text) {
    size_t depth = 0;
    for (size_t at = text.len; at-- > 0;) {
        size_t backslashes = 0;
        unsigned char c = text.ptr[at];
        while ((c == '(' || c == ')') && span_at(text, at - backslashes - 1) == '\\')
            backslashes++;
        if (backslashes % 2 == 0)
            depth = depth + (c == ')') - (c == '(' && depth);
        if (depth == 0)
            return at + 1 < text.len ? at : NO_OFFSET;
    }
    return NO_OFFSET;
}

static span before_trailing_comments(span text) {
    span kept = text;
    for (size_t open; (open = last_group(text)) != NO_OFFSET;) {
        span before = span_trim(span_sub(text, 0, open));
        if (before.len < open || has_blank(span_from(text, open)))
            kept = before;
        text = before;
    }
    return kept;
}

LANES_INLINE lane_mask is_space_or_control(lanes bytes, lanes) {
    return lanes_between(bytes, 0, ' ');
}

static span without_white_space(struct arena *arena, span text) {
    if (lanes_find(text, 0, is_space_or_control) == text.len)
        return text;
    struct buf packed = buf_on(arena);
    for (size_t i = 0; i < text.len; i++)
        if (!is_fws(text.ptr[i]))
            buf_add_byte(&packed, text.ptr[i]);
    return buf_span(&packed);
}

static struct location take_apart(struct arena *arena, span value) {
    struct location location = {0};
    span text = before_trailing_comments(after_leading_comments(span_trim(value)));
    unsigned char first = span_at(text, 0), last = span_at(text, text.len - 1);
    bool enclosed =
        text.len > 1 && ((first == '<' && last == '>') || (first == '"' && last == '"'));
    location.enclosed = text;
    location.raw = enclosed ? span_sub(text, 1, text.len - 2) : text;
    location.uri = location.packed = without_white_space(arena, location.raw);
    struct encoded_word word;
    location.encoded = encoded_word_find(location.packed, 0, &word);
    if (location.encoded) {
        struct buf decoded = buf_on(arena);
        encoded_words_decode(&decoded, location.packed);
        location.uri = buf_span(&decoded);
    }
    return location;
}

span location_read(struct arena *arena, span value) {
    return take_apart(arena, value).uri;
}

struct checker {
    struct report *report;
    const struct mime_entity *entity;
    const struct mime_field *field;
    struct location location;
};

static struct site raw_site(const struct checker *checker, span text, size_t offset) {
    const struct mime_field *field = checker->field;
    return mime_site(checker->entity,
                     field->value_offset + span_offset(field->value, text) + offset);
}

static struct site packed_site(const struct checker *checker, size_t offset) {
    span raw = checker->location.raw;
    size_t at = 0;
    while (at < raw.len && (is_fws(raw.ptr[at]) || offset-- > 0))
        at++;
    return raw_site(checker, raw, at);
}

/* What was decoded has no exact place. */
static struct site uri_site(const struct checker *checker, size_t offset) {
    return packed_site(checker, checker->location.encoded ? 0 : offset);
}

/* The offset in `raw` of the first octet that needed an encoded word, or NO_OFFSET. */
static size_t find_unencoded(const struct location *location) {
    span raw = location->raw, packed = location->packed;
    if (!uri_check_characters(raw).cause)
        return NO_OFFSET;
    struct encoded_word word = {0}, next;
    bool more_words = encoded_word_find(packed, 0, &next);
    size_t kept = 0; /* the offset in `packed` */
    for (struct lexer lexer = lexer_on(raw); !lex_done(&lexer); lexer.at++, kept++) {
        size_t start = lexer.at;
        bool in_word = kept < word.end;
        bool opens_word = more_words && kept == next.start;
        bool between_words = opens_word && kept > 0 && kept == word.end;
        if (lex_fws(&lexer) && !in_word && !between_words &&
            has_blank(span_between(raw, start, lexer.at)))
            return start;
        if (opens_word) {
            word = next;
            more_words = encoded_word_find(packed, word.end, &next);
        } else if (!in_word && !lex_done(&lexer) && !uri_allows(lex_peek(&lexer))) {
            return lexer.at;
        }
    }
    return NO_OFFSET;
}

static void check_spelling(const struct checker *checker) {
    const struct location *location = &checker->location;
    bool quoted = span_at(location->enclosed, 0) == '"';
    if (location->raw.len < location->enclosed.len &&
        !(quoted && span_find_byte(location->raw, 0, '\n') != NO_OFFSET))
        DEVIATE(checker->report, CHECK_LOCATION_ENCLOSED, raw_site(checker, location->enclosed, 0),
                "The location %s is wrapped in %s.", QUOTE(location->uri),
                quoted ? "quotes" : "angle brackets");
    size_t at = find_unencoded(location);
    if (at != NO_OFFSET)
        DEVIATE(checker->report, CHECK_LOCATION_UNENCODED_CHAR,
                raw_site(checker, location->raw, at),
                "The location %s holds octet 0x%02X outside an encoded word.", QUOTE(location->raw),
                span_at(location->raw, at));
    struct fault fault = location->encoded ? (struct fault){0} : uri_check(location->uri, true);
    if (fault.cause)
        DEVIATE(checker->report, CHECK_LOCATION_SYNTAX, uri_site(checker, fault.offset),
                "The location %s is not a URI: %s.", QUOTE(location->uri), fault.cause);
}

static void check_word_charsets(const struct checker *checker) {
    const struct location *location = &checker->location;
    if (!location->encoded || span_skip_ascii(location->uri, 0) < location->uri.len)
        return;
    for (struct encoded_word word = {0}; encoded_word_find(location->packed, word.end, &word);) {
        if (span_ieq(word.charset, SPAN("US-ASCII")))
            continue;
        DEVIATE(checker->report, CHECK_LOCATION_EWORD_CHARSET, packed_site(checker, word.start),
                "The location %s is all ASCII, but its encoded word is labelled %s.",
                QUOTE(location->uri), QUOTE(word.charset));
        return;
    }
}

static const char *scheme_trouble(span scheme) {
    if (scheme.len == 1)
        return "is a drive letter";
    if (span_ieq(scheme, SPAN("file")))
        return "names a file on the writer's machine";
    return !scheme.len || uri_scheme_registered(scheme) ? NULL : "is not registered";
}

static void check_components(const struct checker *checker) {
    span text = checker->location.uri, whole = uri_without_fragment(text);
    struct uri uri = uri_split(whole);
    if (whole.len < text.len)
        DEVIATE(checker->report, CHECK_LOCATION_FRAGMENT, uri_site(checker, whole.len),
                "The location %s ends in the fragment %s.", QUOTE(whole),
                QUOTE(span_from(text, whole.len)));
    const char *trouble = scheme_trouble(uri.scheme);
    if (trouble)
        DEVIATE(checker->report, CHECK_LOCATION_SCHEME, uri_site(checker, 0),
                "The scheme %s of the location %s %s.", QUOTE(uri.scheme), QUOTE(text), trouble);
    span password = uri_userinfo(&uri), user = span_cut(&password, ':');
    if (password.len)
        DEVIATE(checker->report, CHECK_LOCATION_PASSWORD,
                uri_site(checker, span_offset(text, password)),
                "The location holds a password for the user %s at %s.", QUOTE(user),
                QUOTE(uri_host(&uri)));
}

span location_check(struct report *report, const struct mime_entity *entity,
                    const struct mime_field *field) {
    struct checker checker = {report, entity, field, take_apart(report->arena, field->value)};
    if (!checker.location.enclosed.len) {
        DEVIATE(report, CHECK_LOCATION_EMPTY, mime_site(entity, field->offset),
                "Content-Location is empty, so it labels nothing.");
        return NO_SPAN;
    }
    check_spelling(&checker);
    check_word_charsets(&checker);
    check_components(&checker);
    return checker.location.uri.len ? checker.location.uri : NO_SPAN;
}
