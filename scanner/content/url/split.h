/* Takes a URL apart as browsers (the WHATWG URL Standard) and Windows do, which is more lenient
 * than RFC 3986. The pieces borrow from the text. */
#ifndef MHTSCAN_CONTENT_URL_SPLIT_H
#define MHTSCAN_CONTENT_URL_SPLIT_H

#include "scanner/base/arena.h"

struct url_parts {
    span scheme; /* as written; empty for a relative URL, a UNC path or a path with a drive */
    span user;
    span host; /* as written, without the port; empty if there is none */
    span rest; /* path, query and fragment */
    bool unc;  /* no scheme, and two slashes of which the first leans backwards */
    bool drive;
};

/* Without the controls and spaces around it, and the tabs and line breaks inside it. */
span url_clean(struct arena *arena, span text);
/* `url` must be clean. */
struct url_parts url_split(span url);
/* The length of the scheme that a colon ends, or 0. RFC 3986 and browsers agree on it. */
size_t url_scheme_length(span url);
/* Whether the scheme is http, https, ftp, ws or wss, in any case. */
bool url_scheme_is_web(span scheme);

/* Every reference repeats its base, so a long base would make the work grow by the square. Such a
 * base keeps its scheme and host, which are what is judged, and loses the end of its path. */
static inline span url_shorten_base(span base) {
    return span_sub(base, 0, 1024);
}

#endif
