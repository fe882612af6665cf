#include "scanner/content/url/target.h"

#include "scanner/base/codec.h"
#include "scanner/base/simd.h"
#include "scanner/content/url/rewriter.h"

/* Each layer copies the URL. A real link has passed two or three services at most. */
enum { MAX_REWRITES = 8 };

static bool is_relative(const struct url_parts *parts) {
    return !parts->scheme.len && !parts->unc && !parts->drive;
}

static bool is_file(const struct url_parts *parts) {
    return parts->unc || parts->drive || span_ieq(parts->scheme, SPAN("file"));
}

static span concatenate(struct arena *arena, span first, span second, span third) {
    unsigned char *bytes = arena_bytes(arena, first.len + second.len + third.len);
    if (!bytes)
        return SPAN("");
    const span pieces[] = {first, second, third};
    size_t len = 0;
    for (size_t i = 0; i < COUNT_OF(pieces); len += pieces[i++].len)
        if (pieces[i].len)
            memcpy(bytes + len, pieces[i].ptr, pieces[i].len);
    return span_of(bytes, len);
}

/* `path` up to and with its last slash. */
static span folder_of(span path) {
    while (path.len && path.ptr[path.len - 1] != '/' && path.ptr[path.len - 1] != '\\')
        path.len--;
    return path;
}

/* Resolves a reference that has no host. Dot segments are removed at its start only. */
static span join(struct arena *arena, span base, const struct url_parts *parts, span reference) {
    span root = span_sub(base, 0, base.len - parts->rest.len);
    span path = span_sub(parts->rest, 0, span_skip_to(parts->rest, 0, '?', '#', '#', '#'));
    unsigned char first = span_at(reference, 0);
    if (ascii_is_slash(first))
        return concatenate(arena, root, NO_SPAN, reference);
    if (!reference.len || first == '?' || first == '#')
        return concatenate(arena, root, path, reference);
    path = folder_of(path);
    while (span_starts(reference, SPAN("./")) || span_starts(reference, SPAN("../"))) {
        if (span_cut(&reference, '/').len == 2 && path.len > 1)
            path = folder_of(span_sub(path, 0, path.len - 1));
    }
    return concatenate(arena, root, path.len ? path : SPAN("/"), reference);
}

/* A URL that begins with two slashes takes the base's scheme. With no base it is on a share, as it
 * is for a page that is opened from disk. Under a base such as cid: it belongs to a web page. */
static span resolve(struct arena *arena, span reference, const struct url_parts *parts, span base) {
    base = url_clean(arena, url_shorten_base(base));
    if (span_istarts(base, SPAN("mhtml:")))
        base = span_from(base, strlen("mhtml:"));
    struct url_parts base_parts = url_split(base);
    bool on_web = url_scheme_is_web(base_parts.scheme), on_disk = is_file(&base_parts);
    if (!parts->host.len)
        return on_web || on_disk ? join(arena, base, &base_parts, reference) : reference;
    bool baseless = is_relative(&base_parts) || span_ieq(base_parts.scheme, SPAN("thismessage"));
    span scheme = on_web ? base_parts.scheme : on_disk || baseless ? SPAN("file") : SPAN("https");
    while (ascii_is_slash(span_at(reference, 0)))
        reference = span_from(reference, 1);
    return concatenate(arena, scheme, SPAN("://"), reference);
}

static span effective_base(const struct analysis *analysis, span element) {
    if (!element.len)
        return analysis->base_url;
    element = url_clean(analysis->arena, url_shorten_base(element));
    struct url_parts parts = url_split(element);
    return is_relative(&parts) ? resolve(analysis->arena, element, &parts, analysis->base_url)
                               : element;
}

static span scheme_of(struct arena *arena, const struct url_parts *parts) {
    if (parts->unc || parts->drive)
        return SPAN("file");
    for (size_t at = 0; at < parts->scheme.len; at++)
        if (ascii_is_upper(parts->scheme.ptr[at]))
            return arena_lower(arena, parts->scheme);
    return parts->scheme;
}

/* Reads `target->parts`, which is the split form of `inner`. */
static void locate(struct url_target *target, const struct analysis *analysis, span inner) {
    bool on_web = url_scheme_is_web(target->parts.scheme);
    target->inner = inner;
    target->inner_scheme = scheme_of(analysis->arena, &target->parts);
    target->host = host_read(analysis, target->parts.host);
    target->share = !on_web && is_file(&target->parts) && target->host->kind != HOST_NONE &&
                    !target->host->loopback;
    target->remote = target->share || (on_web && target->host->kind != HOST_NONE);
}

static void relocate(struct url_target *target, const struct analysis *analysis, span inner) {
    target->parts = url_split(inner);
    locate(target, analysis, inner);
}

static void remove_rewriting(struct url_target *target, const struct analysis *analysis) {
    for (int layer = 0; target->host->rewrites && url_scheme_is_web(target->parts.scheme);
         layer++) {
        span link = rewriter_unwrap(analysis, target->host->name, target->parts.rest);
        if (!link.len)
            return;
        if (layer == MAX_REWRITES) {
            report_gap(analysis->report, GAP_LIMIT, "depth", analysis_site(analysis, 0),
                       "A link inside more than %d layers of link protection was not read.", layer);
            return;
        }
        if (!layer)
            target->rewriter = target->host->name;
        target->url = link;
        relocate(target, analysis, link);
    }
}

/* Where the next web URL, file: URL or UNC path begins, or NO_OFFSET. */
static size_t find_embedded(span text, size_t from) {
    static const span schemes[] = {SPAN_INIT("http"), SPAN_INIT("https"), SPAN_INIT("ftp"),
                                   SPAN_INIT("file")};
    for (size_t at = from; (at = span_skip_to(text, at, ':', '\\', '\\', '\\')) < text.len; at++) {
        if (text.ptr[at] == '\\' && span_at(text, at + 1) == '\\')
            return at;
        if (text.ptr[at] != ':')
            continue;
        span before = span_between(text, from, at);
        for (size_t i = 0; i < COUNT_OF(schemes); i++)
            if (span_iends(before, schemes[i]))
                return at - schemes[i].len;
        if (span_iends(before, SPAN("location")) && span_starts(span_from(text, at), SPAN("://")))
            return at + 1;
    }
    return NO_OFFSET;
}

/* Schemes that carry their content, or an address that is no URL. */
static bool is_self_contained(span scheme) {
    static const span schemes[] = {
        SPAN_INIT("data"),     SPAN_INIT("cid"),    SPAN_INIT("javascript"),
        SPAN_INIT("vbscript"), SPAN_INIT("mailto"), SPAN_INIT("file"),
        SPAN_INIT("blob"),     SPAN_INIT("about"),  SPAN_INIT("sms")};
    return !scheme.len || span_in(scheme, schemes, COUNT_OF(schemes));
}

/* Any other scheme may hand a URL to a program: mhtml:URL!part, ms-word:ofe|u|URL,
 * search-ms:crumb=location:URL&..., ms-its:URL::/page. The first remote one is the target. After
 * the "!" of mhtml: stands only the label of a part. */
static void enter_wrapper(struct url_target *target, const struct analysis *analysis) {
    span text = percent_decoded(analysis->arena, span_from(target->url, target->scheme.len + 1));
    if (span_eq(target->scheme, SPAN("mhtml")))
        text = span_sub(text, 0, span_find_byte(text, 0, '!'));
    bool searches = span_starts(target->scheme, SPAN("search"));
    size_t at = searches ? span_ifind(text, 0, SPAN("location")) : 0;
    while (!target->remote && (at = find_embedded(text, at)) != NO_OFFSET) {
        size_t end = at ? span_skip_to(text, at, '&', '|', '"', '"') : text.len;
        span inner = url_clean(analysis->arena, span_between(text, at, end));
        if (span_starts(inner, SPAN("//")))
            inner = concatenate(analysis->arena, SPAN("file:"), inner, NO_SPAN);
        relocate(target, analysis, inner);
        at = end;
    }
}

void url_target_of_parts(struct url_target *target, const struct analysis *analysis, span url,
                         const struct url_parts *parts, span base) {
    *target = (struct url_target){.url = url, .parts = *parts, .relative = is_relative(parts)};
    if (target->relative) {
        target->url = resolve(analysis->arena, url, parts, effective_base(analysis, base));
        target->parts = url_split(target->url);
    }
    locate(target, analysis, target->url);
    remove_rewriting(target, analysis);
    target->scheme = target->inner_scheme;
    if (!target->remote && !url_scheme_is_web(target->scheme) && !is_self_contained(target->scheme))
        enter_wrapper(target, analysis);
}

struct url_target url_target(const struct analysis *analysis, span text, span base) {
    span url = url_clean(analysis->arena, text);
    struct url_parts parts = url_split(url);
    struct url_target target;
    url_target_of_parts(&target, analysis, url, &parts, base);
    return target;
}
