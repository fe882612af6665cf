/* Where a URL leads, once it is completed from its base, freed of link protection, and read through
 * any scheme that wraps another. */
#ifndef MHTSCAN_CONTENT_URL_TARGET_H
#define MHTSCAN_CONTENT_URL_TARGET_H

#include "scanner/content/url/host.h"
#include "scanner/content/url/split.h"

struct url_target {
    span url;
    span scheme; /* the outermost, in lower case; empty for a relative URL with no base */
    /* The rest describes `inner`, which is `url` unless that wraps another. */
    span inner, inner_scheme;
    struct url_parts parts;
    const struct host *host; /* never NULL */
    span rewriter;
    bool relative; /* as it was written */
    bool remote, share;
};

/* `base` is the document's base element, and may be absent. Emits nothing. */
struct url_target url_target(const struct analysis *analysis, span text, span base);
/* The same for a clean URL that is split already. */
void url_target_of_parts(struct url_target *target, const struct analysis *analysis, span url,
                         const struct url_parts *parts, span base);

#endif
