/* Finds the end of an image by stepping over its blocks. Only JPEG data has to be read. */
#include "scanner/base/simd.h"
#include "scanner/content/file/file.h"

static size_t png_end(span bytes) {
    enum { SIGNATURE = 8, CHUNK_FRAME = 12 };
    for (size_t at = SIGNATURE; at + CHUNK_FRAME <= bytes.len;
         at += CHUNK_FRAME + (size_t)span_be32(bytes, at))
        if (span_starts(span_from(bytes, at + 4), SPAN("IEND")))
            return at + CHUNK_FRAME;
    return NO_OFFSET;
}

/* The next FF that is not the stuffed FF 00 of compressed data, or the end. */
static size_t jpeg_next_marker(span bytes, size_t at) {
#if HAVE_SSE2
    for (; at + 33 <= bytes.len; at += 32) {
        __m128i markers = _mm_setzero_si128();
        for (size_t half = 0; half < 32; half += 16) {
            __m128i first = _mm_loadu_si128((const void *)(bytes.ptr + at + half));
            __m128i second = _mm_loadu_si128((const void *)(bytes.ptr + at + half + 1));
            markers |= _mm_andnot_si128(_mm_cmpeq_epi8(second, _mm_setzero_si128()),
                                        _mm_cmpeq_epi8(first, _mm_set1_epi8(-1)));
        }
        if (_mm_movemask_epi8(markers))
            break;
    }
#endif
    while (at < bytes.len && (bytes.ptr[at] != 0xFF || !span_at(bytes, at + 1)))
        at++;
    return at;
}

static size_t jpeg_end(span bytes) {
    enum { FIRST_RESTART = 0xD0, END_OF_IMAGE = 0xD9, FILL = 0xFF };
    for (size_t at = 2; (at = jpeg_next_marker(bytes, at)) < bytes.len;) {
        unsigned char marker = span_at(bytes, at + 1);
        if (marker == END_OF_IMAGE)
            return at + 2;
        bool bare = marker == FILL || (marker >= FIRST_RESTART && marker < END_OF_IMAGE);
        at += bare ? 1 : 2 + (size_t)span_be16(bytes, at + 2);
    }
    return NO_OFFSET;
}

static size_t gif_colour_table_size(unsigned flags) {
    return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

static size_t gif_end(span bytes) {
    size_t at = 13 + gif_colour_table_size(span_at(bytes, 10));
    for (;;) {
        unsigned char block = span_at(bytes, at);
        if (block == '!')
            at += 2;
        else if (block == ',')
            at += 11 + gif_colour_table_size(span_at(bytes, at + 9));
        else
            return block == ';' ? at + 1 : NO_OFFSET;
        while (span_at(bytes, at))
            at += 1U + bytes.ptr[at];
        at++;
    }
}

/* Writers get the size wrong, so it counts only if it agrees with that of the pixels. */
static size_t bmp_end(span bytes) {
    size_t row = ((size_t)span_le32(bytes, 18) * span_le16(bytes, 28) + 31) / 32 * 4;
    size_t end = size_add(span_le32(bytes, 10), size_mul(row, span_le32(bytes, 22)));
    return span_le32(bytes, 2) - end <= 2 ? end : NO_OFFSET;
}

size_t image_end(span bytes, enum file_format format) {
    switch (format) {
    case FILE_PNG:
        return png_end(bytes);
    case FILE_JPEG:
        return jpeg_end(bytes);
    case FILE_GIF:
        return gif_end(bytes);
    case FILE_BMP:
        return bmp_end(bytes);
    case FILE_WEBP:
        return 8 + (size_t)span_le32(bytes, 4);
    default:
        return NO_OFFSET;
    }
}
