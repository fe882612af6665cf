#include "scanner/base/utf8.h"

#include "scanner/base/lanes.h"

#include <stdio.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

enum { ESCAPE_SIZE = 12 };

int32_t utf8_next(span text, size_t *at) {
    span window = span_sub(text, *at, U8_MAX_LENGTH);
    int32_t used = 0, code_point = -1;
    if (window.len)
        U8_NEXT(window.ptr, used, (int32_t)window.len, code_point);
    *at += code_point < 0 ? 1 : (size_t)used;
    return code_point;
}

size_t utf8_find_invalid(span text) {
    for (size_t at = 0; (at = span_skip_ascii(text, at)) < text.len;) {
        /* A single blank between words is not worth a search. */
        while (at < text.len && (text.ptr[at] >= 0x80 || span_at(text, at + 1) >= 0x80)) {
            size_t start = at;
            UChar32 code_point;
            U8_NEXT(text.ptr, at, text.len, code_point);
            if (code_point < 0)
                return start;
        }
    }
    return NO_OFFSET;
}

span utf8_prefix(span text, size_t max) {
    size_t end = size_min(max, text.len);
    for (int i = 1; i < U8_MAX_LENGTH && end > 0 && U8_IS_TRAIL(span_at(text, end)); i++)
        end--;
    return span_sub(text, 0, end);
}

void utf8_add_valid(struct buf *out, span text) {
    for (size_t bad; (bad = utf8_find_invalid(text)) != NO_OFFSET;) {
        buf_add(out, span_sub(text, 0, bad));
        buf_add_code_point(out, 0xfffd);
        text = span_from(text, bad + 1);
    }
    buf_add(out, text);
}

bool utf8_is_invisible(int32_t code_point) {
    enum { BRAILLE_BLANK = 0x2800, NO_BREAK_SPACE = 0xa0, SOFT_HYPHEN = 0xad, FIRST_MARK = 0x300 };
    if (code_point >= NO_BREAK_SPACE && code_point < FIRST_MARK)
        return code_point == SOFT_HYPHEN;
    return (U_GET_GC_MASK(code_point) &
            (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) ||
           u_hasBinaryProperty(code_point, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) ||
           code_point == BRAILLE_BLANK || (code_point & 0xfffe) == 0xfffe;
}

/* The next character as it is shown: itself, or an escape written into `escape`. */
static span next_visible(span text, size_t *at, char *escape) {
    size_t start = *at;
    int32_t code_point = utf8_next(text, at);
    if ((code_point >= ' ' && code_point <= '~') ||
        (code_point > 0x7f && !utf8_is_invisible(code_point)))
        return span_between(text, start, *at);
    if (code_point == '\t' || code_point == '\n' || code_point == '\r')
        return code_point == '\t' ? SPAN("\\t") : code_point == '\n' ? SPAN("\\n") : SPAN("\\r");
    if (code_point < 0x80)
        snprintf(escape, ESCAPE_SIZE, "\\x%02x", text.ptr[start]);
    else if (code_point <= 0xffff)
        snprintf(escape, ESCAPE_SIZE, "\\u%04x", (unsigned)code_point);
    else
        snprintf(escape, ESCAPE_SIZE, "\\U%08x", (unsigned)code_point);
    return span_cstr(escape);
}

void utf8_add_visible(struct buf *out, span text) {
    char escape[ESCAPE_SIZE];
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        at = lanes_find(text, at, lanes_unprintable);
        buf_add(out, at > start ? span_between(text, start, at) : next_visible(text, &at, escape));
    }
}

const char *utf8_quote(char *storage, span text) {
    static const char cut[] = "...\"";
    char escape[ESCAPE_SIZE];
    size_t len = 0;
    storage[len++] = '"';
    for (size_t at = 0; at < text.len;) {
        span fitting = span_sub(text, at, QUOTE_SIZE - sizeof cut - len);
        size_t plain = lanes_find(fitting, 0, lanes_unprintable);
        memcpy(storage + len, fitting.ptr, plain);
        len += plain;
        if ((at += plain) == text.len)
            break;
        span shown = next_visible(text, &at, escape);
        if (len + shown.len + sizeof cut > QUOTE_SIZE) {
            memcpy(storage + len, cut, sizeof cut);
            return storage;
        }
        memcpy(storage + len, shown.ptr, shown.len);
        len += shown.len;
    }
    memcpy(storage + len, "\"", 2);
    return storage;
}
