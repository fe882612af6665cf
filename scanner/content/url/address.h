/* Mail addresses as indicators. */
#ifndef MHTSCAN_CONTENT_URL_ADDRESS_H
#define MHTSCAN_CONTENT_URL_ADDRESS_H

#include "scanner/content/url/host.h"

extern const bool ADDRESS_BYTES[256];

/* Fewer than RFC 5322 allows, since prose puts the others around an address. */
static inline bool is_address_byte(unsigned char c) {
    return ADDRESS_BYTES[c];
}

/* Reports the address around the "@" at `at_sign`, and its domain. Gives the host, which has
 * HOST_NONE if no address stands there. */
const struct host *address_report(const struct analysis *analysis, span text, size_t at_sign,
                                  enum indicator_role role);

#endif
