/* Reading UTF-8, and showing hostile bytes as harmless text. */
#ifndef MHTSCAN_BASE_UTF8_H
#define MHTSCAN_BASE_UTF8_H

#include "scanner/base/buf.h"

/* The code point at `*at`, or -1 for an invalid byte. Always advances. */
int32_t utf8_next(span text, size_t *at);
/* The offset of the first invalid sequence, or NO_OFFSET. */
size_t utf8_find_invalid(span text);
/* At most `max` bytes, without splitting a character. */
span utf8_prefix(span text, size_t max);

/* Whether a character shows nothing, or changes how its neighbours show. */
bool utf8_is_invisible(int32_t code_point);

/* Adds `text` with each invalid byte as U+FFFD. */
void utf8_add_valid(struct buf *out, span text);
/* Adds `text` with invalid bytes, control codes, direction marks and invisible characters written
 * as escapes such as \r, \x1b and \u202e. The result is one line that is safe on a terminal. */
void utf8_add_visible(struct buf *out, span text);

/* QUOTE(span) is a C string for a message: in double quotes, made visible and cut short. It lives
 * to the end of the enclosing block. */
enum { QUOTE_SIZE = 128 };
const char *utf8_quote(char *storage, span text);
#define QUOTE(text) utf8_quote((char[QUOTE_SIZE]){0}, text)

#endif
