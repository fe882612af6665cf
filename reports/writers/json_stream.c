#include "reports/writers/json_stream.h"

#include "scanner/base/lanes.h"
#include "scanner/base/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <json.h>
#include <limits.h>

enum { SERIALIZE = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE };

struct buf *json_draft(struct json_stream *json) {
    json->draft.len = 0;
    return &json->draft;
}

/* Writes any comma and the key, and returns the place for a value of at most `size` bytes. A block
 * may be written past its end. */
static inline __attribute__((always_inline)) unsigned char *start_value(struct json_stream *json,
                                                                        span key, size_t size) {
    unsigned char *at = buf_reserve(json->out, size_add(size, key.len + 1 + KEY_BLOCK));
    if (!at)
        return NULL;
    *at = ',';
    at += json->needs_comma;
    memcpy(at, key.ptr, KEY_BLOCK);
    for (size_t i = KEY_BLOCK; i < key.len; i += KEY_BLOCK)
        memcpy(at + i, key.ptr + i, KEY_BLOCK);
    return at + key.len;
}

static inline void end_value(struct json_stream *json, const unsigned char *end) {
    json->out->len = (size_t)(end - json->out->ptr);
    json->needs_comma = true;
}

static inline __attribute__((always_inline)) void add_value(struct json_stream *json, span key,
                                                            span value) {
    unsigned char *at = start_value(json, key, value.len);
    if (at)
        end_value(json, mempcpy(at, value.ptr, value.len));
}

static inline void open_bracket(struct json_stream *json, span key, span bracket) {
    add_value(json, key, bracket);
    json->needs_comma = false;
}

static inline void close_bracket(struct json_stream *json, unsigned char bracket) {
    buf_add_byte(json->out, bracket);
    json->needs_comma = true;
}

void json_open_object(struct json_stream *json, span key) {
    open_bracket(json, key, SPAN("{"));
}

void json_close_object(struct json_stream *json) {
    close_bracket(json, '}');
}

void json_open_array(struct json_stream *json, span key) {
    open_bracket(json, key, SPAN("["));
}

void json_close_array(struct json_stream *json) {
    close_bracket(json, ']');
}

LANES_INLINE lane_mask needs_a_look(lanes bytes, lanes next) {
    (void)next;
    return ~lanes_between(bytes, ' ', '~') | (bytes == '"') | (bytes == '\\');
}

static bool is_shown(int32_t code_point) {
    return code_point >= 0 && !utf8_is_invisible(code_point);
}

/* Copies text that needs no more than a backslash here and there. NULL if it needs more. */
__attribute__((noinline)) static unsigned char *copy_simple(unsigned char *out, span text) {
    static const unsigned char escapes[] = {
        ['"'] = '"', ['\\'] = '\\', ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r'};
    for (size_t at = 0; at < text.len;) {
        lanes bytes = lanes_load(text, at);
        size_t left = size_min(text.len - at, LANES);
        size_t plain = (size_t)__builtin_ctz(lanes_bits(needs_a_look(bytes, bytes)) | 1U << left);
        memcpy(out, &bytes, LANES);
        out += plain;
        at += plain;
        if (plain == left)
            continue;
        size_t start = at;
        if (text.ptr[at] < COUNT_OF(escapes) && escapes[text.ptr[at]]) {
            *out++ = '\\';
            *out++ = escapes[text.ptr[at++]];
        } else if (text.ptr[at] > 0x7f && is_shown(utf8_next(text, &at))) {
            while (start < at)
                *out++ = text.ptr[start++];
        } else {
            return NULL;
        }
    }
    return out;
}

/* Most texts can stand between quotes as they are. The last piece may overlap the one before. */
static inline unsigned char *copy_text(unsigned char *out, span text) {
    size_t last = text.len - size_min(text.len, LANES);
    for (size_t at = 0;; at = size_min(at + LANES, last)) {
        lanes bytes = lanes_load(text, at);
        memcpy(out + at, &bytes, LANES);
        if (lanes_bits(needs_a_look(bytes, bytes)) & ((1U << size_min(text.len, LANES)) - 1))
            return copy_simple(out + at, span_from(text, at));
        if (at == last)
            return out + text.len;
    }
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
    /* json-c carries on after it fails to append. Only errno tells. */
    errno = 0;
    if (json->string && !scratch->failed && scratch->len < INT_MAX &&
        json_object_set_string_len(json->string, (const char *)scratch->ptr, (int)scratch->len))
        literal = json_object_to_json_string_length(json->string, SERIALIZE, &length);
    scratch->len = 0;
    if (literal)
        add_without_invisibles(scratch, span_of(literal, length));
    json->out->failed |= !literal || errno == ENOMEM || scratch->failed;
    add_value(json, key, buf_span(scratch));
}

void json_text(struct json_stream *json, span key, span text) {
    if (!text.ptr) {
        add_value(json, key, SPAN("null"));
        return;
    }
    unsigned char *at = start_value(json, key, size_add(size_mul(text.len, 2), 2));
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

void json_word(struct json_stream *json, span key, const char *text) {
    span word = span_of(text, strlen(text));
    unsigned char *at = start_value(json, key, word.len + 2);
    if (!at)
        return;
    at[0] = at[word.len + 1] = '"';
    memcpy(at + 1, word.ptr, word.len);
    end_value(json, at + word.len + 2);
}

void json_hex(struct json_stream *json, span key, span bytes) {
    add_value(json, key, SPAN("\""));
    buf_add_hex(json->out, bytes);
    buf_add_byte(json->out, '"');
}

enum { DIGIT_GROUP = 100000000 };

/* The eight decimal digits of a number below DIGIT_GROUP, as bytes with the first lowest. A loop
 * over them would be mispredicted for every number. */
static uint64_t spread_digits(uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return tens | (twos - tens * 10) << 8;
}

void json_number(struct json_stream *json, span key, uint64_t number) {
    unsigned char *at = start_value(json, key, 0);
    if (!at)
        return;
    if (number >= DIGIT_GROUP) {
        end_value(json, at);
        buf_printf(json->out, "%" PRIu64, number);
        return;
    }
    uint64_t digits = spread_digits(number);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = htole64((digits + 0x3030303030303030) >> 8 * zeros);
    memcpy(at, &digits, sizeof digits);
    end_value(json, at + sizeof digits - zeros);
}

void json_flag(struct json_stream *json, span key, bool flag) {
    if (flag)
        add_value(json, key, SPAN("true"));
    else
        add_value(json, key, SPAN("false"));
}

struct json_stream json_open_document(struct buf *out) {
    buf_add_byte(out, '{');
    return (struct json_stream){
        .out = out, .draft = buf_on(out->arena), .scratch = buf_on(out->arena)};
}

void json_close_document(struct json_stream *json) {
    json_close_object(json);
    json->out->failed |= json->draft.failed;
    json_object_put(json->string);
    buf_free(&json->draft);
    buf_free(&json->scratch);
}
