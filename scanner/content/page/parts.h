/* How the files of this folder call each other. */
#ifndef MHTSCAN_CONTENT_PAGE_PARTS_H
#define MHTSCAN_CONTENT_PAGE_PARTS_H

#include "scanner/content/page/page.h"

/* Takes the next word off `*rest`. It is empty if there is none. */
static inline span next_word(span *rest) {
    size_t start = span_skip_space(*rest, 0), end = start;
    while (end < rest->len && !ascii_is_space(rest->ptr[end]))
        end++;
    span word = span_between(*rest, start, end);
    *rest = span_from(*rest, end);
    return word;
}

/* page.c */
span page_keep(struct page *page, span text); /* a copy in the scratch arena */
span page_lower(struct page *page, span name);
span page_element(struct page *page, const struct token *tag);
void page_add_text(struct page *page, struct buf *out, span text, bool verbatim);
/* Empties the page's buffer for passing use. */
struct buf *page_buffer(struct page *page);

/* target.c */
void page_set_base(struct page *page, span url);
span page_origin(const struct page *page);
bool page_is_attached(const struct page *page);

/* links.c */
/* Trims the text of `use`, and fills in what the page knows. */
void links_refer(struct page *page, enum reference_kind kind, struct url_use *use);
void links_attribute(struct page *page, const struct token *tag, enum attribute kind,
                     const struct tag_attribute *attribute);
void links_element(struct page *page, const struct token *tag);
void links_text(struct page *page, span text, bool verbatim);
void links_close(struct page *page);

/* active.c */
void active_handlers(struct page *page, const struct token *tag);
void active_element(struct page *page, const struct token *tag);
void active_srcdoc(struct page *page, span raw);

/* styles.c */
void styles_attribute(struct page *page, const struct token *tag, span raw);
void styles_sheet(struct page *page, span text, size_t offset);

/* forms.c */
void forms_open(struct page *page, const struct token *tag);
void forms_close(struct page *page);
void forms_input(struct page *page, const struct token *tag);
void forms_add_target(struct page *page, const struct token *tag, span raw);
void forms_add_style(struct page *page, span sheet);
void forms_finish(struct page *page);

/* recipients.c */
void recipients_find(struct page *page);

/* office.c. office_element says whether office_body wants the element's text. */
void office_start(struct page *page);
void office_namespace(struct page *page, span raw);
bool office_element(struct page *page, const struct token *tag);
void office_body(struct page *page, const struct token *tag, span text);
void office_end_tag(struct page *page, const struct token *tag);
void office_link_element(struct page *page, const struct token *tag);
void office_formula(struct page *page, span source, span formula);
void office_drawing(struct page *page, span raw);
void office_finish(struct page *page);

/* fields.c */
void fields_style(struct page *page, span source, span style);
void fields_element(struct page *page, const struct token *tag);
void fields_instruction(struct page *page, const struct token *tag, span text);
void fields_finish(struct page *page);

#endif
