/* The ways in which XML brings in other documents and code: style sheet instructions, XInclude, and
 * the imports, calls and extensions of XSLT. */
#include "scanner/content/xml/reader.h"

#include "scanner/base/simd.h"

static void emit_load(struct page *page, span source, span kind, span type, span url) {
    if (page->scanning) {
        struct target target = page_target(page, url);
        struct fact_xml_load fact = {.fact = page_fact(page, FACT_XML_LOAD, source),
                                     .kind = kind,
                                     .type = span_trim(type),
                                     TARGET_VALUES(target)};
        fact.fact.subject = target.target;
        analysis_emit(page->analysis, &fact.fact);
    }
    page_load(page, url, source, kind, SPAN("href"));
}

static void emit_extension(struct page *page, span source, span uri, span name, bool function) {
    struct fact_xslt_extension fact = {page_fact(page, FACT_XSLT_EXTENSION, source), uri,
                                       local_name(name), function};
    analysis_emit(page->analysis, &fact.fact);
}

void loads_instruction(struct xml_reader *reader, const struct token *instruction) {
    struct page *page = reader->page;
    span data = instruction->data;
    if (span_istarts(data, SPAN("?xml-stylesheet")) || span_istarts(data, SPAN("?xml:stylesheet")))
        emit_load(page, instruction->source, SPAN("stylesheet"),
                  page_find_value(page, data, SPAN("type")),
                  page_find_value(page, data, SPAN("href")));
}

static void read_xpath(struct xml_reader *reader, span source, span path) {
    static const span loaders[] = {SPAN_INIT("document"), SPAN_INIT("doc"),
                                   SPAN_INIT("unparsed-text")};
    bool loading = false;
    for (size_t at = 0, floor = 0; (at = span_skip_to(path, at, '(', ')', '"', '\'')) < path.len;
         floor = ++at) {
        if (path.ptr[at] == ')') {
            loading = false;
        } else if (path.ptr[at] == '(') {
            span before = span_trim(span_between(path, floor, at));
            size_t start = before.len;
            while (start && xml_is_name_byte(before.ptr[start - 1]))
                start--;
            span name = span_from(before, start);
            loading |= span_in(local_name(name), loaders, COUNT_OF(loaders));
            span uri = local_name(name).len < name.len ? namespace_of(reader, name) : NO_SPAN;
            if (uri.len)
                emit_extension(reader->page, source, uri, name, true);
        } else {
            size_t close = size_min(span_find_byte(path, at + 1, path.ptr[at]), path.len);
            if (loading && close > at + 1)
                emit_load(reader->page, source, SPAN("document"), NO_SPAN,
                          span_between(path, at + 1, close));
            loading = false;
            at = close;
        }
    }
}

/* Outside the attributes that are expressions, XPath stands in braces. */
static void read_expressions(struct xml_reader *reader, const struct token *tag, bool instruction) {
    span rest = tag_rest(tag);
    for (struct tag_attribute attribute; tag_next_attribute(&rest, &attribute);) {
        span value = page_value(reader->page, attribute.value);
        size_t start = instruction ? 0 : span_find_byte(value, 0, '{');
        read_xpath(reader, tag->source, span_from(value, start));
    }
}

void loads_element(struct xml_reader *reader, const struct token *tag, span uri) {
    struct page *page = reader->page;
    bool xslt = namespace_is_xslt(uri);
    bool xinclude = span_eq(uri, SPAN("http://www.w3.org/2001/XInclude")) ||
                    span_eq(uri, SPAN("http://www.w3.org/2003/XInclude"));
    if (xinclude && tag->element == ELEMENT_INCLUDE)
        emit_load(page, tag->source, SPAN("xinclude"), TAG_VALUE(page, tag, "parse"),
                  TAG_VALUE(page, tag, "href"));
    else if (xslt && (tag->element == ELEMENT_INCLUDE || tag->element == ELEMENT_IMPORT))
        emit_load(page, tag->source, element_name(tag->element), NO_SPAN,
                  TAG_VALUE(page, tag, "href"));
    else if (xslt ? tag->element == ELEMENT_SCRIPT || span_iends(tag->data, SPAN(":eval"))
                  : tag->element == ELEMENT_SCRIPT && uri.len &&
                        !span_starts(uri, SPAN("http://www.w3.org/")))
        emit_extension(page, tag->source, uri, tag->data, false);
    if (reader->transform)
        read_expressions(reader, tag, xslt);
}
