/* What a file says of its origin, time and writer, for the report and for the rules. */
#ifndef MHTSCAN_CONFORMANCE_PROVENANCE_H
#define MHTSCAN_CONFORMANCE_PROVENANCE_H

#include "scanner/conformance/model.h"

/* `markup` is the decoded body of the conformance's page. */
void provenance_read_page(struct conformance *conformance, span markup);
/* Also marks the deviations that are usual for the writer. `facts` may be NULL. */
void provenance_finish(struct conformance *conformance, struct fact_sink *facts);

#endif
