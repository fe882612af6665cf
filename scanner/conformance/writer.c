#include "scanner/conformance/writer.h"

#include "scanner/base/charset.h"
#include "scanner/content/html/tokenizer.h"

/* Office lists its namespaces before it names itself. */
enum { MARKUP_SEARCHED = 8192 };

enum writer_id {
#define WRITER(id, ...) WRITER_##id,
#define CLAIM(...)
#define HABIT(...)
#include "scanner/conformance/writers.def"
#undef WRITER
};

static const struct writer writers[] = {
#define WRITER(id, name, clock, usual) {SPAN_INIT(name), clock, SPAN_INIT(usual)},
#include "scanner/conformance/writers.def"
#undef WRITER
#undef CLAIM
#undef HABIT
};

/* No field's name holds a colon. */
#define BOUNDARY ":boundary"
#define LOCATION ":location"
#define MARKUP ":markup"

struct test {
    enum { TEST_NONE, TEST_IS, TEST_HAS, TEST_LACKS } kind;
    span place, text;
};

static const struct sign {
    enum writer_id writer;
    bool is_claim;
    struct test tests[4];
} signs[] = {
// clang-format off
#define IS(place, pattern) {TEST_IS, SPAN_INIT(place), SPAN_INIT(pattern)}
#define HAS(place, text) {TEST_HAS, SPAN_INIT(place), SPAN_INIT(text)}
#define LACKS(place) {TEST_LACKS, SPAN_INIT(place), SPAN_INIT("")}
// clang-format on
#define WRITER(...)
#define CLAIM(id, ...) {WRITER_##id, true, {__VA_ARGS__}},
#define HABIT(id, ...) {WRITER_##id, false, {__VA_ARGS__}},
#include "scanner/conformance/writers.def"
};

struct evidence {
    struct arena *scratch;
    const struct mime_entity *top;
    span location, markup;
    span last_place, last_text; /* neighbouring rows mostly look at the same place */
};

static span field_text(const struct evidence *evidence, span name) {
    const struct mime_field *field = mime_field(evidence->top, name);
    if (!field)
        return NO_SPAN;
    /* Internet Explorer translates its From, and may then encode it. */
    return span_eq(name, SPAN("From")) ? mime_field_text(evidence->scratch, field->value)
                                       : span_trim(field->value);
}

static span text_at(struct evidence *evidence, span place) {
    if (span_eq(place, SPAN(BOUNDARY)))
        return evidence->top->boundary;
    if (span_eq(place, SPAN(LOCATION)))
        return evidence->location;
    if (span_eq(place, SPAN(MARKUP)))
        return evidence->markup;
    if (!span_eq(place, evidence->last_place)) {
        evidence->last_place = place;
        evidence->last_text = field_text(evidence, place);
    }
    return evidence->last_text;
}

static bool fits(span text, span pattern) {
    for (size_t i = 0; i < pattern.len; i++) {
        unsigned char wanted = pattern.ptr[i], c = span_at(text, i);
        if (wanted == '*')
            return true;
        if (wanted == '#' ? ascii_hex_value(c) < 0 : ascii_lower(c) != ascii_lower(wanted))
            return false;
    }
    return text.len == pattern.len;
}

static bool passes(struct evidence *evidence, const struct test *test) {
    span text = text_at(evidence, test->place);
    if (test->kind == TEST_LACKS || !text.ptr)
        return test->kind == TEST_LACKS && !text.ptr;
    return test->kind == TEST_IS ? fits(text, test->text) : span_icontains(text, test->text);
}

static bool shows(struct evidence *evidence, const struct sign *sign) {
    for (size_t i = 0; i < COUNT_OF(sign->tests) && sign->tests[i].kind != TEST_NONE; i++)
        if (!passes(evidence, &sign->tests[i]))
            return false;
    return true;
}

static span searchable(struct arena *scratch, span markup) {
    size_t bom = 0;
    const char *charset = charset_from_bom(markup, &bom);
    struct buf converted = buf_on(scratch), unescaped = buf_on(scratch);
    span text = span_sub(markup, 0, MARKUP_SEARCHED);
    /* Word can write its page in UTF-16. */
    if (charset && !charset_extends_ascii(charset)) {
        charset_decode(&converted, charset, span_sub(markup, bom, 2 * MARKUP_SEARCHED));
        text = buf_span(&converted);
    }
    if (span_ifind(text, 0, SPAN("&#")) == NO_OFFSET)
        return text;
    html_decode(&unescaped, text, DECODE_REFERENCES);
    return buf_span(&unescaped);
}

struct authorship writer_identify(struct arena *scratch, const struct mime_entity *top,
                                  span location, span markup) {
    struct evidence evidence = {.scratch = scratch,
                                .top = top,
                                .location = location,
                                .markup = searchable(scratch, markup)};
    struct authorship found = {0};
    /* The table has every claim before the first habit. */
    for (const struct sign *sign = signs; sign < signs + COUNT_OF(signs); sign++) {
        const struct writer *writer = &writers[sign->writer];
        const struct writer **slot = sign->is_claim ? &found.claimed : &found.habitual;
        bool would_confirm = !sign->is_claim && writer == found.claimed;
        found.lacks_habits |= would_confirm;
        if ((!*slot || would_confirm) && shows(&evidence, sign))
            *slot = writer;
    }
    found.lacks_habits &= found.habitual != found.claimed;
    return found;
}

bool writer_usually(const struct writer *writer, enum check check) {
    span id = span_cstr(check_info(check)->id);
    for (span rest = writer->usual; rest.len;)
        if (span_eq(span_cut(&rest, ' '), id))
            return true;
    return false;
}
