/* Element and attribute names as small numbers, and what each element means to a parser. */
#ifndef MHTSCAN_CONTENT_HTML_NAMES_H
#define MHTSCAN_CONTENT_HTML_NAMES_H

#include "scanner/base/span.h"

enum element_trait {
    VOID = 1,
    RAW = 2,        /* in HTML, its content is text */
    BREAKS_OUT = 4, /* its start tag ends foreign content */
    STEERS = 8,     /* it changes in some other way how what follows is read */
    NOTABLE = 16,   /* it matters even with none of the known attributes */
    OFFICE = 32,
    PREFIXED = 64, /* it counts in HTML under any namespace prefix */
};

enum element {
    ELEMENT_OTHER,
#define ELEMENT(id, name, traits) ELEMENT_##id,
#define ATTRIBUTE(id, name)
#include "scanner/content/html/names.def"
#undef ELEMENT
#undef ATTRIBUTE
    ELEMENT_COUNT
};

enum attribute {
    ATTRIBUTE_OTHER,
#define ELEMENT(id, name, traits)
#define ATTRIBUTE(id, name) ATTRIBUTE_##id,
#include "scanner/content/html/names.def"
#undef ELEMENT
#undef ATTRIBUTE
    /* Known by their shape. */
    ATTRIBUTE_ON,          /* begins with "on" */
    ATTRIBUTE_XMLNS,       /* begins with "xmlns" */
    ATTRIBUTE_PREFIX_HREF, /* ends in ":href" */
    ATTRIBUTE_COUNT
};

/* Both are in lower case. */
span element_name(enum element element);
span attribute_name(enum attribute attribute);

/* What follows the last colon. */
static inline span local_name(span name) {
    size_t start = name.len;
    while (start && name.ptr[start - 1] != ':')
        start--;
    return span_from(name, start);
}

#endif
