#include "reports/writers/json_stream.h"

#include "scanner/base/simd.h"
#include "scanner/base/utf8.h"

#include <errno.h>
#include <json.h>
#include <limits.h>

struct json_stream {
    struct printbuf *output;
    const void *subject;
    struct json_object *string; /* reused for each text that needs escapes */
    struct buf draft, scratch;
    bool needs_comma;
    bool failed;
};

struct hook {
    const struct json_member *member;
    struct json_stream *stream;
};

enum { SERIALIZE = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE };

struct buf *json_draft(struct json_stream *json) {
    json->draft.len = 0;
    return &json->draft;
}

static bool grow(struct json_stream *json, size_t size) {
    int used = json->output->bpos;
    if (size >= (size_t)(INT_MAX - used) || printbuf_memset(json->output, used, 0, (int)size + 1))
        json->failed = true;
    json->output->bpos = used;
    return !json->failed;
}

/* Writes any comma and the key, and returns the place for a value of exactly `size` bytes. */
static inline char *start_value(struct json_stream *json, span key, size_t size) {
    struct printbuf *output = json->output;
    size_t total = size_add(size, key.len + json->needs_comma);
    if (total >= (size_t)(output->size - output->bpos) && !grow(json, total))
        return NULL;
    char *at = output->buf + output->bpos;
    output->bpos += (int)total;
    *at = ',';
    at += json->needs_comma;
    json->needs_comma = true;
    return mempcpy(at, key.ptr, key.len);
}

static inline void add_value(struct json_stream *json, span key, span value) {
    char *at = start_value(json, key, value.len);
    if (at)
        memcpy(at, value.ptr, value.len);
}

static inline void open_bracket(struct json_stream *json, span key, span bracket) {
    add_value(json, key, bracket);
    json->needs_comma = false;
}

static inline void close_bracket(struct json_stream *json, span bracket) {
    json->needs_comma = false;
    add_value(json, NO_KEY, bracket);
}

void json_open_object(struct json_stream *json, span key) {
    open_bracket(json, key, SPAN("{"));
}

void json_close_object(struct json_stream *json) {
    close_bracket(json, SPAN("}"));
}

void json_open_array(struct json_stream *json, span key) {
    open_bracket(json, key, SPAN("["));
}

void json_close_array(struct json_stream *json) {
    close_bracket(json, SPAN("]"));
}

#if HAVE_SSE2
static inline bool is_plain_ascii(__m128i block) {
    /* Adding one takes DEL and all above it to zero or below. */
    __m128i unprintable =
        _mm_cmplt_epi8(_mm_add_epi8(block, _mm_set1_epi8(1)), _mm_set1_epi8(' ' + 1));
    __m128i special = _mm_or_si128(_mm_cmpeq_epi8(block, _mm_set1_epi8('"')),
                                   _mm_cmpeq_epi8(block, _mm_set1_epi8('\\')));
    return !_mm_movemask_epi8(_mm_or_si128(unprintable, special));
}

/* Each byte of a text of 4 to 16 bytes, some of them twice. */
static inline __m128i load_short(span text) {
    size_t last = text.len - 4;
    int words[4];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        memcpy(&words[i], text.ptr + size_min(4 * i, last), 4);
    return _mm_setr_epi32(words[0], words[1], words[2], words[3]);
}
#endif

/* Whether the text can stand between quotes as it is, as nearly all can. */
static inline bool is_plain(span text) {
#if HAVE_SSE2
    size_t passed = 0;
    while (
        text.len >= 16 && passed < text.len &&
        is_plain_ascii(_mm_loadu_si128((const void *)(text.ptr + size_min(passed, text.len - 16)))))
        passed += 16;
    if (passed >= text.len || (text.len >= 4 && text.len < 16 && is_plain_ascii(load_short(text))))
        return true;
    text = span_from(text, passed);
#endif
    for (size_t at = 0; at < text.len;) {
        int32_t c = text.ptr[at] <= '~' ? text.ptr[at++] : utf8_next(text, &at);
        if (c < ' ' || c == '"' || c == '\\' || (c > '~' && utf8_is_invisible(c)))
            return false;
    }
    return true;
}

/* json-c leaves direction marks and the upper control codes bare, and a terminal obeys them. */
static void add_without_invisibles(struct buf *out, span literal) {
    size_t copied = 0;
    for (size_t at = 0; at < literal.len;) {
        if (literal.ptr[at] <= '~') {
            at++;
            continue;
        }
        size_t start = at;
        int32_t c = utf8_next(literal, &at);
        if (!utf8_is_invisible(c))
            continue;
        buf_add(out, span_between(literal, copied, start));
        if (c > 0xFFFF)
            buf_printf(out, "\\u%04x", (unsigned)(0xD7C0 + (c >> 10)));
        buf_printf(out, "\\u%04x", (unsigned)(c > 0xFFFF ? 0xDC00 + (c & 0x3FF) : c));
        copied = at;
    }
    buf_add(out, span_from(literal, copied));
}

__attribute__((noinline)) static void add_escaped(struct json_stream *json, span key, span text) {
    struct buf *scratch = &json->scratch;
    scratch->len = 0;
    utf8_add_valid(scratch, text);
    if (!json->string)
        json->string = json_object_new_string("");
    size_t length = 0;
    const char *literal = NULL;
    if (json->string && !scratch->failed && scratch->len < INT_MAX &&
        json_object_set_string_len(json->string, (const char *)scratch->ptr, (int)scratch->len))
        literal = json_object_to_json_string_length(json->string, SERIALIZE, &length);
    scratch->len = 0;
    add_without_invisibles(scratch, span_of(literal, length));
    json->failed |= !literal || scratch->failed;
    add_value(json, key, buf_span(scratch));
}

void json_text(struct json_stream *json, span key, span text) {
    if (!text.ptr) {
        add_value(json, key, SPAN("null"));
    } else if (!is_plain(text)) {
        add_escaped(json, key, text);
    } else {
        char *at = start_value(json, key, text.len + 2);
        if (at) {
            at[0] = at[text.len + 1] = '"';
            memcpy(at + 1, text.ptr, text.len);
        }
    }
}

void json_optional_text(struct json_stream *json, span key, span text) {
    if (text.len)
        json_text(json, key, text);
}

void json_string(struct json_stream *json, span key, const char *text) {
    json_text(json, key, span_cstr(text));
}

void json_hex(struct json_stream *json, span key, span bytes) {
    json->scratch.len = 0;
    buf_add_byte(&json->scratch, '"');
    buf_add_hex(&json->scratch, bytes);
    buf_add_byte(&json->scratch, '"');
    json->failed |= json->scratch.failed;
    add_value(json, key, buf_span(&json->scratch));
}

void json_number(struct json_stream *json, span key, uint64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    add_value(json, key, span_of(digits + start, sizeof digits - start));
}

void json_flag(struct json_stream *json, span key, bool flag) {
    add_value(json, key, flag ? SPAN("true") : SPAN("false"));
}

static int run_hook(struct json_object *value, struct printbuf *output, int level, int flags) {
    (void)level;
    (void)flags;
    const struct hook *hook = json_object_get_userdata(value);
    struct json_stream *json = hook->stream;
    json->output = output;
    json->needs_comma = false;
    hook->member->write(json, json->subject);
    return json->failed || json->draft.failed ? -1 : 0;
}

static bool add_hook(struct json_object *document, struct hook *hook) {
    struct json_object *value = json_object_new_boolean(false);
    if (!value)
        return false;
    json_object_set_serializer(value, run_hook, hook, NULL);
    if (json_object_object_add_ex(document, hook->member->key, value,
                                  JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT) ==
        0)
        return true;
    json_object_put(value);
    return false;
}

void json_add_document(struct buf *out, const struct json_member *members, size_t count,
                       const void *subject) {
    struct json_stream json = {
        .subject = subject, .draft = buf_on(out->arena), .scratch = buf_on(out->arena)};
    struct hook *hooks = arena_resize(out->arena, NULL, size_mul(count, sizeof *hooks));
    struct json_object *document = hooks ? json_object_new_object() : NULL;
    bool built = document;
    for (size_t i = 0; built && i < count; i++) {
        hooks[i] = (struct hook){&members[i], &json};
        built = add_hook(document, &hooks[i]);
    }
    /* json-c carries on after it fails to append its own punctuation. Only errno tells. */
    errno = 0;
    size_t length = 0;
    const char *text =
        built ? json_object_to_json_string_length(document, SERIALIZE, &length) : NULL;
    if (text && errno != ENOMEM)
        buf_add(out, span_of(text, length));
    else
        out->failed = true;
    json_object_put(document);
    json_object_put(json.string);
    buf_free(&json.draft);
    buf_free(&json.scratch);
    if (hooks)
        arena_release(out->arena, hooks);
}
