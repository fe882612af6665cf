/* Where a page comes from, and where a URL in it leads. */
#include "scanner/content/page/parts.h"

#include "scanner/content/url/target.h"

span page_origin(const struct page *page) {
    return host_of_document(page->analysis)->domain;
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

static bool names_no_place(struct page *page, span url) {
    struct url_parts parts = url_split(url_clean(&page->target_arena, url));
    return !parts.scheme.len && !parts.host.len && !parts.drive && !parts.unc;
}

struct target page_target(struct page *page, span url) {
    struct analysis passing = *page->analysis, *analysis = &passing;
    passing.arena = &page->target_arena;
    arena_free(passing.arena);
    url = span_trim(url);
    if (!url.len)
        return (struct target){.target = url};
    struct url_target found = url_target(analysis, url, page->base);
    const struct host *host = found.host;
    bool relative = names_no_place(page, url) && !page->base_names_place;
    bool rooted = ascii_is_slash(url.ptr[0]);
    return (struct target){
        .target = url,
        .scheme = found.scheme,
        .host = host->name,
        .domain = host->domain,
        .relative = relative,
        .remote = found.remote,
        .unc = found.share,
        .local = !found.remote && (relative ? rooted : span_eq(found.inner_scheme, SPAN("file"))),
        .ip = host->kind == HOST_IPV4 || host->kind == HOST_IPV6,
        .private_host = host->private_use || host->loopback,
        .same_site = found.remote && span_eq(host->domain, page_origin(page)),
        .archived = analysis->host->resolves && analysis->host->resolves(analysis, url, page->base),
    };
}

void page_set_base(struct page *page, span url) {
    page->base = arena_copy(page->analysis->arena, url);
    page->base_names_place = !names_no_place(page, url);
}
