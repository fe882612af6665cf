#include "scanner/base/uuencode.h"

#include "scanner/base/loose_line.h"

/* Four of them, the first highest. One that is not there is a space that transport has stripped. */
static inline uint32_t uu_characters(span line, size_t at) {
    unsigned char padded[4] = {' ', ' ', ' ', ' '};
    if (at + sizeof padded <= line.len)
        return span_be32(line, at);
    for (size_t i = 0; at + i < line.len; i++)
        padded[i] = line.ptr[at + i];
    return span_be32(span_of(padded, sizeof padded), 0);
}

static void uu_decode_line(struct buf *out, span line) {
    size_t length = (uu_characters(line, 0) >> 24 ^ ' ') & 0x3f;
    unsigned char *room = buf_reserve(out, length + 2);
    if (!room)
        return;
    for (size_t made = 0, at = 1; made < length; made += 3, at += 4) {
        uint32_t values = (uu_characters(line, at) ^ 0x20202020) & 0x3f3f3f3f;
        uint32_t pairs = (values >> 2 & 0x0fc00fc0) | (values & 0x003f003f);
        uint32_t group = pairs >> 16 << 12 | (pairs & 0xfff);
        room[made] = (unsigned char)(group >> 16);
        room[made + 1] = (unsigned char)(group >> 8);
        room[made + 2] = (unsigned char)group;
    }
    out->len += length;
}

/* Of a line, as its first character gives it. */
static size_t full_length(span line) {
    return 1 + (((span_at(line, 0) - ' ') & 0x3FU) + 2) / 3 * 4;
}

static bool is_uu_character(unsigned char c) {
    return c >= ' ' && c <= '`';
}

bool uu_is_line(span line) {
    for (size_t i = 0; i < line.len; i++)
        if (!is_uu_character(line.ptr[i]))
            return false;
    return line.len && full_length(line) > 1 && line.len <= full_length(line) + 2;
}

static bool is_end(span line) {
    return span_ieq(span_trim(line), SPAN("end"));
}

struct uu_extent uu_decode(struct buf *out, span text) {
    size_t at = 0, taken = 0;
    bool strayed = false;
    while (at < text.len) {
        span line = loose_line(text, &at);
        if (is_end(line))
            return (struct uu_extent){at, at, true};
        if (span_starts(line, SPAN("begin ")))
            break;
        strayed |= line.len && !is_uu_character(line.ptr[0]);
        /* What follows a stray line may be prose, so it has to look the part. */
        if (strayed && !(line.len >= full_length(line) && uu_is_line(line)))
            continue;
        uu_decode_line(out, line);
        taken = at;
    }
    return (struct uu_extent){taken, at, false};
}

/* The offset after the next line that opens the data, or NO_OFFSET. */
static size_t after_begin(span body, size_t at) {
    while (at < body.len)
        if (span_istarts(loose_line(body, &at), SPAN("begin")))
            return at;
    return NO_OFFSET;
}

void uu_decode_body(struct buf *out, span body, enum uu_strays strays) {
    size_t at = after_begin(body, 0), before = out->len;
    for (at = at < body.len ? at : 0; at < body.len;) {
        if (strays == STRAYS_SKIPPED) {
            struct uu_extent extent = uu_decode(out, span_from(body, at));
            at = extent.closed ? after_begin(body, at + extent.length) : at + extent.seen;
            continue;
        }
        span line = loose_line(body, &at);
        if (!is_end(line))
            uu_decode_line(out, line);
        else if (out->len > before)
            break;
    }
}
