/* What a host name or address is: its one canonical spelling and its registrable domain. */
#ifndef MHTSCAN_CONTENT_URL_HOST_H
#define MHTSCAN_CONTENT_URL_HOST_H

#include "scanner/content/analysis.h"

enum host_kind { HOST_NONE, HOST_NAME, HOST_SINGLE_LABEL, HOST_IPV4, HOST_IPV6 };

struct host {
    enum host_kind kind;
    span name;   /* in lower case and in ASCII; an address in its usual form */
    span domain; /* registrable, by the Public Suffix List; else the same as `name` */
    bool listed; /* the name ends in a suffix that the list has */
    bool private_use, loopback;
    bool disguised_ip; /* an IPv4 address that is not written as four decimal numbers */
    bool mixed_script;
    bool rewrites; /* it is on the list `link-rewriters` */
};

extern const struct host NO_HOST;

/* Reads a host as it is written in a URL. The result lasts as long as the analysis's arena and is
 * never NULL: what no browser takes for a host has HOST_NONE and empty names. */
const struct host *host_read(const struct analysis *analysis, span written);
/* The host of the document's location, if that is on the web; else HOST_NONE. */
const struct host *host_of_document(const struct analysis *analysis);
/* Whether `name` is `domain` or lies under it. */
bool host_within(span name, span domain);
/* Reports it as a domain or an address. NULL if it is neither. */
struct indicator *host_report(const struct analysis *analysis, const struct host *host,
                              enum indicator_role role);

#endif
