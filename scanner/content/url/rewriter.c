#include "scanner/content/url/rewriter.h"

#include "scanner/base/codec.h"
#include "scanner/base/simd.h"
#include "scanner/content/url/host.h"
#include "scanner/content/url/split.h"

/* An entry of the list: "DOMAIN[/PATH] METHOD [PARAMETER]". */
struct rewriter {
    span domain, path, method, parameter;
};

static span domain_of(span entry) {
    return span_sub(entry, 0, span_skip_to(entry, 0, ' ', '/', '/', '/'));
}

static struct rewriter read_entry(span entry) {
    struct rewriter rewriter = {.path = span_cut(&entry, ' ')};
    rewriter.domain = span_cut(&rewriter.path, '/');
    entry = span_trim(entry);
    rewriter.method = span_cut(&entry, ' ');
    rewriter.parameter = span_trim(entry);
    return rewriter;
}

static uint64_t initial_bit(span text) {
    return UINT64_C(1) << (span_at(text, 0) | 0x20U) % 64;
}

bool rewriter_has_host(const struct analysis *analysis, span host) {
    if (!analysis->facts)
        return false;
    size_t count = 0;
    const span *entries = analysis->host->list(analysis, SPAN("link-rewriters"), &count);
    /* An entry has to start as one of the labels does. */
    uint64_t initials = 0;
    for (span rest = host; rest.len; span_cut(&rest, '.'))
        initials |= initial_bit(rest);
    for (size_t i = 0; i < count; i++)
        if (initials & initial_bit(entries[i]) && host_within(host, domain_of(entries[i])))
            return true;
    return false;
}

static span query_parameter(span rest, span name) {
    span query = span_cut(&rest, '#');
    span_cut(&query, '?');
    while (query.len) {
        span value = span_cut(&query, '&');
        if (span_ieq(span_cut(&value, '='), name))
            return value;
    }
    return NO_SPAN;
}

/* With `dash` for each "-" and "/" for each "_". */
static span transliterate(struct arena *arena, span text, unsigned char dash) {
    struct buf out = buf_on(arena);
    for (size_t at = 0; at < text.len; at++)
        buf_add_byte(&out, text.ptr[at] == '-' ? dash : text.ptr[at] == '_' ? '/' : text.ptr[at]);
    return buf_span(&out);
}

static span from_base64url(struct arena *arena, span text) {
    struct buf out = buf_on(arena);
    base64_decode(&out, transliterate(arena, text, '+'), PADDING_SKIPPED);
    return buf_span(&out);
}

/* "/v3/__LINK__;CHARACTERS!...". In LINK, "*" stands for the next of the base64-encoded characters,
 * and "**" and a base64 digit for a run of that many bytes and two more. */
static span from_proofpoint_v3(struct arena *arena, span rest) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    size_t start = span_find(rest, 0, SPAN("/__"));
    size_t end = span_find(rest, size_add(start, 3), SPAN("__;"));
    if (end == NO_OFFSET)
        return NO_SPAN;
    span link = span_between(rest, start + 3, end), tail = span_from(rest, end + 3);
    span characters = from_base64url(arena, span_cut(&tail, '!'));
    struct buf out = buf_on(arena);
    for (size_t at = 0; at < link.len; at++) {
        if (link.ptr[at] != '*') {
            buf_add_byte(&out, link.ptr[at]);
            continue;
        }
        size_t run = 0, digit = span_find_byte(span_cstr(digits), 0, span_at(link, at + 2));
        if (span_at(link, at + 1) == '*' && digit != NO_OFFSET) {
            run = digit + 2;
            at += 2;
        } else if (characters.len) {
            utf8_next(characters, &run);
        }
        buf_add(&out, span_sub(characters, 0, run));
        characters = span_from(characters, run);
    }
    return buf_span(&out);
}

static span apply(struct arena *arena, const struct rewriter *rewriter, span rest) {
    span value = query_parameter(rest, rewriter->parameter);
    if (span_ieq(rewriter->method, SPAN("query")))
        return percent_decoded(arena, value);
    if (span_ieq(rewriter->method, SPAN("base64")))
        return from_base64url(arena, percent_decoded(arena, value));
    if (span_ieq(rewriter->method, SPAN("proofpoint-v2")))
        return percent_decoded(arena, transliterate(arena, value, '%'));
    if (span_ieq(rewriter->method, SPAN("proofpoint-v3")))
        return from_proofpoint_v3(arena, rest);
    if (span_ieq(rewriter->method, SPAN("last-segment")))
        return percent_decoded(arena, span_from(rest, size_add(span_rfind_byte(rest, '/'), 1)));
    return NO_SPAN;
}

/* A browser resolves "..", and so asks the host for another page than the service's. */
static bool climbs(struct arena *arena, span rest) {
    span path =
        percent_decoded(arena, span_sub(rest, 0, span_skip_to(rest, 0, '?', '#', '?', '#')));
    return span_find(path, 0, SPAN("/..")) != NO_OFFSET ||
           span_find(path, 0, SPAN("\\..")) != NO_OFFSET;
}

span rewriter_unwrap(const struct analysis *analysis, span host, span rest) {
    size_t count = 0;
    const span *entries = analysis->host->list(analysis, SPAN("link-rewriters"), &count);
    for (size_t i = 0; i < count; i++) {
        struct rewriter rewriter = read_entry(entries[i]);
        if (!host_within(host, rewriter.domain) ||
            !span_istarts(span_from(rest, 1), rewriter.path) ||
            (rewriter.path.len && rewriter.parameter.len && climbs(analysis->arena, rest)))
            continue;
        span link = url_clean(analysis->arena, apply(analysis->arena, &rewriter, rest));
        struct url_parts parts = url_split(link);
        if (parts.scheme.len || parts.unc)
            return link;
    }
    return NO_SPAN;
}
