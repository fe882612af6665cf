/* The pieces of file_analyse. */
#ifndef MHTSCAN_CONTENT_FILE_FILE_H
#define MHTSCAN_CONTENT_FILE_FILE_H

#include "scanner/content/file/format.h"

void names_analyse(const struct analysis *analysis, const span *names, size_t count);
/* The part's Content-Location. */
void location_analyse(const struct analysis *analysis);

/* Where the image that `bytes` start with ends. NO_OFFSET if it is cut short or damaged, or if its
 * format marks no end. */
size_t image_end(span bytes, enum file_format format);
/* Passes on, as a hidden child, what follows the end of a format at `end`, unless it is padding. */
void trailing_data_analyse(const struct analysis *analysis, size_t end);

#endif
