/* The fact about a script as a whole. */
#ifndef MHTSCAN_CONTENT_SCRIPT_OUTLINE_H
#define MHTSCAN_CONTENT_SCRIPT_OUTLINE_H

#include "scanner/content/script/inspection.h"

void script_outline(const struct inspection *inspection);

#endif
