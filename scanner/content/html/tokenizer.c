/* Where the standard has a state for each character, this has a search for each stretch of text. */
#include "scanner/content/html/tokenizer.h"

#include "scanner/base/simd.h"
#include "scanner/content/html/name_lookup.h"

static_assert(ATTRIBUTE_COUNT <= 32, "each known attribute has a bit in token.known");

typedef const unsigned char *cursor;

span element_name(enum element element) {
    return span_of(element_names[element].text, element_names[element].len);
}

span attribute_name(enum attribute attribute) {
    return span_of(attribute_names[attribute].text, attribute_names[attribute].len);
}

enum attribute attribute_kind(span name) {
    return attribute_find(name, name.len);
}

INLINE span between(cursor start, cursor end) {
    return span_of(start, (size_t)(end - start));
}

INLINE cursor skip_spaces(cursor at, cursor end) {
    while (at < end && ascii_is_space(*at))
        at++;
    return at;
}

#if HAVE_SSE2
INLINE __m128i load(cursor at) {
    return _mm_loadu_si128((const __m128i *)(const void *)at);
}

INLINE __m128i equal(__m128i block, unsigned char byte) {
    return _mm_cmpeq_epi8(block, _mm_set1_epi8((char)byte));
}
#endif

/* Most stretches are short, so the first 64 bytes are searched without a call. */
INLINE cursor skip_to_byte(cursor at, cursor end, unsigned char byte) {
#if HAVE_SSE2
    for (int round = 0; round < 2 && end - at >= 32; round++, at += 32) {
        unsigned hits = (unsigned)_mm_movemask_epi8(equal(load(at), byte)) |
                        (unsigned)_mm_movemask_epi8(equal(load(at + 16), byte)) << 16;
        if (hits)
            return at + __builtin_ctz(hits);
    }
#endif
    cursor hit = memchr(at, byte, (size_t)(end - at));
    return hit ? hit : end;
}

/* To white space, ">", `a` or `b`. */
INLINE cursor skip_word(cursor at, cursor end, unsigned char a, unsigned char b) {
#if HAVE_SSE2
    while (end - at >= 16) {
        __m128i block = load(at);
        __m128i blank = _mm_cmpeq_epi8(_mm_min_epu8(block, _mm_set1_epi8(' ')), block);
        __m128i stops = _mm_or_si128(_mm_or_si128(blank, equal(block, '>')),
                                     _mm_or_si128(equal(block, a), equal(block, b)));
        unsigned hits = (unsigned)_mm_movemask_epi8(stops);
        if (!hits) {
            at += 16;
            continue;
        }
        at += __builtin_ctz(hits);
        if (*at >= ' ' || ascii_is_space(*at))
            return at;
        at++;
    }
#endif
    while (at < end && !ascii_is_space(*at) && *at != '>' && *at != a && *at != b)
        at++;
    return at;
}

/* Reads the attribute that starts at `at`, and returns what follows it. */
INLINE cursor read_attribute(cursor at, cursor end, struct tag_attribute *attribute) {
    cursor name_end = skip_word(at + 1, end, '/', '=');
    attribute->name = between(at, name_end);
    at = name_end;
    if (at == end || *at != '=') {
        at = skip_spaces(at, end);
        if (at == end || *at != '=') {
            attribute->value = span_of(name_end, 0);
            return at;
        }
    }
    at = skip_spaces(at + 1, end);
    if (at < end && (*at == '"' || *at == '\'')) {
        cursor close =
            *at == '"' ? skip_to_byte(at + 1, end, '"') : skip_to_byte(at + 1, end, '\'');
        attribute->value = between(at + 1, close);
        return close < end ? close + 1 : end;
    }
    cursor value_end = skip_word(at, end, '>', '>');
    attribute->value = between(at, value_end);
    return value_end;
}

bool tag_next_attribute(span *rest, struct tag_attribute *attribute) {
    if (!rest->len)
        return false;
    cursor at = rest->ptr, end = at + rest->len;
    while (at < end && (ascii_is_space(*at) || *at == '/'))
        at++;
    if (at == end || *at == '>')
        return false;
    *rest = between(read_attribute(at, end, attribute), end);
    return true;
}

/* An element with a prefix is known by its local name, but then has none of HTML's own traits. */
static void identify_prefixed(struct token *tag, cursor end, bool xml) {
    span local = local_name(tag->data);
    if (!local.len || local.len == tag->data.len)
        return;
    enum element element = element_find(local, (size_t)(end - local.ptr));
    if (xml || element_names[element].traits & PREFIXED) {
        tag->element = element;
        tag->traits = element_names[element].traits;
    }
}

/* Reads from a tag's name to its ">", and returns NULL if the text ends first. */
INLINE cursor read_tag(cursor open, cursor end, struct token *tag, bool xml) {
    /* The search need not wait for the test of the slash, since no name ends at its first byte. */
    cursor name = open + 1 + (open[1] == '/'), at = skip_word(open + 2, end, '/', '/');
    tag->data = between(name, at);
    tag->element = element_find(tag->data, (size_t)(end - name));
    tag->traits = element_names[tag->element].traits;
    if (tag->element == ELEMENT_OTHER)
        identify_prefixed(tag, end, xml);
    tag->known = 0;
    tag->attribute_count = 0;
    tag->repeats = tag->self_closing = false;
    while (at < end) {
        if (*at == '>')
            return at + 1;
        if (ascii_is_space(*at)) {
            at++;
        } else if (*at == '/') {
            tag->self_closing = ++at < end && *at == '>';
        } else {
            struct tag_attribute attribute;
            at = read_attribute(at, end, &attribute);
            tag->attribute_count++;
            enum attribute kind =
                attribute_find(attribute.name, (size_t)(end - attribute.name.ptr));
            if (kind == ATTRIBUTE_OTHER)
                continue;
            if (tag_has(tag, kind))
                tag->repeats = true;
            else
                tag->attributes[kind] = attribute;
            tag->known |= 1U << kind;
        }
    }
    return NULL;
}

/* The functions from here to read_other take the offset of a token's data, and give its end. */
static size_t read_until(span text, size_t from, span close, struct token *token) {
    size_t found = span_ifind(text, from, close);
    token->closed = found != NO_OFFSET;
    token->data = span_between(text, from, found);
    return token->closed ? found + close.len : text.len;
}

static size_t read_comment(span text, size_t from, struct token *token) {
    token->data = span_sub(text, from, 0);
    if (span_at(text, from) == '>')
        return from + 1;
    if (span_starts(span_from(text, from), SPAN("->")))
        return from + 2;
    for (size_t at = from; (at = span_ifind(text, at, SPAN("--"))) != NO_OFFSET; at++) {
        size_t close = at + 2 + (span_at(text, at + 2) == '!');
        if (span_at(text, close) == '>') {
            token->data = span_between(text, from, at);
            return close + 1;
        }
    }
    span data = span_from(text, from);
    if (span_ends(data, SPAN("--!")))
        data.len -= 3;
    else if (span_ends(data, SPAN("-")))
        data.len -= span_ends(data, SPAN("--")) ? 2 : 1;
    token->data = data;
    return text.len;
}

static size_t read_declaration(const struct tokenizer *tokenizer, size_t from,
                               struct token *token) {
    span text = tokenizer->text, rest = span_from(text, from);
    if (span_starts(rest, SPAN("--")) &&
        !(tokenizer->conditional && span_istarts(rest, SPAN("--[if")))) {
        token->kind = TOKEN_COMMENT;
        return tokenizer->xml ? read_until(text, from + 2, SPAN("-->"), token)
                              : read_comment(text, from + 2, token);
    }
    if ((tokenizer->cdata || tokenizer->xml) && span_starts(rest, SPAN("[CDATA["))) {
        token->kind = TOKEN_CDATA;
        return read_until(text, from + 7, SPAN("]]>"), token);
    }
    if (tokenizer->xml) {
        token->kind = TOKEN_DECLARATION;
        return from;
    }
    if (span_istarts(rest, SPAN("doctype"))) {
        token->kind = TOKEN_DOCTYPE;
        from += 7;
    }
    return read_until(text, from, SPAN(">"), token);
}

/* `from` follows the "<" of anything but a tag. */
static size_t read_other(const struct tokenizer *tokenizer, size_t from, struct token *token) {
    span text = tokenizer->text;
    token->kind = TOKEN_BOGUS_COMMENT;
    if (text.ptr[from] == '!')
        return read_declaration(tokenizer, from + 1, token);
    if (text.ptr[from] == '?')
        return read_until(text, from, tokenizer->xml ? SPAN("?>") : SPAN(">"), token);
    if (text.ptr[from + 1] == '>')
        token->kind = TOKEN_NOTHING;
    return read_until(text, from + 1, SPAN(">"), token);
}

INLINE bool starts_name(unsigned char c, bool xml) {
    return ascii_is_alpha(c) || (xml && (c == '_' || c == ':' || c >= 0x80));
}

void tokenizer_next(struct tokenizer *tokenizer, struct token *token) {
    if (tokenizer->at >= tokenizer->text.len) {
        token->kind = TOKEN_END;
        token->text = token->source = span_from(tokenizer->text, SIZE_MAX);
        return;
    }
    cursor start = tokenizer->text.ptr, end = start + tokenizer->text.len;
    cursor text = start + tokenizer->at, open = text, after = NULL;
    for (;; open++) {
        open = skip_to_byte(open, end, '<');
        bool closing = end - open > 1 && open[1] == '/';
        if (end - open < 2 + closing) {
            open = end;
            break;
        }
        if (starts_name(open[1 + closing], tokenizer->xml)) {
            token->kind = closing ? TOKEN_END_TAG : TOKEN_START_TAG;
            after = read_tag(open, end, token, tokenizer->xml);
            break;
        }
        if (closing || open[1] == '!' || open[1] == '?') {
            after = start + read_other(tokenizer, (size_t)(open + 1 - start), token);
            break;
        }
    }
    if (!after) {
        token->kind = TOKEN_END;
        after = end;
    }
    token->text = between(text, open);
    token->source = between(open, after);
    tokenizer->at = (size_t)(after - start);
}

/* Whether `name` stands at `at` as a whole tag name. */
static bool names_element(span text, size_t at, span name) {
    unsigned char next = span_at(text, at + name.len);
    return (ascii_is_space(next) || next == '/' || next == '>') && name.len &&
           span_istarts(span_from(text, at), name);
}

static bool closes_element(span text, size_t open, span name) {
    return span_at(text, open + 1) == '/' && names_element(text, open + 2, name);
}

size_t raw_text_end(span text, size_t from, span element) {
    for (size_t at = from; (at = span_find_byte(text, at, '<')) != NO_OFFSET; at++)
        if (closes_element(text, at, element))
            return at;
    return text.len;
}

size_t script_data_end(span text, size_t from, span element) {
    enum { PLAIN, ESCAPED, DOUBLE_ESCAPED } state = PLAIN;
    for (size_t at = from;; at++) {
        at = state == PLAIN ? span_find_byte(text, at, '<')
                            : span_skip_to(text, at, '<', '>', '<', '>');
        if (at >= text.len)
            return text.len;
        if (text.ptr[at] == '>') {
            if (text.ptr[at - 1] == '-' && text.ptr[at - 2] == '-')
                state = PLAIN;
        } else if (state == DOUBLE_ESCAPED) {
            if (closes_element(text, at, SPAN("script")))
                state = ESCAPED;
        } else if (closes_element(text, at, element)) {
            return at;
        } else if (state == PLAIN) {
            if (span_starts(span_from(text, at), SPAN("<!--")))
                state = ESCAPED;
        } else if (names_element(text, at + 1, SPAN("script"))) {
            state = DOUBLE_ESCAPED;
        }
    }
}
