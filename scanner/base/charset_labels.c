/* The charset labels that content carries in itself. */
#include "scanner/base/charset.h"

enum { PRESCAN_LENGTH = 1024 };

const char *charset_from_bom(span bytes, size_t *bom_length) {
    static const struct {
        span mark;
        const char *canonical;
    } marks[] = {
        {SPAN_INIT("\xef\xbb\xbf"), "UTF-8"},
        {SPAN_INIT("\xff\xfe"), "UTF-16LE"},
        {SPAN_INIT("\xfe\xff"), "UTF-16BE"},
    };
    *bom_length = 0;
    for (size_t i = 0; span_at(bytes, 0) >= 0xef && i < COUNT_OF(marks); i++) {
        if (span_starts(bytes, marks[i].mark)) {
            *bom_length = marks[i].mark.len;
            return marks[i].canonical;
        }
    }
    return NULL;
}

/* A quoted value, or a bare one up to white space or `stop`. */
static span read_value(span text, size_t *at, unsigned char stop) {
    size_t start = span_skip_space(text, *at), end = start;
    unsigned char quote = span_at(text, start);
    if (quote == '"' || quote == '\'') {
        end = span_find_byte(text, start + 1, quote);
        *at = size_min(size_add(end, 1), text.len);
        return end == NO_OFFSET ? NO_SPAN : span_between(text, start + 1, end);
    }
    while (end < text.len && !ascii_is_space(text.ptr[end]) && text.ptr[end] != stop)
        end++;
    *at = end;
    return span_between(text, start, end);
}

/* The offset after the next `name=`, or NO_OFFSET. */
static size_t after_setting(span text, size_t at, span name) {
    while ((at = span_ifind(text, at, name)) != NO_OFFSET) {
        at = span_skip_space(text, at + name.len);
        if (span_at(text, at) == '=')
            return at + 1;
    }
    return NO_OFFSET;
}

/* The value of the first `name=` in `text`. */
static span find_setting(span text, span name) {
    size_t at = after_setting(text, 0, name);
    return at == NO_OFFSET ? NO_SPAN : read_value(text, &at, ';');
}

span charset_next_named(span text, size_t *at) {
    size_t start = after_setting(text, *at, SPAN("charset"));
    if (start == NO_OFFSET)
        return NO_SPAN;
    for (unsigned char c; ascii_is_space(c = span_at(text, start)) || c == '"' || c == '\'';)
        start++;
    *at = start;
    for (unsigned char c; ascii_is_alnum(c = span_at(text, *at)) || c == '-' || c == '_';)
        ++*at;
    return span_between(text, start, *at);
}

static bool read_attribute(span text, size_t *at, span *name, span *value) {
    while (ascii_is_space(span_at(text, *at)) || span_at(text, *at) == '/')
        ++*at;
    if (*at >= text.len || text.ptr[*at] == '>')
        return false;
    size_t start = (*at)++;
    for (unsigned char c; *at < text.len; ++*at)
        if (ascii_is_space(c = text.ptr[*at]) || c == '=' || c == '/' || c == '>')
            break;
    *name = span_between(text, start, *at);
    *value = NO_SPAN;
    *at = span_skip_space(text, *at);
    if (span_at(text, *at) == '=') {
        ++*at;
        *value = read_value(text, at, '>');
    }
    return true;
}

/* Reads a tag's attributes, and gives the charset that they would name on a meta element. */
static span charset_of_tag(span text, size_t *at) {
    span charset = NO_SPAN, content = NO_SPAN, name, value;
    bool pragma = false;
    while (read_attribute(text, at, &name, &value)) {
        if (span_ieq(name, SPAN("charset")) && !charset.ptr)
            charset = value;
        else if (span_ieq(name, SPAN("content")) && !content.ptr)
            content = value;
        else if (span_ieq(name, SPAN("http-equiv")))
            pragma = pragma || span_ieq(value, SPAN("content-type"));
    }
    return span_trim(charset.ptr || !pragma ? charset : find_setting(content, SPAN("charset")));
}

span charset_from_meta_in(span text) {
    if (!span_icontains(text, SPAN("charset")))
        return NO_SPAN;
    for (size_t at = 0; (at = span_find_byte(text, at, '<')) != NO_OFFSET;) {
        if (span_starts(span_from(text, at), SPAN("<!--"))) {
            at = span_find(text, at + 2, SPAN("-->"));
            continue;
        }
        size_t start = ++at;
        if (!ascii_is_alpha(span_at(text, start)))
            continue;
        for (unsigned char c; at < text.len; at++)
            if (ascii_is_space(c = text.ptr[at]) || c == '/' || c == '>')
                break;
        bool is_meta = span_ieq(span_between(text, start, at), SPAN("meta"));
        span charset = charset_of_tag(text, &at);
        if (is_meta && charset.len)
            return charset;
    }
    return NO_SPAN;
}

span charset_from_meta(span bytes) {
    return charset_from_meta_in(span_sub(bytes, 0, PRESCAN_LENGTH));
}

static span head_after_bom(span bytes) {
    size_t bom_length;
    charset_from_bom(bytes, &bom_length);
    return span_from(bytes, bom_length);
}

span charset_from_xml_declaration(span bytes) {
    span head = head_after_bom(bytes);
    if (!span_starts(head, SPAN("<?xml")))
        return NO_SPAN;
    return find_setting(span_cut(&head, '>'), SPAN("encoding"));
}

span charset_from_css_rule(span bytes) {
    span head = head_after_bom(bytes);
    size_t at = sizeof "@charset";
    return span_starts(head, SPAN("@charset \"")) ? read_value(head, &at, ';') : NO_SPAN;
}
