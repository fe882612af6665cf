/* Reads XML with our own tokenizer, which goes on where a conforming parser stops, and then lets
 * libxml2 judge it. Nothing is loaded. An internal entity's text is read where it is used, within
 * an allowance, because markup and URLs can hide there. */
#include "scanner/content/xml/reader.h"

#include "scanner/content/markup.h"
#include "scanner/content/xml/xml.h"

#include "scanner/base/simd.h"

enum {
    NESTING_LIMIT = 40,
    ALLOWANCE_BASE = 64 << 10,
    ALLOWANCE_FACTOR = 32,
    MOST_GROWTH = 8 << 20, /* beyond the size of the document itself */
    REPLACEMENT_COST = 8,
    TOKENS_PER_CHECK = 1 << 14,
};

static void read_content(struct xml_reader *reader, span text);

void xml_report_exhaustion(const struct analysis *analysis, size_t offset) {
    report_gap(analysis->report, GAP_LIMIT, "entities", analysis_site(analysis, offset),
               "XML entities that nest too deeply or expand too far were not read.");
}

bool xml_may_replace(struct xml_reader *reader, size_t size) {
    size = size_add(size, REPLACEMENT_COST);
    if (size <= reader->allowance && reader->nesting < NESTING_LIMIT) {
        reader->allowance -= size;
        return true;
    }
    if (!reader->exhausted && reader->page->scanning)
        xml_report_exhaustion(reader->page->analysis, reader->page->anchor);
    reader->exhausted = true;
    return false;
}

void xml_read_nested(struct xml_reader *reader, span text, size_t anchor) {
    size_t outer = reader->page->anchor;
    reader->page->anchor = anchor;
    if (xml_may_replace(reader, text.len)) {
        reader->nesting++;
        read_content(reader, text);
        reader->nesting--;
    }
    reader->page->anchor = outer;
}

static void pass_text(struct xml_reader *reader, span text, bool verbatim) {
    if (text.len && reader->depth && !reader->island)
        page_text(reader->page, text, verbatim);
}

static void take_text(struct xml_reader *reader, span text) {
    struct page *page = reader->page;
    size_t done = 0, start, at = 0;
    for (struct entity *entity; (entity = entity_next(reader, text, &start, &at));) {
        entity->uses += !reader->nesting;
        if (entity->parameter || entity->external || reader->island)
            continue;
        pass_text(reader, span_between(text, done, start), false);
        done = at;
        /* What an element means depends on its place, and a script needs its text each time. */
        if (entity->open || (entity->inert && !page->bodies.len))
            continue;
        size_t before = reader->known_tags;
        entity->open = true;
        xml_read_nested(reader, entity->value, page_offset(page, span_from(text, start)));
        entity->open = false;
        entity->inert = reader->known_tags == before;
    }
    pass_text(reader, span_from(text, done), false);
}

static void leave_element(struct xml_reader *reader) {
    reader->depth -= reader->depth > 0;
    namespaces_leave(reader);
    if (!reader->island)
        page_leave(reader->page, reader->depth);
}

/* Windows scriptlets look like XML, but a "<" in their code is taken as it stands. */
static void read_unescaped_script(struct xml_reader *reader, const struct token *tag,
                                  const struct tokenizer *tokenizer) {
    if (reader->nesting || tokenizer->at <= reader->script_end)
        return;
    reader->script_end = raw_text_end(tokenizer->text, tokenizer->at, tag->data);
    span code = span_between(tokenizer->text, tokenizer->at, reader->script_end);
    size_t open = span_find_byte(code, 0, '<');
    if (open != NO_OFFSET && !span_starts(span_from(code, open), SPAN("<![")))
        page_script(reader->page, tag, code, page_offset(reader->page, code));
}

static span vocabulary_name(span uri) {
    if (span_eq(uri, SPAN("http://www.w3.org/1999/xhtml")))
        return SPAN("html");
    if (span_eq(uri, SPAN("http://www.w3.org/2000/svg")))
        return SPAN("svg");
    return span_eq(uri, SPAN("http://www.w3.org/1998/Math/MathML")) ? SPAN("mathml") : uri;
}

static void pass_start_tag(struct xml_reader *reader, const struct token *tag, span uri) {
    struct page *page = reader->page;
    bool root = !reader->has_root;
    reader->has_root = true;
    if (root && (tag->element == ELEMENT_HTML || tag->element == ELEMENT_SVG))
        page->references = REFERENCES_COUNT;
    page->depth = reader->depth;
    page->vocabulary = vocabulary_name(uri);
    if (!page->svg_depth && span_eq(page->vocabulary, SPAN("svg")))
        page->svg_depth = page->depth;
    page_start_tag(page, tag);
}

static void take_start_tag(struct xml_reader *reader, const struct token *tag,
                           const struct tokenizer *tokenizer) {
    struct page *page = reader->page;
    reader->depth++;
    size_t start, at = 0;
    for (struct entity *entity; (entity = entity_next(reader, tag->source, &start, &at));)
        entity->uses += !reader->nesting;
    if (tag_has(tag, ATTRIBUTE_XMLNS))
        namespaces_bind(reader, tag);
    bool matters = tag->known || tag->traits & NOTABLE || tag->element == ELEMENT_INCLUDE ||
                   reader->transform || analysis_wants(page->analysis, FACT_ELEMENT);
    reader->known_tags += tag->known || tag->element;
    span uri = matters ? namespace_of(reader, tag->data) : NO_SPAN;
    if (uri.len || reader->transform)
        loads_element(reader, tag, uri);
    if (!reader->island)
        pass_start_tag(reader, tag, uri);
    if (tag->self_closing)
        leave_element(reader);
    else if (tag->element == ELEMENT_SCRIPT && page->scanning && !reader->island)
        read_unescaped_script(reader, tag, tokenizer);
}

/* The defaults come last, so that a look-up finds the tag's own attribute first. */
static void take_with_defaults(struct xml_reader *reader, const struct token *tag,
                               const struct tokenizer *tokenizer) {
    struct page *page = reader->page;
    const struct buf *defaults = table_get(&reader->defaults, tag->data);
    size_t outer = page->anchor;
    struct token whole = {.kind = TOKEN_END};
    page->anchor = page_offset(page, tag->source);
    if (defaults && xml_may_replace(reader, defaults->len)) {
        size_t end = tag->source.len - 1 - tag->self_closing;
        struct buf text = buf_on(page->analysis->arena);
        buf_add(&text, span_sub(tag->source, 0, end));
        buf_add(&text, buf_span(defaults));
        buf_add(&text, span_from(tag->source, end));
        span kept = arena_copy(page->analysis->arena, buf_span(&text));
        buf_free(&text);
        tokenizer_next(&(struct tokenizer){.text = kept, .xml = true}, &whole);
    }
    take_start_tag(reader, whole.kind == TOKEN_START_TAG ? &whole : tag, tokenizer);
    page->anchor = outer;
}

static void take_token(struct xml_reader *reader, const struct token *token,
                       struct tokenizer *tokenizer) {
    switch (token->kind) {
    case TOKEN_START_TAG:
        if (reader->defaults.count)
            take_with_defaults(reader, token, tokenizer);
        else
            take_start_tag(reader, token, tokenizer);
        break;
    case TOKEN_END_TAG:
        if (!reader->island)
            page_end_tag(reader->page, token);
        leave_element(reader);
        break;
    case TOKEN_CDATA:
        pass_text(reader, token->data, true);
        break;
    case TOKEN_DECLARATION:
        tokenizer->at = declaration_read(reader, tokenizer->text, tokenizer->at);
        break;
    case TOKEN_BOGUS_COMMENT:
        loads_instruction(reader, token);
        break;
    default:
        break;
    }
}

static void read_content(struct xml_reader *reader, span text) {
    struct tokenizer tokenizer = {.text = text, .xml = true};
    struct token token;
    token.attribute_count = 0;
    for (size_t count = 1;; count++) {
        tokenizer_next(&tokenizer, &token);
        reader->most_attributes = size_max(reader->most_attributes, token.attribute_count);
        if (token.text.len)
            take_text(reader, token.text);
        if (token.kind == TOKEN_END ||
            (count % TOKENS_PER_CHECK == 0 && budget_spent(reader->page->analysis->arena->budget)))
            return;
        take_token(reader, &token, &tokenizer);
    }
}

void xml_reader_start(struct xml_reader *reader, struct page *page, span text, bool island) {
    struct arena *arena = page->analysis->arena;
    *reader = (struct xml_reader){
        .page = page,
        .text = text,
        .island = island,
        .general = table_on(arena),
        .parameters = table_on(arena),
        .allowance = size_min(size_add(size_mul(text.len, ALLOWANCE_FACTOR), ALLOWANCE_BASE),
                              size_add(text.len, MOST_GROWTH)),
        .defaults = table_on(arena),
        .prefixes = table_on(arena),
        .bindings = buf_on(arena),
    };
}

static void read_document(struct xml_reader *reader, struct page *page, span text, bool island) {
    xml_reader_start(reader, page, text, island);
    read_content(reader, text);
    if (page->scanning) {
        xml_check(reader);
        entities_report(reader);
    }
}

void xml_analyse(const struct analysis *analysis) {
    struct page page;
    struct xml_reader reader;
    page_start(&page, analysis, true);
    page.references = REFERENCES_LIST;
    page.reader = &reader;
    read_document(&reader, &page, analysis_bytes(analysis), false);
    page_finish(&page);
    page_free(&page);
}

void xml_read_island(struct page *page, const struct token *tag, span text) {
    struct xml_reader reader = {0};
    /* Word writes hundreds of islands, with no declaration, instruction or namespace in them. */
    if (span_skip_to(text, 0, '!', '!', '?', '?') < text.len || span_icontains(text, SPAN("xmlns")))
        read_document(&reader, page, text, true);
    struct target target = page_target(page, TAG_VALUE(page, tag, "src"));
    struct fact_xml_island fact = {.fact = page_fact(page, FACT_XML_ISLAND, tag->source),
                                   .element = element_name(tag->element),
                                   .entities = reader.entity_count,
                                   .external_dtd = reader.external_dtd,
                                   TARGET_VALUES(target)};
    if (reader.has_doctype || reader.entity_count || target.target.len)
        analysis_emit(page->analysis, &fact.fact);
}
