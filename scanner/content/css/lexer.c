/* Skips to the next parenthesis, quote, comment, escape or at-rule, and only there looks back for
 * the function and property that it belongs to. No byte is looked back over twice. */
#include "scanner/content/css/css.h"

#include "scanner/base/avx2.h"
#include "scanner/base/lanes.h"
#include "scanner/base/utf8.h"

enum { WORD_SIZE = 24, FULL_WIDTH_FIRST = 0xff01, FULL_WIDTH_LAST = 0xff5e };

/* An identifier in lower case, of which only the end is kept. */
struct word {
    unsigned char text[WORD_SIZE];
    size_t len;
    size_t last_piece; /* how much of it follows the last comment or escaped line end */
    bool escaped;
    bool loose; /* the last piece has characters that only Internet Explorer folds or drops */
};

static bool is_newline(unsigned char c) {
    return c == '\n' || c == '\r' || c == '\f';
}

static bool opens_comment(span text, size_t at) {
    return span_at(text, at) == '/' && span_at(text, at + 1) == '*';
}

static size_t after_comment(span text, size_t at) {
    return size_min(size_add(span_ifind(text, at + 2, SPAN("*/")), 2), text.len);
}

static size_t after_blanks(span text, size_t at) {
    while (ascii_is_space(span_at(text, at)) || opens_comment(text, at))
        at = text.ptr[at] == '/' ? after_comment(text, at) : at + 1;
    return at;
}

static size_t after_one_space(span text, size_t at) {
    if (span_at(text, at) == '\r' && span_at(text, at + 1) == '\n')
        return at + 2;
    return at + ascii_is_space(span_at(text, at));
}

/* Reads the escape whose backslash is at `*at`. An escaped line end gives -1. */
static int32_t read_escape(span text, size_t *at) {
    size_t first = ++*at;
    int32_t value = 0;
    for (int digit; *at < first + 6 && (digit = ascii_hex_value(span_at(text, *at))) >= 0; ++*at)
        value = value * 16 + digit;
    if (*at > first || is_newline(span_at(text, *at))) {
        bool digits = *at > first;
        *at = after_one_space(text, *at);
        return digits ? value : -1;
    }
    return *at < text.len ? utf8_next(text, at) : -1;
}

static void add_without_escapes(struct buf *out, span text, bool drop_comments) {
    unsigned char slash = drop_comments ? '/' : '\\';
    for (size_t at = 0; at < text.len;) {
        size_t stop = span_skip_to(text, at, '\\', '\\', slash, slash);
        buf_add(out, span_between(text, at, stop));
        at = stop;
        if (opens_comment(text, at)) {
            at = after_comment(text, at);
        } else if (span_at(text, at) == '/') {
            buf_add_byte(out, text.ptr[at++]);
        } else if (at < text.len) {
            int32_t code_point = read_escape(text, &at);
            if (code_point >= 0)
                buf_add_code_point(out, code_point ? (uint32_t)code_point : 0xfffd);
        }
    }
}

void css_unescape(struct buf *out, span text) {
    add_without_escapes(out, text, false);
}

void css_simplify(struct buf *out, span text) {
    add_without_escapes(out, text, true);
}

static inline void word_add_ascii(struct word *word, unsigned char c) {
    if (word->len == WORD_SIZE)
        memmove(word->text, word->text + 1, --word->len);
    word->text[word->len++] = ascii_lower(c);
    word->last_piece++;
}

static void end_piece(struct word *word) {
    word->last_piece = 0;
    word->loose = false;
}

static void word_add(struct word *word, int32_t code_point) {
    if (code_point >= FULL_WIDTH_FIRST && code_point <= FULL_WIDTH_LAST) {
        code_point += '!' - FULL_WIDTH_FIRST;
        word->escaped = word->loose = true;
    }
    word->loose |= !code_point;
    if (code_point < 0)
        end_piece(word);
    if (code_point > 0)
        word_add_ascii(word, code_point < 0x80 ? (unsigned char)code_point : '?');
}

/* Returns the end of the word that starts at `at`, with `joins` across what splits it. */
static size_t read_word(span text, size_t at, struct word *word, bool joins) {
    *word = (struct word){0};
    while (at < text.len) {
        unsigned char c = text.ptr[at];
        if (c >= 0x80) {
            word_add(word, utf8_next(text, &at));
        } else if (css_is_name_byte(c)) {
            word_add_ascii(word, text.ptr[at++]);
        } else if (c == '\\' && (joins || !is_newline(span_at(text, at + 1)))) {
            word_add(word, read_escape(text, &at));
            word->escaped = true;
        } else if (joins && opens_comment(text, at)) {
            at = after_comment(text, at);
            word->escaped |= word->len && css_is_name_byte(span_at(text, at));
            end_piece(word);
        } else {
            break;
        }
    }
    return at;
}

/* As the standard reads it, or as Internet Explorer does. */
static bool word_is(const struct word *word, span keyword) {
    return (word->len == keyword.len || word->last_piece == keyword.len) &&
           span_ends(span_of(word->text, word->len), keyword);
}

LANES_INLINE lane_mask stops_string(lanes bytes) {
    return (bytes == '\\') | (bytes == '\n') | lanes_between(bytes, '\f', '\r');
}

LANES_INLINE lane_mask stops_double_quoted(lanes bytes, lanes) {
    return stops_string(bytes) | (bytes == '"');
}

LANES_INLINE lane_mask stops_single_quoted(lanes bytes, lanes) {
    return stops_string(bytes) | (bytes == '\'');
}

/* The offset of the quote that closes the string at `at`, or of the line end that breaks it. */
static size_t string_end(span text, size_t at) {
    unsigned char quote = text.ptr[at++];
    for (;;) {
        at = quote == '"' ? lanes_find(text, at, stops_double_quoted)
                          : lanes_find(text, at, stops_single_quoted);
        if (span_at(text, at) != '\\')
            return at;
        read_escape(text, &at);
    }
}

static size_t read_string(span text, size_t at, span *content) {
    size_t end = string_end(text, at);
    *content = span_between(text, at + 1, end);
    return size_min(end + 1, text.len);
}

static bool is_quote(unsigned char c) {
    return c == '"' || c == '\'';
}

/* `at` follows "url(". */
static size_t read_url(span text, size_t at, span *url) {
    at = span_skip_space(text, at);
    if (is_quote(span_at(text, at))) {
        at = read_string(text, at, url);
        return at + (span_at(text, at) == ')');
    }
    size_t end = at;
    while (span_at(text, end = span_skip_to(text, end, ')', ')', '\\', '\\')) == '\\')
        end += 2;
    *url = span_between(text, at, end);
    return size_min(end + 1, text.len);
}

/* `at` follows "expression(". Gives the offset of the parenthesis that closes it. */
static size_t expression_end(span text, size_t at) {
    for (size_t depth = 1; (at = span_skip_to(text, at, '(', ')', '"', '\'')) < text.len; at++) {
        if (is_quote(text.ptr[at]))
            at = string_end(text, at);
        else if (text.ptr[at] == '(')
            depth++;
        else if (!--depth)
            break;
    }
    return at;
}

LANES_INLINE lane_mask ends_declaration(lanes bytes, lanes) {
    return (bytes == ';') | (bytes == '{') | (bytes == '}');
}

/* Notes the last declaration that starts between the previous token and `at`. */
static void settle(struct css_lexer *lexer, size_t at) {
    size_t start = lanes_find_back(span_sub(lexer->text, 0, at), lexer->settled, ends_declaration);
    if (start > lexer->settled) {
        lexer->declaration = start;
        lexer->property_read = lexer->in_image_set = false;
    }
}

static void read_property(struct css_lexer *lexer) {
    if (lexer->property_read)
        return;
    span text = lexer->text;
    size_t at = after_blanks(text, lexer->declaration);
    if (span_starts(span_from(text, at), SPAN("<!--")))
        at = after_blanks(text, at + 4);
    bool rule = span_at(text, at) == '@';
    /* IE 7 skips one mark before a name, as in "*behavior". */
    if (span_at(text, at) != '\\' && !css_is_name_byte(span_at(text, at)))
        at++;
    struct word word;
    read_word(text, at, &word, true);
    span name = span_of(word.text, word.len);
    lexer->url_kind = CSS_URL;
    if (rule && span_eq(name, SPAN("import")))
        lexer->url_kind = CSS_IMPORT;
    else if (rule && span_eq(name, SPAN("namespace")))
        lexer->url_kind = CSS_EXPRESSION;
    else if (span_ends(name, SPAN("behavior")))
        lexer->url_kind = CSS_BEHAVIOR;
    else if (span_ends(name, SPAN("moz-binding")))
        lexer->url_kind = CSS_BINDING;
    lexer->property_read = true;
    lexer->property_escaped = word.escaped;
}

/* The functions from here on read one token, move the lexer past it, and say whether it is an
 * item. */
static bool take_at_rule(struct css_lexer *lexer, size_t start, struct css_item *item) {
    span text = lexer->text;
    struct word word;
    lexer->at = read_word(text, start + 1, &word, true);
    if (!word_is(&word, SPAN("import")))
        lexer->at = read_word(text, start + 1, &word, false);
    if (!word_is(&word, SPAN("import")))
        return false;
    lexer->declaration = start;
    lexer->property_read = false;
    lexer->at = after_blanks(text, lexer->at);
    if (!is_quote(span_at(text, lexer->at)))
        return false;
    *item = (struct css_item){.kind = CSS_IMPORT, .escaped = word.escaped};
    lexer->at = read_string(text, lexer->at, &item->value);
    return true;
}

static bool take_string(struct css_lexer *lexer, size_t start, struct css_item *item) {
    span before = span_sub(lexer->text, 0, start);
    *item = (struct css_item){.kind = CSS_STRING_URL};
    lexer->at = read_string(lexer->text, start, &item->value);
    if (lexer->in_image_set)
        return !span_iends(before, SPAN("type("));
    return span_iends(before, SPAN("(src=")) || span_iends(before, SPAN(" src=")) ||
           span_iends(before, SPAN(",src="));
}

/* Whether the standard too takes the word at `start` for "url". */
static bool is_strict_url(span text, size_t start, const struct word *word) {
    bool in_other_token = start && (text.ptr[start - 1] == '#' || !text.ptr[start - 1]) &&
                          !opens_comment(text, start) && word->len == word->last_piece;
    return word->last_piece == 3 && !word->loose && !in_other_token;
}

/* The lexer stands after the parenthesis. */
static bool take_url(struct css_lexer *lexer, size_t start, const struct word *word,
                     struct css_item *item) {
    span text = lexer->text;
    bool strict = is_strict_url(text, start, word);
    if (!strict && lexer->at < lexer->loose_url_end)
        return false;
    size_t end = read_url(text, lexer->at, &item->value);
    /* To other browsers it is a function, in which strings and comments count. */
    *(strict || is_quote(span_at(text, span_skip_space(text, lexer->at))) ? &lexer->at
                                                                          : &lexer->loose_url_end) =
        end;
    item->source = span_between(text, start, end);
    read_property(lexer);
    item->kind = lexer->url_kind;
    if (item->kind == CSS_EXPRESSION) {
        /* A namespace has one URL, and "@namespace" inside parentheses is no rule. */
        lexer->url_kind = CSS_URL;
        if (span_find_byte(span_sub(text, 0, start), lexer->declaration, ')') == NO_OFFSET)
            return false;
        item->kind = CSS_URL;
    }
    item->escaped = item->kind != CSS_URL && (word->escaped || lexer->property_escaped);
    return true;
}

static bool take_word(struct css_lexer *lexer, size_t start, struct css_item *item) {
    span text = lexer->text;
    struct word word;
    size_t at = lexer->at = read_word(text, start, &word, true);
    if (span_at(text, at) != '(')
        return false;
    lexer->at = ++at;
    *item = (struct css_item){.kind = CSS_EXPRESSION, .escaped = word.escaped};
    if (word_is(&word, SPAN("expression"))) {
        /* Other browsers read on inside it, and so does the lexer. */
        if (at < lexer->expression_end)
            return false;
        lexer->expression_end = expression_end(text, at);
        item->value = span_between(text, at, lexer->expression_end);
        item->source = span_between(text, start, lexer->expression_end + 1);
        return true;
    }
    lexer->in_image_set |= span_ends(span_of(word.text, word.len), SPAN("image-set"));
    return word.last_piece && word_is(&word, SPAN("url")) && take_url(lexer, start, &word, item);
}

/* Most functions show by their last letter that they are not url, expression or image-set. */
#define MAY_START_TOKEN(bytes, next)                                                               \
    ((((bytes) == '/') & ((next) == '*')) | ((bytes) == '\'') | ((bytes) == '"') |                 \
     ((bytes) == '\\') | ((bytes) == '@') |                                                        \
     (((((bytes) | 0x22) == 'n') | (((bytes) | 0x20) == 't') | ((bytes) >= 0x80)) &                \
      ((next) == '(')))

LANES_INLINE lane_mask may_start_token(lanes bytes, lanes next) {
    return MAY_START_TOKEN(bytes, next);
}

#if HAVE_AVX2
TARGET_AVX2 static inline __m256i token_starts(const unsigned char *block) {
    typedef unsigned char wide_lanes __attribute__((vector_size(32)));
    wide_lanes bytes = (wide_lanes)simd_load(block), next = (wide_lanes)simd_load(block + 1);
    return (__m256i)MAY_START_TOKEN(bytes, next);
}

TARGET_AVX2 static size_t skip_quiet_blocks(span text, size_t at) {
    for (; text.len - at > 64; at += 64) {
        uint64_t marks = simd_bits(token_starts(text.ptr + at), token_starts(text.ptr + at + 32));
        if (marks)
            return at + (size_t)__builtin_ctzll(marks);
    }
    return at;
}
#endif

static size_t next_stop(span text, size_t at) {
#if HAVE_AVX2
    if (at < text.len && cpu_has_avx2())
        at = skip_quiet_blocks(text, at);
#endif
    return lanes_find(text, at, may_start_token);
}

/* And most others by the letter before it. */
static bool starts_token(span text, size_t at) {
    unsigned char last = ascii_lower(text.ptr[at]), before = ascii_lower(span_at(text, at - 1));
    return !ascii_is_alpha(last) || before >= 0x80 || (last == 'l' && before == 'r') ||
           (last == 'n' && before == 'o') || (last == 't' && before == 'e');
}

bool css_next(struct css_lexer *lexer, struct css_item *item) {
    span text = lexer->text;
    while ((lexer->at = next_stop(text, lexer->at)) < text.len) {
        size_t start = lexer->at++;
        if (!starts_token(text, start))
            continue;
        unsigned char c = text.ptr[start];
        settle(lexer, start);
        bool found;
        if (c == '@') {
            found = take_at_rule(lexer, start, item);
        } else if (is_quote(c)) {
            found = take_string(lexer, start, item);
        } else {
            while (start > lexer->settled && css_is_name_byte(text.ptr[start - 1]))
                start--;
            if (start >= 2 && span_starts(span_from(text, start - 2), SPAN("<!--")))
                start += 2;
            found = take_word(lexer, start, item);
        }
        lexer->settled = lexer->at;
        if (found) {
            if (!item->source.ptr)
                item->source = span_between(text, start, lexer->at);
            return true;
        }
    }
    return false;
}
