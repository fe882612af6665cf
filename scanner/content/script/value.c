#include "scanner/content/script/value.h"

#include "scanner/base/codec.h"
#include "scanner/base/simd.h"

enum { STEP_BITS = 4, STEP_MASK = 15, FIRST_STEP_SHIFT = 60 };

void value_add_step(struct value *value, enum step step) {
    bool repeats = (value->steps & STEP_MASK) == step && step != STEP_BASE64;
    if (!repeats)
        value->steps = value->steps << STEP_BITS | step;
}

bool value_has_step(const struct value *value, enum step step) {
    for (uint64_t steps = value->steps; steps; steps >>= STEP_BITS)
        if ((steps & STEP_MASK) == step)
            return true;
    return false;
}

span value_steps(struct arena *arena, const struct value *value) {
    static const char *const names[] = {
        [STEP_JOIN] = "join",        [STEP_ESCAPES] = "escapes", [STEP_PERCENT] = "percent",
        [STEP_CODES] = "char-codes", [STEP_REVERSE] = "reverse", [STEP_REPLACE] = "replace",
        [STEP_BASE64] = "base64",    [STEP_HEX] = "hex",         [STEP_UNPACK] = "unpack"};
    struct buf text = buf_on(arena);
    for (int shift = FIRST_STEP_SHIFT; value->steps && shift >= 0; shift -= STEP_BITS) {
        size_t step = value->steps >> shift & STEP_MASK;
        if (step) {
            buf_add(&text, text.len ? SPAN(" > ") : NO_SPAN);
            buf_add(&text, span_cstr(names[step]));
        }
    }
    return text.len ? buf_keep(&text) : NO_SPAN;
}

void value_absorb(struct value *value, const struct value *piece) {
    for (int shift = FIRST_STEP_SHIFT; piece->steps && shift >= 0; shift -= STEP_BITS) {
        enum step step = piece->steps >> shift & STEP_MASK;
        if (step && !value_has_step(value, step))
            value_add_step(value, step);
    }
    if (piece->source_size) {
        value->start = value->source_size ? size_min(value->start, piece->start) : piece->start;
        value->end = size_max(value->end, piece->end);
    }
    value->source_size = size_add(value->source_size, piece->source_size);
    value->decoded_size += piece->decoded_size;
    value->needless += piece->needless;
}

bool value_is_decoded(const struct value *value) {
    return value->from_decoder ||
           size_max(value->decoded_size, value->needless) > value->text.len / 2;
}

void value_add_code(struct buf *text, struct value *value, uint32_t code) {
    value->needless += ascii_is_alnum(code);
    if (code <= UINT8_MAX)
        buf_add_byte(text, (unsigned char)code);
    else
        buf_add_code_point(text, code);
}

/* Reads up to `most` digits at `*at`. False, with `*at` as it was, if there are under `least`. */
static bool read_digits(span text, size_t *at, int radix, size_t least, size_t most,
                        uint32_t *code) {
    size_t count = 0;
    int digit;
    for (*code = 0; count < most && (digit = ascii_hex_value(span_at(text, *at + count))) >= 0 &&
                    digit < radix;
         count++)
        *code = *code * (uint32_t)radix + (uint32_t)digit;
    *at += count < least ? 0 : count;
    return count >= least;
}

/* The escape whose letter or first digit is at `*at`, if it gives a code. */
static bool read_code_escape(span text, size_t *at, uint32_t *code) {
    unsigned char letter = span_at(text, *at);
    size_t next = *at + 1;
    bool found = false;
    if (letter == 'u' && span_at(text, next) == '{') {
        next++;
        found = read_digits(text, &next, 16, 1, SIZE_MAX, code) && span_at(text, next++) == '}';
    } else if (letter == 'x' || letter == 'u') {
        size_t digits = letter == 'x' ? 2 : 4;
        found = read_digits(text, &next, 16, digits, digits, code);
    } else {
        return read_digits(text, at, 8, 1, letter < '4' ? 3 : 2, code);
    }
    *at = found ? next : *at;
    return found;
}

static void add_letter_escape(struct buf *out, span text, size_t *at) {
    static const span letters = SPAN_INIT("bfnrtv"), controls = SPAN_INIT("\b\f\n\r\t\v");
    unsigned char c = text.ptr[(*at)++];
    size_t index = span_find_byte(letters, 0, c);
    span rest = span_from(text, *at - 1);
    if (c == '\r')
        *at += span_at(text, *at) == '\n';
    else if (span_starts(rest, SPAN("\u2028")) || span_starts(rest, SPAN("\u2029")))
        *at += 2;
    else if (c != '\n')
        buf_add_byte(out, index == NO_OFFSET ? c : controls.ptr[index]);
}

void value_unescape(struct arena *arena, struct value *value, bool utf8) {
    span text = value->text;
    struct buf out = buf_on(arena);
    buf_reserve(&out, text.len);
    for (size_t at = 0; at < text.len;) {
        size_t backslash = size_min(span_find_byte(text, at, '\\'), text.len);
        buf_add(&out, span_between(text, at, backslash));
        at = backslash + 1;
        uint32_t code;
        if (read_code_escape(text, &at, &code)) {
            value_add_step(value, STEP_ESCAPES);
            if (utf8)
                buf_add_code_point(&out, code);
            else
                value_add_code(&out, value, code);
        } else if (at < text.len) {
            add_letter_escape(&out, text, &at);
        }
    }
    value->text = buf_keep(&out);
}

static span undouble_quotes(struct arena *arena, span text) {
    struct buf out = buf_on(arena);
    for (size_t at = 0; at < text.len; at += text.ptr[at] == '"' ? 2 : 1)
        buf_add_byte(&out, text.ptr[at]);
    return buf_keep(&out);
}

struct value value_of_literal(struct arena *arena, const struct script_lexer *lexer,
                              const struct lexeme *literal) {
    struct value value = {.text = lexeme_body(lexer->text, literal),
                          .start = literal->start,
                          .end = literal->end,
                          .source_size = literal->end - literal->start};
    if (literal->escaped && lexer->basic)
        value.text = undouble_quotes(arena, value.text);
    else if (literal->escaped)
        value_unescape(arena, &value, false);
    return value;
}

static bool read_number_at(span text, size_t *at, bool basic, uint32_t *number) {
    unsigned char first = span_at(text, *at), letter = ascii_lower(span_at(text, *at + 1));
    if (first != '0' && first != '&')
        return read_digits(text, at, 10, 1, 9, number);
    int radix = letter == (first == '0' ? 'x' : 'h') ? 16
                : letter == 'o'                      ? 8
                : letter == 'b'                      ? 2
                                                     : 0;
    if (radix) {
        *at += 2;
        return read_digits(text, at, radix, 1, SIZE_MAX, number);
    }
    size_t start = *at;
    if (!basic && read_digits(text, at, 8, 1, SIZE_MAX, number) &&
        !ascii_is_digit(span_at(text, *at)))
        return true;
    *at = start;
    return read_digits(text, at, 10, 1, SIZE_MAX, number);
}

bool read_script_number(span digits, bool basic, uint32_t *number) {
    size_t at = 0;
    return read_number_at(digits, &at, basic, number) && at == digits.len;
}

static size_t skip_between_codes(span text, size_t at, bool basic) {
    return basic ? script_skip_blanks(text, at) : token_after(text, at);
}

size_t value_read_codes(struct arena *arena, struct value *value, span text, bool basic) {
    struct buf out = buf_on(arena);
    size_t taken = 0;
    for (bool more = true; more;) {
        size_t at = script_skip_blanks(text, taken);
        bool negative = span_at(text, at) == '-';
        at += negative;
        uint32_t code;
        if (!read_number_at(text, &at, basic, &code) || code > (negative ? 128 : UINT8_MAX))
            break;
        value_add_code(&out, value, (negative ? 256 - code : code) & UINT8_MAX);
        at = skip_between_codes(text, at, basic);
        more = span_at(text, at) == ',';
        taken = skip_between_codes(text, at + more, basic);
    }
    value->text = buf_keep(&out);
    return taken;
}

/* What is certain of the old text says nothing of the new. */
static void set_text(struct value *value, struct buf *text, enum step step) {
    if (value->text.len)
        value_add_step(value, step);
    value->text = buf_keep(text);
    value->certain = 0;
    value->decoded_size = size_min(value->decoded_size, value->text.len);
}

/* Also the alphabet for URLs. */
void value_decode_base64(struct arena *arena, struct value *value) {
    span text = value->text;
    struct buf standard = buf_on(arena), out = buf_on(arena);
    if (span_find_byte(text, 0, '-') != NO_OFFSET || span_find_byte(text, 0, '_') != NO_OFFSET) {
        for (size_t at = 0; at < text.len; at++)
            buf_add_byte(&standard, text.ptr[at] == '-'   ? '+'
                                    : text.ptr[at] == '_' ? '/'
                                                          : text.ptr[at]);
        text = buf_span(&standard);
    }
    base64_decode(&out, text, PADDING_RESTARTS);
    buf_free(&standard);
    set_text(value, &out, STEP_BASE64);
}

/* Bytes between the pairs are passed over. */
void value_decode_hex(struct arena *arena, struct value *value) {
    struct buf out = buf_on(arena);
    buf_reserve(&out, value->text.len / 2);
    for (size_t at = 0; at < value->text.len; at++) {
        int byte = hex_pair_value(value->text, at);
        if (byte >= 0) {
            buf_add_byte(&out, (unsigned char)byte);
            at++;
        }
    }
    set_text(value, &out, STEP_HEX);
}

/* As `unescape` does, which also takes %uXXXX. */
void value_decode_percent(struct arena *arena, struct value *value) {
    span text = value->text;
    size_t first = span_find_byte(text, 0, '%');
    if (first == NO_OFFSET)
        return;
    struct buf out = buf_on(arena);
    buf_reserve(&out, text.len);
    for (size_t at = 0; at < text.len;) {
        unsigned char c = text.ptr[at++];
        bool wide = span_at(text, at) == 'u';
        size_t digits_at = at + wide, digits = wide ? 4 : 2;
        uint32_t code;
        if (c == '%' && read_digits(text, &digits_at, 16, digits, digits, &code)) {
            value_add_code(&out, value, code);
            at = digits_at;
        } else {
            buf_add_byte(&out, c);
        }
    }
    size_t certain = size_min(value->certain, first);
    set_text(value, &out, STEP_PERCENT);
    value->certain = certain;
}

void value_escape_percent(struct arena *arena, struct value *value) {
    span rest = value->text;
    size_t first = span_find_byte(rest, 0, '%');
    if (first == NO_OFFSET || value->kind != VALUE_TEXT)
        return;
    struct buf out = buf_on(arena);
    for (size_t at; (at = span_find_byte(rest, 0, '%')) != NO_OFFSET;
         rest = span_from(rest, at + 1)) {
        buf_add(&out, span_sub(rest, 0, at));
        buf_add(&out, SPAN("%25"));
    }
    buf_add(&out, rest);
    value->text = buf_keep(&out);
    value->certain = size_min(value->certain, first);
}

static void reverse_items(struct arena *arena, struct value *value) {
    span *items = ARENA_ARRAY(arena, span, value->count + 1);
    value->count = items ? value->count : 0;
    for (size_t i = 0; i < value->count; i++)
        items[i] = value->items[value->count - 1 - i];
    value->items = items;
    value_add_step(value, STEP_REVERSE);
}

static bool is_as_written(const struct value *value) {
    return !value_has_step(value, STEP_ESCAPES) && !value_has_step(value, STEP_PERCENT) &&
           !value_has_step(value, STEP_CODES) && !value_has_step(value, STEP_BASE64) &&
           !value_has_step(value, STEP_HEX);
}

void value_reverse(struct arena *arena, struct value *value) {
    if (value->kind == VALUE_LIST) {
        reverse_items(arena, value);
        return;
    }
    span text = value->text;
    struct buf out = buf_on(arena);
    unsigned char *room = buf_reserve(&out, text.len);
    out.len = room ? text.len : 0;
    for (size_t at = 0; at < out.len; at++)
        room[at] = text.ptr[text.len - 1 - at];
    /* Such text is UTF-8, whose characters keep their bytes in order. */
    for (size_t at = is_as_written(value) ? 0 : text.len, end;
         (at = span_skip_ascii(text, at)) < out.len; at = end) {
        end = at;
        utf8_next(text, &end);
        memcpy(room + text.len - end, text.ptr + at, end - at);
    }
    set_text(value, &out, STEP_REVERSE);
}

void value_split(struct arena *arena, struct value *value, span separator) {
    value->kind = separator.len ? VALUE_LIST : VALUE_CHARACTERS;
    if (!separator.len)
        return;
    struct buf items = buf_on(arena);
    for (size_t at = 0; at <= value->text.len && !items.failed;) {
        size_t end = size_min(span_find(value->text, at, separator), value->text.len);
        span *item = BUF_PUSH(&items, span);
        if (item)
            *item = span_between(value->text, at, end);
        at = end + separator.len;
    }
    value->items = BUF_ITEMS(&items, span);
    value->count = BUF_COUNT(&items, span);
}

size_t value_joined_size(const struct value *value, span separator) {
    size_t count = value->kind == VALUE_LIST ? value->count : value->text.len;
    size_t size = size_add(size_mul(count, separator.len), value->kind == VALUE_LIST ? 0 : count);
    for (size_t i = 0; value->kind == VALUE_LIST && i < count; i++)
        size = size_add(size, value->items[i].len + 1);
    return size;
}

void value_join(struct arena *arena, struct value *value, span separator) {
    bool list = value->kind == VALUE_LIST;
    value->kind = VALUE_TEXT;
    if (!list && !separator.len)
        return;
    size_t count = list ? value->count : value->text.len;
    struct buf out = buf_on(arena);
    for (size_t i = 0; i < count; i++) {
        buf_add(&out, i ? separator : NO_SPAN);
        buf_add(&out, list ? value->items[i] : span_sub(value->text, i, 1));
    }
    value->text = buf_keep(&out);
    value->certain = 0;
    if (count > 1)
        value_add_step(value, STEP_JOIN);
}
