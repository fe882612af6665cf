/* The markup of Word and Excel, in HTML and in their XML formats: linked files, formulas and the
 * signs of macro sheets. Elements are known by local name, since a document picks its prefixes. */
#include "scanner/content/page/parts.h"

#include "scanner/base/codec.h"
#include "scanner/base/simd.h"

void office_start(struct page *page) {
    const struct analysis *analysis = page->analysis;
    page->office.excel = span_iends(analysis->report->path, SPAN(".xls"));
    for (const struct part *part = analysis->document.part; part; part = part->parent)
        page->office.excel |= span_iends(part->filename, SPAN(".xls"));
}

void office_namespace(struct page *page, span raw) {
    span declaration = page_value(page, raw);
    page->office.excel |= span_icontains(declaration, SPAN("com:office:excel")) ||
                          span_icontains(declaration, SPAN("/spreadsheetml/"));
}

static void emit_link(struct page *page, span source, span kind, span url, bool automatic) {
    struct target target = page_target(page, url);
    struct fact_office_link fact = {.fact = page_fact(page, FACT_OFFICE_LINK, source),
                                    .kind = kind,
                                    .automatic = automatic,
                                    TARGET_VALUES(target)};
    fact.fact.subject = target.target;
    analysis_emit(page->analysis, &fact.fact);
}

void office_link_element(struct page *page, const struct token *tag) {
    static const span kinds[] = {SPAN_INIT("edit-time-data"), SPAN_INIT("ole-object-data")};
    span relation = span_trim(TAG_VALUE(page, tag, "rel"));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_ieq(relation, kinds[i]))
            emit_link(page, tag->source, kinds[i], TAG_VALUE(page, tag, "href"), true);
}

/* The first of the attributes in which Office's formats give a link's target. */
static span link_target(struct page *page, const struct token *tag) {
    static const span names[] = {SPAN_INIT(":val"), SPAN_INIT(":moniker"), SPAN_INIT(":src")};
    span url = TAG_VALUE(page, tag, ":href");
    for (size_t i = 0; !url.len && i < COUNT_OF(names); i++) {
        url = page_find_value(page, tag_rest(tag), names[i]);
        if (!tag_has(tag, ATTRIBUTE_SRC))
            page_load(page, url, tag->source, element_name(tag->element), span_from(names[i], 1));
    }
    return url;
}

void office_drawing(struct page *page, span raw) {
    struct buf drawing = buf_on(page->analysis->arena);
    base64_decode(&drawing, page_value(page, raw), PADDING_RESTARTS);
    struct child child = {.origin = "office-drawing",
                          .bytes = buf_span(&drawing),
                          .offset = page_offset(page, raw),
                          .steps = SPAN("base64")};
    if (child.bytes.len)
        analysis_child(page->analysis, &child);
    buf_free(&drawing);
}

/* Whether `rest`, which follows a bar, goes on as "topic!item". */
static bool has_topic(span rest) {
    rest = span_trim(rest);
    size_t end = span_at(rest, 0) == '\'' ? size_add(span_find_byte(rest, 1, '\''), 1)
                                          : span_skip_to(rest, 0, '!', ' ', '\t', '\n');
    return span_at(span_trim(span_from(rest, end)), 0) == '!';
}

/* The name before the first bar that is outside all quotes. */
static span dde_application(span code) {
    size_t start = 0;
    bool quoted = false;
    for (size_t at = 0; at < code.len; at++) {
        unsigned char c = code.ptr[at];
        quoted ^= c == '\'';
        if (quoted)
            continue;
        if (c == '|') {
            span name = span_trim(span_between(code, start, at));
            if (span_at(name, 0) == '\'')
                name = span_between(name, 1, name.len - 1);
            return has_topic(span_from(code, at + 1)) ? name : NO_SPAN;
        }
        if (strchr("=+-*/&^(,;<>@{", c))
            start = at + 1;
    }
    return NO_SPAN;
}

static void emit_formula(struct page *page, span source, span text, span code, span application) {
    struct fact_office_formula fact = {page_fact(page, FACT_OFFICE_FORMULA, source), text, code,
                                       application};
    analysis_emit(page->analysis, &fact.fact);
}

void office_formula(struct page *page, span source, span formula) {
    if (span_find_byte(formula, 0, '(') == NO_OFFSET &&
        span_find_byte(formula, 0, '|') == NO_OFFSET)
        return;
    struct buf *code = page_buffer(page);
    unsigned char quote = 0;
    for (size_t at = 0; at < formula.len; at++) {
        unsigned char c = formula.ptr[at];
        if (c && (quote != '"' || c == '"'))
            buf_add_byte(code, c);
        if (c == '"' || c == '\'')
            quote = quote == c ? 0 : (quote ? quote : c);
    }
    emit_formula(page, source, formula, buf_span(code), dde_application(buf_span(code)));
}

static void emit_macro_sign(struct page *page, const struct token *tag, span kind, span name) {
    struct fact_office_macro_sheet fact = {page_fact(page, FACT_OFFICE_MACRO_SHEET, tag->source),
                                           kind, name};
    analysis_emit(page->analysis, &fact.fact);
}

static void read_defined_name(struct page *page, const struct token *tag, span name) {
    name = span_trim(name);
    span bare = span_istarts(name, SPAN("_xlnm.")) ? span_from(name, 6) : name;
    if (span_istarts(bare, SPAN("auto_open")) || span_istarts(bare, SPAN("auto_close")) ||
        span_istarts(bare, SPAN("auto_activate")) || span_istarts(bare, SPAN("auto_deactivate")))
        emit_macro_sign(page, tag, SPAN("name"), name);
}

void office_finish(struct page *page) {
    struct office *office = &page->office;
    if (office->query.len)
        emit_link(page, office->query_source, SPAN("web-query"), office->query,
                  office->query_refreshes);
    office->query = NO_SPAN;
}

static void note_query(struct page *page, const struct token *tag, span url) {
    if (!span_trim(url).len)
        return;
    office_finish(page);
    page->office.query = arena_copy(page->analysis->arena, url);
    page->office.query_source = tag->source;
}

bool office_element(struct page *page, const struct token *tag) {
    bool has_text = page->xml || !tag->self_closing;
    switch (tag->element) {
    case ELEMENT_TD:
        return page->office.excel && !page->xml;
    case ELEMENT_ATTACHEDTEMPLATE:
        emit_link(page, tag->source, SPAN("template"), link_target(page, tag), true);
        return false;
    case ELEMENT_OLEOBJECT:
        if (span_ieq(TAG_VALUE(page, tag, ":type"), SPAN("link")))
            emit_link(page, tag->source, SPAN("ole-link"), link_target(page, tag),
                      span_ieq(TAG_VALUE(page, tag, ":updatemode"), SPAN("always")));
        return false;
    case ELEMENT_URLSTRING:
        note_query(page, tag, link_target(page, tag));
        return has_text;
    case ELEMENT_REFRESHONFILEOPEN:
        page->office.query_refreshes = true;
        return false;
    case ELEMENT_DDELINK:
        emit_formula(page, tag->source, TAG_VALUE(page, tag, ":ddetopic"), NO_SPAN,
                     TAG_VALUE(page, tag, ":ddeservice"));
        return false;
    case ELEMENT_MACROSHEET:
    case ELEMENT_EXCEL4MACROSHEET:
        emit_macro_sign(page, tag, SPAN("sheet"), element_name(tag->element));
        return false;
    case ELEMENT_DEFINEDNAME:
        read_defined_name(page, tag, TAG_VALUE(page, tag, "name"));
        return has_text;
    case ELEMENT_FLDCHAR:
    case ELEMENT_FLDSIMPLE:
        fields_element(page, tag);
        return false;
    case ELEMENT_NAME:
    case ELEMENT_FORMULA:
        /* Other XML has such names too, and Excel's HTML gives them a prefix. */
        return has_text && local_name(tag->data).len < tag->data.len;
    case ELEMENT_F:
        return page->office.excel && page->xml;
    default:
        return tag->element == ELEMENT_INSTRTEXT && page->xml;
    }
}

void office_body(struct page *page, const struct token *tag, span text) {
    span trimmed = span_trim(text);
    switch (tag->element) {
    case ELEMENT_INSTRTEXT:
        fields_instruction(page, tag, text);
        break;
    case ELEMENT_NAME:
        read_defined_name(page, tag, text);
        break;
    case ELEMENT_URLSTRING:
        page_load(page, text, tag->source, SPAN("urlstring"), NO_SPAN);
        note_query(page, tag, text);
        break;
    case ELEMENT_TD:
        /* Excel takes a cell's text for a formula if it starts like one. */
        if (trimmed.len && strchr("=+-@", trimmed.ptr[0]))
            office_formula(page, tag->source, trimmed);
        break;
    default:
        office_formula(page, tag->source, trimmed);
    }
}

void office_end_tag(struct page *page, const struct token *tag) {
    if (tag->element != ELEMENT_QUERYTABLE)
        return;
    office_finish(page);
    page->office.query_refreshes = false;
}
