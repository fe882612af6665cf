/* Where a page comes from, and where a URL in it leads. */
#include "scanner/content/page/parts.h"

#include "scanner/content/url/host.h"
#include "scanner/content/url/split.h"

span page_origin(const struct page *page) {
    return host_of_url(page->analysis, page->analysis->base_url)->domain;
}

bool page_is_attached(const struct page *page) {
    const struct part *part = page->analysis->document.part;
    if (part->profile != PROFILE_MAIL)
        return true;
    for (; part->parent; part = part->parent)
        if (part->filename.len)
            return true;
    return part->filename.len || !part->composite;
}

static bool is_relative(const struct url_parts *parts) {
    return !parts->scheme.len && !parts->host.len && !parts->drive && !parts->unc;
}

/* Gives `parts` the scheme and host that it leaves to its base. */
static void complete(struct url_parts *parts, span base) {
    if (parts->scheme.len || parts->drive || parts->unc || !base.len)
        return;
    struct url_parts outer = url_split(base);
    if (is_relative(parts))
        *parts = outer;
    else
        parts->scheme = outer.scheme;
}

struct target page_target(struct page *page, span url) {
    const struct analysis *analysis = page->analysis;
    struct target target = {.target = span_trim(url)};
    if (!target.target.len)
        return target;
    page->scratch_size += url.len;
    span clean = url_clean(&page->scratch, url);
    struct url_parts parts = url_split(clean);
    bool rooted = is_relative(&parts) && (span_at(clean, 0) == '/' || span_at(clean, 0) == '\\');
    complete(&parts, page->base);
    target.relative = is_relative(&parts);
    complete(&parts, analysis->base_url);

    const struct host *host = host_read(analysis, parts.host);
    bool file = parts.unc || parts.drive || span_ieq(parts.scheme, SPAN("file"));
    target.scheme = file ? SPAN("file") : page_lower(page, parts.scheme);
    target.host = host->name;
    target.domain = host->domain;
    target.remote = host->kind != HOST_NONE && !(file && host->loopback);
    target.unc = file && target.remote;
    target.local = !target.remote && (rooted || (file && !target.relative));
    target.ip = host->kind == HOST_IPV4 || host->kind == HOST_IPV6;
    target.private_host = host->private_use || host->loopback;
    target.same_site = target.remote && span_eq(host->domain, page_origin(page));
    target.archived =
        analysis->host->resolves && analysis->host->resolves(analysis, target.target, page->base);
    return target;
}
