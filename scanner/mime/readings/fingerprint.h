/* Telling whether two readings gave the same content. */
#ifndef MHTSCAN_MIME_READINGS_FINGERPRINT_H
#define MHTSCAN_MIME_READINGS_FINGERPRINT_H

#include "scanner/base/span.h"

/* Equal for bytes that differ only in their line ends and in blanks before those. It is keyed, so
 * an input cannot pass new content off as known. 0 for what is only white space. */
uint64_t content_fingerprint(uint64_t secret, span bytes);
/* Equal for bytes with the same magic and the same sequence of tag names. */
uint64_t content_outline(uint64_t secret, span bytes);

#endif
