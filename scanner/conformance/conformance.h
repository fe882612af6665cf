/* The checks that need more than the parser sees: message fields, decoded text, the root, labels
 * and references. One of these serves one MIME tree. */
#ifndef MHTSCAN_CONFORMANCE_CONFORMANCE_H
#define MHTSCAN_CONFORMANCE_CONFORMANCE_H

#include "scanner/content/analysis.h"
#include "scanner/mime/mime.h"

struct conformance;

/* Checks the headers, and gives each part its `location`, `content_id` and `root`. `base_url` may
 * be absent. NULL without memory. */
struct conformance *conformance_start(struct report *report, const struct mime_tree *tree,
                                      span base_url);
/* The absolute base of references in the entity, or an absent span. */
span conformance_base(const struct conformance *conformance, const struct mime_entity *entity);
/* Checks a leaf's decoded body, and notes what it shows of the writer. */
void conformance_check_body(struct conformance *conformance, const struct mime_entity *leaf,
                            const struct region *decoded);
/* `site.region` is only valid during the call; `decoded` lasts. `charset` is the document's. */
void conformance_add_reference(struct conformance *conformance, const struct mime_entity *leaf,
                               const struct content_reference *reference, struct site site,
                               const char *charset);
/* Whether a part satisfies the reference, so that no reader would look outside the file for it.
 * `base_element` may be absent. */
bool conformance_resolves(struct conformance *conformance, const struct mime_entity *leaf,
                          span reference, span base_element);
/* Resolves the references and adds the graph to the report. For the input's own tree it also fills
 * in the provenance and marks the writer's habits. `facts` may be NULL. */
void conformance_finish(struct conformance *conformance, struct fact_sink *facts);

struct loaded_as {
    bool script, style_sheet;
};

/* What the elements that load the leaf expect of it. Ask after conformance_finish. */
struct loaded_as conformance_loaded_as(const struct conformance *conformance,
                                       const struct mime_entity *leaf);

#endif
