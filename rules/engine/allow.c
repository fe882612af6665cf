/* Decides whether the site policy allows a finding. */
#include "rules/engine/judge.h"

#include "scanner/base/simd.h"

/* Only the plain forms of a web address or a share have a host here. Anything that could lead
 * elsewhere, such as user-info or a wrapper that goes on after its target, has none. */
static span plain_host(const struct fact *fact) {
    const struct fact_url *link = (const struct fact_url *)fact;
    if (!fact || (fact->kind == FACT_URL && !span_ends(link->url, link->target)))
        return NO_SPAN;
    static const span openings[] = {SPAN_INIT("https://"), SPAN_INIT("http://"),
                                    SPAN_INIT("ftp://"), SPAN_INIT("file://"), SPAN_INIT("\\\\")};
    span rest = NO_SPAN;
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (span_istarts(fact->subject, openings[i]))
            rest = span_from(fact->subject, openings[i].len);
    span authority = span_sub(rest, 0, span_skip_to(rest, 0, '/', '\\', '?', '#'));
    if (span_find_byte(authority, 0, '@') != NO_OFFSET)
        return NO_SPAN;
    return span_cut(&authority, ':');
}

static bool is_listed(const struct text_set *hashes, const struct digests *digests) {
    unsigned char hex[2 * sizeof digests->sha256 + 1];
    struct buf text = {.ptr = hex, .capacity = sizeof hex};
    buf_add_hex(&text, span_of(digests->sha256, sizeof digests->sha256));
    return digests->has_sha256 && text_set_find(hashes, buf_span(&text)) != NO_OFFSET;
}

/* A hash also covers all that was unpacked from its part. */
static bool within_listed(const struct text_set *hashes, const struct report *report,
                          const struct part *part) {
    for (; part; part = part->parent)
        if (is_listed(hashes, &part->digests))
            return true;
    return is_listed(hashes, &report->digests);
}

const struct allowance *find_allowance(const struct judge *judge, const struct rule *rule,
                                       const struct part *part, const struct fact *fact) {
    for (size_t i = 0; i < judge->rules->allowance_count; i++) {
        const struct allowance *allowance = &judge->rules->allowances[i];
        if ((!allowance->rules || allowance->rules[rule->index]) &&
            (!allowance->domains || domain_in(allowance->domains, plain_host(fact))) &&
            (!allowance->hashes || within_listed(allowance->hashes, judge->report, part)))
            return allowance;
    }
    return NULL;
}

bool ruleset_allows_by_hash(const struct ruleset *rules) {
    for (size_t i = 0; i < rules->allowance_count; i++)
        if (rules->allowances[i].hashes)
            return true;
    return false;
}
