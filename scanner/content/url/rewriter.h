/* Takes off the wrapping that link-protection services put around a link. The list
 * `link-rewriters` says which hosts do it, and how. */
#ifndef MHTSCAN_CONTENT_URL_REWRITER_H
#define MHTSCAN_CONTENT_URL_REWRITER_H

#include "scanner/content/analysis.h"

bool rewriter_has_host(const struct analysis *analysis, span host);
/* The link inside the URL that has this host and rest (path and query), or an empty span. */
span rewriter_unwrap(const struct analysis *analysis, span host, span rest);

#endif
