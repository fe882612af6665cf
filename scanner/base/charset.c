/* Conversion between a charset and UTF-8. Markup is mostly ASCII, so where the charset allows it,
 * runs of ASCII are copied and only the rest goes through ICU. */
#include "scanner/base/charset.h"

#include "scanner/base/simd.h"
#include "scanner/base/utf8.h"
#include "scanner/base/view.h"

#include <unicode/ucnv.h>
#include <unicode/utf16.h>

enum {
    PIECE = 1024,
    /* No character has more ASCII bytes after its last byte over 127. */
    ASCII_TAIL = 4,
};

struct decoder {
    UConverter *converter;
    span bytes;
    size_t at;
    struct buf *out;     /* NULL to check only */
    struct buf *strides; /* NULL unless it is a view */
};

static void add_units(struct decoder *decoder, const UChar *units, const int32_t *offsets,
                      size_t count, size_t consumed) {
    struct buf *out = decoder->out;
    unsigned char *room = buf_reserve(out, 3 * count);
    struct stride last = {0};
    size_t made = 0, last_end = NO_OFFSET;
    for (size_t i = 0; room && i < count;) {
        size_t first = i, before = made;
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): ICU has filled them
        uint32_t code_point = units[i++];
        if (U16_IS_LEAD(code_point) && i < count && U16_IS_TRAIL(units[i]))
            code_point = (uint32_t)U16_GET_SUPPLEMENTARY(code_point, units[i++]);
        else if (U16_IS_SURROGATE(code_point))
            code_point = 0xfffd;
        U8_APPEND_UNSAFE(room, made, code_point);
        /* ICU gives -1 for a character that began in the piece before. */
        size_t start = offsets[first] < 0 ? 0 : (size_t)offsets[first];
        size_t end = i < count && offsets[i] >= 0 ? (size_t)offsets[i] : consumed;
        bool continues =
            start == last_end && made - before == last.view_step && end - start == last.source_step;
        if (!continues && decoder->strides && end >= start) {
            last = (struct stride){out->len + before, decoder->at + start,
                                   (uint32_t)(made - before), (uint32_t)(end - start)};
            view_note(decoder->strides, last);
        }
        last_end = end >= start ? end : NO_OFFSET;
        /* In UTF-16, markup goes on like this for long. */
        for (; last.view_step == 1 && last_end != NO_OFFSET && i + 1 < count && units[i] < 0x80 &&
               offsets[i + 1] - offsets[i] == (int32_t)last.source_step &&
               (size_t)offsets[i] == last_end;
             i++) {
            room[made++] = (unsigned char)units[i];
            last_end += last.source_step;
        }
    }
    out->len += made;
}

/* Converts up to `end`. False at an invalid sequence, if the converter is set to stop there. */
static bool convert_piece(struct decoder *decoder, size_t end) {
    UChar units[4 * PIECE], *target = units;
    int32_t offsets[COUNT_OF(units)];
    const char *start = (const char *)decoder->bytes.ptr + decoder->at, *source = start;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(decoder->converter, &target, units + COUNT_OF(units), &source,
                   start + (end - decoder->at), decoder->out ? offsets : NULL,
                   (UBool)(end == decoder->bytes.len), &status);
    if (decoder->out)
        add_units(decoder, units, offsets, (size_t)(target - units), (size_t)(source - start));
    decoder->at += (size_t)(source - start);
    return U_SUCCESS(status) || status == U_BUFFER_OVERFLOW_ERROR;
}

static void copy_ascii(struct decoder *decoder) {
    size_t end = span_skip_ascii(decoder->bytes, decoder->at);
    if (decoder->out && end > decoder->at) {
        if (decoder->strides)
            view_note(decoder->strides, (struct stride){decoder->out->len, decoder->at, 1, 1});
        buf_add(decoder->out, span_between(decoder->bytes, decoder->at, end));
    }
    decoder->at = end;
}

static bool convert_all(struct decoder *decoder, const char *canonical) {
    bool extends_ascii = charset_extends_ascii(canonical), settled = extends_ascii;
    while (decoder->at < decoder->bytes.len && !(decoder->out && decoder->out->failed)) {
        if (settled)
            copy_ascii(decoder);
        size_t limit = size_min(decoder->at + PIECE, decoder->bytes.len);
        size_t end = extends_ascii ? decoder->at : limit, ascii = 0;
        for (; end < limit && ascii < ASCII_TAIL; end++)
            ascii = decoder->bytes.ptr[end] < 0x80 ? ascii + 1 : 0;
        settled = ascii == ASCII_TAIL;
        if (!convert_piece(decoder, end))
            return false;
    }
    return true;
}

static UConverter *open_converter(const char *canonical, struct arena *arena) {
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = ucnv_open(canonical, &status);
    if (!converter && arena)
        arena->budget->allocation_failed = true;
    return converter;
}

size_t charset_find_invalid(const char *canonical, span bytes) {
    if (strcmp(canonical, "UTF-8") == 0)
        return utf8_find_invalid(bytes);
    if (strcmp(canonical, "ISO-8859-1") == 0)
        return NO_OFFSET;
    size_t high = span_skip_ascii(bytes, 0);
    if (high == bytes.len ? charset_extends_ascii(canonical) : strcmp(canonical, "US-ASCII") == 0)
        return high == bytes.len ? NO_OFFSET : high;
    struct decoder decoder = {.converter = open_converter(canonical, NULL), .bytes = bytes};
    if (!decoder.converter)
        return NO_OFFSET;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(decoder.converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    size_t offset = NO_OFFSET;
    if (!convert_all(&decoder, canonical)) {
        char invalid[32];
        int8_t length = sizeof invalid;
        ucnv_getInvalidChars(decoder.converter, invalid, &length, &status);
        offset = decoder.at - size_min(decoder.at, U_SUCCESS(status) ? (unsigned char)length : 0);
    }
    ucnv_close(decoder.converter);
    return offset;
}

static void decode(struct buf *out, struct buf *strides, const char *canonical, span bytes) {
    struct decoder decoder = {open_converter(canonical, out->arena), bytes, 0, out, strides};
    if (decoder.converter && buf_reserve(out, bytes.len) && !convert_all(&decoder, canonical))
        buf_add_code_point(out, 0xfffd);
    ucnv_close(decoder.converter);
}

static void add_latin1(struct buf *out, span bytes) {
    for (size_t at = 0; at < bytes.len; at++)
        buf_add_code_point(out, bytes.ptr[at]);
}

void charset_decode(struct buf *out, const char *canonical, span bytes) {
    /* Most texts here are a few words, which would take less time than to open a converter. */
    if (strcmp(canonical, "UTF-8") == 0)
        utf8_add_valid(out, bytes);
    else if (span_skip_ascii(bytes, 0) == bytes.len && charset_extends_ascii(canonical))
        buf_add(out, bytes);
    else if (strcmp(canonical, "ISO-8859-1") == 0)
        add_latin1(out, bytes);
    else
        decode(out, NULL, canonical, bytes);
}

bool charset_view(struct arena *arena, const char *canonical, const struct region *source,
                  struct region *view) {
    struct buf text = buf_on(arena), strides = buf_on(arena);
    decode(&text, &strides, canonical, source->bytes);
    return view_finish(view, source, &text, &strides);
}

void charset_encode(struct buf *out, const char *canonical, span text) {
    /* Enough for UTF-32, or for a shift in and out around every character. */
    size_t size = size_add(size_mul(text.len, 8), 16);
    char *room = size <= INT32_MAX ? (char *)buf_reserve(out, size) : NULL;
    if (!room || !text.len)
        return;
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = ucnv_convert(canonical, "UTF-8", room, (int32_t)size, (const char *)text.ptr,
                               (int32_t)text.len, &status);
    if (U_SUCCESS(status))
        out->len += (size_t)len;
}
