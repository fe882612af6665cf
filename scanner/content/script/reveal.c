#include "scanner/content/script/reveal.h"

#include "scanner/base/lanes.h"
#include "scanner/content/file/format.h"
#include "scanner/content/script/looks.h"
#include "scanner/content/script/peel.h"
#include "scanner/content/script/written.h"
#include "scanner/content/url.h"
#include "scanner/content/url/split.h"

enum {
    MANY_NEEDLESS = 8,
    SHORTEST_CHILD = 16,
    /* Below this, bytes that show nothing are a key or a digest. */
    SHORTEST_UNKNOWN = 128,
    LONGEST_WORDY = 16384, /* more than this is a child, or data */
    LONGEST_PHRASE = 64,   /* a longer text in base64 or hex is not there to hide one word */
    MAX_NESTING = 4,
    MAX_PEELS = 16,
};

/* Whether the text differs from what the script shows by more than ordinary quoting. */
static bool is_hidden(const struct value *value) {
    return value->needless >= MANY_NEEDLESS || value_has_step(value, STEP_BASE64) ||
           value_has_step(value, STEP_HEX) || value_has_step(value, STEP_UNPACK) ||
           (value->steps && value_is_decoded(value));
}

static size_t end_of_use(const struct value *value, size_t at) {
    return value->end > at ? value->end : at + 1;
}

/* Whether the value hides the word: it stands in none of the literals as they are written. */
static bool hides_word(struct inspection *inspection, const struct value *value, span word) {
    span source = span_between(inspection->text, value->start, value->end);
    return inspection_spend(inspection, source.len / 8) && span_ifind(source, 0, word) == NO_OFFSET;
}

static span sensitive_word_at(const struct vocabulary *vocabulary, span text, size_t at) {
    span rest = span_from(text, at);
    for (size_t i = 0; i < vocabulary->word_count; i++) {
        span word = vocabulary->words[i];
        if (span_istarts(rest, word) && word.len &&
            !(is_word_char(word.ptr[word.len - 1]) && is_word_char(span_at(rest, word.len))))
            return word;
    }
    return NO_SPAN;
}

LANES_INLINE lane_mask is_no_letter(lanes bytes, lanes) {
    return ~lanes_between(bytes | 0x20, 'a', 'z');
}

/* The next start of a word that could be a sensitive one, or the end of the text. */
static size_t next_candidate(const struct vocabulary *vocabulary, span text, size_t from) {
    for (size_t at = from; at < text.len; at += LANES) {
        for (unsigned starts = lanes_marks(text, at, is_no_letter) << 1 | 1; starts;
             starts &= starts - 1) {
            size_t start = at + (size_t)__builtin_ctz(starts);
            if (filter_passes(&vocabulary->word_filter, span_le32(text, start)) &&
                !is_word_char(span_at(text, start - 1)))
                return start;
        }
    }
    return text.len;
}

void reveal_keywords(struct inspection *inspection, const struct value *value, size_t at) {
    span text = value->text;
    bool wrapped = value_has_step(value, STEP_BASE64) || value_has_step(value, STEP_HEX);
    size_t longest = wrapped ? LONGEST_PHRASE : LONGEST_WORDY;
    if (!value->steps || text.len > longest || !inspection_spend(inspection, text.len))
        return;
    span previous = NO_SPAN;
    for (size_t start = 0; (start = next_candidate(inspection->vocabulary, text, start)) < text.len;
         start++) {
        span word = sensitive_word_at(inspection->vocabulary, text, start);
        if (word.len && word.ptr != previous.ptr && hides_word(inspection, value, word)) {
            struct analysis after = inspection_after(inspection, value);
            struct fact_script_keyword fact = {
                inspection_fact(inspection, FACT_SCRIPT_KEYWORD, at, end_of_use(value, at)),
                .word = word, .steps = after.document.steps, .value = text};
            analysis_emit(&after, &fact.fact);
        }
        previous = word.len ? word : previous;
    }
}

/* The URL as far as it is certain, which must take in the whole host. */
static span certain_url(const struct value *value) {
    if (!value->partial)
        return value->text;
    span url = span_sub(value->text, 0, value->certain);
    struct url_parts parts = url_split(span_trim(url));
    return parts.rest.len ? url : NO_SPAN;
}

void reveal_url(struct inspection *inspection, const struct value *value, size_t at, span use,
                enum indicator_role role) {
    span url = certain_url(value);
    if (!url.len || value->kind != VALUE_TEXT || !inspection_spend(inspection, url.len))
        return;
    struct analysis after = inspection_after(inspection, value);
    url_analyse(&after, &(struct url_use){.text = url,
                                          .offset = inspection_offset(inspection, at),
                                          .role = role,
                                          .element = SPAN("script"),
                                          .attribute = use,
                                          .in_svg = inspection->script->in_svg});
}

static bool reveal_literal_url(struct inspection *inspection, const struct value *value,
                               size_t at) {
    if (!looks_like_url(inspection->analysis, certain_url(value)))
        return false;
    reveal_url(inspection, value, at, SPAN("literal"), ROLE_SCRIPT);
    return true;
}

/* Whether these bytes are met for the first time in this script. */
static bool is_new(struct inspection *inspection, span bytes) {
    struct table_entry *entry =
        inspection_spend(inspection, bytes.len) ? table_put(&inspection->revealed, bytes) : NULL;
    if (!entry || entry->value)
        return false;
    entry->value = inspection;
    return true;
}

static void pass_on(struct inspection *inspection, const struct value *value, size_t at,
                    span declared_type) {
    analysis_child(inspection->analysis,
                   &(struct child){.origin = "script-literal",
                                   .bytes = value->text,
                                   .offset = inspection_offset(inspection, at),
                                   .declared_type = declared_type,
                                   .steps = value_steps(inspection->arena, value)});
}

static span kind_of(enum content_class class, bool printable) {
    switch (class) {
    case CLASS_HTML:
    case CLASS_XML:
    case CLASS_MIME:
        return SPAN("document");
    case CLASS_JAVASCRIPT:
    case CLASS_VBSCRIPT:
        return SPAN("script");
    case CLASS_CONTAINER:
        return SPAN("archive");
    case CLASS_EXECUTABLE:
        return SPAN("executable");
    case CLASS_IMAGE:
    case CLASS_OPAQUE:
        return SPAN("media");
    default:
        return printable ? SPAN("text") : SPAN("unknown");
    }
}

static void emit_data(struct inspection *inspection, const struct value *value, size_t at,
                      struct content_type type) {
    struct analysis after = inspection_after(inspection, value);
    bool printable = is_printable(value->text);
    struct fact_script_data fact = {
        inspection_fact(inspection, FACT_SCRIPT_DATA, at, end_of_use(value, at)),
        .steps = after.document.steps,
        .size = value->text.len,
        .type = type.name,
        .kind = kind_of(type.class, printable),
        .source_percent = size_min(size_mul(value->source_size, 100) / inspection->text.len, 100),
        .needless_codes = value->needless,
        .printable = printable};
    analysis_emit(&after, &fact.fact);
}

static bool is_plain(enum content_class class) {
    return class == CLASS_TEXT || class == CLASS_UNKNOWN || class == CLASS_EMPTY;
}

/* Pictures, fonts, sound and WebAssembly, as opposed to documents such as PDF. */
static bool is_media(struct content_type type) {
    return type.class == CLASS_IMAGE ||
           (type.class == CLASS_OPAQUE && !span_eq(type.name, format_type(FILE_PDF).name) &&
            !span_eq(type.name, format_type(FILE_RTF).name));
}

/* Peels until the bytes show a type. The type is unknown if nothing was hidden. */
static struct content_type uncover(struct inspection *inspection, struct value *value) {
    struct content_type type = {.class = CLASS_UNKNOWN};
    if (is_hidden(value) || value_has_step(value, STEP_ESCAPES))
        type = sniff_bytes(value->text);
    for (size_t peels = 0; is_plain(type.class) && peel(inspection, value); peels++) {
        type = sniff_bytes(value->text);
        if (peels == MAX_PEELS)
            *inspection->fuel = 0;
    }
    return type;
}

static span script_type(const struct inspection *inspection) {
    return format_type(inspection->script->language == SCRIPT_VBSCRIPT ? FILE_VBSCRIPT
                                                                       : FILE_JAVASCRIPT)
        .name;
}

/* Sniffing goes by how a file begins, which a fragment need not show. */
static span likely_type(const struct inspection *inspection, span text) {
    unsigned char first = span_at(span_trim(text), 0);
    if (first == '{' || first == '[') /* JSON, such as a source map */
        return NO_SPAN;
    return has_active_markup(text) ? format_type(FILE_HTML).name
           : has_call(text)        ? script_type(inspection)
                                   : NO_SPAN;
}

bool reveal_data(struct inspection *inspection, const struct value *given, size_t at) {
    struct value value = *given;
    if (value.text.len < SHORTEST_CHILD)
        return false;
    struct content_type type = uncover(inspection, &value);
    bool file = type.class == CLASS_CONTAINER || type.class == CLASS_EXECUTABLE;
    bool peeled = value.text.ptr != given->text.ptr;
    if (!file && !peeled && !is_hidden(&value))
        return false;
    bool readable = !is_plain(type.class) || is_printable(value.text);
    if (!readable && value.text.len < SHORTEST_UNKNOWN)
        return false;
    bool passes = readable && !is_media(type) && value.text.len >= SHORTEST_CHILD;
    inspection->found_content |= readable;
    if (!is_new(inspection, value.text))
        return readable;
    emit_data(inspection, &value, at, type);
    if (passes && !(peeled && reveal_literal_url(inspection, &value, at)))
        pass_on(inspection, &value, at,
                is_plain(type.class) ? likely_type(inspection, value.text) : NO_SPAN);
    return readable;
}

void reveal_file(struct inspection *inspection, const struct value *given, size_t at) {
    struct value value = *given;
    struct content_type type = uncover(inspection, &value);
    bool counts =
        type.class == CLASS_CONTAINER || type.class == CLASS_EXECUTABLE || type.class == CLASS_HTML;
    if (!counts || !is_new(inspection, value.text))
        return;
    emit_data(inspection, &value, at, type);
    pass_on(inspection, &value, at, NO_SPAN);
}

void reveal_value(struct inspection *inspection, const struct value *value, size_t at) {
    if (value->kind == VALUE_LIST || value->kind == VALUE_NUMBER)
        return;
    reveal_keywords(inspection, value, at);
    if (!reveal_literal_url(inspection, value, at))
        reveal_data(inspection, value, at);
    else if (value->needless >= MANY_NEEDLESS)
        emit_data(inspection, value, at, sniff_bytes(value->text));
}

static void pass_on_as(struct inspection *inspection, const struct value *value, size_t at,
                       span type) {
    inspection->found_content = true;
    if (!is_new(inspection, value->text))
        return;
    emit_data(inspection, value, at, sniff_declared(type));
    pass_on(inspection, value, at, type);
}

void reveal_code(struct inspection *inspection, const struct value *value, size_t at) {
    if (value->kind != VALUE_TEXT || !value->text.len)
        return;
    if (is_hidden(value) || inspection->depth >= MAX_NESTING) {
        pass_on_as(inspection, value, at, script_type(inspection));
    } else if (is_new(inspection, value->text)) {
        reveal_keywords(inspection, value, at);
        inspect_nested(inspection, value, at);
    }
}

/* Markup with a hole in its first tags would be misread, and is left out. */
void reveal_markup(struct inspection *inspection, const struct value *value, size_t at,
                   bool streamed) {
    if (value->kind != VALUE_TEXT)
        return;
    if (is_hidden(value) && span_find_byte(value->text, 0, '<') != NO_OFFSET) {
        inspection->writes_active_markup |= has_active_markup(value->text);
        pass_on_as(inspection, value, at, format_type(FILE_HTML).name);
        return;
    }
    reveal_value(inspection, value, at);
    span text = value->text;
    if (value->partial)
        text = span_sub(text, 0, span_rfind_byte(span_sub(text, 0, value->certain), '>') + 1);
    if (!inspection_spend(inspection, text.len))
        return;
    if (streamed)
        written_add(inspection, text, at);
    else
        written_alone(inspection, text, at);
}
