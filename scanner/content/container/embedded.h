/* Finds archives that follow other data, as archivers do. Each function gives an offset, or
 * NO_OFFSET. */
#ifndef MHTSCAN_CONTENT_CONTAINER_EMBEDDED_H
#define MHTSCAN_CONTENT_CONTAINER_EMBEDDED_H

#include "scanner/content/file/format.h"

size_t embedded_find(span bytes, size_t from, enum file_format format);
/* The first archive or program after the start, sound or not. */
size_t embedded_find_any(span bytes);
/* The first RAR, 7z or CAB after the start whose header is more than a signature, which programs
 * and their data files may well hold. */
size_t embedded_find_sure(span bytes);

#endif
