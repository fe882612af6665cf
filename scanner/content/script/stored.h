/* Data that a page keeps in its markup, for a script to read from there and decode. */
#ifndef MHTSCAN_CONTENT_SCRIPT_STORED_H
#define MHTSCAN_CONTENT_SCRIPT_STORED_H

#include "scanner/content/script/inspection.h"

/* The inspection's text is markup with no script in it. */
void stored_reveal(struct inspection *inspection);

#endif
