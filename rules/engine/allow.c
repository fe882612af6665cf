/* Decides whether the site policy allows a finding. */
#include "rules/engine/judge.h"

#include "scanner/base/simd.h"

/* Only the plain forms scheme://host and \\host have a host here. Anything that could lead
 * elsewhere, such as user-info or a URL inside a URL, is not allowed by its domain. */
static span plain_host(span url) {
    size_t start = 0;
    while (ascii_is_alpha(span_at(url, start)) || span_at(url, start) == '-')
        start++;
    span rest = span_from(url, start);
    if (!span_starts(rest, start ? SPAN("://") : SPAN("\\\\")))
        return NO_SPAN;
    rest = span_from(rest, start ? 3 : 2);
    span authority = span_sub(rest, 0, span_skip_to(rest, 0, '/', '\\', '?', '#'));
    if (span_find_byte(authority, 0, '@') != NO_OFFSET ||
        span_ifind(rest, 0, SPAN("!x-usc:")) != NO_OFFSET)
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
                                       const struct part *part, span subject) {
    for (size_t i = 0; i < judge->rules->allowance_count; i++) {
        const struct allowance *allowance = &judge->rules->allowances[i];
        if ((!allowance->rules || allowance->rules[rule->index]) &&
            (!allowance->domains || domain_in(allowance->domains, plain_host(subject))) &&
            (!allowance->hashes || within_listed(allowance->hashes, judge->report, part)))
            return allowance;
    }
    return NULL;
}
