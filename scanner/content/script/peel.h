/* Takes layers of encoding off a text whose decoder is not in sight, by what the text looks like.
 */
#ifndef MHTSCAN_CONTENT_SCRIPT_PEEL_H
#define MHTSCAN_CONTENT_SCRIPT_PEEL_H

#include "scanner/content/script/inspection.h"

static inline bool is_base64_byte(unsigned char c) {
    return ascii_is_base64(c) || c == '=' || c == '-' || c == '_' || ascii_is_break(c);
}

/* Takes off one layer. False, with the value as it was, if the text looks like no encoding. */
bool peel(struct inspection *inspection, struct value *value);
/* Whether it has only bytes that one of the encodings uses. */
bool may_be_encoded(span text);

#endif
