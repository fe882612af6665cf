/* URI references by RFC 3986. Splitting and resolution take any bytes, because RFC 2557 has
 * malformed references matched as they stand; a strict parser would refuse them. */
#ifndef MHTSCAN_CONFORMANCE_URI_H
#define MHTSCAN_CONFORMANCE_URI_H

#include "scanner/base/buf.h"

/* Without their delimiters. Any but the path may be absent. */
struct uri {
    span scheme, authority, path, query;
};

/* A phrase that says what is wrong, and where. */
struct fault {
    const char *cause; /* NULL if nothing is */
    size_t offset;
};

/* Absent for a relative reference. */
span uri_scheme(span text);
span uri_without_fragment(span text);
/* `text` has no fragment. */
struct uri uri_split(span text);
span uri_userinfo(const struct uri *uri);
span uri_host(const struct uri *uri);
/* The last segment of the path, or an absent span if that is empty. `text` has no fragment. */
span uri_file_name(span text);

/* Whether an absolute URI surely resolves to itself. */
bool uri_is_resolved(span absolute);
/* Adds the target of `reference`, which has no fragment, by the strict rules of §5.2. */
void uri_resolve(struct buf *out, const struct uri *base, span reference);

/* Whether the octet may stand anywhere in a URI. */
bool uri_allows(unsigned char c);
/* The first octet that no URI may hold, or broken escape. */
struct fault uri_check_characters(span text);
/* Why `text` is no URI reference. `any_octet` passes those that uri_allows refuses. */
struct fault uri_check(span text, bool any_octet);
bool uri_scheme_registered(span scheme);

/* These add a spelling that is equal for URIs, or for ids, that lenient readers take for one. */
void uri_add_near_key(struct buf *out, span text);
void id_add_near_key(struct buf *out, span id);

#endif
