/* Charsets, through ICU. `name` is a label as an input gives it, in any case. */
#ifndef MHTSCAN_BASE_CHARSET_H
#define MHTSCAN_BASE_CHARSET_H

#include "scanner/base/buf.h"
#include "scanner/base/region.h"

/* The preferred name of the charset, such as "UTF-8" or "windows-1252", which is equal for aliases.
 * It also knows the labels that only browsers use. NULL if there is no decoder. */
const char *charset_canonical(span name);
/* Whether the label is a name or alias in the IANA registry. */
bool charset_registered(span name);
/* Whether bytes under 128 that follow no other kind always stand for themselves. */
bool charset_extends_ascii(const char *canonical);
/* Whether a byte under 128, such as a backslash, can be the second of a character. */
bool charset_hides_ascii(const char *canonical);
/* Whether a line break is the octets 0D 0A. */
bool charset_has_crlf(const char *canonical);

/* The offset of the first sequence that is invalid or cut short, or NO_OFFSET. */
size_t charset_find_invalid(const char *canonical, span bytes);
/* Adds the text as UTF-8, with U+FFFD for what is invalid. */
void charset_decode(struct buf *out, const char *canonical, span bytes);
/* Adds UTF-8 `text` in the charset. */
void charset_encode(struct buf *out, const char *canonical, span text);
/* Makes `*view` the text of `source` in UTF-8, with offsets that lead back to it. */
bool charset_view(struct arena *arena, const char *canonical, const struct region *source,
                  struct region *view);

/* The labels that content carries. Each gives an absent span or NULL if there is none. */
const char *charset_from_bom(span bytes, size_t *bom_length);
span charset_from_meta(span bytes);   /* in the first 1,024 bytes, as browsers look for it */
span charset_from_meta_in(span text); /* however far in */
span charset_next_named(span text, size_t *at); /* the value of the next `charset=`, in any place */
span charset_from_xml_declaration(span bytes);
span charset_from_css_rule(span bytes);

#endif
