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

/* The places besides the fields. */
enum { FIELD_BOUNDARY = FIELD_OTHER + 1, FIELD_LOCATION, FIELD_MARKUP };

struct evidence {
    struct arena *scratch;
    const struct mime_entity *top;
    span sender, location, markup;
    bool markup_is_ready;
};

__attribute__((noinline)) static bool fits(span text, span pattern) {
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

__attribute__((noinline)) static span field_value(const struct mime_entity *top,
                                                  enum mime_field_kind kind) {
    return span_trim(mime_field(top, kind)->value);
}

/* It is inlined so that a row whose place is absent or too short costs one comparison. */
static inline __attribute__((always_inline)) span text_at(struct evidence *evidence,
                                                          unsigned place) {
    switch (place) {
    case FIELD_FROM:
        return evidence->sender;
    case FIELD_BOUNDARY:
        return evidence->top->boundary;
    case FIELD_LOCATION:
        return evidence->location;
    case FIELD_MARKUP:
        if (!evidence->markup_is_ready)
            evidence->markup = searchable(evidence->scratch, evidence->markup);
        evidence->markup_is_ready = true;
        return evidence->markup;
    default:
        return field_is_in(place, evidence->top->field_kinds) ? field_value(evidence->top, place)
                                                              : NO_SPAN;
    }
}

static inline __attribute__((always_inline)) bool is(span text, span pattern) {
    bool open = pattern.ptr[pattern.len - 1] == '*';
    return (open ? text.ptr && text.len >= pattern.len - 1 : text.len == pattern.len) &&
           fits(text, pattern);
}

static inline __attribute__((always_inline)) bool has(span text, span wanted) {
    return text.len >= wanted.len && span_icontains(text, wanted);
}

#define IS(place, pattern) is(text_at(evidence, FIELD_##place), SPAN(pattern))
#define HAS(place, text) has(text_at(evidence, FIELD_##place), SPAN(text))
#define LACKS(place) !text_at(evidence, FIELD_##place).ptr
#define WRITER(...)

static const struct writer *find_claim(struct evidence *evidence) {
#define CLAIM(id, tests)                                                                           \
    if (tests)                                                                                     \
        return &writers[WRITER_##id];
#define HABIT(...)
#include "scanner/conformance/writers.def"
#undef CLAIM
#undef HABIT
    return NULL;
}

/* The first writer whose habit shows, but the claimed one if any of its own does. */
static void find_habits(struct evidence *evidence, struct authorship *found) {
#define CLAIM(...)
#define HABIT(id, tests)                                                                           \
    found->lacks_habits |= found->claimed == &writers[WRITER_##id];                                \
    if ((!found->habitual || found->claimed == &writers[WRITER_##id]) && (tests))                  \
        found->habitual = &writers[WRITER_##id];
#include "scanner/conformance/writers.def"
    found->lacks_habits &= found->habitual != found->claimed;
}

struct authorship writer_identify(struct arena *scratch, const struct mime_entity *top, span sender,
                                  span location, span markup) {
    struct evidence evidence = {scratch, top, sender, location, markup, false};
    struct authorship found = {.claimed = find_claim(&evidence)};
    find_habits(&evidence, &found);
    return found;
}

bool writer_usually(const struct writer *writer, enum check check) {
    span id = span_cstr(check_info(check)->id);
    for (span rest = writer->usual; rest.len;)
        if (span_eq(span_cut(&rest, ' '), id))
            return true;
    return false;
}
