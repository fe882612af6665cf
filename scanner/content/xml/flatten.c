/* Writes a document again with its DTD applied, for readers that know only tags. */
#include "scanner/content/xml/reader.h"

#include "scanner/content/xml/xml.h"

static void add_content(struct xml_reader *reader, struct buf *out, span text);

static void add_attributes(struct xml_reader *reader, struct buf *out, span rest) {
    for (struct tag_attribute attribute; tag_next_attribute(&rest, &attribute);) {
        struct buf *value = &reader->page->decoded;
        value->len = 0;
        entities_expand(reader->page, value, attribute.value);
        buf_add_byte(out, ' ');
        buf_add(out, attribute.name);
        buf_add(out, SPAN("=\""));
        for (size_t at = 0; at < value->len; at++) {
            if (value->ptr[at] == '"' || value->ptr[at] == '&')
                buf_printf(out, "&#%d;", value->ptr[at]);
            else
                buf_add_byte(out, value->ptr[at]);
        }
        buf_add_byte(out, '"');
    }
}

/* The defaults come last, so that a look-up finds the tag's own attribute first. */
static void add_start_tag(struct xml_reader *reader, struct buf *out, const struct token *tag) {
    const struct buf *defaults = table_get(&reader->defaults, tag->data);
    buf_add_byte(out, '<');
    buf_add(out, tag->data);
    add_attributes(reader, out, tag_rest(tag));
    if (defaults && xml_may_replace(reader, defaults->len))
        add_attributes(reader, out, buf_span(defaults));
    buf_add(out, tag->self_closing ? SPAN("/>") : SPAN(">"));
}

static void add_text(struct xml_reader *reader, struct buf *out, span text) {
    size_t done = 0, start, at = 0;
    for (struct entity *entity; (entity = entity_next(reader, text, &start, &at));) {
        if (entity->parameter || entity->open || !xml_may_replace(reader, entity->value.len))
            continue;
        buf_add(out, span_between(text, done, start));
        done = at;
        entity->open = true;
        reader->nesting++;
        add_content(reader, out, entity->value);
        reader->nesting--;
        entity->open = false;
    }
    buf_add(out, span_from(text, done));
}

static void add_content(struct xml_reader *reader, struct buf *out, span text) {
    struct tokenizer tokenizer = {.text = text, .xml = true};
    struct token token;
    do {
        tokenizer_next(&tokenizer, &token);
        add_text(reader, out, token.text);
        if (token.kind == TOKEN_DECLARATION)
            tokenizer.at = declaration_read(reader, text, tokenizer.at);
        else if (token.kind == TOKEN_START_TAG)
            add_start_tag(reader, out, &token);
        else if (token.kind == TOKEN_END_TAG || token.kind == TOKEN_CDATA)
            buf_add(out, token.source);
    } while (token.kind != TOKEN_END && !out->failed);
}

span xml_flatten(const struct analysis *analysis, span text) {
    /* The facts about the DTD are xml_analyse's to give. */
    struct analysis silent = *analysis;
    silent.facts = NULL;
    struct page page;
    struct xml_reader reader;
    page_start(&page, &silent, true);
    page.references = REFERENCES_REPEAT;
    page.reader = &reader;
    xml_reader_start(&reader, &page, text, true);
    struct buf out = buf_on(analysis->arena);
    add_content(&reader, &out, text);
    if (reader.exhausted)
        xml_report_exhaustion(analysis, 0);
    page_free(&page);
    return buf_span(&out);
}
