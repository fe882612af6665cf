#include "scanner/mime/charset_check.h"

#include "scanner/base/charset.h"

const char *check_charset_name(struct report *report, struct site site, span label) {
    if (span_istarts(label, SPAN("x-"))) {
        DEVIATE(report, CHECK_CHARSET_UNCHECKED, site,
                "The charset %s is a private one, so the text was not checked against it.",
                QUOTE(label));
        return NULL;
    }
    const char *canonical = charset_canonical(label);
    if (label.len == 0)
        DEVIATE(report, CHECK_CHARSET_UNREGISTERED, site, "The charset is empty.");
    else if (span_ieq(label, SPAN("ASCII")))
        DEVIATE(report, CHECK_CHARSET_UNREGISTERED, site,
                "The charset name %s is reserved; the name to use is US-ASCII.", QUOTE(label));
    else if (!charset_registered(label))
        DEVIATE(report, CHECK_CHARSET_UNREGISTERED, site,
                "%s is not a registered charset name%s%s.", QUOTE(label),
                canonical ? "; it is read as " : "", canonical ? canonical : "");
    else if (!canonical)
        DEVIATE(report, CHECK_CHARSET_UNCHECKED, site,
                "There is no decoder for the charset %s, so the text was not checked against it.",
                QUOTE(label));
    return canonical;
}

bool check_charset_octets(struct report *report, struct site site, bool exact, span label,
                          const char *canonical, span octets) {
    size_t invalid = charset_find_invalid(canonical, octets);
    if (invalid == NO_OFFSET)
        return true;
    site.offset += exact ? invalid : 0;
    DEVIATE(report, CHECK_CHARSET_INVALID_SEQUENCE, site,
            "The text is labelled %s, but has a sequence that starts with 0x%02X and is not valid "
            "in that charset.",
            QUOTE(label), span_at(octets, invalid));
    return false;
}
