/* Which namespace each prefix stands for, at the reader's place in the document. */
#include "scanner/content/xml/reader.h"

struct prefix {
    span uri;
    size_t depth; /* of the element that bound it */
};

/* What a declaration hid, to be put back when its element ends. */
struct binding {
    struct prefix *prefix;
    struct prefix hidden;
};

bool namespace_is_xslt(span uri) {
    return span_eq(uri, SPAN("http://www.w3.org/1999/XSL/Transform")) ||
           span_eq(uri, SPAN("http://www.w3.org/TR/WD-xsl"));
}

static void bind_prefix(struct xml_reader *reader, span name, span raw) {
    struct arena *arena = reader->page->analysis->arena;
    struct table_entry *entry = table_put(&reader->prefixes, name);
    if (entry && !entry->value)
        entry->value = ARENA_NEW(arena, struct prefix);
    struct prefix *prefix = entry ? entry->value : NULL;
    /* A tag's own declaration comes before a DTD's default, and prevails. */
    if (!prefix || prefix->depth == reader->depth)
        return;
    struct binding *binding = BUF_PUSH(&reader->bindings, struct binding);
    if (!binding)
        return;
    *binding = (struct binding){prefix, *prefix};
    prefix->depth = reader->depth;
    span uri = page_value(reader->page, raw);
    prefix->uri = uri.ptr == raw.ptr ? uri : arena_copy(arena, uri);
    reader->transform |= namespace_is_xslt(uri);
    reader->office_package |= span_starts(uri, SPAN("http://schemas.openxmlformats.org/")) ||
                              span_starts(uri, SPAN("urn:schemas-microsoft-com:office:"));
}

void namespaces_bind(struct xml_reader *reader, const struct token *tag) {
    span rest = tag_rest(tag);
    for (struct tag_attribute attribute; tag_next_attribute(&rest, &attribute);)
        if (span_eq(attribute.name, SPAN("xmlns")) || span_starts(attribute.name, SPAN("xmlns:")))
            bind_prefix(reader, span_from(attribute.name, 6), attribute.value);
}

void namespaces_leave(struct xml_reader *reader) {
    for (size_t count = BUF_COUNT(&reader->bindings, struct binding); count; count--) {
        const struct binding *binding = &BUF_ITEMS(&reader->bindings, struct binding)[count - 1];
        if (binding->prefix->depth <= reader->depth)
            return;
        *binding->prefix = binding->hidden;
        reader->bindings.len -= sizeof *binding;
    }
}

span namespace_of(const struct xml_reader *reader, span name) {
    size_t colon = span_find_byte(name, 0, ':');
    const struct prefix *prefix =
        table_get(&reader->prefixes, span_sub(name, 0, colon == NO_OFFSET ? 0 : colon));
    return prefix ? prefix->uri : NO_SPAN;
}
