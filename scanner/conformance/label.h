/* Reads an entity's Content-ID, Content-Location and Content-Base, and works out its bases and the
 * keys by which references find it (RFC 2557 §5). */
#ifndef MHTSCAN_CONFORMANCE_LABEL_H
#define MHTSCAN_CONFORMANCE_LABEL_H

#include "scanner/conformance/model.h"

/* The node's parent has been read. `base_url` is absolute or absent. */
void label_read(struct conformance *conformance, struct node *node, span base_url);

/* Whether one more reference may be resolved against `base`. */
bool label_afford(struct conformance *conformance, const struct node *node, span base);
/* `reference`, which has no fragment, against `base`. The result lasts until the next call. It is
 * absent if the input has used up the work that it may cause, which is recorded as a gap. */
span label_resolve(struct conformance *conformance, const struct node *node, span base,
                   span reference);
/* The key that equal near matches of a location or id have. It lasts until the next call. */
span label_near_key(struct conformance *conformance, enum label_kind kind, span label);

/* Whether the scheme's URIs carry or name no resource that could be fetched. */
bool scheme_is_inline(span scheme);

#endif
