/* Sends each tag, attribute and piece of text to the files that care about it, and gathers the
 * text of elements whose content is not raw. */
#include "scanner/content/page/parts.h"

#include "scanner/base/lanes.h"

enum {
    SCRATCH_LIMIT = 256 << 10,
    TEXT_LENGTH_LIMIT = 4096,
    TITLE_LIMIT = 512,
    NAME_LIMIT = 128,
    INFORMED_REPEATS = 32,
};

/* An open element whose text is wanted. */
struct body {
    span source, name; /* of its start tag */
    enum element element;
    size_t depth; /* 0 in plain HTML, where its end tag or the next such element ends it */
    size_t start; /* in body_text */
    size_t offset;
};

void page_start(struct page *page, const struct analysis *analysis, bool xml) {
    struct buf empty = buf_on(analysis->arena);
    *page = (struct page){
        .analysis = analysis,
        .scanning = analysis->facts,
        .xml = xml,
        .bodies = empty,
        .body_text = empty,
        .code = empty,
        .link.text = empty,
        .forms = {.targets = empty, .fields = empty, .styles = empty},
        .office = {.field_text = empty, .fields = empty},
        .decoded = empty,
        .target_arena = arena_on(analysis->arena->budget),
        .scratch = arena_on(analysis->arena->budget),
    };
    page->conditions = page->forms.by_id = table_on(analysis->arena);
    if (page->scanning)
        office_start(page);
}

void page_free(struct page *page) {
    struct buf *buffers[] = {&page->bodies,        &page->body_text,         &page->link.text,
                             &page->forms.targets, &page->forms.fields,      &page->forms.styles,
                             &page->decoded,       &page->office.field_text, &page->office.fields,
                             &page->code};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buf_free(buffers[i]);
    arena_free(&page->target_arena);
    arena_free(&page->scratch);
}

size_t page_offset(const struct page *page, span piece) {
    size_t offset = span_offset(analysis_bytes(page->analysis), piece);
    return offset == NO_OFFSET ? page->anchor : offset;
}

struct fact page_fact(const struct page *page, enum fact_kind kind, span source) {
    return (struct fact){.kind = kind, .offset = page_offset(page, source), .evidence = source};
}

span page_keep(struct page *page, span text) {
    page->scratch_size += text.len + sizeof(max_align_t);
    return arena_copy(&page->scratch, text);
}

struct buf *page_buffer(struct page *page) {
    page->decoded.len = 0;
    return &page->decoded;
}

span page_lower(struct page *page, span name) {
    for (size_t i = 0; i < name.len; i++) {
        if (ascii_is_upper(name.ptr[i])) {
            page->scratch_size += name.len + sizeof(max_align_t);
            return arena_lower(&page->scratch, name);
        }
    }
    return name;
}

span page_element(struct page *page, const struct token *tag) {
    span known = element_name(tag->element);
    if (tag->element && (page->xml || known.len == tag->data.len))
        return known;
    span name = span_sub(tag->data, 0, NAME_LIMIT);
    return page_lower(page, page->xml ? local_name(name) : name);
}

span page_value(struct page *page, span raw) {
    if (span_skip_to(raw, 0, '&', '&', '\0', '\0') == raw.len)
        return raw;
    struct buf *out = page_buffer(page);
    if (page->expand)
        page->expand(page, out, raw);
    else
        html_decode(out, raw, DECODE_ATTRIBUTE);
    return page_keep(page, buf_span(out));
}

static bool has_name(const struct page *page, span name, span wanted) {
    if (wanted.ptr[0] == ':')
        return span_ieq(local_name(name), span_from(wanted, 1));
    return page->xml ? span_eq(name, wanted) : span_ieq(name, wanted);
}

span page_find_value(struct page *page, span rest, span name) {
    for (struct tag_attribute attribute; tag_next_attribute(&rest, &attribute);)
        if (has_name(page, attribute.name, name))
            return page_value(page, attribute.value);
    return NO_SPAN;
}

void page_add_text(struct page *page, struct buf *out, span text, bool verbatim) {
    if (verbatim)
        buf_add(out, text);
    else if (page->expand)
        page->expand(page, out, text);
    else
        html_decode(out, text, DECODE_REFERENCES);
}

static struct body *innermost_body(const struct page *page) {
    size_t count = BUF_COUNT(&page->bodies, struct body);
    return count ? &BUF_ITEMS(&page->bodies, struct body)[count - 1] : NULL;
}

static void take_body(struct page *page, const struct token *tag, span text, size_t offset) {
    if (tag->element == ELEMENT_STYLE) {
        styles_sheet(page, text, offset);
    } else if (!page->scanning) {
        return;
    } else if (tag->element == ELEMENT_SCRIPT || tag->element == ELEMENT_HANDLER) {
        page_script(page, tag, text, offset);
    } else if (tag->element != ELEMENT_TITLE) {
        office_body(page, tag, text);
    } else if (!page->title.ptr) {
        page->title = arena_copy(page->analysis->arena, utf8_prefix(span_trim(text), TITLE_LIMIT));
    }
}

static void close_body(struct page *page) {
    struct body body = *innermost_body(page);
    page->bodies.len -= sizeof body;
    struct token tag = {.source = body.source, .data = body.name, .element = body.element};
    span text = span_from(buf_span(&page->body_text), body.start);
    /* Text that needed no decoding is read in place, so that its offsets are exact. */
    span written = span_sub(analysis_bytes(page->analysis), body.offset, text.len);
    take_body(page, &tag, span_eq(written, text) ? written : text, body.offset);
    page->body_text.len = body.start;
}

static void open_body(struct page *page, const struct token *tag) {
    struct body *outer = innermost_body(page);
    if (outer && !outer->depth && !page->depth)
        close_body(page);
    struct body *body = BUF_PUSH(&page->bodies, struct body);
    if (body)
        *body = (struct body){tag->source, tag->data,           tag->element,
                              page->depth, page->body_text.len, page_offset(page, tag->source)};
}

void page_leave(struct page *page, size_t depth) {
    for (struct body *body; (body = innermost_body(page)) && body->depth > depth;)
        close_body(page);
    if (page->svg_depth > depth)
        page->svg_depth = 0;
    if (page->foreign_object_depth > depth)
        page->foreign_object_depth = 0;
    page->depth = depth;
}

void page_raw_text(struct page *page, const struct token *tag, span text) {
    if (tag->element == ELEMENT_TITLE && page->scanning) {
        page_add_text(page, page_buffer(page), span_sub(text, 0, 8 * TITLE_LIMIT), false);
        take_body(page, tag, buf_span(&page->decoded), 0);
    } else if (tag->element == ELEMENT_SCRIPT || tag->element == ELEMENT_STYLE) {
        take_body(page, tag, text, page_offset(page, text));
    }
}

LANES_INLINE lane_mask is_visible(lanes bytes, lanes) {
    return bytes > ' ';
}

static void count_text(struct page *page, span text) {
    const span blank = SPAN_INIT("&nbsp;");
    size_t count = lanes_count(text, is_visible);
    for (size_t at = 0; count && (at = span_find(text, at, blank)) != NO_OFFSET; at += blank.len)
        count -= blank.len;
    page->text_length = size_min(page->text_length + count, TEXT_LENGTH_LIMIT);
}

void page_text(struct page *page, span text, bool verbatim) {
    struct body *body = innermost_body(page);
    if (body && body->depth == page->depth) {
        if (page->body_text.len == body->start)
            body->offset = page_offset(page, text);
        page_add_text(page, &page->body_text, text, verbatim);
        if (body->element == ELEMENT_SCRIPT || body->element == ELEMENT_STYLE ||
            body->element == ELEMENT_TITLE)
            return;
    }
    if (!page->scanning)
        return;
    if (page->text_length < TEXT_LENGTH_LIMIT && !page->analysis->document.ie_only)
        count_text(page, text);
    if (page->link.open)
        links_text(page, text, verbatim);
    if (page->office.open_instructions && !page->xml)
        page_add_text(page, &page->office.field_text, text, verbatim);
}

/* The facts by which users' rules see any tag. */
static void describe_tag(struct page *page, const struct token *tag) {
    struct fact_element element = {
        .fact = page_fact(page, FACT_ELEMENT, tag->source),
        .name = page_element(page, tag),
        .vocabulary = page->vocabulary,
        .id = TAG_VALUE(page, tag, "id"),
        .class = TAG_VALUE(page, tag, "class"),
        .type = TAG_VALUE(page, tag, "type"),
        .src = TAG_VALUE(page, tag, "src"),
        .href = TAG_VALUE(page, tag, ":href"),
    };
    struct buf lines = buf_on(page->analysis->arena);
    span rest = tag_rest(tag);
    for (struct tag_attribute written; tag_next_attribute(&rest, &written);) {
        span source = span_of(written.name.ptr, (size_t)(rest.ptr - written.name.ptr));
        struct fact_attribute attribute = {
            .fact = page_fact(page, FACT_ATTRIBUTE, span_trim(source)),
            .element = element.name,
            .name = page_lower(page, written.name),
            .value = page_value(page, written.value),
        };
        analysis_emit(page->analysis, &attribute.fact);
        buf_add(&lines, attribute.name);
        buf_add_byte(&lines, '=');
        buf_add(&lines, attribute.value);
        buf_add_byte(&lines, '\n');
    }
    element.attributes = buf_span(&lines);
    analysis_emit(page->analysis, &element.fact);
    buf_free(&lines);
}

static void take_attribute(struct page *page, const struct token *tag, enum attribute kind,
                           const struct tag_attribute *attribute) {
    span raw = attribute->value;
    if (kind == ATTRIBUTE_STYLE)
        styles_attribute(page, tag, raw);
    else if (kind < ATTRIBUTE_STYLE || kind == ATTRIBUTE_PREFIX_HREF)
        links_attribute(page, tag, kind, attribute);
    else if (!page->scanning)
        return;
    else if (kind == ATTRIBUTE_SRCDOC && tag->element == ELEMENT_IFRAME)
        active_srcdoc(page, raw);
    else if (kind == ATTRIBUTE_O_GFXDATA)
        office_drawing(page, raw);
    else if (kind == ATTRIBUTE_X_FMLA || kind == ATTRIBUTE_SS_FORMULA)
        office_formula(page, raw, page_value(page, raw));
    else if (kind == ATTRIBUTE_XMLNS)
        office_namespace(page, tag->repeats ? tag->source : raw);
}

/* HTML keeps the first of two equal names, but to XML `href`, `HREF` and `a:href` all differ. Each
 * may be read in the light of the others, so in a flood the later ones are read alone. */
static void take_repeated_attributes(struct page *page, const struct token *tag) {
    struct token alone = {.source = tag->data, .data = tag->data, .element = tag->element};
    span rest = tag_rest(tag);
    size_t count = 0;
    for (struct tag_attribute attribute; tag_next_attribute(&rest, &attribute);) {
        enum attribute kind = attribute_kind(attribute.name);
        if (kind == ATTRIBUTE_XMLNS)
            office_namespace(page, attribute.value);
        else if (kind != ATTRIBUTE_OTHER)
            take_attribute(page, count++ < INFORMED_REPEATS ? tag : &alone, kind, &attribute);
    }
}

static void take_attributes(struct page *page, const struct token *tag) {
    if (tag->repeats && page->xml) {
        take_repeated_attributes(page, tag);
    } else {
        for (uint32_t left = tag->known; left; left &= left - 1) {
            enum attribute kind = (enum attribute)__builtin_ctz(left);
            take_attribute(page, tag, kind, &tag->attributes[kind]);
        }
    }
    if (page->scanning && tag_has(tag, ATTRIBUTE_ON))
        active_handlers(page, tag);
}

/* Follows the element's effect on what comes after it. */
static void enter_element(struct page *page, const struct token *tag) {
    switch (tag->element) {
    case ELEMENT_A:
        links_close(page);
        break;
    case ELEMENT_SVG:
        page->svg_depth = page->svg_depth ? page->svg_depth : page->depth;
        break;
    case ELEMENT_FOREIGNOBJECT:
        if (page->svg_depth && !page->foreign_object_depth)
            page->foreign_object_depth = page->depth;
        break;
    case ELEMENT_HANDLER:
        if (page->xml && page->svg_depth)
            open_body(page, tag);
        break;
    case ELEMENT_SCRIPT:
    case ELEMENT_STYLE:
    case ELEMENT_TITLE:
        if (page->xml || !span_eq(page->vocabulary, SPAN("html")))
            open_body(page, tag);
        break;
    default:
        break;
    }
}

void page_start_tag(struct page *page, const struct token *tag) {
    page->elements++;
    if (page->scratch_size > SCRATCH_LIMIT) {
        links_close(page);
        arena_free(&page->scratch);
        page->scratch_size = 0;
    }
    if (page->scanning && (analysis_wants(page->analysis, FACT_ELEMENT) ||
                           analysis_wants(page->analysis, FACT_ATTRIBUTE)))
        describe_tag(page, tag);
    if (tag->traits & NOTABLE) {
        enter_element(page, tag);
        links_element(page, tag);
        if (page->scanning)
            active_element(page, tag);
    }
    if (tag->known)
        take_attributes(page, tag);
    if (tag->traits & OFFICE && page->scanning && office_element(page, tag))
        open_body(page, tag);
}

void page_end_tag(struct page *page, const struct token *tag) {
    if (!page->scanning || !(tag->traits & (NOTABLE | OFFICE)))
        return;
    struct body *body = innermost_body(page);
    if (body && !body->depth && body->element == tag->element)
        close_body(page);
    if (tag->element == ELEMENT_A)
        links_close(page);
    else if (tag->element == ELEMENT_FORM)
        forms_close(page);
    else if (tag->element == ELEMENT_NOSCRIPT)
        page->in_noscript = false;
    else if (tag->traits & OFFICE)
        office_end_tag(page, tag);
}

void page_finish(struct page *page) {
    while (innermost_body(page))
        close_body(page);
    if (!page->scanning)
        return;
    links_close(page);
    office_finish(page);
    fields_finish(page);
    forms_finish(page);
    if (page->decodes_base64)
        script_find_stored(page->analysis, BUF_ITEMS(&page->code, span),
                           BUF_COUNT(&page->code, span));
    bool attached = page_is_attached(page);
    if (attached && (page->forms.password_fields || page->has_refresh || page->scripts))
        recipients_find(page);
    struct fact_page fact = {
        .fact = {.kind = FACT_PAGE},
        .title = page->title,
        .origin = page_origin(page),
        .text_length = page->text_length,
        .elements = page->elements,
        .scripts = page->scripts,
        .password_fields = page->forms.password_fields,
        .attached = attached,
    };
    analysis_emit(page->analysis, &fact.fact);
}
