/* Reads the declarations of a DTD wherever they stand, in any letter case, and in the values of
 * parameter entities too. */
#include "scanner/content/xml/reader.h"

#include "scanner/content/xml/xml.h"

#include "scanner/base/simd.h"

/* The offset of the first `stop` or ">" outside quotes. A quote that never closes is no quote. */
static size_t declaration_end(span text, size_t at, unsigned char stop) {
    for (;; at++) {
        at = span_skip_to(text, at, '>', stop, '"', '\'');
        if (at == text.len || text.ptr[at] == '>' || text.ptr[at] == stop)
            return at;
        size_t close = span_find_byte(text, at + 1, text.ptr[at]);
        if (close != NO_OFFSET)
            at = close;
    }
}

/* Takes a name, a quoted literal with its quotes, or a bracketed list off `*rest`. */
static span next_item(span *rest) {
    span text = span_trim(*rest);
    unsigned char first = span_at(text, 0);
    size_t end = 1;
    if (first == '"' || first == '\'' || first == '(')
        end = size_add(span_find_byte(text, 1, first == '(' ? ')' : first), 1);
    else
        while (xml_is_name_byte(span_at(text, end)))
            end++;
    *rest = span_from(text, end);
    return span_sub(text, 0, end);
}

static bool is_literal(span item) {
    return span_at(item, 0) == '"' || span_at(item, 0) == '\'';
}

static void read_doctype(struct xml_reader *reader, span source, span data) {
    struct page *page = reader->page;
    struct external_id id = external_id_read(data, true);
    reader->has_doctype = true;
    reader->external_dtd |= id.system_id.len > 0;
    if (!page->scanning)
        return;
    struct target target = page_target(page, id.system_id);
    struct fact_xml_doctype fact = {.fact = page_fact(page, FACT_XML_DOCTYPE, source),
                                    .name = id.name,
                                    .public_id = id.public_id,
                                    TARGET_VALUES(target)};
    analysis_emit(page->analysis, &fact.fact);
}

/* Character references are replaced when an entity is declared, and others when it is used. */
static span replacement_text(struct xml_reader *reader, span literal) {
    span value = span_between(literal, 1, span_find_byte(literal, 1, literal.ptr[0]));
    if (span_find(value, 0, SPAN("&#")) == NO_OFFSET)
        return value;
    struct buf text = buf_on(reader->page->analysis->arena);
    html_decode(&text, value, DECODE_REFERENCES | DECODE_NUMERIC_ONLY);
    return buf_span(&text);
}

static void read_entity(struct xml_reader *reader, span source, span data) {
    data = span_trim(data);
    struct entity entity = {.source = source,
                            .offset = page_offset(reader->page, source),
                            .parameter = span_at(data, 0) == '%',
                            .nested = reader->nesting};
    data = span_from(data, entity.parameter);
    span rest = data;
    entity.name = next_item(&rest);
    span literal = next_item(&rest);
    if (is_literal(literal)) {
        entity.value = replacement_text(reader, literal);
    } else {
        struct external_id id = external_id_read(data, true);
        entity.public_id = id.public_id;
        entity.system_id = id.system_id;
        entity.external = span_ieq(literal, SPAN("system")) || span_ieq(literal, SPAN("public"));
        entity.unparsed = !entity.parameter && span_starts(id.rest, SPAN("NDATA"));
    }
    if (entity.name.len && entity_add(reader, &entity) && entity.parameter &&
        span_find(entity.value, 0, SPAN("<!")) != NO_OFFSET)
        xml_read_nested(reader, entity.value, entity.offset);
}

static void add_default(struct xml_reader *reader, span element, span name, span literal) {
    struct arena *arena = reader->page->analysis->arena;
    struct table_entry *entry = table_put(&reader->defaults, element);
    if (entry && !entry->value && (entry->value = ARENA_NEW(arena, struct buf)))
        *(struct buf *)entry->value = buf_on(arena);
    if (!entry || !entry->value)
        return;
    buf_add_byte(entry->value, ' ');
    buf_add(entry->value, name);
    buf_add_byte(entry->value, '=');
    buf_add(entry->value, literal);
}

/* A default value puts an attribute on elements that do not show it. */
static void read_attribute_list(struct xml_reader *reader, span, span data) {
    span element = next_item(&data);
    for (span name = NO_SPAN, item; (item = next_item(&data)).len;) {
        if (!name.ptr) {
            name = item;
        } else if (is_literal(item)) {
            add_default(reader, element, name, item);
            name = NO_SPAN;
        } else if (span_ieq(item, SPAN("#REQUIRED")) || span_ieq(item, SPAN("#IMPLIED"))) {
            name = NO_SPAN;
        }
    }
}

size_t declaration_read(struct xml_reader *reader, span text, size_t from) {
    static const struct {
        span keyword;
        unsigned char stop;
        void (*read)(struct xml_reader *reader, span source, span data);
    } kinds[] = {
        {SPAN_INIT("doctype"), '[', read_doctype},
        {SPAN_INIT("entity"), '>', read_entity},
        {SPAN_INIT("attlist"), '>', read_attribute_list},
        {SPAN_INIT("notation"), '>', NULL},
        {SPAN_INIT("element"), '>', NULL},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!span_istarts(span_from(text, from), kinds[i].keyword))
            continue;
        size_t end = declaration_end(text, from, kinds[i].stop);
        if (reader)
            reader->declared_bytes += end - from;
        if (reader && kinds[i].read)
            kinds[i].read(reader, span_between(text, from - 2, end + 1),
                          span_between(text, from + kinds[i].keyword.len, end));
        return size_min(end + 1, text.len);
    }
    return from;
}

size_t xml_skip_declaration(span text, size_t from) {
    return declaration_read(NULL, text, from);
}
