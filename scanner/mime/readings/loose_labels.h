/* The type, names and charsets of a field as forgiving readers take them. They pass over stray
 * bytes, and do not all let quotes or comments hide a parameter. */
#ifndef MHTSCAN_MIME_READINGS_LOOSE_LABELS_H
#define MHTSCAN_MIME_READINGS_LOOSE_LABELS_H

#include "scanner/mime/claims.h"

/* These add what may well be there already, and allocate in the arena of the claims. */
void loose_add_types(struct claims *claims, span value);
void loose_add_params(struct claims *claims, span value);

#endif
