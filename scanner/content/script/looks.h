/* Quick tests of what a text that came out of a script looks like. */
#ifndef MHTSCAN_CONTENT_SCRIPT_LOOKS_H
#define MHTSCAN_CONTENT_SCRIPT_LOOKS_H

#include "scanner/content/analysis.h"

/* Whether its start is nearly all printable ASCII. */
bool is_printable(span text);
/* Whether it has a tag, a handler or a share, which can run or load something. */
bool has_active_markup(span text);
/* Whether a tag could have an absolute URL or a handler, however it is quoted or escaped. */
bool may_link_or_run(span text);
/* Whether a name in it is followed by a bracket. */
bool has_call(span text);
/* Scripts are full of strings such as "click:after" and "\\d+", so a text counts as a URL only with
 * a host that has a dot, or with a scheme from the list `script-url-prefixes`. */
bool looks_like_url(const struct analysis *analysis, span text);

#endif
