#include "reports/writers/display.h"

#include <unicode/uchar.h>

enum { EXCERPT_BEFORE = 60, EXCERPT_WIDTH = 100 };

void add_string(struct buf *out, const char *text) {
    buf_add(out, span_cstr(text));
}

static void add_ellipsis_if(struct buf *out, bool cut) {
    if (cut)
        buf_add(out, SPAN("…"));
}

void add_visible(struct buf *out, span text, size_t max) {
    span shown = utf8_prefix(text, max);
    utf8_add_visible(out, shown);
    add_ellipsis_if(out, shown.len < text.len);
}

void add_defanged_name(struct buf *out, span name, size_t max) {
    span shown = utf8_prefix(name, max);
    size_t copied = 0;
    for (size_t at = 0; at < shown.len; at++) {
        if (shown.ptr[at] == '.' || shown.ptr[at] == '@') {
            utf8_add_visible(out, span_between(shown, copied, at));
            buf_add(out, shown.ptr[at] == '.' ? SPAN("[.]") : SPAN("[@]"));
            copied = at + 1;
        }
    }
    utf8_add_visible(out, span_from(shown, copied));
    add_ellipsis_if(out, shown.len < name.len);
}

static bool ends_host(unsigned char c) {
    return c <= ' ' || strchr("/\\?#\"'<>(),;", c);
}

/* How many bytes from `at` announce a host, and what to show in their place. */
static size_t link_opening(span whole, size_t at, span *shown) {
    static const span openings[][2] = {
        {SPAN_INIT("http://"), SPAN_INIT("hxxp://")},
        {SPAN_INIT("https://"), SPAN_INIT("hxxps://")},
        {SPAN_INIT("ftp://"), SPAN_INIT("fxp://")},
        {SPAN_INIT("://"), SPAN_INIT("[:]//")},
        {SPAN_INIT("www."), SPAN_INIT("www[.]")},
        {SPAN_INIT("mailto:"), SPAN_INIT("mailto[:]")},
    };
    span text = span_from(whole, at);
    if (text.ptr[0] == '@' && at && ascii_is_alnum(whole.ptr[at - 1])) {
        *shown = SPAN("[@]");
        return 1;
    }
    unsigned char first = ascii_lower(text.ptr[0]);
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (first == openings[i][0].ptr[0] && span_istarts(text, openings[i][0])) {
            *shown = openings[i][1];
            return openings[i][0].len;
        }
    }
    /* A URL without a scheme, or a UNC path. */
    *shown = span_sub(text, 0, 2);
    return span_eq(*shown, SPAN("//")) || span_eq(*shown, SPAN("\\\\")) ? 2 : 0;
}

void add_defanged(struct buf *out, span text, size_t max) {
    span shown = utf8_prefix(text, max);
    size_t copied = 0;
    for (size_t at = 0; at < shown.len;) {
        span opening;
        size_t length = link_opening(shown, at, &opening);
        if (!length) {
            at++;
            continue;
        }
        utf8_add_visible(out, span_between(shown, copied, at));
        buf_add(out, opening);
        size_t host = at += length;
        while (at < shown.len && !ends_host(shown.ptr[at]) &&
               !span_starts(span_from(shown, at), SPAN(":/")))
            at++;
        add_defanged_name(out, span_between(shown, host, at), WHOLE);
        copied = at;
    }
    utf8_add_visible(out, span_from(shown, copied));
    add_ellipsis_if(out, shown.len < text.len);
}

void add_number(struct buf *out, size_t number) {
    if (number >= 1000)
        add_number(out, number / 1000);
    buf_printf(out, number >= 1000 ? ",%03zu" : "%zu", number % 1000);
}

void add_count(struct buf *out, size_t count, const char *noun) {
    add_number(out, count);
    buf_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}

void add_size(struct buf *out, size_t size) {
    if (size < 1024) {
        buf_printf(out, "%zu B", size);
        return;
    }
    const char *unit = "KMGT";
    for (; size >= 1024 * 1024 && unit[1]; unit++)
        size /= 1024;
    size_t tenths = (size * 10 + 512) / 1024;
    buf_printf(out, "%zu.%zu %ciB", tenths / 10, tenths % 10, *unit);
}

static span entity_for(unsigned char c) {
    switch (c) {
    case '&':
        return SPAN("&amp;");
    case '<':
        return SPAN("&lt;");
    case '>':
        return SPAN("&gt;");
    case '"':
        return SPAN("&quot;");
    case '\'':
        return SPAN("&#39;");
    default:
        return NO_SPAN;
    }
}

void escape_markup(struct buf *out, size_t start) {
    size_t growth = 0;
    for (size_t at = start; at < out->len; at++)
        growth += size_max(entity_for(out->ptr[at]).len, 1) - 1;
    if (!growth)
        return;
    if (!buf_reserve(out, growth)) {
        out->len = start;
        return;
    }
    size_t from = out->len, to = out->len += growth;
    while (from > start) {
        span entity = entity_for(out->ptr[--from]);
        if (entity.ptr)
            memcpy(out->ptr + (to -= entity.len), entity.ptr, entity.len);
        else
            out->ptr[--to] = out->ptr[from];
    }
}

static size_t character_width(int32_t c) {
    if (c < 0x300)
        return 1;
    if (u_charType(c) == U_NON_SPACING_MARK)
        return 0;
    int width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

size_t width_since(const struct buf *out, size_t start) {
    span text = span_from(buf_span(out), start);
    size_t width = 0;
    for (size_t at = 0; at < text.len;)
        width += character_width(utf8_next(text, &at));
    return width;
}

void add_spaces(struct buf *out, size_t count) {
    while (count--)
        buf_add_byte(out, ' ');
}

void pad_to(struct buf *out, size_t start, size_t width) {
    add_spaces(out, width - size_min(width, width_since(out, start)));
}

struct excerpt excerpt_at(span input, size_t offset) {
    offset = size_min(offset, input.len);
    size_t start = offset;
    while (start && offset - start < EXCERPT_WIDTH && input.ptr[start - 1] != '\n')
        start--;
    bool cut_before = offset - start == EXCERPT_WIDTH;
    if (cut_before) {
        start = offset - EXCERPT_BEFORE;
        while (start < offset && (input.ptr[start] & 0xC0) == 0x80)
            start++;
    }

    span rest = span_from(input, offset);
    span after = utf8_prefix(rest, EXCERPT_WIDTH + 20 - (offset - start));
    size_t end = span_find_byte(after, 0, '\n');
    bool cut_after = end == NO_OFFSET && after.len < rest.len;
    if (end != NO_OFFSET)
        after.len = end - (end && after.ptr[end - 1] == '\r');
    return (struct excerpt){span_between(input, start, offset), after, cut_before, cut_after};
}

void set_style(struct screen screen, enum style style) {
    static const char *const codes[] = {
        [STYLE_PLAIN] = "0",   [STYLE_BOLD] = "1",      [STYLE_FAINT] = "2",
        [STYLE_RED] = "1;31",  [STYLE_YELLOW] = "1;33", [STYLE_MAGENTA] = "1;35",
        [STYLE_CYAN] = "1;36", [STYLE_GREEN] = "1;32",  [STYLE_MARKED] = "1;4",
    };
    if (screen.colour)
        buf_printf(screen.out, "\033[%sm", codes[style]);
}

void add_styled(struct screen screen, enum style style, const char *text) {
    set_style(screen, style);
    add_string(screen.out, text);
    set_style(screen, STYLE_PLAIN);
}

enum style severity_style(enum severity severity) {
    if (severity >= SEVERITY_HIGH)
        return STYLE_RED;
    return severity == SEVERITY_MEDIUM ? STYLE_YELLOW : STYLE_CYAN;
}

enum style standing_style(enum standing standing) {
    static const enum style styles[STANDINGS] = {[VERDICT_CLEAN] = STYLE_GREEN,
                                                 [VERDICT_INCOMPLETE] = STYLE_MAGENTA,
                                                 [VERDICT_SUSPICIOUS] = STYLE_YELLOW,
                                                 [VERDICT_DANGEROUS] = STYLE_RED};
    return styles[standing];
}
