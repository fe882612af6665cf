/* Tells the rules how each leaf is used, and which leaves share a label. */
#ifndef MHTSCAN_CONFORMANCE_FACTS_H
#define MHTSCAN_CONFORMANCE_FACTS_H

#include "scanner/conformance/model.h"

/* Needs reach_settle. */
void facts_emit_parts(struct conformance *conformance, struct fact_sink *facts);
/* `fact->offset` counts in the node's region. */
void facts_emit(struct fact_sink *facts, const struct node *node, const struct fact *fact);

#endif
