/* A lexer for CSS (CSS Syntax Level 3) that stops only where a style sheet loads or runs something.
 * It also knows Internet Explorer's habits: comments and full-width letters inside a keyword. */
#ifndef MHTSCAN_CONTENT_CSS_H
#define MHTSCAN_CONTENT_CSS_H

#include "scanner/base/buf.h"

enum css_kind {
    CSS_URL,
    CSS_IMPORT,
    CSS_STRING_URL, /* a string in image-set(), or a filter's src */
    CSS_BEHAVIOR,
    CSS_BINDING,
    CSS_EXPRESSION,
};

struct css_item {
    enum css_kind kind;
    span source;  /* from its keyword to its end */
    span value;   /* the URL or code, with its escapes still in */
    bool escaped; /* its keyword holds an escape, a comment or a full-width letter */
};

/* Start with only `text` set. It is a style sheet or a list of declarations. */
struct css_lexer {
    span text;
    size_t at;
    size_t settled;     /* all before this is known to belong to some token */
    size_t declaration; /* where the latest declaration or rule starts */
    size_t expression_end, loose_url_end;
    bool property_read, property_escaped, in_image_set;
    enum css_kind url_kind; /* what a URL in that declaration is; CSS_EXPRESSION if none counts */
};

static inline bool css_is_name_byte(unsigned char c) {
    return ascii_is_alnum(c) || c == '-' || c == '_' || c >= 0x80;
}

bool css_next(struct css_lexer *lexer, struct css_item *item);
void css_unescape(struct buf *out, span text);
/* Adds the text without its comments and with its escapes undone. */
void css_simplify(struct buf *out, span text);

#endif
