#include "scanner/content/url/address.h"

enum { MAX_LOCAL_PART = 64, MAX_DOMAIN = 255 };

#define IS_IN_ADDRESS(c)                                                                           \
    ((((c) | 0x20) >= 'a' && ((c) | 0x20) <= 'z') || ((c) >= '0' && (c) <= '9') || (c) == '.' ||   \
     (c) == '_' || (c) == '-' || (c) == '+' || (c) == '%')
const bool ADDRESS_BYTES[256] = {FOR_EACH_BYTE(IS_IN_ADDRESS)};

static span local_part(span text, size_t at_sign) {
    size_t start = at_sign;
    while (start && at_sign - start < MAX_LOCAL_PART && is_address_byte(text.ptr[start - 1]))
        start--;
    while (start < at_sign && text.ptr[start] == '.')
        start++;
    return span_between(text, start, at_sign);
}

static span domain_part(span text) {
    size_t end = 0;
    while (end < size_min(text.len, MAX_DOMAIN) &&
           (ascii_is_alnum(text.ptr[end]) || text.ptr[end] == '.' || text.ptr[end] == '-'))
        end++;
    while (end && !ascii_is_alnum(text.ptr[end - 1]))
        end--;
    return span_sub(text, 0, end);
}

/* Keeps out logo@2x.png and package@1.2.3. The reserved names are not on the Public Suffix List. */
static bool takes_mail(const struct host *host) {
    return host->kind == HOST_NAME &&
           (host->listed || host->private_use || host_within(host->name, SPAN("invalid")) ||
            host_within(host->name, SPAN("example")) || host_within(host->name, SPAN("test")));
}

const struct host *address_report(const struct analysis *analysis, span text, size_t at_sign,
                                  enum indicator_role role) {
    span local = local_part(text, at_sign);
    if (!local.len || span_iends(span_sub(text, 0, at_sign - local.len), SPAN("cid:")))
        return &NO_HOST;
    const struct host *host = host_read(analysis, domain_part(span_from(text, at_sign + 1)));
    if (!takes_mail(host))
        return &NO_HOST;
    unsigned char address[MAX_LOCAL_PART + 1 + MAX_DOMAIN];
    memcpy(address, local.ptr, local.len + 1);
    memcpy(address + local.len + 1, host->name.ptr, host->name.len);
    struct indicator *indicator = report_indicator(analysis->report, INDICATOR_EMAIL,
                                                   span_of(address, local.len + 1 + host->name.len),
                                                   analysis->document.part, role);
    if (indicator)
        indicator->host = host_report(analysis, host, role);
    return host;
}
