/* Turns the tokens of a document into references and facts. The readers of HTML and XML both feed
 * it, so SVG, XHTML and XSLT give the same facts as HTML. */
#ifndef MHTSCAN_CONTENT_PAGE_H
#define MHTSCAN_CONTENT_PAGE_H

#include "scanner/content/html/tokenizer.h"
#include "scanner/content/script.h"
#include "scanner/content/url.h"

enum reference_use {
    REFERENCES_COUNT,
    REFERENCES_LIST, /* in markup that RFC 2557 does not cover: they only make parts reachable */
    REFERENCES_REPEAT,
};

/* A hyperlink whose text is still being read. */
struct open_link {
    bool open;
    struct url_use use;
    struct buf text;
};

struct forms {
    size_t current, count; /* numbered from 1; 0 is no form */
    size_t unclosed;       /* in XML, where forms can nest */
    struct buf targets, fields, styles;
    struct table by_id;
    size_t password_fields;
};

struct office {
    bool excel; /* by its name or its namespaces, the page is for Excel */
    struct buf field_text, fields;
    size_t open_instructions;
    span query, query_source;
    bool query_refreshes;
};

struct page {
    const struct analysis *analysis;
    bool scanning; /* as opposed to validating */
    bool xml;
    enum reference_use references;
    size_t anchor; /* the offset for text that is not the document's own, such as an entity's */

    /* Set by the reader. `depth` counts open elements, in HTML only those in foreign content. */
    size_t depth;
    span vocabulary;
    /* Adds `raw` with the document's own entities replaced. NULL if it has none. */
    void (*expand)(struct page *page, struct buf *out, span raw);
    void *reader;

    size_t svg_depth, foreign_object_depth; /* of the outermost such element; 0 outside */
    bool in_noscript, has_refresh, base_names_place, too_misnested;
    span base, title;
    size_t text_length, elements, scripts;
    struct buf bodies, body_text;
    struct buf code; /* span: the text of each script element */
    bool decodes_base64;
    struct open_link link;
    struct forms forms;
    struct office office;
    struct table conditions;

    struct buf decoded;
    struct arena target_arena;
    struct arena scratch; /* what it holds lasts until the next start tag */
    size_t scratch_size;
};

void page_start(struct page *page, const struct analysis *analysis, bool xml);
/* `page->depth` must already count the element, if it counts at all. */
void page_start_tag(struct page *page, const struct token *tag);
void page_end_tag(struct page *page, const struct token *tag);
/* Says that elements have ended, so that only `depth` are open. */
void page_leave(struct page *page, size_t depth);
/* Text between tags. `verbatim` says that it holds no references. */
void page_text(struct page *page, span text, bool verbatim);
/* The content of an element that HTML reads as raw text. */
void page_raw_text(struct page *page, const struct token *tag, span text);
void page_comment(struct page *page, const struct token *comment);
void page_condition(struct page *page, span source, span condition);
void page_instruction(struct page *page, const struct token *instruction);
/* Emits what waits for the end of the document. */
void page_finish(struct page *page);
void page_free(struct page *page);

size_t page_offset(const struct page *page, span piece);
struct fact page_fact(const struct page *page, enum fact_kind kind, span source);
/* An attribute's value with its references undone. */
span page_value(struct page *page, span raw);
/* The value of an attribute in `rest`, or an absent span. `name` is spelt as XML needs it, and
 * ":name" stands for any prefix. */
span page_find_value(struct page *page, span rest, span name);
#define TAG_VALUE(page, tag, name) page_find_value(page, tag_rest(tag), SPAN(name))
/* Passes a URL that a document loads to the URL analyser, and makes its part reachable. */
void page_load(struct page *page, span url, span source, span element, span attribute);
/* Reads the content of a `script` element. */
void page_script(struct page *page, const struct token *tag, span text, size_t offset);

enum script_kind { KIND_JAVASCRIPT, KIND_VBSCRIPT, KIND_XML, KIND_DATA };
enum script_kind page_script_kind(struct page *page, const struct token *tag);

/* What TARGET_FIELDS in facts/markup.def says of a URL or path. */
struct target {
    span target, scheme, host, domain;
    bool relative, remote, unc, local, ip, private_host, same_site, archived;
};

/* The result lasts until the next call. */
struct target page_target(struct page *page, span url);
#define TARGET_VALUES(from)                                                                        \
    .target = (from).target, .scheme = (from).scheme, .host = (from).host,                         \
    .domain = (from).domain, .relative = (from).relative, .remote = (from).remote,                 \
    .unc = (from).unc, .local = (from).local, .ip = (from).ip,                                     \
    .private_host = (from).private_host, .same_site = (from).same_site,                            \
    .archived = (from).archived

#endif
