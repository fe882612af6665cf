/* Text formats by how they begin. Markup or code further down does not count, because prose may
 * quote it. */
#include "scanner/base/lanes.h"
#include "scanner/content/file/format.h"

enum { WINDOW = 1024 };

static const span html_elements[] = {
#define S SPAN_INIT
    S("html"),
    S("head"),
    S("body"),
    S("script"),
    S("iframe"),
    S("meta"),
    S("title"),
    S("style"),
    S("link"),
    S("base"),
    S("div"),
    S("span"),
    S("p"),
    S("a"),
    S("b"),
    S("i"),
    S("u"),
    S("br"),
    S("hr"),
    S("h1"),
    S("h2"),
    S("h3"),
    S("h4"),
    S("font"),
    S("table"),
    S("img"),
    S("form"),
    S("input"),
    S("button"),
    S("object"),
    S("embed"),
    S("applet"),
    S("frameset"),
    S("frame"),
    S("center"),
    S("pre"),
    S("ul"),
    S("ol"),
    S("video"),
    S("audio"),
    S("details"),
    S("marquee"),
    S("noscript"),
    S("textarea"),
    S("section"),
    S("article"),
    S("main"),
    S("xml"),
    S("hta:application"),
};

/* How scripts begin. A space stands for any white space or none, "_" for some, "*" for a name. */
static const struct opening {
    span pattern;
    enum file_format format;
} openings[] = {
#define JS(pattern) {S(pattern), FILE_JAVASCRIPT}
#define VB(pattern) {S(pattern), FILE_VBSCRIPT}
    JS("function_* ("),
    JS("function ("),
    JS("( function"),
    JS("! function"),
    JS("; ( function"),
    JS("( ( ) =>"),
    JS("var_* ="),
    JS("var_* ;"),
    JS("var_* ,"),
    JS("let_* ="),
    JS("const_* ="),
    JS("\"use strict\""),
    JS("'use strict'"),
    JS("try {"),
    JS("eval("),
    JS("alert("),
    JS("window.* ="),
    JS("window.*.* ="),
    JS("window.*("),
    JS("window.*.*("),
    JS("document.*("),
    JS("document.* ="),
    JS("location.* ="),
    JS("location.*("),
    JS("new_activexobject ("),
    JS("#@~^"),
    VB("option_explicit"),
    VB("on_error_resume_next"),
    VB("set_* = createobject ("),
    VB("set_* = getobject ("),
    VB("set_* = wscript."),
    VB("createobject ("),
    VB("dim_* :"),
    VB("dim_*_set_* ="),
    VB("dim_* , *_set_* ="),
    {S("[internetshortcut]"), FILE_SHORTCUT},
    {S("#!/"), FILE_SHELL},
};

static bool is_word_byte(unsigned c) {
    return ascii_is_alnum(c) || c == '_' || c == '$';
}

static size_t skip_while(span text, size_t at, bool (*test)(unsigned)) {
    while (at < text.len && test(text.ptr[at]))
        at++;
    return at;
}

static span skip_past(span text, span end) {
    return span_trim_start(span_from(text, size_add(span_find(text, 2, end), end.len)));
}

static bool opens_with(span text, span pattern) {
    size_t at = 0;
    for (size_t i = 0; i < pattern.len; i++) {
        unsigned char want = pattern.ptr[i];
        size_t from = at;
        if (want == ' ' || want == '_')
            at = skip_while(text, at, ascii_is_space);
        else if (want == '*')
            at = skip_while(text, at, is_word_byte);
        else
            at += ascii_lower(span_at(text, at)) == want;
        if (at == from && want != ' ')
            return false;
    }
    return true;
}

static enum file_format format_of_code(span text) {
    while (span_starts(text, SPAN("/*")) || span_starts(text, SPAN("//")))
        text = skip_past(text, text.ptr[1] == '*' ? SPAN("*/") : SPAN("\n"));
    text = span_sub(text, 0, WINDOW);
    unsigned char first = ascii_lower(span_at(text, 0));
#pragma GCC unroll 64
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (openings[i].pattern.ptr[0] == first && opens_with(text, openings[i].pattern))
            return openings[i].format;
    return FILE_TEXT;
}

static bool is_name_byte(unsigned c) {
    return ascii_is_alnum(c) || c == ':' || c == '-' || c == '_';
}

/* The name of the tag that `text` starts with. Empty for anything else, such as <a@example.com>. */
static span tag_name(span text) {
    size_t end = skip_while(text, 1, is_name_byte);
    unsigned char next = span_at(text, end);
    bool ends = ascii_is_space(next) || next == '>' || (next == '/' && text.ptr[end - 1] != ':');
    return span_at(text, 0) == '<' && ends ? span_between(text, 1, end) : SPAN("");
}

static enum file_format format_of_root(span name, bool declared_xml) {
    if (span_ieq(name, SPAN("svg")) || span_iends(name, SPAN(":svg")))
        return FILE_SVG;
    if (declared_xml)
        return span_ieq(name, SPAN("html")) ? FILE_XHTML : FILE_XML;
    return span_in(name, html_elements, COUNT_OF(html_elements)) ? FILE_HTML : FILE_UNKNOWN;
}

/* Markup that opens with an element of no known language. */
static enum file_format format_of_elements(span text) {
    span first_tag = span_sub(text, 0, span_find_byte(text, 0, '>'));
    if (span_find(first_tag, 0, SPAN("xmlns")) != NO_OFFSET)
        return FILE_XML;
    for (size_t at = 0; (at = span_find_byte(text, at + 1, '<')) != NO_OFFSET;)
        if (format_of_root(tag_name(span_from(text, at)), false) != FILE_UNKNOWN)
            return FILE_HTML;
    return FILE_UNKNOWN;
}

static enum file_format format_of_markup(span text) {
    bool declared_xml = span_starts(text, SPAN("<?xml"));
    bool commented = false;
    while (span_starts(text, SPAN("<?")) || span_starts(text, SPAN("<!--"))) {
        commented |= text.ptr[1] == '!';
        text = skip_past(text, text.ptr[1] == '!' ? SPAN("-->") : SPAN(">"));
    }
    text = span_sub(text, 0, WINDOW);
    if (span_istarts(text, SPAN("<!doctype"))) {
        span rest = span_trim_start(span_from(text, strlen("<!doctype")));
        span name = span_sub(rest, 0, skip_while(rest, 0, is_name_byte));
        enum file_format format = format_of_root(name, declared_xml);
        bool subset = span_find_byte(rest, 0, '[') < span_find_byte(rest, 0, '>');
        if (format == FILE_HTML && subset)
            return span_ieq(name, SPAN("html")) ? FILE_XHTML : FILE_XML;
        return format == FILE_UNKNOWN ? FILE_XML : format;
    }
    span name = tag_name(text);
    enum file_format format = format_of_root(name, declared_xml);
    if (format == FILE_UNKNOWN && name.len)
        format = format_of_elements(text);
    return format == FILE_UNKNOWN && commented ? FILE_HTML : format;
}

/* Text has these control codes: BS to CR, the shifts and escape of ISO 2022, and EOF. */
LANES_INLINE lane_mask is_binary(lanes bytes, lanes) {
    return lanes_between(bytes, 0, 0x1F) & ~lanes_between(bytes, 8, 0x0F) &
           ~lanes_between(bytes, 0x1A, 0x1B);
}

static bool has_binary_byte(span text) {
    return lanes_find(text, span_skip_plain(text, 0), is_binary) < text.len;
}

static enum file_format format_of_narrow_text(span text) {
    text = span_trim_start(text);
    enum file_format format = span_at(text, 0) == '<' ? format_of_markup(text) : FILE_UNKNOWN;
    if (format != FILE_UNKNOWN)
        return format;
    return has_binary_byte(span_sub(text, 0, WINDOW / 4)) ? FILE_UNKNOWN : format_of_code(text);
}

static enum file_format format_of_utf16(span text, uint16_t (*unit_at)(span, size_t)) {
    unsigned char narrow[WINDOW];
    size_t count = 0;
    for (size_t at = 0; at + 1 < text.len && count < WINDOW; at += 2) {
        uint16_t unit = unit_at(text, at);
        if (count || !ascii_is_space(unit))
            narrow[count++] = unit < 0x80 ? (unsigned char)unit : '?';
    }
    return count ? format_of_narrow_text(span_of(narrow, count)) : FILE_TEXT;
}

enum file_format format_of_text(span bytes) {
    if (span_starts(bytes, SPAN("\xFF\xFE")))
        return format_of_utf16(span_from(bytes, 2), span_le16);
    if (span_starts(bytes, SPAN("\xFE\xFF")))
        return format_of_utf16(span_from(bytes, 2), span_be16);
    if (span_starts(bytes, SPAN("<\0")))
        return format_of_utf16(bytes, span_le16);
    if (span_starts(bytes, SPAN("\0<")))
        return format_of_utf16(bytes, span_be16);
    while (span_starts(bytes, SPAN("\xEF\xBB\xBF")))
        bytes = span_from(bytes, 3);
    return format_of_narrow_text(bytes);
}
