/* The state of reading one XML document or island, shared by the files of this folder. */
#ifndef MHTSCAN_CONTENT_XML_READER_H
#define MHTSCAN_CONTENT_XML_READER_H

#include "scanner/content/page/page.h"

struct entity {
    span name, value, public_id, system_id;
    span source;
    size_t offset;
    bool parameter, external, unparsed, nested;
    size_t uses; /* by the document itself */
    bool inert;  /* it has been read, and holds no known element or attribute */
    bool open;   /* it is being read or measured */
    bool measured, used;
    size_t size, cursor;
    struct entity *caller, *next;
};

struct xml_reader {
    struct page *page;
    span text;
    bool island; /* its tags are the HTML reader's to pass on */
    size_t depth, nesting;
    size_t known_tags;
    bool has_root, has_doctype, external_dtd;

    struct table general, parameters;
    struct entity *first_entity, *last_entity;
    size_t entity_count;
    size_t allowance; /* bytes of replacement text that may still be read */
    bool exhausted;
    struct table defaults; /* struct buf: an element's default attributes, as in a tag */

    struct table prefixes;
    struct buf bindings;
    bool transform, office_package;
    size_t script_end;

    /* What libxml2's time grows with faster than with size. */
    size_t declared_bytes, most_attributes;
};

/* reader.c */
void xml_reader_start(struct xml_reader *reader, struct page *page, span text, bool island);
void xml_read_nested(struct xml_reader *reader, span text, size_t anchor);
/* Whether `size` more bytes of replacement text may be read. If not, that is recorded as a gap. */
bool xml_may_replace(struct xml_reader *reader, size_t size);
void xml_report_exhaustion(const struct analysis *analysis, size_t offset);

/* declarations.c. `from` follows "<!", and the result is where to read on. Without a `reader`, the
 * declaration is only passed over. */
size_t declaration_read(struct xml_reader *reader, span text, size_t from);

/* entities.c */
struct entity *entity_find(const struct xml_reader *reader, span name, bool parameter);
struct entity *entity_add(struct xml_reader *reader, const struct entity *declared);
/* The next reference at or after `*at` to a declared entity. `*start` and `*at` enclose it. */
struct entity *entity_next(const struct xml_reader *reader, span text, size_t *start, size_t *at);
void entities_expand(struct page *page, struct buf *out, span raw);
void entities_report(struct xml_reader *reader);

/* namespaces.c */
void namespaces_bind(struct xml_reader *reader, const struct token *tag);
void namespaces_leave(struct xml_reader *reader);
span namespace_of(const struct xml_reader *reader, span name);
bool namespace_is_xslt(span uri);

/* loads.c */
void loads_element(struct xml_reader *reader, const struct token *tag, span uri);
void loads_instruction(struct xml_reader *reader, const struct token *instruction);

/* well_formed.c */
void xml_check(struct xml_reader *reader);

static inline bool xml_is_name_byte(unsigned char c) {
    return ascii_is_alnum(c) || c == '_' || c == '-' || c == '.' || c == ':' || c >= 0x80;
}

#endif
