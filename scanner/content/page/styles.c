/* Style sheets, `style` elements and `style` attributes. */
#include "scanner/content/css/css.h"
#include "scanner/content/markup.h"
#include "scanner/content/page/parts.h"

#include "scanner/base/simd.h"

struct style {
    span text;
    size_t offset;
    span raw; /* of an attribute whose references were undone */
};

static size_t style_offset(const struct page *page, const struct style *style, span piece) {
    size_t offset = span_offset(analysis_bytes(page->analysis), piece);
    return offset == NO_OFFSET ? style->offset : offset;
}

static span unescaped(struct page *page, span text) {
    if (span_find_byte(text, 0, '\\') == NO_OFFSET)
        return text;
    css_unescape(page_buffer(page), text);
    return page_keep(page, buf_span(&page->decoded));
}

static void emit_feature(struct page *page, const struct style *style, const struct css_item *item,
                         span value) {
    bool code = item->kind == CSS_EXPRESSION;
    span kind = code ? SPAN("expression")
                     : (item->kind == CSS_BEHAVIOR ? SPAN("behavior") : SPAN("binding"));
    struct target target = code ? (struct target){0} : page_target(page, value);
    struct fact_css_feature fact = {
        .fact = {.kind = FACT_CSS_FEATURE,
                 .offset = style_offset(page, style, item->source),
                 .evidence = item->source},
        .kind = kind,
        .value = span_trim(value),
        .escaped = item->escaped || (style->raw.ptr && !span_icontains(style->raw, kind)),
        TARGET_VALUES(target),
    };
    analysis_emit(page->analysis, &fact.fact);
}

static void take_expression(struct page *page, const struct style *style,
                            const struct css_item *item) {
    span code = unescaped(page, item->value);
    emit_feature(page, style, item, code);
    script_analyse(page->analysis, &(struct script){.text = code,
                                                    .offset = style_offset(page, style, code),
                                                    .carrier = SPAN("css"),
                                                    .automatic = true,
                                                    .in_svg = page->svg_depth});
}

static void take_url(struct page *page, const struct style *style, const struct css_item *item) {
    span raw = span_trim(item->value);
    struct url_use use = {
        .text = unescaped(page, raw),
        .offset = style_offset(page, style, raw),
        .role = ROLE_LOADED,
        .element = SPAN("css"),
        .attribute = item->kind == CSS_IMPORT ? SPAN("import") : SPAN("url"),
    };
    if (use.text.ptr != raw.ptr)
        use.raw = raw;
    links_refer(page, item->kind == CSS_STRING_URL ? REFERENCE_LISTS : REFERENCE_EMBEDS, &use);
    if (!page->scanning)
        return;
    /* Internet Explorer takes backslashes that lead a UNC path as they stand. */
    if (span_starts(raw, SPAN("\\\\")) && !span_starts(use.text, SPAN("\\\\"))) {
        use.text = raw;
        use.raw = NO_SPAN;
        url_analyse(page->analysis, &use);
    }
    if (item->kind == CSS_BEHAVIOR || item->kind == CSS_BINDING)
        emit_feature(page, style, item, use.text);
}

static void read_style(struct page *page, const struct style *style) {
    struct css_lexer lexer = {.text = style->text};
    for (struct css_item item; css_next(&lexer, &item);) {
        if (item.kind != CSS_EXPRESSION)
            take_url(page, style, &item);
        else if (page->scanning)
            take_expression(page, style, &item);
    }
}

/* Nothing in a declaration loads or runs without a parenthesis, which a reference may spell. */
static bool may_hold_function(const struct page *page, span raw) {
    for (size_t at = 0; (at = span_skip_to(raw, at, '(', '(', '&', '&')) < raw.len; at++)
        if (raw.ptr[at] == '(' || page->expand || !span_starts(span_from(raw, at), SPAN("&quot;")))
            return true;
    return false;
}

void styles_attribute(struct page *page, const struct token *tag, span raw) {
    span text = raw;
    if (may_hold_function(page, raw)) {
        text = page_value(page, raw);
        read_style(page, &(struct style){text, page_offset(page, raw),
                                         text.ptr == raw.ptr ? NO_SPAN : raw});
    }
    if (page->scanning && !page->xml && span_icontains(text, SPAN("field-")))
        fields_style(page, tag->source, page_value(page, raw));
}

void styles_sheet(struct page *page, span text, size_t offset) {
    read_style(page, &(struct style){.text = text, .offset = offset});
    if (page->scanning)
        forms_add_style(page, text);
}

void css_analyse(const struct analysis *analysis) {
    struct page page;
    page_start(&page, analysis, false);
    read_style(&page, &(struct style){.text = analysis_bytes(analysis)});
    page_free(&page);
}
