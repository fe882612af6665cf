/* The parameters of multipart/related, and the start part and root that they select (RFC 2387 §3,
 * RFC 2557 §7). */
#ifndef MHTSCAN_CONFORMANCE_ROOT_H
#define MHTSCAN_CONFORMANCE_ROOT_H

#include "scanner/conformance/model.h"

/* Needs the index of labels. Also chooses the conformance's `page`. */
void root_choose_all(struct conformance *conformance);
void root_check_body(struct conformance *conformance, const struct node *leaf);

#endif
