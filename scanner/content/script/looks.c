#include "scanner/content/script/looks.h"

#include "scanner/content/script/lexer.h"
#include "scanner/content/url/host.h"
#include "scanner/content/url/split.h"

enum { SAMPLE = 256, LONGEST_SCHEME = 32 };

bool is_printable(span text) {
    text = span_sub(text, 0, SAMPLE);
    size_t others = 0;
    for (size_t at = 0; at < text.len; at++)
        others += (text.ptr[at] < ' ' && !ascii_is_space(text.ptr[at])) || text.ptr[at] > '~';
    return text.len && others <= text.len / 16;
}

static bool has_handler(span tag) {
    for (size_t at = 0; (at = span_find_byte(tag, at, '=')) != NO_OFFSET; at++) {
        span name = script_word_before(tag, script_skip_back(tag, at));
        if (span_istarts(name, SPAN("on")))
            return true;
    }
    return false;
}

bool has_active_markup(span text) {
    static const span elements[] = {SPAN_INIT("script"), SPAN_INIT("iframe"), SPAN_INIT("frame"),
                                    SPAN_INIT("object"), SPAN_INIT("embed"),  SPAN_INIT("applet"),
                                    SPAN_INIT("form"),   SPAN_INIT("meta"),   SPAN_INIT("hta"),
                                    SPAN_INIT("xml"),    SPAN_INIT("base")};
    for (size_t at = 0; (at = span_find_byte(text, at, '<')) != NO_OFFSET;) {
        size_t name_end = ++at;
        while (ascii_is_alpha(span_at(text, name_end)))
            name_end++;
        span tag = span_between(text, at, span_find_byte(text, at, '<'));
        if (span_in(span_between(text, at, name_end), elements, COUNT_OF(elements)) ||
            (name_end > at && (has_handler(tag) || span_find(tag, 0, SPAN("\\\\")) != NO_OFFSET ||
                               span_find(tag, 0, SPAN("file:")) != NO_OFFSET)))
            return true;
    }
    return false;
}

bool may_link_or_run(span text) {
    span tags = span_from(text, span_find_byte(text, 0, '<'));
    return span_skip_to(tags, 0, ':', '&', '\\', '\\') < tags.len ||
           span_find(tags, 0, SPAN("//")) != NO_OFFSET || has_handler(tags);
}

bool has_call(span text) {
    for (size_t at = 1; (at = span_find_byte(text, at, '(')) != NO_OFFSET; at++)
        if (is_word_char(text.ptr[at - 1]) || text.ptr[at - 1] == ']')
            return true;
    return false;
}

static bool has_listed_scheme(const struct analysis *analysis, span url) {
    size_t count = 0;
    const span *prefixes = analysis->host->list(analysis, SPAN("script-url-prefixes"), &count);
    for (size_t i = 0; i < count; i++)
        if (url.len > prefixes[i].len && span_istarts(url, prefixes[i]))
            return true;
    return false;
}

bool looks_like_url(const struct analysis *analysis, span text) {
    if (span_skip_to(span_sub(text, 0, LONGEST_SCHEME), 0, ':', '/', '\\', '\\') >=
        size_min(text.len, LONGEST_SCHEME))
        return false;
    struct url_parts parts = url_split(text);
    if (!parts.host.len)
        return parts.scheme.len && span_find_byte(parts.rest, 0, '/') != NO_OFFSET &&
               has_listed_scheme(analysis, text);
    if (url_scheme_is_web(parts.scheme) && span_skip_to(text, 0, ' ', '\n', '<', '"') < text.len)
        return false;
    const struct host *host = host_read(analysis, parts.host);
    if (host->kind == HOST_NONE || host->kind == HOST_SINGLE_LABEL)
        return has_listed_scheme(analysis, text);
    return parts.scheme.len || host->listed ||
           (parts.unc && span_at(parts.rest, 0) == '\\' && !host->disguised_ip);
}
