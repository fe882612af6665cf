/* The checks on a charset label and on the octets that it labels, which apply alike to bodies,
 * encoded words and RFC 2231 values. */
#ifndef MHTSCAN_MIME_CHARSET_CHECK_H
#define MHTSCAN_MIME_CHARSET_CHECK_H

#include "reports/report.h"

/* Records charset.unregistered or charset.unchecked for the label at `site`. Gives the canonical
 * name with which to check the octets, or NULL if they cannot be checked. */
const char *check_charset_name(struct report *report, struct site site, span label);

/* Records charset.invalid-sequence, and says whether the octets are valid. If `exact`, they lie at
 * `site` and the deviation points at the first bad one; otherwise it points at `site`. */
bool check_charset_octets(struct report *report, struct site site, bool exact, span label,
                          const char *canonical, span octets);

#endif
