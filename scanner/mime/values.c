/* Looking up parameters, and turning their values and those of fields into text. */
#include "scanner/base/charset.h"
#include "scanner/base/lanes.h"
#include "scanner/mime/encoded_word.h"
#include "scanner/mime/lexer.h"
#include "scanner/mime/mime.h"

const struct mime_param *mime_param(struct mime_params params, span name) {
    const struct mime_param *fallback = NULL;
    for (size_t i = 0; i < params.count; i++) {
        const struct mime_param *param = &params.items[i];
        if (!span_eq(param->name, name))
            continue;
        /* Readers that know no RFC 2231 still split multiparts, so there the plain form wins. */
        if ((param->form == PARAM_PLAIN) == span_eq(param->name, SPAN("boundary")))
            return param;
        fallback = fallback ? fallback : param;
    }
    return fallback;
}

static void add_text(struct buf *out, span charset, span octets) {
    const char *canonical = charset.len ? charset_canonical(charset) : NULL;
    charset_decode(out, canonical ? canonical : "UTF-8", octets);
}

/* Writers split characters between words, so adjacent words of one charset are joined first. */
static void add_decoded_words(struct buf *out, span value) {
    struct buf octets = buf_on(out->arena);
    struct encoded_word word, previous = {0};
    for (; encoded_word_find(value, previous.end, &word); previous = word) {
        span between = span_between(value, previous.end, word.start);
        bool adjacent = previous.end && !span_trim(between).len;
        if (!adjacent || !span_ieq(word.charset, previous.charset) ||
            span_ends(buf_span(&octets), SPAN("\x1b(B"))) {
            add_text(out, previous.charset, buf_span(&octets));
            octets.len = 0;
        }
        if (!adjacent)
            utf8_add_valid(out, between);
        encoded_word_decode(&octets, &word);
    }
    add_text(out, previous.charset, buf_span(&octets));
    utf8_add_valid(out, span_from(value, previous.end));
    buf_free(&octets);
}

LANES_INLINE lane_mask may_need_decoding(lanes bytes, lanes next) {
    return lanes_unprintable(bytes, next) | (bytes == '?');
}

static bool is_its_own_text(span value) {
    return lanes_find(value, 0, may_need_decoding) == value.len;
}

static span text_of(struct arena *arena, span charset, span value) {
    struct encoded_word word;
    if (!charset.len && (is_its_own_text(value) || (!encoded_word_find(value, 0, &word) &&
                                                    utf8_find_invalid(value) == NO_OFFSET)))
        return value;
    struct buf text = buf_on(arena);
    if (charset.len)
        add_text(&text, charset, value);
    else
        add_decoded_words(&text, value);
    return buf_span(&text);
}

span mime_field_text(struct arena *arena, span value) {
    value = span_trim(value);
    return is_its_own_text(value) ? value : text_of(arena, NO_SPAN, lex_unfold(arena, value));
}

span mime_param_text(struct arena *arena, const struct mime_param *param) {
    return param ? text_of(arena, param->charset, param->value) : NO_SPAN;
}
