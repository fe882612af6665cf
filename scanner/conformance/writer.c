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

enum place_id {
    CONTENT_LOCATION,
    CONTENT_TYPE,
    DATE,
    FROM,
    RECEIVED,
    SUBJECT,
    TO,
    X_MAF,
    X_MSSQLRS,
    X_MIMEOLE,
    FIELDS,
    BOUNDARY = FIELDS,
    LOCATION,
    MARKUP,
    PLACES
};

static const span field_names[FIELDS] = {
    [CONTENT_LOCATION] = SPAN_INIT("Content-Location"),
    [CONTENT_TYPE] = SPAN_INIT("Content-Type"),
    [DATE] = SPAN_INIT("Date"),
    [FROM] = SPAN_INIT("From"),
    [RECEIVED] = SPAN_INIT("Received"),
    [SUBJECT] = SPAN_INIT("Subject"),
    [TO] = SPAN_INIT("To"),
    [X_MAF] = SPAN_INIT("X-MAF"),
    [X_MSSQLRS] = SPAN_INIT("X-MSSQLRS-ProducerVersion"),
    [X_MIMEOLE] = SPAN_INIT("X-MimeOLE"),
};

struct test {
    enum { TEST_NONE, TEST_IS, TEST_HAS, TEST_LACKS } kind;
    enum place_id place;
    span text;
};

static const struct sign {
    enum writer_id writer;
    bool is_claim;
    struct test tests[4];
} signs[] = {
// clang-format off
#define IS(place, pattern) {TEST_IS, place, SPAN_INIT(pattern)}
#define HAS(place, text) {TEST_HAS, place, SPAN_INIT(text)}
#define LACKS(place) {TEST_LACKS, place, SPAN_INIT("")}
// clang-format on
#define WRITER(...)
#define CLAIM(id, ...) {WRITER_##id, true, {__VA_ARGS__}},
#define HABIT(id, ...) {WRITER_##id, false, {__VA_ARGS__}},
#include "scanner/conformance/writers.def"
};

struct evidence {
    struct arena *scratch;
    span texts[PLACES];
    bool markup_is_ready;
};

static void take_fields(struct evidence *evidence, const struct mime_entity *top) {
    for (size_t i = top->field_count; i-- > 0;) {
        size_t place = span_index(top->fields[i].name, field_names, FIELDS);
        if (place < FIELDS)
            evidence->texts[place] = span_trim(top->fields[i].value);
    }
    /* Internet Explorer translates its From, and may then encode it. */
    evidence->texts[FROM] = mime_field_text(evidence->scratch, evidence->texts[FROM]);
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

static bool passes(struct evidence *evidence, const struct test *test) {
    if (test->place == MARKUP && !evidence->markup_is_ready) {
        evidence->texts[MARKUP] = searchable(evidence->scratch, evidence->texts[MARKUP]);
        evidence->markup_is_ready = true;
    }
    span text = evidence->texts[test->place];
    if (test->kind == TEST_LACKS || !text.ptr)
        return test->kind == TEST_LACKS && !text.ptr;
    return test->kind == TEST_IS ? fits(text, test->text) : span_icontains(text, test->text);
}

/* Most rows fail this, which looks at no byte. */
static inline bool may_pass(const struct evidence *evidence, const struct test *test) {
    span text = evidence->texts[test->place];
    return test->kind == TEST_LACKS ? !text.ptr : text.len + 1 >= test->text.len;
}

static bool shows(struct evidence *evidence, const struct sign *sign) {
    for (size_t i = 0; i < COUNT_OF(sign->tests) && sign->tests[i].kind != TEST_NONE; i++)
        if (!passes(evidence, &sign->tests[i]))
            return false;
    return true;
}

struct authorship writer_identify(struct arena *scratch, const struct mime_entity *top,
                                  span location, span markup) {
    struct evidence evidence = {
        scratch, {[BOUNDARY] = top->boundary, [LOCATION] = location, [MARKUP] = markup}, false};
    take_fields(&evidence, top);
    struct authorship found = {0};
    /* The table has every claim before the first habit. */
    for (const struct sign *sign = signs; sign < signs + COUNT_OF(signs); sign++) {
        const struct writer *writer = &writers[sign->writer];
        const struct writer **slot = sign->is_claim ? &found.claimed : &found.habitual;
        bool would_confirm = !sign->is_claim && writer == found.claimed;
        found.lacks_habits |= would_confirm;
        if (may_pass(&evidence, &sign->tests[0]) && (!*slot || would_confirm) &&
            shows(&evidence, sign))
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
