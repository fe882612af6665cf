/* What a reference leads to (RFC 2557 §8.2, §8.3), and why, if it leads nowhere. */
#ifndef MHTSCAN_CONFORMANCE_MATCH_H
#define MHTSCAN_CONFORMANCE_MATCH_H

#include "scanner/conformance/model.h"

struct match {
    struct node *target; /* NULL if nothing in reach has the label */
    enum reference_status status;
    enum check note; /* CHECK_COUNT if there is nothing to say */
    /* The entity that the note is about, which some reader would take instead. */
    struct node *other;
    enum label_kind other_label;
};

/* The absolute form of a reference without a fragment, in `source` and under `basis`.
 * `base_element` may be absent. It lasts until the next call, and is absent if a limit was reached.
 */
span match_absolute(struct conformance *conformance, const struct node *source, enum basis basis,
                    span base_element, span reference);
struct match match_find(struct conformance *conformance, struct node *source,
                        const struct table_key *absolute, bool embedding);
void match_report(struct conformance *conformance, const struct match *match, struct site site,
                  span absolute);

/* Whether the URI names its target by Content-ID or Message-ID. */
bool match_is_by_id(span uri);

#endif
