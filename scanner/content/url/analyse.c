/* The fact and indicators of one URL, and the hand-over of what a URL carries. */
#include "scanner/content/url.h"

#include "scanner/base/codec.h"
#include "scanner/base/simd.h"
#include "scanner/content/file/format.h"
#include "scanner/content/script.h"
#include "scanner/content/url/address.h"
#include "scanner/content/url/target.h"

enum { MAX_LINK_TEXT = 2048 };

/* Without a scheme or "www.", text such as setup.py or os.name is more often no host. */
static bool reads_as_host(const struct analysis *analysis, const struct host *host) {
    size_t count = 0;
    const span *suffixes = analysis->host->list(analysis, SPAN("familiar-suffixes"), &count);
    for (size_t i = 0; i < count; i++)
        if (host->name.len > suffixes[i].len && host_within(host->name, suffixes[i]))
            return true;
    return span_starts(host->name, SPAN("www."));
}

static span domain_shown_by(const struct analysis *analysis, span text) {
    text = span_trim(text);
    if (!text.len || text.len > MAX_LINK_TEXT ||
        span_skip_to(text, 0, ' ', '\n', '\t', '@') < text.len ||
        span_find_byte(text, 0, '.') == NO_OFFSET)
        return NO_SPAN;
    if (url_scheme_is_web(url_split(text).scheme)) {
        const struct host *host = url_target(analysis, text, NO_SPAN).host;
        return host->kind == HOST_SINGLE_LABEL ? NO_SPAN : host->domain;
    }
    const struct host *host =
        host_read(analysis, span_sub(text, 0, span_skip_to(text, 0, '/', '?', ':', '#')));
    return reads_as_host(analysis, host) ? host->domain : NO_SPAN;
}

static bool scheme_is_escaped(const struct url_use *use, span scheme) {
    span raw = span_trim(use->raw.ptr ? use->raw : use->text);
    return scheme.len && !(span_istarts(raw, scheme) && span_at(raw, scheme.len) == ':');
}

/* Gives the value under which the target is reported, if it is. */
static span report_target(const struct analysis *analysis, const struct url_target *target,
                          enum indicator_role role) {
    if (!target->remote)
        return NO_SPAN;
    /* "//host/path" is better known by that spelling than as the share that it may become. */
    span value = target->relative && span_starts(target->inner, SPAN("file:"))
                     ? span_from(target->inner, strlen("file:"))
                     : target->inner;
    struct indicator *indicator =
        report_indicator(analysis->report, target->parts.unc ? INDICATOR_UNC : INDICATOR_URL, value,
                         analysis->document.part, role);
    if (indicator)
        indicator->host = host_report(analysis, target->host, role);
    return value;
}

/* Gives the host of the first address. */
static const struct host *report_mailto(const struct analysis *analysis, span rest,
                                        enum indicator_role role) {
    const struct host *first = &NO_HOST;
    span addresses = percent_decoded(analysis->arena, span_cut(&rest, '?'));
    for (size_t at = 0; (at = span_find_byte(addresses, at, '@')) != NO_OFFSET; at++) {
        const struct host *host = address_report(analysis, addresses, at, role);
        if (first == &NO_HOST)
            first = host;
    }
    return first;
}

/* "data:[TYPE][;charset=NAME][;base64],CONTENT", as the Fetch Standard reads it. */
static void open_data(const struct analysis *analysis, const struct url_use *use, span rest,
                      struct fact_url *fact) {
    size_t comma = span_find_byte(rest, 0, ',');
    if (comma == NO_OFFSET)
        return;
    span header = span_sub(rest, 0, comma), content = span_from(rest, comma + 1);
    fact->url.len -= content.len;
    fact->target = fact->fact.evidence = fact->url;
    fact->path = header;
    fact->data_type = arena_lower(analysis->arena, span_trim(span_cut(&header, ';')));

    struct child child = {.origin = "data-url",
                          .bytes = percent_decoded(analysis->arena, content),
                          .offset = use->offset,
                          .declared_type = fact->data_type.len ? fact->data_type : NO_SPAN,
                          .filename = use->download.len ? use->download : NO_SPAN};
    bool base64 = false;
    while (header.len) {
        span value = span_trim(span_cut(&header, ';'));
        base64 = span_ieq(value, SPAN("base64"));
        if (span_ieq(span_cut(&value, '='), SPAN("charset")))
            child.charset = value;
    }
    struct buf decoded = buf_on(analysis->arena);
    if (base64) {
        base64_decode(&decoded, span_cut(&child.bytes, '#'), PADDING_RESTARTS);
        child.bytes = buf_span(&decoded);
        child.steps = SPAN("base64");
    }
    const struct part *part = child.bytes.len ? analysis_child(analysis, &child) : NULL;
    if (part)
        fact->detected_type = part->detected_type;
    buf_free(&decoded);
}

/* A script that sets a javascript: URL is running already, so nothing new runs by itself. */
static void analyse_code(const struct analysis *analysis, const struct url_use *use, span body,
                         enum script_language language) {
    script_analyse(analysis, &(struct script){.text = percent_decoded(analysis->arena, body),
                                              .offset = use->offset,
                                              .language = language,
                                              .carrier = SPAN("url"),
                                              .automatic = use->role == ROLE_LOADED &&
                                                           !span_eq(use->element, SPAN("script")),
                                              .in_svg = use->in_svg});
}

static struct fact_url describe(const struct analysis *analysis, const struct url_use *use,
                                const struct url_target *target) {
    static const span host_kinds[] = {[HOST_NONE] = SPAN_INIT(""),
                                      [HOST_NAME] = SPAN_INIT("name"),
                                      [HOST_SINGLE_LABEL] = SPAN_INIT("single-label"),
                                      [HOST_IPV4] = SPAN_INIT("ipv4"),
                                      [HOST_IPV6] = SPAN_INIT("ipv6")};
    const struct host *host = target->host, *origin = host_of_document(analysis);
    return (struct fact_url){
        .fact = {FACT_URL, use->offset, target->url, report_target(analysis, target, use->role)},
        .url = target->url,
        .raw = use->raw.ptr ? use->raw : use->text,
        .scheme = target->scheme,
        .target = target->inner,
        .target_scheme = target->inner_scheme,
        .user = target->parts.user,
        .host = host->name,
        .domain = host->domain,
        .host_kind = host_kinds[host->kind],
        .private_host = host->private_use,
        .disguised_ip = host->disguised_ip,
        .mixed_script = host->mixed_script,
        .path = target->parts.rest,
        .remote = target->remote,
        .share = target->share,
        .archived = target->share && analysis->host->resolves &&
                    analysis->host->resolves(analysis, span_trim(use->text), use->base),
        .foreign = host->domain.len && origin->domain.len && !span_eq(host->domain, origin->domain),
        .origin = origin->domain,
        .relative = target->relative,
        .has_base = use->base.len || analysis->base_url.len,
        .rewriter = target->rewriter,
        .role = span_cstr(indicator_role_name(use->role)),
        .element = use->element,
        .attribute = use->attribute,
        .in_svg = use->in_svg,
        .link_text = use->link_text,
        .text_domain = domain_shown_by(analysis, use->link_text),
        .download = use->download,
        .download_extension = use->download.len ? name_extension(use->download) : NO_SPAN};
}

static void analyse(const struct analysis *analysis, const struct url_use *use) {
    span url = url_clean(analysis->arena, use->text);
    struct url_parts parts = url_split(url);
    bool stays_at_home = !parts.scheme.len && !parts.host.len && !parts.drive &&
                         (!use->base.len || !url.len || url.ptr[0] == '#');
    if (stays_at_home && use->role != ROLE_FORM)
        return;
    struct url_target target;
    url_target_of_parts(&target, analysis, url, &parts, use->base);
    if (!target.remote && span_eq(target.scheme, SPAN("mailto")))
        target.host = report_mailto(analysis, target.parts.rest, use->role);

    struct fact_url fact = describe(analysis, use, &target);
    fact.protocol_relative = target.relative && parts.host.len;
    fact.escaped_scheme = scheme_is_escaped(use, parts.scheme);
    fact.text_mismatch =
        fact.text_domain.len && target.remote && !span_eq(fact.text_domain, fact.domain);
    span body = span_from(target.url, target.scheme.len + 1);
    if (use->role != ROLE_TEXT && !target.remote) {
        if (span_eq(target.scheme, SPAN("data")))
            open_data(analysis, use, body, &fact);
        else if (span_eq(target.scheme, SPAN("javascript")))
            analyse_code(analysis, use, body, SCRIPT_JAVASCRIPT);
        else if (span_eq(target.scheme, SPAN("vbscript")))
            analyse_code(analysis, use, body, SCRIPT_VBSCRIPT);
    }
    analysis_emit(analysis, &fact.fact);
}

void url_analyse(const struct analysis *analysis, const struct url_use *use) {
    if (!analysis->facts)
        return;
    SCRATCH_ARENA(scratch, analysis->arena->budget);
    struct analysis passing = *analysis;
    passing.arena = &scratch;
    analyse(&passing, use);
    arena_free(&scratch);
}
