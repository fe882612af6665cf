#include "scanner/content/script/peel.h"

#include "scanner/base/codec.h"
#include "scanner/content/script/looks.h"
#include "scanner/content/sniff.h"

enum { SHORTEST = 32, SAMPLE = 256, LONGEST_DATA_HEADER = 160 };

enum encoding { ENCODING_NONE, ENCODING_BASE64, ENCODING_HEX, ENCODING_PERCENT, ENCODING_CODES };

/* Blanks may indent its lines. */
static bool is_base64(span text) {
    for (size_t at = 0; at < text.len; at++)
        if (!is_base64_byte(text.ptr[at]) &&
            !(ascii_is_wsp(text.ptr[at]) && at && ascii_is_space(text.ptr[at - 1])))
            return false;
    return true;
}

static bool is_hex_byte(unsigned char c) {
    return ascii_hex_value(c) >= 0 || ascii_is_space(c);
}

static bool is_code_byte(unsigned char c) {
    return ascii_is_digit(c) || c == ',' || c == ' ';
}

static inline bool is_all(span text, bool (*test)(unsigned char)) {
    size_t at = 0;
    while (at < text.len && test(text.ptr[at]))
        at++;
    return at == text.len;
}

static bool is_encoded_byte(unsigned char c) {
    return is_base64_byte(c) || c == '%' || c == '\\' || c == ',';
}

bool may_be_encoded(span text) {
    return is_all(span_sub(text, 0, SAMPLE), is_encoded_byte);
}

/* Ordinary percent-encoding leaves letters and digits alone, and does not open with a tag. Text
 * with quotes or spaces is code or markup that has an encoded literal of its own. */
static bool hides_by_percent(span sample) {
    if (span_skip_to(sample, 0, '"', '\'', '<', ' ') < span_find_byte(sample, 0, '%'))
        return false;
    size_t needless = 0;
    for (size_t at = 0; (at = span_find_byte(sample, at, '%')) != NO_OFFSET; at++) {
        size_t digits = span_starts(span_from(sample, at), SPAN("%u00")) ? at + 4 : at + 1;
        needless += ascii_is_alnum((unsigned)hex_pair_value(sample, digits));
    }
    return needless >= 8 || span_istarts(sample, SPAN("%3c"));
}

static enum encoding encoding_of(span text) {
    span sample = span_sub(text, 0, SAMPLE);
    if (is_all(text, is_hex_byte)) /* all of it: zeros in base64 are "AAAA" */
        return ENCODING_HEX;
    if (is_base64(sample))
        return ENCODING_BASE64;
    if (is_all(sample, is_code_byte))
        return ENCODING_CODES;
    return hides_by_percent(sample) ? ENCODING_PERCENT : ENCODING_NONE;
}

static void decode(struct arena *arena, struct value *value, enum encoding encoding) {
    if (encoding == ENCODING_BASE64) {
        value_decode_base64(arena, value);
    } else if (encoding == ENCODING_HEX) {
        value_decode_hex(arena, value);
    } else if (encoding == ENCODING_PERCENT) {
        value_decode_percent(arena, value);
    } else {
        value_read_codes(arena, value, value->text, true);
        value_add_step(value, STEP_CODES);
    }
}

/* Some media have signatures so short that noise has them too. */
static bool makes_sense(span bytes, bool media_counts) {
    enum content_class class = sniff_bytes(bytes).class;
    return class == CLASS_CONTAINER || class == CLASS_EXECUTABLE || is_printable(bytes) ||
           (media_counts && class != CLASS_UNKNOWN && class != CLASS_TEXT);
}

/* The content of a base64 data: URL, or the text itself. */
static span without_data_header(span text) {
    if (!span_istarts(text, SPAN("data:")))
        return text;
    size_t marker = span_ifind(span_sub(text, 0, LONGEST_DATA_HEADER), 0, SPAN("base64,"));
    return marker == NO_OFFSET ? text : span_from(text, marker + strlen("base64,"));
}

bool peel(struct inspection *inspection, struct value *value) {
    struct value forward = *value;
    forward.text = without_data_header(value->text);
    enum encoding encoding =
        forward.text.len < SHORTEST ? ENCODING_NONE : encoding_of(forward.text);
    if (encoding == ENCODING_NONE || !inspection_spend(inspection, forward.text.len))
        return false;
    struct value backward = forward;
    decode(inspection->arena, &forward, encoding);
    *value = forward;
    if (encoding <= ENCODING_HEX && !makes_sense(forward.text, true)) {
        value_reverse(inspection->arena, &backward);
        decode(inspection->arena, &backward, encoding);
        if (makes_sense(backward.text, false))
            *value = backward;
    }
    return true;
}
