/* Takes in the references of each leaf, has them matched, and builds the reference graph. */
#ifndef MHTSCAN_CONFORMANCE_REFERENCE_H
#define MHTSCAN_CONFORMANCE_REFERENCE_H

#include "scanner/conformance/model.h"

/* Settles the references that still wait. */
void references_close(struct conformance *conformance);

#endif
