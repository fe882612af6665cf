/* Which parts the root leads to, and how each is used. */
#ifndef MHTSCAN_CONFORMANCE_REACH_H
#define MHTSCAN_CONFORMANCE_REACH_H

#include "scanner/conformance/model.h"

/* Notes that `from` refers to `to`, which may be NULL. */
void reach_add(struct conformance *conformance, struct node *from, struct node *to, unsigned uses,
               enum reach reach);
/* Gives every node its `reach` and `uses`, and reports those that nothing leads to. */
void reach_settle(struct conformance *conformance);

#endif
