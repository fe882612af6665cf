#include "reports/writers/json_stream.h"

#include "scanner/base/lanes.h"
#include "scanner/base/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <json.h>
#include <limits.h>
#include <stdio.h>

enum { BLOCK = LANES };
enum { SERIALIZE = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE };

struct buf *json_draft(struct json_stream *json) {
    json->draft.len = 0;
    return &json->draft;
}

__attribute__((noinline)) static bool make_room(struct json_stream *json, size_t size) {
    struct buf *out = json->out;
    if (json->at)
        out->len = (size_t)(json->at - out->ptr);
    json->at = buf_reserve(out, size);
    json->end = json->at ? out->ptr + out->capacity : NULL;
    return json->at != NULL;
}

/* Writes the key, and returns the place for a value of at most `size` bytes. Two blocks may be
 * written past its end. */
static inline __attribute__((always_inline)) unsigned char *start_value(struct json_stream *json,
                                                                        span key, size_t size) {
    size += LONGEST_KEY + 2 * BLOCK;
    if (__builtin_expect((uintptr_t)json->end - (uintptr_t)json->at < size, 0) &&
        !make_room(json, size))
        return NULL;
    unsigned char *at = json->at;
    memcpy(at, key.ptr, LONGEST_KEY);
    return at + key.len;
}

/* Every value gets a comma, which a closing bracket takes back. */
static inline void end_value(struct json_stream *json, unsigned char *end) {
    *end = ',';
    json->at = end + 1;
}

static inline void end_text(struct json_stream *json, unsigned char *end) {
    *end = '"';
    end_value(json, end + 1);
}

void json_literal(struct json_stream *json, span key, span literal) {
    unsigned char *at = start_value(json, key, 0);
    if (!at)
        return;
    memcpy(at, literal.ptr, BLOCK);
    json->at = at + literal.len;
}

void json_close(struct json_stream *json, unsigned char bracket) {
    if (!json->at || (json->end - json->at < BLOCK && !make_room(json, BLOCK)))
        return;
    unsigned char *at = json->at - (json->at[-1] == ',');
    *at = bracket;
    end_value(json, at + 1);
}

LANES_INLINE lane_mask needs_a_look(lanes bytes, lanes next) {
    return lanes_unprintable(bytes, next) | (bytes == '"') | (bytes == '\\');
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
    if (text.len < LANES) {
        lanes bytes = lanes_load_few(text);
        memcpy(out, &bytes, LANES);
        size_t plain = (size_t)__builtin_ctz(lanes_bits(needs_a_look(bytes, bytes)));
        return plain == text.len ? out + plain : copy_simple(out, text);
    }
    for (size_t at = 0, last = text.len - LANES;; at = size_min(at + LANES, last)) {
        lanes bytes;
        memcpy(&bytes, text.ptr + at, LANES);
        memcpy(out + at, &bytes, LANES);
        if (lanes_bits(needs_a_look(bytes, bytes)))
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
    unsigned char *at = start_value(json, key, scratch->len);
    if (at)
        end_value(json, mempcpy(at, buf_span(scratch).ptr, scratch->len));
}

void json_present_text(struct json_stream *json, span key, span text) {
    unsigned char *at = start_value(json, key, size_min(text.len, PTRDIFF_MAX / 2) * 2);
    if (!at)
        return;
    *at++ = '"';
    at = copy_text(at, text);
    if (at)
        end_text(json, at);
    else
        add_escaped(json, key, text);
}

void json_word(struct json_stream *json, span key, span text) {
    unsigned char *at = start_value(json, key, text.len);
    if (!at)
        return;
    *at++ = '"';
    end_text(json, mempcpy(at, text.ptr, text.len));
}

void json_name(struct json_stream *json, span key, const char name[NAME_SIZE]) {
    unsigned char *at = start_value(json, key, 0);
    if (!at)
        return;
    lanes bytes = lanes_load(span_of(name, NAME_SIZE), 0);
    *at++ = '"';
    memcpy(at, &bytes, sizeof bytes);
    end_text(json, at + __builtin_ctz(lanes_bits(bytes == 0)));
}

void json_hex(struct json_stream *json, span key, span bytes) {
    unsigned char *at = start_value(json, key, size_min(bytes.len, PTRDIFF_MAX / 2) * 2);
    if (!at)
        return;
    *at++ = '"';
    copy_as_hex(at, bytes);
    end_text(json, at + 2 * bytes.len);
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

__attribute__((noinline)) static void add_long_number(struct json_stream *json, span key,
                                                      uint64_t number) {
    unsigned char *at = start_value(json, key, 0);
    if (at)
        end_value(json, at + snprintf((char *)at, 2 * BLOCK, "%" PRIu64, number));
}

void json_number(struct json_stream *json, span key, uint64_t number) {
    if (number >= DIGIT_GROUP) {
        add_long_number(json, key, number);
        return;
    }
    unsigned char *at = start_value(json, key, 0);
    if (!at)
        return;
    uint64_t digits = spread_digits(number);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = htole64((digits + 0x3030303030303030) >> 8 * zeros);
    memcpy(at, &digits, sizeof digits);
    end_value(json, at + sizeof digits - zeros);
}

struct json_stream json_open_document(struct buf *out) {
    struct json_stream json = {
        .out = out, .draft = buf_on(out->arena), .scratch = buf_on(out->arena)};
    json_open_object(&json, NO_KEY);
    return json;
}

void json_close_document(struct json_stream *json) {
    json_close_object(json);
    if (json->at)
        json->out->len = (size_t)(json->at - 1 - json->out->ptr);
    json->out->failed |= json->draft.failed;
    json_object_put(json->string);
    buf_free(&json->draft);
    buf_free(&json->scratch);
}
