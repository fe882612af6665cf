/* Where SVG and MathML begin and end inside HTML (§13.2.6.5). */
#ifndef MHTSCAN_CONTENT_HTML_FOREIGN_H
#define MHTSCAN_CONTENT_HTML_FOREIGN_H

#include "scanner/content/page/page.h"

enum vocabulary_id { HTML, SVG, MATHML };

struct open_element {
    span name;
    enum element element;
    enum vocabulary_id vocabulary;
    bool integrates; /* start tags inside it are HTML */
};

static inline bool holds_text_in_mathml(enum element element) {
    return element == ELEMENT_MI || element == ELEMENT_MO || element == ELEMENT_MN ||
           element == ELEMENT_MS || element == ELEMENT_MTEXT;
}

static inline bool integrates(struct page *page, const struct token *tag,
                              enum vocabulary_id vocabulary) {
    if (vocabulary == SVG)
        return tag->element == ELEMENT_FOREIGNOBJECT || tag->element == ELEMENT_DESC ||
               tag->element == ELEMENT_TITLE;
    if (vocabulary == HTML || holds_text_in_mathml(tag->element))
        return true;
    if (tag->element != ELEMENT_ANNOTATION_XML)
        return false;
    span encoding = TAG_VALUE(page, tag, "encoding");
    return span_ieq(encoding, SPAN("text/html")) ||
           span_ieq(encoding, SPAN("application/xhtml+xml"));
}

static inline bool breaks_out(struct page *page, const struct token *tag) {
    return tag->traits & BREAKS_OUT ||
           (tag->element == ELEMENT_FONT &&
            (TAG_VALUE(page, tag, "color").ptr || TAG_VALUE(page, tag, "face").ptr ||
             TAG_VALUE(page, tag, "size").ptr));
}

static inline bool stays_foreign(const struct open_element *parent, const struct token *tag) {
    if (parent->vocabulary == MATHML && holds_text_in_mathml(parent->element))
        return tag->element == ELEMENT_MGLYPH || tag->element == ELEMENT_MALIGNMARK;
    if (parent->vocabulary == MATHML && parent->element == ELEMENT_ANNOTATION_XML &&
        tag->element == ELEMENT_SVG)
        return false;
    return !parent->integrates;
}

static inline enum vocabulary_id vocabulary_in_html(const struct token *tag) {
    return tag->element == ELEMENT_SVG ? SVG : (tag->element == ELEMENT_MATH ? MATHML : HTML);
}

#endif
