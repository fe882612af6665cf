#include "scanner/content/url/split.h"

#include "scanner/base/simd.h"

span url_clean(struct arena *arena, span text) {
    while (text.len && text.ptr[0] <= ' ')
        text = span_from(text, 1);
    while (text.len && text.ptr[text.len - 1] <= ' ')
        text.len--;
    if (span_skip_to(text, 0, '\t', '\n', '\r', '\r') == text.len)
        return text;
    unsigned char *copy = arena_bytes(arena, text.len);
    if (!copy)
        return SPAN("");
    size_t len = 0;
    for (size_t at = 0; at < text.len;) {
        size_t stop = span_skip_to(text, at, '\t', '\n', '\r', '\r');
        memcpy(copy + len, text.ptr + at, stop - at);
        len += stop - at;
        at = stop + 1;
    }
    return span_of(copy, len);
}

bool url_scheme_is_web(span scheme) {
    return span_ieq(scheme, SPAN("https")) || span_ieq(scheme, SPAN("http")) ||
           span_ieq(scheme, SPAN("ftp")) || span_ieq(scheme, SPAN("wss")) ||
           span_ieq(scheme, SPAN("ws"));
}

size_t url_scheme_length(span url) {
    if (span_starts(url, SPAN("https:")) || span_starts(url, SPAN("http:")))
        return url.ptr[4] == ':' ? 4 : 5;
    if (!ascii_is_alpha(span_at(url, 0)))
        return 0;
    size_t at = 1;
    while (at < url.len && (ascii_is_alnum(url.ptr[at]) || url.ptr[at] == '+' ||
                            url.ptr[at] == '-' || url.ptr[at] == '.'))
        at++;
    return span_at(url, at) == ':' ? at : 0;
}

static size_t count_slashes(span text) {
    size_t count = 0;
    while (ascii_is_slash(span_at(text, count)))
        count++;
    return count;
}

/* "C:", "C|" or "C%3A" */
static bool starts_with_drive(span text) {
    return ascii_is_alpha(span_at(text, 0)) &&
           (span_at(text, 1) == ':' || span_at(text, 1) == '|' ||
            span_istarts(span_from(text, 1), SPAN("%3a")));
}

static span without_port(span host) {
    size_t bracket = span_at(host, 0) == '[' ? span_find_byte(host, 0, ']') : 0;
    return span_sub(host, 0, span_find_byte(host, bracket, ':'));
}

static void split_authority(struct url_parts *parts, span text) {
    size_t end = span_skip_to(text, 0, '/', '\\', '?', '#');
    span authority = span_sub(text, 0, end);
    size_t at_sign = span_rfind_byte(authority, '@');
    if (at_sign != NO_OFFSET) {
        parts->user = span_sub(authority, 0, at_sign);
        authority = span_from(authority, at_sign + 1);
    }
    parts->host = without_port(authority);
    parts->rest = span_from(text, end);
}

/* `text` follows the two slashes. WebDAV adds "@SSL" and "@port" to the host, and "?\UNC\" is the
 * long form of the same path. Other paths under "?" and "." name local devices. */
static void split_share(struct url_parts *parts, span text) {
    unsigned char first = span_at(text, 0);
    if ((first == '?' || first == '.') && ascii_is_slash(span_at(text, 1))) {
        if (!span_istarts(span_from(text, 2), SPAN("unc")) || !ascii_is_slash(span_at(text, 5)))
            return;
        text = span_from(text, 6);
    }
    parts->drive = starts_with_drive(text);
    if (parts->drive)
        return;
    size_t end = span_skip_to(text, 0, '/', '\\', '?', '#');
    end = size_min(end, span_ifind(span_sub(text, 0, end), 0, SPAN("%5c")));
    span authority = span_sub(text, 0, end);
    parts->host = without_port(span_cut(&authority, '@'));
    parts->rest = span_from(text, end);
}

/* Three slashes begin a local path. Windows reads four or more as a UNC path again. */
static void split_file(struct url_parts *parts) {
    size_t slashes = count_slashes(parts->rest);
    span text = span_from(parts->rest, slashes);
    if (slashes == 2 || slashes >= 4)
        split_share(parts, text);
    else if (span_istarts(text, SPAN("%5c%5c")))
        split_share(parts, span_from(text, 6));
    else
        parts->drive = starts_with_drive(text);
}

struct url_parts url_split(span url) {
    size_t length = url_scheme_length(url);
    struct url_parts parts = {.rest = url, .drive = length == 1};
    if (length > 1) {
        parts.scheme = span_sub(url, 0, length);
        parts.rest = span_from(url, length + 1);
    }
    size_t slashes = count_slashes(parts.rest);
    if (url_scheme_is_web(parts.scheme)) {
        split_authority(&parts, span_from(parts.rest, slashes));
    } else if (span_ieq(parts.scheme, SPAN("file"))) {
        split_file(&parts);
    } else if (slashes >= 2 && !parts.scheme.len && url.ptr[0] == '\\') {
        parts.unc = true;
        split_share(&parts, span_from(url, slashes));
    } else if (slashes >= 2) {
        split_authority(&parts, span_from(parts.rest, parts.scheme.len ? 2 : slashes));
    }
    return parts;
}
