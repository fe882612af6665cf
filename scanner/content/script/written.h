/* The plain markup that a script writes, which is passed on as a child if it can do anything. */
#ifndef MHTSCAN_CONTENT_SCRIPT_WRITTEN_H
#define MHTSCAN_CONTENT_SCRIPT_WRITTEN_H

#include "scanner/content/script/inspection.h"

/* For markup that is parsed by itself. `at` is the call's place in the script. */
void written_alone(struct inspection *inspection, span markup, size_t at);
/* For markup that goes on where the last left off, as that of document.write does. */
void written_add(struct inspection *inspection, span markup, size_t at);
/* Passes on what written_add has collected. */
void written_finish(struct inspection *inspection);

#endif
