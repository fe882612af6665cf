#include "scanner/conformance/uri.h"

#include "scanner/base/codec.h"
#include "scanner/base/lanes.h"
#include "scanner/content/url/split.h"

#include <uriparser/Uri.h>

span uri_scheme(span text) {
    size_t length = url_scheme_length(text);
    return length ? span_of(text.ptr, length) : NO_SPAN;
}

span uri_without_fragment(span text) {
    return span_sub(text, 0, span_find_byte(text, 0, '#'));
}

struct uri uri_split(span text) {
    span scheme = uri_scheme(text), authority = NO_SPAN;
    size_t at = scheme.len ? scheme.len + 1 : 0;
    if (span_starts(span_from(text, at), SPAN("//"))) {
        size_t end = span_skip_to(text, at + 2, '/', '?', '?', '?');
        authority = span_between(text, at + 2, end);
        at = end;
    }
    size_t query = span_find_byte(text, at, '?');
    return (struct uri){scheme, authority, span_between(text, at, query),
                        query == NO_OFFSET ? NO_SPAN : span_from(text, query + 1)};
}

span uri_userinfo(const struct uri *uri) {
    size_t at = span_rfind_byte(uri->authority, '@');
    return at == NO_OFFSET ? NO_SPAN : span_sub(uri->authority, 0, at);
}

span uri_host(const struct uri *uri) {
    span userinfo = uri_userinfo(uri);
    span host = span_from(uri->authority, userinfo.ptr ? userinfo.len + 1 : 0);
    return span_ends(host, SPAN("]")) ? host : span_sub(host, 0, span_rfind_byte(host, ':'));
}

span uri_file_name(span text) {
    span path = uri_split(text).path;
    span name = span_from(path, span_rfind_byte(path, '/') + 1);
    return name.len ? name : NO_SPAN;
}

LANES_INLINE lane_mask may_open_dot_segment_in_path(lanes bytes, lanes next) {
    return (bytes == '/') & (next == '.');
}

LANES_INLINE lane_mask may_open_dot_segment(lanes bytes, lanes next) {
    return ((bytes == '/') | (bytes == ':')) & (next == '.');
}

bool uri_is_resolved(span absolute) {
    return lanes_find(absolute, 0, may_open_dot_segment) == absolute.len;
}

/* §5.2.4, in place, on the path that starts at `start` and ends the buffer. */
static void remove_dot_segments(struct buf *out, size_t start) {
    span rest = span_from(buf_span(out), start);
    if (!rest.len)
        return;
    unsigned char *path = out->ptr + start;
    size_t len = 0;
    while (rest.len) {
        bool rooted = rest.ptr[0] == '/';
        span name = span_sub(rest, rooted, strlen("../"));
        size_t dots = span_at(name, 0) != '.' ? 0 : span_at(name, 1) != '.' ? 1 : 2;
        if (!dots || (dots < name.len && name.ptr[dots] != '/')) {
            span plain = span_sub(rest, 0, lanes_find(rest, 1, may_open_dot_segment_in_path));
            if (path + len != plain.ptr)
                memmove(path + len, plain.ptr, plain.len);
            len += plain.len;
            rest = span_from(rest, plain.len);
            continue;
        }
        rest = span_from(rest, dots + 1);
        while (rooted && dots == 2 && len > 0 && path[--len] != '/')
            continue;
        if (rooted && !rest.len)
            path[len++] = '/';
    }
    out->len = start + len;
}

static void add_directory(struct buf *out, const struct uri *base) {
    size_t slash = span_rfind_byte(base->path, '/');
    if (slash != NO_OFFSET)
        buf_add(out, span_sub(base->path, 0, slash + 1));
    else if (base->authority.ptr)
        buf_add_byte(out, '/');
}

void uri_resolve(struct buf *out, const struct uri *base, span reference) {
    struct uri target = uri_split(reference);
    bool local = !target.scheme.ptr && !target.authority.ptr;
    buf_add(out, target.scheme.ptr ? target.scheme : base->scheme);
    buf_add_byte(out, ':');
    span authority = local ? base->authority : target.authority;
    if (authority.ptr) {
        buf_add(out, SPAN("//"));
        buf_add(out, authority);
    }
    if (local && !target.path.len) {
        buf_add(out, base->path);
        target.query = target.query.ptr ? target.query : base->query;
    } else {
        size_t start = out->len;
        if (local && target.path.ptr[0] != '/')
            add_directory(out, base);
        buf_add(out, target.path);
        remove_dot_segments(out, start);
    }
    if (target.query.ptr) {
        buf_add_byte(out, '?');
        buf_add(out, target.query);
    }
}

/* What is forbidden, or allowed only in some places: all but !$&'()*+,-./:;=?@_~ and alphanumerics.
 */
LANES_INLINE lane_mask needs_a_look(lanes bytes, lanes) {
    return ~lanes_between(bytes, '!', '~') | lanes_between(bytes, '"', '#') | (bytes == '%') |
           ((bytes | 2) == '>') | lanes_between(bytes, '[', '^') | (bytes == '`') |
           lanes_between(bytes, '{', '}');
}

bool uri_allows(unsigned char c) {
    return !needs_a_look((lanes){c}, (lanes){0})[0] || c == '%' || c == '#' || c == '[' || c == ']';
}

static const char *character_fault(span text, size_t at, bool any_octet) {
    unsigned char c = text.ptr[at];
    if (c == '%' &&
        (ascii_hex_value(span_at(text, at + 1)) < 0 || ascii_hex_value(span_at(text, at + 2)) < 0))
        return "a \"%\" lacks its two hex digits";
    if (any_octet || uri_allows(c))
        return NULL;
    if (ascii_is_space(c))
        return "it holds white space";
    return c > 127 ? "it holds a non-ASCII character" : "it holds a character that no URI may hold";
}

struct fault uri_check_characters(span text) {
    for (size_t at = 0; (at = lanes_find(text, at, needs_a_look)) < text.len; at++) {
        const char *cause = character_fault(text, at, false);
        if (cause)
            return (struct fault){cause, at};
    }
    return (struct fault){0};
}

static bool is_ip_literal(span host) {
    char text[64] = "//";
    if (host.len > sizeof text - 2)
        return false;
    memcpy(text + 2, host.ptr, host.len);
    UriUriA parsed;
    int result = uriParseSingleUriExA(&parsed, text, text + 2 + host.len, NULL);
    if (result == URI_SUCCESS)
        uriFreeUriMembersA(&parsed);
    return result != URI_ERROR_SYNTAX;
}

/* Offsets count from the start of the authority. */
static struct fault check_authority(const struct uri *uri, span host) {
    size_t start = span_offset(uri->authority, host), end = start + host.len;
    size_t at = span_find_byte(uri_userinfo(uri), 0, '@');
    if (at != NO_OFFSET)
        return (struct fault){"the user name holds an \"@\"", at};
    if (span_at(host, 0) == '[' && !is_ip_literal(host))
        return (struct fault){"the host is no IP address, though it is in brackets", start};
    size_t colon = span_at(host, 0) == '[' ? NO_OFFSET : span_find_byte(host, 0, ':');
    size_t port = (colon == NO_OFFSET ? end : start + colon) + 1;
    for (at = port; at < uri->authority.len; at++)
        if (!ascii_is_digit(uri->authority.ptr[at]))
            return (struct fault){"the port is not a number", port};
    return (struct fault){0};
}

static struct fault check_structure(span text, const struct uri *uri, span host) {
    if (uri->authority.ptr) {
        struct fault fault = check_authority(uri, host);
        fault.offset += span_offset(text, uri->authority);
        return fault;
    }
    size_t at = span_skip_to(uri->path, 0, ':', '/', '/', '/');
    if (!uri->scheme.ptr && span_at(uri->path, at) == ':')
        return (struct fault){"the first segment of its relative path holds a colon", at};
    return (struct fault){0};
}

/* Nearly all references have only harmless characters, and a bare host or none. */
static bool is_plain(span text) {
    size_t scheme = url_scheme_length(text), at = scheme + (scheme > 0);
    at += span_starts(span_from(text, at), SPAN("//")) ? 2 : 0;
    unsigned char first_mark = span_at(text, span_skip_to(text, at, '/', ':', '@', '@'));
    return first_mark != ':' && first_mark != '@' && lanes_find(text, 0, needs_a_look) == text.len;
}

struct fault uri_check(span text, bool any_octet) {
    if (is_plain(text))
        return (struct fault){0};
    span whole = uri_without_fragment(text);
    struct uri uri = uri_split(whole);
    span host = uri_host(&uri);
    span literal = span_at(host, 0) == '[' ? host : NO_SPAN;
    for (size_t at = 0; (at = lanes_find(text, at, needs_a_look)) < text.len; at++) {
        unsigned char c = text.ptr[at];
        const char *cause = character_fault(text, at, any_octet);
        if (c == '#' && at > whole.len)
            cause = "it holds a second \"#\"";
        if ((c == '[' || c == ']') && span_offset(literal, span_from(text, at)) >= literal.len)
            cause = "it holds a square bracket outside an IP address";
        if (cause)
            return (struct fault){cause, at};
    }
    return check_structure(text, &uri, host);
}

LANES_INLINE lane_mask is_more_than_lowered(lanes bytes, lanes) {
    return lanes_between(bytes, 0, ' ') | (bytes == '\\') | ((bytes | 2) == '>') | (bytes == '%');
}

static void add_folded(struct buf *out, span text, bool is_id) {
    size_t plain = lanes_find(text, 0, is_more_than_lowered);
    unsigned char *room = buf_reserve(out, plain);
    if (!room)
        return;
    copy_lowered(room, span_sub(text, 0, plain));
    size_t len = out->len += plain;
    percent_decode(out, span_from(text, plain));
    for (size_t at = len; at < out->len; at++) {
        unsigned char c = ascii_lower(out->ptr[at]);
        if (is_id ? c != '<' && c != '>' : !ascii_is_wsp(c))
            out->ptr[len++] = c == '\\' && !is_id ? '/' : c;
    }
    out->len = len;
}

void id_add_near_key(struct buf *out, span id) {
    add_folded(out, id, true);
}

/* The length of the port and its colon, if the port is empty or the scheme's default. */
static size_t needless_port(const struct uri *uri) {
    static const struct {
        span scheme, port;
    } defaults[] = {
        {SPAN_INIT("http"), SPAN_INIT(":80")}, {SPAN_INIT("https"), SPAN_INIT(":443")},
        {SPAN_INIT("ws"), SPAN_INIT(":80")},   {SPAN_INIT("wss"), SPAN_INIT(":443")},
        {SPAN_INIT("ftp"), SPAN_INIT(":21")},
    };
    if (span_find_byte(uri->authority, 0, ':') == NO_OFFSET)
        return 0;
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (span_eq(uri->scheme, defaults[i].scheme) && span_ends(uri->authority, defaults[i].port))
            return defaults[i].port.len;
    return span_ends(uri->authority, SPAN(":"));
}

void uri_add_near_key(struct buf *out, span text) {
    size_t start = out->len;
    add_folded(out, text, false);
    struct uri uri = uri_split(span_from(buf_span(out), start));
    if (!uri.authority.ptr)
        return;
    /* An empty path equals "/", so the key leaves out the slash of that path. */
    size_t path = span_offset(buf_span(out), uri.path);
    size_t from = path - needless_port(&uri), to = path + span_eq(uri.path, SPAN("/"));
    memmove(out->ptr + from, out->ptr + to, out->len - to);
    out->len -= to - from;
}
