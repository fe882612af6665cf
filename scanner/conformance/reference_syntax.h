/* The syntax of a reference in content: URIs in general, and the cid, mid (RFC 2392) and data
 * (RFC 2397) schemes. */
#ifndef MHTSCAN_CONFORMANCE_REFERENCE_SYNTAX_H
#define MHTSCAN_CONFORMANCE_REFERENCE_SYNTAX_H

#include "reports/report.h"

/* `scratch` is overwritten. */
void check_reference_syntax(struct report *report, struct site site, span reference, bool in_html,
                            struct buf *scratch);

#endif
