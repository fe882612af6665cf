/* Word's fields. An instruction runs from a begin mark to a separator or end mark, across any
 * number of runs, and may hold other fields. In HTML the marks are `mso-element` styles. */
#include "scanner/content/css/css.h"
#include "scanner/content/page/parts.h"

struct field {
    span source;
    size_t start; /* in field_text */
    bool open;    /* its instruction is still being read */
    bool dirty;   /* Word is asked to update it */
};

/* Takes the next argument or switch off `*rest`, without its quotes. */
static span next_argument(span *rest) {
    span text = span_trim(*rest);
    size_t end = 0;
    if (span_at(text, 0) == '"') {
        end = span_find_byte(text, 1, '"');
        *rest = span_from(text, size_add(end, 1));
        return span_between(text, 1, end);
    }
    while (end < text.len && !ascii_is_space(text.ptr[end]) && text.ptr[end] != '"')
        end++;
    *rest = span_from(text, end);
    return span_sub(text, 0, end);
}

static bool is_switch(span word) {
    return word.len == 2 && word.ptr[0] == '\\';
}

/* In a field, a path's backslashes are doubled. */
static span undoubled(struct page *page, span path) {
    if (span_starts(path, SPAN("\\\\")) && span_at(path, 2) != '\\')
        return path;
    struct buf *out = page_buffer(page);
    for (size_t at = 0; at < path.len; at++) {
        buf_add_byte(out, path.ptr[at]);
        at += path.ptr[at] == '\\' && span_at(path, at + 1) == '\\';
    }
    return page_keep(page, buf_span(out));
}

static void read_instruction(struct page *page, span source, span text, bool dirty) {
    static const span with_application[] = {SPAN_INIT("dde"), SPAN_INIT("ddeauto"),
                                            SPAN_INIT("link")};
    static const span with_file[] = {SPAN_INIT("import"), SPAN_INIT("include"),
                                     SPAN_INIT("includepicture"), SPAN_INIT("includetext")};
    span rest = text, name = next_argument(&rest);
    size_t count = span_in(name, with_application, COUNT_OF(with_application))
                       ? 2
                       : span_in(name, with_file, COUNT_OF(with_file));
    if (!count)
        return;
    bool automatic = dirty || span_ieq(name, SPAN("ddeauto"));
    span arguments[2] = {0};
    for (size_t found = 0; (rest = span_trim(rest)).len;) {
        span word = next_argument(&rest);
        automatic |= span_ieq(word, SPAN("\\a"));
        if (found < count && !is_switch(word))
            arguments[found++] = undoubled(page, word);
    }
    struct target target = page_target(page, arguments[count - 1]);
    struct fact_office_field fact = {.fact = page_fact(page, FACT_OFFICE_FIELD, source),
                                     .name = page_lower(page, name),
                                     .text = span_trim(text),
                                     .application = count == 2 ? arguments[0] : NO_SPAN,
                                     .automatic = automatic,
                                     TARGET_VALUES(target)};
    fact.fact.evidence = fact.text;
    analysis_emit(page->analysis, &fact.fact);
    if (!span_istarts(name, SPAN("dde")))
        page_load(page, target.target, source, SPAN("field"), fact.name);
}

static struct field *innermost(struct office *office) {
    size_t count = BUF_COUNT(&office->fields, struct field);
    return count ? &BUF_ITEMS(&office->fields, struct field)[count - 1] : NULL;
}

static void begin_field(struct page *page, span source, bool dirty) {
    struct office *office = &page->office;
    struct field *field = BUF_PUSH(&office->fields, struct field);
    if (!field)
        return;
    *field = (struct field){source, office->field_text.len, true, dirty};
    office->open_instructions++;
}

static void end_instruction(struct page *page) {
    struct office *office = &page->office;
    struct field *field = innermost(office);
    if (!field || !field->open)
        return;
    field->open = false;
    office->open_instructions--;
    /* Word writes the blanks of an instruction as no-break spaces at times. */
    struct buf *text = &office->field_text;
    for (size_t at = field->start; at + 1 < text->len; at++)
        if (text->ptr[at] == 0xc2 && text->ptr[at + 1] == 0xa0)
            memset(text->ptr + at, ' ', 2);
    read_instruction(page, field->source, span_from(buf_span(text), field->start), field->dirty);
    text->len = field->start;
}

static void end_field(struct page *page) {
    end_instruction(page);
    if (innermost(&page->office))
        page->office.fields.len -= sizeof(struct field);
}

void fields_style(struct page *page, span source, span style) {
    static const span property = SPAN_INIT("mso-field-code");
    size_t code = span_ifind(style, 0, property);
    if (code != NO_OFFSET) {
        span rest = span_from(style, code + property.len);
        span_cut(&rest, ':');
        rest = span_trim(rest);
        bool quoted = span_at(rest, 0) == '"' || span_at(rest, 0) == '\'';
        span value = quoted ? span_between(rest, 1, span_rfind_byte(rest, rest.ptr[0]))
                            : span_cut(&rest, ';');
        css_unescape(page_buffer(page), value);
        read_instruction(page, source, page_keep(page, buf_span(&page->decoded)), false);
    }
    if (span_icontains(style, SPAN("field-begin")))
        begin_field(page, source, false);
    else if (span_icontains(style, SPAN("field-separator")))
        end_instruction(page);
    else if (span_icontains(style, SPAN("field-end")))
        end_field(page);
}

void fields_element(struct page *page, const struct token *tag) {
    span state = TAG_VALUE(page, tag, ":dirty"), mark = TAG_VALUE(page, tag, ":fldchartype");
    bool dirty =
        span_eq(state, SPAN("true")) || span_eq(state, SPAN("1")) || span_eq(state, SPAN("on"));
    if (tag->element == ELEMENT_FLDSIMPLE)
        read_instruction(page, tag->source, TAG_VALUE(page, tag, ":instr"), dirty);
    else if (span_eq(mark, SPAN("begin")))
        begin_field(page, tag->source, dirty);
    else if (span_eq(mark, SPAN("separate")))
        end_instruction(page);
    else if (span_eq(mark, SPAN("end")))
        end_field(page);
}

void fields_instruction(struct page *page, const struct token *tag, span text) {
    if (!page->office.open_instructions)
        begin_field(page, tag->source, false);
    buf_add(&page->office.field_text, text);
}

void fields_finish(struct page *page) {
    while (innermost(&page->office))
        end_field(page);
}
