/* The checks on encoded words (RFC 2047): their form, their place in a field, and their text. */
#include "scanner/base/charset.h"
#include "scanner/base/simd.h"
#include "scanner/base/transfer.h"
#include "scanner/mime/charset_check.h"
#include "scanner/mime/encoded_word.h"
#include "scanner/mime/parser.h"

#include <unicode/ucnv.h>

enum { WORD_MAX = 75 };

enum context {
    IN_TEXT,
    IN_COMMENT,
    IN_PHRASE,
    IN_LOCATION,
    /* No word may stand in the rest. */
    IN_QUOTES,
    IN_ADDRESS,
    IN_RECEIVED,
    IN_STRUCTURE,
};

/* Adjacent words, which make one text. */
struct run {
    size_t start, end; /* `end` is 0 before the first word */
    span charset;
    bool plain;          /* all its text so far is printable ASCII without "=?" */
    bool ends_in_equals; /* of that text */
};

struct checker {
    const struct subject *on;
    const struct mime_field *field;
    span value;         /* the field's, or a location without its folds */
    size_t word_offset; /* in the region, of the word in hand */
    size_t first_offset;
    size_t line_end; /* of the last line whose length was checked */
    struct run run;
};

/* A location has lost its folds, so in one only the start of a word has an exact place. */
static size_t place_of(const struct checker *checker, span piece) {
    size_t offset = offset_of(checker->on, piece);
    return offset == NO_OFFSET ? checker->word_offset : offset;
}

static span whole_word(const struct checker *checker, const struct encoded_word *word) {
    return span_between(checker->value, word->start, word->end);
}

/* What is wrong with the word's components, or NULL. */
static const char *malformation(const struct encoded_word *word) {
    if (!word->charset.len || (word->language.ptr && !word->language.len) || !word->text.len)
        return "has an empty component";
    if (!is_token(word->charset) || span_find_byte(word->charset, 0, '.') != NO_OFFSET)
        return "has a dot or special character in its charset";
    return span_find_byte(word->text, 0, '?') != NO_OFFSET ? "has a \"?\" in its text" : NULL;
}

LANES_INLINE lane_mask is_no_base64(lanes bytes, lanes next) {
    return ~lanes_base64(bytes, next);
}

static void check_base64_text(const struct checker *checker, span whole, span text) {
    size_t data = lanes_find(text, 0, is_no_base64), end;
    for (end = data; span_at(text, end) == '=' && end - data < 2;)
        end++;
    if (end < text.len)
        FAULT(checker->on, EWORD_BAD_PAYLOAD, place_of(checker, span_from(text, end)),
              "The encoded word %s has %s where base64 allows no such character.", QUOTE(whole),
              QUOTE(span_sub(text, end, 1)));
    else if (text.len % 4)
        FAULT(checker->on, EWORD_BAD_PAYLOAD, place_of(checker, text),
              "The encoded word %s has %zu characters of base64, which is no multiple of four.",
              QUOTE(whole), text.len);
}

static bool fits_context(unsigned char c, enum context context) {
    if (context == IN_COMMENT)
        return c != '(' && c != ')' && c != '\\';
    return context != IN_PHRASE || ascii_is_alnum(c) || c == '=' || c == '_' ||
           span_find_byte(SPAN("!*+-/"), 0, c) != NO_OFFSET;
}

static void check_q_text(const struct checker *checker, span whole, span text,
                         enum context context) {
    size_t bad = NO_OFFSET, lowercase = NO_OFFSET, unfit = NO_OFFSET;
    for (size_t at = text.len; at-- > 0;) {
        unsigned char c = text.ptr[at];
        if (is_fws(c) || c == '?')
            continue;
        if (c == '=' ? hex_pair_value(text, at + 1) < 0 : c < ' ' || c > '~')
            bad = at;
        else if (c == '=' && (text.ptr[at + 1] >= 'a' || text.ptr[at + 2] >= 'a'))
            lowercase = at;
        else if (!fits_context(c, context))
            unfit = at;
    }
    const struct subject *on = checker->on;
    if (bad != NO_OFFSET)
        FAULT(on, EWORD_BAD_PAYLOAD, place_of(checker, span_from(text, bad)),
              "The encoded word %s has %s, which is neither printable ASCII nor an escape.",
              QUOTE(whole), QUOTE(span_sub(text, bad, text.ptr[bad] == '=' ? 3 : 1)));
    if (lowercase != NO_OFFSET)
        FAULT(on, EWORD_LOWERCASE_HEX, place_of(checker, span_from(text, lowercase)),
              "The escape %s in an encoded word is in lower case.",
              QUOTE(span_sub(text, lowercase, 3)));
    if (unfit != NO_OFFSET)
        FAULT(on, EWORD_CONTEXT_CHAR, place_of(checker, span_from(text, unfit)),
              "The encoded word %s has %s, which must be escaped in a %s.", QUOTE(whole),
              QUOTE(span_sub(text, unfit, 1)), context == IN_COMMENT ? "comment" : "phrase");
}

static void report_whitespace(const struct checker *checker, size_t offset, span whole) {
    FAULT(checker->on, EWORD_WHITESPACE, offset, "The encoded word %s holds white space.",
          QUOTE(whole));
}

static void check_form(const struct checker *checker, const struct encoded_word *word,
                       enum context context) {
    span whole = whole_word(checker, word), text = word->text;
    const char *fault = malformation(word);
    size_t space = span_skip_to(text, 0, ' ', '\t', '\r', '\n');
    if (fault)
        FAULT(checker->on, EWORD_SYNTAX, checker->word_offset, "The encoded word %s %s.",
              QUOTE(whole), fault);
    if (space < text.len)
        report_whitespace(checker, place_of(checker, span_from(text, space)), whole);
    if (!word->base64)
        check_q_text(checker, whole, text, context);
    else if (!fault && space == text.len)
        check_base64_text(checker, whole, text);
    if (word->language.len)
        check_language(checker->on, place_of(checker, word->language), word->language);
}

static void check_lengths(struct checker *checker, span whole) {
    const struct subject *on = checker->on;
    size_t offset = checker->word_offset, start = offset;
    if (whole.len > WORD_MAX)
        FAULT(on, EWORD_TOO_LONG, offset, "The encoded word %s has %zu characters; the most is %d.",
              QUOTE(whole), whole.len, WORD_MAX);
    if (offset < checker->line_end)
        return;
    while (start > checker->field->offset && on->region->bytes.ptr[start - 1] != '\n')
        start--;
    struct line line = line_at(on->region->bytes, start);
    checker->line_end = line.next;
    if (line.text.len > ENCODED_LINE_MAX)
        FAULT(
            on, EWORD_LINE_TOO_LONG, start + ENCODED_LINE_MAX,
            "A line of the field %s holds an encoded word and has %zu characters; the most is %d.",
            QUOTE(checker->field->name), line.text.len, ENCODED_LINE_MAX);
}

static void check_place(const struct checker *checker, const struct encoded_word *word,
                        enum context context) {
    static const char *const places[] = {
        [IN_QUOTES] = "a quoted string",
        [IN_ADDRESS] = "an address or id",
        [IN_RECEIVED] = "a trace",
        [IN_STRUCTURE] = "a parameter or other structured text",
    };
    span value = checker->value, whole = whole_word(checker, word);
    unsigned char before = word->start ? value.ptr[word->start - 1] : ' ';
    unsigned char after = word->end < value.len ? value.ptr[word->end] : ' ';
    bool comment = context == IN_COMMENT;
    if (context >= IN_QUOTES)
        FAULT(checker->on, EWORD_MISPLACED, checker->word_offset,
              "The encoded word %s stands in %s, in the field %s.", QUOTE(whole), places[context],
              QUOTE(checker->field->name));
    else if (!(is_fws(before) || (comment && (before == '(' || before == ')'))) ||
             !(is_fws(after) || (comment && (after == ')' || after == '('))))
        FAULT(checker->on, EWORD_NOT_SEPARATED, checker->word_offset,
              "No white space separates the encoded word %s from the text next to it.",
              QUOTE(whole));
}

/* How many octets at the end are the start of a character. */
static size_t unfinished_length(const char *canonical, span octets) {
    if (charset_find_invalid(canonical, octets) == NO_OFFSET)
        return 0;
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = ucnv_open(canonical, &status);
    const char *source = (const char *)octets.ptr, *end = source + octets.len;
    for (bool more = converter != NULL; more;) {
        UChar units[256], *target = units;
        status = U_ZERO_ERROR;
        ucnv_toUnicode(converter, &target, units + COUNT_OF(units), &source, end, NULL, false,
                       &status);
        more = status == U_BUFFER_OVERFLOW_ERROR;
    }
    int32_t pending = ucnv_toUCountPending(converter, &status);
    ucnv_close(converter);
    return pending > 0 ? size_min((size_t)pending, octets.len) : 0;
}

/* Whether ISO 2022 text ends with another set than ASCII in force. */
static bool ends_shifted(span octets) {
    bool designated = false, shifted = false;
    for (size_t at = 0; at < octets.len; at++) {
        span rest = span_from(octets, at);
        if (rest.ptr[0] == 0x0e || rest.ptr[0] == 0x0f)
            shifted = rest.ptr[0] == 0x0e;
        else if (span_starts(rest, SPAN("\x1b(")))
            designated = span_at(rest, 2) != 'B';
        else if (span_starts(rest, SPAN("\x1b$")))
            designated |= span_at(rest, 2) < ')' || span_at(rest, 2) > '+';
    }
    return designated || shifted;
}

static void check_characters(struct checker *checker, span whole, span text) {
    struct run *run = &checker->run;
    int32_t control = -1;
    for (size_t at = 0; at < text.len;) {
        int32_t c = text.ptr[at] < 0x80 ? text.ptr[at++] : utf8_next(text, &at);
        run->plain &= c >= ' ' && c <= '~' && !(c == '?' && run->ends_in_equals);
        run->ends_in_equals = c == '=';
        if (control < 0 && ((c < ' ' && c != '\t') || (c >= 0x7f && c <= 0x9f)))
            control = c;
    }
    if (control >= 0)
        FAULT(checker->on, EWORD_CONTROL_CHAR, checker->word_offset,
              "The encoded word %s decodes to the control character U+%04X%s.", QUOTE(whole),
              (unsigned)control,
              control == 0      ? " (NUL)"
              : control == '\r' ? " (CR)"
              : control == '\n' ? " (LF)"
                                : "");
}

/* The buffer of octets starts with what the word before left of a split character. */
static void check_text(struct checker *checker, const struct encoded_word *word) {
    const struct subject *on = checker->on;
    struct buf *octets = &on->work->octets, *text = &on->work->text;
    struct site site = site_at(on, checker->word_offset);
    span whole = whole_word(checker, word);
    const char *canonical = check_charset_name(on->report, site, word->charset);
    encoded_word_decode(octets, word);
    span all = buf_span(octets);
    size_t unfinished = canonical ? unfinished_length(canonical, all) : 0;
    span complete = span_sub(all, 0, all.len - unfinished);
    if (unfinished)
        FAULT(on, EWORD_SPLIT_CHAR, site.offset,
              "The encoded word %s ends partway through a character.", QUOTE(whole));
    else if (span_istarts(span_cstr(canonical), SPAN("ISO-2022")) && ends_shifted(all))
        FAULT(on, EWORD_SPLIT_CHAR, site.offset,
              "The encoded word %s does not return to ASCII at its end.", QUOTE(whole));
    if (canonical)
        check_charset_octets(on->report, site, false, word->charset, canonical, complete);
    text->len = 0;
    charset_decode(text, canonical ? canonical : "US-ASCII", complete);
    check_characters(checker, whole, buf_span(text));
    checker->run.plain &= canonical && !unfinished;
    if (unfinished)
        memmove(octets->ptr, octets->ptr + complete.len, unfinished);
    octets->len = unfinished;
}

static void end_run(const struct checker *checker) {
    const struct run *run = &checker->run;
    if (run->plain)
        FAULT(checker->on, EWORD_ASCII_ONLY, checker->field->value_offset + run->start,
              "%s encodes only printable ASCII, which needs no encoding.",
              QUOTE(span_between(checker->value, run->start, run->end)));
}

static void check_word(struct checker *checker, const struct encoded_word *word,
                       enum context context) {
    struct run *run = &checker->run;
    bool adjacent = run->end && !span_trim(span_between(checker->value, run->end, word->start)).len;
    if (!adjacent || !span_ieq(word->charset, run->charset))
        checker->on->work->octets.len = 0;
    if (!adjacent) {
        end_run(checker);
        *run = (struct run){.start = word->start, .plain = context != IN_LOCATION};
    }
    run->end = word->end;
    run->charset = word->charset;
    checker->first_offset = size_min(checker->first_offset, checker->word_offset);
    check_form(checker, word, context);
    if (context != IN_LOCATION) {
        check_lengths(checker, whole_word(checker, word));
        check_place(checker, word, context);
    }
    if (word->text.len && is_token(word->charset))
        check_text(checker, word);
    else
        run->plain = false;
}

/* Checks the word at `at`, if there is one, and gives its end or else `at`. */
static size_t check_at(struct checker *checker, size_t at, enum context context) {
    span value = checker->value;
    struct encoded_word word;
    checker->word_offset = checker->field->value_offset + at;
    if (encoded_word_at(value, at, &word)) {
        check_word(checker, &word, context);
        return word.end;
    }
    bool comment = context == IN_COMMENT;
    unsigned char before = at ? value.ptr[at - 1] : ' ';
    if (context >= IN_QUOTES || !(is_fws(before) || (comment && before == '(')))
        return at;
    size_t end = at;
    while (end < value.len && !is_fws(value.ptr[end]) &&
           !(comment && (value.ptr[end] == '(' || value.ptr[end] == ')')))
        end++;
    span run = span_between(value, at, end);
    if (run.len >= 4 && span_ends(run, SPAN("?=")))
        FAULT(checker->on, EWORD_SYNTAX, checker->word_offset,
              "%s looks like an encoded word, but is not a charset, B or Q, and text.", QUOTE(run));
    return at;
}

static void check_unstructured(struct checker *checker) {
    for (size_t at = 0; (at = span_find(checker->value, at, SPAN("=?"))) != NO_OFFSET;)
        at = size_max(at + 1, check_at(checker, at, IN_TEXT));
}

/* `raw` without its white space, which is copied to `joined` only if there is any inside. */
static span without_fws(struct buf *joined, span raw) {
    raw = span_trim(raw);
    if (span_skip_to(raw, 0, ' ', '\t', '\r', '\n') == raw.len)
        return raw;
    for (size_t at = 0; at < raw.len; at++)
        if (!is_fws(raw.ptr[at]))
            buf_add_byte(joined, raw.ptr[at]);
    return buf_span(joined);
}

/* Moves past `count` other bytes and the white space before each. Gives the offset of the first
 * white space that held no line break, or NO_OFFSET. */
static size_t pass_bytes(struct lexer *lexer, size_t count) {
    size_t blank = NO_OFFSET;
    for (; count && !lex_done(lexer); count--, lexer->at++) {
        size_t start = lexer->at;
        if (lex_fws(lexer) &&
            span_find_byte(span_sub(lexer->text, 0, lexer->at), start, '\n') == NO_OFFSET)
            blank = size_min(blank, start);
    }
    return blank;
}

/* A location is folded after it is encoded, so a fold may lie anywhere in a word. */
static void check_location(struct checker *checker) {
    const struct mime_field *field = checker->field;
    struct buf joined = buf_on(&checker->on->work->arena);
    struct lexer raw = lexer_on(field->value);
    struct encoded_word word;
    checker->value = without_fws(&joined, field->value);
    for (size_t at = 0; encoded_word_find(checker->value, at, &word); at = word.end) {
        pass_bytes(&raw, word.start - at);
        lex_fws(&raw);
        size_t start = raw.at, blank = pass_bytes(&raw, word.end - word.start);
        if (blank != NO_OFFSET)
            report_whitespace(checker, field->value_offset + blank,
                              span_between(raw.text, start, raw.at));
        checker->word_offset = field->value_offset + start;
        check_word(checker, &word, IN_LOCATION);
    }
    buf_free(&joined);
}

/* The offset of the special that ends the words at `at`, or the length of the value. */
static size_t end_of_words(span value, size_t at) {
    struct lexer lexer = {.text = value, .at = at};
    struct encoded_word word;
    while (!lex_done(&lexer) && span_find_byte(SPAN("<>@,:;"), 0, lex_peek(&lexer)) == NO_OFFSET) {
        if (encoded_word_at(value, lexer.at, &word))
            lexer.at = word.end;
        else if (!lex_cfws(&lexer) && !lex_quoted(&lexer).ptr)
            lexer.at++;
    }
    return lexer.at;
}

struct structure {
    size_t comment_depth;
    bool quoted, bracketed, after_at_sign;
    size_t words_end; /* as end_of_words last gave it */
};

static enum context context_at(const struct checker *checker, struct structure *state, size_t at) {
    if (checker->field->kind == FIELD_RECEIVED)
        return IN_RECEIVED;
    if (state->comment_depth || state->quoted)
        return state->quoted ? IN_QUOTES : IN_COMMENT;
    if (state->bracketed || state->after_at_sign)
        return IN_ADDRESS;
    if (!field_has_phrases(checker->field->kind))
        return IN_STRUCTURE;
    if (at >= state->words_end)
        state->words_end = end_of_words(checker->value, at);
    return span_at(checker->value, state->words_end) == '@' ? IN_ADDRESS : IN_PHRASE;
}

/* Gives the number of bytes that start with `c` and have no other meaning. */
static size_t advance(struct structure *state, unsigned char c) {
    if (c == '\\' && (state->quoted || state->comment_depth))
        return 2;
    if (c == '"' && !state->comment_depth)
        state->quoted = !state->quoted;
    else if (c == '(' && !state->quoted)
        state->comment_depth++;
    else if (c == ')' && state->comment_depth)
        state->comment_depth--;
    else if (state->quoted || state->comment_depth)
        return 1;
    if (c == '<' || c == '>')
        state->bracketed = c == '<';
    if (c == '@' || c == ',' || c == ';' || c == '>')
        state->after_at_sign = c == '@';
    return 1;
}

/* The start of a word, and what `advance` looks for. */
LANES_INLINE lane_mask has_meaning(lanes bytes, lanes next) {
    return ((bytes == '=') & (next == '?')) | (bytes == '"') | lanes_between(bytes, '(', ')') |
           (bytes == ',') | lanes_between(bytes, ';', '<') | (bytes == '>') | (bytes == '@') |
           (bytes == '\\');
}

static void check_structured(struct checker *checker) {
    struct structure state = {0};
    for (size_t at = 0; (at = lanes_find(checker->value, at, has_meaning)) < checker->value.len;) {
        size_t end = at;
        if (span_starts(span_from(checker->value, at), SPAN("=?")))
            end = check_at(checker, at, context_at(checker, &state, at));
        at = end > at ? end : at + advance(&state, checker->value.ptr[at]);
    }
}

/* Whether some "?" follows "=", if only across a fold. Most values have no "?" at all. */
static bool may_hold_word(span value) {
    for (size_t at = 0; (at = span_find_byte(value, at + 1, '?')) != NO_OFFSET;)
        if (value.ptr[at - 1] == '=' || is_fws(value.ptr[at - 1]))
            return true;
    return false;
}

size_t check_encoded_words(const struct subject *on, const struct mime_field *field) {
    if (!may_hold_word(field->value) || budget_spent(on->report->arena->budget))
        return NO_OFFSET;
    struct checker checker = {
        .on = on, .field = field, .value = field->value, .first_offset = NO_OFFSET};
    if (field->kind == FIELD_CONTENT_LOCATION || field->kind == FIELD_CONTENT_BASE)
        check_location(&checker);
    else if (field_has_comments(field->kind))
        check_structured(&checker);
    else
        check_unstructured(&checker);
    end_run(&checker);
    return checker.first_offset;
}
