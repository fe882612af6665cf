#include "reports/writers/json_stream.h"

#include "scanner/base/lanes.h"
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
    enum { USUAL_REPORT = 6000 };
    int used = json->output->bpos;
    size = size_max(size, USUAL_REPORT);
    if (size >= (size_t)(INT_MAX - used) || printbuf_memset(json->output, used, 0, (int)size + 1))
        json->failed = true;
    json->output->bpos = used;
    return !json->failed;
}

/* Writes any comma and the key, and returns the place for a value of at most `size` bytes. */
static inline __attribute__((always_inline)) char *start_value(struct json_stream *json, span key,
                                                               size_t size) {
    struct printbuf *output = json->output;
    size_t most = size_add(size, key.len + 1 + KEY_BLOCK);
    if (most >= (size_t)(output->size - output->bpos) && !grow(json, most))
        return NULL;
    char *at = output->buf + output->bpos;
    *at = ',';
    at += json->needs_comma;
    for (size_t i = 0; i < key.len; i += KEY_BLOCK)
        memcpy(at + i, key.ptr + i, KEY_BLOCK);
    return at + key.len;
}

static inline void end_value(struct json_stream *json, const char *end) {
    json->output->bpos = (int)(end - json->output->buf);
    json->needs_comma = true;
}

static inline __attribute__((always_inline)) void add_value(struct json_stream *json, span key,
                                                            span value) {
    char *at = start_value(json, key, value.len);
    if (at)
        end_value(json, mempcpy(at, value.ptr, value.len));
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

LANES_INLINE lane_mask needs_a_look(lanes bytes, lanes next) {
    (void)next;
    return ~lanes_between(bytes, ' ', '~') | (bytes == '"') | (bytes == '\\');
}

/* Copies text that needs no more than a backslash here and there. NULL if it needs more. */
__attribute__((noinline)) static char *copy_simple(char *out, span text) {
    for (size_t at = 0;;) {
        size_t stop = lanes_find(text, at, needs_a_look);
        out = mempcpy(out, text.ptr + at, stop - at);
        if (stop == text.len)
            return out;
        at = stop;
        int32_t c = utf8_next(text, &at);
        if (c == '"' || c == '\\')
            *out++ = '\\';
        else if (c < ' ' || utf8_is_invisible(c))
            return NULL;
        while (stop < at)
            *out++ = (char)text.ptr[stop++];
    }
}

/* Most texts are short and can stand between quotes as they are, so they are copied as they are
 * checked, in pieces that may overlap. */
static inline char *copy_text(char *out, span text) {
    if (text.len > 2 * LANES)
        return copy_simple(out, text);
    lanes first = {0}, last = {0};
    if (text.len >= LANES) {
        memcpy(out, memcpy(&first, text.ptr, LANES), LANES);
        memcpy(out + text.len - LANES, memcpy(&last, text.ptr + text.len - LANES, LANES), LANES);
    } else if (text.len >= 4) {
        uint32_t words[4];
#pragma GCC unroll 4
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            size_t at = size_min(4 * i, text.len - 4);
            memcpy(out + at, memcpy(&words[i], text.ptr + at, 4), 4);
        }
        typedef uint32_t word_lanes __attribute__((vector_size(LANES)));
        first = last = (lanes)(word_lanes){words[0], words[1], words[2], words[3]};
    } else if (text.len) {
        const size_t places[] = {0, text.len / 2, text.len - 1};
        first += text.ptr[0];
        last += text.ptr[text.len / 2];
        last[0] = text.ptr[text.len - 1];
        for (size_t i = 0; i < COUNT_OF(places); i++)
            out[places[i]] = (char)text.ptr[places[i]];
    }
    if (!lanes_bits(needs_a_look(first, first) | needs_a_look(last, last)))
        return out + text.len;
    return copy_simple(out, text);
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
    if (literal)
        add_without_invisibles(scratch, span_of(literal, length));
    json->failed |= !literal || scratch->failed;
    add_value(json, key, buf_span(scratch));
}

void json_text(struct json_stream *json, span key, span text) {
    if (!text.ptr) {
        add_value(json, key, SPAN("null"));
        return;
    }
    char *at = start_value(json, key, size_add(size_mul(text.len, 2), 2));
    if (!at)
        return;
    *at++ = '"';
    at = copy_text(at, text);
    if (at) {
        *at = '"';
        end_value(json, at + 1);
    } else {
        add_escaped(json, key, text);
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
    char *at = start_value(json, key, sizeof "18446744073709551615");
    if (!at)
        return;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        at++;
    end_value(json, at + 1);
    do
        *at-- = (char)('0' + number % 10);
    while (number /= 10);
}

void json_flag(struct json_stream *json, span key, bool flag) {
    if (flag)
        add_value(json, key, SPAN("true"));
    else
        add_value(json, key, SPAN("false"));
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
