#include "scanner/base/view.h"

#include "scanner/base/simd.h"

/* Past this many strides, offsets are exact only once in a while, so that memory stays small. */
enum { MOST_STRIDES = 1 << 18, SPARSE_DISTANCE = 1024 };

void view_note(struct buf *strides, struct stride stride) {
    size_t count = BUF_COUNT(strides, struct stride);
    if (count) {
        const struct stride *last = BUF_ITEMS(strides, struct stride) + count - 1;
        size_t distance = stride.view - last->view;
        bool continues =
            last->view_step == stride.view_step && last->source_step == stride.source_step &&
            distance * last->source_step == (stride.source - last->source) * last->view_step;
        if (continues || (count >= MOST_STRIDES && distance < SPARSE_DISTANCE))
            return;
    }
    buf_add(strides, span_of(&stride, sizeof stride));
}

static size_t view_to_source(const void *map_data, size_t offset) {
    const struct buf *map = map_data;
    const struct stride *strides = BUF_ITEMS(map, const struct stride);
    size_t low = 0, high = BUF_COUNT(map, struct stride);
    if (high == 0)
        return 0;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(strides[middle].view <= offset ? &low : &high) = middle;
    }
    const struct stride *stride = &strides[low];
    return stride->source + (offset - stride->view) / stride->view_step * stride->source_step;
}

bool view_finish(struct region *view, const struct region *source, const struct buf *text,
                 const struct buf *strides) {
    struct buf *map = ARENA_NEW(strides->arena, struct buf);
    if (!map || text->failed)
        return false;
    *map = *strides;
    *view = (struct region){.bytes = buf_span(text),
                            .outer = source,
                            .kind = REGION_VIEW,
                            .map = view_to_source,
                            .map_data = map};
    return true;
}

/* Adds the bytes from `at` that are each followed by `unwanted`, as in UTF-16, and counts them. */
static size_t add_lone_bytes(struct buf *text, span bytes, size_t at, unsigned char unwanted) {
    unsigned char *out = text->ptr + text->len;
    size_t count = 0;
    for (; at + 1 < bytes.len && bytes.ptr[at] != unwanted && bytes.ptr[at + 1] == unwanted;
         at += 2)
        out[count++] = bytes.ptr[at];
    text->len += count;
    return count;
}

bool view_without(struct arena *arena, const struct region *source, span unwanted,
                  struct region *view) {
    span bytes = source->bytes;
    struct buf text = buf_on(arena), strides = buf_on(arena);
    if (!buf_reserve(&text, bytes.len))
        return false;
    for (size_t at = 0; at < bytes.len;) {
        size_t start = text.len;
        size_t lone = unwanted.len == 1 ? add_lone_bytes(&text, bytes, at, unwanted.ptr[0]) : 0;
        if (lone) {
            view_note(&strides, (struct stride){start, at, 1, 2});
            at += 2 * lone;
            continue;
        }
        span kept = span_between(bytes, at, span_find(bytes, at, unwanted));
        if (kept.len)
            view_note(&strides, (struct stride){start, at, 1, 1});
        buf_add(&text, kept);
        at += kept.len + unwanted.len;
    }
    return view_finish(view, source, &text, &strides);
}

enum shift { SHIFT_NONE, SHIFT_ASCII, SHIFT_KANA, SHIFT_PAIRS };
enum { ESCAPE = 0x1b, SHIFT_LENGTH = 3 };

static enum shift shift_at(span bytes, size_t at) {
    unsigned char kind = span_at(bytes, at + 1), set = span_at(bytes, at + 2);
    if (bytes.ptr[at] != ESCAPE)
        return SHIFT_NONE;
    if (kind == '$')
        return set == '@' || set == 'B' ? SHIFT_PAIRS : SHIFT_NONE;
    if (kind == '(' && (set == 'B' || set == 'J'))
        return SHIFT_ASCII;
    return kind == '(' && set == 'I' ? SHIFT_KANA : SHIFT_NONE;
}

bool iso2022_is_regular(span bytes) {
    for (size_t at = 0; (at = span_skip_to(bytes, at, ESCAPE, ESCAPE, 0x0e, 0x0f)) < bytes.len;) {
        enum shift shift = shift_at(bytes, at);
        if (shift == SHIFT_NONE || shift == SHIFT_KANA)
            return false;
        size_t start = at += SHIFT_LENGTH;
        if (shift == SHIFT_ASCII)
            continue;
        while (span_at(bytes, at) > ' ' && span_at(bytes, at) < 0x7f)
            at++;
        if ((at - start) % 2 || span_at(bytes, at) != ESCAPE)
            return false;
    }
    return true;
}

bool view_of_iso2022(struct arena *arena, const struct region *source, struct region *view) {
    span bytes = source->bytes;
    struct buf text = buf_on(arena), strides = buf_on(arena);
    bool ascii = true, just_shifted = false;
    for (size_t at = 0; at < bytes.len;) {
        enum shift shift = shift_at(bytes, at);
        unsigned char c = bytes.ptr[at];
        view_note(&strides, (struct stride){text.len, at, 1, 1});
        if (shift) {
            if (just_shifted)
                buf_add_code_point(&text, 0xfffd);
            ascii = shift == SHIFT_ASCII;
            at += SHIFT_LENGTH;
        } else if (ascii && c < 0x80 && c != ESCAPE && c != 0x0e && c != 0x0f) {
            buf_add_byte(&text, bytes.ptr[at++]);
        } else {
            buf_add_code_point(&text, 0xfffd);
            at = ascii ? at + 1 : span_find_byte(bytes, at + 1, ESCAPE);
        }
        just_shifted = shift;
    }
    return view_finish(view, source, &text, &strides);
}
